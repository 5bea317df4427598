//! Who chooses, and what is saved.

use serde_json::json;

use crate::support::{Sandbox, Server};

#[test]
fn the_models_answer_is_saved_and_listed() {
    let sandbox = Sandbox::with_library();
    let server = Server::choosing(&["rust-style"]);
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["rust-style"]);
    let skills = json!([{ "name": "rust-style", "why": "It fits" }]);
    let saved = json!({ "version": 2, "selectionMethod": "llm", "skills": skills, "added": [], "removed": [] });
    assert_eq!(sandbox.selection(), saved);
    assert_eq!(sandbox.listed(), ["rust-style"]);
    assert_eq!(server.requests().len(), 1);
}
