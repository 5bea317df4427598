//! Whether Pi trusts a project. skillsift never writes Pi's `trust.json`.

use std::path::Path;

use serde_json::Value;

use super::settings::PiSettings;
use crate::agents::agent::Trust;
use crate::files;
use crate::places::Places;

/// What makes Pi ask whether to trust a folder, when its `.pi` holds one.
const TRIGGERS: [&str; 8] =
    ["settings.json", "mcp.json", "extensions", "skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"];

/// How paths are compared. Pi ignores case on Windows, and only there.
#[derive(Clone, Copy, PartialEq)]
enum PathRules {
    Unix,
    Windows,
}

/// What Pi decides when it cannot ask. `verdict` is a running Pi's own decision.
pub fn decide(places: &Places, verdict: Option<bool>) -> Trust {
    let (saved, would_ask) = (saved(places), would_ask(places));
    // Where Pi has nothing to ask about, its yes says nothing.
    let verdict = verdict.filter(|&trusted| would_ask || !trusted);
    match (verdict.or(saved), PiSettings::read(&places.settings_dir).text("defaultProjectTrust")) {
        (Some(true), _) | (None, Some("always")) => Trust::Trusted,
        (Some(false), _) => Trust::Untrusted,
        (None, _) if would_ask => Trust::Untrusted,
        (None, Some("never")) => Trust::Declined,
        (None, _) => Trust::Unasked,
    }
}

/// Whether the person has said no, as opposed to not having been asked yet.
pub fn is_refused(places: &Places) -> bool {
    let never = || PiSettings::read(&places.settings_dir).text("defaultProjectTrust") == Some("never");
    saved(places).map_or_else(never, |is_trusted| !is_trusted)
}

fn saved(places: &Places) -> Option<bool> {
    let rules = if cfg!(windows) { PathRules::Windows } else { PathRules::Unix };
    match files::read_json(&places.settings_dir.join("trust.json")) {
        Ok(decisions) => places.cwd.ancestors().find_map(|folder| saved_for(&decisions, folder, rules)),
        // The file may hold a refusal.
        Err(_) => Some(false),
    }
}

fn saved_for(decisions: &Value, folder: &Path, rules: PathRules) -> Option<bool> {
    let comparable = |path: &str| match rules {
        PathRules::Unix => path.trim_end_matches('/').to_owned(),
        PathRules::Windows => path.replace('/', "\\").trim_end_matches('\\').to_lowercase(),
    };
    let wanted = comparable(&folder.to_string_lossy());
    decisions.as_object()?.iter().filter(|(key, _)| comparable(key) == wanted).find_map(|(_, value)| value.as_bool())
}

fn would_ask(places: &Places) -> bool {
    let home = places.real_home();
    TRIGGERS.iter().any(|name| places.cwd.join(".pi").join(name).exists())
        || places.cwd.ancestors().any(|folder| folder != home && folder.join(".agents/skills").exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_compared_without_case_on_windows_alone() {
        let decisions = serde_json::json!({ r"c:\users\zoë\App": null, r"C:\Users\Zoë\app\": false, "/srv/App": true });
        for (folder, rules, expected) in [
            (r"C:\USERS\ZOË\APP", PathRules::Windows, Some(false)),
            (r"C:\Users\Zoë", PathRules::Windows, None),
            ("/srv/App", PathRules::Unix, Some(true)),
            ("/srv/app", PathRules::Unix, None),
        ] {
            assert_eq!(saved_for(&decisions, Path::new(folder), rules), expected, "{folder}");
        }
    }
}
