//! Asks a language model for text. Knows nothing of skills.

mod call;
mod completion;
mod error;
mod key;
mod openai;
mod parameters;
pub mod program;
mod transport;
mod waiting;

pub use call::{Answer, MAX_REPLY_BYTES, Model, Prompt, Reply, oversized_reply};
pub use completion::parse_completion;
pub use error::ModelError;
pub use openai::OpenAi;
pub use waiting::{block_on, complete_patiently};
