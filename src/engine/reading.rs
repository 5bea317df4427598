//! Reads a skill for a model that has no file tool of its own.

use std::path::{Component, Path, PathBuf};

use super::context::Engine;
use super::saved::SavedState;
use super::usage;
use crate::agents::agent::SkillReference;
use crate::files;
use crate::skills::Skill;
use crate::text;

pub const MAX_READ_BYTES: u64 = 128 << 10;

/// One file of a skill.
pub struct SkillText<'a> {
    pub skill: &'a Skill,
    pub text: String,
    /// The file is longer than `MAX_READ_BYTES`, and this is its start.
    pub is_cut: bool,
}

/// Why nothing was read.
pub enum ReadRefusal<'a> {
    /// The skill is not installed, or it is off. The model is not told which.
    NoSuchSkill {
        near: Vec<&'a str>,
    },
    /// The skill is one loose file, and its neighbours are not its own.
    NoFolder,
    /// The file is missing, hidden or outside the skill's folder. The model is not told which.
    NoSuchFile,
    NotText,
    Unreadable(std::io::Error),
}

/// Reads a skill's instructions, or else `file`, whose path starts from the skill's folder.
pub fn read<'a>(
    engine: &'a Engine,
    state: &SavedState,
    name: &str,
    file: Option<&Path>,
) -> Result<SkillText<'a>, ReadRefusal<'a>> {
    let rules = state.rules(engine);
    let (allowed, off): (Vec<&Skill>, Vec<&Skill>) = engine.catalog.skills.iter().partition(|skill| rules.allow(skill));
    let skill = usage::skill_of(engine, &SkillReference::Name(name.to_owned())).filter(|skill| rules.allow(skill));
    let near = || text::near_names(name, allowed.iter().map(|skill| skill.call_name()));
    let skill = skill.ok_or_else(|| ReadRefusal::NoSuchSkill { near: near() })?;
    let path = file.map_or_else(|| Ok(skill.path.clone()), |file| locate(skill, file, &off))?;
    let (text, size) = files::read_head(&path, MAX_READ_BYTES).map_err(ReadRefusal::Unreadable)?;
    if text.contains('\0') {
        return Err(ReadRefusal::NotText);
    }
    Ok(SkillText { skill, text, is_cut: size > MAX_READ_BYTES })
}

/// The file's real path. A skill's folder may be a clone with a `.git` or an `.env`, and may hold a skill that is off.
fn locate(skill: &Skill, file: &Path, off: &[&Skill]) -> Result<PathBuf, ReadRefusal<'static>> {
    let folder = real_folder(skill).ok_or(ReadRefusal::NoFolder)?;
    let is_visible = |part: Component| !part.as_os_str().as_encoded_bytes().starts_with(b".");
    let is_inside = |real: &PathBuf| real.strip_prefix(&folder).is_ok_and(|below| below.components().all(is_visible));
    let inner_off: Vec<_> = off.iter().filter_map(|it| real_folder(it)).filter(|it| it.starts_with(&folder)).collect();
    let real = dunce::canonicalize(folder.join(file)).ok().filter(is_inside);
    real.filter(|real| !inner_off.iter().any(|inner| real.starts_with(inner))).ok_or(ReadRefusal::NoSuchFile)
}

fn real_folder(skill: &Skill) -> Option<PathBuf> {
    dunce::canonicalize(skill.folder()?).ok()
}
