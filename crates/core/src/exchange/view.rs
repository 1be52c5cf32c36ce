//! An exchange and a message as values, which Simple can look into.

use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use super::{Exchange, Message, UnitOfWork};
use crate::value::{Object, Value};

/// A message as it was when the value was made.
#[derive(Debug)]
pub struct MessageView {
    pub id: EcoString,
    pub message: Message,
}

/// An exchange as it was when the value was made. It holds up no acknowledgement.
#[derive(Debug)]
pub struct ExchangeView {
    pub exchange: Exchange,
    pub is_transacted: bool,
}

impl MessageView {
    /// The message of `exchange`.
    pub fn of(exchange: &Exchange) -> Value {
        Value::Object(Arc::new(MessageView {
            id: exchange.id(),
            message: exchange.message.clone(),
        }))
    }
}

impl ExchangeView {
    /// The exchange as it is now.
    pub fn of(exchange: &Exchange) -> Value {
        let is_transacted = exchange.work.transaction.is_some();
        let exchange = Exchange { work: UnitOfWork::default(), ..exchange.clone() };
        Value::Object(Arc::new(ExchangeView { exchange, is_transacted }))
    }
}

fn values(message: &Message) -> impl Iterator<Item = &Value> {
    message.headers.iter().map(|(_, value)| value).chain([message.body()])
}

impl Object for MessageView {
    fn class_name(&self) -> &'static str {
        "org.apache.camel.support.DefaultMessage"
    }

    fn hides_content(&self) -> bool {
        true
    }

    fn contents(&self) -> Vec<Value> {
        values(&self.message).cloned().collect()
    }
}

impl Object for ExchangeView {
    fn class_name(&self) -> &'static str {
        "org.apache.camel.support.DefaultExchange"
    }

    fn contents(&self) -> Vec<Value> {
        let Exchange { variables, properties, message, .. } = &self.exchange;
        let named = variables.iter().chain(properties.iter()).map(|(_, value)| value);
        named.chain(values(message)).cloned().collect()
    }
}

impl fmt::Display for MessageView {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Message")
    }
}

impl fmt::Display for ExchangeView {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Exchange[{}]", self.exchange.id())
    }
}
