//! The `source` option: what a language reads in place of the body.

use arriero_core::exchange::{Exchange, Name, Variable};
use arriero_core::fault;
use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::value::{Fault, JavaType, Value};
use arriero_syntax::source::{Diagnostic, Text};

/// The part of an exchange that a language reads.
#[derive(Clone, Debug, Default)]
pub enum Input {
    #[default]
    Body,
    Header(Name),
    Property(Name),
    Variable(Variable),
}

impl Input {
    /// Parses `header:x`, `property:x`, `exchangeProperty:x`, or a variable as `variable:x` or `x`.
    pub fn named(source: &str) -> Input {
        match source.split_once(':') {
            None if source.is_empty() => Input::Body,
            Some(("header", name)) => Input::Header(Name::new(name)),
            Some(("property" | "exchangeProperty", name)) => Input::Property(Name::new(name)),
            Some(("variable", name)) => Input::variable(name),
            _ => Input::variable(source),
        }
    }

    /// The variable of this name.
    pub fn variable(name: &str) -> Input {
        Input::Variable(Variable::named(name))
    }

    /// The value; null if it is not set. As in Camel, a property stands in for a header.
    pub fn get(&self, exchange: &Exchange) -> Result<Value, Fault> {
        let value = match self {
            Input::Body => Some(exchange.body()),
            Input::Header(name) => exchange
                .message
                .headers
                .get(name)
                .filter(|value| !value.is_null())
                .or_else(|| exchange.properties.get(name)),
            Input::Property(name) => exchange.properties.get(name),
            Input::Variable(variable) => return variable.get(exchange),
        };
        Ok(value.map(Value::current).unwrap_or_default())
    }

    /// The value; a header or a property must be there.
    pub fn require(&self, exchange: &Exchange) -> Result<Value, Fault> {
        let value = self.get(exchange)?;
        let missing = match self {
            Input::Header(name) if value.is_null() => {
                fault!(
                    "org.apache.camel.NoSuchHeaderException",
                    "No '{}' header available",
                    &**name
                )
            }
            Input::Property(name) if value.is_null() => fault!(
                "org.apache.camel.NoSuchPropertyException",
                "No '{}' exchange property available",
                &**name
            ),
            _ => return Ok(value),
        };
        Err(super::runtime_failure(missing))
    }
}

/// Every evaluation goes through these, so an expression that reads the body finds it in memory
/// wherever the expression stands.
impl super::Expression {
    /// The expression's value.
    #[inline]
    pub fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        self.load_body(exchange)?;
        self.compiled.evaluate(exchange)
    }

    /// The expression as a condition.
    #[inline]
    pub fn matches(&self, exchange: &mut Exchange) -> Result<bool, Fault> {
        self.load_body(exchange)?;
        self.compiled.matches(exchange)
    }

    /// The expression's value as `target`.
    #[inline]
    pub fn evaluate_as(&self, exchange: &mut Exchange, target: JavaType) -> Result<Value, Fault> {
        self.load_body(exchange)?;
        self.compiled.evaluate_as(exchange, target)
    }

    #[inline]
    pub(super) fn load_body(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        if exchange.body().is_stored() && self.may_read_body() {
            exchange.load_body()?;
        }
        Ok(())
    }

    /// The expression's value as a `String`; `None` for null.
    pub fn text(&self, exchange: &mut Exchange) -> Result<Option<ecow::EcoString>, Fault> {
        self.load_body(exchange)?;
        self.compiled.text(exchange)
    }
}

impl OptionValue for Input {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        Ok(Input::named(text))
    }

    fn absent() -> Option<Self> {
        Some(Input::Body)
    }
}
