//! Scores the engine's answers against labelled projects, tasks and queries. `docs/evaluation.md` has the method.

pub mod answerer;
pub mod batch;
mod bm25;
pub mod cache;
mod conversation;
pub mod dataset;
mod jsonl;
pub mod library;
pub mod own_labels;
pub mod reach;
pub mod report;
mod score;
pub mod search;
pub mod selection;
mod statistics;
pub mod tasks;
pub mod thresholds;
pub mod trial;
pub mod view;
