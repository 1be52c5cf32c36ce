//! The one connection that is kept to an SFTP server.

mod algorithms;
mod connect;
mod remembered;
mod rename;
mod session;
mod socket;

use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::Context;
use arriero_core::value::Fault;
use arriero_core::{class, difference};

use self::remembered::RememberedKeys;
use self::session::Session;
use super::{Login, LoginOptions, Strict};
use crate::storage::{Storage, WriteLocks};
use crate::sweep::Sweeps;

impl LoginOptions {
    fn sftp_config(&self) -> russh_sftp::client::Config {
        let limit = self.reply_timeout.limit();
        let request_timeout_secs =
            limit.map_or(u32::MAX.into(), |limit| limit.as_millis().div_ceil(1000) as u64);
        russh_sftp::client::Config { request_timeout_secs, ..Default::default() }
    }
}

/// The connection that every endpoint with the same login shares.
pub(crate) struct Server {
    pub locks: WriteLocks,
    pub sweeps: Arc<Sweeps>,
    login: Login,
    context: Arc<Context>,
    remembered: Arc<RememberedKeys>,
    kept: tokio::sync::Mutex<Option<Arc<Session>>>,
}

impl Server {
    /// The application's connection for `login`, which is opened on first use.
    pub(crate) fn shared(login: &Login, wiring: &Wiring) -> Arc<Server> {
        wiring.shared_by(login, || Server {
            locks: WriteLocks::default(),
            sweeps: Arc::default(),
            login: login.clone(),
            context: wiring.context.clone(),
            remembered: wiring.shared(),
            kept: tokio::sync::Mutex::default(),
        })
    }

    /// Runs a job on a connection that works.
    pub(crate) async fn with_storage<T, Job: Future<Output = Result<T, Fault>>>(
        &self,
        job: impl FnOnce(Arc<dyn Storage>) -> Job,
    ) -> Result<T, Fault> {
        let clock = &self.context.clock;
        let session =
            self.login.connect(|| clock.hold(self.session())).await.inspect_err(|fault| {
                difference::SFTP_HOST_KEY.announce_if(|| {
                    let changed = class!("com.jcraft.jsch.JSchChangedHostKeyException");
                    self.login.options.strict == Strict::No
                        && fault.chain().any(|it| it.class() == changed)
                });
            })?;
        clock.hold(job(session)).await
    }

    /// Tests the kept connection first, because a job cannot safely be run a second time.
    async fn session(&self) -> Result<Arc<Session>, Fault> {
        let options = &self.login.options;
        let earlier = self.kept.lock().await.clone();
        if let Some(session) = &earlier
            && options.connect_timeout.within(session.answers()).await == Some(true)
        {
            return Ok(session.clone());
        }
        let mut kept = self.kept.lock().await;
        kept.take_if(|kept| earlier.as_ref().is_some_and(|earlier| Arc::ptr_eq(kept, earlier)));
        if let Some(replaced_meanwhile) = &*kept {
            return Ok(replaced_meanwhile.clone());
        }
        let session = Arc::new(connect::open(self).await?);
        *kept = (!options.disconnect).then(|| session.clone());
        Ok(session)
    }
}
