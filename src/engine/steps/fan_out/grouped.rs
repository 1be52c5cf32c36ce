//! Messages and exchanges as items of a list, which Simple can look into.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use crate::exchange::{Exchange, Message, Name, Table};
use crate::fault;
use crate::formats::ZipEntry;
use crate::value::{Fault, Map, Object, Value};

#[derive(Debug)]
struct GroupedMessage(Message);

#[derive(Debug)]
struct GroupedExchange {
    id: EcoString,
    message: Value,
    variables: Table,
    properties: Table,
    fault: Option<Fault>,
}

/// The message of `copy`, as a value.
pub fn message(copy: &Exchange) -> Value {
    Value::Object(Arc::new(GroupedMessage(copy.message.clone())))
}

/// What `copy` ended as, as a value.
pub fn exchange(copy: &Exchange) -> Value {
    Value::Object(Arc::new(GroupedExchange {
        id: copy.id(),
        message: message(copy),
        variables: copy.variables.clone(),
        properties: copy.properties.clone(),
        fault: copy.fault.clone(),
    }))
}

/// The message in a value that [`message`] made, or in an entry of an archive.
pub fn as_message(value: &Value) -> Option<&Message> {
    let Value::Object(object) = value else { return None };
    let object: &dyn Any = &**object;
    let entry = || object.downcast_ref().map(|ZipEntry(message)| message);
    object.downcast_ref().map(|GroupedMessage(message)| message).or_else(entry)
}

fn named<const IGNORE_CASE: bool>(table: &Table<IGNORE_CASE>, name: &Value) -> Value {
    name.to_text().and_then(|name| table.get(&Name::new(name))).cloned().unwrap_or_default()
}

fn map<const IGNORE_CASE: bool>(table: &Table<IGNORE_CASE>) -> Map {
    table.iter().map(|(name, value)| (&**name, value.clone())).collect()
}

/// Camel cannot choose among the overloads of these getters by their short names.
fn ambiguous(getter: &str) -> Fault {
    fault!(
        "org.apache.camel.component.bean.AmbiguousMethodCallException",
        "Ambiguous method invocations possible; write {getter}()"
    )
}

impl Object for GroupedMessage {
    fn class_name(&self) -> &'static str {
        "org.apache.camel.support.DefaultMessage"
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        Some(Ok(match (method, arguments) {
            ("getBody", []) => self.0.body().clone(),
            ("getHeader", [name]) => named(&self.0.headers, name),
            ("getHeaders", []) => map(&self.0.headers).ignoring_case().into(),
            ("body", []) => return Some(Err(ambiguous("getBody"))),
            _ => return None,
        }))
    }
}

impl Object for GroupedExchange {
    fn class_name(&self) -> &'static str {
        "org.apache.camel.support.DefaultExchange"
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        Some(Ok(match (method, arguments) {
            ("getIn" | "getMessage", []) => self.message.clone(),
            ("getExchangeId", []) => self.id.clone().into(),
            ("getVariable", [name]) => named(&self.variables, name),
            ("getProperty", [name]) => named(&self.properties, name),
            ("getVariables", []) => map(&self.variables).into(),
            ("getProperties", []) => map(&self.properties).into(),
            ("in" | "message", []) => return Some(Err(ambiguous("getMessage"))),
            ("exception", []) => return Some(Err(ambiguous("getException"))),
            ("getException", []) => self.fault.clone().into(),
            ("isFailed" | "getFailed", []) => self.fault.is_some().into(),
            _ => return None,
        }))
    }
}

impl fmt::Display for GroupedMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Message")
    }
}

impl fmt::Display for GroupedExchange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Exchange[{}]", self.id)
    }
}
