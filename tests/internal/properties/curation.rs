//! A person's choices outlast whatever else happens.

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::engine::choose::{self, Chooser, Outcome};
use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::error::Error;
use crate::model::{self, Model, ModelError, Prompt, Reply};
use crate::policy::edits::{Change, EditScope};
use crate::policy::verdict::Level;
use crate::policy::when_to_choose::Trigger;
use proptest::prelude::*;
use serde_json::json;

use super::{config, open};
use crate::tests::support::{Response, Sandbox};

const NAMES: [&str; 6] = ["rust-style", "rust-testing", "tokio-tasks", "pdf", "slides", "django-views"];
const SESSION: Trigger = Trigger::Session { may_update: false };
const UPDATE: Trigger = Trigger::Session { may_update: true };

/// Chooses these, or fails.
#[derive(Debug, Default)]
struct Scripted {
    choice: Option<Vec<&'static str>>,
    calls: AtomicUsize,
}

impl Model for Scripted {
    fn name(&self) -> String {
        "scripted".into()
    }

    fn complete<'a>(&'a self, _: &'a Prompt) -> model::Answer<'a> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let reply = self.choice.as_ref().map(|names| Reply { text: Response::answer(names), ..Reply::default() });
        Box::pin(async { reply.ok_or_else(|| ModelError::Final(Error::new("refused"))) })
    }
}

#[derive(Debug)]
enum Step {
    Edit(Change, EditScope, &'static str),
    Choose(Trigger, Option<Scripted>),
    Update(Option<Scripted>),
    Install(&'static str),
    Uninstall(&'static str),
}

fn step() -> impl Strategy<Value = Step> {
    use prop::sample::{select, subsequence};
    let model = || {
        let scripted = prop::option::weighted(0.8, subsequence(&NAMES, 0..=6));
        prop::option::weighted(0.8, scripted.prop_map(|choice| Scripted { choice, ..Scripted::default() }))
    };
    let reset = |all| Trigger::Reset { all, here: false };
    let trigger = select(vec![SESSION, Trigger::Select { is_named: false }, reset(false), reset(false), reset(true)]);
    let reach = select(&[EditScope::Team, EditScope::Team, EditScope::Private, EditScope::Global]);
    prop_oneof![
        3 => (select(&[Change::Add, Change::Remove]), reach, select(&NAMES))
            .prop_map(|(change, reach, name)| Step::Edit(change, reach, name)),
        3 => (trigger, model()).prop_map(|(trigger, model)| Step::Choose(trigger, model)),
        3 => model().prop_map(Step::Update),
        2 => select(&NAMES).prop_map(Step::Install),
        1 => select(&NAMES).prop_map(Step::Uninstall),
    ]
}

fn install(sandbox: &Sandbox, name: &str) {
    sandbox.skill(name, &format!("Best practices for {}.", name.replace('-', " ")));
}

fn run(engine: &Engine, trigger: Trigger, model: Option<&Scripted>) -> Outcome {
    let chooser = model.map_or(Chooser::Local, |model| Chooser::Model(model));
    model::block_on(choose::choose(engine, trigger, chooser, &drop)).unwrap().outcome
}

fn listed(engine: &Engine) -> Vec<String> {
    let levels = engine.levels().unwrap().into_iter();
    levels.filter(|(_, level)| *level == Level::Listed).map(|(skill, _)| skill.name.clone()).collect()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn edits_outlast_any_sequence_of_resets_and_updates(steps in prop::collection::vec(step(), 1..20)) {
        let sandbox = Sandbox::new();
        sandbox.settings(json!({ "maxSkills": 2 }));
        NAMES[2..].iter().for_each(|name| install(&sandbox, name));
        let (mut team, mut private, mut everywhere) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for step in &steps {
            let engine = open(&sandbox);
            let (file, before) = (fs::read(sandbox.selection_path()).ok(), listed(&engine));
            let state = SavedState::read(&engine).unwrap();
            match step {
                Step::Install(name) => install(&sandbox, name),
                Step::Uninstall(name) => drop(fs::remove_dir_all(sandbox.skills_dir().join(name))),
                &Step::Edit(change, scope, name) => {
                    let mut unremoved = state.clone();
                    let was_removed = unremoved.private.edits.removed.remove(name);
                    let verdicts = crate::engine::listing::verdicts(&engine, &unremoved);
                    let verdict = engine.catalog.position(name).map(|at| &verdicts[at]);
                    let is_the_teams = verdict.is_some_and(|it| it.is_listed() && !it.is_listed_personally());
                    let is_personal = verdict.is_some_and(|it| it.is_listed_personally()) || (was_removed && !is_the_teams);
                    match (engine.edit(change, scope, &[name.into()]), scope) {
                        (Err(_), _) => prop_assert!(engine.catalog.get(name).is_none()),
                        (_, EditScope::Global) => drop(everywhere.insert(name, change)),
                        (_, EditScope::Team) if change == Change::Add => drop((private.remove(name), team.insert(name, change))),
                        (_, EditScope::Team) if !is_personal => drop(team.insert(name, change)),
                        _ => {
                            private.insert(name, change);
                            prop_assert_eq!(fs::read(sandbox.selection_path()).ok(), file);
                        }
                    }
                }
                Step::Choose(trigger, model) => match (run(&engine, *trigger, model.as_ref()), trigger) {
                    (Outcome::Failed(..), _) => prop_assert_eq!(listed(&engine), before),
                    (_, Trigger::Reset { all: true, .. }) if !engine.catalog.skills.is_empty() => team.clear(),
                    _ => {}
                },
                Step::Update(model) if state.has_final_selection() => {
                    run(&engine, UPDATE, model.as_ref());
                    prop_assert_eq!(fs::read(sandbox.selection_path()).ok(), file);
                    prop_assert!(before.iter().all(|name| listed(&engine).contains(name)));
                }
                Step::Update(_) => {}
            }
            let engine = open(&sandbox);
            let (now, saved) = (listed(&engine), SavedState::read(&engine).unwrap().selection.edits);
            for name in NAMES {
                prop_assert_eq!(saved.added.contains(name), team.get(name) == Some(&Change::Add));
                prop_assert_eq!(saved.removed.contains(name), team.get(name) == Some(&Change::Remove));
                let ban = everywhere.get(name).filter(|change| **change == Change::Remove);
                let wish = ban.or(private.get(name)).or(everywhere.get(name)).or(team.get(name));
                if let Some(wish) = wish.filter(|_| engine.catalog.get(name).is_some()) {
                    prop_assert_eq!(now.contains(&name.into()), *wish == Change::Add, "{}", name);
                }
            }
        }
    }
}

#[test]
fn an_update_asks_once_about_a_skill_that_fits_and_not_at_all_about_others() {
    let sandbox = Sandbox::new();
    install(&sandbox, "pdf");
    let model = Scripted { choice: Some(vec!["rust-style", "pdf"]), ..Scripted::default() };
    run(&open(&sandbox), SESSION, Some(&model));
    for (installed, added, calls) in
        [("slides", &[][..], 1), ("rust-style", &["rust-style"], 2), ("rust-style", &[], 2)]
    {
        install(&sandbox, installed);
        let outcome = run(&open(&sandbox), UPDATE, Some(&model));
        assert_eq!(if let Outcome::Updated(update) = outcome { update.added } else { Vec::new() }, added);
        assert_eq!(model.calls.load(Ordering::Relaxed), calls);
    }
    let updates = || SavedState::read(&open(&sandbox)).unwrap().personal.updates;
    assert_eq!(updates(), [crate::store::selection::Choice::new("rust-style", "It fits")]);
    fs::remove_file(sandbox.selection_path()).unwrap();
    open(&sandbox).edit(Change::Add, EditScope::Team, &["slides".into()]).unwrap();
    assert_eq!(updates(), [], "updates go with their selection");
}
