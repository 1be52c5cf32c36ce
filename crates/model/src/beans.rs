//! Beans: declared under `beans`, or by `camel.beans.*` and `camel.component.*` properties.

use arriero_core::endpoint::Registry;
use arriero_core::options;
use arriero_core::options::{BeanClass, Config, INSTEAD_OF_CODE, Loader, Settings, same_name};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Report, Text};
use arriero_syntax::yaml::Node;

use super::endpoint::component;
use super::{AGGREGATION_CLASSES, ERROR_HANDLER_CLASSES, MEMORY_GROUPS};
use crate::element::first_key;
use crate::{LoadElement, ReadElement};

options! {
    /// The keys of a bean besides its `properties`.
    pub struct BeanIdentity {
        /// The name by which routes refer to the bean.
        "name" => name: Text,
        /// The Java class of the bean.
        "type" => class: Text,
    }
}

/// A bean whose properties have not been read yet.
#[derive(Clone, Debug)]
pub struct BeanDeclaration {
    pub name: Text,
    pub class: Text,
    pub properties: Vec<(Text, Text)>,
    /// Under test, what in its declaration only Camel can do.
    refusal: Option<Diagnostic>,
}

impl BeanDeclaration {
    fn new(name: Text, class: Text, properties: Vec<(Text, Text)>) -> Self {
        BeanDeclaration { name, class, properties, refusal: None }
    }

    /// Loads an item of a `beans` list.
    pub(super) fn of_item(item: Node, loader: Loader) -> Option<Self> {
        let key = Text::new("beans", first_key(&item));
        let (bean, refusal) = loader.deferring(|| loader.element(&key, item, Self::load));
        Some(BeanDeclaration { refusal, ..bean? })
    }

    pub(super) fn load(settings: &mut Settings) -> Option<Self> {
        let identity = BeanIdentity::read(settings);
        let properties = settings.pairs("properties");
        let BeanIdentity { name, class } = identity?;
        let arguments = super::bean_setup::read(&class, settings);
        let properties = arguments.zip(properties).map(|(first, rest)| [first, rest].concat());
        // A bean with a bad property is still declared, so that its users are not blamed.
        let class = if properties.is_some() {
            class.part(class.trim_start_matches("#class:"))
        } else {
            class.slice(0..0)
        };
        Some(BeanDeclaration::new(name, class, properties.unwrap_or_default()))
    }

    /// Loads these beans, and those that properties declare or change, into `config`.
    pub fn install(mut declared: Vec<Self>, config: &mut Config, report: &Report) {
        apply_properties(&mut declared, Loader { config, report });
        Self::install_only(declared, config, report);
    }

    /// Loads these beans, as they are, into `config`.
    pub fn install_only(mut declared: Vec<Self>, config: &mut Config, report: &Report) {
        let registry = config.registry.clone();
        let class_of = |bean: &Self| {
            classes(&registry)
                .enumerate()
                .find(|(_, (class, _))| class.names.contains(&&*bean.class))
        };
        declared.sort_by_key(|bean| class_of(bean).map(|(rank, _)| rank));
        for bean in declared {
            let loader = Loader { config, report };
            let start = report.count();
            let loaded = match class_of(&bean) {
                Some((_, (class, scope))) => {
                    let properties =
                        bean.properties.into_iter().map(|(key, value)| (key, Node::scalar(value)));
                    Settings::of_options(loader, &bean.class, scope, properties.collect())
                        .read(class.load)
                }
                None if bean.class.is_empty() => None,
                None => report.refuse(unknown_class(&bean.class, &registry)),
            };
            match loader.deferred_since(start).or(bean.refusal) {
                Some(refusal) => config.beans.refuse(bean.name, refusal),
                None => config.beans.declare(bean.name, loaded),
            }
        }
    }
}

/// Every bean class in loading order, with the place of its options in Camel's catalog.
fn classes(
    registry: &Registry,
) -> impl Iterator<Item = (&'static BeanClass, Option<Scope<'static>>)> {
    let of_components = registry.components().iter().filter_map(|component| {
        Some((component.bean?, Some(Scope::Component(component.schemes[0]))))
    });
    registry
        .bean_classes()
        .iter()
        .copied()
        .chain(AGGREGATION_CLASSES)
        .chain([&MEMORY_GROUPS])
        .map(|class| (class, None))
        .chain(of_components)
        // A dead letter channel has an endpoint, which needs its component.
        .chain(ERROR_HANDLER_CLASSES.iter().map(|class| (class, None)))
}

fn unknown_class(class: &Text, registry: &Registry) -> Diagnostic {
    let instead = match class.rsplit('.').next().unwrap_or_default() {
        name if name.ends_with("DataSource") => {
            "use `com.zaxxer.hikari.HikariDataSource` with PostgreSQL, MariaDB or SQLite"
        }
        name if name.contains("Aggregat") => {
            "use a stock strategy such as `GroupedBodyAggregationStrategy`, and then reshape the list"
        }
        _ if class.starts_with("org.apache.camel.") => {
            "the reference lists the bean classes that work"
        }
        _ => INSTEAD_OF_CODE,
    };
    Diagnostic::needs_jvm(class.span(), format!("a bean of the Java class `{class}`"), instead)
        .suggest(class, classes(registry).flat_map(|(class, _)| class.names).copied())
}

fn apply_properties(declared: &mut Vec<BeanDeclaration>, loader: Loader) {
    let under =
        |prefix| loader.config.properties.under(prefix).filter_map(|it| loader.resolved(it));
    for (name, class) in under("camel.beans.").filter(|(key, _)| !key.contains('.')) {
        declared.retain(|bean| bean.name != *name);
        let class = class.part(class.trim_start_matches("#class:"));
        declared.push(BeanDeclaration::new(name, class, vec![]));
    }
    // Camel's launcher makes a pool of Spring Boot's properties.
    let of_spring = under("spring.datasource.").map(|(key, value)| match &*key {
        "url" => (Text::new("jdbcUrl", key.span()), value),
        _ => (key.part(key.trim_start_matches("hikari.")), value),
    });
    let properties: Vec<_> = of_spring.collect();
    if let Some((key, _)) = properties.first() {
        let [name, class] = ["springDataSource", "com.zaxxer.hikari.HikariDataSource"]
            .map(|it| Text::new(it, key.span()));
        declared.push(BeanDeclaration::new(name, class, properties));
    }
    let of_beans = under("camel.beans.").map(|property| (property, false));
    for ((key, value), is_component) in
        of_beans.chain(under("camel.component.").map(|property| (property, true)))
    {
        let Some((name, option)) =
            key.split_once('.').map(|(name, option)| (key.part(name), key.part(option)))
        else {
            continue;
        };
        if is_component && !declared.iter().any(|bean| bean.name == *name) {
            if loader
                .config
                .stubbed
                .iter()
                .any(|pattern| pattern.takes_component(&name, &loader.config.registry))
            {
                continue;
            }
            // Under test, each endpoint of a component that only Camel has is refused by itself.
            let (Some(component), _) = loader.deferring(|| component(&name, loader)) else {
                continue;
            };
            let Some(class) = component.bean else {
                let owner = format!("the component `{name}`");
                let scope = Some(Scope::Component(&name));
                if !loader.accepts_unread(scope, &option, &value) {
                    loader.report.add(options::unknown_option(&option, &owner, scope, []));
                }
                continue;
            };
            let class = Text::new(class.names[0], name.span());
            declared.push(BeanDeclaration::new(name.clone(), class, vec![]));
        }
        match declared.iter_mut().rfind(|bean| bean.name == *name) {
            Some(bean) => {
                bean.properties.retain(|(other, _)| !same_name(other, &option));
                bean.properties.push((option, value));
            }
            None => loader.report.add(Diagnostic::error(
                Problem::DanglingReference,
                name.span(),
                format!("no bean is named `{name}`"),
            )),
        }
    }
}
