//! The `precondition` of a route or a route configuration, which is decided before they load.

use std::sync::Arc;

use arriero_core::exchange::{Clock, Context, Exchange, Pattern, TracingLog};
use arriero_core::options::{Config, Loader};
use arriero_lang::{Usage, simple};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::{Kind, Node};

use crate::Arguments;

/// Takes the `precondition` out of an element, if it has one.
pub(crate) fn take(element: &mut Node, loader: Loader) -> Option<Text> {
    let Kind::Map(entries) = &mut element.kind else { return None };
    let (key, node) = entries.remove(entries.iter().position(|(key, _)| key == "precondition")?);
    loader.text(&key, &node)
}

/// Whether a precondition leaves its element out. One with an error leaves it in, to be checked.
pub(crate) fn excludes(condition: &Text, arguments: &Arguments, loader: Loader) -> bool {
    let holds = || {
        let properties = &loader.config.properties;
        let Some(text) = properties.resolve_parameter(arguments, condition)? else {
            return Ok(true);
        };
        let expression = simple::compile(&text, Usage::Predicate, loader.config)?;
        let config = Arc::new(Config { properties: properties.clone(), ..Config::default() });
        let context = Context::new(config, Clock::real(), 0, Arc::new(TracingLog));
        expression.matches(&mut Exchange::new(Arc::new(context), Pattern::InOnly)).map_err(
            |fault| {
                let message = format!("this precondition fails: {fault}");
                Diagnostic::error(Problem::InvalidValue, text.span(), message)
                    .help("it has no message, and can read only properties and the environment")
            },
        )
    };
    loader.report.ok(holds()) == Some(false)
}
