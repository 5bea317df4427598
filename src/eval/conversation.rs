//! Has a model play an agent's first turns for one task, with tools that the prompt describes.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::answerer::{Answerer, Unanswered};
use super::tasks::TaskSession;
use crate::choose::job::tokens_read_if_cut;
use crate::engine::search;
use crate::model::Prompt;
use crate::policy::section::{ListFormat, Section};
use crate::present::for_model;
use crate::skills::Skill;
use crate::tokens;

const INSTRUCTIONS: &str = include_str!("../../prompts/eval-agent.md");
const SEARCH_TOOL: &str = include_str!("../../prompts/eval-search.md");
const LAST_TURN: &str = include_str!("../../prompts/eval-last-turn.md");

const MAX_SEARCHES: usize = 2;
/// Without a limit, a model could reach every skill by reading them all.
const MAX_READS_IN_A_TURN: usize = 3;
/// This leaves a model room to think, and fits a small window.
const MAX_REPLY_TOKENS: usize = 1_500;
/// How many of a reply's last opening braces are tried as the start of its JSON.
const MAX_BRACES_TRIED: usize = 50;

/// What an agent tells its model before any task.
pub struct AgentBriefing<'a> {
    /// The word for this side in the ids of requests.
    id: &'static str,
    system: String,
    system_tokens: usize,
    in_view: Vec<&'a Skill>,
    offers_search: bool,
}

/// What the model did for one task.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    pub read: Vec<String>,
    pub searches: Vec<String>,
    /// The tokens of all its requests together.
    pub tokens: usize,
    pub breakdown: Option<Breakdown>,
}

/// Why a conversation ended before the model had decided.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Breakdown {
    TooLong,
    UnusableReply,
}

/// What a reply asks for.
#[derive(Debug, PartialEq, Deserialize)]
struct ToolCalls {
    read: Option<Vec<String>>,
    search: Option<String>,
}

impl<'a> AgentBriefing<'a> {
    pub fn new(id: &'static str, format: &dyn ListFormat, section: &Section<'a>, offers_search: bool) -> Self {
        let instructions = INSTRUCTIONS.replace("{max_reads}", &MAX_READS_IN_A_TURN.to_string());
        let mut system = format!("{}\n\n{instructions}", format.render(section));
        if offers_search {
            let tool = for_model::search_tool(format.opening());
            system += &format!(
                "\n{}",
                SEARCH_TOOL.replace("{description}", tool["description"].as_str().unwrap_or_default())
            );
        }
        let in_view = [&section.listed[..], &section.named].concat();
        Self { id, system_tokens: tokens::count(&system), system, in_view, offers_search }
    }

    /// Asks until the model stops searching. It can read only the skills that it has been shown.
    pub async fn converse(
        &self,
        answerer: &Answerer<'_>,
        session: &TaskSession<'a>,
        hints: &[&'a Skill],
    ) -> Result<Conversation, Unanswered> {
        let TaskSession { task, trial, state, .. } = session;
        // A task's own id might tell which kind of task it is.
        let subject = format!("{}.{}", task.project, self.id);
        let opening = trial.engine.agent.opening();
        let mut user = tagged("project", &trial.request.project) + &tagged("message", &task.task);
        user.extend(for_model::hint(hints, opening).map(|hint| tagged("note", &hint)));
        let (mut shown, mut conversation) = ([&self.in_view, hints].concat(), Conversation::default());
        loop {
            let sent = self.system_tokens + tokens::count(&user);
            conversation.tokens += sent;
            let reply = answerer.reply(&subject, &self.prompt(&user)).await?;
            let Some(reply) = reply.filter(|reply| tokens_read_if_cut(reply, sent).is_none()) else {
                return Ok(Conversation { breakdown: Some(Breakdown::TooLong), ..conversation });
            };
            let Some(calls) = tool_calls(&reply.text).filter(|_| !reply.cut_off) else {
                return Ok(Conversation { breakdown: Some(Breakdown::UnusableReply), ..conversation });
            };
            for typed in calls.read.iter().flatten().take(MAX_READS_IN_A_TURN).map(|typed| typed.trim()) {
                let meant = shown
                    .iter()
                    .find(|skill| skill.name == typed || skill.call_name() == typed || skill.path == Path::new(typed));
                let is_new = |name: &String| !conversation.read.contains(name);
                conversation.read.extend(meant.map(|skill| skill.name.clone()).filter(is_new));
            }
            let may_search = self.offers_search && conversation.searches.len() < MAX_SEARCHES;
            let Some(query) = calls.search.filter(|query| may_search && !query.trim().is_empty()) else {
                return Ok(conversation);
            };
            let found = search::for_model(trial.engine, state, &query);
            user += &tagged("your_search", &for_model::inline(&query));
            user += &tagged("results", &for_model::search_results(&found, opening));
            shown.extend(found);
            conversation.searches.push(query);
            if conversation.searches.len() == MAX_SEARCHES {
                user += LAST_TURN;
            }
        }
    }

    fn prompt(&self, user: &str) -> Prompt {
        let mut properties = json!({ "read": { "type": "array", "items": { "type": "string" } } });
        if self.offers_search {
            properties["search"] = json!({ "type": "string" });
        }
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
        let schema: Value =
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
        Prompt { system: self.system.clone(), user: user.to_owned(), max_reply_tokens: MAX_REPLY_TOKENS, schema }
    }
}

/// The last object in a reply that has `read` or `search`. Any thinking and any draft come before it.
fn tool_calls(reply: &str) -> Option<ToolCalls> {
    let parse = |(at, _)| serde_json::Deserializer::from_str(&reply[at..]).into_iter::<ToolCalls>().next()?.ok();
    reply
        .rmatch_indices('{')
        .take(MAX_BRACES_TRIED)
        .filter_map(parse)
        .find(|it| it.read.is_some() || it.search.is_some())
}

fn tagged(tag: &str, text: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>\n", text.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_object_with_a_tool_is_the_reply() {
        let reply = "<think>{\"read\":[\"draft\"]}</think>```json\n{\"search\":\"a {b}\"}\n``` {\"note\":1}";
        assert_eq!(tool_calls(reply), Some(ToolCalls { read: None, search: Some("a {b}".into()) }));
        for unusable in ["", "I would read pdf.", "{}", "{\"read\":[\"pdf\""] {
            assert_eq!(tool_calls(unusable), None, "{unusable}");
        }
    }
}
