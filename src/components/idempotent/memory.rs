//! Keys in memory.

use std::sync::Arc;

use ecow::EcoString;
use parking_lot::Mutex;

use super::{RecentKeys, Repository, RepositoryBean, RepositoryConfig, Request};
use crate::endpoint::{BoxFuture, Wiring};
use crate::exchange::Exchange;
use crate::options;
use crate::options::BeanClass;
use crate::value::Fault;

const DEFAULT_CAPACITY: usize = 1000;

/// Camel's repository in memory.
pub static MEMORY_REPOSITORY: BeanClass = BeanClass {
    names: &["org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository"],
    help: "Keeps the latest keys of an `idempotentConsumer`, until the application stops.",
    options: &[Options::OPTIONS],
    load: |settings| Options::read(settings).map(RepositoryBean::of),
};

options! {
    struct Options {
        /// How many keys it keeps.
        "cacheSize" => capacity: i32 = "1000",
    }
}

struct InMemory {
    keys: Mutex<RecentKeys>,
    capacity: usize,
}

impl RepositoryConfig for Options {
    fn wire(&self, _: &Wiring) -> Result<Arc<dyn Repository>, Fault> {
        let capacity = if self.capacity > 0 { self.capacity as usize } else { DEFAULT_CAPACITY };
        Ok(Arc::new(InMemory { keys: Mutex::default(), capacity }))
    }
}

impl Repository for InMemory {
    fn ask<'a>(
        &'a self,
        request: Request,
        key: &'a EcoString,
        _: &'a Exchange,
    ) -> BoxFuture<'a, Result<bool, Fault>> {
        Box::pin(async move {
            match request {
                Request::Check => return Ok(!self.keys.lock().contains(key)),
                Request::Claim | Request::Publish => {
                    return Ok(self.keys.lock().add(key, self.capacity));
                }
                Request::Confirm => {}
                Request::Forget => self.keys.lock().remove(key),
            }
            Ok(false)
        })
    }
}
