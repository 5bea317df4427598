//! The state that every picker draws.

use serde_json::json;

use crate::engine::pending_edits::{PendingEdits, Unchanged};
use crate::engine::saved::SavedState;
use crate::engine::search;
use crate::policy::edits::EditScope::{Private, Team};
use crate::policy::verdict::Verdict;
use crate::tests::engine::open;
use crate::tests::support::{Sandbox, write};

/// `slides` is chosen, and `django-views` is removed.
fn curated() -> Sandbox {
    let sandbox = Sandbox::with_library();
    write(sandbox.selection_path(), r#"{"version": 2, "skills": ["slides"], "removed": ["django-views"]}"#);
    sandbox
}

fn picker(sandbox: &Sandbox) -> PendingEdits {
    PendingEdits::open(&open(sandbox)).unwrap()
}

fn at(picker: &PendingEdits, name: &str) -> usize {
    picker.engine.catalog.position(name).unwrap()
}

fn rows<'a>(picker: &'a PendingEdits, query: &str) -> Vec<&'a str> {
    picker.filter(query).into_iter().map(|at| &*picker.skill(at).name).collect()
}

#[test]
fn a_toggle_is_shown_at_once_saved_as_shown_and_undone_by_the_next() {
    for (name, scope, verdict, is_the_teams) in [
        ("pdf", Team, Verdict::Added, true),
        ("slides", Team, Verdict::Removed, true),
        ("django-views", Team, Verdict::Added, true),
        ("pdf", Private, Verdict::AddedPrivately, false),
        ("slides", Private, Verdict::RemovedPrivately, false),
        ("django-views", Private, Verdict::AddedPrivately, false),
        ("rust-style", Team, Verdict::RemovedPrivately, false),
    ] {
        let sandbox = curated();
        sandbox.settings(json!({ "always": ["rust-*"] }));
        let (mut pending, file) = (picker(&sandbox), sandbox.selection());
        let (position, before) = (at(&pending, name), pending.verdicts.clone());
        pending.toggle(position, scope).unwrap();
        pending.toggle(position, Team).unwrap();
        assert_eq!((pending.unsaved_changes(), &pending.verdicts), (0, &before));
        pending.toggle(position, scope).unwrap();
        assert_eq!((pending.unsaved_changes(), &pending.verdicts[position]), (1, &verdict));
        assert_eq!(picker(&sandbox).verdicts, before);
        pending.save().unwrap();
        assert_eq!(picker(&sandbox).verdicts, pending.verdicts);
        assert_eq!(sandbox.selection() != file, is_the_teams, "{name}");
    }
}

#[test]
fn a_pin_lists_the_skill_and_is_taken_back_whole() {
    let sandbox = curated();
    let mut pending = picker(&sandbox);
    let (pdf, removed) = (at(&pending, "pdf"), at(&pending, "django-views"));
    pending.toggle(pdf, Private).unwrap();
    pending.toggle(at(&pending, "slides"), Private).unwrap();
    pending.save().unwrap();

    let mut pending = picker(&sandbox);
    let before = pending.verdicts.clone();
    for position in [removed, at(&pending, "slides")] {
        pending.toggle_pin(position).unwrap();
        assert!(pending.verdicts[position].is_listed() && pending.are_pinned(&[position, pdf]) == [true, false]);
        pending.toggle_pin(position).unwrap();
        assert_eq!((pending.unsaved_changes(), &pending.verdicts), (0, &before));
    }
    for always in [&["django-views"][..], &[]] {
        let mut pending = picker(&sandbox);
        pending.toggle_pin(removed).unwrap();
        pending.save().unwrap();
        assert_eq!(SavedState::read(&pending.engine).unwrap().settings.always, always);
    }
    assert_eq!(sandbox.selection()["removed"], json!(["django-views"]));
}

#[test]
fn a_key_that_a_pattern_overrules_changes_nothing() {
    let sandbox = curated();
    sandbox.settings(json!({ "never": ["*pdf*"], "always": ["rust-*"] }));
    let mut pending = picker(&sandbox);
    let (pdf, rust, before) = (at(&pending, "pdf"), at(&pending, "rust-style"), pending.verdicts.clone());
    assert_eq!(pending.toggle(pdf, Team), Err(Unchanged::Overruled(pdf)));
    assert_eq!(pending.toggle_pin(pdf), Err(Unchanged::Overruled(pdf)));
    assert_eq!(pending.toggle_pin(rust), Err(Unchanged::PinnedByPattern(rust, "rust-*".into())));
    assert_eq!((pending.unsaved_changes(), pending.verdicts), (0, before));
}

#[test]
fn a_save_keeps_what_others_have_saved_meanwhile() {
    let sandbox = curated();
    let (mut first, mut second) = (picker(&sandbox), picker(&sandbox));
    first.toggle(at(&first, "pdf"), Team).unwrap();
    second.toggle(at(&second, "rust-style"), Team).unwrap();
    first.save().and_then(|_| second.save()).unwrap();
    assert_eq!(sandbox.selection()["added"], json!(["pdf", "rust-style"]));
}

#[test]
fn rows_begin_with_the_listed_and_the_likely_and_do_not_jump() {
    let mut pending = picker(&curated());
    pending.toggle(at(&pending, "pdf"), Team).unwrap();
    assert_eq!(rows(&pending, ""), ["slides", "rust-style", "django-views", "pdf"]);
}

#[test]
fn the_filter_ranks_as_search_does_and_finds_half_a_word() {
    let sandbox = curated();
    sandbox.skill("archive", "Store old reports, which may be PDF files.");
    let pending = picker(&sandbox);
    for query in ["pdf", "merging pdfs", "make a slide deck for my talk", "djnago"] {
        let found = search::for_person(&pending.engine, &pending.current, query, 30);
        assert!(!found.is_empty() && pending.filter(query).starts_with(&found), "{query}");
    }
    for (query, expected) in [("PDF", &["pdf", "archive"][..]), ("pd", &["pdf", "archive"]), ("zebra", &[])] {
        assert_eq!(rows(&pending, query), expected);
    }
}

#[test]
fn a_pack_and_a_slash_give_just_that_pack() {
    let sandbox = curated();
    for (pack, name) in [("powers", "plan"), ("powers", "finish"), ("superpowers", "review")] {
        sandbox.skill_in(&sandbox.skills_dir().join(pack), name, "Text");
    }
    sandbox.skill("maths", "Work out powers/roots.");
    let pending = picker(&sandbox);
    for query in ["powers/", "Powers/*", "powers:"] {
        assert_eq!(rows(&pending, query), ["finish", "plan"]);
    }
    assert_eq!(rows(&pending, "powers/pl"), ["plan"]);
}
