//! Which figures are shown, under which names and to how many digits.

use crate::eval::score::Figures;
use crate::eval::search::Hits;
use crate::eval::statistics::{Figure, Halves};
use crate::eval::{SearchReport, SelectionReport};
use crate::text::{counted, thousands};

pub struct Table {
    pub title: &'static str,
    pub subtitle: String,
    /// What is measured, then its two baselines.
    pub contenders: [String; 3],
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: &'static str,
    pub unit: Unit,
    /// One for each contender.
    pub figures: [Figure; 3],
    halves: [Figure; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Share,
    Percent,
    Mean,
    Count,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Share => format!("{value:.2}"),
            Self::Percent => format!("{:.1}%", value * 100.0),
            Self::Mean if value < 100.0 => format!("{value:.1}"),
            Self::Mean | Self::Count => thousands(value.round() as usize),
        }
    }
}

impl Table {
    pub fn of_selection(report: &SelectionReport) -> Self {
        let row = |label, unit, pick: fn(&Figures) -> Figure| {
            Row::new(label, unit, &report.figures, pick, [pick(&report.bm25.all), pick(&report.all_skills.all)])
        };
        let needs = report.cases.iter().map(|case| case.counts.needs).sum();
        let uncounted = match report.cases.iter().map(|case| case.unservable.len()).sum() {
            0 => String::new(),
            count => format!(", not counting {} that name no skill of the library", thousands(count)),
        };
        let (cases, needs) = (counted(report.cases.len(), "case"), counted(needs, "need"));
        let cases = if report.unscored.is_empty() {
            cases
        } else {
            format!("{cases} ({} more not scored)", report.unscored.len())
        };
        Self {
            title: "Selection",
            subtitle: format!(
                "{cases} with {needs}{uncounted}; {} in {}",
                counted(report.skills, "skill"),
                report.library
            ),
            contenders: [&report.selector, "BM25", "all skills"].map(str::to_owned),
            rows: measured([
                row("Recall", Unit::Share, |it| it.recall),
                row("Precision", Unit::Share, |it| it.precision),
                row("F1", Unit::Share, |it| it.f1),
                row("Shortlist recall", Unit::Share, |it| it.shortlist_recall),
                row("Maintainers' picks", Unit::Share, |it| it.maintainer_recall),
                row("Skills, mean", Unit::Mean, |it| it.selected),
                row("Workflow skills, mean", Unit::Mean, |it| it.workflow_skills),
                row("Request tokens, median", Unit::Count, |it| it.request_tokens),
                row("Section tokens, median", Unit::Count, |it| it.section_tokens),
                row("Tokens saved, median", Unit::Count, |it| it.tokens_saved),
                row("Time in ms, median", Unit::Count, |it| it.milliseconds),
            ]),
        }
    }

    pub fn of_search(report: &SearchReport) -> Self {
        let hits = |label, pick: fn(&Hits) -> Figure| {
            Row::new(
                label,
                Unit::Share,
                &report.figures,
                pick,
                [pick(&report.bm25.all), pick(&report.bm25_with_bodies.all)],
            )
        };
        let hints = |label, halves| Row::new(label, Unit::Percent, halves, |figure: &Figure| *figure, [None, None]);
        let (scored, all) = (report.queries.len(), report.queries.len() + report.unservable.len());
        let queries = if scored == all { thousands(all) } else { format!("{scored} of {all}") };
        let (prompts, skills) = (counted(report.ordinary_prompts, "ordinary prompt"), counted(report.skills, "skill"));
        Self {
            title: "Search and hints",
            subtitle: format!(
                "{queries} {}, {prompts}; {skills} in {}",
                if all == 1 { "query" } else { "queries" },
                report.library
            ),
            contenders: ["skillsift", "BM25", "BM25 + body"].map(str::to_owned),
            rows: measured([
                hits("Keywords, Hit@1", |it| it.keywords_hit1),
                hits("Keywords, Hit@5", |it| it.keywords_hit5),
                hits("Task, Hit@1", |it| it.task_hit1),
                hits("Task, Hit@5", |it| it.task_hit5),
                hints("Tasks hinted right", &report.right_hints),
                hints("Ordinary prompts hinted", &report.needless_hints),
            ]),
        }
    }

    pub fn header(&self) -> [String; 7] {
        let [subject, first, second] = &self.contenders;
        ["", subject, "95% interval", "tuning", "held out", first, second].map(str::to_owned)
    }
}

impl Row {
    fn new<T>(
        label: &'static str,
        unit: Unit,
        own: &Halves<T>,
        pick: fn(&T) -> Figure,
        baselines: [Figure; 2],
    ) -> Self {
        let figures = [pick(&own.all), baselines[0], baselines[1]];
        Self { label, unit, figures, halves: [pick(&own.tuning), pick(&own.held_out)] }
    }

    /// Under [`Table::header`].
    pub fn cells(&self) -> [String; 7] {
        let value = |figure: Figure| figure.map_or("–".to_owned(), |it| self.unit.show(it.value));
        let interval = self.figures[0].map(|it| format!("{}–{}", self.unit.show(it.low), self.unit.show(it.high)));
        let ([own, first, second], [tuning, held_out]) = (self.figures.map(value), self.halves.map(value));
        [self.label.to_owned(), own, interval.unwrap_or_default(), tuning, held_out, first, second]
    }
}

fn measured(rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    rows.into_iter().filter(|row| row.figures.iter().any(Option::is_some)).collect()
}

/// `5 needs missed: 1 by the summary, 4 by the model`.
pub fn losses(report: &SelectionReport) -> Option<String> {
    let mut stages: Vec<_> = report.cases.iter().flat_map(|case| &case.misses).map(|miss| miss.stage).collect();
    stages.sort();
    let parts: Vec<String> =
        stages.chunk_by(PartialEq::eq).map(|it| format!("{} by the {}", it.len(), it[0].label())).collect();
    (!stages.is_empty()).then(|| format!("{} missed: {}", counted(stages.len(), "need"), parts.join(", ")))
}
