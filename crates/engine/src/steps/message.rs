//! Steps that change the message, its variables or its properties.

use arriero_core::exchange::{Exchange, Name, Pattern, Variable};
use arriero_core::fault;
use arriero_core::value::{Fault, JavaType, Undecodable, Value, ValueKind};
use arriero_lang::{Expression, simple};
use arriero_model::NamePattern;
use arriero_model::steps::{Convert, Place, Store};

use crate::code::Op;

/// A header, property or variable with its name worked out.
pub(super) enum Slot {
    Header(Name),
    Property(Name),
    Variable(Variable),
}

impl Slot {
    pub(super) fn new(store: Store, name: &Value) -> Slot {
        let name = name.to_text().unwrap_or_default();
        match store {
            Store::Headers => Slot::Header(Name::new(name)),
            Store::Properties => Slot::Property(Name::new(name)),
            Store::Variables => Slot::Variable(Variable::named(&name)),
        }
    }

    /// The slot of a name that the route itself writes.
    fn fixed(store: Store, name: &Value) -> Slot {
        match Slot::new(store, name) {
            Slot::Header(name) => Slot::Header(name.interned()),
            Slot::Property(name) => Slot::Property(name.interned()),
            Slot::Variable(variable) => Slot::Variable(variable.interned()),
        }
    }

    #[inline]
    pub(super) fn set(&self, exchange: &mut Exchange, value: Value) -> Result<(), Fault> {
        match self {
            Slot::Header(name) => exchange.message.headers.set(name, value),
            Slot::Property(name) => exchange.properties.set_or_remove(name, value),
            Slot::Variable(variable) => variable.set(exchange, value)?,
        }
        Ok(())
    }

    pub(super) fn get(&self, exchange: &Exchange) -> Result<Value, Fault> {
        Ok(match self {
            Slot::Header(name) => {
                exchange.message.headers.get(name).map(Value::current).unwrap_or_default()
            }
            Slot::Property(name) => {
                exchange.properties.get(name).map(Value::current).unwrap_or_default()
            }
            Slot::Variable(variable) => variable.get(exchange)?,
        })
    }

    /// Whether it holds the value that Simple reads from `place`.
    fn holds(&self, place: &simple::Place, exchange: &Exchange) -> bool {
        use simple::Place;
        match (self, place) {
            (Slot::Header(own), Place::Header(name) | Place::HeaderOrProperty(name)) => {
                own.eq_ignore_ascii_case(name)
                    && exchange.message.headers.get(own).is_some_and(|it| !it.is_null())
            }
            (Slot::Property(own), Place::Property(name)) => **own == **name,
            (Slot::Property(own), Place::HeaderOrProperty(name)) => {
                **own == **name && exchange.message.headers.get(own).is_none_or(Value::is_null)
            }
            (Slot::Variable(own), Place::Variable(variable)) => own.is(variable),
            _ => false,
        }
    }

    /// Lets go of a value of the exchange's own that is about to be replaced.
    fn release(&self, exchange: &mut Exchange) {
        let stored = match self {
            Slot::Header(name) => exchange.message.headers.get_mut(name),
            Slot::Property(name) => exchange.properties.get_mut(name),
            Slot::Variable(Variable::Local(name)) => exchange.variables.get_mut(name),
            Slot::Variable(_) => None,
        };
        if let Some(stored) = stored {
            *stored = Value::Null;
        }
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
    match name.constant().map(|name| Slot::fixed(store, name)) {
        Some(slot) => Op::from_fn(move |exchange| work(&slot, exchange)),
        None => Op::from_fn(move |exchange| match name.evaluate(exchange)? {
            Value::Null => Err(fault!("java.lang.NullPointerException", "The name is null")),
            name => work(&Slot::new(store, &name), exchange),
        }),
    }
}

pub(crate) fn set(place: &Place, value: &Expression) -> Op {
    if let Some(change) = simple::Change::of(value) {
        return set_changed(place, change);
    }
    let value = value.clone();
    match place {
        Place::Body => Op::from_fn(move |exchange| {
            let body = value.evaluate(exchange)?;
            exchange.message.set_body(body);
            Ok(())
        }),
        Place::Named(store, name) if let Some(constant) = value.constant().cloned() => {
            on_slot(*store, name, move |slot, exchange| slot.set(exchange, constant.clone()))
        }
        Place::Named(store, name) => on_slot(*store, name, move |slot, exchange| {
            let value = value.evaluate(exchange)?;
            slot.set(exchange, value)
        }),
    }
}

/// Stores a list or a map that the expression has just changed.
fn set_changed(place: &Place, change: simple::Change) -> Op {
    let Place::Named(store, name) = place else {
        return Op::from_fn(move |exchange| {
            let body = change.evaluate(exchange, &|exchange| {
                if !matches!(change.place, simple::Place::Body) {
                    exchange.message.set_body(Value::Null);
                }
            })?;
            exchange.message.set_body(body);
            Ok(())
        });
    };
    on_slot(*store, name, move |slot, exchange| {
        if !slot.holds(&change.place, exchange) {
            let value = change.evaluate(exchange, &|exchange| slot.release(exchange))?;
            return slot.set(exchange, value);
        }
        // Storing a list where it already is would undo what others have added meanwhile.
        match change.evaluate(exchange, &|_| {})? {
            Value::Null => slot.set(exchange, Value::Null),
            _ => Ok(()),
        }
    })
}

pub(crate) fn remove(store: Store, name: &Expression) -> Op {
    on_slot(store, name, Slot::remove)
}

pub(crate) fn remove_matching(
    store: Store,
    pattern: &NamePattern,
    except: Option<&NamePattern>,
) -> Op {
    let pattern = pattern.clone();
    let except = except.cloned();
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

pub(crate) fn convert(model: &Convert) -> Op {
    let model = model.clone();
    Op::from_fn(move |exchange| convert_body(&model, exchange))
}

/// The value as the type that is asked for; null if it has no converter.
pub(super) fn converted(value: &Value, how: &Convert, exchange: &Exchange) -> Result<Value, Fault> {
    let recoded = match (how.charset, how.target) {
        (None, target) => exchange.recode(value.clone(), target)?,
        (Some(charset), JavaType::Bytes | JavaType::InputStream) => match value {
            _ if value.is_text_or_bytes() => {
                value.transcode(exchange.named_charset()?.unwrap_or(charset), charset)?.into()
            }
            other => other.clone(),
        },
        (Some(charset), JavaType::String) => value.to_text_in(charset)?.into(),
        (Some(charset), target)
            if value.is_bytes()
                && target != JavaType::Object
                && ValueKind::of(value).converts_to(target) =>
        {
            value.decode(charset)?
        }
        (Some(_), _) => value.clone(),
    };
    recoded.convert(how.target)
}

pub(super) fn convert_body(how: &Convert, exchange: &mut Exchange) -> Result<(), Fault> {
    let target = how.target;
    let is_mandatory = how.is_mandatory;
    let body = exchange.body();
    if body.is_null() {
        return Ok(());
    }
    let converted = match converted(body, how, exchange) {
        Ok(Value::Null) if is_mandatory && !ValueKind::of(body).may_convert_to_null(target) => {
            Err(body.no_converter(target))
        }
        converted => converted,
    };
    let converted = converted.map_err(|cause| {
        if !is_mandatory || Undecodable::is_cause_of(&cause) {
            return cause;
        }
        let why = cause.message().map_or("", |why| why);
        fault!(
            "org.apache.camel.InvalidPayloadException",
            "No body available of type: {target}. {why}"
        )
        .caused_by(cause)
    })?;
    // Left as it is, CamelCharsetName would have the new bytes misread.
    if let Some(charset) = how.charset.filter(|_| converted.is_bytes())
        && exchange.named_charset()?.is_some()
    {
        exchange.set_charset(charset);
    }
    exchange.message.set_body(converted);
    Ok(())
}

pub(crate) fn set_pattern(pattern: Pattern) -> Op {
    Op::from_fn(move |exchange| {
        exchange.pattern = pattern;
        Ok(())
    })
}

pub(crate) fn evaluate(expression: &Expression) -> Op {
    let expression = expression.clone();
    Op::from_fn(move |exchange| expression.evaluate(exchange).map(drop))
}
