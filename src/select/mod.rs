//! Asks a model to choose, and reads its answer. Touches no files.

pub mod request;
