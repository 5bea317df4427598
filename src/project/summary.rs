//! What is known about a project, with secrets of known shapes already redacted.

use crate::error::Error;

/// A README of at most this many letters is little more than a title.
const LETTERS_OF_A_TITLE: usize = 60;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    /// The root folder's name.
    pub name: String,
    /// Largest share first.
    pub languages: Vec<Language>,
    /// The files seen, relative to the root, with `/`, sorted.
    pub files: Vec<String>,
    /// Whether the project is so large that `files` holds only a part of it.
    pub has_more_files: bool,
    /// The README's prose, with a line for each paragraph, item or row. Only an allowed part of it may be sent.
    pub readme: String,
    /// The prose of the context file, such as AGENTS.md, in the same form.
    pub agent_notes: String,
    /// Shallowest first.
    pub manifests: Vec<Manifest>,
    /// The causes, each of which can be mended, that make this summary blind or misleading.
    pub problems: Vec<Error>,
}

impl Summary {
    /// Whether there is nothing to judge yet: only dot files, a licence, and prose that is little more than a title.
    pub fn is_empty(&self) -> bool {
        let is_paperwork = |path: &String| {
            let path = path.to_lowercase();
            let starts = ["readme", "license", "licence", "unlicense", "copying", "agents.", "claude."];
            path.starts_with('.') || (!path.contains('/') && starts.iter().any(|start| path.starts_with(start)))
        };
        // A letter of a script such as Chinese says as much as several Latin ones, and takes more bytes.
        let letters = self.readme.chars().chain(self.agent_notes.chars()).filter(|c| c.is_alphabetic());
        self.problems.is_empty()
            && self.files.iter().all(is_paperwork)
            && letters.map(char::len_utf8).sum::<usize>() <= LETTERS_OF_A_TITLE
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Language {
    /// As GitHub spells it: `TypeScript`, `C#`, `HCL`.
    pub name: String,
    pub files: usize,
    /// Of the files in any programming language, from 0 to 1.
    pub share: f32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Manifest {
    /// Relative to the root, with `/`.
    pub path: String,
    /// Whose names the dependencies are: `npm`, `Python`, `Docker`.
    pub ecosystem: &'static str,
    /// Under a folder of examples or templates, so it says less about the project.
    pub is_example: bool,
    pub name: String,
    pub description: String,
    pub keywords: Vec<String>,
    /// What the product runs on, as the ecosystem spells it, without versions.
    pub dependencies: Vec<String>,
    /// Development dependencies, plugins, actions and configured tools.
    pub tools: Vec<String>,
    /// Names only.
    pub scripts: Vec<String>,
}
