use super::values::skills;
use crate::policy::names::{Claims, Opening, pick};
use crate::policy::verdict::Verdict;
use crate::rank::Relevance;

#[test]
fn places_go_out_in_the_order_of_the_claims() {
    // The names cost the same, so that none slips in before another.
    let (skills, roles) = (skills("1 2 3 4 5 6 7 8"), ["other", "low", "high", "used", "told", "own", "off", "shown"]);
    let mut verdicts = vec![Verdict::NotChosen; 5];
    verdicts.extend([Verdict::OwnOverflow, Verdict::Removed, Verdict::Added]);
    let relevance =
        |at: usize| Relevance { score: [9.0, 1.0, 2.0].get(at).map_or(0.0, |it| *it), is_other_stack: at == 0 };
    let claims = Claims {
        mentioned: &|| [4, 6, 7].into(),
        is_used_or_new: &|skill| skill.name == "4",
        relevance: &|| (0..skills.len()).map(relevance).collect(),
    };
    let mut order = Vec::new();
    for max_tokens in 0..60 {
        let named = pick(&skills, &verdicts, &claims, Opening::ByPath, max_tokens);
        let names: Vec<&str> = named.into_iter().map(|at| roles[at]).collect();
        assert!(order.iter().all(|name| names.contains(name)), "more room drops no name");
        order.extend(names.into_iter().filter(|name| !order.contains(name)).collect::<Vec<_>>());
    }
    assert_eq!(order, ["own", "told", "used", "high", "low", "other"]);
}

#[test]
fn nothing_is_ranked_where_all_names_fit_or_none_may() {
    let claims = Claims {
        mentioned: &|| panic!("files were read"),
        is_used_or_new: &|_| panic!("usage was read"),
        relevance: &|| panic!("skills were ranked"),
    };
    let (skills, verdicts) = (skills("pdf slides"), [Verdict::NotChosen, Verdict::NotChosen]);
    assert_eq!(pick(&skills, &verdicts, &claims, Opening::ByPath, 1_000), [0, 1]);
    assert!(pick(&skills, &verdicts, &claims, Opening::ByPath, 0).is_empty());
}

#[test]
fn a_name_that_is_too_long_leaves_room_for_a_shorter_one() {
    let skills = skills(&format!("{} pdf", "long-".repeat(100)));
    let claims =
        Claims { mentioned: &|| [0].into(), is_used_or_new: &|_| false, relevance: &|| vec![Relevance::default(); 2] };
    assert_eq!(pick(&skills, &[Verdict::NotChosen, Verdict::NotChosen], &claims, Opening::ByPath, 40), [1]);
}
