//! `recipientList`, `routingSlip` and `dynamicRouter`.

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::{Exchange, Name};
use arriero_core::fault;
use arriero_core::value::{Fault, Value};
use arriero_model::steps::{FanOut, RecipientsKind};
use arriero_model::{Aggregation, Delimiter, steps};
use arriero_syntax::source::Span;
use ecow::EcoString;

use super::dynamic::Endpoints;
use super::fan_out::{self, Branch, Copies};
use super::multicast;
use crate::code::{Guard, Instruction, Op, Scope};
use crate::lower::Lowering;
use crate::machine::Machine;
use crate::recovery::origin::endpoint_name;

static RECIPIENT: Name = Name::known("CamelRecipientListEndpoint");
static SLIP_ENDPOINT: Name = Name::known("CamelSlipEndpoint");

/// The addresses of one step, each made ready as a `T` on first use.
struct Addresses<T> {
    pieces: Vec<Endpoints<Recipient<T>>>,
    delimiter: Delimiter,
    /// The guard of the send to each address.
    guard: Guard,
    span: Span,
    place: EcoString,
}

struct Recipient<T> {
    name: Value,
    send: T,
}

/// One address for one message: the piece that it comes from, and its data.
type Address<'a, T> = (&'a Endpoints<Recipient<T>>, Vec<EcoString>);

struct List {
    addresses: Addresses<Branch>,
    fan_out: FanOut,
}

struct Slip {
    addresses: Addresses<Instruction>,
    repeats: bool,
}

pub(crate) fn recipients(model: &steps::Recipients, span: Span, lowering: Lowering) -> Op {
    Op::Scope(match &model.kind {
        RecipientsKind::RecipientList(fan_out) => {
            let addresses = Addresses::new(model, span, lowering);
            Box::new(List { addresses, fan_out: fan_out.clone() })
        }
        kind => {
            let addresses = Addresses::new(model, span, lowering);
            Box::new(Slip { addresses, repeats: matches!(kind, RecipientsKind::DynamicRouter) })
        }
    })
}

impl<T> Addresses<T> {
    fn new(model: &steps::Recipients, span: Span, lowering: Lowering) -> Self {
        let templates = model.addresses.templates.iter();
        Addresses {
            pieces: templates.map(|it| Endpoints::of_recipients(it, &model.options)).collect(),
            delimiter: model.addresses.delimiter.clone(),
            guard: lowering.route_guard,
            span,
            place: lowering.place(span),
        }
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Vec<Address<'_, T>>, Fault> {
        let mut addresses = Vec::with_capacity(self.pieces.len());
        for piece in &self.pieces {
            let Some(function) = piece.template.lone_function() else {
                let data = piece.template.evaluate(exchange)?;
                difference::DYNAMIC_ADDRESS_DATA.announce_if(|| {
                    data.iter().flatten().any(|text| self.delimiter.cut(text).len() > 1)
                });
                addresses.extend(data.map(|data| (piece, data)));
                continue;
            };
            let texts: Vec<EcoString> = match function.evaluate(exchange)? {
                Value::Str(text) => self.delimiter.cut(&text).into_iter().map(Into::into).collect(),
                list => list.items().iter().map(|it| it.to_text().unwrap_or_default()).collect(),
            };
            addresses.extend(texts.into_iter().map(|text| (piece, vec![text])));
        }
        Ok(addresses)
    }

    /// `None` for a bad address that the step skips.
    fn resolve(
        &self,
        (piece, data): Address<T>,
        machine: &Machine,
        prepare: fn(Instruction) -> T,
    ) -> Result<Option<Arc<Recipient<T>>>, Fault> {
        let whole = piece.template.lone_function().map(|_| data[0].clone());
        let ready = piece.resolve(data, machine, |op, uri| {
            let Addresses { guard, span, .. } = *self;
            let send =
                Instruction { op, guard, needs_body: false, span, place: self.place.clone() };
            Recipient { name: endpoint_name(uri), send: prepare(send) }
        });
        ready.map_err(|fault| match whole.as_deref() {
            Some("") => {
                fault!("java.lang.IllegalArgumentException", "An address in the list is empty")
            }
            Some(address) if !address.contains(':') => fault!(
                "org.apache.camel.NoSuchEndpointException",
                "No endpoint could be found: an address in the list names no component"
            ),
            _ => fault,
        })
    }
}

impl Scope for List {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let mut recipients = Vec::new();
            for address in self.addresses.evaluate(exchange)? {
                recipients.extend(self.addresses.resolve(address, machine, Branch::of_one)?);
            }
            fan_out::run(recipients, &self.fan_out, machine, exchange).await
        })
    }
}

impl Copies for Vec<Arc<Recipient<Branch>>> {
    const AGGREGATION: &Aggregation = &Aggregation::Latest;
    /// The size of Camel's pool of threads.
    const WIDTH: usize = 10;

    fn count(&self) -> usize {
        self.len()
    }

    fn make(&self, index: usize, template: &Exchange, copy: &mut Exchange) {
        multicast::make(index, self.len(), template, copy);
        copy.properties.set(&RECIPIENT, self[index].name.clone());
    }

    fn branch(&self, index: usize) -> &Branch {
        &self[index].send
    }
}

impl Slip {
    async fn visit(
        &self,
        address: Address<'_, Instruction>,
        machine: &Machine,
        exchange: &mut Exchange,
    ) -> Result<(), Fault> {
        let Some(stop) = self.addresses.resolve(address, machine, |send| send)? else {
            return Ok(());
        };
        exchange.properties.set(&SLIP_ENDPOINT, stop.name.clone());
        if exchange.progress.is_in_try() {
            return super::send::perform(&stop.send.op, machine, exchange).await;
        }
        machine.run(std::slice::from_ref(&stop.send), exchange).await;
        Ok(())
    }
}

impl Scope for Slip {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            // A slip may be worked out from where an earlier one ended; a router starts afresh.
            let earlier = exchange.properties.remove(&SLIP_ENDPOINT).filter(|_| !self.repeats);
            exchange.properties.set_or_remove(&SLIP_ENDPOINT, earlier.unwrap_or_default());
            let mut addresses = self.addresses.evaluate(exchange)?;
            exchange.properties.remove(&SLIP_ENDPOINT);
            while !addresses.is_empty() {
                for address in std::mem::take(&mut addresses) {
                    self.visit(address, machine, exchange).await?;
                    if !exchange.can_continue() {
                        return Ok(());
                    }
                }
                if self.repeats {
                    tokio::task::coop::consume_budget().await;
                    addresses = self.addresses.evaluate(exchange)?;
                }
            }
            Ok(())
        })
    }
}
