//! The connections that are kept to an FTP server. Each does one thing at a time.

mod connect;
mod control;
mod listing;
mod session;

use std::sync::{Arc, OnceLock};

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::Clock;
use arriero_core::value::Fault;
use parking_lot::Mutex;
use rustls::ClientConfig;
use tokio::sync::Semaphore;

use self::session::Session;
use super::Login;
use crate::storage::{Storage, WriteLocks};
use crate::sweep::Sweeps;

/// Servers turn away a client that opens many more.
const MAX_CONNECTIONS: usize = 4;

/// The connections that every endpoint with the same login shares.
pub(crate) struct Server {
    pub locks: WriteLocks,
    pub sweeps: Arc<Sweeps>,
    login: Login,
    clock: Clock,
    tls: OnceLock<Result<ClientConfig, rustls::Error>>,
    turns: Semaphore,
    idle: Mutex<Vec<Arc<Session>>>,
}

impl Server {
    /// The application's connections for `login`, which are opened on first use.
    pub(crate) fn shared(login: &Login, wiring: &Wiring) -> Arc<Server> {
        wiring.shared_by(login, || Server {
            locks: WriteLocks::default(),
            sweeps: Arc::default(),
            login: login.clone(),
            clock: wiring.context.clock,
            tls: OnceLock::new(),
            turns: Semaphore::new(MAX_CONNECTIONS),
            idle: Mutex::default(),
        })
    }

    /// Runs a job on a connection that works. If the job is dropped, so is the connection.
    pub(crate) async fn with_storage<T, Job: Future<Output = Result<T, Fault>>>(
        &self,
        job: impl FnOnce(Arc<dyn Storage>) -> Job,
    ) -> Result<T, Fault> {
        let _turn = self.turns.acquire().await;
        let session = self.login.connect(|| self.clock.hold(self.session())).await?;
        let outcome = self.clock.hold(job(session.clone())).await;
        if !self.login.options.disconnect {
            self.idle.lock().push(session);
        }
        outcome
    }

    /// Tests a kept connection first, because a job cannot safely be run a second time.
    async fn session(&self) -> Result<Arc<Session>, Fault> {
        let kept = self.idle.lock().pop();
        if let Some(session) = kept {
            if self.login.options.connect_timeout.within(session.answers()).await == Some(true) {
                return Ok(session);
            }
            // The others have been idle for longer.
            self.idle.lock().clear();
        }
        Ok(Arc::new(self.open().await?))
    }
}
