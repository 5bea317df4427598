//! The request for a chat completion, and which of its parameters to leave out for a server that refuses it.

use std::collections::BTreeSet;

use async_openai::types::chat::{
    ChatCompletionRequestSystemMessage, ChatCompletionRequestUserMessage, CreateChatCompletionRequest, ResponseFormat,
    ResponseFormatJsonSchema,
};

use super::call::Prompt;

/// A part of the request that some servers refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Parameter {
    MaxTokens,
    /// The newer name of the limit, which fewer servers know.
    MaxCompletionTokens,
    Temperature,
    Schema,
}

/// The words by which a refusal names each parameter.
const NAMES: [(Parameter, &[&str]); 4] = [
    (Parameter::MaxTokens, &["max_tokens"]),
    (Parameter::MaxCompletionTokens, &["max_completion_tokens"]),
    (Parameter::Temperature, &["temperature"]),
    (Parameter::Schema, &["response_format", "schema", "grammar", "structured output", "json mode"]),
];

/// Which parameters a server gets. At first it gets all.
#[derive(Debug, Clone, Default)]
pub struct Parameters {
    left_out: BTreeSet<Parameter>,
}

impl Parameters {
    pub fn request(&self, model: &str, prompt: &Prompt) -> CreateChatCompletionRequest {
        let limit = u32::try_from(prompt.max_reply_tokens).unwrap_or(u32::MAX);
        // Without `strict`, OpenAI takes the schema as advice.
        let (name, schema) = ("answer".to_owned(), prompt.schema.clone());
        let json_schema = ResponseFormatJsonSchema { name, schema, strict: Some(true), description: None };
        #[expect(deprecated, reason = "many servers know the limit only as max_tokens")]
        CreateChatCompletionRequest {
            model: model.to_owned(),
            messages: vec![
                ChatCompletionRequestSystemMessage::from(prompt.system.as_str()).into(),
                ChatCompletionRequestUserMessage::from(prompt.user.as_str()).into(),
            ],
            stream: Some(false),
            max_tokens: self.sends(Parameter::MaxTokens).then_some(limit),
            max_completion_tokens: self.sends(Parameter::MaxCompletionTokens).then_some(limit),
            temperature: self.sends(Parameter::Temperature).then_some(0.0),
            response_format: self.sends(Parameter::Schema).then_some(ResponseFormat::JsonSchema { json_schema }),
            ..CreateChatCompletionRequest::default()
        }
    }

    /// Leaves out a parameter that the refusal names, and returns whether the request changed.
    ///
    /// If it names none and `may_guess`, the schema is left out, since it is what the fewest servers know.
    pub fn yield_to(&mut self, refusal: &str, may_guess: bool) -> bool {
        let refusal = refusal.to_lowercase();
        let named = NAMES.iter().filter(|(_, words)| words.iter().any(|word| refusal.contains(word)));
        let mut named = named.map(|(parameter, _)| *parameter).peekable();
        if named.peek().is_none() {
            return may_guess && self.leave_out_schema();
        }
        named.find(|parameter| self.sends(*parameter)).is_some_and(|parameter| self.left_out.insert(parameter))
    }

    /// Returns whether the request changed.
    pub fn leave_out_schema(&mut self) -> bool {
        self.left_out.insert(Parameter::Schema)
    }

    fn sends(&self, parameter: Parameter) -> bool {
        let is_spare = parameter == Parameter::MaxCompletionTokens && self.sends(Parameter::MaxTokens);
        !is_spare && !self.left_out.contains(&parameter)
    }
}
