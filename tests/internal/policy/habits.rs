use crate::clock::{DAY, Millis};
use crate::policy::habits;
use crate::store::usage::Use;

const NOW: Millis = 100 * DAY;

#[test]
fn a_habit_takes_two_sessions_here_or_three_projects_within_sixty_days() {
    for (uses, is_a_habit) in [
        (&[("here", 0)][..], false),
        (&[("here", 0), ("here", 60)], true),
        (&[("here", 0), ("here", 61)], false),
        (&[("a", 0), ("a", 1), ("a", 2), ("here", 3)], false),
        (&[("a", 0), ("b", 1), ("c", 2)], true),
        (&[("a", 0), ("b", 1), ("c", 61)], false),
    ] {
        let used = |&(project, days_ago): &(&str, Millis)| Use {
            skill: "pdf".into(),
            project: project.into(),
            folder: String::new(),
            session: days_ago.to_string(),
            at: NOW - days_ago * DAY,
        };
        let count = habits::count_recent(&uses.iter().map(used).collect::<Vec<_>>(), "here", NOW)["pdf"];
        assert_eq!((count.is_a_habit(), count.last_used), (is_a_habit, NOW), "{uses:?}");
    }
}

#[test]
fn a_skill_is_new_for_seven_days_if_it_came_after_the_first_session() {
    for (installed_days_ago, first_session_days_ago, is_new) in
        [(0, 1, true), (7, 30, true), (8, 30, false), (2, 1, false)]
    {
        assert_eq!(habits::is_new(NOW - installed_days_ago * DAY, NOW - first_session_days_ago * DAY, NOW), is_new);
    }
}
