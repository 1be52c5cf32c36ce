//! Tells a name that only Camel has from one that is misspelt.

use super::same_name;
use crate::catalog::{self, Scope};
use crate::source::{Diagnostic, Text};

/// The error for a name that arriero has no use for, where a `what` ("step") is expected:
/// unsupported if Camel has it in `scope`, and otherwise unknown, with a suggested spelling.
pub fn unknown_name<'a>(
    name: &Text,
    what: &str,
    scope: Option<Scope>,
    supported: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    if find(scope, name).is_some() {
        let (kind, owner) = what
            .split_once(" of ")
            .map_or((what, String::new()), |(kind, owner)| (kind, format!(" of {owner}")));
        let (span, what) = (name.span(), format!("the {kind} `{name}`{owner}"));
        return match scope.and_then(|scope| super::jvm::instead_of(scope, name)) {
            Some(instead) => Diagnostic::needs_jvm(span, what, instead),
            None => Diagnostic::unsupported(span, what),
        };
    }
    let article = if what.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    let camel = scope.into_iter().flat_map(catalog::entries).map(|entry| -> &'a str { entry.name });
    let is_endpoint = matches!(scope, Some(Scope::Endpoint(_)));
    let rule = if is_endpoint { "endpoint-option" } else { "unknown-name" };
    Diagnostic::error(rule, name.span(), format!("`{name}` is not {article} {what}"))
        .suggest(name, supported.into_iter().chain(camel))
}

/// Camel's entry for a name, matched as loosely as Camel matches it in that scope.
pub(super) fn find(scope: Option<Scope>, name: &str) -> Option<catalog::Entry> {
    match scope? {
        scope @ (Scope::Endpoint(_) | Scope::Component(_) | Scope::Main) => catalog::entries(scope)
            .find(|entry| {
                same_name(entry.name, name)
                    || entry.prefix().is_some_and(|prefix| name.starts_with(prefix))
            }),
        scope => catalog::find(scope, name),
    }
}
