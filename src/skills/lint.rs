//! The Agent Skills rules for names and descriptions. Breaking one does not stop a skill from loading.

use super::skill::{MAX_DESCRIPTION_CHARS, Skill};

const MAX_NAME_CHARS: usize = 64;

pub fn violations(skill: &Skill) -> Vec<String> {
    let name = &skill.name;
    let name_chars = name.chars().count();
    let description_chars = skill.description.chars().count();
    let folder = skill.path.parent().and_then(|folder| folder.file_name()).filter(|_| skill.path.ends_with("SKILL.md"));
    let mut found = Vec::new();
    if name_chars > MAX_NAME_CHARS {
        found.push(format!("the name has {name_chars} characters, over the limit of {MAX_NAME_CHARS}"));
    }
    if !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
        found.push("the name may hold only lowercase letters, digits and hyphens".into());
    }
    if name.starts_with('-') || name.ends_with('-') || name.contains("--") {
        found.push("the name may not start or end with a hyphen, or hold two in a row".into());
    }
    if folder.is_some_and(|folder| folder != name.as_str()) {
        found.push("the name differs from its folder's".into());
    }
    if description_chars > MAX_DESCRIPTION_CHARS {
        found.push(format!(
            "the description has {description_chars} characters, over the limit of {MAX_DESCRIPTION_CHARS}"
        ));
    }
    found
}
