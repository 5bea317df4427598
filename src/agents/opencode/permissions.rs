//! Which skills OpenCode's permission rules deny.

use std::path::Path;

use regex::Regex;
use serde_json::Value;

use super::config::ConfigLayer;

/// Rules for the `skill` tool, of which the last that matches decides.
pub struct SkillRules<'a>(Vec<SkillRule<'a>>);

pub struct SkillRule<'a> {
    pub pattern: &'a str,
    /// The settings that hold the rule, where that is known.
    pub origin: &'a Path,
    wildcard: Wildcard<'a>,
    denies: bool,
}

impl<'a> SkillRules<'a> {
    /// `permission.skill`, merged as OpenCode merges it: a pattern that comes again keeps its place.
    pub fn of_settings(layers: &'a [ConfigLayer]) -> Self {
        let mut rules: Vec<SkillRule> = Vec::new();
        for ConfigLayer { origin, fields, .. } in layers {
            let setting = &fields["permission"]["skill"];
            if setting.is_string() {
                rules = vec![SkillRule::new("*", setting, origin)];
            }
            for (pattern, action) in setting.as_object().into_iter().flatten() {
                let rule = SkillRule::new(pattern, action, origin);
                match rules.iter_mut().find(|earlier| earlier.pattern == pattern) {
                    Some(earlier) => *earlier = rule,
                    None => rules.push(rule),
                }
            }
        }
        Self(rules)
    }

    /// The rules that a running OpenCode has worked out for a session and its agent.
    pub fn of_session(rules: &'a Value) -> Self {
        let for_skills = |rule: &'a Value| {
            let applies = Wildcard::new(rule["permission"].as_str()?).matches("skill");
            applies.then_some(SkillRule::new(rule["pattern"].as_str()?, &rule["action"], Path::new("")))
        };
        Self(rules.as_array().into_iter().flatten().filter_map(for_skills).collect())
    }

    pub fn denies_any(&self) -> bool {
        self.0.iter().any(|rule| rule.denies)
    }

    pub fn denying(&self, name: &str) -> Option<&SkillRule<'a>> {
        self.0.iter().rfind(|rule| rule.wildcard.matches(name)).filter(|rule| rule.denies)
    }
}

impl<'a> SkillRule<'a> {
    fn new(pattern: &'a str, action: &Value, origin: &'a Path) -> Self {
        Self { pattern, origin, wildcard: Wildcard::new(pattern), denies: action == "deny" }
    }
}

/// OpenCode's patterns know `*` and `?`, and nothing else.
enum Wildcard<'a> {
    Anything,
    Exact(&'a str),
    Pattern(Regex),
}

impl<'a> Wildcard<'a> {
    fn new(pattern: &'a str) -> Self {
        let compile = || Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")));
        match pattern {
            "*" => Self::Anything,
            _ if pattern.contains(['*', '?']) => compile().map_or(Self::Exact(pattern), Self::Pattern),
            _ => Self::Exact(pattern),
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Anything => true,
            Self::Exact(pattern) => *pattern == text,
            Self::Pattern(pattern) => pattern.is_match(text),
        }
    }
}
