//! What happens at each event of a session whose agent starts a process for every event.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::agents::agent::{Agent, SkillReference};
use crate::engine::choose::{self, Chooser};
use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::engine::session::{self, Session, UserPrompt};
use crate::engine::{listing, new_skills, search, usage};
use crate::error::Result;
use crate::places::Places;
use crate::policy::levels::Filtering;
use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::policy::when_to_choose::{Action, Trigger};
use crate::present::for_model;
use crate::present::notices::{self, Notice, Urgency};
use crate::present::output::Audience;
use crate::skills::Skill;

const WIDTH: usize = 100;

/// One process's view of a session.
pub struct HookSession {
    pub engine: Engine,
    pub state: SavedState,
    id: String,
    /// The skills that permissions deny to the agent or subagent that reports the event.
    denied: Vec<String>,
    /// How the person calls commands for this agent.
    program: String,
}

impl HookSession {
    pub fn open(agent: &'static dyn Agent, folder: &Path, id: &str) -> Result<Self> {
        let places = Places::from_env(folder)?;
        let (root, trust) = (Engine::find_root(&places), agent.trust(&places));
        let engine = Engine::at(agent, places, root, trust);
        let engine = Session::open(&engine, id).without_left_out(engine);
        let state = SavedState::read_despite_faults(&engine);
        let program = format!("skillsift --agent {}", agent.id());
        Ok(Self { engine, state, id: id.to_owned(), denied: Vec::new(), program })
    }

    pub fn audience(&self) -> Audience<'_> {
        Audience { engine: &self.engine, program: &self.program, json: false, width: WIDTH }
    }

    /// Takes the skills that the agent's first list leaves out from the catalog, for the rest of the session.
    pub fn heed(&mut self, list: &str) {
        let mut memory = self.memory();
        if !memory.has_begun() {
            memory.leave_out(self.engine.agent.left_out(&self.engine.catalog, list));
            self.engine = memory.without_left_out(self.engine.clone());
        }
    }

    /// Whether the model has been given a list.
    pub fn has_begun(&self) -> bool {
        self.memory().has_begun()
    }

    /// Whether `start` may have to wait for a model, or for another process that is asking one.
    pub fn is_choice_due(&self, chooser: Chooser) -> bool {
        let action = choose::plan(&self.engine, &self.state, self.first_trigger(), chooser);
        matches!(action, Action::Choose { .. }) && !self.has_begun()
    }

    /// Chooses if that is due, and returns what to tell the person. A session that has its list already does nothing.
    pub async fn start(&mut self, chooser: Chooser<'_>) -> Vec<Notice> {
        if self.state.filtering == Filtering::Off || self.has_begun() {
            return Vec::new();
        }
        let of_choice = self.choose(self.first_trigger(), chooser).await;
        let (audience, new) = (self.audience(), session::take_announcements(&self.engine, &self.state));
        session::begin(&self.engine, &self.state);
        let about_skills =
            notices::of_withheld_skills(audience).into_iter().chain(notices::of_new_skills(audience, &new));
        notices::of_files(audience, &self.state).into_iter().chain(about_skills).chain(of_choice).collect()
    }

    /// The work that no request waits for: reading earlier sessions, and an update after the project has changed.
    pub async fn catch_up(&mut self, chooser: Chooser<'_>) -> Vec<Notice> {
        if self.state.filtering != Filtering::Off {
            usage::learn_from_history(&self.engine, &self.state);
        }
        if self.state.has_final_selection() {
            self.choose(Trigger::Session { may_update: true }, chooser).await
        } else {
            Vec::new()
        }
    }

    /// What the model is to be given. It is `None` where the agent's own list is to stay.
    pub fn section(&self) -> Option<Section<'_>> {
        let prompt = UserPrompt { text: "", invokes_a_skill: false, can_open_skills: true };
        self.memory().turn(&self.engine, &self.state, &prompt).map(|turn| turn.section)
    }

    pub fn has_hidden_skills(&self) -> bool {
        self.state.filtering == Filtering::On
            && listing::verdicts(&self.engine, &self.state).iter().any(|it| it.is_hidden())
    }

    /// Whether a rule, the selection or the library has changed since the model was given its list.
    pub fn is_list_stale(&self) -> bool {
        let memory = self.memory();
        memory.has_begun() && memory.sent(&self.engine, &self.state).is_none()
    }

    /// The skill that this file is part of, among those that only skillsift has found and that are not off.
    pub fn further_skill_holding(&self, file: &Path) -> Option<&Skill> {
        let (file, rules) = (dunce::canonicalize(file).ok()?, self.state.rules(&self.engine));
        let holds =
            |it: &Skill| dunce::canonicalize(it.folder().unwrap_or(&it.path)).is_ok_and(|at| file.starts_with(at));
        let mut further = self.engine.catalog.skills.iter().filter(|skill| skill.is_extra && rules.allow(skill));
        further.find(|skill| holds(skill)).filter(|_| self.state.filtering != Filtering::Off)
    }

    /// The hint for a person's prompt, if it earns one.
    pub fn hint(&self, text: &str) -> Option<String> {
        let prompt = UserPrompt { text, invokes_a_skill: false, can_open_skills: true };
        let hints = self.memory().hints(&self.engine, &self.state, &prompt);
        for_model::hint(&hints, self.engine.agent.opening())
    }

    pub fn search(&self, query: &str) -> String {
        for_model::search_results(&search::for_model(&self.engine, &self.state, query), self.engine.agent.opening())
    }

    /// The same with paths, for a model whose skill tool has just failed it.
    pub fn search_for_files(&self, query: &str) -> String {
        for_model::search_results(&search::for_model(&self.engine, &self.state, query), Opening::ByPath)
    }

    /// The folders of the skills that only skillsift has found. A loose file has none, since it may lie among anything.
    pub fn further_folders(&self) -> Vec<String> {
        let further = self.engine.catalog.skills.iter().filter(|skill| skill.is_extra);
        further.filter_map(|skill| Some(skill.folder()?.to_string_lossy().into_owned())).collect()
    }

    /// Takes the skills that the session's permissions deny from the catalog.
    pub fn deny(&mut self, permissions: &serde_json::Value) {
        let catalog = &self.engine.catalog;
        self.denied = self.engine.agent.denied(&catalog.skills, permissions);
        if !self.denied.is_empty() {
            let denied: FxHashSet<&String> = self.denied.iter().collect();
            let allowed = catalog.skills.iter().filter(|skill| !denied.contains(&skill.name));
            self.engine = self.engine.with_catalog(catalog.with_skills(allowed.cloned()));
        }
    }

    /// Records the use of skills, and returns the note on the hidden skills that they refer to.
    pub fn used(&self, references: &[SkillReference]) -> Option<String> {
        let (engine, mut memory) = (&self.engine, self.memory());
        let skills = references.iter().filter_map(|reference| usage::skill_of(engine, reference));
        for_model::mentioned(
            &skills.flat_map(|skill| memory.use_skill(engine, &self.state, skill)).collect::<Vec<_>>(),
            engine.agent.opening(),
        )
    }

    fn memory(&self) -> Session {
        Session::open_without(&self.engine, &self.id, &self.denied)
    }

    /// The first request waits for the choice, so an update is made only for skills that this agent has not had here.
    fn first_trigger(&self) -> Trigger {
        Trigger::Session { may_update: !new_skills::is_library_known(&self.engine, &self.state.personal) }
    }

    async fn choose(&mut self, trigger: Trigger, chooser: Chooser<'_>) -> Vec<Notice> {
        if let Action::Skip(_) = choose::plan(&self.engine, &self.state, trigger, chooser) {
            return Vec::new();
        }
        let report = choose::choose(&self.engine, trigger, chooser, &drop).await;
        // A choice also saves what it has learnt of the project.
        self.state = SavedState::read_despite_faults(&self.engine);
        match report {
            Ok(report) => notices::of_choice(self.audience(), &report, self.has_begun()),
            Err(error) => vec![Urgency::Warning.of(error)],
        }
    }
}
