use super::values::{choices, edits, selection};
use crate::policy::merge;
use crate::store::selection::Origin::{Failed, Llm, Local, Manual};
use crate::store::selection::Selection;

#[test]
fn a_conflict_is_the_union_of_its_sides() {
    for (ours, theirs, merged) in [
        ((Llm, "a b +c"), (Llm, "b d -e"), (Llm, "a b d +c -e")),
        ((Llm, "+a -b"), (Llm, "-a +b"), (Llm, "+a +b")),
        ((Llm, "a"), (Local, "b"), (Llm, "a b")),
        ((Local, "a"), (Llm, "b"), (Llm, "a b")),
        ((Local, "a"), (Failed, "+b"), (Local, "a +b")),
        ((Failed, ""), (Manual, "+a"), (Manual, "+a")),
    ] {
        let [ours, theirs, merged] = [ours, theirs, merged].map(|(origin, names)| selection(origin, names));
        assert_eq!(merge::both_sides(ours, theirs), merged);
    }
}

#[test]
fn a_side_that_awaits_a_choice_does_not_make_the_other_final() {
    let waiting = Selection { awaits_choice: true, ..selection(Manual, "+a") };
    for origin in [Local, Failed, Llm] {
        let (other, merged) = (selection(origin, "b"), selection(origin, "b +a"));
        assert_eq!(merge::both_sides(other.clone(), waiting.clone()), merged);
        assert_eq!(merge::both_sides(waiting.clone(), other), merged);
    }
    assert_eq!(merge::both_sides(waiting.clone(), waiting.clone()), waiting);
}

#[test]
fn a_new_choice_keeps_the_edits_and_what_is_not_installed() {
    for (old, chosen, new) in [("a absent +b -c", "d", "d absent +b -c"), ("a b", "b", "b"), ("absent", "", "absent")] {
        let old = Selection { awaits_choice: true, inherited: true, ..selection(Manual, old) };
        assert_eq!(merge::with_choice(old, Llm, &choices(chosen), |name| name != "absent"), selection(Llm, new));
    }
}

#[test]
fn starting_from_nothing_keeps_only_the_edits_that_came_meanwhile() {
    assert_eq!(merge::emptied(selection(Llm, "a +b +c -d -e"), &edits("+b -d +e")), selection(Llm, "+c -e"));
}

#[test]
fn an_edit_leaves_a_provisional_selection_provisional() {
    let inherited = |origin| Some(Selection { inherited: true, ..selection(origin, "a") });
    for (saved, edited) in [
        (None, Selection { awaits_choice: true, ..selection(Manual, "") }),
        (inherited(Llm), selection(Local, "a")),
        (inherited(Manual), selection(Manual, "a")),
        (Some(selection(Failed, "")), selection(Failed, "")),
    ] {
        assert_eq!(merge::to_edit(saved), edited);
    }
}

#[test]
fn lost_edits_become_private_unless_they_are_kept_or_overruled() {
    for (private, lost, replacement, rescued) in [
        ("", "+a -b", "", "+a -b"),
        ("", "+a -b", "+a -b", ""),
        ("", "+a -b", "-a +b", "+a -b"),
        ("-a +b", "+a -b +c", "", "-a +b +c"),
    ] {
        let mut private = edits(private);
        merge::rescue(&mut private, &edits(lost), &edits(replacement));
        assert_eq!(private, edits(rescued));
    }
}
