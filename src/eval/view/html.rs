//! The report as one page that loads nothing and runs no script.

use super::chart;
use super::escape::escape;
use super::tables::{FigureTable, FigureUnit, losses};
use crate::eval::conversation::{Breakdown, Conversation};
use crate::eval::reach::{ReachReport, ReachedTask};
use crate::eval::report::EvalReport;
use crate::eval::score::Grade;
use crate::eval::search::{QueryReport, SearchOutcome, SearchReport};
use crate::eval::selection::{CaseReport, GradedChoice, MissedNeed, SelectionReport};
use crate::eval::statistics::Figure;
use crate::eval::tasks::{TaskReport, TasksReport};
use crate::text::{clip, counted, thousands};

const STYLE: &str = include_str!("report.css");

pub fn page(report: &EvalReport) -> String {
    let dataset = escape(&report.dataset);
    let failures = each(&report.failures, |failure| format!(r#"<p class="failure">{}</p>"#, escape(failure)));
    let tiles = each(&report.selection, tiles);
    let figures = each(&FigureTable::all_of(report), overview);
    let details = each(&report.selection, cases)
        + &each(&report.tasks, tasks)
        + &each(&report.reach, conversations)
        + &each(&report.search, queries);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>skillsift eval: {dataset}</title>
<style>{STYLE}</style>
</head>
<body>
<h1><span class="quiet">skillsift eval</span> {dataset}</h1>
{failures}{tiles}{figures}{details}
</body>
</html>
"#
    )
}

fn tiles(report: &SelectionReport) -> String {
    let tile = |label: &str, unit: FigureUnit, own: Figure, (baseline, other): (&str, Figure)| {
        each(own, |own| {
            let (own, other) = (unit.show(own.value), each(other, |it| format!("{baseline}: {}", unit.show(it.value))));
            format!(r#"<div>{label}<strong>{own}</strong><span class="quiet">{other}</span></div>"#)
        })
    };
    let (own, bm25, all) = (&report.figures.all, &report.bm25.all, &report.all_skills.all);
    let tiles = [
        tile("F1", FigureUnit::Share, own.f1, ("BM25", bm25.f1)),
        tile("Shortlist recall", FigureUnit::Share, own.shortlist_recall, ("BM25", bm25.shortlist_recall)),
        tile("Skills listed", FigureUnit::Mean, own.selected, ("all skills", all.selected)),
        tile("Section tokens", FigureUnit::Count, own.section_tokens, ("all skills", all.section_tokens)),
    ];
    format!(r#"<div class="tiles">{}</div>"#, tiles.concat())
}

fn overview(table: &FigureTable) -> String {
    let rows = table.rows.iter().map(|row| row.cells().into_iter().map(|cell| escape(&cell)));
    let numbers = grid("figures", table.header().iter().map(String::as_str), rows);
    heading(table.title, &table.subtitle) + &chart::figure(table) + &numbers
}

fn cases(report: &SelectionReport) -> String {
    let unscored = report.unscored.iter().map(|case| [escape(&case.id), escape(&case.cause)]);
    heading("Cases", &losses(report).unwrap_or_else(|| "No need was missed".to_owned()))
        + &grid("", ["Not scored", "Cause"], unscored)
        + &each(&report.cases, case)
}

fn case(case: &CaseReport) -> String {
    let counts = &case.counts;
    let verdicts = [
        chip(
            if counts.needs > 0 { "needed" } else { "neutral" },
            &format!("{} of {} served", counts.needs_served, counts.needs),
        ),
        each((!case.misses.is_empty()).then_some(case.misses.len()), |it| chip("missed", &format!("{it} missed"))),
        each((counts.wrong > 0).then_some(counts.wrong), |it| chip("wrong", &format!("{it} wrong"))),
    ];
    let miss = |MissedNeed { need, skills, stage, shortlist_place }: &MissedNeed| {
        let place = shortlist_place.map_or("not offered".to_owned(), |place| place.to_string());
        [escape(need), chip("missed", stage.label()), place, escape(&skills.join(", "))]
    };
    let pick = |GradedChoice { name, why, grade }: &GradedChoice| {
        [escape(name), chip(grade.label(), grade.label()), escape(why)]
    };
    let unservable = each((!case.unservable.is_empty()).then(|| case.unservable.join(", ")), |needs| {
        format!(r#"<p class="quiet">Not counted, as the library has no skill for them: {}</p>"#, escape(&needs))
    });
    format!(
        r#"<details class="case"><summary><b>{id}</b><span>{verdicts}</span>
<span class="quiet">{skills} · {tokens} tokens · {half}</span></summary>
{misses}{picks}{unservable}
<details><summary>The project, as a model is told of it</summary><pre>{summary}</pre></details></details>
"#,
        id = escape(&case.id),
        verdicts = verdicts.concat(),
        skills = counted(counts.selected, "skill"),
        tokens = thousands(counts.section_tokens),
        half = case.half.label(),
        misses =
            grid("", ["Missed need", "Lost by", "Shortlist place", "Would serve it"], case.misses.iter().map(miss)),
        picks = grid("", ["Selected", "Label", "Reason given"], case.selected.iter().map(pick)),
        summary = escape(&case.summary),
    )
}

fn tasks(report: &TasksReport) -> String {
    let task = |task: &TaskReport| {
        let level = match task {
            _ if task.skills.is_empty() => chip("neutral", "needs none"),
            _ if task.is_listed => chip("needed", "listed"),
            _ if task.is_in_view => chip("needed", "named"),
            _ => chip("missed", "searchable"),
        };
        [escape(&task.id), level, each(&task.keywords, found), graded(&task.hints, &task.skills)]
    };
    heading("Tasks", "How the model can learn of each task's skill")
        + &grid("", ["Task", "Its skill is", "Place in a search", "Hints"], report.tasks.iter().map(task))
}

fn conversations(report: &ReachReport) -> String {
    let side = |task: &ReachedTask, Conversation { read, searches, breakdown, .. }: &Conversation| {
        let searches = each(searches, |query| format!(r#"<span class="quiet">search: {}</span> "#, escape(query)));
        let breakdown = each(breakdown, |cause| match cause {
            Breakdown::TooLong => chip("missed", "too long"),
            Breakdown::UnusableReply => chip("missed", "no usable reply"),
        });
        searches + &graded(read, &task.skills) + &breakdown
    };
    let task = |task: &ReachedTask| [escape(&task.id), side(task, &task.skillsift), side(task, &task.all_skills)];
    heading("Skills read", "What the model searched for and read")
        + &grid("", ["Task", "With skillsift", "With all skills"], report.tasks.iter().map(task))
}

/// A chip for each name, coloured by whether it is right.
fn graded(names: &[String], right: &[String]) -> String {
    each(names, |name| chip(if right.contains(name) { Grade::Needed } else { Grade::Wrong }.label(), name))
}

fn queries(report: &SearchReport) -> String {
    let query = |query: &QueryReport| {
        let hints = graded(&query.hints, &query.skills);
        [escape(&query.id), each(&query.keywords, found), each(&query.task, found), hints]
    };
    let prompts = (report.hinted_prompts.iter())
        .map(|it| [escape(&clip(&it.prompt, 300)), each(&it.hints, |name| chip(Grade::Wrong.label(), name))]);
    heading("Queries", "The place of the first right skill, and what came first instead")
        + &grid("", ["Query", "As keywords", "As a task", "Hints"], report.queries.iter().map(query))
        + &grid("", ["Ordinary prompt", "Needless hints"], prompts)
}

fn found(SearchOutcome { results, place }: &SearchOutcome) -> String {
    let instead = each(results.first(), |first| format!(r#"<span class="quiet">{}</span>"#, escape(first)));
    match place {
        Some(1) => chip("needed", "1"),
        Some(place) => chip("missed", &place.to_string()) + &instead,
        None => chip("wrong", "none") + &instead,
    }
}

fn heading(title: &str, subtitle: &str) -> String {
    format!("<h2>{title}</h2>\n<p class=\"quiet\">{}</p>\n", escape(subtitle))
}

/// A table whose `header` is text and whose `rows` are markup. It is empty without rows.
fn grid<'a>(
    class: &str,
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item: IntoIterator<Item = String>>,
) -> String {
    let rows = each(rows, |row| format!("<tr>{}</tr>\n", each(row, |cell| format!("<td>{cell}</td>"))));
    if rows.is_empty() {
        return rows;
    }
    let header = each(header, |name| format!("<th>{}</th>", escape(name)));
    format!("<div class=\"scroll\"><table class=\"{class}\">\n<tr>{header}</tr>\n{rows}</table></div>\n")
}

fn chip(class: &str, text: &str) -> String {
    format!(r#"<span class="chip {class}">{}</span>"#, escape(text))
}

fn each<T>(items: impl IntoIterator<Item = T>, markup: impl Fn(T) -> String) -> String {
    items.into_iter().map(markup).collect()
}
