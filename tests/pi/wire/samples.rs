//! Holds the server's messages against the samples that `tsc` holds against the extension's types.

use serde_json::{Value, from_value, json};

use super::*;
use crate::present::for_model;
use crate::present::notices::Urgency;

fn samples() -> Value {
    let source = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pi/wire/samples.ts")).unwrap();
    let literal = source.split_once("SAMPLES = ").unwrap().1.rsplit_once(" satisfies").unwrap().0;
    jsonc_parser::parse_to_serde_value(literal, &Default::default()).unwrap()
}

#[test]
fn the_server_reads_all_that_the_extension_sends() {
    let samples = samples();
    for (method, params) in samples["params"].as_object().unwrap() {
        let read = match method.as_str() {
            "open" => from_value::<OpenParams>(params.clone()).map(|it| format!("{it:?}")),
            _ => from_value::<Call>(json!({ "method": method, "params": params })).map(|it| format!("{it:?}")),
        };
        let read = read.unwrap_or_else(|cause| panic!("{method}: {cause}"));
        assert!(!read.contains("None"), "the extension never sends a field of {read}");
    }
    for action in samples["actions"].as_object().unwrap().values() {
        from_value::<PickerAction>(action.clone()).unwrap();
    }
}

#[test]
fn the_server_writes_what_the_extension_reads() {
    let skill = |scope| ListedSkill { name: "pdf".into(), description: "Forms.".into(), path: "/pdf".into(), scope };
    let mut tool = for_model::search_tool(crate::policy::names::Opening::ByPath);
    *tool.get_mut("description").unwrap() = "Searches.".into();
    let plan = Plan {
        skills: Some(vec![skill(Scope::User), skill(Scope::Project)]),
        section: Some("Section".into()),
        forced_prompt: Some("Ahoy".into()),
        search_tool: Some(tool),
        hint: Some(Hint { content: "Content".into(), label: "Label".into(), names: vec!["pdf".into()] }),
    };
    let view = PickerView {
        totals: "1 of 9".into(),
        rows: vec![PickerRow { name: "pdf".into(), listed: true, pinned: false, note: "Note".into() }],
        cursor: 0,
        place: "4/9".into(),
        before: 3,
        after: 5,
        details: vec!["Forms.".into()],
        notice: None,
        widget: false,
    };
    let responses =
        [CommandResponse::Message(Urgency::Info.of("Saved.")), CommandResponse::Picker, CommandResponse::View(view)];
    let notices = [Urgency::Info, Urgency::Warning, Urgency::Error].map(|level| level.of("Text"));
    let statuses = [None, Some("Widget".into())].map(|widget| Status { text: "Text".into(), widget });
    let calls = [None, Some(1_500)].map(|max_tokens| ModelCall { system: "System", user: "User", max_tokens });
    let written = json!({
        "plans": [Plan::default(), plan],
        "completions": [Completion { value: "add pdf".into(), label: "pdf".into(), description: "Forms.".into() }],
        "responses": responses,
        "notices": notices,
        "statuses": statuses,
        "modelCalls": calls,
        "question": Question { title: "Title".into(), text: "Text".into() },
    });
    let mut samples = samples();
    samples.as_object_mut().unwrap().retain(|kind, _| kind != "params" && kind != "actions");
    assert_eq!(written, samples);
}
