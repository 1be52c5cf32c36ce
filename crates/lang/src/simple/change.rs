//! Changes a list or a map where it is stored, so that it is not copied and no change is lost.

use arriero_core::exchange::{Exchange, Variable};
use arriero_core::value::{Shared, Value};

use super::functions::Arguments;
use super::{EvalResult, Kind, Node, Place};
use crate::Expression;

/// An expression that changes a stored list or map and gives it as its value, such as `listAdd`.
pub struct Change {
    expression: Expression,
    /// Where that list or map is stored.
    pub place: Place,
}

impl Change {
    /// The expression as a change, if it is one.
    pub fn of(expression: &Expression) -> Option<Change> {
        let node = expression.downcast::<Node>()?;
        if expression.result_type().is_some() || !matches!(node.kind, Kind::Call(_)) {
            return None;
        }
        let place = node.origin()?;
        Some(Change { expression: expression.clone(), place: place.clone() })
    }

    /// Evaluates it, for a step that will store the result. That step's last result would make each
    /// change copy the list, so `release` drops it once nothing can read it or fail any more.
    pub fn evaluate(&self, exchange: &mut Exchange, release: &dyn Fn(&mut Exchange)) -> EvalResult {
        let Some(Node { kind: Kind::Call(call), .. }) = self.expression.downcast::<Node>() else {
            return self.expression.evaluate(exchange);
        };
        self.expression.load_body(exchange)?;
        (call.run)(&mut Arguments {
            nodes: &call.arguments,
            exchange,
            before_change: Some(release),
        })
    }
}

impl Node {
    /// Whether it reads a variable that all exchanges share, or a part of one.
    pub(super) fn is_of_application(&self) -> bool {
        match &self.kind {
            Kind::Read(Place::Variable(variable)) => !matches!(variable, Variable::Local(_)),
            Kind::Path(path) => path.root.is_of_application(),
            _ => false,
        }
    }

    /// Where its value is stored, looking through calls that give their first argument.
    pub(super) fn origin(&self) -> Option<&Place> {
        match &self.kind {
            Kind::Read(place) => Some(place),
            Kind::Call(call)
                if matches!(call.name, "listAdd" | "listRemove" | "mapAdd" | "mapRemove") =>
            {
                call.arguments[0].origin()
            }
            _ => None,
        }
    }
}

impl Place {
    /// Lets `change` have the stored value, which is null if there is none.
    pub(super) fn change<T>(
        &self,
        exchange: &mut Exchange,
        change: impl FnOnce(&mut Value, &Exchange) -> T,
    ) -> EvalResult<T> {
        match self {
            Place::Variable(variable) if !matches!(variable, Variable::Local(_)) => {
                return variable.change_shared(exchange, |value| change(value, exchange));
            }
            Place::HeaderOrProperty(name)
                if exchange.message.headers.get(name).is_none_or(Value::is_null) =>
            {
                return Place::Property(name.clone()).change(exchange, change);
            }
            _ => {}
        }
        let mut value = self.replace(exchange, Value::Null);
        let mut versions = None;
        let change = |stored: &mut Value| {
            let old = stored.has_other_holders().then(|| stored.clone());
            let result = change(stored, exchange);
            versions = old.map(|old| (old, stored.clone()));
            result
        };
        let result = match value.as_object::<Shared>() {
            Some(Shared(shared)) => change(&mut shared.lock()),
            None => change(&mut value),
        };
        self.replace(exchange, value);
        if let Some((old, new)) = versions {
            exchange.spread_change(&old, &new);
        }
        Ok(result)
    }

    /// Replaces a value of the exchange's own, if it is there, and returns the earlier one.
    fn replace(&self, exchange: &mut Exchange, value: Value) -> Value {
        let stored = match self {
            Place::Body => return exchange.message.set_body(value),
            Place::Header(name) | Place::HeaderOrProperty(name) => {
                exchange.message.headers.get_mut(name)
            }
            Place::Property(name) => exchange.properties.get_mut(name),
            Place::Variable(Variable::Local(name)) => exchange.variables.get_mut(name),
            Place::Variable(_) => None,
        };
        stored.map_or(Value::Null, |stored| std::mem::replace(stored, value))
    }
}
