//! From an element to its map. Camel's catalog of the YAML says what each child becomes.

use arriero_syntax::catalog;
use arriero_syntax::catalog::{Kind, Scope};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::{self, Node};

use super::source::{Element, children, name};
use super::{Entry, Reader};
use crate::HOOKS;

/// The children that YAML lists under another name: their parent, their own name, and that one.
const RENAMED: [(&str, &str, &str); 6] = [
    ("setHeaders", "setHeader", "headers"),
    ("setVariables", "setVariable", "variables"),
    ("routeTemplate", "templateParameter", "parameters"),
    ("routeTemplate", "templateBean", "beans"),
    ("templatedRoute", "parameter", "parameters"),
    ("templatedRoute", "bean", "beans"),
];
/// The steps that may hold none. In YAML any other would take those that follow it.
const MAY_BE_EMPTY: [&str; 6] = ["transacted", "saga", "kamelet", "doTry", "doCatch", "doFinally"];

impl Reader<'_> {
    /// An element that is one of the names of `scope`, as a key and its map.
    pub(super) fn member(self, scope: Scope, element: Element) -> Entry {
        if matches!(name(element), "constant" | "simple") && !element.has_children() {
            // With no text these give null, which YAML can say only through Simple.
            let mut entries = self.options(element, Scope::Element(name(element)));
            let null = Node::scalar(self.key("${null}", element));
            entries.push((self.key("expression", element), null));
            return (self.key("simple", element), self.map(element, entries));
        }
        let keys = catalog::find(scope, name(element)).and_then(catalog::Entry::keys);
        (self.name(element), self.element(element, keys.unwrap_or(Scope::Element(name(element)))))
    }

    /// A [member](Self::member) as an item of a list.
    pub(super) fn item(self, scope: Scope, element: Element) -> Node {
        self.map(element, vec![self.member(scope, element)])
    }

    /// The map of an element, which may have the keys of `scope`.
    pub(super) fn element(self, element: Element, scope: Scope) -> Node {
        let mut entries = self.options(element, scope);
        let is_route = name(element) == "route";
        let has_steps = is_route || catalog::find(scope, "steps").is_some();
        let mut steps = Vec::new();
        for child in children(element) {
            let is_step = catalog::find(Scope::Steps, name(child)).is_some()
                || catalog::find(scope, name(child)).is_none();
            if has_steps && is_step && name(child) != "routeProperty" {
                steps.push(self.step(child));
            } else {
                self.add_child(child, element, scope, &mut entries);
            }
        }
        self.add_content(element, scope, &mut entries);
        let steps =
            (!steps.is_empty()).then(|| (self.key("steps", element), self.list(element, steps)));
        // In XML a route's steps follow its `from`, and in YAML they are inside it.
        match entries.iter_mut().find(|(key, _)| is_route && key == "from") {
            Some((_, Node { kind: yaml::Kind::Map(from), .. })) => from.extend(steps),
            _ if is_route => {}
            // First, since in YAML an `onFallback` cannot stand before them.
            _ => drop(entries.splice(0..0, steps)),
        }
        self.map(element, entries)
    }

    fn step(self, element: Element) -> Node {
        let (name, node) = self.member(Scope::Steps, element);
        let holds_steps = catalog::find(Scope::Steps, &name).is_some()
            && catalog::find(Scope::Element(&name), "steps").is_some();
        let is_followed = element.next_sibling_element().is_some();
        if holds_steps
            && is_followed
            && node.get("steps").is_none()
            && !MAY_BE_EMPTY.contains(&&*name)
        {
            let error = Diagnostic::error(
                Problem::MissingOption,
                name.span(),
                format!("`{name}` has no steps"),
            );
            self.report.add(error.help(format!("put them before `</{name}>`")));
        }
        self.map(element, vec![(name, node)])
    }

    /// The attributes of an element.
    fn options(self, element: Element, scope: Scope) -> Vec<Entry> {
        let option = |(key, value): (Text, Text)| {
            let is_content = key == *"expression" || !is_attribute(scope, &key);
            // The loader would take `logging-level` for `loggingLevel`, as Camel does only in YAML.
            if key.contains('-') || (is_content && catalog::find(scope, &key).is_some()) {
                let message = format!("`<{}>` has no attribute `{key}`", name(element));
                let error = Diagnostic::error(Problem::WrongShape, key.span(), message);
                let attributes = catalog::entries(scope).map(|it| it.name).filter(|it| key != **it);
                return self.report.refuse(error.suggest(&key, attributes));
            }
            let value = if key == *"uri" { without_layout(&value) } else { value };
            Some((key, Node::scalar(value)))
        };
        self.attributes(element).into_iter().filter_map(option).collect()
    }

    /// Adds a child that is no step.
    fn add_child(self, child: Element, parent: Element, scope: Scope, entries: &mut Vec<Entry>) {
        let renamed = RENAMED.iter().find(|it| (it.0, it.1) == (name(parent), name(child)));
        let key = self.key(renamed.map_or(name(child), |it| it.2), child);
        let Some(known) = catalog::find(scope, &key) else {
            return entries.push(self.member(scope, child));
        };
        let is_yaml_only =
            renamed.is_none() && RENAMED.iter().any(|it| it.0 == name(parent) && key == *it.2);
        let items = match known.kind() {
            _ if is_yaml_only || key == *"expression" => {
                return self.report.add(self.misplaced(child));
            }
            Kind::Expression | Kind::Element(_) => return entries.push(self.member(scope, child)),
            Kind::List => vec![Node::scalar(self.content(child).trimmed())],
            Kind::Elements("beans") => vec![self.bean(child)],
            Kind::Elements(_) if key == *"allowableValues" => {
                let values = self.children_named(child, "value");
                values.map(|value| Node::scalar(self.content(value))).collect()
            }
            // A `routeConfiguration` lists these under their name, and each item repeats it.
            Kind::Elements(_) if key == *"onException" || HOOKS.contains(&&*key) => {
                vec![self.item(Scope::TopLevel, child)]
            }
            Kind::Elements(own) => vec![self.element(child, Scope::Element(own))],
            Kind::Map | Kind::Steps => return self.report.add(self.misplaced(child)),
            _ => {
                let help = format!("write it as an attribute: `{key}=\"…\"`");
                return self.report.add(self.misplaced(child).help(help));
            }
        };
        self.extend_list(entries, key, child, items);
    }

    /// Adds the items that `element` gives to the list under `key`, which may be new.
    fn extend_list(self, entries: &mut Vec<Entry>, key: Text, element: Element, items: Vec<Node>) {
        match entries.iter_mut().find(|(other, _)| key == **other) {
            Some((_, Node { kind: yaml::Kind::List(earlier), span })) => {
                *span = span.to(self.span(element.range()));
                earlier.extend(items);
            }
            _ => entries.push((key, self.list(element, items))),
        }
    }

    /// Adds the text of an expression, and for XPath the prefixes that are declared around it.
    fn add_content(self, element: Element, scope: Scope, entries: &mut Vec<Entry>) {
        if is_attribute(scope, "expression") {
            entries.push((self.key("expression", element), Node::scalar(self.content(element))));
        } else if let Some(stray) = element
            .children()
            .find(|child| child.is_text() && child.text().is_some_and(|it| !it.trim().is_empty()))
        {
            let message = format!("`<{}>` cannot hold text", name(element));
            let error = Diagnostic::error(Problem::WrongShape, self.span(stray.range()), message);
            self.report
                .add(error.help("put it in an attribute, or in a language such as `<simple>`"));
        }
        if catalog::find(scope, "namespace")
            .is_some_and(|it| matches!(it.kind(), Kind::Elements(_)))
        {
            let entry = |key, text| (self.key(key, element), Node::scalar(self.key(text, element)));
            let declared = element.namespaces().filter_map(|it| {
                Some(self.map(element, vec![entry("key", it.name()?), entry("value", it.uri())]))
            });
            self.extend_list(entries, self.key("namespace", element), element, declared.collect());
        }
    }
}

/// Whether a key of `scope` takes one plain value.
fn is_attribute(scope: Scope, key: &str) -> bool {
    catalog::find(scope, key).is_some_and(|entry| {
        entry.keys().is_none() && !matches!(entry.kind(), Kind::List | Kind::Map)
    })
}

/// A URI without the white space after each `&`, so that its options can stand on lines of their own.
fn without_layout(uri: &Text) -> Text {
    let Some(query) = uri.find('?') else { return uri.clone() };
    let after_marks = uri[query..].match_indices(['?', '&']).map(|(at, _)| query + at + 1);
    let gaps = after_marks.filter(|&start| start == query + 1 || uri[..start].ends_with('&'));
    let gaps = gaps.map(|start| (start..uri.len() - uri[start..].trim_start().len(), ""));
    uri.replacing(gaps).trimmed()
}
