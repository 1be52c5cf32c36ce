//! What only Spring's XML has: the `camelContext`, its error handlers, and Spring's own beans.

use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::{Kind, Node};

use super::source::{Element, children, name};
use super::{Entry, NAMESPACE, Reader};
use crate::HOOKS;

/// The elements of a `camelContext` that Camel's own XML lacks, and that arriero does not read.
const UNSUPPORTED: &str = "component-scan consumerTemplate contextScan endpoint export \
    fluentTemplate globalOptions jmxAgent package packageScan propertyPlaceholder proxy \
    redeliveryPolicyProfile resilience4jConfiguration restContext restContextRef routeBuilder \
    routeConfigurationContext routeConfigurationContextRef routeContext routeContextRef \
    routeController routeTemplateContext routeTemplateContextRef sslContextParameters \
    streamCaching template threadPool threadPoolProfile transformers validators";

/// Each `type` of an `errorHandler`, and its name in YAML.
const HANDLER_TYPES: [(&str, &str); 4] = [
    ("DefaultErrorHandler", "defaultErrorHandler"),
    ("DeadLetterChannel", "deadLetterChannel"),
    ("NoErrorHandler", "noErrorHandler"),
    ("TransactionErrorHandler", "springTransactionErrorHandler"),
];

/// Whether an element is one that Spring would read.
pub(super) fn is_springs(element: Element) -> bool {
    element.tag_name().namespace().is_some_and(|namespace| !namespace.starts_with(NAMESPACE))
        || UNSUPPORTED.split(' ').any(|known| known == name(element))
        || is_named_handler(element)
}

fn is_named_handler(element: Element) -> bool {
    name(element) == "errorHandler" && element.has_attribute("id")
}

/// The `errorHandler` with this id, anywhere in the file that `user` is in.
fn find_handler<'a>(id: &str, user: Element<'a>) -> Option<Element<'a>> {
    user.document().descendants().find(|&it| is_named_handler(it) && it.attribute("id") == Some(id))
}

impl Reader<'_> {
    pub(super) fn camel_context(self, context: Element, items: &mut Vec<Entry>) {
        for (key, value) in self.attributes(context) {
            match &*key {
                "errorHandlerRef" => items.extend(self.named_handler(&value, context)),
                // The name of the context shows only through these functions.
                "id" if !["${camelId", "${camelContext"]
                    .iter()
                    .any(|it| self.text.contains(it)) => {}
                _ => {
                    let what = format!("`{key}` on a `camelContext`");
                    let error = Diagnostic::unsupported(key.span(), what);
                    self.report.add(error.help("set it by a `camel.main` property"));
                }
            }
        }
        for child in children(context) {
            match name(child) {
                "route" => items.push(self.spring_route(child)),
                own if own == "onException" || HOOKS.contains(&own) => {
                    items.push(self.member(Scope::TopLevel, child));
                }
                _ => self.part_of_application(child, items),
            }
        }
    }

    pub(super) fn refuse_spring_element(self, element: Element) {
        let own = self.name(element);
        let location = element.attribute("location").unwrap_or_default();
        let reads_properties = ["propertyPlaceholder", "property-placeholder"].contains(&&*own);
        // A handler is read where it is named, and `application.properties` always is.
        if is_named_handler(element)
            || own == *"description"
            || (reads_properties && location == "classpath:application.properties")
        {
            return;
        }
        let error = Diagnostic::unsupported(own.span(), format!("Spring's `<{own}>`"));
        self.report.add(error.help(match reads_properties {
            true => "put the properties in application.properties",
            false => {
                "arriero reads beans, routes, error handling and the REST DSL from Spring's XML"
            }
        }));
    }

    /// A route, with the handler that its `errorHandlerRef` names put inside it, unless that is a bean.
    fn spring_route(self, route: Element) -> Entry {
        let (key, mut node) = self.member(Scope::TopLevel, route);
        if let Kind::Map(entries) = &mut node.kind
            && let Some(at) = entries.iter().position(|(key, _)| key == "errorHandlerRef")
            && let Some(id) = entries[at].1.as_text().cloned()
            && find_handler(&id, route).is_some()
        {
            entries.remove(at);
            entries.extend(self.named_handler(&id, route));
        }
        (key, node)
    }

    /// The `errorHandler` with this id, which `user` names.
    fn named_handler(self, id: &Text, user: Element) -> Option<Entry> {
        let Some(handler) = find_handler(id, user) else {
            let what =
                format!("the error handler `{id}`, which is no `<errorHandler>` of this file,");
            return self.report.refuse(Diagnostic::unsupported(id.span(), what));
        };
        let written = handler.attribute("type").unwrap_or(HANDLER_TYPES[0].0);
        let Some((_, kind)) = HANDLER_TYPES.iter().find(|(known, _)| *known == written) else {
            let message = format!("there is no error handler of the type `{written}`");
            let error =
                Diagnostic::error(Problem::InvalidValue, self.name(handler).span(), message);
            return self.report.refuse(error.suggest(written, HANDLER_TYPES.map(|it| it.0)));
        };
        let mut options = self.element(handler, Scope::Element(kind));
        if let Kind::Map(entries) = &mut options.kind {
            entries.retain(|(key, _)| key != "id" && key != "type");
        }
        Some((self.name(handler), self.map(handler, vec![(self.key(kind, handler), options)])))
    }

    /// An item of `beans`, from a bean that has a `class`.
    pub(super) fn spring_bean(self, bean: Element) -> Node {
        let mut entries = Vec::new();
        for (key, value) in self.attributes(bean) {
            let in_yaml = match &*key {
                "id" | "name" => "name",
                "class" => "type",
                "init-method" => "initMethod",
                "destroy-method" => "destroyMethod",
                "factory-method" => "factoryMethod",
                "factory-bean" => "factoryBean",
                _ => {
                    let what = format!("`{key}` on a Spring bean");
                    self.report.add(Diagnostic::unsupported(key.span(), what));
                    continue;
                }
            };
            entries.push((Text::new(in_yaml, key.span()), Node::scalar(value)));
        }
        let (mut properties, mut arguments) = (Vec::new(), Vec::new());
        for child in children(bean) {
            match name(child) {
                "property" => {
                    properties.extend(self.required(child, "name").zip(self.spring_value(child)))
                }
                "constructor-arg" | "argument" => {
                    let value = self.spring_value(child);
                    arguments.extend(value.map(|it| self.argument(child, arguments.len(), it)));
                }
                _ => self.refuse_spring_element(child),
            }
        }
        for (key, values) in [("properties", properties), ("constructors", arguments)] {
            if !values.is_empty() {
                entries.push((self.key(key, bean), self.map(bean, values)));
            }
        }
        self.map(bean, entries)
    }

    /// The text or the bean that a property or an argument is given.
    fn spring_value(self, holder: Element) -> Option<Node> {
        let reference = |bean: Text| bean.replacing([(0..0, "#bean:")]);
        let value = match children(holder).next() {
            Some(value) if name(value) == "value" => with_camel_placeholders(&self.content(value)),
            Some(bean) if name(bean) == "ref" => reference(self.required(bean, "bean")?),
            Some(other) => {
                self.refuse_spring_element(other);
                return None;
            }
            None if holder.has_attribute("ref") => reference(self.required(holder, "ref")?),
            None => with_camel_placeholders(&self.required(holder, "value")?),
        };
        Some(Node::scalar(value))
    }
}

/// Writes each of Spring's `${key:default}` as `{{key:default}}`.
fn with_camel_placeholders(text: &Text) -> Text {
    let mut edits = Vec::new();
    let mut open = 0;
    for (at, mark) in text.match_indices(['$', '}']) {
        if text[at..].starts_with("${") {
            open += 1;
            edits.push((at..at + 2, "{{"));
        } else if mark == "}" && open > 0 {
            open -= 1;
            edits.push((at..at + 1, "}}"));
        }
    }
    text.replacing(edits)
}
