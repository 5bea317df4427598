//! Scores the product's pipeline against labelled cases. Holds no selection logic; `docs/evaluation.md` has the method.

mod batch;
mod bm25;
mod cache;
mod dataset;
mod jsonl;
mod library;
mod report;
mod score;
mod search;
mod selector;
mod statistics;
mod thresholds;
mod trial;
pub mod view;

pub use batch::{Answers, export};
pub use cache::Cache;
pub use dataset::Dataset;
pub use library::Library;
pub use report::{Report, SelectionReport};
pub use search::SearchReport;
pub use selector::Selector;
pub use thresholds::Thresholds;
pub use trial::{Project, Trial};

/// Short enough for a file name or a batch's `custom_id`, and the same on every machine.
fn fingerprint(value: &serde_json::Value) -> String {
    use sha2::{Digest, Sha256};
    crate::text::hex(&Sha256::digest(value.to_string())[..10])
}
