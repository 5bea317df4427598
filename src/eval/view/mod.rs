//! A report for people: the same tables in the terminal and on a page.

mod chart;
mod escape;
pub mod html;
mod tables;
pub mod terminal;
