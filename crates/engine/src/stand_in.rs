//! Lets a test answer in the place of a step, or of an endpoint that only Camel has.

use std::sync::Arc;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Exchange;
use arriero_core::options::Uri;
use arriero_core::value::Fault;
use arriero_model::Step;
use arriero_syntax::source::Diagnostic;

use crate::code::{Op, Scope};
use crate::interceptor::{Intercepted, Interceptor};
use crate::lower::has_errors;
use crate::machine::Machine;
use crate::steps::perform;

/// What a test may answer for.
pub enum Replaceable<'a> {
    Step(&'a Step),
    /// An endpoint that is sent to, with its refusal if it cannot run.
    Endpoint(&'a Uri, Option<&'a Diagnostic>),
}

type Chooser = dyn Fn(Replaceable) -> Option<Arc<dyn Interceptor>> + Send + Sync;

/// Picks what stands before a step, or in the place of an endpoint. It is
/// [provided](arriero_core::endpoint::Wiring::provide).
pub struct StandIns(pub Box<Chooser>);

/// What stands before `part`, if anything does.
pub(crate) fn find(part: Replaceable, machine: &Machine) -> Option<Arc<dyn Interceptor>> {
    machine.wiring.find::<StandIns>()?.0(part)
}

/// `real` behind `interceptor`.
pub(crate) fn before(interceptor: Arc<dyn Interceptor>, real: Op) -> Op {
    Op::Scope(Box::new(Intercepted { interceptor, op: real }))
}

/// `interceptor` in the place of what cannot run, and then whatever that leads on to.
pub(crate) fn instead(interceptor: Arc<dyn Interceptor>, then: Option<Op>) -> Op {
    Op::Scope(Box::new(Instead { interceptor, then }))
}

struct Instead {
    interceptor: Arc<dyn Interceptor>,
    then: Option<Op>,
}

impl Scope for Instead {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            match (self.interceptor.intercept(exchange).await?, &self.then) {
                (false, _) => Err(has_errors()),
                (true, Some(then)) => perform(then, machine, exchange).await,
                (true, None) => Ok(()),
            }
        })
    }
}
