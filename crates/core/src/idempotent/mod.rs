//! The repositories in which `idempotentConsumer` keeps the keys that it has seen.

mod in_flight;
mod memory;
mod recent;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;
pub use in_flight::{InFlight, KeyAccess, KeyRequest, Reservation, State};
pub use memory::MEMORY_REPOSITORY;
use parking_lot::Mutex;
pub use recent::RecentKeys;

use crate::difference::Difference;
use crate::endpoint::{BoxFuture, Retained, Wiring};
use crate::exchange::Exchange;
use crate::options::{Bean, BeanRef, Loader, OptionKind, OptionValue, Settings};
use crate::value::Fault;

/// Where keys are stored.
pub trait Repository: Send + Sync {
    /// Takes a key for a message, or gives `None` if it is stored already. A repository that
    /// processes share first waits for any other that has taken it.
    fn claim<'a>(
        self: Arc<Self>,
        key: &'a EcoString,
        options: ClaimOptions,
        exchange: &'a Exchange,
    ) -> BoxFuture<'a, Result<Option<Box<dyn Claim>>, Fault>>;

    /// Whether this exchange's key would be stored by its open transaction.
    fn joins_transaction(&self, _exchange: &Exchange) -> bool {
        false
    }

    /// Whether its keys outlast the process.
    fn is_durable(&self) -> bool {
        true
    }
}

/// How a key is taken.
#[derive(Clone, Copy)]
pub struct ClaimOptions {
    /// Whether a table stores it before the message is done, so that a crash leaves it there.
    pub stores_at_once: bool,
    /// Whether the message, or one that it is a copy of, has another key of this repository.
    pub is_nested: bool,
}

/// A key that has been taken for a message.
pub trait Claim: Send {
    /// Stores the key for good.
    fn confirm(self: Box<Self>, exchange: &Exchange) -> BoxFuture<'_, Result<(), Fault>>;

    /// The difference that shows if its message never ends, since Camel has stored the key by then.
    fn difference_if_cut_off(&self) -> Option<&'static Difference> {
        None
    }

    /// Gives the key back.
    fn release(self: Box<Self>, _exchange: &Exchange) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async { Ok(()) })
    }

    /// Gives up whatever later claims would wait for, since the message now waits for them.
    fn make_room(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }
}

/// A repository in a running application.
#[derive(Clone)]
pub struct OpenRepository {
    pub store: Arc<dyn Repository>,
    pub in_flight: Arc<InFlight>,
}

/// The loaded options of a repository.
pub trait RepositoryConfig: fmt::Debug + Send + Sync {
    /// Creates the repository, which is ready once the application has started.
    fn wire(&self, wiring: &Wiring) -> Result<Arc<dyn Repository>, Fault>;
}

/// A repository as a bean.
#[derive(Debug)]
pub struct RepositoryBean {
    config: Box<dyn RepositoryConfig>,
    /// The name that steps refer to it by, if it has one.
    name: OnceLock<EcoString>,
}

/// The repositories in use, by the addresses of their beans.
#[derive(Default)]
struct Repositories(Mutex<HashMap<usize, OpenRepository>>);

impl RepositoryBean {
    /// The bean of these options.
    pub fn of(config: impl RepositoryConfig + 'static) -> Bean {
        Arc::new(RepositoryBean { config: Box::new(config), name: OnceLock::new() })
    }

    /// The application's one repository for this bean.
    pub fn open(self: &Arc<Self>, wiring: &Wiring) -> Result<OpenRepository, Fault> {
        let all = wiring.shared::<Repositories>();
        let address = Arc::as_ptr(self).addr();
        if let Some(opened) = all.0.lock().get(&address) {
            return Ok(opened.clone());
        }
        let mut store = self.config.wire(wiring)?;
        // Under `--dev`, keys in memory outlast a save, unless it changes their bean.
        if let Some(name) = self.name.get().filter(|_| !store.is_durable()) {
            let name = format!("{name} {:?}", self.config);
            let retained = wiring.shared::<Retained>().get::<OnceLock<Arc<dyn Repository>>>(&name);
            store = retained.get_or_init(|| store).clone();
        }
        let opened = OpenRepository { store, in_flight: Arc::default() };
        all.0.lock().insert(address, opened.clone());
        Ok(opened)
    }
}

impl OptionValue for Arc<RepositoryBean> {
    const KIND: OptionKind = OptionKind::Bean;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let in_memory = || {
            let bean =
                Settings::of_options(loader, text, None, vec![]).read(MEMORY_REPOSITORY.load);
            bean.and_then(|bean| bean.downcast().ok()).expect("it needs no options")
        };
        if text.strip_prefix("#class:") == Some(MEMORY_REPOSITORY.names[0]) {
            return Ok(in_memory());
        }
        let reference = BeanRef::parse(text, loader)?;
        // With none found, an error has been reported and nothing will run.
        let found = loader.config.beans.get(&reference, "an idempotent repository", loader.report);
        let bean: Self = found.unwrap_or_else(in_memory);
        bean.name.get_or_init(|| reference.0.value().clone());
        Ok(bean)
    }
}
