//! A report for people: the same tables in the terminal and on a page.

mod chart;
mod html;
mod tables;
mod terminal;

pub use html::page;
pub use terminal::text;

/// Text from skills, projects and models stays text, in elements and in quoted attributes.
fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&crate::text::inert(text)).into_owned()
}
