//! What is compiled in must not depend on how Git is set up.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn a_checkout_with_autocrlf_has_the_same_prompts_and_data() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = tempfile::tempdir().unwrap();
    let git = |args: &[&str]| {
        let mut command = Command::new("git");
        command.current_dir(source).env("GIT_DIR", scratch.path().join("git")).env_remove("GIT_INDEX_FILE");
        let output =
            command.args(["-c", "core.autocrlf=true", "-c", "core.safecrlf=false"]).args(args).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let checkout = scratch.path().join("checkout");
    fs::create_dir(&checkout).unwrap();
    git(&["init", "--bare"]);
    git(&["--work-tree=.", "add", "--force", ".gitattributes", "prompts", "data"]);
    git(&["--work-tree", checkout.to_str().unwrap(), "checkout-index", "--all"]);

    let files = git(&["--work-tree=.", "ls-files", "prompts", "data"]);
    assert!(files.lines().any(|file| file == "prompts/select.md"), "{files}");
    for file in files.lines() {
        let text = fs::read_to_string(checkout.join(file)).unwrap();
        assert!(!text.contains('\r'), "{file} was checked out with CRLF");
        assert!(text == fs::read_to_string(source.join(file)).unwrap(), "{file} differs");
    }
}
