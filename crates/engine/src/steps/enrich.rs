//! `enrich`, and `pollEnrich` with a strategy.

use std::sync::Arc;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::credentials::SentSecrets;
use arriero_core::exchange::{Exchange, Message, Pattern, names};
use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use arriero_lang::simple;
use arriero_model::steps::{Address, EnrichOptions};
use arriero_model::{Aggregation, Target, steps};
use ecow::eco_format;

use super::copies;
use super::fan_out::grouped::{self, GATHERED};
use super::send::{perform, receiving, send};
use crate::code::{Op, Scope};
use crate::machine::Machine;

struct Enrich {
    call: Op,
    options: EnrichOptions,
}

pub(crate) fn enrich(model: &steps::Enrich, machine: &Machine) -> Result<Op, Fault> {
    let enrich = Enrich { call: send(&model.send, machine)?, options: model.options.clone() };
    let scope: Box<dyn Scope> = match &model.send.address {
        _ if model.send.poll_timeout.is_none() => Box::new(enrich),
        Address::Fixed(Target { uri, .. }) => {
            let reads_message = uri.options.iter().any(|(_, value)| simple::has_function(value));
            Box::new(PollEnrich { enrich, reads_message })
        }
        Address::Dynamic(..) => Box::new(PollEnrich { enrich, reads_message: true }),
    };
    Ok(receiving(Op::Scope(scope), model.options.variable_receive.as_deref()))
}

struct PollEnrich {
    enrich: Enrich,
    /// Whether the address needs the headers, which then have to be told from those that arrive.
    reads_message: bool,
}

impl Scope for PollEnrich {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Enrich { call, options } = &self.enrich;
            let mut polled = exchange.clone();
            if !self.reads_message {
                polled.message = Message::default();
            }
            perform(call, machine, &mut polled).await?;
            if self.reads_message {
                let own = &exchange.message.headers;
                polled.message.headers.retain(|name, value| own.get(name) != Some(value));
            }
            let strategy = match options.aggregation.as_ref().unwrap_or(&Aggregation::Latest) {
                strategy if !polled.body().is_null() => strategy,
                Aggregation::Latest => return Ok(()),
                Aggregation::Original => {
                    let cause = fault!("java.lang.NullPointerException", "Nothing has arrived");
                    let failure = fault!(
                        "org.apache.camel.CamelExchangeException",
                        "Error occurred during aggregation"
                    );
                    return Err(failure.caused_by(cause));
                }
                joined @ Aggregation::Joined(_) => joined,
                _ => &Aggregation::Bodies,
            };
            polled.load_body()?;
            merge(strategy, polled, exchange)
        })
    }
}

impl Scope for Enrich {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let EnrichOptions { aggregation, aggregates_failures, shares_work, .. } = &self.options;
            let sharing = exchange.share_collections();
            let mut copy = exchange.correlated_fork();
            copy.pattern = Pattern::InOut;

            if !shares_work {
                copies::begin(&mut copy);
                machine.keep_original(&mut copy);
            }
            let outcome = perform(&self.call, machine, &mut copy).await;
            if let Err(fault) = &outcome {
                copy.fault = Some(fault.clone());
            }
            if !shares_work {
                copies::end(&mut copy).await;
            }
            let mut sent_secrets = SentSecrets::default();
            sent_secrets.note(&copy);
            let merged = match aggregation {
                Some(strategy) if copy.fault.is_none() || *aggregates_failures => {
                    merge(strategy, copy, exchange)
                }
                _ => merge(&Aggregation::Latest, copy, exchange),
            };
            sent_secrets.mark(exchange);
            sharing.end(exchange);
            merged?;
            if exchange.fault.is_some() { outcome } else { Ok(()) }
        })
    }
}

/// Camel never tells a strategy that an `enrich` is complete, so what is gathered stays in a
/// property and the body is left alone.
fn merge(strategy: &Aggregation, reply: Exchange, exchange: &mut Exchange) -> Result<(), Fault> {
    let gathered = exchange.properties.get(&GATHERED).cloned().unwrap_or_default();
    let item = grouped::checked_item(strategy, &reply)?;
    match strategy {
        Aggregation::Latest => exchange.take_result(reply),
        Aggregation::Original => {
            let caught = reply.properties.get(&names::EXCEPTION_CAUGHT).cloned();
            if let Some(caught) = caught {
                exchange.properties.set(&names::EXCEPTION_CAUGHT, caught);
            }
            exchange.fault = reply.fault;
        }
        Aggregation::Joined(delimiter) => {
            let more = item.to_text().map(|text| eco_format!("{delimiter}{text}"));
            let text = gathered.to_text().unwrap_or_default() + more.unwrap_or_default();
            exchange.properties.set(&GATHERED, text);
        }
        _ => {
            let mut items = gathered.items();
            Arc::make_mut(&mut items).extend(Some(item).filter(|item| !item.is_null()));
            exchange.properties.set(&GATHERED, Value::List(items));
        }
    }
    Ok(())
}
