//! The values of a template's parameters, from where it is used and from properties.

use arriero_core::options::{Loader, same_name};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use indexmap::IndexMap;

use crate::{Arguments, Template, TemplatedOptions, TemplatedRoute};

/// The starts of the properties that ask for routes, as in `camel.routeTemplate[id].name=value`.
pub(crate) const ROUTE_PROPERTIES: [&str; 2] = ["camel.routeTemplate[", "camel.route-template["];

/// The routes that properties ask for.
pub(super) fn requested_by_properties(loader: Loader) -> Vec<TemplatedRoute> {
    let mut routes: IndexMap<_, (Text, Arguments)> = IndexMap::new();
    for (key, value) in ROUTE_PROPERTIES.iter().flat_map(|prefix| resolved(prefix, loader)) {
        let Some((id, name)) = key.split_once("].") else {
            let message = "this property is written `camel.routeTemplate[id].name`";
            loader.report.add(Diagnostic::error(Problem::UnknownName, key.span(), message));
            continue;
        };
        let (_, arguments) = routes.entry(id.to_owned()).or_insert((key.part(id), vec![]));
        arguments.push((key.part(name), value));
    }
    let request = |(id, mut arguments): (Text, Arguments)| {
        let Some(at) = arguments.iter().position(|(name, _)| same_name(name, "templateId")) else {
            let message = format!("the route `{id}` needs a `templateId`");
            return loader.report.refuse(Diagnostic::error(
                Problem::MissingOption,
                id.span(),
                message,
            ));
        };
        let template = arguments.remove(at).1;
        let options = TemplatedOptions { template, id: Some(id), group: None, prefix: None };
        Some(TemplatedRoute { options, arguments, beans: vec![] })
    };
    routes.into_values().filter_map(request).collect()
}

/// What `camel.kamelet.<name>.<routeId>.*` and `camel.kamelet.<name>.*` give, in that order.
pub(super) fn of_kamelet(template: &Template, route_id: &str, loader: Loader) -> Arguments {
    let id = &template.id;
    let properties = &loader.config.properties;
    let mut arguments = Vec::new();
    for prefix in [format!("camel.kamelet.{id}.{route_id}."), format!("camel.kamelet.{id}.")] {
        arguments.extend(template.parameters.iter().filter_map(|it| {
            let value = properties.variable(&format!("{prefix}{}", it.name))?;
            Some((it.name.clone(), Text::unplaced(value)))
        }));
        arguments.extend(resolved(&prefix, loader));
    }
    arguments
}

fn resolved(prefix: &str, loader: Loader) -> Arguments {
    loader.config.properties.under(prefix).filter_map(|it| loader.resolved(it)).collect()
}

/// Reports each of `written` that the template has no use for, which Camel would ignore. Only a
/// likely misspelling is an error.
pub(super) fn check_names(
    template: &Template,
    written: &Arguments,
    is_built_in: bool,
    loader: Loader,
) {
    let id = &template.id;
    for (name, _) in written.iter().filter(|(name, _)| !template.takes(name)) {
        let message = format!("`{name}` is not a parameter of `{id}`");
        let error = Diagnostic::error(Problem::UnknownName, name.span(), message)
            .suggest(name, template.parameters.iter().map(|it| &*it.name));
        loader.report.add(match error.help {
            None if is_built_in => {
                let message = format!("the built-in `{id}` has no parameter `{name}`");
                let names: Vec<_> = template.parameters.iter().map(|it| &*it.name).collect();
                let help = if names.is_empty() {
                    "it takes none".into()
                } else {
                    format!("it takes `{}`", names.join("`, `"))
                };
                Diagnostic::error(Problem::Unsupported, name.span(), message).help(help)
            }
            None => {
                let message = format!("{}, so it has no effect", error.message);
                Diagnostic::warning(Problem::UnusedOption, name.span(), message)
            }
            Some(_) => error,
        });
    }
}

/// Adds the defaults, and reports at `site` each required parameter that has no value.
pub(super) fn fill_defaults(
    template: &Template,
    arguments: &mut Arguments,
    site: &Text,
    loader: Loader,
) {
    for parameter in &template.parameters {
        let name = &parameter.name;
        if arguments.iter().any(|(given, _)| same_name(given, name)) {
            continue;
        }
        let value = match &parameter.default {
            Some(default) => loader.config.properties.resolve_parameter(arguments, default),
            None if parameter.is_required => {
                let message = format!("the parameter `{name}` of `{}` is not defined", template.id);
                let error = Diagnostic::error(Problem::Placeholder, site.span(), message);
                Err(error.help(format!("give `{name}` under `parameters`")))
            }
            None => Ok(None),
        };
        let value = value.unwrap_or_else(|error| {
            loader.report.add(error);
            Some(Text::new(format!("{{{{{name}}}}}"), name.span()))
        });
        arguments.extend(value.map(|value| (name.clone(), value)));
    }
}
