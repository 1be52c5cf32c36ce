//! `marshal` and `unmarshal`.

use arriero_core::exchange::{Exchange, Message, Variable};
use arriero_core::value::Fault;
use arriero_lang::formats::{self, Codec};
use arriero_model::steps::Marshalling;

use crate::code::Op;

pub(crate) fn marshal(model: &Marshalling) -> Op {
    with_options(model, formats::marshal)
}

pub(crate) fn unmarshal(model: &Marshalling) -> Op {
    with_options(model, formats::unmarshal)
}

fn with_options(
    model: &Marshalling,
    work: impl Fn(&dyn Codec, &mut Exchange) -> Result<(), Fault> + Send + Sync + 'static,
) -> Op {
    let Marshalling { codec, variables, allows_null } = model.clone();
    if model.is_plain() {
        return Op::from_fn(move |exchange| work(&*codec, exchange));
    }
    let [sent, received] =
        [variables.send, variables.receive].map(|name| name.as_deref().map(Variable::named));
    Op::from_fn(move |exchange| {
        let body = exchange.body().clone();
        if let Some(variable) = &sent {
            exchange.message.set_body(variable.get(exchange)?);
        }
        let mut outcome = Ok(());
        if !(allows_null && exchange.body().is_null()) {
            outcome = work(&*codec, exchange);
        } else if received.is_none() {
            exchange.message = Message::default();
        }
        if outcome.is_ok() && received.is_none() {
            return Ok(());
        }
        let result = exchange.message.set_body(body);
        outcome?;
        received.as_ref().map_or(Ok(()), |variable| variable.set(exchange, result))
    })
}
