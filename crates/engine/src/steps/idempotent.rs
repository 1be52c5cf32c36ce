//! `idempotentConsumer`.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference::{self, Difference, Watch};
use arriero_core::endpoint::{BoxFuture, Lifecycle, Mark, PendingOutput};
use arriero_core::exchange::{
    Ack, AckReceiver, AckStatus, CompletionHook, CompletionHooks, Context, Exchange, Level, Name,
    Pattern,
};
use arriero_core::fault;
use arriero_core::idempotent::{
    Claim, ClaimOptions, KeyAccess, KeyRequest, OpenRepository, Reservation, State,
};
use arriero_core::value::Fault;
use arriero_lang::Expression;
use arriero_model::steps;
use arriero_model::steps::IdempotentOptions;
use ecow::EcoString;
use futures_util::FutureExt;
use tokio::time::timeout;

use crate::code::{Block, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;

static IS_DUPLICATE: Name = Name::known("CamelDuplicateMessage");

struct Idempotent {
    key: Expression,
    keys: Arc<Keys>,
    block: Block,
}

struct Keys {
    repository: OpenRepository,
    options: IdempotentOptions,
    context: Arc<Context>,
    lifecycle: Arc<Lifecycle>,
    output: Arc<PendingOutput>,
    /// The watch of the step, for what happens after it has ended.
    watch: Watch,
}

pub(crate) fn idempotent(model: &steps::Idempotent, lowering: Lowering) -> Result<Op, Fault> {
    let wiring = &lowering.machine.wiring;
    let options = model.options.clone();
    let keys = Arc::new(Keys {
        repository: options.repository.open(wiring)?,
        options,
        context: wiring.context.clone(),
        lifecycle: wiring.lifecycle.clone(),
        output: wiring.shared(),
        watch: Watch::current(),
    });
    let block = lowering.inside().block(&model.steps)?;
    Ok(Op::Scope(Box::new(Idempotent { key: model.key.clone(), keys, block })))
}

/// What a key says about its message.
enum KeyStatus {
    New(Box<Pending>),
    /// The message has the key from an attempt that failed.
    Retried,
    Duplicate,
}

impl Scope for Idempotent {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let key = self.key.evaluate(exchange)?.to_text().ok_or_else(|| {
                fault!(
                    "org.apache.camel.processor.idempotent.NoMessageIdException",
                    "No message ID could be found using expression: {}",
                    self.key.text
                )
            })?;
            let limit = exchange.context.config.limits.duplicate_wait;
            let status =
                timeout(Duration::from_millis(limit.most as u64), self.check_key(&key, exchange));
            let status = status.await.map_err(|_| {
                fault!(
                    "org.apache.camel.ExchangeTimedOutException",
                    "The wait for earlier messages of this idempotentConsumer went over {limit}"
                )
            })?;
            match status? {
                KeyStatus::New(pending) => self.run_new(pending, machine, exchange).await,
                KeyStatus::Retried => machine.run(&self.block, exchange).await,
                KeyStatus::Duplicate => {
                    exchange.properties.set(&IS_DUPLICATE, true);
                    if !self.keys.options.skips {
                        machine.run(&self.block, exchange).await;
                        difference::FAILED_DUPLICATE.announce_if(|| {
                            exchange.fault.is_some() && self.keys.options.forgets_failed
                        });
                    }
                    return Ok(());
                }
            }
            // A redelivery of a step around this one must not pass for a duplicate, and succeed.
            if exchange.fault.is_some() {
                let in_flight = &self.keys.repository.in_flight;
                in_flight.note_failure(&key, exchange.key_owners(), self.address());
            }
            Ok(())
        })
    }
}

impl Idempotent {
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Waits for the outcome of any other message that has the key, and takes it if it is free.
    async fn check_key(&self, key: &EcoString, exchange: &Exchange) -> Result<KeyStatus, Fault> {
        let OpenRepository { store, in_flight } = &self.keys.repository;
        let request = KeyRequest {
            serial: exchange.serial(),
            ancestors: exchange.key_owners(),
            step: self.address(),
            is_in_transaction: store.joins_transaction(exchange),
        };
        let is_nested = in_flight.has_owner_among(request.ancestors);
        let access = in_flight.acquire(key, &request).await;
        let has_waited = matches!(access, KeyAccess::Next(_));
        let mut reservation = match access {
            KeyAccess::First(reservation) | KeyAccess::Next(reservation) => Some(reservation),
            KeyAccess::Contested => None,
            KeyAccess::Retry => return Ok(KeyStatus::Retried),
            KeyAccess::Duplicate => return Ok(KeyStatus::Duplicate),
        };
        let eager = self.keys.options.eager;
        let options = ClaimOptions { stores_at_once: eager == Some(true), is_nested };
        let mut claim = store.clone().claim(key, options, exchange).await?;
        if claim.is_none() {
            return Ok(KeyStatus::Duplicate);
        }
        difference::DUPLICATE_IN_FLIGHT.announce_if(|| has_waited && eager != Some(false));
        // With `eager: false`, the claim only showed that the key is new and can be stored.
        if let Some(claim) = claim.take_if(|_| eager == Some(false)) {
            claim.release(exchange).await?;
            reservation = None;
        }
        Ok(KeyStatus::New(Box::new(Pending {
            keys: self.keys.clone(),
            key: key.clone(),
            claim,
            reservation,
            output_before: self.keys.output.mark(),
            copies: None,
            is_settled: false,
            on_rollback: (!request.is_in_transaction).then_some(&difference::ROLLED_BACK_KEY),
        })))
    }

    async fn run_new(&self, mut pending: Box<Pending>, machine: &Machine, exchange: &mut Exchange) {
        exchange.add_key_owner();
        // Input that comes again because a held or queued copy failed must not be a duplicate.
        let outer = exchange.work.ack.clone();
        if outer.is_some() && pending.claim.is_some() {
            let (ack, copies) = Ack::new(outer.clone());
            exchange.work.ack = Some(ack);
            pending.copies = Some(copies);
        }
        let mut pending = Some(pending);
        if let Some(pending) = pending.take_if(|_| !self.keys.options.settles_early) {
            exchange.work.hooks.get_or_insert_default().add(*pending);
        }
        machine.run(&self.block, exchange).await;
        exchange.work.ack = outer;
        if let Some(pending) = pending {
            let hooks = CompletionHooks::default();
            hooks.add(*pending);
            hooks.run(exchange).await;
        }
    }
}

/// The key of a message that is in flight. Dropping it frees the key.
struct Pending {
    keys: Arc<Keys>,
    key: EcoString,
    /// Absent with `eager: false`, and once it is settled.
    claim: Option<Box<dyn Claim>>,
    reservation: Option<Reservation>,
    output_before: Mark,
    /// How the copies end that the steps left in queues and groups.
    copies: Option<AckReceiver>,
    is_settled: bool,
    /// The difference that shows if a rollback frees it. A key in the transaction has none.
    on_rollback: Option<&'static Difference>,
}

impl CompletionHook for Pending {
    /// Settles the key, unless it must wait for a transaction or for copies of its message.
    fn commit<'a>(&'a mut self, ended: &'a Exchange) -> Option<BoxFuture<'a, Result<(), Fault>>> {
        let has_failed = ended.fault.is_some()
            || ended.progress.is_ended_by_handler()
            || ended.progress.needs_rollback();
        if !has_failed && self.transaction_owner(ended).is_some() {
            return None;
        }
        if has_failed {
            self.announce_rollback(ended);
        }
        let succeeded = match &mut self.copies {
            Some(copies) if !has_failed => copies.now_or_never()?.is_ok(),
            _ => !has_failed,
        };
        self.is_settled = true;
        Some(Box::pin(async move {
            let concluded = self.conclude(succeeded, ended).await;
            if succeeded { concluded } else { Ok(()) }
        }))
    }

    fn on_completion(mut self: Box<Self>, ended: &Exchange) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if self.is_settled {
                return;
            }
            // A rollback would undo the work of this copy, so its key must not be stored before then.
            if let Some((owner, hooks)) = self.transaction_owner(ended) {
                if let Some(reservation) = &self.reservation {
                    reservation.pass_to(*owner);
                }
                self.on_rollback = Some(&difference::ROLLED_BACK_PART);
                return hooks.add(*self);
            }
            let Some(mut copies) = self.copies.clone() else { return };
            let bare = Exchange::new(ended.context.clone(), ended.pattern);
            self.keys.lifecycle.clone().spawn_awaited(async move {
                if copies.ended_or_held().await {
                    self.hold().await;
                }
                self.conclude(copies.await.is_ok(), &bare).await.ok();
            });
        })
    }
}

impl Pending {
    /// Camel keeps the key unless its own exchange has failed.
    fn announce_rollback(&self, ended: &Exchange) {
        let Some(difference) = self.on_rollback.filter(|_| self.keys.options.forgets_failed) else {
            return;
        };
        let is_only_marked = ended.fault.is_none() && !ended.progress.is_ended_by_handler();
        if is_only_marked || *difference == difference::ROLLED_BACK_PART {
            self.keys.watch.announce(difference);
        }
    }

    /// The owner of the transaction that a copy has ended in, unless the key is a row of it.
    fn transaction_owner<'a>(&self, ended: &'a Exchange) -> Option<&'a (u64, CompletionHooks)> {
        let is_apart = ended.work.transaction.is_some()
            && !self.keys.options.settles_early
            && !self.keys.repository.store.joins_transaction(ended);
        ended.work.transaction_owner.as_deref().filter(|_| is_apart)
    }

    /// Notes that the message now waits for others, so that none of them waits for it.
    async fn hold(&mut self) {
        if self.reservation.is_some() {
            self.keys.repository.in_flight.set_state(&self.key, State::Held);
        }
        if let Some(claim) = &mut self.claim {
            claim.make_room().await;
        }
    }

    /// Settles the key, and logs a failure to do so.
    async fn conclude(&mut self, succeeded: bool, exchange: &Exchange) -> Result<(), Fault> {
        self.settle(succeeded, exchange).await.inspect_err(|fault| {
            let id = exchange.id();
            let verb = if succeeded { "keep" } else { "forget" };
            let line = format_args!("Cannot {verb} the key of exchange {id}: {fault:#}");
            exchange.log(Level::Error, "idempotentConsumer", line);
        })
    }

    async fn settle(&mut self, succeeded: bool, exchange: &Exchange) -> Result<(), Fault> {
        let Keys { repository, options, output, .. } = &*self.keys;
        if succeeded && repository.store.is_durable() {
            // A key that outlived its message's output would have that message skipped.
            output.flush(self.output_before).await?;
        }
        let mut claim = self.claim.take();
        if claim.is_none() && succeeded {
            let options = ClaimOptions { stores_at_once: true, is_nested: false };
            claim = repository.store.clone().claim(&self.key, options, exchange).await?;
        }
        // Input that was given back has not failed, and must not be skipped when it comes again.
        let status = self.copies.as_ref().map(AckReceiver::status);
        let keeps_failed = !options.forgets_failed && !matches!(status, Some(AckStatus::GivenBack));
        match claim {
            Some(claim) if succeeded || keeps_failed => claim.confirm(exchange).await,
            Some(claim) => claim.release(exchange).await,
            None => Ok(()),
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let Some(claim) = self.claim.take() else { return };
        if let Some(difference) = claim.difference_if_cut_off() {
            self.keys.watch.announce(difference);
        }
        if tokio::runtime::Handle::try_current().is_err() {
            return;
        }
        let reservation = self.reservation.take();
        let bare = Exchange::new(self.keys.context.clone(), Pattern::InOnly);
        self.keys.lifecycle.spawn_awaited(async move {
            if let Err(fault) = claim.release(&bare).await {
                let line =
                    format_args!("Cannot forget the key of an unfinished exchange: {fault:#}");
                bare.log(Level::Error, "idempotentConsumer", line);
            }
            drop(reservation);
        });
    }
}
