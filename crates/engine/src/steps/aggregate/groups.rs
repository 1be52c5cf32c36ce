//! The open groups of one `aggregate`, and what completes them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::Release;
use arriero_core::exchange::{Exchange, Handover, HeldAcks, Level, Name, names};
use arriero_core::fault;
use arriero_core::idempotent::RecentKeys;
use arriero_core::options::Millis;
use arriero_core::value::{Fault, Value};
use arriero_lang::Expression;
use arriero_model::Aggregation;
use arriero_model::steps::Grouping;
use arriero_syntax::source::Span;
use ecow::EcoString;
use foldhash::HashMap;

use super::gather;
use crate::steps::fan_out::grouped;
use crate::steps::holding::{Added, HeldExchange, Store};

static SIZE: Name = Name::known("CamelAggregatedSize");
static KEY: Name = Name::known("CamelAggregatedCorrelationKey");
static COMPLETED_BY: Name = Name::known("CamelAggregatedCompletedBy");
static TIMEOUT: Name = Name::known("CamelAggregatedTimeout");

pub(super) struct Groups {
    grouping: Arc<Grouping>,
    /// The `split` that takes each group apart again, if there is one.
    final_split: Option<Span>,
    /// Boxed, since the table keeps up to half of its room free.
    open: HashMap<EcoString, Box<Group>>,
    /// The key of each group that has a timeout, by that time and its number.
    timeouts: BTreeMap<(Duration, u64), EcoString>,
    /// The end of the interval in which the oldest open group began.
    interval_end: Option<Duration>,
    closed: RecentKeys,
    /// How many groups there have been.
    begun: u64,
    /// How many messages the open groups keep.
    kept: usize,
    /// How many messages of the consumer's current batch have come.
    of_batch: i32,
}

struct Group {
    held: HeldExchange,
    number: u64,
    size: i32,
    kept: usize,
    due: Option<Duration>,
}

/// What a message does to its group.
enum Effect {
    /// The value of `CamelAggregatedCompletedBy`.
    Completes(&'static str),
    /// How long the group may now be left alone.
    Waits(Millis),
}

impl Groups {
    pub(super) fn new(grouping: Arc<Grouping>, final_split: Option<Span>) -> Groups {
        Groups {
            grouping,
            final_split,
            open: HashMap::default(),
            timeouts: BTreeMap::new(),
            interval_end: None,
            closed: RecentKeys::default(),
            begun: 0,
            kept: 0,
            of_batch: 0,
        }
    }

    /// Adds a copy of `original` to its group. If that fails, the group is as it was.
    pub(super) fn add(
        &mut self,
        key: EcoString,
        copy: Exchange,
        original: &Exchange,
        has_room: bool,
        out: &mut Vec<HeldExchange>,
    ) -> Result<Added, Fault> {
        if self.closed.contains(&key) {
            return Err(fault!(
                "org.apache.camel.processor.aggregate.ClosedCorrelationKeyException",
                "The correlation key [{key}] has been closed. Exchange[{}]",
                original.id()
            ));
        }
        let grouping = self.grouping.clone();
        let clock = original.context.clock;
        let mut group = self.open.remove(&key).unwrap_or_else(|| {
            self.begun += 1;
            let mut held = HeldExchange::new(gather::start(&grouping.options.strategy, &copy));
            held.acks = self.final_split.map(HeldAcks::undone_by).unwrap_or_default();
            Box::new(Group { held, number: self.begun, size: 0, kept: 0, due: None })
        });
        let is_replaced = grouping.options.strategy == Aggregation::Latest && group.size > 0;
        let kept = usize::from(!is_replaced || original.work.ack.is_some());
        let completes_others = grouping.options.keeps_one_group && group.size == 0;
        let may_stay = has_room || kept == 0 || completes_others;
        let effect = match self.join(&mut group, &key, copy, may_stay) {
            Ok(Some(effect)) => effect,
            refused => {
                if group.size > 0 {
                    self.open.insert(key, group);
                }
                return refused.map(|_| Added::NoRoom);
            }
        };
        group.held.answer_for(original, Handover::Group);
        group.kept += kept;
        self.kept += kept;
        self.of_batch = self.of_batch.saturating_add(1);
        if completes_others {
            self.complete_all("force", out);
        }
        match effect {
            Effect::Completes("consumer") => {
                self.of_batch = 0;
                self.open.insert(key, group);
                let sorted: BTreeMap<_, _> = self.open.drain().collect();
                out.extend(sorted.into_iter().map(|(key, it)| self.complete(key, *it, "consumer")));
            }
            Effect::Completes(cause) => out.push(self.complete(key, *group, cause)),
            Effect::Waits(timeout) => {
                if let Some(timeout) = timeout.limit() {
                    let due = clock.elapsed().saturating_add(timeout);
                    if let Some(earlier) = group.due.replace(due) {
                        self.timeouts.remove(&(earlier, group.number));
                    }
                    self.timeouts.insert((due, group.number), key.clone());
                }
                if let (None, Some(every)) = (self.interval_end, grouping.options.interval.limit())
                {
                    let now = clock.elapsed().as_millis();
                    let every = every.as_millis();
                    self.interval_end =
                        Some(Duration::from_millis((now - now % every + every) as u64));
                }
                self.open.insert(key, group);
            }
        }
        Ok(Added::Yes)
    }

    /// Gives `None`, and leaves the group as it was, for a message that would stay but may not.
    fn join(
        &self,
        group: &mut Group,
        key: &EcoString,
        mut new: Exchange,
        may_stay: bool,
    ) -> Result<Option<Effect>, Fault> {
        let options = &self.grouping.options;
        let size = group.size.saturating_add(1);
        let kept = &mut group.held.exchange;
        let strategy = &options.strategy;
        let is_latest = *strategy == Aggregation::Latest;
        let batch = new.properties.get(&names::BATCH_SIZE).map_or(Ok(None), Value::to_int)?;
        let item = grouped::checked_item(strategy, &new)?;
        let before = (!is_latest).then(|| gather::add(strategy, kept, item, size == 1));
        kept.properties.set(&SIZE, size);
        new.properties.set(&SIZE, size);
        if options.is_eager {
            new.properties.set(&KEY, key.clone());
        }
        let judged = if is_latest || options.is_eager { &mut new } else { &mut *kept };
        let effect = self.completion(judged, size, batch).and_then(|cause| match cause {
            Some(cause) => Ok(Some(Effect::Completes(cause))),
            None if !may_stay => Ok(None),
            None => {
                let asked = positive(&self.grouping.timeout, &mut new)?;
                Ok(Some(Effect::Waits(asked.map_or(options.timeout, Millis))))
            }
        });
        if !matches!(effect, Ok(Some(_))) {
            if let Some(before) = before {
                difference::FAILED_AGGREGATION.announce_if(|| effect.is_err() && size > 1);
                gather::undo(kept, before);
            }
            kept.properties.set(&SIZE, group.size);
            return effect;
        }
        let is_kept = is_latest || size == 1 && kept.serial() == new.serial();
        if is_latest {
            *kept = new;
        }
        if let (true, Ok(Some(Effect::Waits(Millis(timeout @ 1..))))) = (is_kept, &effect) {
            kept.properties.set(&TIMEOUT, *timeout);
        }
        group.size = size;
        effect
    }

    fn completion(
        &self,
        judged: &mut Exchange,
        size: i32,
        batch: Option<i32>,
    ) -> Result<Option<&'static str>, Fault> {
        let Grouping { predicate, options, .. } = &*self.grouping;
        let ends_batch = |batch: i32| batch > 0 && self.of_batch >= batch - 1;
        if options.follows_batches && batch.is_some_and(ends_batch) {
            return Ok(Some("consumer"));
        }
        if predicate.as_ref().map_or(Ok(false), |predicate| predicate.matches(judged))? {
            return Ok(Some("predicate"));
        }
        let wanted = positive(&self.grouping.size, judged)?.unwrap_or(options.size.into());
        Ok((1..=size.into()).contains(&wanted).then_some("size"))
    }

    /// Completes every open group, oldest first.
    pub(super) fn complete_all(&mut self, cause: &'static str, out: &mut Vec<HeldExchange>) {
        self.complete_where(|_| true, cause, out);
    }

    fn complete_where(
        &mut self,
        is_wanted: impl Fn(&Group) -> bool,
        cause: &'static str,
        out: &mut Vec<HeldExchange>,
    ) {
        let mut groups: Vec<_> = self.open.extract_if(|_, group| is_wanted(group)).collect();
        groups.sort_unstable_by_key(|(_, group)| group.number);
        out.extend(groups.into_iter().map(|(key, group)| self.complete(key, *group, cause)));
    }

    /// Drops the groups that `is_wanted` picks, so that their input is read again.
    fn give_back_where(&mut self, is_wanted: impl Fn(&Group) -> bool, out: &mut Vec<HeldExchange>) {
        let groups: Vec<_> = self.open.extract_if(|_, group| is_wanted(group)).collect();
        if let Some((_, first)) = groups.first() {
            let exchange = &first.held.exchange;
            let count = groups.len();
            let line = format_args!(
                "Left {count} incomplete group(s) of route {} to be read again; \
                 `forceCompletionOnStop: true` would send them on",
                exchange.route_name()
            );
            exchange.log(Level::Info, "aggregate", line);
        }
        for (_, group) in groups {
            let mut held = self.take_out(*group);
            held.acks.give_back();
            // It still goes out, with its steps skipped, so that its hooks see that it has not run.
            held.exchange.fault = Some(fault!(
                "java.util.concurrent.RejectedExecutionException",
                "An incomplete group was left to be read again"
            ));
            held.exchange.progress.mark_reported();
            out.push(held);
        }
    }

    /// Drops every group at a shutdown, for a route that wants no incomplete one.
    fn drop_all(&mut self, out: &mut Vec<HeldExchange>) {
        self.complete_all("force", out);
        for HeldExchange { exchange, acks, .. } in out {
            if acks.can_give_back() {
                acks.give_back();
            }
            let size = exchange.properties.get(&SIZE).cloned().unwrap_or_default();
            exchange.fault = Some(fault!(
                "java.util.concurrent.RejectedExecutionException",
                "The shutdown dropped an incomplete group of size {size}, which \
                 `forceCompletionOnStop: true` would send on"
            ));
        }
    }

    /// Stops counting a group that is no longer open.
    fn take_out(&mut self, group: Group) -> HeldExchange {
        self.kept -= group.kept;
        if let Some(due) = group.due {
            self.timeouts.remove(&(due, group.number));
        }
        group.held
    }

    fn complete(&mut self, key: EcoString, group: Group, cause: &'static str) -> HeldExchange {
        let mut held = self.take_out(group);
        let options = &self.grouping.options;
        if let Some(capacity) = options.closed_keys {
            let limit = held.exchange.context.config.limits.held_messages.most;
            self.closed.add(&key, if capacity > 0 { capacity as usize } else { limit });
        }
        gather::finish(&options.strategy, &mut held.exchange);
        held.exchange.properties.set(&COMPLETED_BY, cause);
        held.exchange.properties.set(&KEY, key);
        held
    }
}

/// The value of an expression, if it is a number above zero.
fn positive(expression: &Option<Expression>, on: &mut Exchange) -> Result<Option<i64>, Fault> {
    let Some(expression) = expression else { return Ok(None) };
    Ok(expression.evaluate(on)?.to_long()?.filter(|&value| value > 0))
}

impl Store for Groups {
    fn count(&self) -> usize {
        self.kept
    }

    fn next_due(&self) -> Option<Duration> {
        self.timeouts.keys().next().map(|&(due, _)| due).into_iter().chain(self.interval_end).min()
    }

    fn expire(&mut self, now: Duration, out: &mut Vec<HeldExchange>) {
        while let Some(first) = self.timeouts.first_entry().filter(|first| first.key().0 <= now) {
            let Some((key, group)) = self.open.remove_entry(&first.remove()) else { continue };
            let held = self.complete(key, *group, "timeout");
            out.push(if self.grouping.options.discards_late { held.discarded() } else { held });
        }
        if self.interval_end.take_if(|end| *end <= now).is_some() {
            self.complete_all("interval", out);
        }
    }

    fn release(&mut self, reason: Release, out: &mut Vec<HeldExchange>) {
        let options = &self.grouping.options;
        let always_forces = options.forces_on_stop == Some(true) || options.completes_on_stop;
        let may_force = always_forces || options.forces_on_stop.unwrap_or(!options.discards_late);
        let is_recall = reason == Release::Recall;
        difference::HELD_AT_STOP
            .announce_if(|| !is_recall && may_force && !always_forces && !self.open.is_empty());
        let is_concerned = |group: &Group| !is_recall || group.held.acks.is_recalled();
        let is_read_again = |group: &Group| {
            let acks = &group.held.acks;
            !always_forces && (!is_recall || acks.is_wanted_back()) && acks.can_give_back()
        };
        let must_go_on = |group: &Group| is_concerned(group) && !is_read_again(group);
        if may_force {
            self.complete_where(must_go_on, "force", out);
        } else if is_recall {
            // The route wants no incomplete group, so the input is acknowledged as it is in Camel.
            let groups = self.open.values_mut().filter(|group| must_go_on(group));
            for group in groups {
                group.held.acks.release();
            }
        } else {
            return self.drop_all(out);
        }
        // A forced group may share a file with the others, so they wait for the next call.
        if out.is_empty() {
            self.give_back_where(is_read_again, out);
        }
    }
}
