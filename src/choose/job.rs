//! One act of choosing, by a model or by the local ranker.

use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::{self, Mention};
use super::request::{self, MAX_REQUEST_TOKENS, RequestOptions, SelectionRequest};
use crate::error::Error;
use crate::model::{self, Model, ModelError, Prompt, Reply};
use crate::policy::budget::{Budget, Chosen};
use crate::policy::pool::Pool;
use crate::project::Summary;
use crate::rank::ProjectRanking;
use crate::skills::Skill;

/// Below this, the instructions leave no room for the project and its candidates.
const MIN_REQUEST_TOKENS: usize = 700;
const MAX_SHRINKS: usize = 2;

/// One choice among a pool of skills.
pub struct SelectionJob<'a> {
    pub ranking: ProjectRanking<'a>,
    /// The system prompt's template.
    pub instructions: &'a str,
    summary: &'a Summary,
    pub pool: Pool<'a>,
    budget: Budget<'a>,
}

/// How much one request may say and ask for.
#[derive(Clone, Copy, Default)]
struct TokenLimits {
    window: Option<usize>,
    is_second_try: bool,
    /// The last request left the reply too little of the window.
    was_full: bool,
}

impl<'a> SelectionJob<'a> {
    pub fn new(summary: &'a Summary, pool: Pool<'a>, budget: Budget<'a>) -> Self {
        Self {
            ranking: ProjectRanking::new(summary, &pool.offered).beside(&pool.already_listed),
            instructions: request::INSTRUCTIONS,
            summary,
            pool,
            budget,
        }
    }

    pub fn choose_locally(&self) -> Chosen {
        let picks = self.ranking.local(self.budget.places_left());
        self.budget.clone().spend(picks.into_iter().map(|pick| (pick.skill, pick.why)))
    }

    /// What `ask` would send first to a model with this window.
    pub fn first_request(&self, window: Option<usize>) -> (SelectionRequest, Prompt) {
        self.request(TokenLimits { window, ..TokenLimits::default() })
    }

    pub async fn ask(&self, model: &dyn Model, time_limit: Duration) -> Result<Chosen, ModelError> {
        let answered = tokio::time::timeout(time_limit, self.converse(model, Instant::now() + time_limit)).await;
        answered.unwrap_or(Err(ModelError::TimedOut(time_limit)))
    }

    /// What a reply chooses, or why it is no answer.
    pub fn accept(&self, reply: &Reply) -> Result<Chosen, &'static str> {
        let installed: FxHashMap<String, &Skill> =
            self.pool.installed.iter().rev().map(|skill| (skill.name.to_lowercase(), skill)).collect();
        let mentions = answer::read(&reply.text, |name| installed.contains_key(&name.to_lowercase()));
        let mentions = match mentions {
            _ if reply.cut_off => return Err("the answer was cut off"),
            None if reply.text.trim().is_empty() => return Err("the answer was empty"),
            None => return Err("the answer was not the JSON asked for"),
            Some(mentions) => mentions,
        };
        let offered: FxHashMap<&str, &'a Skill> =
            self.pool.offered.iter().map(|&skill| (&*skill.name, skill)).collect();
        let known = |Mention { name, why }: &Mention| {
            let skill = offered.get(name.as_str()).or_else(|| installed.get(&name.to_lowercase()))?;
            Some((skill.name.as_str(), why.clone()))
        };
        let known: Vec<(&str, String)> = mentions.iter().filter_map(known).collect();
        if known.is_empty() && !mentions.is_empty() {
            return Err("the answer named no installed skill");
        }
        let mut seen = FxHashSet::default();
        let wanted = known.into_iter().filter(|(name, _)| seen.insert(*name));
        Ok(self
            .budget
            .clone()
            .spend(wanted.filter_map(|(name, why)| Some((*offered.get(name)?, answer::tidy_reason(&why))))))
    }

    async fn converse(&self, model: &dyn Model, deadline: Instant) -> Result<Chosen, ModelError> {
        let mut limits = TokenLimits { window: model.window(), ..TokenLimits::default() };
        let mut shrinks = 0;
        loop {
            let (request, prompt) = self.request(limits);
            let (message, window) = match model::complete_patiently(model, &prompt, deadline).await {
                Ok(reply) => match (tokens_read_if_cut(&reply, request.tokens), self.accept(&reply)) {
                    (Some(read), _) => {
                        (format!("the server read only {read} of {} tokens", request.tokens), Some(read))
                    }
                    (None, Ok(chosen)) => return Ok(chosen),
                    (None, Err(cause)) if limits.is_second_try => {
                        return Err(ModelError::Final(
                            Error::new(format!("{cause}, twice")).next("Try another model."),
                        ));
                    }
                    (None, Err(_)) => {
                        limits =
                            TokenLimits { is_second_try: true, was_full: filled_the_window(&reply, &prompt), ..limits };
                        continue;
                    }
                },
                Err(ModelError::TooLong { message, window }) => (message, window),
                Err(failure) => return Err(failure),
            };
            if shrinks == MAX_SHRINKS || self.request_limit(limits) == MIN_REQUEST_TOKENS {
                return Err(ModelError::TooLong { message, window });
            }
            shrinks += 1;
            let refused = request.tokens + prompt.max_reply_tokens;
            let is_news = |window: &usize| *window < refused && limits.window != Some(*window);
            limits.window = Some(window.filter(is_news).unwrap_or(request.tokens * 3 / 4));
        }
    }

    fn request(&self, limits: TokenLimits) -> (SelectionRequest, Prompt) {
        let max_skills = self.budget.places_left();
        let options = RequestOptions {
            instructions: self.instructions,
            max_skills,
            max_request_tokens: self.request_limit(limits),
            already_listed: &self.pool.already_listed.iter().map(|skill| skill.name.clone()).collect::<Vec<_>>(),
        };
        let request = request::build(self.summary, &self.ranking, &options);
        let prompt = Prompt {
            system: request.system.clone(),
            user: request.user.clone(),
            max_reply_tokens: self.reply_limit(limits),
            schema: answer::schema(&request.candidates, max_skills),
        };
        (request, prompt)
    }

    /// The second try leaves a reasoning model room to think.
    fn reply_limit(&self, limits: TokenLimits) -> usize {
        let answer = self.budget.places_left().saturating_mul(50).clamp(1_500, 8_000);
        let (wanted, share_of_window) = if limits.is_second_try { (answer + 6_000, 2) } else { (answer, 4) };
        wanted.min(limits.window.map_or(usize::MAX, |window| window / share_of_window))
    }

    /// Other tokenizers need up to a fifth more tokens for the same text.
    fn request_limit(&self, limits: TokenLimits) -> usize {
        let fitting = limits.window.map_or(usize::MAX, |window| (window - self.reply_limit(limits)) / 6 * 5);
        fitting.clamp(MIN_REQUEST_TOKENS, if limits.was_full { MAX_REQUEST_TOKENS / 2 } else { MAX_REQUEST_TOKENS })
    }
}

/// A reply that is cut off long before its limit has met the end of the window: only a smaller request gives it room.
fn filled_the_window(reply: &Reply, prompt: &Prompt) -> bool {
    reply.cut_off && reply.reply_tokens.is_some_and(|written| written < prompt.max_reply_tokens / 2)
}

/// How many tokens the server read, if it silently cut the prompt to its window.
pub fn tokens_read_if_cut(reply: &Reply, sent: usize) -> Option<usize> {
    // No window is this small: such a count is a placeholder, or leaves out what the server had cached.
    const SMALLEST_WINDOW: usize = 256;
    let read = reply.prompt_tokens.filter(|read| (SMALLEST_WINDOW..sent).contains(read))?;
    let fills_a_window = read.next_power_of_two() - read <= 8 && read * 100 < sent * 97;
    (fills_a_window || read * 10 < sent * 7).then_some(read)
}
