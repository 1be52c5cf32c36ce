//! Variable names, whose prefix picks the store: none, `global:` or `route:`.

use ecow::{EcoString, eco_format};
use indexmap::IndexMap;

use super::{Exchange, Name, Table};
use crate::fault;
use crate::value::{Fault, Value};

/// The variables that all exchanges share, of which there may be very many.
#[derive(Clone, Debug, Default)]
pub struct Globals(IndexMap<EcoString, (Name, Value), foldhash::fast::RandomState>);

impl Globals {
    fn get(&self, name: &Name) -> Option<&Value> {
        self.0.get(&**name).map(|(_, value)| value)
    }

    /// Sets `name`; null removes it.
    pub fn set(&mut self, name: &Name, value: Value) {
        match (self.0.get_mut(&**name), value) {
            (_, Value::Null) => drop(self.0.swap_remove(&**name)),
            (Some((_, old)), value) => *old = value,
            (None, value) => drop(self.0.insert(EcoString::from(&**name), (name.clone(), value))),
        }
    }

    /// Each variable, with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.0.values().map(|(name, value)| (name, value))
    }

    /// A copy of all the variables.
    pub fn to_table(&self) -> Table {
        let mut table = Table::default();
        for (name, value) in self.iter() {
            table.add(name, value.clone());
        }
        table
    }
}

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

    /// This variable, with its name [interned](Name::interned).
    pub fn interned(self) -> Variable {
        match self {
            Variable::Local(name) => Variable::Local(name.interned()),
            other => other,
        }
    }

    /// The value; null if it is not set.
    #[inline]
    pub fn get(&self, exchange: &Exchange) -> Result<Value, Fault> {
        let value = match self {
            Variable::Local(name) => exchange.variables.get(name).map(Value::current),
            _ => exchange.context.variables.lock().get(&self.shared_name(exchange)?).cloned(),
        };
        Ok(value.inspect(Value::note_rewind).unwrap_or_default())
    }

    /// Sets the value; null removes the variable.
    #[inline]
    pub fn set(&self, exchange: &mut Exchange, value: Value) -> Result<(), Fault> {
        match self {
            Variable::Local(name) => exchange.variables.set_or_remove(name, value),
            _ => exchange.context.variables.lock().set(&self.shared_name(exchange)?, value),
        }
        Ok(())
    }

    /// Changes a variable of the application's store, which no other exchange can reach meanwhile.
    pub fn change_shared<T>(
        &self,
        exchange: &Exchange,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Result<T, Fault> {
        let name = self.shared_name(exchange)?;
        let mut globals = exchange.context.variables.lock();
        Ok(change(globals.0.get_mut(&*name).map_or(&mut Value::Null, |(_, value)| value)))
    }

    /// Whether both are written alike.
    pub fn is(&self, other: &Variable) -> bool {
        match (self, other) {
            (Variable::Local(own), Variable::Local(other))
            | (Variable::Shared(own), Variable::Shared(other))
            | (Variable::OfRoute(own), Variable::OfRoute(other)) => **own == **other,
            _ => false,
        }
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
