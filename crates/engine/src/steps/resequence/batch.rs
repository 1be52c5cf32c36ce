//! Messages that are sorted a batch at a time.

use std::cmp::Ordering;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::Release;
use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::{Fault, Value, parse_exact, strings};
use arriero_model::steps::BatchOrder;
use bigdecimal::BigDecimal;
use ecow::EcoString;

use super::{Sequence, duplicate, held_copy};
use crate::steps::holding::{HeldExchange, Store};

pub(super) struct Batch {
    options: BatchOrder,
    messages: Vec<(Position, HeldExchange)>,
    due: Option<Duration>,
}

/// Numbers, and text that spells one, come before all other text.
enum Position {
    Number(BigDecimal),
    Text(EcoString),
}

impl Position {
    fn of(value: &Value) -> Option<Position> {
        let number = match value {
            Value::Int(number) => Some((*number).into()),
            Value::Long(number) | Value::Time(number) => Some((*number).into()),
            Value::Double(number) => format!("{number:e}").parse().ok(),
            other => parse_exact(&other.to_text()?),
        };
        number.map(Position::Number).or_else(|| value.to_text().map(Position::Text))
    }

    fn differs_only_in_decimals(&self, other: &Position) -> bool {
        let (Position::Number(left), Position::Number(right)) = (self, other) else { return false };
        let whole = |number: &BigDecimal| Value::from(number.clone()).to_long().ok();
        left != right && whole(left) == whole(right)
    }

    fn order(&self, other: &Position) -> Ordering {
        match (self, other) {
            (Position::Number(left), Position::Number(right)) => left.cmp(right),
            (Position::Text(left), Position::Text(right)) => strings::compare(left, right),
            (Position::Number(_), Position::Text(_)) => Ordering::Less,
            (Position::Text(_), Position::Number(_)) => Ordering::Greater,
        }
    }
}

impl Batch {
    pub(super) fn new(options: &BatchOrder) -> Batch {
        Batch { options: options.clone(), messages: vec![], due: None }
    }

    fn send(&mut self, out: &mut Vec<HeldExchange>) {
        self.due = None;
        self.messages.sort_by(|(left, _), (right, _)| {
            if self.options.is_reversed { right.order(left) } else { left.order(right) }
        });
        let mut last: Option<Position> = None;
        for (position, held) in self.messages.drain(..) {
            difference::DECIMAL_COMPARISON.announce_if(|| {
                last.as_ref().is_some_and(|last| last.differs_only_in_decimals(&position))
            });
            let is_dropped = !self.options.allows_duplicates
                && last.as_ref().is_some_and(|last| last.order(&position).is_eq());
            out.push(if is_dropped { duplicate(held) } else { held });
            last = Some(position);
        }
    }
}

impl Sequence for Batch {
    fn is_awaited(&self, _: &Value) -> bool {
        usize::try_from(self.options.size) == Ok(self.messages.len() + 1)
    }

    fn add(
        &mut self,
        position: Value,
        original: &Exchange,
        out: &mut Vec<HeldExchange>,
    ) -> Result<(), Fault> {
        let Some(position) = Position::of(&position) else {
            if self.options.ignores_invalid {
                return Ok(());
            }
            return Err(fault!(
                "org.apache.camel.CamelExchangeException",
                "The expression of `resequence` gives no position. Exchange[{}]",
                original.id()
            ));
        };
        self.messages.push((position, held_copy(original)));
        self.due = Some(original.context.clock.elapsed() + self.options.timeout.duration());
        if usize::try_from(self.options.size) == Ok(self.messages.len()) {
            self.send(out);
        }
        Ok(())
    }
}

impl Store for Batch {
    fn count(&self) -> usize {
        self.messages.len()
    }

    fn next_due(&self) -> Option<Duration> {
        self.due
    }

    fn expire(&mut self, now: Duration, out: &mut Vec<HeldExchange>) {
        if self.due.is_some_and(|due| due <= now) {
            self.send(out);
        }
    }

    fn release(&mut self, reason: Release, out: &mut Vec<HeldExchange>) {
        difference::HELD_AT_STOP.announce_if(|| reason != Release::Recall && self.count() > 0);
        let is_recalled = || self.messages.iter().any(|(_, held)| held.acks.is_recalled());
        if reason != Release::Recall || is_recalled() {
            self.send(out);
        }
    }
}
