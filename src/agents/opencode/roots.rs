//! Where OpenCode's skills are. It lets skills of one name race, so here the project's come first.

use std::path::PathBuf;

use rayon::prelude::*;

use super::config::{self, ConfigLayer, is_on};
use super::permissions::SkillRules;
use crate::places::{self, Places};
use crate::skills::discovery::{CalledBy, DiscoveredFile, DiscoveredFiles, Root};
use crate::skills::problem::ProblemKind;
use crate::skills::skill::{ReadBy, Source};
use crate::skills::walk::{LooseFiles, Walk};
use crate::skills::{Scope, frontmatter};

static OPENCODE: Source = Source { id: "opencode", label: "OpenCode's skills folder", read_by: ReadBy::LenientAgent };
static SETTINGS: Source = Source { id: "settings", label: "OpenCode's settings", read_by: ReadBy::LenientAgent };
static AGENTS: Source = Source { id: "agents", label: ".agents/skills", read_by: ReadBy::LenientAgent };
static CLAUDE: Source = Source { id: "claude", label: ".claude/skills", read_by: ReadBy::LenientAgent };

pub fn discover(places: &Places) -> DiscoveredFiles {
    let layers = config::layers(places);
    let mut roots = Vec::new();
    for (folder, scope) in config::folders(places) {
        roots.push(Root::new(folder.join("skills"), &OPENCODE, scope));
        let singular = Some(folder.join("skill")).filter(|path| path.exists());
        roots.extend(singular.map(|path| Root::new(path, &OPENCODE, scope)));
    }
    roots.extend(in_settings(places, &layers));
    roots.extend(shared_with_other_agents(places));
    roots.sort_by_key(|root| root.scope != Scope::Project);

    let mut files = DiscoveredFiles::default();
    for root in roots {
        let walk = Walk {
            loose_files: LooseFiles::Nowhere,
            disregards_ignore_files: true,
            finds_nested_skills: true,
            enters_dot_folders: [&AGENTS, &CLAUDE].contains(&root.source),
            ..Walk::default()
        };
        files.add_walked(Root { called_by: CalledBy::FrontmatterAlone, disregards_manual_only: true, ..root }, walk);
    }
    files.add_skill_paths(&places.skill_paths);
    exclude_denied(&mut files.files, &SkillRules::of_settings(&layers));
    files
}

/// `skills.paths`, of the strongest layer that sets it.
fn in_settings(places: &Places, layers: &[ConfigLayer]) -> Vec<Root> {
    let setting = layers.iter().rev().find_map(|it| Some((it.fields["skills"]["paths"].as_array()?, it.scope)));
    let Some((paths, scope)) = setting else { return Vec::new() };
    let root = |path: &str| {
        let is_in_project = !path.starts_with('~') && PathBuf::from(path).is_relative();
        let scope = if is_in_project { Scope::Project } else { scope };
        Root::new(places::resolve(path, &places.cwd, &places.profile), &SETTINGS, scope)
    };
    paths.iter().filter_map(|path| path.as_str()).map(root).collect()
}

fn shared_with_other_agents(places: &Places) -> Vec<Root> {
    let reads_agents = !is_on("OPENCODE_DISABLE_EXTERNAL_SKILLS");
    let reads_claude =
        reads_agents && !is_on("OPENCODE_DISABLE_CLAUDE_CODE") && !is_on("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS");
    let kinds = [(&AGENTS, reads_agents), (&CLAUDE, reads_claude)].into_iter().filter(|(_, is_read)| *is_read);
    let in_project = config::project_folders(places).into_iter().map(|folder| (folder, Scope::Project));
    let roots = in_project.chain([(places.profile.as_path(), Scope::User)]).flat_map(|(folder, scope)| {
        kinds.clone().map(move |(source, _)| Root::new(folder.join(source.label), source, scope))
    });
    roots.filter(|root| root.scope == Scope::User || root.path.exists()).collect()
}

/// The rules speak of names, which only the files hold.
fn exclude_denied(files: &mut [DiscoveredFile], rules: &SkillRules) {
    let exclusion = |file: &DiscoveredFile| {
        let rule = rules.denying(&frontmatter::read(&file.at.path).ok()?.name?)?;
        Some(Box::new(ProblemKind::Excluded { rule: rule.pattern.to_owned(), file: rule.origin.to_owned() }))
    };
    if rules.denies_any() {
        files.par_iter_mut().for_each(|file| file.exclusion = exclusion(file));
    }
}
