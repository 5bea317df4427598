//! Limits that turn an evaluation into a gate.

use super::reach::ReachFigures;
use super::report::EvalReport;
use super::score::SelectionFigures;
use super::statistics::Figure;
use super::tasks::TaskFigures;

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Thresholds, over both halves; missing one exits with 1")]
pub struct Thresholds {
    /// The least recall, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_recall: Option<f64>,
    /// The least precision
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_precision: Option<f64>,
    /// The least F1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_f1: Option<f64>,
    /// The least shortlist recall
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_shortlist_recall: Option<f64>,
    /// The most tokens in the median selection request
    #[arg(long, value_name = "N")]
    max_request_tokens: Option<u32>,
    /// The most tokens in the median skills section
    #[arg(long, value_name = "N")]
    max_section_tokens: Option<u32>,
    /// The least Hit@1, for keywords and for tasks
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_hit1: Option<f64>,
    /// The least Hit@5, for keywords and for tasks
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_hit5: Option<f64>,
    /// The least share of tasks with a right hint
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_right_hints: Option<f64>,
    /// The greatest share of ordinary prompts with a hint
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_needless_hints: Option<f64>,
    /// The least share of maintainers' picks that are listed or named
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_picks_in_view: Option<f64>,
    /// The least share of tasks whose skill is listed or named
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_tasks_in_view: Option<f64>,
    /// The least Hit@1 of keyword search in a project
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_project_hit1: Option<f64>,
    /// The least Hit@5 of keyword search in a project
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_project_hit5: Option<f64>,
    /// The greatest share of those searches with another stack's skill first
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_other_stack_first: Option<f64>,
    /// The least share of tasks in a project with a right hint
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_project_hints: Option<f64>,
    /// The greatest share of tasks in a project with only wrong hints
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_wrong_hints: Option<f64>,
    /// The least share of tasks whose skill the model reads, with --reach
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_reached: Option<f64>,
    /// The greatest share of tasks for which it reads another stack's skill
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_wrong_stack_reads: Option<f64>,
    /// The greatest share of ordinary tasks for which it reads a skill
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_needless_reads: Option<f64>,
    /// The greatest share of ordinary tasks for which it searches
    #[arg(long, value_name = "SHARE", value_parser = share)]
    max_needless_searches: Option<f64>,
}

impl Thresholds {
    /// One line for each figure that misses its limit. One that was not measured misses it too.
    pub fn missed_by(&self, report: &EvalReport) -> Vec<String> {
        let selection = |pick: fn(&SelectionFigures) -> Figure| pick(&report.selection.as_ref()?.figures.all);
        let search = report.search.as_ref();
        let hits = search.map(|search| &search.figures.all);
        let (hit1, hit5) = hits.map(|it| ((it.keywords_hit1, it.task_hit1), (it.keywords_hit5, it.task_hit5))).unzip();
        let (hit1, hit5) =
            (worse_form("Hit@1", hit1.unwrap_or_default()), worse_form("Hit@5", hit5.unwrap_or_default()));
        let tasks = |pick: fn(&TaskFigures) -> Figure| pick(&report.tasks.as_ref()?.figures.all);
        let reach = |pick: fn(&ReachFigures) -> Figure| pick(&report.reach.as_ref()?.figures.all);
        let at_least = |flag, limit: Option<f64>, name, figure| check(flag, limit?, name, figure, (f64::lt, "below"));
        let at_most = |flag, limit: Option<f64>, name, figure| check(flag, limit?, name, figure, (f64::gt, "above"));
        #[rustfmt::skip]
        let missed = [
            at_least("--min-recall", self.min_recall, "Recall", selection(|it| it.recall)),
            at_least("--min-precision", self.min_precision, "Precision", selection(|it| it.precision)),
            at_least("--min-f1", self.min_f1, "F1", selection(|it| it.f1)),
            at_least("--min-shortlist-recall", self.min_shortlist_recall, "Shortlist recall", selection(|it| it.shortlist_recall)),
            at_most("--max-request-tokens", self.max_request_tokens.map(f64::from), "The median request", selection(|it| it.request_tokens)),
            at_most("--max-section-tokens", self.max_section_tokens.map(f64::from), "The median section", selection(|it| it.section_tokens)),
            at_least("--min-hit1", self.min_hit1, &hit1.0, hit1.1),
            at_least("--min-hit5", self.min_hit5, &hit5.0, hit5.1),
            at_least("--min-right-hints", self.min_right_hints, "The share of right hints", search.and_then(|it| it.right_hints.all)),
            at_most("--max-needless-hints", self.max_needless_hints, "The share of needless hints", search.and_then(|it| it.needless_hints.all)),
            at_least("--min-picks-in-view", self.min_picks_in_view, "Picks listed or named", selection(|it| it.picks_in_view)),
            at_least("--min-tasks-in-view", self.min_tasks_in_view, "Tasks listed or named", tasks(|it| it.in_view)),
            at_least("--min-project-hit1", self.min_project_hit1, "Hit@1 in a project", tasks(|it| it.keywords_hit1)),
            at_least("--min-project-hit5", self.min_project_hit5, "Hit@5 in a project", tasks(|it| it.keywords_hit5)),
            at_most("--max-other-stack-first", self.max_other_stack_first, "Another stack first", tasks(|it| it.other_stack_first)),
            at_least("--min-project-hints", self.min_project_hints, "Right hints in a project", tasks(|it| it.right_hints)),
            at_most("--max-wrong-hints", self.max_wrong_hints, "Wrong hints in a project", tasks(|it| it.wrong_hints)),
            at_least("--min-reached", self.min_reached, "Skills reached", reach(|it| it.reached)),
            at_most("--max-wrong-stack-reads", self.max_wrong_stack_reads, "Wrong-stack reads", reach(|it| it.wrong_stack_reads)),
            at_most("--max-needless-reads", self.max_needless_reads, "Needless reads", reach(|it| it.needless_reads)),
            at_most("--max-needless-searches", self.max_needless_searches, "Needless searches", reach(|it| it.needless_searches)),
        ];
        missed.into_iter().flatten().collect()
    }
}

/// The comparison by which a value misses its limit, and the word for it.
type WrongSide = (fn(&f64, &f64) -> bool, &'static str);

fn check(flag: &str, limit: f64, name: &str, figure: Figure, (misses, side): WrongSide) -> Option<String> {
    let Some(figure) = figure else { return Some(format!("{name} was not measured, so {flag} {limit} is not met")) };
    // An F1 of exactly 0.8 may be computed as 0.7999….
    let value = (figure.value * 1e4).round() / 1e4;
    misses(&value, &limit).then(|| format!("{name} is {value}, {side} {flag} {limit}"))
}

/// The lower of the figures for keywords and for tasks, of which a dataset may have only one.
fn worse_form(name: &str, (keywords, task): (Figure, Figure)) -> (String, Figure) {
    let measured = [("keywords", keywords), ("tasks", task)].into_iter().filter_map(|(form, it)| Some((form, it?)));
    let worse = measured.min_by(|a, b| a.1.value.total_cmp(&b.1.value));
    worse.map_or((name.to_owned(), None), |(form, figure)| (format!("{name} for {form}"), Some(figure)))
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("must be a number from 0 to 1, such as 0.85")
}
