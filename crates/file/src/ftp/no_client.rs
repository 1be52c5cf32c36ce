//! What stands in for a server in a build without the FTP client.

use std::sync::Arc;

use arriero_core::endpoint::Wiring;
use arriero_core::value::Fault;

use super::{FTP_FEATURE, Login};
use crate::storage::{Storage, WriteLocks};
use crate::sweep::Sweeps;

/// A server that cannot be reached.
#[derive(Default)]
pub(crate) struct Server {
    pub locks: WriteLocks,
    pub sweeps: Arc<Sweeps>,
}

impl Server {
    pub(crate) fn shared(_: &Login, _: &Wiring) -> Arc<Server> {
        Arc::default()
    }

    pub(crate) async fn with_storage<T, Job: Future<Output = Result<T, Fault>>>(
        &self,
        _: impl FnOnce(Arc<dyn Storage>) -> Job,
    ) -> Result<T, Fault> {
        Err(FTP_FEATURE.fault())
    }
}
