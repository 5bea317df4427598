//! Where Claude Code's skills are, in order of precedence: the user's, the project's, the plugins', then further roots.

use std::path::{Path, PathBuf};

use super::plugins::{self, ClaudePlugin};
use super::settings::{self, ClaudeSettings};
use crate::places::Places;
use crate::project::repository_root;
use crate::skills::discovery::{CalledBy, DiscoveredFiles, Root};
use crate::skills::problem::ProblemKind;
use crate::skills::skill::{ReadBy, Source};
use crate::skills::walk::{LooseFiles, Walk};
use crate::skills::{Scope, packs};

static SKILLS: Source = Source { id: "claude", label: ".claude/skills", read_by: ReadBy::LenientAgent };
static PLUGIN: Source = Source { id: "plugin", label: "a Claude Code plugin", read_by: ReadBy::LenientAgent };

pub fn discover(places: &Places, project: &Path) -> DiscoveredFiles {
    let (mut files, settings) = (DiscoveredFiles::default(), ClaudeSettings::read(places));
    let (home, repository) = (places.real_home(), repository_root(&places.cwd));
    let is_inside = |folder: &&Path| *folder != home && repository.as_ref().is_none_or(|top| folder.starts_with(top));
    let own =
        places.cwd.ancestors().take_while(is_inside).map(|folder| (folder, folder.join(".claude").join("skills")));
    let own = own.filter(|(folder, path)| *folder == project || path.exists()).map(|(_, path)| (path, Scope::Project));
    let user = settings::folder(places).join("skills");
    for (path, scope) in [(user.clone(), Scope::User)].into_iter().chain(own) {
        add(&mut files, root(path, &SKILLS, scope), |file| {
            let (value, file) = settings.skill_override(file.parent()?.file_name()?.to_str()?)?;
            matches!(value, "off" | "user-invocable-only").then(|| excluded(format!("skillOverrides: {value}"), file))
        });
    }
    // An installed plugin has to be enabled, while one among the skills has to be disabled.
    let installed = plugins::installed(places).into_iter().filter(|it| settings.plugin_switch(&it.id).is_some());
    for ClaudePlugin { id, name, scope, skill_folders } in installed.chain(plugins::among_skills(&user)) {
        let disabled_in = settings.plugin_switch(&id).filter(|(is_on, _)| !is_on).map(|(_, file)| file);
        for path in skill_folders {
            let root = Root { pack: packs::named(&name), prefix: packs::named(&name), ..root(path, &PLUGIN, scope) };
            add(&mut files, root, |_| disabled_in.map(|file| excluded(format!("enabledPlugins: {id}"), file)));
        }
    }
    files.add_skill_paths(&places.skill_paths);
    files
}

fn root(path: PathBuf, source: &'static Source, scope: Scope) -> Root {
    Root { called_by: CalledBy::Folder, heeds_triggers: true, ..Root::new(path, source, scope) }
}

fn add(files: &mut DiscoveredFiles, root: Root, exclusion: impl Fn(&Path) -> Option<Box<ProblemKind>>) {
    let first = files.files.len();
    let walk =
        Walk { loose_files: LooseFiles::Nowhere, max_depth: Some(1), disregards_ignore_files: true, ..Walk::default() };
    files.add_walked(root, walk);
    files.files[first..].iter_mut().for_each(|file| file.exclusion = exclusion(&file.at.path));
}

fn excluded(rule: String, file: &Path) -> Box<ProblemKind> {
    Box::new(ProblemKind::Excluded { rule, file: file.to_owned() })
}
