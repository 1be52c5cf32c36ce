//! The calls that fail in Camel because it cannot choose among Java's overloads.

use arriero_core::fault;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Fault, JavaType, Value, strings};

use super::{Invocation, Method};
use crate::simple::{EvalResult, execution_failure};

impl Invocation {
    /// Fails where Camel would find no method, or the wrong one.
    pub(super) fn choose_overload(
        &self,
        method: &Method,
        this: &Value,
        arguments: &[Value],
        body: &Value,
    ) -> EvalResult<()> {
        let most = method.parameters.split_terminator(',').count();
        let least = most - method.parameters.matches('?').count();
        let is_unclear = self.has_bare_word || !self.has_parentheses || arguments.len() > most;
        match method.name {
            "substring" | "indexOf" | "lastIndexOf" | "replace" | "split" | "startsWith"
            | "add" | "remove"
                if is_unclear =>
            {
                Err(self.ambiguous("put text arguments in quotes"))
            }
            "get" | "path" | "has" if self.has_bare_word && JsonNode::inside(this).is_some() => {
                Err(self.ambiguous("put text arguments in quotes"))
            }
            "getBody" | "getHeader" if self.has_bare_word => {
                Err(self.ambiguous("convert the result with bodyAs or headerAs"))
            }
            "getProperty" if arguments.len() > most => Err(fault!(
                "org.apache.camel.component.bean.ParameterBindingException",
                "getProperty takes only a name"
            )
            .caused_by(arguments[1].no_converter(JavaType::Object))),
            _ if arguments.len() < least => Err(self.not_found(this)),
            "toUpperCase" | "toLowerCase" if !self.has_parentheses => {
                // Camel picks the overload that takes a Locale, and offers it the body.
                let cause =
                    fault!("org.apache.camel.InvalidPayloadException", "Write {}()", self.name);
                Err(execution_failure(cause.caused_by(body.no_converter(JavaType::Object))))
            }
            "replace" | "indexOf" | "lastIndexOf"
                if self.has_quoted_comma && this.as_str().is_some() =>
            {
                self.choose_by_body(method.name == "replace", arguments, body)
            }
            _ => Ok(()),
        }
    }

    /// A comma in quotes makes Camel miscount the arguments, and go by the type of the body instead.
    fn choose_by_body(
        &self,
        is_replace: bool,
        arguments: &[Value],
        body: &Value,
    ) -> EvalResult<()> {
        let wrong_overload = |cause| {
            let conversion =
                fault!("org.apache.camel.TypeConversionException", "The argument does not fit");
            let binding = fault!(
                "org.apache.camel.component.bean.ParameterBindingException",
                "With a comma in quotes and a number as the body, Camel calls another {}",
                self.name
            );
            Err(binding.caused_by(conversion.caused_by(cause)))
        };
        let is_character =
            |value: &Value| value.to_text().is_some_and(|it| strings::length(&it) == 1);
        match (is_replace, body) {
            (_, Value::Str(_)) => Ok(()),
            (true, Value::Int(_) | Value::Long(_)) if arguments.iter().all(is_character) => Ok(()),
            (true, Value::Int(_) | Value::Long(_)) => {
                wrong_overload(fault!("java.lang.IllegalArgumentException", "Not one character"))
            }
            (false, Value::Int(_)) => {
                wrong_overload(fault!("java.lang.NumberFormatException", "Not a number"))
            }
            (false, _) if !body.is_null() && !body.is_number() => Ok(()),
            _ => Err(self.ambiguous("with a comma in quotes, the body must be text")),
        }
    }

    pub(super) fn ambiguous(&self, advice: &str) -> Fault {
        fault!(
            "org.apache.camel.component.bean.AmbiguousMethodCallException",
            "Ambiguous method invocations possible for {}: {advice}",
            self.name
        )
    }
}
