//! `split`.

use std::sync::Arc;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Ack, Exchange, Name};
use arriero_core::value::{Fault, List, Value};
use arriero_lang::Expression;
use arriero_lang::pieces::StoredItems;
use arriero_model::steps::FanOut;
use arriero_model::{Aggregation, steps};
use arriero_syntax::source::Span;
use ecow::EcoString;

use super::fan_out::{self, Branch, Copies, grouped};
use crate::code::{Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;

static INDEX: Name = Name::known("CamelSplitIndex");
static SIZE: Name = Name::known("CamelSplitSize");
static COMPLETE: Name = Name::known("CamelSplitComplete");

struct Split {
    span: Span,
    parts: Expression,
    delimiter: EcoString,
    reads_in_pieces: bool,
    fan_out: FanOut,
    branch: Arc<Branch>,
}

/// The parts of one message, or a batch of them.
struct Parts {
    bodies: Arc<List>,
    /// How many parts came in earlier batches.
    before: usize,
    is_last_batch: bool,
    is_streaming: bool,
    /// The ack of each part, if they are the messages of a group. Each then fails by itself.
    acks: Option<Vec<Ack>>,
    branch: Arc<Branch>,
}

pub(crate) fn split(split: &steps::Split, span: Span, lowering: Lowering) -> Result<Op, Fault> {
    Ok(Op::Scope(Box::new(Split {
        span,
        parts: split.parts.clone(),
        delimiter: split.options.delimiter.clone(),
        reads_in_pieces: split.reads_in_pieces(),
        fan_out: split.fan_out.clone(),
        branch: Arc::new(Branch::new(lowering.inside().block(&split.steps)?, span, lowering)),
    })))
}

impl Scope for Split {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let parts = |bodies, before, is_last_batch| {
                let is_streaming = self.fan_out.is_streaming;
                let branch = self.branch.clone();
                Parts { bodies, before, is_last_batch, is_streaming, acks: None, branch }
            };
            if self.reads_in_pieces
                && exchange.body().is_stored()
                && let Some(items) =
                    Box::pin(StoredItems::of_expression(&self.parts, exchange)).await?
            {
                let mut count = 0;
                let batches = items.batches().map(|batch| {
                    let (bodies, is_last) = batch?;
                    let before = count;
                    count += bodies.len();
                    Ok(parts(Arc::new(bodies.into()), before, is_last))
                });
                return Box::pin(fan_out::run_batches(batches, &self.fan_out, machine, exchange))
                    .await;
            }
            let mut bodies = items(self.parts.evaluate(exchange)?, &self.delimiter);
            if bodies.iter().any(Value::is_null) {
                Arc::make_mut(&mut bodies).retain(|body| !body.is_null());
            }
            let acks =
                exchange.work.ack.as_ref().and_then(|ack| ack.of_members(self.span, bodies.len()));
            let has_own_acks = acks.is_some();
            let parts = Parts { acks, ..parts(bodies, 0, true) };
            fan_out::run(parts, &self.fan_out, machine, exchange).await?;
            if has_own_acks {
                exchange.work.ack = None;
            }
            Ok(())
        })
    }
}

impl Copies for Parts {
    const AGGREGATION: &Aggregation = &Aggregation::Original;
    /// The size of Camel's pool of threads.
    const WIDTH: usize = 10;

    fn count(&self) -> usize {
        self.bodies.len()
    }

    fn prepare(template: &mut Exchange) {
        template.properties.set(&INDEX, 0);
        template.properties.set(&COMPLETE, false);
    }

    fn make(&self, index: usize, template: &Exchange, part: &mut Exchange) {
        let is_last = self.is_last_batch && index + 1 == self.count();
        part.refork(template, self.bodies[index].clone());
        if let Some(message) = grouped::as_message(&self.bodies[index]) {
            part.message = message.clone();
        }
        part.properties.set(&INDEX, (self.before + index) as i32);
        if is_last || !self.is_streaming {
            part.properties.set(&SIZE, (self.before + self.count()) as i32);
        }
        part.properties.set(&COMPLETE, is_last);
        if let Some(acks) = &self.acks {
            part.work.ack = Some(acks[index].clone());
        }
    }

    fn on_end(&self, part: &mut Exchange) {
        if self.acks.is_some()
            && let (Some(ack), Some(fault)) = (part.work.ack.take(), &part.fault)
        {
            ack.fail(fault);
        }
    }

    fn branch(&self, _: usize) -> &Branch {
        &self.branch
    }
}

fn items(whole: Value, delimiter: &str) -> Arc<List> {
    match whole {
        whole if delimiter.eq_ignore_ascii_case("single") => Arc::new(vec![whole].into()),
        Value::Str(text) if delimiter != "," && !text.trim().is_empty() => {
            if delimiter.eq_ignore_ascii_case("false") {
                return Arc::new(List::from_iter([text.into()]));
            }
            // One delimiter at either end is dropped.
            let text = text.strip_prefix(delimiter).unwrap_or(&text);
            Arc::new(text.split_terminator(delimiter).map(Value::from).collect())
        }
        whole => whole.items(),
    }
}
