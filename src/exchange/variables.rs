//! Variable names, whose prefix picks the store: none, `global:` or `route:`.

use ecow::eco_format;

use super::{Exchange, Name};
use crate::fault;
use crate::value::{Fault, Value};

/// A variable, with its store worked out when the route is loaded.
#[derive(Clone, Debug)]
pub enum Variable {
    /// One of the exchange's own, which includes `header:reply.Name`.
    Local(Name),
    /// One in the application's store, under its whole name: `global:x`, `route:id:x`, `group:id:x`.
    Shared(Name),
    /// `route:x`, which belongs to whichever route the exchange is in.
    OfRoute(Name),
    /// Camel accepts an unknown prefix at load, and fails on use.
    UnknownStore(Name),
}

impl Variable {
    /// Parses a name as a route writes it.
    pub fn named(name: &str) -> Variable {
        match name.split_once(':') {
            None | Some(("header" | "exchange", _)) => Variable::Local(Name::new(name)),
            Some(("route", rest)) if !rest.contains(':') => Variable::OfRoute(Name::new(rest)),
            Some(("global" | "route" | "group", _)) => Variable::Shared(Name::new(name)),
            Some((store, _)) => Variable::UnknownStore(Name::new(store)),
        }
    }

    /// The value; null if it is not set.
    #[inline]
    pub fn get(&self, exchange: &Exchange) -> Result<Value, Fault> {
        Ok(match self {
            Variable::Local(name) => exchange.variables.get(name).cloned(),
            _ => exchange.context.variables.lock().get(&self.shared_name(exchange)?).cloned(),
        }
        .unwrap_or_default())
    }

    /// Sets the value; null removes the variable.
    #[inline]
    pub fn set(&self, exchange: &mut Exchange, value: Value) -> Result<(), Fault> {
        match self {
            Variable::Local(name) => exchange.variables.set_or_remove(name, value),
            _ => {
                exchange.context.variables.lock().set_or_remove(&self.shared_name(exchange)?, value)
            }
        }
        Ok(())
    }

    fn shared_name(&self, exchange: &Exchange) -> Result<Name, Fault> {
        match self {
            Variable::Local(name) | Variable::Shared(name) => Ok(name.clone()),
            Variable::OfRoute(name) => {
                let route = exchange.route_name();
                Ok(Name::new(eco_format!("route:{route}:{}", &**name)))
            }
            Variable::UnknownStore(store) => Err(fault!(
                "java.lang.IllegalArgumentException",
                "VariableRepository with id: {} does not exist",
                &**store
            )),
        }
    }
}
