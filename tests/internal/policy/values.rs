//! Short ways to write the rules' inputs. A text stands for the names in it, which spaces divide.

use crate::skills::{Catalog, Skill};
use crate::store::selection::{Choice, Edits, Origin, Selection};

pub fn words<T: FromIterator<String>>(text: &str) -> T {
    text.split_whitespace().map(str::to_owned).collect()
}

/// `PACK/NAME` gives a skill a pack.
pub fn skills(names: &str) -> Vec<Skill> {
    let skill = |written: &str| {
        let (pack, name) = written.rsplit_once('/').map_or((None, written), |(pack, name)| (Some(pack.into()), name));
        Skill { pack, ..Skill::described(name, "Text") }
    };
    names.split_whitespace().map(skill).collect()
}

pub fn catalog(skills: Vec<Skill>) -> Catalog {
    Catalog::default().with_skills(skills)
}

/// `+NAME` is added, and `-NAME` is removed.
pub fn edits(text: &str) -> Edits {
    let signed = |sign| text.split_whitespace().filter_map(|it| it.strip_prefix(sign)).map(str::to_owned).collect();
    Edits { added: signed('+'), removed: signed('-') }
}

/// The names without a sign.
pub fn choices(text: &str) -> Vec<Choice> {
    text.split_whitespace().filter(|name| !name.starts_with(['+', '-'])).map(|name| Choice::new(name, "")).collect()
}

pub fn selection(origin: Origin, text: &str) -> Selection {
    Selection { origin, skills: choices(text), edits: edits(text), ..Selection::default() }
}
