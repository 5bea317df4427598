use super::values::{edits, words};
use crate::policy::edits::Change::{Add, Forget, Remove};
use crate::policy::edits::EditScope::{Global, Private, Team};
use crate::policy::edits::{Edit, plan};
use crate::policy::habits::UsageCount;
use crate::policy::verdict::Verdict;
use crate::store::settings::Settings;

#[test]
fn what_is_personal_is_undone_for_the_person_alone() {
    let (why, pattern) = (String::new, String::new);
    for (change, scope, verdict, private, expected) in [
        (Remove, Team, Verdict::Chosen { why: why() }, "", &[(Remove, Team)][..]),
        (Remove, Team, Verdict::Own, "", &[(Remove, Team)]),
        (Remove, Team, Verdict::NotChosen, "", &[(Remove, Team)]),
        (Remove, Team, Verdict::Pinned { pattern: pattern() }, "", &[(Remove, Private)]),
        (Remove, Team, Verdict::Updated { why: why() }, "", &[(Remove, Private)]),
        (Remove, Team, Verdict::Used(UsageCount::default()), "", &[(Remove, Private)]),
        (Remove, Team, Verdict::New, "", &[(Remove, Private)]),
        (Remove, Team, Verdict::AddedPrivately, "+pdf", &[(Remove, Private)]),
        (Remove, Team, Verdict::NotChosen, "-pdf", &[(Remove, Private)]),
        (Remove, Team, Verdict::Own, "-pdf", &[(Remove, Team)]),
        (Remove, Global, Verdict::New, "", &[(Remove, Global)]),
        (Add, Team, Verdict::NotChosen, "-other", &[(Add, Team)]),
        (Add, Team, Verdict::AddedPrivately, "+pdf", &[(Forget, Private), (Add, Team)]),
        (Add, Private, Verdict::Removed, "", &[(Add, Private)]),
        (Forget, Team, Verdict::RemovedPrivately, "-pdf", &[(Forget, Private)]),
        (Forget, Team, Verdict::Added, "", &[(Forget, Team)]),
    ] {
        let planned = plan(change, scope, "pdf", Some(&verdict), &edits(private));
        assert_eq!(planned.iter().map(|it| (it.change, it.scope)).collect::<Vec<_>>(), expected, "{verdict:?}");
    }
}

#[test]
fn an_edit_replaces_the_earlier_one_of_its_name() {
    for (change, after) in [(Add, "+pdf -other"), (Remove, "-pdf -other"), (Forget, "-other")] {
        for before in ["-other", "+pdf -other", "-pdf -other"] {
            let mut saved = edits(before);
            Edit { change, scope: Team, name: "pdf".into() }.apply(&mut saved);
            assert_eq!(saved, edits(after));
        }
    }
}

#[test]
fn an_entry_of_the_settings_matches_in_any_case_and_keeps_its_place() {
    for (change, always, never) in [(Add, "PDF p*", "a"), (Remove, "p*", "Pdf a"), (Forget, "p*", "a")] {
        let mut settings = Settings { always: words("PDF p*"), never: words("Pdf a"), ..Settings::default() };
        Edit { change, scope: Global, name: "pdf".into() }.apply_to_settings(&mut settings);
        assert_eq!([settings.always.join(" "), settings.never.join(" ")], [always, never]);
    }
}
