//! Every sentence, table and JSON shape. Nothing here decides anything.

pub mod choice;
pub mod doctor;
pub mod edit;
pub mod for_model;
pub mod list;
pub mod notices;
pub mod output;
pub mod picker;
pub mod reading;
pub mod reasons;
pub mod setup;
pub mod sharing;
pub mod status;
mod table;
pub mod usage;
pub mod why;
