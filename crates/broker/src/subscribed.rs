//! A subscription that is made before the routes start.

use std::time::Duration;

use arriero_core::endpoint::Wiring;
use arriero_core::value::Fault;
use tokio::sync::oneshot;

/// How long the start waits for a broker that it can do without.
const OPTIONAL_WAIT: Duration = Duration::from_secs(5);

/// A topic keeps nothing for a subscriber that is not there yet, so that one must be ready before
/// any route of its own application publishes.
pub struct EarlySubscription<T>(Option<oneshot::Receiver<Option<T>>>);

impl<T: Send + 'static> EarlySubscription<T> {
    /// One that is never made, for a consumer that loses nothing by coming late.
    pub fn none() -> Self {
        EarlySubscription(None)
    }

    /// Has `subscribe` run before the start. If it fails and `is_required`, nothing starts.
    pub fn before_start(
        wiring: &Wiring,
        is_required: bool,
        subscribe: impl Future<Output = Result<T, Fault>> + Send + 'static,
    ) -> Self {
        let (attempt, outcome) = oneshot::channel();
        wiring.before_start(async move {
            let made = if is_required {
                Some(subscribe.await?)
            } else {
                // The consumer tries again, and logs the failure.
                tokio::time::timeout(OPTIONAL_WAIT, subscribe).await.ok().and_then(Result::ok)
            };
            attempt.send(made).ok();
            Ok(())
        });
        EarlySubscription(Some(outcome))
    }

    /// The subscription, if it was made and has not been taken. The consumer of a route that
    /// starts late already runs during the attempt, and must not subscribe beside it. If that start
    /// fails, this never ends, so the route reads nothing.
    pub async fn take(&mut self) -> Option<T> {
        match self.0.take()?.await {
            Ok(made) => made,
            Err(_) => std::future::pending().await,
        }
    }
}
