//! An evaluation's results, as `--json` prints them.

use serde::Serialize;

use super::reach::ReachReport;
use super::search::SearchReport;
use super::selection::SelectionReport;
use super::tasks::TasksReport;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EvalReport {
    pub dataset: String,
    pub selection: Option<SelectionReport>,
    pub tasks: Option<TasksReport>,
    pub reach: Option<ReachReport>,
    pub search: Option<SearchReport>,
    /// Why the run fails: cases and tasks without a score, and thresholds that were missed.
    pub failures: Vec<String>,
}
