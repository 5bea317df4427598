//! What the engine needs to know of a coding agent.

use std::path::{Path, PathBuf};

use super::setup::Installer;
use crate::clock::Millis;
use crate::error::Result;
use crate::model::Model;
use crate::places::Places;
use crate::policy::section::ListFormat;
use crate::skills::discovery::DiscoveredFiles;
use crate::skills::{Catalog, Skill};

/// A coding agent: where it finds skills, whom it trusts, how it lists skills and how its model is asked.
pub trait Agent: ListFormat {
    /// The name for `--agent`.
    fn id(&self) -> &'static str;

    /// The name for people.
    fn name(&self) -> &'static str;

    /// What the agent thinks of the working directory when it cannot ask.
    fn trust(&self, places: &Places) -> Trust;

    /// The sentence that tells a person how to trust a project.
    fn how_to_trust(&self) -> &'static str;

    /// The skill files of all the agent's roots, in its order of precedence.
    fn discover(&self, places: &Places, project: &Path, trust: Trust) -> DiscoveredFiles;

    /// Other programs' folders of skills that exist, and that this agent does not read.
    fn unread_roots(&self, _places: &Places) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The names of the skills that the agent's own list shows to be switched off, in a way that no file tells.
    fn left_out(&self, _catalog: &Catalog, _list: &str) -> Vec<String> {
        Vec::new()
    }

    /// The agent's default model, reached through its own command, if one is set up.
    fn default_model(&self, places: &Places) -> Option<Box<dyn Model>>;

    /// The names of the skills that a session's permissions deny. The permissions are in the agent's own form.
    fn denied(&self, _skills: &[Skill], _permissions: &serde_json::Value) -> Vec<String> {
        Vec::new()
    }

    /// Whether the agent alone describes every skill in every request, so that hiding one saves its tokens.
    fn describes_every_skill(&self) -> bool;

    /// The files of the agent's earlier sessions.
    fn past_session_files(&self, _places: &Places) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads one of those files, in bounded memory.
    fn read_past_session(&self, _file: &Path) -> Option<PastSession> {
        None
    }

    fn installer(&self) -> &dyn Installer;

    /// Talks to the agent's adapter on stdin and stdout.
    fn serve(&self) -> Result<()>;
}

/// How far a project's own skills are trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The project gives no skills and gets no file.
    Untrusted,
    /// The agent saw nothing to ask about, and the person does not want the skills that only skillsift reads.
    Declined,
    /// The agent saw nothing to ask about. The skills that only skillsift reads wait for a yes.
    Unasked,
    Trusted,
}

/// The skills that an earlier session used.
pub struct PastSession {
    pub id: String,
    pub folder: PathBuf,
    pub uses: Vec<(SkillReference, Millis)>,
}

/// How an agent refers to a skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SkillReference {
    Name(String),
    /// A file that the model has read, which may or may not be a skill.
    File(PathBuf),
}

impl SkillReference {
    /// The skill files that a shell command names.
    pub fn in_command(command: &str) -> Vec<Self> {
        let words = shlex::split(command).unwrap_or_default();
        let paths =
            words.iter().map(|word| word.trim_end_matches([';', ')'])).filter(|word| word.ends_with("SKILL.md"));
        paths.map(|path| Self::File(path.into())).collect()
    }
}
