//! Rewriting a prompt.

use crate::agents::pi::section::{self, FileReader};
use crate::policy::section::Section;
use crate::skills::Skill;
use crate::text;
use proptest::prelude::*;

use super::{config, soup};

const PROSE: &[&str] = &["Be brief.", "\n", "\n\n", " ", "技能", "<skills>", "see <available_skills> below", "&", "$1"];
const MARKUP: &[&str] = &[
    "<available_skills>\n",
    "</available_skills>",
    "<available_skills>\n<skill></skill>\n</available_skills>\n",
    "The following skills provide specialized instructions for specific tasks.\n",
    "<skill>",
    "<more_skills>\n",
    "</more_skills>",
    "</skill>",
    "<skills>\n",
    "</skills>\n",
    "<project_context>\n",
    "</project_context>\n",
    "<model>\n</model>\n",
    "<cwd>\n",
    "\n",
    "\r\n",
    "text",
];

fn skills() -> impl Strategy<Value = Vec<Skill>> {
    let skill = |(name, about): (String, String)| Skill::described(&text::one_line(&name), &text::inert(&about));
    prop::collection::vec((soup(MARKUP, 2), soup(MARKUP, 6)).prop_map(skill), 0..4)
}

/// The first two skills are listed, and any other is named.
fn section_of(skills: &[Skill]) -> Section<'_> {
    let (listed, named) = skills.split_at(skills.len().min(2));
    Section { listed: listed.iter().collect(), named: named.iter().collect(), searchable: named.len() }
}

fn rewrite(prompt: &str, skills: &[Skill]) -> String {
    section::rewrite(prompt, &section_of(skills))
}

fn wrapped(skills: &[Skill]) -> String {
    let section = section::render(&section_of(skills), FileReader::Read);
    if skills.is_empty() { section } else { format!("<skills>\n{section}\n</skills>\n\n") }
}

proptest! {
    #![proptest_config(config(1_000))]

    #[test]
    fn only_the_skills_section_changes(
        (opening, context, closing) in (soup(PROSE, 8), soup(MARKUP, 12), soup(PROSE, 8)),
        (old, new) in (skills(), skills()),
        line_break in prop::sample::select(&["\n", "\r\n"]),
    ) {
        let prompt = |skills: &[Skill]| {
            let context = format!("<project_context>\n{context}\n</project_context>");
            format!("{opening}\n\n{context}\n\n{}<cwd>\n/work\n</cwd>{closing}", wrapped(skills)).replace('\n', line_break)
        };
        prop_assert_eq!(rewrite(&prompt(&old), &new), prompt(&new));
    }

    #[test]
    fn rewriting_any_text_twice_is_rewriting_it_once(prompt in soup(MARKUP, 24), skills in skills()) {
        let once = rewrite(&prompt, &skills);
        prop_assert_eq!(rewrite(&once, &skills), once);
    }
}

#[test]
fn a_stray_opening_tag_does_not_make_every_rewrite_add_a_section() {
    let skills = [Skill::described("pdf", "Text")];
    let once = rewrite("<available_skills>\n<cwd>\n", &skills);
    assert_eq!(once, format!("<available_skills>\n{}<cwd>\n", wrapped(&skills)));
    assert_eq!(rewrite(&once, &skills), once);
}

#[test]
fn emptying_a_section_takes_no_other_part_with_it() {
    let section = section::render(&section_of(&[Skill::described("pdf", "Text")]), FileReader::Read);
    let prompt = section.replacen("\n\n", "\n<cwd>\n", 1);
    assert!(rewrite(&prompt, &[]).contains("<cwd>"));
    assert!(!rewrite(&format!("One\n{section}Two"), &[]).contains("OneTwo"));
    let around_cwd = section.replace("<name>", "\n<cwd>\n");
    assert_eq!(rewrite(&around_cwd, &[]), around_cwd);
}
