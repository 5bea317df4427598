//! Where Pi's skills are, in order of precedence: Pi's own roots, then those that only skillsift reads.

use std::path::{Path, PathBuf};

use super::patterns::{Patterns, is_glob, is_override};
use super::settings::PiSettings;
use super::{packages, sources};
use crate::agents::agent::Trust;
use crate::agents::claude;
use crate::places::{self, Places};
use crate::project::repository_root;
use crate::skills::Scope;
use crate::skills::discovery::{DiscoveredFiles, Root};
use crate::skills::problem::{Problem, ProblemKind};
use crate::skills::walk::{LooseFiles, Walk};

pub fn discover(places: &Places, project: &Path, trust: Trust) -> DiscoveredFiles {
    let mut files = DiscoveredFiles::default();
    let (home, repository) = (&places.home, repository_root(&places.cwd));
    let user = PiSettings::read(&places.settings_dir);
    let project_agents: Vec<PathBuf> = up_to(places, repository.as_deref()).map(|it| it.join(".agents")).collect();
    let own = (trust != Trust::Untrusted).then(|| PiSettings::read(&places.cwd.join(".pi")));
    let scopes: Vec<_> = own.iter().map(|own| (own, Scope::Project)).chain([(&user, Scope::User)]).collect();
    for &(settings, scope) in &scopes {
        let agents = if scope == Scope::Project { project_agents.clone() } else { vec![home.join(".agents")] };
        add_scope(&mut files, settings, scope, &agents, home);
    }
    packages::gather(&scopes, home, &mut files);
    if own.is_none() {
        project_agents
            .iter()
            .chain([&places.cwd.join(".pi")])
            .for_each(|folder| files.withhold(&folder.join("skills")));
    }

    files.add(Root::new(claude::settings::folder(places).join("skills"), &sources::CLAUDE, Scope::User));
    files.add_skill_paths(&places.skill_paths);
    let top = repository.as_deref().filter(|top| !places.real_home().starts_with(top)).unwrap_or(project);
    for folder in up_to(places, Some(top)) {
        let path = folder.join(".claude").join("skills");
        if trust != Trust::Trusted {
            files.withhold(&path);
        } else if folder == project || path.exists() {
            files.add(Root { boundary: Some(top.to_owned()), ..Root::new(path, &sources::CLAUDE, Scope::Project) });
        }
    }
    files
}

/// The folders of Claude Code's plugins and of Codex that hold skills.
pub fn of_other_agents(places: &Places) -> Vec<PathBuf> {
    let plugins = claude::plugins::installed(places).into_iter().flat_map(|plugin| plugin.skill_folders);
    let folders = plugins.chain([places.folder_from_env("CODEX_HOME", ".codex").join("skills")]);
    folders.filter(|folder| !Walk::default().run(folder).files.is_empty()).collect()
}

/// The working directory and the folders above it, up to `top` if there is one, without the home folder.
fn up_to<'a>(places: &'a Places, top: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
    let home = places.real_home();
    let inside = places.cwd.ancestors().take_while(move |folder| top.is_none_or(|top| folder.starts_with(top)));
    inside.filter(move |folder| *folder != home)
}

fn add_scope(
    files: &mut DiscoveredFiles,
    settings: &PiSettings,
    scope: Scope,
    agents_folders: &[PathBuf],
    home: &Path,
) {
    if let Some(fault) = &settings.fault {
        files.problems.push(Problem::new(&settings.file, ProblemKind::Skipped(fault.clone())));
    }
    let (patterns, paths): (Vec<_>, Vec<_>) =
        settings.skills().into_iter().partition(|entry| is_override(entry) || is_glob(entry));
    let base = settings.folder();
    let mut add = |path: PathBuf, source, loose_files, patterns: &Patterns| {
        let found = Walk { loose_files, ..Walk::default() }.run(&path);
        files.add_filtered(Root::new(path, source, scope), found, &settings.file, |file| patterns.excluding(file));
    };
    let all = Patterns::new(&patterns, base, home);
    for path in paths {
        add(places::resolve(&path, base, home), &sources::SETTINGS, LooseFiles::AtTop, &all);
    }
    let overrides = |base| Patterns::new(patterns.iter().filter(|entry| is_override(entry)), base, home);
    add(base.join("skills"), &sources::PI, LooseFiles::AtTop, &overrides(base));
    for folder in agents_folders {
        add(folder.join("skills"), &sources::AGENTS, LooseFiles::BelowTop, &overrides(folder));
    }
}
