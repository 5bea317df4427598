//! Waits for a model: tries again while it is busy, and runs the call from code that is not asynchronous.

use std::time::{Duration, Instant};

use super::call::{Model, Prompt, Reply};
use super::error::ModelError;

/// The waits between tries. They start sooner than an agent's own and add up to as much, 14 s.
const RETRY_DELAYS: [Duration; 4] =
    [Duration::from_millis(500), Duration::from_millis(1_500), Duration::from_secs(4), Duration::from_secs(8)];
/// Someone is waiting, so a server that asks for more patience than this has failed.
const MAX_RETRY_DELAY: Duration = Duration::from_secs(20);

/// Tries again while the model is busy or its connection drops. A wait past `deadline` would only hide that cause.
pub async fn complete_patiently(model: &dyn Model, prompt: &Prompt, deadline: Instant) -> Result<Reply, ModelError> {
    let mut retries = 0;
    loop {
        let answer = model.complete(prompt).await;
        let Err(ModelError::Busy { retry_after, .. }) = answer else { return answer };
        let time_left = deadline.saturating_duration_since(Instant::now());
        let Some(wait) = next_wait(retries, retry_after, time_left) else { return answer };
        tokio::time::sleep(wait).await;
        retries += 1;
    }
}

/// How long to wait before the next try, or `None` to give up.
fn next_wait(retries: usize, retry_after: Option<Duration>, time_left: Duration) -> Option<Duration> {
    let wait = retry_after.unwrap_or_default().max(*RETRY_DELAYS.get(retries)?);
    (wait <= MAX_RETRY_DELAY && wait < time_left).then_some(wait)
}

/// Runs `future` on this thread. Each caller of a model has a thread of its own, so slow steps block no one else.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let result = runtime.block_on(future);
    // An abandoned name lookup must not outlast the time limit.
    runtime.shutdown_background();
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_and_end_with_the_tries_or_the_time() {
        let milliseconds = Duration::from_millis;
        for (retry_after, time_left, expected) in [
            (None, 60_000, &[500, 1_500, 4_000, 8_000][..]),
            (Some(0), 60_000, &[500, 1_500, 4_000, 8_000]),
            (Some(5_000), 60_000, &[5_000, 5_000, 5_000, 8_000]),
            (Some(21_000), 60_000, &[]),
            (None, 4_000, &[500, 1_500]),
        ] {
            let wait = |retries| next_wait(retries, retry_after.map(milliseconds), milliseconds(time_left));
            assert_eq!((0..9).map_while(wait).map(|wait| wait.as_millis()).collect::<Vec<_>>(), expected);
        }
    }
}
