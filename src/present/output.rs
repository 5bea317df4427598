//! Who a result is written for, and the written result.

use std::path::Path;

use serde::Serialize;

use crate::engine::context::Engine;
use crate::text;

const MAX_NAMES: usize = 24;

/// The reader of a result.
#[derive(Clone, Copy)]
pub struct Audience<'a> {
    pub engine: &'a Engine,
    /// How they call commands, such as `skillsift` or `/skills`.
    pub program: &'a str,
    pub json: bool,
    /// The columns that a table may fill.
    pub width: usize,
}

#[derive(Debug, Default)]
pub struct Output {
    pub result: String,
    pub warnings: Vec<String>,
    pub failed: bool,
}

impl Audience<'_> {
    /// Builds only the form that was asked for.
    pub fn output<T: Serialize>(&self, json: impl FnOnce() -> T, lines: impl FnOnce() -> Vec<String>) -> Output {
        let result = if self.json {
            serde_json::to_string_pretty(&json()).expect("results hold only text and numbers")
        } else {
            text::inert(&lines().join("\n")).into_owned()
        };
        Output { result, ..Output::default() }
    }

    pub fn path(&self, path: &Path) -> String {
        self.engine.places.shorten(path)
    }
}

impl Output {
    pub fn warning(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self
    }
}

/// The first names of a list, and how many more there are.
pub fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MAX_NAMES).map(|name| text::clip(&text::one_line(name.as_ref()), 80).into_owned());
    let shown = shown.collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {} more", text::thousands(more)),
    }
}

pub fn did_you_mean(near: &[impl AsRef<str>]) -> Option<String> {
    let near: Vec<&str> = near.iter().map(AsRef::as_ref).collect();
    (!near.is_empty()).then(|| format!("Did you mean {}?", near.join(" or ")))
}
