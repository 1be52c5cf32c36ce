//! The words of Camel's validator, which routes pass on to their callers.

use ecow::eco_format;
use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::paths::LocationSegment;
use serde_json::Value as Json;

use super::Violation;

/// Adds the violations that an error stands for.
pub(crate) fn describe(error: &ValidationError, violations: &mut Vec<Violation>) {
    let place = place(error);
    let mut add = |text: &str, is_worded_as_camel| {
        violations.push(Violation { message: eco_format!("{place}: {text}"), is_worded_as_camel });
    };
    match error.kind() {
        Kind::AnyOf { context } if context.iter().any(|errors| !errors.is_empty()) => {
            context.iter().flatten().for_each(|error| describe(error, violations));
        }
        Kind::AdditionalProperties { unexpected } => {
            for name in unexpected {
                let rule = "and the schema does not allow additional properties";
                add(&format!("property '{name}' is not defined in the schema {rule}"), true);
            }
        }
        _ => match as_camel(error) {
            Some(text) => add(&text, true),
            None => add(&error.masked().to_string(), false),
        },
    }
}

/// Such as `$.lines[0].sku`.
fn place(error: &ValidationError) -> String {
    let step = |segment| match segment {
        LocationSegment::Property(name) => format!(".{name}"),
        LocationSegment::Index(index) => format!("[{index}]"),
    };
    format!("${}", error.instance_path().segments().map(step).collect::<String>())
}

fn as_camel(error: &ValidationError) -> Option<String> {
    let items = || error.instance().as_array().map_or(0, Vec::len);
    Some(match error.kind() {
        Kind::Required { property } => {
            format!("required property '{}' not found", property.as_str()?)
        }
        Kind::Type { kind } => {
            format!("{} found, {} expected", type_of(error.instance()), types(kind))
        }
        Kind::MinLength { limit } => format!("must be at least {limit} characters long"),
        Kind::MaxLength { limit } => format!("must be at most {limit} characters long"),
        Kind::Pattern { pattern } => format!("does not match the regex pattern {pattern}"),
        Kind::Minimum { limit } => format!("must have a minimum value of {limit}"),
        Kind::Maximum { limit } => format!("must have a maximum value of {limit}"),
        Kind::ExclusiveMinimum { limit } => {
            format!("must have an exclusive minimum value of {limit}")
        }
        Kind::ExclusiveMaximum { limit } => {
            format!("must have an exclusive maximum value of {limit}")
        }
        Kind::MultipleOf { multiple_of } => format!("must be multiple of {multiple_of}"),
        Kind::MinItems { limit } => {
            format!("must have at least {limit} items but found {}", items())
        }
        Kind::MaxItems { limit } => {
            format!("must have at most {limit} items but found {}", items())
        }
        Kind::UniqueItems => "must have only unique items in the array".into(),
        Kind::Constant { expected_value } => {
            format!("must be the constant value '{}'", expected_value.as_str()?)
        }
        Kind::Enum { options } => {
            let options: Vec<_> = options.as_array()?.iter().map(Json::to_string).collect();
            format!("does not have a value in the enumeration [{}]", options.join(", "))
        }
        _ => return None,
    })
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if number.is_f64() => "number",
        Json::Number(_) => "integer",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn types(kind: &TypeKind) -> String {
    match kind {
        TypeKind::Single(one) => one.to_string(),
        TypeKind::Multiple(several) => {
            // Their written order is lost, and `null` is usually written last.
            let mut names: Vec<_> = several.iter().map(|one| one.to_string()).collect();
            names.sort_by_key(|name| name == "null");
            format!("[{}]", names.join(", "))
        }
    }
}
