//! Steps that change the message, its variables or its properties.

use std::sync::Arc;

use crate::engine::code::Op;
use crate::exchange::{Exchange, Name, Pattern, Variable};
use crate::fault;
use crate::formats::Codec;
use crate::lang::Expression;
use crate::model::NamePattern;
use crate::model::steps::{Convert, Place, Store};
use crate::value::{Fault, JavaType, Value};

/// A header, property or variable with its name worked out.
pub(super) enum Slot {
    Header(Name),
    Property(Name),
    Variable(Variable),
}

impl Slot {
    pub fn new(store: Store, name: &Value) -> Slot {
        let name = name.to_text().unwrap_or_default();
        match store {
            Store::Headers => Slot::Header(Name::new(name)),
            Store::Properties => Slot::Property(Name::new(name)),
            Store::Variables => Slot::Variable(Variable::named(&name)),
        }
    }

    #[inline]
    pub fn set(&self, exchange: &mut Exchange, value: Value) -> Result<(), Fault> {
        match self {
            Slot::Header(name) => exchange.message.headers.set(name, value),
            Slot::Property(name) => exchange.properties.set_or_remove(name, value),
            Slot::Variable(variable) => variable.set(exchange, value)?,
        }
        Ok(())
    }

    pub fn get(&self, exchange: &Exchange) -> Result<Value, Fault> {
        Ok(match self {
            Slot::Header(name) => exchange.message.headers.get(name).cloned().unwrap_or_default(),
            Slot::Property(name) => exchange.properties.get(name).cloned().unwrap_or_default(),
            Slot::Variable(variable) => variable.get(exchange)?,
        })
    }

    fn remove(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        match self {
            Slot::Header(name) => drop(exchange.message.headers.remove(name)),
            _ => self.set(exchange, Value::Null)?,
        }
        Ok(())
    }
}

/// An operation on a slot, which is found once if its name is a constant.
fn on_slot(
    store: Store,
    name: &Expression,
    work: impl Fn(&Slot, &mut Exchange) -> Result<(), Fault> + Send + Sync + 'static,
) -> Op {
    let name = name.clone();
    match name.constant().map(|name| Slot::new(store, name)) {
        Some(slot) => Op::from_fn(move |exchange| work(&slot, exchange)),
        None => Op::from_fn(move |exchange| match name.evaluate(exchange)? {
            Value::Null => Err(fault!("java.lang.NullPointerException", "The name is null")),
            name => work(&Slot::new(store, &name), exchange),
        }),
    }
}

pub fn set(place: &Place, value: &Expression) -> Op {
    let value = value.clone();
    match place {
        Place::Body => Op::from_fn(move |exchange| {
            let body = value.evaluate(exchange)?;
            exchange.message.set_body(body);
            Ok(())
        }),
        Place::Named(store, name) => on_slot(*store, name, move |slot, exchange| {
            let value = value.evaluate(exchange)?;
            slot.set(exchange, value)
        }),
    }
}

pub fn remove(store: Store, name: &Expression) -> Op {
    on_slot(store, name, Slot::remove)
}

pub fn remove_matching(store: Store, pattern: &NamePattern, except: Option<&NamePattern>) -> Op {
    let (pattern, except) = (pattern.clone(), except.cloned());
    Op::from_fn(move |exchange| {
        let keep = |name: &Name, _: &Value| {
            !pattern.matches(name) || except.as_ref().is_some_and(|except| except.matches(name))
        };
        match store {
            Store::Headers => exchange.message.headers.retain(keep),
            Store::Properties => exchange.properties.retain(keep),
            Store::Variables => exchange.variables.retain(keep),
        }
        Ok(())
    })
}

pub fn convert(&Convert { target, is_mandatory, .. }: &Convert) -> Op {
    Op::from_fn(move |exchange| convert_body(target, is_mandatory, exchange))
}

pub(super) fn convert_body(
    target: JavaType,
    is_mandatory: bool,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    let body = exchange.body();
    let converted = match body.clone().convert(target) {
        Ok(Value::Null) if is_mandatory && !body.is_null() => Err(body.no_converter(target)),
        converted => converted,
    };
    let converted = converted.map_err(|cause| match is_mandatory {
        true => fault!(
            "org.apache.camel.InvalidPayloadException",
            "No body available of type: {target:?}"
        )
        .caused_by(cause),
        false => cause,
    })?;
    exchange.message.set_body(converted);
    Ok(())
}

pub fn marshal(codec: &Arc<dyn Codec>) -> Op {
    let codec = codec.clone();
    Op::from_fn(move |exchange| codec.marshal_exchange(exchange))
}

pub fn unmarshal(codec: &Arc<dyn Codec>) -> Op {
    let codec = codec.clone();
    Op::from_fn(move |exchange| codec.unmarshal(&mut exchange.message))
}

pub fn set_pattern(pattern: Pattern) -> Op {
    Op::from_fn(move |exchange| {
        exchange.pattern = pattern;
        Ok(())
    })
}

pub fn evaluate(expression: &Expression) -> Op {
    let expression = expression.clone();
    Op::from_fn(move |exchange| expression.evaluate(exchange).map(drop))
}
