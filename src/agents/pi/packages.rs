//! Finds the skills of the packages that Pi's settings list.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use serde_json::Value;

use super::patterns::{Patterns, is_glob, is_override};
use super::settings::{PiSettings, strings};
use super::sources;
use crate::files::read_json;
use crate::places;
use crate::skills::discovery::{DiscoveredFiles, Root};
use crate::skills::walk::{FoundFiles, Walk};
use crate::skills::{Scope, packs};

struct Package<'a> {
    /// The same for every version and scope of one package.
    identity: String,
    folder: PathBuf,
    entry: &'a Value,
    settings: &'a PiSettings,
    scope: Scope,
}

/// `settings` comes project first, because a project's entry for a package replaces the user's.
pub fn gather(settings: &[(&PiSettings, Scope)], home: &Path, files: &mut DiscoveredFiles) {
    let mut packages: Vec<Package> = Vec::new();
    for &(settings, scope) in settings {
        for package in settings.packages().iter().filter_map(|entry| Package::new(entry, settings, scope, home)) {
            match packages.iter_mut().find(|earlier| earlier.identity == package.identity) {
                // Such an entry only adjusts the user's installation.
                Some(earlier) if earlier.is_opt_in() && earlier.scope != scope => {
                    earlier.folder = package.folder.clone()
                }
                Some(_) => continue,
                None => {}
            }
            packages.push(package);
        }
    }
    packages.iter().for_each(|package| package.gather(home, files));
}

/// Where the packages of the user's settings are installed.
pub fn folders(settings: &PiSettings, home: &Path) -> impl Iterator<Item = PathBuf> {
    settings.packages().iter().filter_map(move |entry| Some(Package::new(entry, settings, Scope::User, home)?.folder))
}

impl<'a> Package<'a> {
    fn new(entry: &'a Value, settings: &'a PiSettings, scope: Scope, home: &Path) -> Option<Self> {
        let source = entry.as_str().or(entry["source"].as_str())?.trim();
        let (identity, folder) = match installed_path(source) {
            Some(path) => (path.clone(), settings.folder().join(path).clean()),
            None => {
                let folder = places::resolve(source, settings.folder(), home);
                (folder.to_string_lossy().into_owned(), folder)
            }
        };
        Some(Self { identity, folder, entry, settings, scope })
    }

    fn is_opt_in(&self) -> bool {
        self.entry["autoload"] == false
    }

    fn gather(&self, home: &Path, files: &mut DiscoveredFiles) {
        let manifest = read_json(&self.folder.join("package.json")).unwrap_or_default();
        let mut found = self.declared_files(&manifest, home);
        let filter = strings(&self.entry["skills"]);
        let patterns = Patterns::new(filter.iter().flatten(), &self.folder, home);
        if self.is_opt_in() {
            found.files.retain(|file| patterns.last_match(&file.path).is_some());
        }
        let pack =
            manifest["name"].as_str().or(self.folder.file_name().and_then(|name| name.to_str())).and_then(packs::named);
        let root = Root { pack, ..Root::new(self.folder.clone(), &sources::PACKAGE, self.scope) };
        files.add_filtered(root, found, &self.settings.file, |file| match &filter {
            Some(_) if self.is_opt_in() => patterns.last_match(file).filter(|(_, on)| !on).map(|(rule, _)| rule),
            Some(filter) if filter.is_empty() => Some("\"skills\": []"),
            _ => patterns.excluding(file),
        });
    }

    fn declared_files(&self, manifest: &Value, home: &Path) -> FoundFiles {
        let declares = |kind: &str| manifest["pi"][kind].is_array();
        let is_exhaustive = self.entry.is_string() && ["extensions", "prompts", "themes"].into_iter().any(declares);
        let entries = match strings(&manifest["pi"]["skills"]) {
            Some(entries) if !entries.is_empty() || !self.entry["skills"].is_array() => entries,
            _ if is_exhaustive => Vec::new(),
            _ => vec!["skills".to_owned()],
        };
        let mut found = FoundFiles::default();
        for start in entries.iter().filter(|entry| !is_override(entry)).flat_map(|entry| self.expand(entry)) {
            let more = Walk::default().run(&start);
            found.files.extend(more.files);
            found.problems.extend(more.problems);
        }
        let overrides = Patterns::new(entries.iter().filter(|entry| is_override(entry)), &self.folder, home);
        found.files.retain(|file| overrides.excluding(&file.path).is_none());
        found
    }

    fn expand(&self, entry: &str) -> Vec<PathBuf> {
        if !is_glob(entry) {
            return vec![self.folder.join(entry).clean()];
        }
        let pattern = Path::new(&glob::Pattern::escape(&self.folder.to_string_lossy())).join(entry).clean();
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten().flatten().collect()
    }
}

/// Where Pi installs an npm or git source, relative to the settings' folder.
fn installed_path(source: &str) -> Option<String> {
    if let Some(spec) = source.strip_prefix("npm:").map(str::trim) {
        let version_at = spec.match_indices('@').map(|(at, _)| at).find(|&at| at > 0);
        return Some(format!("npm/node_modules/{}", &spec[..version_at.unwrap_or(spec.len())]));
    }
    if !["git:", "http:", "https:", "ssh:"].iter().any(|scheme| source.starts_with(scheme)) {
        return None;
    }
    let address = source.strip_prefix("git:").unwrap_or(source).trim();
    let (host, path) = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map(|(host, path)| (host.rsplit('@').next().unwrap_or(host), path))?,
        None => address.trim_start_matches("git@").split_once([':', '/'])?,
    };
    let path = path.split(['@', '#']).next()?.trim_end_matches('/').trim_end_matches(".git");
    Some(match host.split(':').next()? {
        "github" => format!("git/github.com/{path}"),
        "gitlab" => format!("git/gitlab.com/{path}"),
        owner if !path.contains('/') => format!("git/github.com/{owner}/{path}"),
        host => format!("git/{host}/{path}"),
    })
}

#[cfg(test)]
mod tests {
    use super::installed_path;

    #[test]
    fn every_spelling_of_a_source_leads_to_one_folder() {
        for source in [
            "git:github.com/acme/tools@v1",
            "git:git@github.com:acme/tools.git",
            "https://github.com/acme/tools#main",
            "ssh://git@github.com:22/acme/tools",
            "git:github:acme/tools",
            "git:acme/tools",
        ] {
            assert_eq!(installed_path(source).as_deref(), Some("git/github.com/acme/tools"), "{source}");
        }
        assert_eq!(installed_path("npm:@acme/tools@1.2").as_deref(), Some("npm/node_modules/@acme/tools"));
        assert_eq!(installed_path("./tools"), None);
    }
}
