//! A person's choices outlast whatever else happens.

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::future::BoxFuture;
use proptest::prelude::*;
use serde_json::json;
use skillsift::error::Error;
use skillsift::model::{self, Model, ModelError, Prompt, Reply};
use skillsift::service::{Change, Chooser, Occasion, Reach, Workspace};

use crate::support::{Response, Sandbox};
use crate::{config, open};

const NAMES: [&str; 6] = ["rust-style", "rust-testing", "tokio-tasks", "pdf", "slides", "django-views"];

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

    fn complete<'a>(&'a self, _: &'a Prompt) -> BoxFuture<'a, Result<Reply, ModelError>> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let reply = self.choice.as_ref().map(|names| Reply { text: Response::answer(names), ..Reply::default() });
        Box::pin(async { reply.ok_or_else(|| ModelError::Final(Error::new("refused"))) })
    }
}

#[derive(Debug)]
enum Step {
    Edit(Change, Reach, &'static str),
    Choose(Occasion, Option<Scripted>),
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
    let reset = |all| Occasion::Reset { all, here: false };
    let occasion = select(vec![Occasion::Session, Occasion::Select, reset(false), reset(false), reset(true)]);
    let reach = select(&[Reach::Project, Reach::Project, Reach::Global]);
    prop_oneof![
        3 => (select(&[Change::Add, Change::Remove]), reach, select(&NAMES))
            .prop_map(|(change, reach, name)| Step::Edit(change, reach, name)),
        3 => (occasion, model()).prop_map(|(occasion, model)| Step::Choose(occasion, model)),
        3 => model().prop_map(Step::Update),
        2 => select(&NAMES).prop_map(Step::Install),
        1 => select(&NAMES).prop_map(Step::Uninstall),
    ]
}

fn install(sandbox: &Sandbox, name: &str) {
    sandbox.skill(name, &format!("Best practices for {}.", name.replace('-', " ")));
}

fn chooser(model: &Option<Scripted>) -> Chooser<'_> {
    model.as_ref().map_or(Chooser::Local, |model| Chooser::Model(model))
}

fn listed(workspace: &Workspace) -> Vec<String> {
    workspace.listed(&workspace.snapshot().unwrap()).iter().map(|skill| skill.name.clone()).collect()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn edits_outlast_any_sequence_of_resets_and_updates(steps in prop::collection::vec(step(), 1..20)) {
        let sandbox = Sandbox::new();
        sandbox.settings(json!({ "maxSkills": 2 }));
        NAMES[2..].iter().for_each(|name| install(&sandbox, name));
        let (mut in_project, mut everywhere) = (BTreeMap::new(), BTreeMap::new());
        for step in &steps {
            let workspace = open(&sandbox);
            let (file, before) = (fs::read(sandbox.selection_path()).ok(), listed(&workspace));
            match step {
                Step::Install(name) => install(&sandbox, name),
                Step::Uninstall(name) => drop(fs::remove_dir_all(sandbox.skills_dir().join(name))),
                &Step::Edit(change, reach, name) => match workspace.edit(change, reach, &[name.into()]) {
                    Ok(_) if reach == Reach::Project => drop(in_project.insert(name, change)),
                    Ok(_) => drop(everywhere.insert(name, change)),
                    Err(_) => prop_assert!(workspace.catalog.get(name).is_none()),
                },
                Step::Choose(occasion, model) => {
                    let outcome = model::block_on(workspace.choose(*occasion, chooser(model), &|_| {}));
                    if outcome.is_err() {
                        prop_assert_eq!(listed(&workspace), before);
                    } else if matches!(occasion, Occasion::Reset { all: true, .. }) && !workspace.catalog.skills.is_empty() {
                        in_project.clear();
                    }
                }
                Step::Update(model) => {
                    let _ = model::block_on(workspace.update(chooser(model)));
                    prop_assert_eq!(fs::read(sandbox.selection_path()).ok(), file);
                    prop_assert!(before.iter().all(|name| listed(&workspace).contains(name)));
                }
            }
            let workspace = open(&sandbox);
            let (now, selection) = (listed(&workspace), workspace.snapshot().unwrap().selection);
            for name in NAMES {
                let edit = in_project.get(name);
                prop_assert_eq!(selection.added.contains(name), edit == Some(&Change::Add));
                prop_assert_eq!(selection.removed.contains(name), edit == Some(&Change::Remove));
                let wishes: Vec<&Change> = edit.into_iter().chain(everywhere.get(name)).collect();
                if !wishes.is_empty() && workspace.catalog.get(name).is_some() {
                    prop_assert_eq!(now.contains(&name.into()), !wishes.contains(&&Change::Remove), "{}", name);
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
    model::block_on(open(&sandbox).choose(Occasion::Session, Chooser::Model(&model), &|_| {})).unwrap();
    for (installed, added, calls) in
        [("slides", &[][..], 1), ("rust-style", &["rust-style"], 2), ("rust-style", &[], 2)]
    {
        install(&sandbox, installed);
        assert_eq!(model::block_on(open(&sandbox).update(Chooser::Model(&model))).unwrap().added, added);
        assert_eq!(model.calls.load(Ordering::Relaxed), calls);
    }
    sandbox.run(&["why", "rust-style"]).ok().prints(&["listed (chosen by a personal update: It fits)"]);
    fs::remove_file(sandbox.selection_path()).unwrap();
    install(&sandbox, "tokio-tasks");
    model::block_on(open(&sandbox).update(Chooser::Model(&model))).unwrap();
    assert_eq!(model.calls.load(Ordering::Relaxed), 2, "there is no selection to update");
    assert_eq!(sandbox.run(&["add", "slides", "--json"]).selected(), ["slides"], "updates go with their selection");
}
