//! Which figures are shown, under which names and to how many digits.

use crate::eval::reach::{ReachFigures, ReachReport};
use crate::eval::report::EvalReport;
use crate::eval::score::SelectionFigures;
use crate::eval::search::{SearchFigures, SearchReport};
use crate::eval::selection::SelectionReport;
use crate::eval::statistics::{Figure, Halves};
use crate::eval::tasks::{TaskFigures, TasksReport};
use crate::text::{counted, thousands};

pub struct FigureTable {
    pub title: &'static str,
    pub subtitle: String,
    /// What is measured, then its baselines.
    pub contenders: Vec<String>,
    pub rows: Vec<FigureRow>,
}

pub struct FigureRow {
    pub label: &'static str,
    pub unit: FigureUnit,
    /// A figure for each contender.
    pub figures: Vec<Figure>,
    halves: [Figure; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum FigureUnit {
    Share,
    Percent,
    Mean,
    Count,
}

impl FigureUnit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Share => format!("{value:.2}"),
            Self::Percent => format!("{:.1}%", value * 100.0),
            Self::Mean if value < 100.0 => format!("{value:.1}"),
            Self::Mean | Self::Count => thousands(value.round() as usize),
        }
    }
}

impl FigureTable {
    /// A table for each part of the report.
    pub fn all_of(report: &EvalReport) -> Vec<Self> {
        let tables = [
            report.selection.as_ref().map(Self::of_selection),
            report.tasks.as_ref().map(Self::of_tasks),
            report.reach.as_ref().map(Self::of_reach),
            report.search.as_ref().map(Self::of_search),
        ];
        tables.into_iter().flatten().collect()
    }

    fn of_selection(report: &SelectionReport) -> Self {
        let row = |label, unit, pick: fn(&SelectionFigures) -> Figure| {
            FigureRow::new(label, unit, &report.figures, pick, [pick(&report.bm25.all), pick(&report.all_skills.all)])
        };
        let needs = report.cases.iter().map(|case| case.counts.needs).sum();
        let uncounted = match report.cases.iter().map(|case| case.unservable.len()).sum() {
            0 => String::new(),
            count => format!(", not counting {} that name no skill of the library", thousands(count)),
        };
        let (cases, needs) = (counted(report.cases.len(), "case"), counted(needs, "need"));
        let picks = match report.cases.iter().map(|case| case.counts.maintainer_picks).sum() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "pick")),
        };
        let cases = if report.unscored.is_empty() {
            cases
        } else {
            format!("{cases} ({} more not scored)", report.unscored.len())
        };
        Self {
            title: "Selection",
            subtitle: format!(
                "{cases} with {needs}{picks}{uncounted}; {} in {}",
                counted(report.skills, "skill"),
                report.library
            ),
            contenders: [&report.selector, "BM25", "all skills"].map(str::to_owned).into(),
            rows: measured([
                row("Recall", FigureUnit::Share, |it| it.recall),
                row("Precision", FigureUnit::Share, |it| it.precision),
                row("F1", FigureUnit::Share, |it| it.f1),
                row("Shortlist recall", FigureUnit::Share, |it| it.shortlist_recall),
                row("Needs in view", FigureUnit::Share, |it| it.needs_in_view),
                row("Picks listed", FigureUnit::Share, |it| it.maintainer_recall),
                row("Picks in view", FigureUnit::Share, |it| it.picks_in_view),
                row("Skills, mean", FigureUnit::Mean, |it| it.selected),
                row("Names, mean", FigureUnit::Mean, |it| it.named),
                row("Workflow skills, mean", FigureUnit::Mean, |it| it.workflow_skills),
                row("Request tokens, median", FigureUnit::Count, |it| it.request_tokens),
                row("Section tokens, median", FigureUnit::Count, |it| it.section_tokens),
                row("Tokens saved, median", FigureUnit::Count, |it| it.tokens_saved),
                row("Time in ms, median", FigureUnit::Count, |it| it.milliseconds),
            ]),
        }
    }

    fn of_tasks(report: &TasksReport) -> Self {
        let row = |label, unit, pick: fn(&TaskFigures) -> Figure| {
            FigureRow::new(label, unit, &report.figures, pick, [pick(&report.bm25.all)])
        };
        let mut subtitle = kinds_of_tasks(report.tasks.iter().map(|task| &task.skills));
        if !report.unservable.is_empty() {
            subtitle += &format!(", not counting {} that name no skill of the library", report.unservable.len());
        }
        Self {
            title: "Tasks in their projects",
            subtitle,
            contenders: ["skillsift", "BM25"].map(str::to_owned).into(),
            rows: measured([
                row("Skill listed", FigureUnit::Share, |it| it.listed),
                row("Skill in view", FigureUnit::Share, |it| it.in_view),
                row("Keywords, Hit@1", FigureUnit::Share, |it| it.keywords_hit1),
                row("Keywords, Hit@5", FigureUnit::Share, |it| it.keywords_hit5),
                row("Another stack first", FigureUnit::Percent, |it| it.other_stack_first),
                row("Unlisted skill hinted", FigureUnit::Percent, |it| it.right_hints),
                row("Only wrong hints", FigureUnit::Percent, |it| it.wrong_hints),
                row("Ordinary tasks hinted", FigureUnit::Percent, |it| it.needless_hints),
            ]),
        }
    }

    fn of_reach(report: &ReachReport) -> Self {
        let row = |label, unit, pick: fn(&ReachFigures) -> Figure| {
            FigureRow::new(label, unit, &report.figures, pick, [pick(&report.all_skills.all)])
        };
        let tasks = kinds_of_tasks(report.tasks.iter().map(|task| &task.skills));
        let mut subtitle = format!("{tasks}; played by {}", report.model);
        for (side, figures) in [("skillsift", &report.figures.all), ("all skills", &report.all_skills.all)] {
            let causes = [(figures.too_long, "too long for the model"), (figures.unusable_replies, "no usable reply")];
            for (count, cause) in causes.into_iter().filter(|(count, _)| *count > 0) {
                subtitle += &format!("; with {side}, {} not reached: {cause}", counted(count, "task"));
            }
        }
        Self {
            title: "Reach",
            subtitle,
            contenders: ["skillsift", "all skills"].map(str::to_owned).into(),
            rows: measured([
                row("Skill reached", FigureUnit::Share, |it| it.reached),
                row("Wrong stack read", FigureUnit::Share, |it| it.wrong_stack_reads),
                row("Searched", FigureUnit::Share, |it| it.searches),
                row("Needless read", FigureUnit::Share, |it| it.needless_reads),
                row("Needless search", FigureUnit::Share, |it| it.needless_searches),
                row("Tokens sent, mean", FigureUnit::Count, |it| it.tokens),
            ]),
        }
    }

    fn of_search(report: &SearchReport) -> Self {
        let hits = |label, pick: fn(&SearchFigures) -> Figure| {
            FigureRow::new(
                label,
                FigureUnit::Share,
                &report.figures,
                pick,
                [pick(&report.bm25.all), pick(&report.bm25_with_bodies.all)],
            )
        };
        let hints =
            |label, halves| FigureRow::new(label, FigureUnit::Percent, halves, |figure: &Figure| *figure, [None, None]);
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
            contenders: ["skillsift", "BM25", "BM25 + body"].map(str::to_owned).into(),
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

    pub fn header(&self) -> Vec<String> {
        let own = ["", &self.contenders[0], "95% interval", "tuning", "held out"].map(str::to_owned);
        [&own, &self.contenders[1..]].concat()
    }
}

impl FigureRow {
    fn new<T>(
        label: &'static str,
        unit: FigureUnit,
        own: &Halves<T>,
        pick: fn(&T) -> Figure,
        baselines: impl IntoIterator<Item = Figure>,
    ) -> Self {
        let figures = [pick(&own.all)].into_iter().chain(baselines).collect();
        Self { label, unit, figures, halves: [pick(&own.tuning), pick(&own.held_out)] }
    }

    /// The cells under [`FigureTable::header`].
    pub fn cells(&self) -> Vec<String> {
        let value = |figure: Figure| figure.map_or("–".to_owned(), |it| self.unit.show(it.value));
        let interval = self.figures[0].map(|it| format!("{}–{}", self.unit.show(it.low), self.unit.show(it.high)));
        let [tuning, held_out] = self.halves.map(value);
        let own = [self.label.to_owned(), value(self.figures[0]), interval.unwrap_or_default(), tuning, held_out];
        own.into_iter().chain(self.figures[1..].iter().copied().map(value)).collect()
    }
}

/// Counts the tasks that need a skill and the ordinary ones, given each task's right skills.
fn kinds_of_tasks<'a>(skills: impl Iterator<Item = &'a Vec<String>>) -> String {
    let (ordinary, needing): (Vec<_>, Vec<_>) = skills.partition(|skills| skills.is_empty());
    format!("{} with a right skill, {}", counted(needing.len(), "task"), counted(ordinary.len(), "ordinary task"))
}

fn measured(rows: impl IntoIterator<Item = FigureRow>) -> Vec<FigureRow> {
    rows.into_iter().filter(|row| row.figures.iter().any(Option::is_some)).collect()
}

/// Sums up the misses, as in "5 needs missed: 1 by the summary, 4 by the model".
pub fn losses(report: &SelectionReport) -> Option<String> {
    let mut stages: Vec<_> = report.cases.iter().flat_map(|case| &case.misses).map(|miss| miss.stage).collect();
    stages.sort();
    let parts: Vec<String> =
        stages.chunk_by(PartialEq::eq).map(|it| format!("{} by the {}", it.len(), it[0].label())).collect();
    (!stages.is_empty()).then(|| format!("{} missed: {}", counted(stages.len(), "need"), parts.join(", ")))
}
