//! Converts the arguments of a method call as Camel's bean binding does.

use std::sync::Arc;

use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::{Fault, JavaType, Object, Value, strings};
use arriero_syntax::limits::Limits;
use ecow::EcoString;

use super::{Invocation, compile};
use crate::regex::Regex;
use crate::simple::{EvalResult, illegal, null_pointer};

/// What a method works on: its value, and its arguments converted as Camel binds them.
pub(super) struct Receiver<'a> {
    pub this: &'a mut Value,
    pub arguments: Vec<Value>,
    pub invocation: &'a Invocation,
    pub limits: &'a Limits,
    pub exchange: &'a Exchange,
}

impl Receiver<'_> {
    /// The value, which [its class](super::CLASSES) has shown to be a `T`.
    pub(super) fn object<T: Object>(&self) -> &T {
        self.this.as_object().expect("a method is called only on its own class")
    }

    /// Fails for the short form of a getter that has overloads, among which Camel cannot choose.
    pub(super) fn need_parentheses(&self) -> EvalResult<()> {
        match &self.invocation.names[..] {
            [_, getter, _] if !self.invocation.name.starts_with("get") => {
                Err(self.invocation.ambiguous(&format!("write {getter}()")))
            }
            _ => Ok(()),
        }
    }

    /// The argument, converted to the class of the value.
    pub(super) fn peer(&self) -> EvalResult {
        self.bound(0, JavaType::of(self.this).unwrap_or(JavaType::Object))
    }

    pub(super) fn bound(&self, at: usize, target: JavaType) -> EvalResult {
        let argument = &self.arguments[at];
        let cause = match self.exchange.recode(argument.clone(), target)?.convert(target) {
            _ if argument.is_null() => return Err(null_pointer("An argument")),
            Ok(Value::Null) => argument.no_converter(target),
            Ok(converted) => return Ok(converted),
            Err(cause) => cause,
        };
        Err(self.unbound(at, cause))
    }

    pub(super) fn unbound(&self, at: usize, cause: Fault) -> Fault {
        fault!(
            "org.apache.camel.component.bean.ParameterBindingException",
            "Error during parameter binding on method: {} at parameter #{at}",
            self.invocation.name
        )
        .caused_by(cause)
    }

    pub(super) fn text(&self, at: usize) -> EvalResult<EcoString> {
        Ok(self.bound(at, JavaType::String)?.to_text().unwrap_or_default())
    }

    /// A `CharSequence`, which nothing but a string converts to.
    pub(super) fn characters(&self, at: usize) -> EvalResult<EcoString> {
        match &self.arguments[at] {
            Value::Str(_) | Value::Null => self.text(at),
            other => Err(self.unbound(at, other.no_converter(JavaType::String))),
        }
    }

    pub(super) fn int(&self, at: usize) -> EvalResult<i32> {
        if matches!(self.arguments[at], Value::Long(_) | Value::Null) {
            let failure =
                fault!("org.apache.camel.RuntimeExchangeException", "The argument is not an int");
            return Err(failure.caused_by(illegal("argument type mismatch")));
        }
        Ok(self.bound(at, JavaType::Integer)?.to_int()?.unwrap_or_default())
    }

    pub(super) fn optional_int(&self, at: usize) -> EvalResult<Option<i32>> {
        (at < self.arguments.len()).then(|| self.int(at)).transpose()
    }

    /// Whether an argument picks the overload that takes an `int`.
    pub(super) fn is_int(&self, at: usize) -> bool {
        match &self.arguments[at] {
            Value::Str(text) => {
                let is_literal = self.invocation.arguments[at].literal().is_some();
                is_literal && !self.invocation.quoted[at] && strings::is_integer(text)
            }
            other => matches!(other, Value::Int(_)),
        }
    }

    pub(super) fn pattern(&self) -> EvalResult<Arc<Regex>> {
        match &self.invocation.pattern {
            Some(pattern) => Ok(pattern.clone()),
            None => Ok(Arc::new(compile(&self.invocation.name, &self.text(0)?, self.limits)?)),
        }
    }
}
