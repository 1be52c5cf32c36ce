//! `convertHeaderTo`, `convertVariableTo` and `transformDataType`.

use arriero_core::difference;
use arriero_core::exchange::{Exchange, names};
use arriero_core::fault;
use arriero_core::value::{Fault, JavaType, Value};
use arriero_lang::Expression;
use arriero_model::steps::{Convert, ConvertNamed, DataType, Store};

use super::message::{Slot, convert_body, converted};
use crate::code::Op;

pub(crate) fn convert_named(model: &ConvertNamed) -> Op {
    let ConvertNamed { store, from, to, convert } = model.clone();
    let fixed = |name: &Expression| name.constant().map(|name| Slot::new(store, name));
    let fixed = fixed(&from).zip(fixed(&to));
    Op::from_fn(move |exchange| {
        let computed;
        let (source, target) = match &fixed {
            Some(slots) => slots,
            None => {
                // Camel does not look at the name if there are no headers to look in.
                if store == Store::Headers && exchange.message.headers.iter().len() == 0 {
                    return Ok(());
                }
                let mut slot = |name: &Expression| match name.evaluate(exchange)? {
                    Value::Null => Err(fault!(
                        "java.lang.NullPointerException",
                        "`{}` gives no name",
                        name.text
                    )),
                    name => Ok(Slot::new(store, &name)),
                };
                computed = (slot(&from)?, slot(&to)?);
                &computed
            }
        };
        let value = source.get(exchange)?;
        if value.is_null() {
            if store == Store::Variables && convert.is_mandatory {
                return Err(no_variable(&from, exchange));
            }
            return Ok(());
        }
        difference::CONVERTED_GLOBAL
            .announce_if(|| store == Store::Variables && to.text.starts_with("global:"));
        match converted(&value, &convert, exchange)? {
            Value::Null if convert.is_mandatory => Err(value.no_converter(convert.target)),
            converted => target.set(exchange, converted),
        }
    })
}

fn no_variable(name: &Expression, exchange: &Exchange) -> Fault {
    let name = &name.text;
    let id = exchange.id();
    fault!(
        "org.apache.camel.NoSuchVariableException",
        "No '{name}' variable available. Exchange[{id}]"
    )
}

pub(crate) fn data_type(data_type: DataType) -> Op {
    Op::from_fn(move |exchange| {
        let (target, media_type) = match data_type {
            DataType::Text => (JavaType::String, "text/plain"),
            DataType::Bytes => (JavaType::Bytes, "application/octet-stream"),
        };
        let failed = |cause| {
            fault!(
                "org.apache.camel.CamelExecutionException",
                "Failed to convert body to {media_type}"
            )
            .caused_by(cause)
        };
        convert_body(&Convert { target, is_mandatory: true, charset: None }, exchange)
            .map_err(failed)?;
        exchange.message.headers.set(&names::CONTENT_TYPE, media_type);
        Ok(())
    })
}
