//! Lets a test see each call to a real endpoint, and answer some of them itself.

use std::sync::Arc;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Exchange;
use arriero_core::options::Uri;
use arriero_core::value::Fault;

use crate::code::{Op, Scope};
use crate::machine::Machine;
use crate::steps::perform;

/// What stands before one endpoint.
pub trait Interceptor: Send + Sync {
    /// Says whether it has answered the call. If not, the endpoint gets it.
    fn intercept<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<bool, Fault>>;
}

type Chooser = dyn Fn(&Uri) -> Option<Arc<dyn Interceptor>> + Send + Sync;

/// Picks the interceptor of each endpoint. It is [provided](arriero_core::endpoint::Wiring::provide).
pub struct Interceptors(pub Box<Chooser>);

/// Is awaited before a message leaves a queue and before a copy sets out on its own, so that a test
/// can keep it waiting. It is [provided](arriero_core::endpoint::Wiring::provide).
pub struct BeforeBackgroundWork(pub Box<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>);

/// `op` behind the interceptor of `uri`, if it has one.
pub(crate) fn intercepted(op: Op, uri: &Uri, machine: &Machine) -> Op {
    match machine.wiring.find::<Interceptors>().and_then(|choose| choose.0(uri)) {
        Some(interceptor) => Op::Scope(Box::new(Intercepted { interceptor, op })),
        None => op,
    }
}

pub(crate) struct Intercepted {
    pub interceptor: Arc<dyn Interceptor>,
    pub op: Op,
}

impl Scope for Intercepted {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            if self.interceptor.intercept(exchange).await? {
                return Ok(());
            }
            perform(&self.op, machine, exchange).await
        })
    }
}
