//! One choice: the request, the answer, and trying again. Touches no file.

pub mod answer;
pub mod job;
pub mod request;
