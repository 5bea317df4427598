//! Picks names out of manifests that are programs, without running them.

use regex::Regex;

use crate::project::ascii_regex::ascii_regex;
use crate::project::paths::split_path;

/// For each match, the groups that took part, joined by `:`.
pub fn all(pattern: &Regex, text: &str) -> Vec<String> {
    let groups =
        |found: regex::Captures| found.iter().skip(1).flatten().map(|g| g.as_str()).collect::<Vec<_>>().join(":");
    pattern.captures_iter(text).map(groups).collect()
}

pub fn first(pattern: &Regex, text: &str) -> String {
    all(pattern, text).into_iter().next().unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comments {
    /// `# …`
    Hash,
    /// `// …` and `/* … */`
    Slashes,
    /// `# …` and `=begin … =end`
    Ruby,
    /// `# …` and `#[[ … ]]`
    CMake,
    /// Hash and slashes, but not the `/*` of a path in a heredoc.
    Hcl,
}

/// A dependency that is commented out is not one. Comment marks inside strings are left alone.
pub fn uncommented(text: &str, comments: Comments) -> String {
    macro_rules! outside_strings {
        // A string may end with its line: searching on for each missing quote would take quadratic time.
        ($comment:literal) => {
            ascii_regex!(concat!(r#"("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|"#, $comment))
        };
    }
    let pattern = match comments {
        Comments::Hash => outside_strings!("#.*"),
        Comments::Slashes => outside_strings!(r"//.*|/\*(?s:.*?)(?:\*/|\z)"),
        Comments::Ruby => outside_strings!(r"#.*|^=begin(?s:.*?)(?:^=end|\z)"),
        Comments::CMake => outside_strings!(r"#\[=*\[(?s:.*?)(?:\]=*\]|\z)|#.*"),
        Comments::Hcl => outside_strings!(r"#.*|//.*|(?:^|[ \t])/\*(?s:.*?)(?:\*/|\z)"),
    };
    pattern.replace_all(text, "$1").into_owned()
}

/// `text` up to the first of `ends`.
pub fn before<'a>(text: &'a str, ends: &[char]) -> &'a str {
    text.split(ends).next().unwrap_or(text)
}

/// The last part of a repository's address, without `.git`. Never its host, which may carry a password.
pub fn repository_name(address: &str) -> String {
    let path = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    split_path(before(path, &['?', '#']).trim_end_matches('/')).1.trim_end_matches(".git").to_owned()
}

pub const MAX_NAMES_IN_A_LIST: usize = 500;
