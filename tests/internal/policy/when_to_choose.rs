use super::values::selection;
use crate::error::Error;
use crate::policy::when_to_choose::{self as when, Action, Backend, ModelState, Situation, Skip, Target, Trigger};
use crate::project::Summary;
use crate::store::selection::{Origin, Selection};
use crate::store::settings::{SelectorSetting, Settings};
use crate::store::state::Personal;

const PRINT: Trigger = Trigger::Session { may_update: false };
const TERMINAL: Trigger = Trigger::Session { may_update: true };
const SELECT: Trigger = Trigger::Select { is_named: false };
const RESET: Trigger = Trigger::Reset { all: false, here: false };

/// Each word of `facts` is one way in which things differ from a new project with a model at hand.
fn decide(trigger: Trigger, facts: &str) -> Action {
    let (mut settings, mut saved, mut model) = (Settings::default(), None, ModelState::Ready);
    let has = |fact| facts.split(' ').any(|it| it == fact);
    for fact in facts.split_whitespace() {
        match fact {
            "final" => saved = Some(selection(Origin::Llm, "pdf")),
            "failed" => saved = Some(selection(Origin::Failed, "")),
            "only-local" => settings.selector = SelectorSetting::Local,
            "or-local" => settings.selector = SelectorSetting::ModelOrLocal,
            "no-updates" => settings.auto_update = false,
            "no-model" => model = ModelState::Missing,
            "resting" => model = ModelState::Resting,
            "--local" => model = ModelState::NotWanted,
            _ => assert!(["no-skills", "no-project", "off", "faults", "tracked"].contains(&fact), "{fact}"),
        }
    }
    let situation = Situation {
        settings: &settings,
        saved: saved.as_ref(),
        model,
        has_skills: !has("no-skills"),
        is_project: !has("no-project"),
        is_off: has("off"),
        has_faults: has("faults"),
        is_tracked: &|| has("tracked"),
    };
    when::decide(trigger, &situation)
}

#[test]
fn whether_to_choose_for_whom_and_with_what() {
    let team = |backend| Action::Choose { target: Target::Team, backend };
    let personal = |backend| Action::Choose { target: Target::Personal, backend };
    for (trigger, facts, expected) in [
        (PRINT, "", team(Backend::Model)),
        (PRINT, "failed", team(Backend::Model)),
        (PRINT, "no-model", team(Backend::Model)),
        (PRINT, "only-local", team(Backend::Local)),
        (PRINT, "or-local", team(Backend::ModelOrLocal)),
        (PRINT, "no-updates", team(Backend::Model)),
        (PRINT, "final", Action::Skip(Skip::Final)),
        (PRINT, "failed tracked", personal(Backend::Model)),
        (PRINT, "off", Action::Skip(Skip::Off)),
        (PRINT, "faults", Action::Skip(Skip::Faults)),
        (PRINT, "no-project failed", Action::Skip(Skip::NoProject)),
        (PRINT, "no-skills", Action::Skip(Skip::NoSkills)),
        (TERMINAL, "final", personal(Backend::Model)),
        (TERMINAL, "final only-local", personal(Backend::Local)),
        (TERMINAL, "final or-local", personal(Backend::ModelOrLocal)),
        (TERMINAL, "final no-updates", personal(Backend::Suggestion)),
        (TERMINAL, "final no-model", personal(Backend::Suggestion)),
        (TERMINAL, "final resting", personal(Backend::Suggestion)),
        (SELECT, "off", team(Backend::Model)),
        (SELECT, "--local", team(Backend::Local)),
        (SELECT, "failed tracked", team(Backend::Model)),
        (SELECT, "final", Action::Skip(Skip::Final)),
        (SELECT, "no-project", Action::Skip(Skip::NoProject)),
        (SELECT, "no-project failed", team(Backend::Model)),
        (Trigger::Select { is_named: true }, "no-project", team(Backend::Model)),
        (RESET, "final tracked no-project", team(Backend::Model)),
        (RESET, "final or-local", team(Backend::Model)),
        (RESET, "final only-local", team(Backend::Local)),
        (RESET, "faults", Action::Skip(Skip::Faults)),
    ] {
        assert_eq!(decide(trigger, facts), expected, "{trigger:?} {facts}");
    }
}

#[test]
fn which_selections_are_final() {
    let of = |origin| selection(origin, "pdf");
    for (saved, with_model, with_local) in [
        (of(Origin::Llm), true, true),
        (of(Origin::Manual), true, true),
        (of(Origin::Local), false, true),
        (of(Origin::Failed), false, false),
        (Selection { inherited: true, ..of(Origin::Llm) }, false, false),
        (Selection { awaits_choice: true, ..of(Origin::Manual) }, false, false),
    ] {
        let is_final = [SelectorSetting::Model, SelectorSetting::Local].map(|it| when::is_final(&saved, it));
        assert_eq!(is_final, [with_model, with_local], "{saved:?}");
    }
}

#[test]
fn a_blind_summary_stops_every_choice_and_an_empty_one_all_but_a_reset() {
    let sound = Summary { files: vec!["main.rs".into()], ..Summary::default() };
    let blind = Summary { problems: vec![Error::new("unreadable")], ..sound.clone() };
    for (trigger, if_empty) in [(PRINT, Some(Skip::EmptyProject)), (SELECT, Some(Skip::EmptyProject)), (RESET, None)] {
        let objections = [&sound, &blind, &Summary::default()].map(|summary| when::objection(trigger, summary));
        assert_eq!(objections, [None, Some(Skip::BlindSummary), if_empty]);
    }
}

#[test]
fn only_sessions_with_the_same_model_rest_after_a_time_out_and_for_an_hour() {
    let personal = Personal { timed_out_at: Some(10_000), timed_out_model: Some("slow".into()), ..Personal::default() };
    for (trigger, model, second, rests) in [
        (PRINT, "slow", 13_599, true),
        (PRINT, "slow", 13_600, false),
        (PRINT, "slow", 0, false),
        (PRINT, "fast", 10_001, false),
        (RESET, "slow", 10_001, false),
    ] {
        assert_eq!(when::is_resting(trigger, model, &personal, second * 1_000), rests, "{model} {second}");
    }
}
