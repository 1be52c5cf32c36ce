//! What stands in for a schema in a build without the validator.

use arriero_core::value::{Fault, Value};
use arriero_syntax::source::{Diagnostic, Files, Span};
use serde_json::Value as Json;

use super::{FEATURE, Violation};

/// Fails every check, so that nothing passes unchecked.
#[derive(Debug)]
pub struct Schema;

impl Schema {
    /// Takes any document.
    pub fn new(_: Json, _: &str, _: &Files, _: Span) -> Result<Schema, Diagnostic> {
        Ok(Schema)
    }

    /// Says that the feature is missing.
    pub fn check(&self, _: &Value) -> Result<Vec<Violation>, Fault> {
        Err(FEATURE.fault())
    }
}
