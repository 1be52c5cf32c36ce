//! What happens after a step has failed: wait and try again, or give up and hand over.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::detach;
use arriero_core::exchange::{Exchange, Message, Name, names};
use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use arriero_lang::Expression;
use arriero_model::{Original, RedeliveryPolicy};
use tokio::time::sleep;

use super::{Clause, Handler, origin, report};
use crate::Event;
use crate::code::{Block, Instruction};
use crate::machine::Machine;

static REDELIVERED: Name = Name::known("CamelRedelivered");
static COUNTER: Name = Name::known("CamelRedeliveryCounter");
static MAX_COUNTER: Name = Name::known("CamelRedeliveryMaxCounter");
static DELAY: Name = Name::known("CamelRedeliveryDelay");

/// The failures of one step on one exchange.
pub(crate) struct Attempts<'a> {
    machine: &'a Machine,
    instruction: &'a Instruction,
    handler: &'a Handler,
    /// The message before the first attempt.
    before: Option<Message>,
    /// The last clause that matched; it stays in force if a later failure matches none.
    clause: Option<&'a Clause>,
    /// The steps of the last clause that matched and had any.
    steps: Option<&'a Block>,
    policy: Arc<RedeliveryPolicy>,
    count: i32,
    last_wait: i64,
}

impl<'a> Attempts<'a> {
    /// No attempt has been counted yet.
    pub(crate) fn new(
        machine: &'a Machine,
        instruction: &'a Instruction,
        before: Option<Message>,
        exchange: &Exchange,
    ) -> Self {
        let handler = machine.routes[exchange.progress.route as usize].handler.as_ref();
        let handler = handler.expect("only a route with a handler has guarded steps");
        Attempts {
            machine,
            instruction,
            handler,
            before,
            clause: None,
            steps: None,
            policy: handler.policy.clone(),
            count: 0,
            last_wait: 0,
        }
    }

    /// Deals with the exchange's fault. Returns true if the step is to run again.
    pub(crate) async fn recover(&mut self, exchange: &mut Exchange) -> bool {
        self.try_recover(exchange).await.unwrap_or_else(|fault| {
            // The handler itself failed, say in one of its conditions.
            exchange.fault = Some(fault);
            false
        })
    }

    async fn try_recover(&mut self, exchange: &mut Exchange) -> Result<bool, Fault> {
        let Some(fault) = exchange.fault.clone() else { return Ok(false) };
        self.count_failure(&fault, exchange)?;
        if self.may_retry(exchange)? && self.wait(exchange).await? {
            self.restore(exchange);
            return Ok(!exchange.progress.is_stopped());
        }
        // Boxed, so that a message which only waits does not carry the room for it.
        Box::pin(self.give_up(fault, exchange)).await?;
        Ok(false)
    }

    fn count_failure(&mut self, fault: &Fault, exchange: &mut Exchange) -> Result<(), Fault> {
        exchange.properties.set(&names::EXCEPTION_CAUGHT, fault.clone());
        origin::note_route(exchange);
        if self.handler.only_logs() {
            self.count = 1;
            return Ok(());
        }
        if let Some(clause) = self.handler.clause_for(fault, exchange)?
            && !self.clause.is_some_and(|last| std::ptr::eq(last, clause))
        {
            self.clause = Some(clause);
            self.steps = Some(&clause.block).filter(|block| !block.is_empty()).or(self.steps);
            match &clause.model.policy {
                Some(policy) => self.policy = policy.over(&self.policy).into(),
                None if !clause.block.is_empty() => Arc::make_mut(&mut self.policy).maximum = 0,
                None => {}
            }
        }
        difference::HANDLING_AFTER_CATCH.announce_if(|| {
            let acts = self.clause.is_some()
                || self.policy.maximum != 0
                || self.handler.dead_letter.is_some();
            acts && exchange.progress.has_caught_from_handler()
        });
        report::attempt(&self.policy, self.count, fault, exchange);
        // The count lives in a header, so it carries over from a step that succeeded on a retry.
        let carried = exchange.message.headers.get(&COUNTER).map_or(Ok(None), Value::to_long)?;
        self.count = self.count.max(carried.unwrap_or(0) as i32).saturating_add(1);
        self.mark(&mut exchange.message);
        Ok(())
    }

    fn mark(&self, message: &mut Message) {
        message.headers.set(&COUNTER, self.count);
        message.headers.set(&REDELIVERED, true);
        if self.policy.maximum > 0 {
            message.headers.set(&MAX_COUNTER, self.policy.maximum);
        }
    }

    fn may_retry(&self, exchange: &mut Exchange) -> Result<bool, Fault> {
        // A consumer's own failure has no step to try again.
        let is_bridged = exchange.properties.get(&names::ERROR_HANDLER_BRIDGE).is_some();
        if exchange.progress.is_rollback_only() || is_bridged {
            return Ok(false);
        }
        match self.clause.and_then(|clause| clause.model.retry_while.as_ref()) {
            Some(condition) => condition.matches(exchange),
            None => Ok(self.policy.maximum < 0 || self.count <= self.policy.maximum),
        }
    }

    /// Returns false if a shutdown forbids the redelivery.
    async fn wait(&mut self, exchange: &mut Exchange) -> Result<bool, Fault> {
        let asked = exchange.message.headers.get(&DELAY).map_or(Ok(None), Value::to_long)?;
        let chance = || exchange.context.random(|random| random.f64() * 2.0 - 1.0);
        self.last_wait =
            asked.unwrap_or_else(|| self.policy.next_delay(self.last_wait, self.count, chance));
        let wait = Duration::from_millis(self.last_wait.try_into().unwrap_or(0));
        self.machine.observe(
            Event::Redelivery {
                step: self.instruction.span,
                clause: self.clause.map(|clause| clause.model.span),
                attempt: self.count,
                wait,
            },
            exchange,
        );
        let is_async =
            self.policy.is_async && !wait.is_zero() && exchange.work.transaction.is_none();
        let place = is_async.then(|| self.handler.async_redeliveries.try_acquire().ok()).flatten();
        if place.is_some() {
            detach().await;
        }
        let stopping = &self.machine.wiring.lifecycle.stopping;
        if wait.is_zero() {
            tokio::task::coop::consume_budget().await;
        } else if self.policy.while_stopping {
            sleep(wait).await;
        } else {
            Box::pin(stopping.run_until_cancelled(sleep(wait))).await;
        }
        Ok(self.policy.while_stopping || !stopping.is_cancelled())
    }

    /// Puts back the message of the first attempt, with the redelivery headers of this one.
    fn restore(&self, exchange: &mut Exchange) {
        exchange.fault = None;
        if let Some(before) = &self.before {
            exchange.message.copy_from(before);
        }
        self.mark(&mut exchange.message);
    }

    async fn give_up(&self, fault: Fault, exchange: &mut Exchange) -> Result<(), Fault> {
        exchange.fault = None;
        let clause = self.clause.map(|clause| &*clause.model);
        let mut holds = |condition: Option<&Expression>| {
            condition.map_or(Ok(false), |condition| condition.matches(exchange))
        };
        let handles = holds(clause.and_then(|clause| clause.handled.as_ref()))?;
        let continues = holds(clause.and_then(|clause| clause.continued.as_ref()))?;
        let dead_letter = self.handler.dead_letter.as_ref().filter(|_| self.steps.is_none());

        if handles || continues || dead_letter.is_some() {
            unmark(&mut exchange.message);
            exchange.progress.clear_rollback_only();
        } else if !self.handler.only_logs() {
            exchange.message.headers.set(&COUNTER, self.count - 1);
            exchange.message.headers.set(&REDELIVERED, self.count > 1);
        }
        origin::note_endpoint(exchange);
        if let Some(clause) = clause {
            self.machine.observe(Event::Branch(clause.span), exchange);
        }
        let block = self.steps.or(dead_letter.filter(|_| !continues).map(|dead| &dead.block));
        if let Some(block) = block {
            let wanted = clause.map_or(self.handler.original, |clause| clause.original);
            difference::CHANGED_ORIGINAL
                .announce_if(|| wanted != Original::Nothing && has_changed_original(exchange));
            use_original(wanted, exchange)?;
            self.announce_clause(continues, exchange);
            self.run_failure_steps(block, &fault, exchange).await;
            difference::FAILED_DEAD_LETTER.announce_if(|| {
                dead_letter.is_some_and(|dead| dead.is_default) && exchange.fault.is_some()
            });
        }

        let is_dead =
            dead_letter.is_some_and(|dead| exchange.fault.is_none() || dead.handles_new_failure);
        // A failure in those steps may have settled the outcome already.
        let settled = exchange.progress.decision();
        let handled = settled.or((!continues).then_some(handles || is_dead));
        exchange.progress.finish_handler(handled);
        exchange.fault = None;
        match handled {
            Some(true) => {}
            Some(false) => {
                exchange.fault = exchange.exception().or(Some(&fault)).cloned();
                origin::note_endpoint(exchange);
                if settled.is_none() {
                    origin::note_route(exchange);
                }
            }
            None => unmark(&mut exchange.message),
        }
        let is_logged = if continues {
            self.policy.logs_continued
        } else if handles || dead_letter.is_some() {
            self.policy.logs_handled
        } else {
            true
        };
        if is_logged {
            report::exhausted(&self.policy, self.count, &fault, &self.instruction.place, exchange);
        }
        Ok(())
    }

    /// Announces where Camel would run the steps of the clause otherwise.
    fn announce_clause(&self, continues: bool, exchange: &Exchange) {
        let Some(Clause { model, .. }) = self.clause else { return };
        let is_long = model.steps.len() > 1;
        let uses_original = model.original == Original::Message;
        difference::KAMELET_CLAUSE.announce_if(|| self.handler.follows_kamelet);
        difference::HALF_RUN_ROLLBACK
            .announce_if(|| is_long && exchange.progress.is_rollback_only());
        difference::STALE_COUNTER.announce_if(|| {
            continues
                && is_long
                && uses_original
                && exchange.message.headers.get(&COUNTER).is_some()
        });
    }

    /// Runs the steps of a clause, or the call to the dead letter channel.
    async fn run_failure_steps(&self, block: &Block, fault: &Fault, exchange: &mut Exchange) {
        let route = exchange.progress.route;
        if exchange.work.handling.contains(&route) {
            report::circular(exchange);
            exchange.progress.fail_handler();
            return;
        }
        exchange.work.handling.push(route);
        self.machine.run(block, exchange).await;
        exchange.work.handling.pop();
        if let Some(new_fault) = exchange.fault.clone() {
            if self.policy.logs_new_exception {
                report::failed_again(fault, &new_fault, exchange);
            }
            exchange.properties.set(&names::EXCEPTION_CAUGHT, new_fault);
            if self.steps.is_some() {
                exchange.progress.fail_handler();
            } else {
                exchange.progress.clear_decision();
            }
        }
    }
}

fn unmark(message: &mut Message) {
    for name in [&COUNTER, &MAX_COUNTER, &REDELIVERED] {
        message.headers.remove(name);
    }
}

/// Whether steps have changed a message that in Camel is the original itself.
fn has_changed_original(exchange: &Exchange) -> bool {
    let Exchange { message, progress, work, .. } = exchange;
    let Some(original) = work.original.as_ref().filter(|_| progress.is_original_in_use()) else {
        return false;
    };
    let is_kept = |(name, value)| original.headers.get(name) == Some(value);
    original.body() != message.body()
        || original.headers.iter().len() != message.headers.iter().len()
        || !message.headers.iter().all(is_kept)
}

fn use_original(wanted: Original, exchange: &mut Exchange) -> Result<(), Fault> {
    match (wanted, &exchange.work.original) {
        (Original::Nothing, _) => {}
        (Original::Message, Some(original)) => {
            exchange.message = (**original).clone();
            exchange.progress.note_original_in_use();
        }
        (Original::Body, Some(original)) => {
            exchange.message.set_body(original.body().clone());
        }
        (_, None) => {
            return Err(fault!(
                "java.lang.IllegalStateException",
                "`useOriginalBody` needs camel.main.allowUseOriginalMessage=true; or write `useOriginalMessage`"
            ));
        }
    }
    Ok(())
}
