//! Answers that come from the application itself rather than from a route, such as its health.

use std::sync::{Arc, OnceLock};

use arriero_core::endpoint::{Lifecycle, Wiring};
use arriero_core::exchange::Context;
use arriero_core::value::Fault;
use ecow::EcoBytes;
use http::request::Parts;
use http::{Method, Response};
use parking_lot::RwLock;
use tokio_util::sync::DropGuard;

use super::{Addresses, Authenticator, Pages, Server, ServerOptions, Service};

impl Service {
    /// The answer to a request for the normalised `path`, if that is one of the pages.
    pub(super) fn page(
        &self,
        head: &Parts,
        path: &str,
        addresses: Option<&Addresses>,
        has_logged_in: bool,
    ) -> Option<Response<EcoBytes>> {
        let is_read = matches!(head.method, Method::GET | Method::HEAD);
        let pages = self.pages.as_ref().filter(|_| is_read)?;
        let is_local = addresses.is_some_and(|it| it.is_loopback);
        let page = pages.get(path, is_local || has_logged_in)?;
        match self.pages_authenticator.as_ref().map(|it| it.check(head, path)) {
            Some(Err(refusal)) => Some(refusal.reply()),
            Some(Ok(Some(_))) => pages.get(path, true),
            _ => Some(page),
        }
    }
}

/// A port for the pages alone. It answers until it is dropped, so also while the routes drain and
/// after they are reloaded.
#[derive(Default)]
pub(super) struct SidePort {
    pages: Arc<Latest>,
    open: OnceLock<DropGuard>,
}

#[derive(Default)]
struct Latest(RwLock<Option<Arc<dyn Pages>>>);

impl Pages for Latest {
    fn get(&self, path: &str, is_known: bool) -> Option<Response<EcoBytes>> {
        self.0.read().as_ref()?.get(path, is_known)
    }
}

impl Server {
    /// Serves `pages` as `at` says: ahead of the routes if that is their port too.
    pub fn add_pages(pages: Arc<dyn Pages>, at: ServerOptions, wiring: &Wiring) {
        let server = wiring.shared::<Server>();
        let context = wiring.context.clone();
        if ServerOptions::of(&context.config).is_ok_and(|own| own.port == at.port && at.port != 0) {
            server.open_at_start(wiring);
            server.pages.get_or_init(|| (pages, at));
        } else if !server.is_unbound {
            let side = server.side.clone();
            let latest = server.side.pages.clone();
            latest.0.write().get_or_insert_with(|| pages.clone());
            // After a reload, the earlier pages stay unless these routes do start.
            wiring.lifecycle.spawn(async move { *latest.0.write() = Some(pages) });
            wiring.before_start(async move { side.open(&at, context).await });
        }
    }
}

impl SidePort {
    async fn open(&self, at: &ServerOptions, context: Arc<Context>) -> Result<(), Fault> {
        if self.open.get().is_none() {
            let lifecycle = Arc::<Lifecycle>::default();
            lifecycle.started.cancel();
            let guard = lifecycle.stopped.clone().drop_guard();
            let authenticator = Authenticator::open(at.authentication.as_ref(), &context)?;
            let service = Service::new(vec![], at, context, lifecycle);
            let service = Service { pages: Some(self.pages.clone()), authenticator, ..service };
            Arc::new(service).listen(at).await?;
            self.open.get_or_init(|| guard);
        }
        Ok(())
    }
}
