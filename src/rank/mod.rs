//! Scores skills against a project or a query. Does no I/O.

pub mod terms;
