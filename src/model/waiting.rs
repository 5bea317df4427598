//! Waits for a model: tries again while it is busy, and runs the call from code that is not asynchronous.

use std::time::{Duration, Instant};

use super::call::{Model, Prompt, Reply};
use super::error::ModelError;

const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(1_200)];
/// Someone is waiting, so a server that asks for more patience than this has failed.
const MAX_RETRY_DELAY: Duration = Duration::from_secs(20);

/// Tries again, briefly, while the server says that it is busy. A wait past `deadline` would only hide that cause.
pub async fn complete_patiently(model: &dyn Model, prompt: &Prompt, deadline: Instant) -> Result<Reply, ModelError> {
    let patience = || MAX_RETRY_DELAY.min(deadline.saturating_duration_since(Instant::now()));
    for delay in RETRY_DELAYS {
        match model.complete(prompt).await {
            Err(ModelError::Busy { retry_after, .. }) if retry_after.unwrap_or(delay) <= patience() => {
                tokio::time::sleep(retry_after.unwrap_or(delay)).await;
            }
            settled => return settled,
        }
    }
    model.complete(prompt).await
}

/// Runs `future` on this thread. Each caller of a model has a thread of its own, so slow steps block no one else.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let result = runtime.block_on(future);
    // An abandoned name lookup must not outlast the time limit.
    runtime.shutdown_background();
    result
}
