//! Limits that turn an evaluation into a gate.

use super::Report;
use super::score::Figures;
use super::statistics::Figure;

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
}

impl Thresholds {
    /// One line for each figure that misses its limit. One that was not measured misses it too.
    pub fn missed_by(&self, report: &Report) -> Vec<String> {
        let selection = |pick: fn(&Figures) -> Figure| pick(&report.selection.as_ref()?.figures.all);
        let search = report.search.as_ref();
        let hits = search.map(|search| &search.figures.all);
        let (hit1, hit5) = hits.map(|it| ((it.keywords_hit1, it.task_hit1), (it.keywords_hit5, it.task_hit5))).unzip();
        let (hit1, hit5) =
            (worse_form("Hit@1", hit1.unwrap_or_default()), worse_form("Hit@5", hit5.unwrap_or_default()));
        let tokens = |limit: Option<u32>| limit.map(f64::from);
        let checks = [
            ("--min-recall", self.min_recall, "Recall", selection(|it| it.recall)),
            ("--min-precision", self.min_precision, "Precision", selection(|it| it.precision)),
            ("--min-f1", self.min_f1, "F1", selection(|it| it.f1)),
            (
                "--min-shortlist-recall",
                self.min_shortlist_recall,
                "Shortlist recall",
                selection(|it| it.shortlist_recall),
            ),
            (
                "--max-request-tokens",
                tokens(self.max_request_tokens),
                "The median request",
                selection(|it| it.request_tokens),
            ),
            (
                "--max-section-tokens",
                tokens(self.max_section_tokens),
                "The median section",
                selection(|it| it.section_tokens),
            ),
            ("--min-hit1", self.min_hit1, &hit1.0, hit1.1),
            ("--min-hit5", self.min_hit5, &hit5.0, hit5.1),
            (
                "--min-right-hints",
                self.min_right_hints,
                "The share of right hints",
                search.and_then(|it| it.right_hints.all),
            ),
            (
                "--max-needless-hints",
                self.max_needless_hints,
                "The share of needless hints",
                search.and_then(|it| it.needless_hints.all),
            ),
        ];
        checks.into_iter().filter_map(|(flag, limit, name, figure)| check(flag, limit?, name, figure)).collect()
    }
}

fn check(flag: &str, limit: f64, name: &str, figure: Figure) -> Option<String> {
    let Some(figure) = figure else { return Some(format!("{name} was not measured, so {flag} {limit} is not met")) };
    // An F1 of exactly 0.8 may be computed as 0.7999….
    let value = (figure.value * 1e4).round() / 1e4;
    let (is_missed, side) = if flag.starts_with("--min") { (value < limit, "below") } else { (value > limit, "above") };
    is_missed.then(|| format!("{name} is {value}, {side} {flag} {limit}"))
}

/// A dataset may have only one form of query.
fn worse_form(name: &str, (keywords, task): (Figure, Figure)) -> (String, Figure) {
    let measured = [("keywords", keywords), ("tasks", task)].into_iter().filter_map(|(form, it)| Some((form, it?)));
    let worse = measured.min_by(|a, b| a.1.value.total_cmp(&b.1.value));
    worse.map_or((name.to_owned(), None), |(form, figure)| (format!("{name} for {form}"), Some(figure)))
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("must be a number from 0 to 1, such as 0.85")
}
