//! Camel's own aggregation strategies.

use std::sync::Arc;

use crate::exchange::{Exchange, names};
use crate::model::Aggregation;
use crate::value::Value;

/// What has been made so far of the copies that have ended.
pub struct Aggregate<'a> {
    strategy: &'a Aggregation,
    /// The copy that the exchange will go on as.
    kept: Option<Box<Exchange>>,
    bodies: Vec<Value>,
}

impl<'a> Aggregate<'a> {
    /// Nothing yet.
    pub fn new(strategy: &'a Aggregation) -> Self {
        Aggregate { strategy, kept: None, bodies: vec![] }
    }

    /// Takes in one more copy of `whole`.
    pub fn add(&mut self, copy: &mut Exchange, whole: &mut Exchange) {
        match (self.strategy, &mut self.kept) {
            (Aggregation::Original, _) => {
                if let Some(caught) = copy.properties.get(&names::EXCEPTION_CAUGHT) {
                    whole.properties.set(&names::EXCEPTION_CAUGHT, caught.clone());
                }
                pass_failure(copy, whole);
            }
            (_, None) => self.kept = Some(Box::new(copy.clone())),
            (Aggregation::Latest, Some(kept)) => {
                if copy.fault.is_none() {
                    pass_failure(kept, copy);
                }
                if copy.fault.is_some() || kept.progress.handled != Some(true) {
                    std::mem::swap(&mut **kept, copy);
                }
            }
            // Camel forgets the failure of any copy but the first, and reports success.
            (_, Some(kept)) if kept.fault.is_none() => pass_failure(copy, kept),
            (_, Some(_)) => {}
        }
        if matches!(self.strategy, Aggregation::Bodies | Aggregation::Joined(_)) {
            self.bodies.push(copy.body().clone());
        }
    }

    /// Makes the result that of `whole`.
    pub fn finish(mut self, whole: &mut Exchange) {
        let Some(mut kept) = self.kept else { return };
        match self.strategy {
            Aggregation::Original | Aggregation::Latest => {}
            Aggregation::Bodies => {
                self.bodies.retain(|body| !body.is_null());
                kept.message.set_body(Value::List(Arc::new(self.bodies)));
            }
            Aggregation::Joined(delimiter) => {
                // A null body is left out, but a first one still has a delimiter after it.
                let mut texts = self.bodies.iter().map(Value::to_text);
                let first = texts.next().flatten().unwrap_or_default();
                let texts: Vec<_> = std::iter::once(first).chain(texts.flatten()).collect();
                kept.message.set_body(texts.join(delimiter.as_str()).as_str());
            }
        }
        whole.take_result(*kept);
    }
}

fn pass_failure(from: &Exchange, to: &mut Exchange) {
    if from.fault.is_some() {
        (to.fault, to.progress.reported) = (from.fault.clone(), from.progress.reported);
    }
}
