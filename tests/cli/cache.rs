//! The cache of a large library changes no result.

use std::fs::{self, File};

use crate::support::{Sandbox, eventually, write};

#[test]
fn changes_are_seen_at_once_and_a_damaged_cache_does_no_harm() {
    let sandbox = Sandbox::new();
    let files: Vec<_> = (0..1_100).map(|n| sandbox.skill(&format!("skill-{n}"), "Old words.")).collect();
    let list = || sandbox.run(&["list", "--json"]).ok().json();
    let cache = sandbox.home.join(".cache/skillsift/frontmatter-pi");
    // Only files that have settled are cached.
    let (uncached, whole) = eventually("every file is cached", || {
        let _ = fs::remove_file(&cache);
        let (uncached, bytes) = (list(), fs::read(&cache).ok()?);
        (String::from_utf8_lossy(&bytes).matches("Old words.").count() == files.len()).then_some((uncached, bytes))
    });
    assert_eq!(list(), uncached);

    let altered = whole.iter().map(|&byte| if byte == b'w' { b'W' } else { byte }).collect();
    for damaged in [altered, whole[..whole.len() / 2].to_vec(), Vec::new()] {
        write(&cache, damaged);
        assert_eq!(list(), uncached);
        assert_eq!(fs::read(&cache).unwrap(), whole);
    }

    // The same size and the same modification time, as after `cp -p`.
    let modified = fs::metadata(&files[0]).unwrap().modified().unwrap();
    sandbox.skill("skill-0", "New words.");
    File::options().write(true).open(&files[0]).unwrap().set_modified(modified).unwrap();
    fs::remove_file(&files[1]).unwrap();
    sandbox.skill("skill-0-added", "Added.");
    let changed = list();
    let described = |at: usize| (changed["skills"][at]["name"].as_str(), changed["skills"][at]["description"].as_str());
    assert_eq!(described(0), (Some("skill-0"), Some("New words.")));
    assert_eq!(described(1), (Some("skill-0-added"), Some("Added.")));
    assert_eq!(described(2), (Some("skill-10"), Some("Old words.")));

    fs::remove_dir_all(sandbox.home.join(".cache")).unwrap();
    write(sandbox.home.join(".cache"), "a file where the folder would be");
    assert_eq!(list(), changed);
}
