//! Error handlers: which clause takes a failure.

mod attempts;
mod report;

use std::sync::Arc;

pub use attempts::Attempts;

use super::code::{Block, Guard};
use super::lower::Lowering;
use super::steps;
use crate::exchange::Exchange;
use crate::model::{ErrorHandler, OnException, Original, Recovery, RedeliveryPolicy};
use crate::value::Fault;

/// A route's error handler, with its `onException` clauses.
pub struct Handler {
    policy: RedeliveryPolicy,
    original: Original,
    dead_letter: Option<DeadLetter>,
    clauses: Vec<Clause>,
}

struct DeadLetter {
    block: Block,
    handles_new_failure: bool,
}

struct Clause {
    model: Arc<OnException>,
    block: Block,
}

impl Handler {
    /// Lowers a route's error handling; `None` for `noErrorHandler`, which ignores the clauses too.
    pub fn lower(recovery: &Recovery, lowering: Lowering) -> Result<Option<Handler>, Fault> {
        let lowering = lowering.unguarded();
        let (policy, original, dead_letter) = match recovery.handler.as_deref() {
            Some(ErrorHandler::None) => return Ok(None),
            Some(ErrorHandler::Redelivering { policy, original, dead_letter }) => {
                (policy.clone(), *original, dead_letter.as_deref())
            }
            None => (RedeliveryPolicy::default(), Original::Nothing, None),
        };
        let dead_letter = dead_letter.map(|dead_letter| {
            let send = steps::send_one_way(&dead_letter.target, lowering.machine)?;
            let block = vec![lowering.instruction(send, dead_letter.target.uri.span())];
            Ok::<_, Fault>(DeadLetter {
                block,
                handles_new_failure: dead_letter.handles_new_failure,
            })
        });
        let clauses = recovery
            .clauses
            .iter()
            .map(|model| Ok(Clause { model: model.clone(), block: lowering.block(&model.steps)? }));
        Ok(Some(Handler {
            policy,
            original,
            dead_letter: dead_letter.transpose()?,
            clauses: clauses.collect::<Result<_, Fault>>()?,
        }))
    }

    /// The guard of the steps that this handler watches.
    pub fn guard(&self) -> Guard {
        let retries = |clause: &Clause| {
            clause.model.retry_while.is_some()
                || clause.model.policy.as_ref().is_some_and(|policy| policy.maximum != 0)
        };
        if self.policy.maximum != 0 || self.clauses.iter().any(retries) {
            Guard::Retries
        } else {
            Guard::Handles
        }
    }

    /// Whether it may need the message as it arrived.
    pub fn wants_original(&self) -> bool {
        let mut wishes =
            self.clauses.iter().map(|clause| clause.model.original).chain([self.original]);
        wishes.any(|original| original != Original::Nothing)
    }

    /// Whether it only ever logs, in which case Camel sets no redelivery headers.
    fn only_logs(&self) -> bool {
        self.policy.maximum == 0 && self.clauses.is_empty() && self.dead_letter.is_none()
    }

    /// The clause whose class is nearest to that of the fault or of one of its causes. Among
    /// equals, the deeper cause wins, and then the clause that was written first.
    fn clause_for(&self, fault: &Fault, exchange: &mut Exchange) -> Result<Option<&Clause>, Fault> {
        let mut best: Option<(usize, &Clause)> = None;
        for cause in fault.chain().collect::<Vec<_>>().into_iter().rev() {
            for clause in &self.clauses {
                let distances = clause
                    .model
                    .classes
                    .iter()
                    .filter_map(|(class, _)| cause.class().distance_to(*class));
                if let Some(distance) = distances.min()
                    && best.is_none_or(|(nearest, _)| distance < nearest)
                    && clause
                        .model
                        .on_when
                        .as_ref()
                        .map_or(Ok(true), |condition| condition.matches(exchange))?
                {
                    best = Some((distance, clause));
                }
            }
        }
        Ok(best.map(|(_, clause)| clause))
    }
}
