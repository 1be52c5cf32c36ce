//! The repositories in which `idempotentConsumer` keeps the keys that it has seen.

mod file;
mod memory;
mod recent;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use ecow::EcoString;
use parking_lot::Mutex;

pub use file::{FILE_REPOSITORY, JAVA_FILE};
pub use memory::MEMORY_REPOSITORY;
pub use recent::RecentKeys;

use crate::endpoint::{BoxFuture, Wiring};
use crate::exchange::Exchange;
use crate::options::{Bean, BeanRef, Loader, OptionKind, OptionValue, Settings};
use crate::source::{Diagnostic, Text};
use crate::value::Fault;

/// What is asked of a repository about one key.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    /// Is it new?
    Check,
    /// Take it, if it is new. A crash gives it back.
    Claim,
    /// The same, but where other processes see it at once, even if a crash then leaves it taken.
    Publish,
    /// Keep a key that was taken, for good.
    Confirm,
    /// Forget a key that was taken.
    Forget,
}

/// A set of keys.
pub trait Repository: Send + Sync {
    /// Does what is asked, in the exchange's transaction if it can. For a request that
    /// checks or takes the key, says whether it was new.
    fn ask<'a>(
        &'a self,
        request: Request,
        key: &'a EcoString,
        exchange: &'a Exchange,
    ) -> BoxFuture<'a, Result<bool, Fault>>;
}

/// The loaded options of a repository.
pub trait RepositoryConfig: fmt::Debug + Send + Sync {
    /// Makes it. It is ready once the application has started.
    fn wire(&self, wiring: &Wiring) -> Result<Arc<dyn Repository>, Fault>;
}

/// A repository as a bean.
#[derive(Debug)]
pub struct RepositoryBean(Box<dyn RepositoryConfig>);

/// The repositories in use, by the addresses of their beans.
#[derive(Default)]
struct Repositories(Mutex<HashMap<usize, Arc<dyn Repository>>>);

impl RepositoryBean {
    /// The bean of these options.
    pub fn of(config: impl RepositoryConfig + 'static) -> Bean {
        Arc::new(RepositoryBean(Box::new(config)))
    }

    /// The application's one repository for this bean.
    pub fn open(self: &Arc<Self>, wiring: &Wiring) -> Result<Arc<dyn Repository>, Fault> {
        let (all, address) = (wiring.shared::<Repositories>(), Arc::as_ptr(self).addr());
        if let Some(opened) = all.0.lock().get(&address) {
            return Ok(opened.clone());
        }
        let opened = self.0.wire(wiring)?;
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
        Ok(found.unwrap_or_else(in_memory))
    }
}
