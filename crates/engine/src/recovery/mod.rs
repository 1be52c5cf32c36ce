//! Error handlers: which clause takes a failure.

mod attempts;
pub(crate) mod origin;
pub(crate) mod report;

use std::sync::Arc;

use arriero_core::endpoint::Detaching;
use arriero_core::exchange::Exchange;
use arriero_core::value::{Class, Fault};
use arriero_model::{ErrorHandler, OnException, Original, Recovery, RedeliveryPolicy};
use arriero_model::{Role, Route};
pub(crate) use attempts::Attempts;
use indexmap::IndexMap;
use tokio::sync::Semaphore;

use super::code::{Block, Guard};
use super::lower::Lowering;
use super::steps;

/// A route's error handler, with its `onException` clauses.
pub(crate) struct Handler {
    policy: Arc<RedeliveryPolicy>,
    original: Original,
    dead_letter: Option<DeadLetter>,
    clauses: Vec<Clause>,
    choices: Vec<(Class, usize)>,
    /// Limits the messages that wait for a redelivery while their consumer goes on.
    async_redeliveries: Semaphore,
    /// Whether its steps are those after a `kamelet` step.
    follows_kamelet: bool,
}

struct DeadLetter {
    block: Block,
    handles_new_failure: bool,
    is_default: bool,
}

struct Clause {
    model: Arc<OnException>,
    block: Block,
}

impl Handler {
    /// Lowers a route's error handling; `None` for `noErrorHandler`, which ignores the clauses too.
    pub(crate) fn lower(route: &Route, lowering: Lowering) -> Result<Option<Handler>, Fault> {
        let recovery = &route.recovery;
        let lowering = lowering.unguarded();
        let (policy, original, dead_letter) = match recovery.handler.as_deref() {
            Some(ErrorHandler::None) => return Ok(None),
            Some(ErrorHandler::Redelivering { policy, original, dead_letter }) => {
                (policy.clone(), *original, dead_letter.as_deref())
            }
            None => (RedeliveryPolicy::default(), Original::Nothing, None),
        };
        let wiring = &lowering.machine.wiring;
        let own_policies = recovery.clauses.iter().filter_map(|clause| clause.policy.as_deref());
        if own_policies.chain([&policy]).any(|policy| policy.is_async) {
            wiring.shared::<Detaching>();
        }
        let dead_letter = dead_letter.map(|dead_letter| {
            let send = steps::send_one_way(&dead_letter.target, lowering.machine)?;
            let block = vec![lowering.instruction(send, dead_letter.target.uri.span())];
            Ok::<_, Fault>(DeadLetter {
                block,
                handles_new_failure: dead_letter.handles_new_failure,
                is_default: dead_letter.is_default,
            })
        });
        let clauses = recovery
            .clauses
            .iter()
            .map(|model| Ok(Clause { model: model.clone(), block: lowering.block(&model.steps)? }));
        Ok(Some(Handler {
            policy: policy.into(),
            original,
            dead_letter: dead_letter.transpose()?,
            clauses: clauses.collect::<Result<_, Fault>>()?,
            choices: choices(&recovery.clauses),
            follows_kamelet: route.role == Role::KameletSteps,
            async_redeliveries: Semaphore::new(
                wiring.context.config.limits.async_redeliveries.most,
            ),
        }))
    }

    /// The guard of the steps that `recovery` watches.
    pub(crate) fn guard(recovery: &Recovery) -> Guard {
        let handler_policy = match recovery.handler.as_deref() {
            Some(ErrorHandler::None) => return Guard::Propagates,
            Some(ErrorHandler::Redelivering { policy, .. }) => Some(policy),
            None => None,
        };
        let clauses = || recovery.clauses.iter();
        let mut policies =
            clauses().filter_map(|clause| clause.policy.as_deref()).chain(handler_policy);
        let retries = policies.any(|policy| policy.maximum != 0)
            || clauses().any(|clause| clause.retry_while.is_some());
        if retries { Guard::Retries } else { Guard::Handles }
    }

    /// Whether the message is to be kept as it arrived. In Camel a clause's `useOriginalBody` does
    /// not bring that about, unless something else has made it `is_allowed`.
    pub(crate) fn keeps_original(&self, is_allowed: bool) -> bool {
        let keeps = |clause: &Clause| match clause.model.original {
            Original::Nothing => false,
            Original::Body => is_allowed,
            Original::Message => true,
        };
        (self.dead_letter.is_some() && self.original != Original::Nothing)
            || self.clauses.iter().any(keeps)
    }

    /// Whether it only ever logs, in which case Camel sets no redelivery headers.
    fn only_logs(&self) -> bool {
        self.policy.maximum == 0 && self.clauses.is_empty() && self.dead_letter.is_none()
    }

    /// The clause whose class is nearest to that of the fault or of one of its causes. Among
    /// equals, the deeper cause wins, and then the choice that comes first.
    fn clause_for(&self, fault: &Fault, exchange: &mut Exchange) -> Result<Option<&Clause>, Fault> {
        let mut best: Option<(usize, &Clause)> = None;
        for cause in fault.chain().collect::<Vec<_>>().into_iter().rev() {
            for &(class, index) in &self.choices {
                let clause = &self.clauses[index];
                if let Some(distance) = cause.class().distance_to(class)
                    && best.is_none_or(|(nearest, _)| distance < nearest)
                    && clause
                        .model
                        .on_when
                        .as_ref()
                        .map_or(Ok(true), |when| when.matches(exchange))?
                {
                    best = Some((distance, clause));
                }
            }
        }
        Ok(best.map(|(_, clause)| clause))
    }
}

/// Each class that a clause names, with the clause's index, in the order written. Of two that name
/// one class with no `onWhen`, the later takes the place of the earlier, as in Camel. A shared
/// clause never takes that of a route's own.
fn choices(clauses: &[Arc<OnException>]) -> Vec<(Class, usize)> {
    let mut choices = IndexMap::new();
    for (index, clause) in clauses.iter().enumerate() {
        for &(class, _) in &clause.classes {
            let condition = clause.on_when.as_ref().map(|_| index);
            choices.insert((clause.is_in_route, class.name(), condition), (class, index));
        }
    }
    choices.into_values().collect()
}
