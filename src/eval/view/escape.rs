//! Keeps text from skills, projects and models from becoming markup.

/// The result is safe in elements and in quoted attributes.
pub fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&crate::text::inert(text)).into_owned()
}
