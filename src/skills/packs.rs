//! Works out which pack a skill came with.

use std::path::Path;

use serde_json::Value;

use super::discovery::Root;
use super::skill::{Scope, Skill};
use crate::{files, text};

const MAX_PACK_CHARS: usize = 80;

/// A pack's name from someone else's file, made safe to show.
pub fn named(name: &str) -> Option<String> {
    Some(text::one_line(&text::clip(name, MAX_PACK_CHARS))).filter(|name| !name.is_empty())
}

/// The last part of a name such as `owner/repository`, which names the pack too.
pub fn short_name(pack: &str) -> &str {
    pack.rsplit('/').next().unwrap_or(pack)
}

/// The pack of a whole root: the one that it was given, or the plugin whose `skills` folder it is.
pub fn of_root(root: &Root) -> Option<String> {
    let plugin = || files::read_json(&root.path.parent()?.join(".claude-plugin/plugin.json")).ok();
    root.pack.clone().or_else(|| named(plugin()?["name"].as_str()?))
}

/// The folder under the root that groups this skill with others.
pub fn of_folder(root: &Path, file: &Path) -> Option<String> {
    // Counting separators is far quicker than taking a path apart, and settles the usual `ROOT/NAME/SKILL.md`.
    let rest = file.as_os_str().as_encoded_bytes().get(root.as_os_str().len()..)?;
    let is_deep = rest.iter().filter(|&&byte| std::path::is_separator(byte.into())).count() > 2;
    let below = is_deep.then(|| file.strip_prefix(root).ok())??;
    let group = below.iter().next().filter(|group| *group != "skills").or(root.file_name())?;
    named(&group.to_string_lossy())
}

/// Gives the skills of one scope the sources that a skills lock file records for them.
pub fn apply_lock_file(skills: &mut [Skill], scope: Scope, file: &Path) {
    let Ok(lock @ Value::Object(_)) = files::read_json(file) else { return };
    for skill in skills.iter_mut().filter(|skill| skill.scope == scope && skill.pack.is_none()) {
        let source = lock["skills"][&skill.name]["source"].as_str();
        skill.pack = source.and_then(|source| named(source.trim_end_matches('/').trim_end_matches(".git")));
    }
}
