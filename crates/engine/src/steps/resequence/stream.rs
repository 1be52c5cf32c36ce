//! Numbered messages, which wait only where a number is missing.

use std::collections::BTreeMap;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::Release;
use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use arriero_model::steps::StreamOrder;

use super::{Sequence, duplicate, held_copy};
use crate::steps::holding::{HeldExchange, Store};

pub(super) struct Stream {
    options: StreamOrder,
    /// Each message by its number, with the time when it stops waiting for the one before it.
    messages: BTreeMap<i64, (Duration, HeldExchange)>,
    last_sent: Option<i64>,
}

impl Stream {
    pub(super) fn new(options: &StreamOrder) -> Stream {
        Stream { options: options.clone(), messages: BTreeMap::new(), last_sent: None }
    }

    fn number(&self, position: &Value) -> Result<i64, Fault> {
        let number = position.to_long().ok().flatten().ok_or_else(|| {
            fault!("java.lang.IllegalArgumentException", "The expression gives no whole number")
        })?;
        match self.last_sent {
            Some(last) if self.options.rejects_old && number < last => Err(fault!(
                "org.apache.camel.processor.resequencer.MessageRejectedException",
                "Number {number} comes after {last} has gone on"
            )),
            _ => Ok(number),
        }
    }

    /// Sends the lowest messages on, for as long as they follow the last one or `may_skip` says so.
    fn send(&mut self, may_skip: impl Fn(i64, Duration) -> bool, out: &mut Vec<HeldExchange>) {
        while let Some(first) = self.messages.first_entry() {
            let number = *first.key();
            let due = first.get().0;
            let follows = self.last_sent.is_some_and(|last| last.checked_add(1) == Some(number));
            if !follows && !may_skip(number, due) {
                return;
            }
            self.last_sent = Some(number);
            out.push(first.remove().1);
        }
    }
}

impl Sequence for Stream {
    fn is_awaited(&self, position: &Value) -> bool {
        let next = self.last_sent.and_then(|last| last.checked_add(1));
        next.is_some() && self.number(position).ok() == next
    }

    fn add(
        &mut self,
        position: Value,
        original: &Exchange,
        out: &mut Vec<HeldExchange>,
    ) -> Result<(), Fault> {
        let number = match self.number(&position) {
            Ok(number) => number,
            Err(_) if self.options.ignores_invalid => return Ok(()),
            Err(cause) => {
                let fault = fault!(
                    "org.apache.camel.CamelExchangeException",
                    "`resequence` cannot place the message. Exchange[{}]",
                    original.id()
                );
                return Err(fault.caused_by(cause));
            }
        };
        let held = held_copy(original);
        let now = original.context.clock.elapsed();
        if self.messages.contains_key(&number) {
            out.push(duplicate(held));
            return Ok(());
        }
        // An old message that comes first must not make this one wait again.
        let follows = self.last_sent.is_some_and(|last| last.checked_add(1) == Some(number));
        let wait = if follows { Duration::ZERO } else { self.options.timeout.duration() };
        self.messages.insert(number, (now + wait, held));
        self.expire(now, out);
        Ok(())
    }
}

impl Store for Stream {
    fn count(&self) -> usize {
        self.messages.len()
    }

    fn is_full(&self) -> bool {
        self.messages.len() >= self.options.capacity.0
    }

    fn next_due(&self) -> Option<Duration> {
        self.messages.values().next().map(|&(due, _)| due)
    }

    fn expire(&mut self, now: Duration, out: &mut Vec<HeldExchange>) {
        self.send(|_, due| due <= now, out);
    }

    fn release(&mut self, reason: Release, out: &mut Vec<HeldExchange>) {
        difference::HELD_AT_STOP.announce_if(|| reason != Release::Recall && self.count() > 0);
        let is_wanted = |held: &HeldExchange| reason != Release::Recall || held.acks.is_recalled();
        if let Some((&last, _)) = self.messages.iter().rfind(|(_, (_, held))| is_wanted(held)) {
            self.send(|number, _| number <= last, out);
        }
    }
}
