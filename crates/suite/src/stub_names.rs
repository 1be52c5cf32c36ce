//! The names by which a suite stubs a step, an expression or an endpoint that only Camel runs.

use arriero_core::endpoint::Traits;
use arriero_core::options::{BeanRef, DeferredExpression, Uri, unescape};
use arriero_model::{Step, UriTemplate};
use arriero_syntax::source::{Sources, Span, Text, redact};

/// The scheme of the stubs that stand for steps.
pub(crate) const STEP: &str = "step";

/// The names of one thing. A stub for any of them takes it, and messages show the first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Names(pub Vec<String>);

impl Names {
    pub(crate) fn of_step(step: &Step, sources: &Sources) -> Names {
        Names::in_route(STEP, step.called_bean(), step.id.as_ref(), step.name.span(), sources)
    }

    pub(crate) fn of_expression(expression: &DeferredExpression, sources: &Sources) -> Names {
        let bean = expression.bean.as_ref().map(|(bean, method)| (bean, method.as_ref()));
        Names::in_route("expression", bean, expression.id.get(), expression.span, sources)
    }

    /// Those of an endpoint whose component cannot run it.
    pub(crate) fn of_refused(uri: &Uri, traits: &Traits) -> Names {
        match uri.option("method") {
            Some(method) if traits.names_a_bean => Names(of_bean(&uri.path, Some(method))),
            // A stub for HTTP answers the client, and there is none here to read its status.
            _ if traits.calls_http() => Names(vec![format!("endpoint:{}", address(uri))]),
            _ => Names(vec![address(uri)]),
        }
    }

    fn in_route(
        scheme: &str,
        bean: Option<(&Text, Option<&Text>)>,
        id: Option<&Text>,
        span: Span,
        sources: &Sources,
    ) -> Names {
        let mut names = bean.map_or_else(Vec::new, |(bean, method)| of_bean(bean, method));
        names.extend(id.map(|id| format!("{scheme}:{id}")));
        names.push(format!("{scheme}:{}", sources.short_place(span)));
        Names(names)
    }

    /// The first, as a pattern that a suite can hold.
    pub(crate) fn pattern(&self) -> String {
        pattern_for(&self.0[0])
    }
}

fn of_bean(bean: &str, method: Option<&Text>) -> Vec<String> {
    let bean = BeanRef::name_in(bean.trim_start_matches("#class:").trim_start_matches("#type:"));
    let method = method.and_then(|method| method.split('(').next());
    let of_method = method.map(|method| format!("bean:{bean}.{}", method.trim()));
    of_method.into_iter().chain([format!("bean:{bean}")]).collect()
}

/// An endpoint as its stubs know it.
pub(crate) fn address(uri: &Uri) -> String {
    format!("{}:{}", uri.scheme, unescape(&uri.path, false))
}

/// A pattern that matches `name`, with a `*` for each secret, `?` and piece of message data in it.
pub(crate) fn pattern_for(name: &str) -> String {
    // A login is only known for one after the slashes.
    let masked = redact(&name.replacen(':', "://", 1)).replacen("://", ":", 1);
    let mut pattern = String::new();
    for (at, letter) in name.char_indices() {
        let range = at..at + letter.len_utf8();
        let piece = &name[range.clone()];
        if letter != '?' && !UriTemplate::is_marked(piece) && masked.get(range) == Some(piece) {
            pattern.push(letter);
        } else if !pattern.ends_with('*') {
            pattern.push('*');
        }
    }
    pattern.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text as a YAML scalar.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The least that a stub for an expression says.
pub(crate) fn sample_reply(expression: &DeferredExpression) -> &'static str {
    if expression.is_condition { "{body: true}" } else { "{body: example}" }
}
