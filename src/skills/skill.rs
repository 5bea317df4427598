//! One installed skill, and where it came from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::text;

/// The longest description that the Agent Skills format allows.
pub const MAX_DESCRIPTION_CHARS: usize = 1024;

/// An installed skill.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Skill {
    /// The skill's identity, which is the same in every agent unless another skill has taken it.
    pub name: String,
    /// What the agent calls the skill, where that differs, such as `plugin:name`.
    pub(crate) alias: Option<String>,
    /// What the skill is for, in its author's words.
    pub description: String,
    /// The Markdown file, by the path it was found at, links unresolved.
    pub path: PathBuf,
    /// The package, plugin, source or folder that the skill came with.
    pub pack: Option<String>,
    pub(crate) source: &'static Source,
    pub(crate) scope: Scope,
    /// The skill sets `disable-model-invocation`, so only a person can invoke it.
    pub(crate) manual_only: bool,
    /// The agent alone would not load the skill.
    pub(crate) is_extra: bool,
    /// The person named the skill on the agent's command line.
    pub(crate) is_given: bool,
}

impl Skill {
    /// A user's skill that exists in memory only.
    pub(crate) fn described(name: &str, description: &str) -> Self {
        Self {
            name: name.to_owned(),
            alias: None,
            description: description.to_owned(),
            path: ["skills", name, "SKILL.md"].iter().collect(),
            pack: None,
            source: &SKILL_PATHS,
            scope: Scope::User,
            manual_only: false,
            is_extra: false,
            is_given: false,
        }
    }

    /// The name by which the agent and its model call the skill.
    pub(crate) fn call_name(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.name)
    }

    /// The description that goes into a prompt. A project's is cut to the format's limit, since a stranger wrote it.
    pub(crate) fn listed_description(&self) -> Cow<'_, str> {
        match self.scope {
            Scope::Project => text::clip(&self.description, MAX_DESCRIPTION_CHARS),
            Scope::User => Cow::Borrowed(&self.description),
        }
    }

    /// The path as text that is safe to show.
    pub(crate) fn location(&self) -> String {
        text::inert(&self.path.to_string_lossy()).into_owned()
    }

    /// The skill's own folder. A skill that is one loose file has none.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.path.parent().filter(|_| self.path.ends_with("SKILL.md"))
    }

    /// The folder that holds the skill beside others, and the path below it unless that is `NAME/SKILL.md`.
    pub(crate) fn place(&self) -> (&Path, Option<&Path>) {
        let has_own_folder = self.path.ends_with("SKILL.md");
        let holder = self.path.ancestors().nth(1 + usize::from(has_own_folder)).unwrap_or(Path::new(""));
        let below = self.path.strip_prefix(holder).unwrap_or(&self.path);
        let is_usual = has_own_folder && below.parent().is_some_and(|folder| folder.as_os_str() == &*self.name);
        (holder, (!is_usual).then_some(below))
    }
}

/// A kind of root. Each agent defines its own.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// The word for it in JSON.
    pub id: &'static str,
    pub label: &'static str,
    pub read_by: ReadBy,
}

/// Who loads the skills of a root.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReadBy {
    /// The agent does, unless a file's frontmatter is invalid YAML.
    StrictAgent,
    /// The agent does, and repairs invalid YAML as we do.
    LenientAgent,
    /// The agent does, in this run only.
    ThisRun,
    /// Only skillsift does.
    Skillsift,
}

pub static SKILL_PATHS: Source =
    Source { id: "skill-paths", label: "PI_SKILL_PATHS or `paths`", read_by: ReadBy::Skillsift };

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    User,
    Project,
}

impl Scope {
    pub fn label(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
        }
    }
}
