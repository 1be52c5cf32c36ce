//! JSON Schema, for the `json-validator` component and the requests of an OpenAPI contract.
//!
//! A [`Schema`] checks a [`Value`](arriero_core::value::Value) as it is, with no copy, and
//! fetches nothing from a server.

#[cfg(feature = "validator")]
mod instance;
#[cfg(feature = "validator")]
mod validator;
#[cfg(not(feature = "validator"))]
#[path = "no_validator.rs"]
mod validator;
#[cfg(feature = "validator")]
mod wording;

use std::fmt;

use arriero_core::endpoint::Feature;
use arriero_core::value::{Fault, Object, Value};
use arriero_syntax::source::{Diagnostic, Files, Problem, Span};
use ecow::EcoString;
pub use validator::Schema;

/// The feature that checks schemas.
pub static FEATURE: Feature =
    Feature { name: "json-schema", server: "JSON Schema", is_built: cfg!(feature = "validator") };

/// How many violations are listed. A large body could have millions.
const MAX_LISTED: usize = 100;

/// One way in which a value breaks a schema. It names the place, and quotes no value.
#[derive(Clone, Debug)]
pub struct Violation {
    /// Such as `$.lines[0]: required property 'sku' not found`.
    pub message: EcoString,
    /// Whether Camel's validator has the same words for it.
    pub is_worded_as_camel: bool,
}

impl Violation {
    /// One line for each of the first of `violations`.
    pub fn lines(violations: &[Violation]) -> String {
        let lines: Vec<_> = violations.iter().take(MAX_LISTED).map(|it| &*it.message).collect();
        lines.join("\n")
    }
}

impl Object for Violation {
    fn class_name(&self) -> &'static str {
        "com.networknt.schema.ValidationMessage"
    }

    fn call(&self, method: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
        (method == "getMessage" && arguments.is_empty()).then(|| Ok(self.message.clone().into()))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Schema {
    /// Compiles the `text` of the resource `name`, whose `$ref`s may lead to other `files`.
    pub fn parse(text: &str, name: &str, files: &Files, span: Span) -> Result<Schema, Diagnostic> {
        let document = serde_json::from_str(text).map_err(|why| invalid(&why, span))?;
        Schema::new(document, name, files, span)
    }
}

fn invalid(why: &dyn fmt::Display, span: Span) -> Diagnostic {
    Diagnostic::error(Problem::InvalidValue, span, format!("this is no JSON Schema: {why}"))
}
