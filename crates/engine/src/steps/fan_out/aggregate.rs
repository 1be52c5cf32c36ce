//! Camel's own aggregation strategies.

use arriero_core::difference;
use arriero_core::exchange::credentials::SentSecrets;
use arriero_core::exchange::{Exchange, Message, names};
use arriero_core::value::{ListClass, Value};
use arriero_model::Aggregation;

use super::grouped;

/// What has been made so far of the copies that have ended.
pub(super) struct Aggregate<'a> {
    strategy: &'a Aggregation,
    /// What the exchange will go on as.
    kept: Option<Box<Exchange>>,
    items: Vec<Value>,
    shares_work: bool,
    /// With `shareUnitOfWork`, the last failure that a copy has handled.
    handled: Option<Value>,
    pub sent_secrets: SentSecrets,
}

impl<'a> Aggregate<'a> {
    /// Nothing yet.
    pub(super) fn new(strategy: &'a Aggregation, shares_work: bool) -> Self {
        Aggregate {
            strategy,
            kept: None,
            items: vec![],
            shares_work,
            handled: None,
            sent_secrets: SentSecrets::default(),
        }
    }

    /// Takes in one more copy of `whole`.
    pub(super) fn add(&mut self, copy: &mut Exchange, whole: &mut Exchange) {
        whole.take_undo(copy);
        self.sent_secrets.note(copy);
        if self.shares_work && copy.progress.is_handled() {
            self.handled = copy.properties.get(&names::EXCEPTION_CAUGHT).cloned();
        }
        let first = match self.strategy {
            Aggregation::Original => return keep_original(copy, whole),
            Aggregation::Latest => return self.keep_latest(copy),
            Aggregation::Bodies | Aggregation::Joined(_) => &*copy,
            Aggregation::Messages | Aggregation::Exchanges => &*whole,
        };
        let kept = self.kept.get_or_insert_with(|| Box::new(first.clone()));
        match grouped::checked_item(self.strategy, copy) {
            Ok(item) => self.items.push(item),
            Err(fault) => kept.fault = kept.fault.take().or(Some(fault)),
        }
        // Camel forgets these failures, and reports success. A list of exchanges holds them.
        if copy.fault.is_some() && kept.fault.is_none() && *self.strategy != Aggregation::Exchanges
        {
            difference::GROUPED_FAILURE.announce();
            pass_failure(copy, kept);
        }
    }

    /// Keeps `copy`, with any earlier failure, unless an error handler has ended an earlier one.
    fn keep_latest(&mut self, copy: &mut Exchange) {
        let Some(kept) = &mut self.kept else {
            self.kept = Some(Box::new(copy.clone()));
            return;
        };
        if copy.fault.is_none() {
            pass_failure(kept, copy);
        }
        if copy.fault.is_some() || (!kept.progress.is_handled() && !kept.progress.needs_rollback())
        {
            std::mem::swap(&mut **kept, copy);
        }
    }

    /// Makes the result that of `whole`.
    pub(super) fn finish(mut self, whole: &mut Exchange) {
        let handled = self.handled.take();
        self.give_result(whole);
        if let Some(caught) = handled.filter(|_| whole.fault.is_none()) {
            whole.properties.set(&names::EXCEPTION_CAUGHT, caught);
            whole.progress.finish_handler(Some(true));
        }
    }

    fn give_result(mut self, whole: &mut Exchange) {
        let Some(mut kept) = self.kept else { return };
        match self.strategy {
            Aggregation::Original | Aggregation::Latest => {}
            Aggregation::Bodies | Aggregation::Messages | Aggregation::Exchanges => {
                if *self.strategy != Aggregation::Bodies {
                    kept.message = Message::default();
                }
                self.items.retain(|item| !item.is_null());
                kept.message.set_body(ListClass::Grouped.of(self.items));
            }
            Aggregation::Joined(delimiter) => {
                // A null body is left out, but a first one still has a delimiter after it.
                let mut texts = self.items.iter().map(Value::to_text);
                let first = texts.next().flatten().unwrap_or_default();
                let texts: Vec<_> = std::iter::once(first).chain(texts.flatten()).collect();
                kept.message.set_body(texts.join(delimiter.as_str()).as_str());
            }
        }
        kept.take_undo(whole);
        whole.take_result(*kept);
    }
}

fn keep_original(copy: &Exchange, whole: &mut Exchange) {
    if let Some(caught) = copy.properties.get(&names::EXCEPTION_CAUGHT) {
        whole.properties.set(&names::EXCEPTION_CAUGHT, caught.clone());
    }
    pass_failure(copy, whole);
}

fn pass_failure(from: &Exchange, to: &mut Exchange) {
    if from.fault.is_some() {
        to.fault = from.fault.clone();
        to.progress.inherit_failure(&from.progress);
    }
}
