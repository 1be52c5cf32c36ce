//! The connections that are kept to a mail server.

mod connect;
mod mime;
mod session;
mod tls_stream;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use arriero_core::endpoint::{BoxFuture, Wiring};
use arriero_core::exchange::Clock;
use arriero_core::value::Fault;
use parking_lot::Mutex;
use rustls::ClientConfig;
use tokio::sync::Semaphore;

use self::session::Session;
use crate::endpoint::Server;
use crate::mail::Mail;
use crate::producer::Transport;

/// Servers turn away a client that opens many more.
const MAX_CONNECTIONS: usize = 8;
/// A firewall may drop an idle connection without a word, and using it would cost a whole timeout.
const MAX_IDLE: Duration = Duration::from_secs(30);

/// The connections that every endpoint with the same server and login shares.
pub(crate) struct Pool {
    server: Server,
    clock: Clock,
    tls: OnceLock<Result<Arc<ClientConfig>, rustls::Error>>,
    turns: Semaphore,
    /// Each with the time of its last use.
    idle: Mutex<Vec<(Session, Duration)>>,
}

impl Pool {
    /// The application's pool for `server`. Nothing is opened yet.
    pub(crate) fn shared(server: &Server, wiring: &Wiring) -> Arc<Pool> {
        wiring.shared_by(server, || Pool {
            server: server.clone(),
            clock: wiring.context.clock,
            tls: OnceLock::new(),
            turns: Semaphore::new(MAX_CONNECTIONS),
            idle: Mutex::default(),
        })
    }

    fn take_idle(&self) -> Option<Session> {
        let (mut idle, now) = (self.idle.lock(), self.clock.elapsed());
        idle.retain(|(_, used)| now - *used < MAX_IDLE);
        idle.pop().map(|(session, _)| session)
    }

    /// A session in which the server has accepted the sender. If it has closed a kept one, nothing
    /// was sent yet, so another can take its place.
    async fn begin(&self, mail: &Mail) -> Result<Session, Fault> {
        if let Some(mut kept) = self.take_idle()
            && kept.begin(mail).await.is_ok()
        {
            return Ok(kept);
        }
        let mut session = self.connect().await?;
        session.begin(mail).await?;
        Ok(session)
    }
}

impl Transport for Pool {
    fn send<'a>(&'a self, mail: &'a Mail) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(self.clock.hold(async move {
            let _turn = self.turns.acquire().await;
            // A session that fails or is cancelled is dropped, and the server forgets its mail.
            let mut session = self.begin(mail).await?;
            session.finish(mail, &mime::encode(mail, self.clock.now())).await?;
            self.idle.lock().push((session, self.clock.elapsed()));
            Ok(())
        }))
    }
}
