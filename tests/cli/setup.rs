//! `setup`, where a person's own files are in its way.

use std::fs;

use crate::support::{Sandbox, write};

#[test]
fn a_checkout_among_pis_extensions_is_neither_overwritten_nor_deleted() {
    let sandbox = Sandbox::new();
    let text = r#"{ "name": "skillsift" }"#;
    let manifest = write(sandbox.agent_dir().join("extensions/skillsift/package.json"), text);

    sandbox.run(&["setup", "pi"]).ok();
    assert_eq!(fs::read_to_string(&manifest).unwrap(), text);
    sandbox.run(&["setup", "pi", "--remove"]).ok();
    assert_eq!(fs::read_to_string(&manifest).unwrap(), text);
}

#[test]
fn another_extension_of_the_same_name_stays_until_the_person_moves_it() {
    let sandbox = Sandbox::new();
    let folder = sandbox.agent_dir().join("extensions/skillsift");
    let own = write(folder.join("index.ts"), "// Mine.");

    let refused = sandbox.run(&["setup", "pi"]);
    assert!((refused.stdout + &refused.stderr).contains("was not written by setup"));
    sandbox.run(&["setup", "pi", "--remove"]).ok();
    assert_eq!(folder.read_dir().unwrap().count(), 1);

    fs::remove_file(own).unwrap();
    sandbox.run(&["setup", "pi"]).ok();
    assert!(folder.join("extension/skillsift.ts").exists());
    sandbox.run(&["setup", "pi", "--remove"]).ok();
    assert!(!folder.exists());
}
