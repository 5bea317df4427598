//! One installed skill, and where it came from.

use std::path::PathBuf;

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skill {
    /// The skill's identity.
    pub name: String,
    pub description: String,
    /// The Markdown file, by the path it was found at, links unresolved.
    pub path: PathBuf,
    pub source: Source,
    pub scope: Scope,
    /// `disable-model-invocation: true`: only `/skill:name` reaches it.
    pub manual_only: bool,
    /// The package, plugin, source or folder that the skill came with.
    pub pack: Option<String>,
}

impl Skill {
    /// A user's skill that exists in memory only, for callers that rank their own catalog.
    pub fn described(name: &str, description: &str) -> Self {
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            path: ["skills", name, "SKILL.md"].iter().collect(),
            source: Source::Pi,
            scope: Scope::User,
            manual_only: false,
            pack: None,
        }
    }
}

/// The kind of root that holds a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Pi,
    Agents,
    Settings,
    Package,
    /// Given with Pi's `--skill`.
    Flag,
    Extension,
    Claude,
    SkillPaths,
}

impl Source {
    /// Whether only skillsift reads this kind of root.
    pub fn is_extra(self) -> bool {
        matches!(self, Self::Claude | Self::SkillPaths)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Pi => "Pi's skills folder",
            Self::Agents => ".agents/skills",
            Self::Settings => "Pi's settings",
            Self::Package => "a Pi package",
            Self::Flag => "--skill",
            Self::Extension => "an extension",
            Self::Claude => ".claude/skills",
            Self::SkillPaths => "PI_SKILL_PATHS",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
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
