//! Which model the command line means. A key in the environment never by itself causes a request.

use std::env;

use super::args::ModelArgs;
use crate::engine::context::Engine;
use crate::error::Result;
use crate::model::{Model, OpenAi};

const OPENAI_URL: &str = "https://api.openai.com/v1";

impl ModelArgs {
    /// The model given with `--model`.
    pub fn named(&self) -> Result<Option<Box<dyn Model>>> {
        let Some(id) = &self.model else { return Ok(None) };
        Ok(Some(Box::new(OpenAi::new(&self.server(), &env::var("OPENAI_API_KEY").unwrap_or_default(), id)?)))
    }

    /// That model's base URL.
    pub fn server(&self) -> String {
        let from_env = env::var("OPENAI_BASE_URL").ok().filter(|url| !url.trim().is_empty());
        self.base_url.clone().or(from_env).unwrap_or_else(|| OPENAI_URL.to_owned())
    }

    /// The model given with `--model`, else the agent's default model, else none.
    pub fn resolve(&self, engine: &Engine) -> Result<Option<Box<dyn Model>>> {
        if self.local || self.model.is_some() {
            return self.named();
        }
        Ok(engine.agent.default_model(&engine.places))
    }
}
