//! `split`.

use std::sync::Arc;

use crate::endpoint::BoxFuture;
use crate::engine::code::{Block, Instruction, Op, Scope};
use crate::engine::lower::Lowering;
use crate::engine::machine::{Machine, needs_recovery};
use crate::exchange::{Exchange, Loans, Name, names};
use crate::fault;
use crate::lang::Expression;
use crate::model::steps::{self, SplitOptions};
use crate::source::Span;
use crate::value::{Fault, Value};

static INDEX: Name = Name::known("CamelSplitIndex");
static SIZE: Name = Name::known("CamelSplitSize");
static COMPLETE: Name = Name::known("CamelSplitComplete");

struct Split {
    parts: Expression,
    options: SplitOptions,
    block: Arc<Block>,
    /// The block as one step, for a failure that none of its own steps gave to the error handler.
    whole: Instruction,
}

pub fn split(split: &steps::Split, span: Span, lowering: Lowering) -> Result<Op, Fault> {
    let block = Arc::new(lowering.inside().block(&split.steps)?);
    let watched = Lowering { guard: lowering.route_guard, ..lowering };
    Ok(Op::Scope(Box::new(Split {
        parts: split.parts.clone(),
        options: split.options.clone(),
        whole: watched.instruction(Op::Scope(Box::new(block.clone())), span),
        block,
    })))
}

impl Scope for Split {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let whole = self.parts.evaluate(exchange)?;
            let items = items(whole, &self.options.delimiter);
            let parts = || items.iter().filter(|item| !item.is_null());
            let size = parts().count() as i32;

            let mut template = exchange.clone();
            template.properties.set(&names::CORRELATION_ID, exchange.id());
            let mut part = template.clone();
            part.work.loans = part.work.loans.map(|_| Loans::default());
            for (index, body) in (0..).zip(parts()) {
                let is_last = index + 1 == size;
                part.refork(&template, body.clone());
                part.properties.set(&INDEX, index);
                if is_last || !self.options.is_streaming {
                    part.properties.set(&SIZE, size);
                }
                part.properties.set(&COMPLETE, is_last);
                if machine.keeps_original {
                    part.work.original = Some(Arc::new(part.message.clone()));
                }
                machine.run(&self.block, &mut part).await;
                if !template.progress.in_try && needs_recovery(&self.whole, &mut part) {
                    let mut before = template.message.clone();
                    before.set_body(body.clone());
                    Box::pin(machine.recover(&self.whole, 0, Some(before), &mut part)).await;
                }
                if part.fault.is_some() {
                    exchange.progress.reported = part.progress.reported;
                }
                if let Some(loans) = &part.work.loans {
                    loans.settle(&part).await;
                }

                if self.options.stops_on_failure && !part.can_continue() {
                    stop_at(index, part, exchange);
                    break;
                }
                if let Some(caught) = part.properties.get(&names::EXCEPTION_CAUGHT) {
                    exchange.properties.set(&names::EXCEPTION_CAUGHT, caught.clone());
                }
                exchange.fault = part.fault.take().or(exchange.fault.take());
                tokio::task::coop::consume_budget().await;
            }
            // Each part has had its own turn with the error handler.
            exchange.progress.exhausted |= exchange.fault.is_some();
            Ok(())
        })
    }
}

/// Ends the split at a part that failed, stopped or was handled.
fn stop_at(index: i32, part: Exchange, whole: &mut Exchange) {
    let id = part.id();
    match part.fault {
        Some(cause) => {
            let message = cause.message().map_or("null", |message| message);
            let fault = fault!(
                "org.apache.camel.CamelExchangeException",
                "Multicast processing failed for number {index}. Exchange[{id}]. Caused by: [{} - {message}]",
                cause.class().name()
            );
            whole.fault = Some(fault.caused_by(cause));
        }
        None => whole.take_result(part),
    }
}

fn items(whole: Value, delimiter: &str) -> Arc<Vec<Value>> {
    match whole {
        whole if delimiter.eq_ignore_ascii_case("single") => Arc::new(vec![whole]),
        Value::Str(text) if delimiter != "," && !text.trim().is_empty() => {
            if delimiter.eq_ignore_ascii_case("false") {
                return Arc::new(vec![text.into()]);
            }
            // One delimiter at either end is dropped.
            let text = text.strip_prefix(delimiter).unwrap_or(&text);
            Arc::new(text.split_terminator(delimiter).map(Value::from).collect())
        }
        whole => whole.items(),
    }
}
