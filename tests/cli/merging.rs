//! Teammates change the selection file at the same time, and real Git merges it.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::{Sandbox, Server, names, write};

const STYLES: [&str; 3] = ["merge", "diff3", "zdiff3"];

/// A new selection is committed, and a teammate has cloned it.
fn team() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::with_repository();
    sandbox.run_with(&Server::choosing(&["rust-style", "django-views"]), &["select"]).ok();
    sandbox.commit(&sandbox.project);
    let clone = sandbox.teammates_clone();
    (sandbox, clone)
}

#[test]
fn an_add_and_a_remove_merge_cleanly() {
    let edits = [["add", "pdf"], ["remove", "django-views"]];
    for [ours, theirs] in [edits, [edits[1], edits[0]]] {
        let (sandbox, clone) = team();
        sandbox.run(&ours).ok();
        sandbox.commit(&sandbox.project);
        sandbox.run_in(&clone, &theirs).ok();
        sandbox.pull(&clone).ok();
        assert_eq!(sandbox.listed(), ["pdf", "rust-style"]);
    }
}

#[test]
fn a_conflict_counts_as_both_sides_and_stays_until_it_is_resolved() {
    let settings = STYLES.map(|style| ["merge.conflictStyle", style]).into_iter().chain([["core.autocrlf", "true"]]);
    for [key, value] in settings {
        let (sandbox, clone) = team();
        sandbox.git(&["config", key, value]).ok();
        sandbox.run(&["add", "pdf"]).ok();
        sandbox.commit(&sandbox.project);
        sandbox.run_in(&clone, &["add", "slides"]).ok();
        sandbox.run_in(&clone, &["remove", "django-views"]).ok();
        sandbox.pull(&clone).fails(&[]).prints(&["CONFLICT"]);
        let (conflict, both) = (fs::read(sandbox.selection_path()).unwrap(), ["pdf", "rust-style", "slides"]);

        let session = sandbox.pi().start();
        assert_eq!(session.listed(), both, "{value}");
        assert_eq!((session.times_told("/skills resolve"), session.requests.len()), (1, 0));
        sandbox.run(&["doctor"]).ok().prints(&["merge-conflict markers"]);
        for args in [&["add", "django-views"][..], &["reset"]] {
            sandbox.run(args).fails(&["merge-conflict markers", "resolve"]);
        }
        assert_eq!(fs::read(sandbox.selection_path()).unwrap(), conflict);

        assert_eq!(sandbox.run(&["resolve", "--json"]).ok().json(), json!({ "resolved": true }));
        let saved = sandbox.selection();
        assert_eq!((&saved["added"], &saved["removed"]), (&json!(["pdf", "slides"]), &json!(["django-views"])));
        assert_eq!(sandbox.run(&["prompt", "--json"]).omits(&["conflict"]).selected(), both);
        assert_eq!(sandbox.run(&["resolve", "--json"]).ok().json(), json!({ "resolved": false }));
    }
}

#[test]
fn two_first_selections_are_read_as_one() {
    let sandbox = Sandbox::with_repository();
    let clone = sandbox.teammates_clone();
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.commit(&sandbox.project);
    sandbox.pi().in_folder(&clone).start();
    sandbox.run_in(&clone, &["share"]).ok();
    sandbox.pull(&clone).fails(&[]).prints(&["CONFLICT (add/add)"]);
    assert_eq!(sandbox.listed(), ["pdf", "rust-style"]);
    sandbox.run(&["resolve"]).ok();
    let saved = sandbox.selection();
    assert_eq!((&saved["selectionMethod"], &saved["awaitsChoice"]), (&json!("llm"), &json!(null)));
}

/// Git then merges two ancestors first, and shows their conflict inside the new one.
#[test]
fn a_conflict_after_merges_in_both_directions_is_read_too() {
    let (sandbox, clone) = team();
    sandbox.skill("notes", "Text");
    sandbox.git(&["config", "merge.conflictStyle", "diff3"]).ok();
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.commit(&sandbox.project);
    sandbox.run_in(&clone, &["add", "slides"]).ok();
    sandbox.pull(&clone).fails(&[]);
    sandbox.git_in(&clone, &["pull", "--no-rebase"]).fails(&[]);
    for (folder, edit) in [(&sandbox.project, ["add", "notes"]), (&clone, ["forget", "slides"])] {
        sandbox.run_in(folder, &["resolve"]).ok();
        sandbox.run_in(folder, &edit).ok();
        sandbox.commit(folder);
    }
    sandbox.pull(&clone).fails(&[]);
    assert!(fs::read_to_string(sandbox.selection_path()).unwrap().contains("<<<<<<<<<"));
    sandbox.run(&["resolve"]).ok();
    assert_eq!(sandbox.selection()["added"], json!(["notes", "pdf", "slides"]));
}

#[test]
fn no_merge_of_random_edits_and_choices_loses_a_new_name() {
    let (sandbox, mut random) = (Sandbox::with_repository(), fastrand::Rng::with_seed(1));
    let mut conflicts = 0;
    for round in 0..150 {
        let base: [[bool; 6]; 3] = std::array::from_fn(|_| std::array::from_fn(|_| random.u8(..3) == 0));
        let mut varied = || base.map(|list| list.map(|is_in| is_in ^ (random.u8(..5) == 0)));
        let (ours, theirs) = (varied(), varied());
        let name = |list: usize, at: usize| format!("skill-{list}-{at}");
        for (file, lists) in [("base", base), ("ours", ours), ("theirs", theirs)] {
            let [skills, added, removed] =
                [0, 1, 2].map(|list| (0..6).filter(|&at| lists[list][at]).map(|at| name(list, at)).collect::<Vec<_>>());
            let skills: Vec<_> = skills.iter().map(|name| json!({ "name": name, "why": "It fits" })).collect();
            let fields = json!({ "version": 2, "skills": skills, "added": added, "removed": removed });
            write(sandbox.project.join(file), format!("{fields:#}\n").replace("[]", "[\n  ]"));
        }
        let style = format!("merge.conflictStyle={}", STYLES[round % 3]);
        let merged = sandbox.git(&["-c", &style, "merge-file", "--stdout", "ours", "base", "theirs"]).stdout;
        conflicts += usize::from(merged.contains("<<<<<<<"));
        write(sandbox.selection_path(), &merged);
        let run = sandbox.run(&["list", "--json"]);
        assert_eq!(run.code, Some(0), "{}\n{merged}", run.stderr);
        let wanted = names(&run.json()["notInstalled"]);
        for (list, at) in [0, 1].into_iter().flat_map(|list| (0..6).map(move |at| (list, at))) {
            let (was, [mine, other]) = (base[list][at], [ours[list][at], theirs[list][at]]);
            let must_stay = if was { mine && other } else { mine || other };
            assert!(!must_stay || wanted.contains(&name(list, at)), "{} is lost:\n{merged}", name(list, at));
        }
    }
    assert!(conflicts > 50, "{conflicts}");
}
