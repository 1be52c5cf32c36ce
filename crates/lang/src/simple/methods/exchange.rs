//! The methods of the exchange, its message and the application. They only read.

use std::fmt;
use std::sync::Arc;

use arriero_core::exchange::{Exchange, ExchangeView, MessageView, Name, Table};
use arriero_core::value::{Object, Value};
use ecow::EcoString;

use super::{Method, Receiver, method};
use crate::simple::EvalResult;

/// The release of Camel whose results arriero is held to.
const CAMEL_VERSION: &str = "4.22.3";

pub(super) static EXCHANGE: &[Method] = &[
    method("getMessage", "", "The message.", message),
    method("getIn", "", "The message.", message),
    method("getExchangeId", "", "The id of the exchange.", |it| Ok(it.viewed().id().into())),
    method("getPattern", "", "`InOnly` or `InOut`.", |it| {
        Ok(it.viewed().pattern.to_string().into())
    }),
    method("getFromRouteId", "", "The id of the route that the exchange entered by.", |it| {
        let exchange = it.viewed();
        Ok(exchange.context.routes.get(exchange.progress.first_route as usize).cloned().into())
    }),
    method("getCreated", "", "When the exchange was made, in milliseconds since 1970.", |it| {
        Ok(it.viewed().created().into())
    }),
    method("getContext", "", "The application, as `${camelContext}` gives it.", |it| {
        Ok(Application::of(it.viewed()))
    }),
    method("getProperty", "name", "An exchange property, or null.", |it| {
        it.named(&it.viewed().properties)
    }),
    method("getProperties", "", "The exchange properties as a map.", |it| {
        Ok(it.viewed().properties.to_map().into())
    }),
    method("getVariable", "name", "A variable, or null.", |it| it.named(&it.viewed().variables)),
    method("getVariables", "", "The variables as a map.", |it| {
        Ok(it.viewed().variables.to_map().into())
    }),
    method("getException", "", "The failure that nothing has handled, or null.", |it| {
        it.need_parentheses()?;
        Ok(it.viewed().fault.clone().into())
    }),
    method("isFailed", "", "Whether it has such a failure.", |it| {
        Ok(it.viewed().fault.is_some().into())
    }),
    method("isRollbackOnly", "", "Whether a `rollback` has marked it.", |it| {
        Ok(it.viewed().progress.needs_rollback().into())
    }),
    method("isTransacted", "", "Whether it runs in a transaction.", |it| {
        Ok(it.object::<ExchangeView>().is_transacted.into())
    }),
];

pub(super) static MESSAGE: &[Method] = &[
    method("getBody", "", "The body.", |it| {
        it.need_parentheses()?;
        Ok(it.object::<MessageView>().message.body().clone())
    }),
    method("getHeader", "name,default?", "A header, or else the default or null.", |it| {
        let header = it.named(&it.object::<MessageView>().message.headers)?;
        Ok(if header.is_null() { it.arguments.get(1).cloned().into() } else { header })
    }),
    method("getHeaders", "", "The headers as a map.", |it| {
        Ok(it.object::<MessageView>().message.headers.to_map().into())
    }),
    method("hasHeaders", "", "Whether it has any header.", |it| {
        Ok((it.object::<MessageView>().message.headers.iter().len() > 0).into())
    }),
    method("getMessageId", "", "The id of the message.", |it| {
        Ok(it.object::<MessageView>().id.clone().into())
    }),
];

pub(super) static CONTEXT: &[Method] = &[
    method("getName", "", "The name of the application.", |it| {
        Ok(it.object::<Application>().0.clone().into())
    }),
    method("getVersion", "", "The release of Camel that arriero follows.", |_| {
        Ok(CAMEL_VERSION.into())
    }),
];

fn message(it: &mut Receiver) -> EvalResult {
    it.need_parentheses()?;
    Ok(MessageView::of(it.viewed()))
}

impl Receiver<'_> {
    fn viewed(&self) -> &Exchange {
        &self.object::<ExchangeView>().exchange
    }

    fn named<const IGNORE_CASE: bool>(&self, table: &Table<IGNORE_CASE>) -> EvalResult {
        Ok(table.get(&Name::new(self.text(0)?)).map(Value::current).unwrap_or_default())
    }
}

/// The `CamelContext`, by its name.
#[derive(Debug)]
pub(crate) struct Application(EcoString);

impl Application {
    /// The application that runs `exchange`.
    pub(crate) fn of(exchange: &Exchange) -> Value {
        Value::Object(Arc::new(Application(exchange.context.name.clone())))
    }
}

impl Object for Application {
    fn class_name(&self) -> &'static str {
        "org.apache.camel.impl.DefaultCamelContext"
    }
}

impl fmt::Display for Application {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CamelContext({})", self.0)
    }
}
