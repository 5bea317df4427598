//! The server of the agents that start a process for each event, given what OpenCode's plugin would send.

use serde_json::{Value, json};

use crate::support::{Sandbox, write};
use crate::system::feed;

fn send(sandbox: &Sandbox, mut request: Value) -> Value {
    request["version"] = env!("CARGO_PKG_VERSION").into();
    request["cwd"] = json!(sandbox.project);
    request["session"] = "one".into();
    feed(&mut sandbox.command(&["serve", "--agent", "opencode"]), request.to_string().as_bytes()).ok().json()
}

#[test]
fn a_subagent_with_fewer_skills_leaves_its_parents_list_alone() {
    let sandbox = Sandbox::new();
    for name in ["sourdough", "knitting"] {
        sandbox.skill_in(&sandbox.home.join(".agents/skills"), name, "A pastime.");
    }
    let narrow = json!([{ "permission": "skill", "pattern": "knitting", "action": "deny" }]);
    let is_stale = |permissions: &Value| {
        send(&sandbox, json!({ "event": "prompt", "text": "", "permissions": permissions }))["isListStale"] == true
    };

    send(&sandbox, json!({ "event": "list", "original": "" }));
    send(&sandbox, json!({ "event": "list", "original": "", "permissions": narrow }));
    assert_eq!([&Value::Null, &narrow].map(is_stale), [false, false]);

    sandbox.run(&["--agent", "opencode", "add", "sourdough"]).ok();
    assert_eq!([&Value::Null, &narrow].map(is_stale), [true, true]);
}

#[test]
fn a_loose_skill_file_does_not_open_the_folder_around_it() {
    let sandbox = Sandbox::new();
    let loose = write(sandbox.home.join("notes.md"), "---\nname: notes\ndescription: Take notes.\n---\n");
    let further = sandbox.home.join("further");
    sandbox.skill_in(&further, "knitting", "Knit socks.");
    sandbox.settings(json!({ "paths": [loose, further] }));

    sandbox.run(&["--agent", "opencode", "list", "--all"]).ok().prints(&["notes"]);
    assert_eq!(send(&sandbox, json!({ "event": "start" }))["folders"], json!([further.join("knitting")]));
}
