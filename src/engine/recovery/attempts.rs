//! What happens after a step has failed: wait and try again, or give up and hand over.

use std::time::Duration;

use super::{Clause, Handler, report};
use crate::engine::Event;
use crate::engine::code::Instruction;
use crate::engine::machine::Machine;
use crate::exchange::{Exchange, Message, Name, names};
use crate::lang::Expression;
use crate::model::{Original, RedeliveryPolicy};
use crate::value::{Fault, Value};

static REDELIVERED: Name = Name::known("CamelRedelivered");
static COUNTER: Name = Name::known("CamelRedeliveryCounter");
static MAX_COUNTER: Name = Name::known("CamelRedeliveryMaxCounter");
static DELAY: Name = Name::known("CamelRedeliveryDelay");
static FAILURE_ROUTE: Name = Name::known("CamelFailureRouteId");

/// The failures of one step on one exchange.
pub struct Attempts<'a> {
    machine: &'a Machine,
    instruction: &'a Instruction,
    handler: &'a Handler,
    /// The message before the first attempt.
    before: Option<Message>,
    /// The last clause that matched; it stays in force if a later failure matches none.
    clause: Option<&'a Clause>,
    policy: &'a RedeliveryPolicy,
    maximum: i32,
    count: i32,
    last_wait: i64,
}

impl<'a> Attempts<'a> {
    /// No attempt has been counted yet.
    pub fn new(
        machine: &'a Machine,
        instruction: &'a Instruction,
        before: Option<Message>,
        exchange: &Exchange,
    ) -> Self {
        let handler = machine.routes[exchange.progress.route as usize].handler.as_ref();
        let handler = handler.expect("only a route with a handler has guarded steps");
        let policy = &handler.policy;
        Attempts {
            machine,
            instruction,
            handler,
            before,
            clause: None,
            policy,
            maximum: policy.maximum,
            count: 0,
            last_wait: 0,
        }
    }

    /// Deals with the exchange's fault. Returns true if the step is to run again.
    pub async fn recover(&mut self, exchange: &mut Exchange) -> bool {
        self.try_recover(exchange).await.unwrap_or_else(|fault| {
            // One of the handler's own conditions failed.
            exchange.fault = Some(fault);
            false
        })
    }

    async fn try_recover(&mut self, exchange: &mut Exchange) -> Result<bool, Fault> {
        let Some(fault) = exchange.fault.clone() else { return Ok(false) };
        self.count_failure(&fault, exchange)?;
        if self.may_retry(exchange)? && self.wait(exchange).await? {
            self.restore(exchange);
            return Ok(true);
        }
        self.give_up(fault, exchange).await?;
        Ok(false)
    }

    fn count_failure(&mut self, fault: &Fault, exchange: &mut Exchange) -> Result<(), Fault> {
        exchange.properties.set(&names::EXCEPTION_CAUGHT, fault.clone());
        exchange.properties.set(&FAILURE_ROUTE, exchange.route_id().cloned());
        if self.handler.only_logs() {
            self.count = 1;
            return Ok(());
        }
        if let Some(clause) = self.handler.clause_for(fault, exchange)? {
            self.clause = Some(clause);
            match &clause.model.policy {
                Some(policy) => (self.policy, self.maximum) = (policy, policy.maximum),
                None if !clause.block.is_empty() => self.maximum = 0,
                None => {}
            }
        }
        report::attempt(self.policy, self.count, fault, exchange);
        // The count lives in a header, so it carries over from a step that succeeded on a retry.
        let headers = &mut exchange.message.headers;
        let carried = headers.get(&COUNTER).map_or(Ok(None), Value::to_long)?;
        self.count = self.count.max(carried.unwrap_or(0) as i32).saturating_add(1);
        headers.set(&COUNTER, self.count);
        headers.set(&REDELIVERED, true);
        if self.maximum > 0 {
            headers.set(&MAX_COUNTER, self.maximum);
        }
        Ok(())
    }

    fn may_retry(&self, exchange: &mut Exchange) -> Result<bool, Fault> {
        match self.clause.and_then(|clause| clause.model.retry_while.as_ref()) {
            Some(condition) => condition.matches(exchange),
            None => Ok(self.maximum < 0 || self.count <= self.maximum),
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
            Event::Redelivery { step: self.instruction.span, attempt: self.count, wait },
            exchange,
        );
        let pause = async {
            match wait.is_zero() {
                true => tokio::task::coop::consume_budget().await,
                false => tokio::time::sleep(wait).await,
            }
        };
        if self.policy.while_stopping {
            pause.await;
        } else if self.machine.wiring.lifecycle.stopping.run_until_cancelled(pause).await.is_none()
        {
            return Ok(false);
        }
        Ok(!exchange.progress.stopped)
    }

    /// Puts back the message of the first attempt, with the redelivery headers of this one.
    fn restore(&self, exchange: &mut Exchange) {
        exchange.fault = None;
        let Some(before) = &self.before else { return };
        let failed = std::mem::replace(&mut exchange.message, before.clone());
        for name in [&COUNTER, &MAX_COUNTER, &REDELIVERED] {
            if let Some(value) = failed.headers.get(name) {
                exchange.message.headers.set(name, value.clone());
            }
        }
    }

    async fn give_up(&self, fault: Fault, exchange: &mut Exchange) -> Result<(), Fault> {
        exchange.fault = None;
        let clause = self.clause.map(|clause| &*clause.model);
        let mut holds = |condition: Option<&Expression>| {
            condition.map_or(Ok(false), |condition| condition.matches(exchange))
        };
        let handles = holds(clause.and_then(|clause| clause.handled.as_ref()))?;
        let continues = holds(clause.and_then(|clause| clause.continued.as_ref()))?;
        let own_steps = self.clause.filter(|clause| !clause.block.is_empty());
        let dead_letter = self.handler.dead_letter.as_ref().filter(|_| own_steps.is_none());

        let headers = &mut exchange.message.headers;
        if handles || continues || dead_letter.is_some() {
            for name in [&COUNTER, &MAX_COUNTER, &REDELIVERED] {
                headers.remove(name);
            }
        } else if !self.handler.only_logs() {
            headers.set(&COUNTER, self.count - 1);
            headers.set(&REDELIVERED, self.count > 1);
        }

        if let Some(clause) = clause {
            self.machine.observe(Event::Branch(clause.span), exchange);
        }
        let block = own_steps
            .map(|clause| &clause.block)
            .or(dead_letter.filter(|_| !continues).map(|dead| &dead.block));
        if let Some(block) = block {
            use_original(clause.map_or(self.handler.original, |clause| clause.original), exchange);
            self.machine.run(block, exchange).await;
            if let Some(new_fault) = exchange.fault.clone() {
                report::failed_again(self.policy, &fault, &new_fault, exchange);
                exchange.properties.set(&names::EXCEPTION_CAUGHT, new_fault);
                exchange.progress.handled = dead_letter.is_none().then_some(false);
            }
        }

        let is_dead =
            dead_letter.is_some_and(|dead| exchange.fault.is_none() || dead.handles_new_failure);
        let progress = &mut exchange.progress;
        if progress.handled.is_some() || !continues {
            progress.failure_handled = true;
            progress.handled.get_or_insert(handles || is_dead);
        }
        let caught = exchange.properties.get(&names::EXCEPTION_CAUGHT);
        exchange.fault = match (progress.handled, caught) {
            (Some(false), Some(Value::Fault(caught))) => Some(caught.clone()),
            (Some(false), _) => Some(fault.clone()),
            _ => None,
        };
        let is_wanted = match () {
            () if continues => self.policy.logs_continued,
            () if handles || dead_letter.is_some() => self.policy.logs_handled,
            () => true,
        };
        if is_wanted {
            report::exhausted(self.policy, self.count, &fault, &self.instruction.place, exchange);
        }
        Ok(())
    }
}

fn use_original(wanted: Original, exchange: &mut Exchange) {
    match (wanted, &exchange.work.original) {
        (Original::Message, Some(original)) => exchange.message = (**original).clone(),
        (Original::Body, Some(original)) => {
            drop(exchange.message.set_body(original.body().clone()))
        }
        _ => {}
    }
}
