//! Tells a name that only Camel has from one that is misspelt.

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::same_name;

/// The error for a name that arriero has no use for, where a `kind` of thing ("step") is expected:
/// unsupported if Camel has it in `scope`, and otherwise unknown, with a suggested spelling.
pub fn unknown_name<'a>(
    name: &Text,
    kind: &str,
    scope: Option<Scope>,
    supported: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    if find(scope, name).is_some() {
        return only_in_camel(name, format!("the {kind} `{name}`"), scope, supported);
    }
    let problem = match scope {
        Some(Scope::Components) => Problem::UnknownComponent,
        _ => Problem::UnknownName,
    };
    let article = if kind.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    let error =
        Diagnostic::error(problem, name.span(), format!("`{name}` is not {article} {kind}"));
    with_suggestion(error, name, scope, supported)
}

/// The error for an option that `owner` does not take: unsupported if Camel has it, and otherwise
/// unknown. `owner` is a phrase such as "the component \`sql\`".
pub fn unknown_option<'a>(
    name: &Text,
    owner: &str,
    scope: Option<Scope>,
    supported: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    if find(scope, name).is_some() {
        return only_in_camel(name, format!("the option `{name}` of {owner}"), scope, supported);
    }
    let problem = match scope {
        Some(Scope::Endpoint(_)) => Problem::EndpointOption,
        _ => Problem::UnknownOption,
    };
    let message = format!("`{name}` is not an option of {owner}");
    with_suggestion(Diagnostic::error(problem, name.span(), message), name, scope, supported)
}

fn only_in_camel<'a>(
    name: &Text,
    what: String,
    scope: Option<Scope>,
    supported: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    if let Some(instead) = scope.and_then(|scope| super::jvm::instead_of(scope, name)) {
        return Diagnostic::needs_jvm(name.span(), what, instead);
    }
    let supported = Vec::from_iter(supported);
    let help = scope.map(|scope| super::nearest::instead_of(scope, name, &supported));
    Diagnostic { help, ..Diagnostic::unsupported(name.span(), what) }
}

fn with_suggestion<'a>(
    error: Diagnostic,
    name: &Text,
    scope: Option<Scope>,
    supported: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    if let Some((release, instead)) = scope.and_then(|scope| catalog::added_later(scope, name)) {
        return Diagnostic { message: format!("`{name}` is {release}"), ..error }.help(instead);
    }
    if let Some(new) = scope.and_then(|scope| catalog::renamed(scope, name)) {
        let help = format!("that is its name in Camel 3; write `{new}`");
        return error.help(help).fix(name.span(), name, new);
    }
    let camel = scope.into_iter().flat_map(catalog::entries).map(|entry| -> &'a str { entry.name });
    error.suggest(name, supported.into_iter().chain(camel))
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
