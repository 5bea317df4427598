use std::collections::BTreeMap;

use super::values::{catalog, choices, edits, selection, skills, words};
use crate::policy::habits::UsageCount;
use crate::policy::levels::{Filtering, Rules, Signals};
use crate::policy::verdict::{Level, Verdict};
use crate::skills::{Scope, Skill};
use crate::store::selection::Origin;
use crate::store::settings::Settings;

const HABIT: UsageCount = UsageCount { sessions: 2, sessions_here: 2, projects: 1, last_used: 0 };

#[derive(Clone, Default)]
struct LevelCase {
    skills: Vec<Skill>,
    never: &'static str,
    always: &'static str,
    private: &'static str,
    team: &'static str,
    updates: &'static str,
    required: &'static str,
    usage: BTreeMap<String, UsageCount>,
    /// The oldest first.
    new: &'static str,
    filtering: Filtering,
    is_teammate: bool,
}

impl LevelCase {
    /// Every skill costs 2,000 tokens, and those named `go-…` are for another stack.
    fn verdicts(&self) -> Vec<Verdict> {
        let catalog = catalog(self.skills.clone());
        let settings = Settings { always: words(self.always), never: words(self.never), ..Settings::default() };
        let (private, selection) = (edits(self.private), selection(Origin::Llm, self.team));
        let signals = Signals {
            updates: &choices(self.updates),
            usage: &self.usage,
            arrivals: &words::<Vec<_>>(self.new).into_iter().zip(0..).collect(),
            required: &|| self.required.split_whitespace().filter_map(|name| catalog.position(name)).collect(),
            is_other_stack: &|skill| skill.name.starts_with("go-"),
            cost: &|_| 2_000,
        };
        let rules = match self.is_teammate {
            true => Rules::of_team(&catalog, &selection),
            false => Rules::new(&catalog, &settings, &private, &selection, self.filtering),
        };
        rules.verdicts(&catalog, &signals)
    }

    fn listed(&self) -> String {
        let listed = self.skills.iter().zip(self.verdicts()).filter(|(_, verdict)| verdict.is_listed());
        listed.map(|(skill, _)| &*skill.name).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn each_rule_beats_all_that_follow_it() {
    type Cause = fn(&mut LevelCase);
    let (pattern, why) = (|| "pdf".to_owned(), String::new);
    let rules: [(Cause, Verdict, Level); 14] = [
        (|it| it.skills[0].manual_only = true, Verdict::ManualOnly, Level::Off),
        (|it| it.skills[0].is_given = true, Verdict::Given, Level::Listed),
        (|it| it.never = "pdf", Verdict::Never { pattern: pattern() }, Level::Off),
        (|it| it.private = "+pdf -pdf", Verdict::RemovedPrivately, Level::Off),
        (|it| it.private = "+pdf", Verdict::AddedPrivately, Level::Listed),
        (|it| it.always = "pdf", Verdict::Pinned { pattern: pattern() }, Level::Listed),
        (|it| it.team = "pdf +pdf -pdf", Verdict::Removed, Level::Off),
        (|it| it.team = "pdf +pdf", Verdict::Added, Level::Listed),
        (|it| it.skills[0].scope = Scope::Project, Verdict::Own, Level::Listed),
        (|it| it.team = "pdf", Verdict::Chosen { why: why() }, Level::Listed),
        (|it| it.updates = "pdf", Verdict::Updated { why: why() }, Level::Listed),
        (|it| it.usage = [("pdf".into(), HABIT)].into(), Verdict::Used(HABIT), Level::Listed),
        (|it| it.new = "pdf", Verdict::New, Level::Listed),
        (|_| {}, Verdict::NotChosen, Level::Searchable),
    ];
    let mut case = LevelCase { skills: skills("pdf"), ..LevelCase::default() };
    for (cause, verdict, level) in rules.into_iter().rev() {
        cause(&mut case);
        assert_eq!(verdict.level(false), level);
        assert_eq!(verdict.level(true), if level == Level::Searchable { Level::Named } else { level });
        assert_eq!(case.verdicts(), [verdict]);
    }
}

#[test]
fn a_pin_beats_only_a_shorter_ban() {
    for (never, always, listed) in [
        ("aws-*", "aws-s3", "aws-s3"),
        ("aws-s3", "aws-*", "aws-iam"),
        ("aws-s3", "aws-s3", ""),
        ("* aws-iam", "aws-*", "aws-s3"),
        ("cloud/*", "aws-s3", "aws-s3"),
        ("aws-s3", "cloud", "aws-iam"),
        ("*", "cloud/*", "aws-s3 aws-iam"),
    ] {
        let case = LevelCase { skills: skills("cloud/aws-s3 cloud/aws-iam"), never, always, ..LevelCase::default() };
        assert_eq!(case.listed(), listed, "never {never}, always {always}");
    }
}

#[test]
fn fewer_rules_apply_outside_a_project_when_off_and_for_a_teammate() {
    let mut skills = skills("plain banned removed chosen extra pinned-extra given");
    (skills[4].is_extra, skills[5].is_extra, skills[6].is_given) = (true, true, true);
    let (never, always, team) = ("banned given", "pinned-*", "chosen -removed");
    let case = LevelCase { skills, never, always, team, ..LevelCase::default() };
    for (filtering, is_teammate, listed) in [
        (Filtering::On, false, "chosen pinned-extra given"),
        (Filtering::NoProject, false, "plain removed chosen pinned-extra given"),
        (Filtering::Off, false, "plain banned removed chosen given"),
        (Filtering::On, true, "chosen"),
    ] {
        assert_eq!(LevelCase { filtering, is_teammate, ..case.clone() }.listed(), listed, "{filtering:?}");
    }
}

#[test]
fn own_skills_keep_to_their_tokens() {
    let own = skills("a b c d e f g h").into_iter().map(|skill| Skill { scope: Scope::Project, ..skill });
    let case = LevelCase { skills: own.collect(), ..LevelCase::default() };
    for (required, team, private, listed) in [
        ("", "", "", "a b c"),
        ("h", "g", "", "a g h"),
        ("f g h", "a", "", "f g h"),
        ("", "-a -b", "", "c d e"),
        ("", "", "+h", "a b c h"),
        ("", "+a +b +c +d +e +f +g +h", "", "a b c d e f"),
    ] {
        assert_eq!(LevelCase { required, team, private, ..case.clone() }.listed(), listed, "{required} {team}");
    }
    assert_eq!(case.verdicts()[3].level(true), Level::Named);
}

#[test]
fn the_eight_strongest_habits_are_listed() {
    let usage = words::<Vec<_>>("a b c d e f g h i j k absent").into_iter().zip(1..);
    let usage = usage.map(|(name, sessions_here)| (name, UsageCount { sessions_here, ..HABIT })).collect();
    let case = LevelCase { skills: skills("a b c d e f g h i j k"), usage, ..LevelCase::default() };
    for (team, listed) in [("", "d e f g h i j k"), ("k -j", "b c d e f g h i k"), ("-k -j -i -h", "b c d e f g")] {
        assert_eq!(LevelCase { team, ..case.clone() }.listed(), listed);
    }
}

#[test]
fn the_five_newest_skills_of_this_stack_are_listed() {
    let new = "a b c d e f go-style";
    let case = LevelCase { skills: skills(new), new, ..LevelCase::default() };
    assert_eq!(case.listed(), "b c d e f");
    assert_eq!(LevelCase { team: "f", ..case }.listed(), "a b c d e f");
}
