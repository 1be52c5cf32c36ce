//! The condition of `{{boolean:key == 1}}`, which is Simple.

use std::sync::Arc;

use arriero_core::exchange::Exchange;
use arriero_core::options::Config;
use arriero_lang::{Usage, simple};
use arriero_syntax::source::{Diagnostic, Problem, Text};

pub(super) fn holds(value: &str, condition: &Text) -> Result<bool, Diagnostic> {
    let span = condition.span();
    let config = Arc::new(Config::default());
    let whole = Text::new(format!("${{body}} {condition}").trim_end(), span);
    let compiled = simple::compile(&whole, Usage::Predicate, &config)?;
    let mut exchange = Exchange::detached(config);
    exchange.message.set_body(value);
    compiled.matches(&mut exchange).map_err(|fault| {
        let message = format!("this condition fails with `{}`", fault.class().simple_name());
        Diagnostic::error(Problem::Placeholder, span, message)
    })
}
