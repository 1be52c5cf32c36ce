//! `split`.

use std::sync::Arc;

use crate::endpoint::BoxFuture;
use crate::engine::code::{Block, Op, Scope};
use crate::engine::machine::Machine;
use crate::exchange::{Exchange, Loans, Name, names};
use crate::fault;
use crate::lang::Expression;
use crate::model::steps::{self, SplitOptions};
use crate::value::{Fault, Value};

static INDEX: Name = Name::known("CamelSplitIndex");
static SIZE: Name = Name::known("CamelSplitSize");
static COMPLETE: Name = Name::known("CamelSplitComplete");

struct Split {
    parts: Expression,
    options: SplitOptions,
    block: Block,
}

pub fn split(split: &steps::Split, block: Block) -> Op {
    Op::Scope(Box::new(Split { parts: split.parts.clone(), options: split.options.clone(), block }))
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
                machine.run(&self.block, &mut part).await;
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
    match part.fault {
        Some(cause) => {
            let message = cause.message().map_or("null", |message| message);
            let fault = fault!(
                "org.apache.camel.CamelExchangeException",
                "Multicast processing failed for number {index}. Caused by: [{} - {message}]",
                cause.class().name()
            );
            whole.fault = Some(fault.caused_by(cause));
        }
        None => whole.take_result(part),
    }
}

fn items(whole: Value, delimiter: &str) -> Arc<Vec<Value>> {
    Arc::new(match whole {
        whole if delimiter.eq_ignore_ascii_case("single") => vec![whole],
        Value::List(items) => return items,
        Value::Map(_) => return whole.items(),
        Value::Str(text) if text.is_empty() => vec![],
        Value::Str(text) if !delimiter.eq_ignore_ascii_case("false") => {
            text.split_terminator(delimiter).map(Value::from).collect()
        }
        node @ Value::Object(_) => return node.items(),
        whole => vec![whole],
    })
}
