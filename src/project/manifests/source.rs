//! Picks names out of manifests that are programs, without running them.

use regex::Regex;

/// Compiled at its first use, so a project pays only for the formats that it has.
/// `\w`, `\s` and `\b` are ASCII, which compiles many times faster, and `^` starts any line.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::project::manifests::source::compile($pattern));
        &*COMPILED
    }};
}
pub(super) use regex;

pub fn compile(pattern: &str) -> Regex {
    let ascii = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\s", r"[ \t\n]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&format!("(?m){ascii}")).expect("a valid pattern")
}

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
}

/// A dependency that is commented out is not one. Comment marks inside strings are left alone.
pub fn uncommented(text: &str, comments: Comments) -> String {
    // A string may end with its line: searching on for each missing quote would take quadratic time.
    let pattern = match comments {
        Comments::Hash => regex!(r#"("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|#.*"#),
        Comments::Slashes => regex!(r#"("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|//.*|/\*(?s:.*?)(?:\*/|\z)"#),
    };
    pattern.replace_all(text, "$1").into_owned()
}
