use super::*;

const SKILLS: &[(&str, &str)] = &[
    ("code-review", "Review a diff or pull request for bugs."),
    ("contract-review", "Check the clauses of an agreement."),
    ("changelog", "Write release notes for a new version."),
    ("accessibility", "Audit pages for screen readers and the keyboard."),
    ("django-caching", "Cache views in Django."),
    ("python-packaging", "Publish Python packages."),
    ("flask-blueprints", "Structure a Flask application."),
    ("golang-testing", "Write table tests in Go."),
    ("table-tests", "Write Go tests as tables."),
    ("mock-anything", "Mocks in Go, Java, Ruby or Swift."),
    ("go-to-market", "Find a product's first buyers."),
    ("hivekeeper", "Treat varroa mites in a beehive."),
    ("zorblax-schemas", "Define collections in Zorblax."),
    ("auth0-tenants", "Manage tenants in Auth0."),
    ("vercel-react-tips", "React tips from Vercel."),
];

fn skills(more: &[(&str, &str)]) -> Vec<Skill> {
    SKILLS.iter().chain(more).map(|(name, description)| Skill::described(name, description)).collect()
}

fn django() -> Stack {
    Stack::example("Python", &["django"])
}

#[track_caller]
fn assert_order(skills: &[Skill], stack: &Stack, names: &[&str]) {
    let results = relevance(skills, stack);
    let score = |name: &&str| results[skills.iter().position(|skill| skill.name == *name).unwrap()].score;
    let scores: Vec<f32> = names.iter().map(score).collect();
    assert!(scores.is_sorted_by(|a, b| a > b), "{names:?}: {scores:?}");
}

fn other_stacks(stack: &Stack) -> Vec<&'static str> {
    let results = relevance(&skills(&[]), stack);
    SKILLS.iter().zip(results).filter(|(_, result)| result.is_other_stack).map(|((name, _), _)| *name).collect()
}

#[test]
fn common_needs_and_the_stack_lead_and_other_stacks_come_last() {
    for first in ["code-review", "changelog", "django-caching", "python-packaging"] {
        let order = [first, "contract-review", "hivekeeper", "auth0-tenants", "golang-testing"];
        assert_order(&skills(&[]), &django(), &order);
    }
}

#[test]
fn another_stack_is_a_language_or_framework_that_the_project_lacks() {
    assert_eq!(other_stacks(&django()), ["flask-blueprints", "golang-testing", "table-tests", "vercel-react-tips"]);
    assert_eq!(other_stacks(&Stack::default()), [""; 0]);
    assert_eq!(other_stacks(&Stack::example("Shell", &[])), [""; 0]);
}

#[test]
fn the_first_skill_for_a_rarer_topic_beats_the_fifth_for_a_common_one() {
    let names = ["code-review-2", "code-review-3", "code-review-4", "code-review-5"];
    let skills = skills(&names.map(|name| (name, SKILLS[0].1)));
    assert_order(&skills, &django(), &["code-review", "changelog", "code-review-5"]);
}

#[test]
fn a_skill_that_only_people_invoke_takes_no_turn() {
    let mut with_manual = skills(&[("review", SKILLS[0].1)]);
    with_manual.last_mut().unwrap().manual_only = true;
    assert_eq!(relevance(&with_manual, &django())[0], relevance(&skills(&[]), &django())[0]);
}

#[test]
fn a_topic_counts_most_in_the_projects_that_it_goes_with() {
    let react = Stack::example("TypeScript", &["react"]);
    assert_order(&skills(&[]), &react, &["accessibility", "contract-review"]);
    assert_order(&skills(&[]), &Stack::example("Rust", &[]), &["contract-review", "accessibility"]);
}

#[test]
fn a_publishers_name_is_no_requirement() {
    assert_order(&skills(&[]), &Stack::example("TypeScript", &["react"]), &["vercel-react-tips", "changelog"]);
}

#[test]
fn a_package_outside_the_table_brings_its_skills_forward() {
    assert_order(&skills(&[]), &django(), &["contract-review", "zorblax-schemas"]);
    assert_order(&skills(&[]), &Stack::example("Python", &["zorblax-sdk"]), &["zorblax-schemas", "contract-review"]);
}

#[test]
fn neither_the_order_of_skills_nor_the_number_of_threads_changes_a_score() {
    let names: Vec<String> = (0..2 * MIN_SKILLS_PER_THREAD).map(|number| format!("review-{number}")).collect();
    let mut skills = skills(&names.iter().map(|name| (name.as_str(), SKILLS[0].1)).collect::<Vec<_>>());
    let with_threads = |threads, skills: &[Skill]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| relevance(skills, &django()))
    };
    let forwards = with_threads(1, &skills);
    skills.reverse();
    assert!(with_threads(2, &skills).iter().rev().eq(&forwards));
}

#[test]
fn an_empty_library_has_no_results() {
    assert_eq!(relevance(&[], &django()), []);
}

proptest::proptest! {
    #[test]
    fn any_text_gets_a_finite_score(text in "(\\PC|[ .#+-]|go|react|vercel|review|日){0,200}") {
        let score = relevance(&[Skill::described(&text, &text)], &django())[0].score;
        assert!(score.is_finite() && score >= 0.0);
    }
}
