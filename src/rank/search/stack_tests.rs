//! Search and hints inside a project.

use super::*;

/// Names, descriptions and bodies.
const SKILLS: &[(&str, &str, &str)] = &[
    ("golang-graphql", "Build a GraphQL API in Go, without goroutine leaks.", ""),
    ("schema-design", "Design the schema of a GraphQL API.", ""),
    ("golang-dependency-injection", "Dependency injection in Go: dependency injection by constructor.", ""),
    ("layering", "Keep each dependency pointing inwards.", "Prefer injection to globals."),
    ("plumber", "Find a leak.", ""),
    ("caching", "Cache slow responses.", ""),
    ("django-caching", "Cache slow responses in Django.", ""),
    ("locks", "Avoid a deadlock.", "```rust\nlet guard = lock();\n```\n```sh\nmake\n```"),
    ("mutexes", "Avoid a deadlock between threads.", "```ts\nawait lock();\n```"),
    ("rust-spectrogram", "Draw a spectrogram in Rust.", ""),
];

struct Files;

impl SkillBodies for Files {
    fn allows(&self, _: usize) -> bool {
        true
    }

    fn body(&self, position: usize) -> String {
        SKILLS[position].2.to_owned()
    }
}

fn index() -> SearchIndex {
    SearchIndex::new(
        &SKILLS.iter().map(|(name, description, _)| Skill::described(name, description)).collect::<Vec<_>>(),
    )
}

fn search(query: &str, stack: &Stack) -> Vec<&'static str> {
    index().search(query, 5, stack, &Files).into_iter().map(|position| SKILLS[position].0).collect()
}

fn django() -> Stack {
    Stack::example("Python", &["django"])
}

#[test]
fn general_skills_and_the_projects_own_stack_lead() {
    for (query, outside, inside) in [
        ("graphql api", "golang-graphql", "schema-design"),
        ("dependency injection", "golang-dependency-injection", "layering"),
        ("cache responses", "caching", "django-caching"),
        ("deadlock", "locks", "mutexes"),
    ] {
        assert_eq!(search(query, &Stack::default())[0], outside, "{query}");
        assert_eq!(search(query, &django())[..2], [inside, outside], "{query}");
    }
}

#[test]
fn a_query_that_names_another_stack_finds_it() {
    for query in ["golang graphql api", "go graphql api", "goroutine leak", "golang-graphql"] {
        assert_eq!(search(query, &django())[0], "golang-graphql", "{query}");
    }
    assert_eq!(search("rust deadlock", &django())[..1], ["locks"]);
}

#[test]
fn another_stack_is_hinted_at_only_where_the_prompt_names_it() {
    let is_hinted = |prompt, stack: &Stack| index().hints(prompt, stack, &Files) == [SKILLS.len() - 1];
    assert!(is_hinted("a spectrogram", &Stack::default()));
    assert!(is_hinted("a spectrogram", &Stack::example("Rust", &[])));
    assert!(!is_hinted("a spectrogram", &django()));
    assert!(is_hinted("a spectrogram in Rust", &django()));
}
