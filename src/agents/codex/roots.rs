//! Where Codex's skills are, and which of them it keeps from its model.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::config::{self, CodexConfig};
use super::plugins;
use crate::agents::agent::Trust;
use crate::files;
use crate::places::Places;
use crate::skills::discovery::{DiscoveredFile, DiscoveredFiles, Root};
use crate::skills::problem::ProblemKind;
use crate::skills::skill::{ReadBy, Source};
use crate::skills::walk::{LooseFiles, Walk};
use crate::skills::{Catalog, Scope, Skill, frontmatter, packs};

static CODEX: Source = Source { id: "codex", label: "Codex's skills folder", read_by: ReadBy::LenientAgent };
static AGENTS: Source = Source { id: "agents", label: ".agents/skills", read_by: ReadBy::LenientAgent };
static PLUGIN: Source = Source { id: "plugin", label: "a Codex plugin", read_by: ReadBy::LenientAgent };

const MAX_DEPTH: usize = 6;
const MAX_METADATA_BYTES: u64 = 64 << 10;

/// One entry of `[[skills.config]]`.
#[derive(Deserialize)]
struct SkillSwitch {
    name: Option<String>,
    path: Option<PathBuf>,
    enabled: bool,
}

/// Codex reads a project's skills whether or not it trusts the project.
pub fn discover(places: &Places, trust: Trust) -> DiscoveredFiles {
    let (mut files, codex_home, config) = (DiscoveredFiles::default(), config::home(places), CodexConfig::read(places));
    let (switches, home) = (switches(&config), places.real_home());
    let project_folders: Vec<_> = config.project_folders(&places.cwd).into_iter().filter(|it| *it != home).collect();
    for folder in &project_folders {
        add(&mut files, Root::new(folder.join(".codex/skills"), &CODEX, Scope::Project));
        add(&mut files, Root::new(folder.join(".agents/skills"), &AGENTS, Scope::Project));
    }
    add(&mut files, Root::new(places.profile.join(".agents/skills"), &AGENTS, Scope::User));
    add(&mut files, Root::new(codex_home.join("skills"), &CODEX, Scope::User));
    add(&mut files, Root::new(Path::new(config::SYSTEM_FOLDER).join("skills"), &CODEX, Scope::User));

    let trusted_folders = project_folders.iter().rev().filter(|_| trust == Trust::Trusted);
    let config = config.with(trusted_folders.map(|folder| folder.join(".codex/config.toml")));
    for (plugin, folder) in plugins::skill_folders(&codex_home, &config) {
        let name = packs::named(&plugin);
        add(&mut files, Root { pack: name.clone(), prefix: name, ..Root::new(folder, &PLUGIN, Scope::User) });
    }
    files.add_skill_paths(&places.skill_paths);
    mark_withheld(&mut files, &switches, &config::file(places));
    files
}

/// The skills that come with Codex and that it would list. They take no part in a selection.
pub fn built_in(places: &Places) -> Vec<Skill> {
    let (mut files, config) = (DiscoveredFiles::default(), CodexConfig::read(places));
    if config.get(&["skills", "bundled", "enabled"]) != false {
        add(&mut files, Root::new(config::home(places).join("skills/.system"), &CODEX, Scope::User));
    }
    mark_withheld(&mut files, &switches(&config), &config::file(places));
    Catalog::read(files, None).skills.into_iter().filter(|skill| !skill.manual_only).collect()
}

fn add(files: &mut DiscoveredFiles, root: Root) {
    let walk = Walk {
        loose_files: LooseFiles::Nowhere,
        max_depth: Some(MAX_DEPTH),
        disregards_ignore_files: true,
        finds_nested_skills: true,
        ..Walk::default()
    };
    files.add_walked(Root { disregards_manual_only: true, ..root }, walk);
}

fn switches(config: &CodexConfig) -> Vec<SkillSwitch> {
    let entries = config.in_each_file(&["skills", "config"]).filter_map(Value::as_array).flatten();
    let with_real_path =
        |it: SkillSwitch| SkillSwitch { path: it.path.and_then(|path| dunce::canonicalize(path).ok()), ..it };
    entries.filter_map(|entry| SkillSwitch::deserialize(entry).ok()).map(with_real_path).collect()
}

/// Marks the files that the settings switch off, and those that only a person may invoke. The last switch wins.
fn mark_withheld(DiscoveredFiles { files, roots, .. }: &mut DiscoveredFiles, switches: &[SkillSwitch], config: &Path) {
    let needs_names = switches.iter().any(|switch| switch.name.is_some());
    files.par_iter_mut().with_min_len(32).for_each(|file| {
        let name = needs_names.then(|| name_in_codex(file, &roots[file.root])).flatten();
        let is_meant = |it: &&SkillSwitch| it.path.as_ref() == Some(&file.at.real) || name.is_some() && it.name == name;
        if switches.iter().rfind(is_meant).is_some_and(|switch| !switch.enabled) {
            let rule = "[[skills.config]]".into();
            file.exclusion = Some(Box::new(ProblemKind::Excluded { rule, file: config.into() }));
        }
        file.is_manual_only = forbids_implicit_use(&file.at.path);
    });
}

fn name_in_codex(file: &DiscoveredFile, root: &Root) -> Option<String> {
    let folder = || Some(file.at.path.parent()?.file_name()?.to_string_lossy().into_owned());
    let name = frontmatter::read(&file.at.path).ok()?.name.or_else(folder)?;
    Some(root.prefix.as_ref().map(|prefix| format!("{prefix}:{name}")).unwrap_or(name))
}

fn forbids_implicit_use(skill_file: &Path) -> bool {
    const KEY: &str = "allow_implicit_invocation";
    let metadata = files::read_text(&skill_file.with_file_name("agents/openai.yaml"), MAX_METADATA_BYTES);
    let yaml = metadata.ok().filter(|yaml| yaml.contains(KEY));
    yaml.and_then(|yaml| serde_saphyr::from_str::<Value>(&yaml).ok()).is_some_and(|it| it["policy"][KEY] == false)
}
