//! Regular expressions that cost little to have.

use regex::Regex;

/// A pattern that is compiled at its first use, so a project pays only for the formats that it has.
/// `\w`, `\s` and `\b` are ASCII, which compiles many times faster, and `^` starts any line.
macro_rules! ascii_regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::project::ascii_regex::compile($pattern));
        &*COMPILED
    }};
}
pub(super) use ascii_regex;

pub fn compile(pattern: &str) -> Regex {
    let ascii = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\s", r"[ \t\n]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&format!("(?m){ascii}")).expect("a valid pattern")
}
