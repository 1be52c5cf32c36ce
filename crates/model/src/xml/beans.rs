//! Camel's own `<bean>`, whose properties and constructor arguments are elements.

use arriero_syntax::yaml::Node;

use super::source::{Element, children, name};
use super::{Entry, Reader};

impl Reader<'_> {
    /// An item of `beans`.
    pub(super) fn bean(self, bean: Element) -> Node {
        let attributes = self.attributes(bean).into_iter();
        let mut entries: Vec<_> =
            attributes.map(|(key, value)| (key, Node::scalar(value))).collect();
        for child in children(bean) {
            let node = match name(child) {
                "properties" => self.properties(child),
                "constructors" => {
                    let arguments = self.children_named(child, "constructor").enumerate();
                    let arguments = arguments.filter_map(|(index, argument)| {
                        let value = self.required(argument, "value")?;
                        Some(self.argument(argument, index, Node::scalar(value)))
                    });
                    self.map(child, arguments.collect())
                }
                "script" => Node::scalar(self.content(child)),
                _ => {
                    self.report.add(self.misplaced(child));
                    continue;
                }
            };
            entries.push((self.name(child), node));
        }
        self.map(bean, entries)
    }

    /// A constructor's argument under its `index`, which by default is its `position`.
    pub(super) fn argument(self, argument: Element, position: usize, value: Node) -> Entry {
        let index = argument.attribute_node("index").map(|index| self.value(index));
        (index.unwrap_or_else(|| self.key(&position.to_string(), argument)), value)
    }

    fn properties(self, properties: Element) -> Node {
        let entry = |property| {
            let value = match self.children_named(property, "properties").next() {
                Some(nested) => self.properties(nested),
                None => Node::scalar(self.required(property, "value")?),
            };
            Some((self.required(property, "key")?, value))
        };
        self.map(
            properties,
            self.children_named(properties, "property").filter_map(entry).collect(),
        )
    }
}
