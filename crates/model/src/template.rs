//! Route templates and Kamelets: routes that stay YAML until their parameters are known.

use arriero_core::options;
use arriero_core::options::{Loader, Settings, same_name};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::Node;

use super::element::{Labels, first_key};
use super::{BeanDeclaration, Route, precondition};
use crate::{LoadElement, ReadElement};

/// Names and values, such as the parameters given to a template.
pub type Arguments = Vec<(Text, Text)>;

/// A `routeTemplate`, or the template of a Kamelet.
#[derive(Clone, Debug)]
pub struct Template {
    pub id: Text,
    pub parameters: Vec<Parameter>,
    beans: Vec<Node>,
    /// The `route` or the `from`, with its key.
    route: (Text, Node),
}

options! {
    /// An item of a template's `parameters`.
    pub struct Parameter {
        /// The name of the parameter, which the template uses as `{{name}}`.
        "name" => name: Text,
        /// The value of the parameter when none is given.
        "defaultValue" => default: Option<Text>,
        /// Whether the parameter must have a value.
        "required" => is_required: bool = "true",
        /// What the parameter is for. It has no effect on a run.
        "description" => _description: Option<Text>,
    }
}

options! {
    /// The options of a `templatedRoute`.
    pub struct TemplatedOptions {
        /// The id of the template.
        "routeTemplateRef" => template: Text,
        /// The id of the new route.
        "routeId" => id: Option<Text>,
        /// The group of the new route.
        "group" => group: Option<Text>,
        /// A prefix for the ids of the new route's steps, which sets them apart from those of other
        /// routes.
        "prefixId" => prefix: Option<Text>,
    }
}

/// A `templatedRoute`: the request for one route from a template.
#[derive(Debug)]
pub struct TemplatedRoute {
    pub options: TemplatedOptions,
    pub arguments: Arguments,
    pub beans: Vec<BeanDeclaration>,
}

impl TemplatedRoute {
    pub(super) fn load(settings: &mut Settings) -> Option<TemplatedRoute> {
        let options = TemplatedOptions::read(settings);
        let loader = settings.loader;
        let argument = |item: Node| {
            let owner = Text::new("parameters", first_key(&item));
            Settings::of_map(loader, &owner, None, item)?.read(|settings| {
                let name = settings.option("name", None);
                let value = settings.option("value", None);
                name.zip(value)
            })
        };
        let arguments: Vec<_> = settings.list("parameters").into_iter().map(argument).collect();
        let beans = settings.each("beans", BeanDeclaration::load);
        let arguments = arguments.into_iter().collect::<Option<_>>()?;
        Some(TemplatedRoute { options: options?, arguments, beans })
    }
}

impl Template {
    pub(super) fn load(settings: &mut Settings) -> Option<Template> {
        let id = Labels::read(settings).and_then(|it| it.id).or_else(|| settings.missing("id"));
        let parameters = settings.each("parameters", Parameter::read);
        Template::with_route(id, parameters, settings)
    }

    /// Loads the template of a resource of the kind `Kamelet`. The rest of it is for catalogs.
    pub(super) fn of_kamelet(root: &Node, kind: &Text, loader: Loader) -> Option<Template> {
        let required = |path: &[&str]| {
            root.at(path).or_else(|| {
                let message = format!("a Kamelet needs `{}`", path.join("."));
                loader.report.refuse(Diagnostic::error(
                    Problem::MissingOption,
                    kind.span(),
                    message,
                ))
            })
        };
        let spec = root.get("spec").map_or(&[][..], Node::entries);
        if let Some((key, _)) = spec.iter().find(|(key, _)| key == "flow") {
            let error =
                Diagnostic::error(Problem::UnknownName, key.span(), "a Kamelet has no `flow`");
            let error = error.help("that is its name in Camel 3; write `template`");
            return loader.report.refuse(error.fix(key.span(), key, "template"));
        }
        let id = required(&["metadata", "name"]).and_then(|name| loader.text("name", name));
        let is_known = |key: &str| {
            ["definition", "template", "dependencies", "types", "dataTypes"].contains(&key)
        };
        for (key, _) in spec.iter().filter(|(key, _)| !is_known(key)) {
            loader.report.add(Diagnostic::unsupported(key.span(), format!("`{key}` in a Kamelet")));
        }
        for (_, direction) in root.at(&["spec", "dataTypes"]).map_or(&[][..], Node::entries) {
            if let Some(default) = direction.get("default").and_then(Node::as_text)
                && direction.at(&["types", default, "format"]).is_some()
            {
                let what = format!("the default data type `{default}` of a Kamelet");
                let error = Diagnostic::unsupported(default.span(), what);
                loader.report.add(error.help("convert the body with a step of the template"));
            }
        }
        let defined = |key| root.at(&["spec", "definition", key]);
        let is_required = |name: &Text| {
            let names = defined("required").map_or(&[][..], Node::items);
            names.iter().filter_map(Node::as_text).any(|other| other == &**name)
        };
        let parameter = |(name, schema): &(Text, Node)| Parameter {
            name: name.clone(),
            default: schema.get("default").and_then(Node::as_text).cloned(),
            is_required: is_required(name),
            _description: None,
        };
        let parameters = defined("properties").map_or(&[][..], Node::entries).iter().map(parameter);
        let key = Text::new("routeTemplate", kind.span());
        let node = required(&["spec", "template"])?;
        loader.element(&key, node.clone(), |settings| {
            Labels::read(settings);
            let mut all = settings.each("parameters", Parameter::read);
            all.extend(parameters);
            Template::with_route(id, all, settings)
        })
    }

    fn with_route(
        id: Option<Text>,
        parameters: Vec<Parameter>,
        settings: &mut Settings,
    ) -> Option<Template> {
        let beans = settings.list("beans");
        let route = match (settings.entry("route"), settings.entry("from")) {
            (Some(_), Some((key, _))) => {
                let message = "a template has either `route` or `from`";
                return settings.refuse(Problem::WrongShape, key.span(), message);
            }
            (route, from) => route.or(from).or_else(|| settings.missing("from"))?,
        };
        Some(Template { id: id?, parameters, beans, route })
    }

    /// Whether a parameter of this name is declared, or at least used.
    pub fn takes(&self, name: &str) -> bool {
        let mut takes = self.parameters.iter().any(|it| same_name(&it.name, name));
        for node in self.beans.iter().chain([&self.route.1]) {
            node.visit_texts(&mut |text| {
                let mut keys =
                    text.split("{{").skip(1).filter_map(|it| it.split(['}', ':']).next());
                takes |= keys.any(|key| same_name(key.trim_start_matches(['?', '!']), name));
            });
        }
        takes
    }

    /// The names of its own beans.
    pub fn bean_names(&self) -> impl Iterator<Item = &Text> {
        self.beans.iter().filter_map(|bean| bean.get("name")?.as_text())
    }

    /// Its own beans, with these values for the parameters. With none, placeholders stay.
    pub fn beans(&self, arguments: Option<&Arguments>, loader: Loader) -> Vec<BeanDeclaration> {
        let load =
            |bean: &Node| BeanDeclaration::of_item(filled(bean.clone(), arguments, loader), loader);
        self.beans.iter().filter_map(load).collect()
    }

    /// Its route, with these values for the parameters. With none, placeholders stay. There is
    /// no route after an error, or if its precondition does not hold.
    pub fn route(&self, arguments: Option<&Arguments>, loader: Loader) -> Option<Route> {
        let (key, node) = &self.route;
        let load = if key == "route" { Route::load } else { Route::load_from };
        let mut node = node.clone();
        if let Some((condition, arguments)) = precondition::take(&mut node, loader).zip(arguments)
            && precondition::excludes(&condition, arguments, loader)
        {
            return None;
        }
        let route = loader.element(key, filled(node, arguments, loader), load)?;
        Some(Route { id: Text::new("", route.span), ..route })
    }
}

fn filled(mut node: Node, arguments: Option<&Arguments>, loader: Loader) -> Node {
    if let Some(arguments) = arguments {
        loader.config.properties.resolve_template(arguments, &mut node, loader.report);
    }
    // A value that is itself unresolved has been reported where it was written.
    if arguments.is_none_or(|all| all.iter().any(|(_, value)| value.contains("{{"))) {
        leave_unresolved(&node, loader);
    }
    node
}

/// Lets the placeholders in a tree stay, with no error that a value might cure.
pub fn leave_unresolved(node: &Node, loader: Loader) {
    node.visit_texts(&mut |text| {
        if text.contains("{{") {
            loader.report.leave_unresolved(text, None);
        }
    });
}
