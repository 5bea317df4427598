use super::values::skills;
use crate::agents::pi::Pi;
use crate::policy::budget::Budget;
use crate::policy::section::{ListFormat, Section};
use crate::store::selection::Choice;
use crate::store::settings::Settings;
use crate::tests::support::count_tokens;

#[test]
fn skills_are_taken_in_order_while_they_fit() {
    let mut skills = skills("a long b c earlier");
    skills[1].description = "A long account of the work. ".repeat(50);
    let of_two = count_tokens(&Pi.render(&Section::of_listed(&[&skills[0], &skills[2]])));
    for (max_skills, max_tokens, has_earlier, chosen, over_budget) in [
        (12, 2_000, false, "a long b c", ""),
        (2, 2_000, false, "a long", "b c"),
        (2, 2_000, true, "a", "long b c"),
        (0, 2_000, true, "", "a long b c"),
        (12, of_two, false, "a b", "long c"),
        (12, of_two - 1, false, "a", "long b c"),
        (12, 0, false, "", "a long b c"),
    ] {
        let mut budget = Budget::new(&Settings { max_skills, max_tokens, ..Settings::default() }, &Pi);
        budget.taken.extend(has_earlier.then_some(&skills[4]));
        let spent = budget.spend(skills[..4].iter().map(|skill| (skill, String::new())));
        let names = |choices: &[Choice]| choices.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" ");
        assert_eq!(
            [names(&spent.skills), names(&spent.over_budget)],
            [chosen, over_budget],
            "{max_skills} {max_tokens}"
        );
    }
}
