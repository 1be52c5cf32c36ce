//! Names the syntax that Simple has only after Camel 4.22, in the error that it gives.

use arriero_syntax::catalog::Release;
use arriero_syntax::source::Diagnostic;

use super::scan;

const FUNCTIONS: [(&str, Release); 4] = [
    ("escape(", Release::V4_23),
    ("semantic(", Release::V4_23),
    ("isValidJson(", Release::V4_24),
    ("stripXmlNamespaces(", Release::V4_24),
];

/// The error for what stands inside `${…}`, with the release that accepts it if there is one.
pub(super) fn explain(inside: &str, error: Diagnostic) -> Diagnostic {
    if !error.problem.is_in_simple()
        || super::has_function(inside) && !FUNCTIONS.iter().any(|it| inside.starts_with(it.0))
    {
        return error;
    }
    let has = |operator: &str| inside.contains(&format!(" {operator} "));
    let is_comparison = |at| inside[..at].ends_with(' ') && scan::comparison(inside, at).is_some();
    if let Some((start, release)) = FUNCTIONS.iter().find(|it| inside.starts_with(it.0)) {
        named(&format!("the function `{}`", start.trim_end_matches('(')), *release, error)
    } else if let Some(negated) = inside.strip_prefix('!') {
        let error =
            Diagnostic { fix: None, ..error }.help(format!("write `${{{negated}}} == false`"));
        named("`!` before a function", Release::V4_23, error)
    } else if has("&&") || has("||") {
        named("`&&` or `||` inside the braces", Release::V4_23, error)
    } else if !has("?") && inside.char_indices().any(|(at, _)| is_comparison(at)) {
        named("a comparison inside the braces", Release::V4_23, error)
    } else {
        error
    }
}

/// Adds to an error that `what` is new in a later release.
pub(super) fn named(what: &str, release: Release, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{}; {what} is {release}", error.message), ..error }
}
