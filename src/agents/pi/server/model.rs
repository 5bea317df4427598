//! The model of the Pi session that started this process. Pi makes the call, so no key leaves it.

use std::sync::Arc;

use serde_json::json;

use super::peer::Peer;
use super::wire::{ActiveModel, ModelCall};
use crate::agents::pi::reply::{self, known};
use crate::model::{Answer, Model, ModelError, Prompt, Reply};

/// Pi keeps this many tokens of the window back, and cuts the reply's limit to what is left, down to one token.
const PI_MARGIN: usize = 4_096;
/// What providers call the limit on a reply.
const LIMIT_NAMES: [&str; 4] = ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"];

pub struct SessionModel {
    pub active: ActiveModel,
    pub peer: Arc<Peer>,
}

impl Model for SessionModel {
    fn name(&self) -> String {
        self.active.id.clone()
    }

    fn window(&self) -> Option<usize> {
        // Where the margin leaves too little for any request, Pi cannot use the model for its own work either.
        known(self.active.context_window).map(|all| if all >= PI_MARGIN * 3 / 2 { all - PI_MARGIN } else { all })
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        let max_tokens = prompt.max_reply_tokens.min(known(self.active.max_tokens).unwrap_or(usize::MAX));
        Box::pin(async move {
            match self.call(prompt, Some(max_tokens)).await {
                // Pi's own limit is the one that its agent runs with, so the provider takes it.
                Err(ModelError::Final(error)) if LIMIT_NAMES.iter().any(|name| error.cause.contains(name)) => {
                    self.call(prompt, None).await
                }
                settled => settled,
            }
        })
    }
}

impl SessionModel {
    async fn call(&self, prompt: &Prompt, max_tokens: Option<usize>) -> Result<Reply, ModelError> {
        let params = json!(ModelCall { system: &prompt.system, user: &prompt.user, max_tokens });
        let message = self.peer.clone().call("model", params).await;
        reply::parse(&message.map_err(|said| ModelError::from_text(&said))?)
    }
}
