use super::*;

const SKILLS: &[(&str, &str)] = &[
    ("pdf", "Read, merge and split PDF files, extract their tables and fill in forms."),
    ("pptx", "Create and edit PowerPoint presentations."),
    ("xlsx", "Build spreadsheets with formulas and charts."),
    ("docx", "Write letters and reports as .docx files."),
    ("cluster-care", "Operate Kubernetes clusters: rollouts, probes and autoscaling."),
    ("query-tuner", "Speed up PostgreSQL queries with indexes."),
    ("careful-cpp", "Memory safety in C++."),
    ("careful-csharp", "Memory safety in C#."),
    ("careful-c", "Memory safety in C."),
    ("page-router", "Routing in Next.js."),
    ("next-steps", "Decide what to do next."),
    ("cash-flow", "Forecast a shop's income and bills."),
    ("hivekeeper", "Plan beehive inspections, treat varroa mites and log the honey harvest."),
    ("code-review", "Review a diff or pull request for bugs before a commit."),
    ("review-code-review", "Review a code review: code review etiquette."),
    ("python-testing", "Write, run and fix Python tests with pytest."),
    ("weekly-notes", "根据提交记录生成工作周报"),
];

struct Shelf {
    skills: Vec<Skill>,
    refused: Vec<&'static str>,
    bodies: Vec<(&'static str, &'static str)>,
}

impl SkillBodies for Shelf {
    fn allows(&self, position: usize) -> bool {
        !self.refused.contains(&self.skills[position].name.as_str())
    }

    fn body(&self, position: usize) -> String {
        let found = self.bodies.iter().find(|(name, _)| *name == self.skills[position].name);
        found.map_or("", |(_, body)| body).to_owned()
    }
}

impl Shelf {
    fn of(skills: &[(&str, &str)]) -> Self {
        let skills = skills.iter().map(|(name, description)| Skill::described(name, description)).collect();
        Self { skills, refused: Vec::new(), bodies: Vec::new() }
    }

    fn search(&self, query: &str) -> Vec<&str> {
        self.names(SearchIndex::new(&self.skills).search(query, 100, &Stack::default(), self))
    }

    fn hints(&self, prompt: &str) -> Vec<&str> {
        self.names(SearchIndex::new(&self.skills).hints(prompt, &Stack::default(), self))
    }

    fn names(&self, positions: Vec<usize>) -> Vec<&str> {
        positions.into_iter().map(|position| self.skills[position].name.as_str()).collect()
    }
}

#[track_caller]
fn assert_first(cases: &[(&str, &str)]) {
    let shelf = Shelf::of(SKILLS);
    for (query, name) in cases {
        assert_eq!(shelf.search(query).first(), Some(name), "{query}");
    }
}

#[test]
fn punctuated_names_are_told_apart() {
    assert_first(&[("c++ memory", "careful-cpp"), ("C# memory", "careful-csharp"), ("C memory", "careful-c")]);
    assert_first(&[("nextjs", "page-router"), ("next.js", "page-router")]);
}

#[test]
fn abbreviations_and_word_forms_match() {
    assert_first(&[("k8s", "cluster-care"), ("pg", "query-tuner"), ("excel", "xlsx"), ("slide deck", "pptx")]);
    assert_first(&[("inspecting beehives", "hivekeeper"), ("PDFs", "pdf")]);
}

#[test]
fn typos_prefixes_and_compounds_match() {
    assert_first(&[("kuberentes", "cluster-care"), ("spredsheet", "xlsx"), ("hivek", "hivekeeper")]);
    assert_first(&[("cashflow", "cash-flow"), ("hive keeper", "hivekeeper")]);
}

#[test]
fn cjk_queries_find_skills_in_either_language() {
    assert_first(&[("写周报", "weekly-notes"), ("スライドを作る", "pptx"), ("테스트", "python-testing")]);
}

#[test]
fn an_exact_name_leads_and_appears_once() {
    let shelf = Shelf::of(SKILLS);
    assert_eq!(shelf.search(" Code Review "), ["code-review", "review-code-review"]);
    assert_eq!(Shelf::of(&[("how", "Explains."), ("why", "Explains.")]).search("why"), ["why"]);
}

#[test]
fn nonsense_finds_nothing() {
    let shelf = Shelf::of(SKILLS);
    for query in ["", "  ", "?!", "the of and", "xqzvkj wplorf", "🐝"] {
        assert_eq!(shelf.search(query), [""; 0], "{query}");
        assert_eq!(shelf.hints(query), [""; 0], "{query}");
    }
    assert_eq!(Shelf::of(&[]).search("pdf"), [""; 0]);
}

#[test]
fn ties_go_by_name_beyond_the_refined_matches() {
    let names: Vec<String> = (100..100 + 2 * REFINED).map(|number| format!("kiln-{number}")).collect();
    let skills: Vec<_> = names.iter().rev().map(|name| (name.as_str(), "Fire pottery.")).collect();
    let shelf = Shelf::of(&skills);
    assert_eq!(shelf.search("pottery"), names);
    assert_eq!(SearchIndex::new(&shelf.skills).search("pottery", 3, &Stack::default(), &shelf).len(), 3);
}

#[test]
fn a_word_that_no_description_holds_is_found_in_a_body() {
    let shelf = Shelf { bodies: vec![("hivekeeper", "Trickle oxalic acid in winter.")], ..Shelf::of(SKILLS) };
    assert_eq!(shelf.search("oxalic"), ["hivekeeper"]);
    assert!(shelf.search("oxalic zebras").is_empty());
}

#[test]
fn a_body_decides_between_like_descriptions() {
    let mut shelf = Shelf::of(&[("kiln-a", "Fire pottery."), ("kiln-b", "Fire pottery.")]);
    shelf.bodies = vec![("kiln-a", "---\nnote: glaze glaze\n---\nClay."), ("kiln-b", "Glazing comes last.")];
    assert_eq!(shelf.search("pottery glaze"), ["kiln-b", "kiln-a"]);
}

#[test]
fn refused_skills_are_never_results() {
    let shelf = Shelf { refused: vec!["pdf"], ..Shelf::of(SKILLS) };
    assert_eq!(shelf.search("pdf"), [""; 0]);
    assert_eq!(shelf.hints("fill in this PDF form"), [""; 0]);
}

#[test]
fn clear_prompts_get_their_hint_in_small_and_large_libraries() {
    let filler: Vec<String> = (0..2000).map(|number| format!("chore-{number}")).collect();
    let large: Vec<_> = filler.iter().map(|name| (name.as_str(), "Make notes from a form.")).collect();
    for shelf in [Shelf::of(&SKILLS[..5]), Shelf::of(&[SKILLS, &large].concat())] {
        assert_eq!(shelf.hints("fill in this PDF form"), ["pdf"]);
        assert_eq!(shelf.hints("make a slide deck from these notes"), ["pptx"]);
        assert_eq!(shelf.hints("add a totals row to ~/work/budget.xlsx"), ["xlsx"]);
        assert_eq!(shelf.hints("turn this outline into a Word document"), ["docx"]);
    }
}

#[test]
fn ordinary_prompts_get_no_hint() {
    let shelf = Shelf::of(SKILLS);
    for prompt in ["review my diff and commit it", "fix the failing Python test", "what next?", "这个提交有什么问题"]
    {
        assert_eq!(shelf.hints(prompt), [""; 0], "{prompt}");
    }
}

#[test]
fn words_in_code_are_weak_evidence() {
    let shelf = Shelf::of(SKILLS);
    assert_eq!(shelf.hints("treat my beehive for varroa"), ["hivekeeper"]);
    assert_eq!(shelf.hints("rename this\n```\nlet varroa = beehive + 1;\n```"), [""; 0]);
}

#[test]
fn a_prompt_about_three_things_gets_two_hints() {
    let prompt = "Extract the tables from the PDF into a spreadsheet with formulas, then a PowerPoint presentation";
    assert_eq!(Shelf::of(SKILLS).hints(prompt).len(), 2);
}

#[test]
fn a_listed_skill_that_serves_the_prompt_silences_its_lookalike() {
    let lookalike = [("pdf-stamps", "Put a watermark on a PDF.")];
    assert_eq!(Shelf::of(&lookalike).hints("merge these PDF files"), ["pdf-stamps"]);
    let shelf = Shelf { refused: vec!["pdf"], ..Shelf::of(&[SKILLS, &lookalike].concat()) };
    assert_eq!(shelf.hints("merge these PDF files"), [""; 0]);
}

#[test]
fn a_request_at_either_end_of_a_huge_paste_is_read() {
    let shelf = Shelf::of(SKILLS);
    let paste = "é日 ".repeat(200_000);
    assert_eq!(shelf.search(&format!("varroa {paste}")), ["hivekeeper"]);
    assert_eq!(shelf.search(&format!("{paste} varroa")), ["hivekeeper"]);
}

proptest::proptest! {
    #[test]
    fn any_text_is_safe_as_a_skill_and_as_a_query(text in "(\\PC|[ .#+`-]|[a-e]|js|net|日|İ){0,40}") {
        let shelf = Shelf::of(&[(&text, &text), SKILLS[0]]);
        assert!(shelf.hints(&text).len() <= 2);
        let found = shelf.search(&text);
        assert!(text.trim() != text || text.is_empty() || found[0] == text);
    }
}
