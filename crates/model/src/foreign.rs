//! What Camel has and arriero does not run. It is refused by name, but still checked against Camel's
//! catalog and kept, since `lint` must know what it may send to, read and set.

use std::sync::OnceLock;

use arriero_core::options::{DeferredExpression, Loader, Settings, check_value};
use arriero_lang::{Expression, Unsupported, Usage};
use arriero_syntax::catalog;
use arriero_syntax::catalog::{Entry, Kind as Holds, Scope};
use arriero_syntax::source::Text;
use arriero_syntax::yaml::{Kind, Node};

use super::Step;
use super::element::with_camel_case_keys;
use crate::{LoadElement, LoadSteps, ReadElement};

/// The elements whose expression is a condition.
const CONDITIONS: [&str; 3] = ["onWhen", "completionPredicate", "retryWhile"];

/// An element that arriero does not run, with what is inside it at any depth.
#[derive(Debug)]
pub struct Foreign {
    pub name: Text,
    /// The keys that hold one value.
    pub values: Vec<(Text, Text)>,
    pub expressions: Vec<Expression>,
    pub blocks: Vec<Vec<Step>>,
}

impl Foreign {
    fn named(name: &Text) -> Foreign {
        Foreign {
            name: name.clone(),
            values: Vec::new(),
            expressions: Vec::new(),
            blocks: Vec::new(),
        }
    }

    /// The bean that it calls, if it is a `bean`, a `process` or a `policy`.
    pub fn called_bean(&self) -> Option<&Text> {
        if matches!(&*self.name, "bean" | "process" | "policy") { self.value("ref") } else { None }
    }

    /// The first value under a key of this name.
    pub fn value(&self, name: &str) -> Option<&Text> {
        self.values.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// Reads the value of one key as the catalog describes it.
    fn take(&mut self, entry: Entry, key: Text, node: Node, loader: Loader) {
        match (entry.kind(), entry.keys()) {
            (Holds::Steps, _) => self.blocks.push(loader.steps(loader.list(&key, node))),
            (Holds::Expression, _) => {
                let expression = loader.element(&key, node, |it| it.expression(usage(it)));
                self.expressions.extend(expression);
            }
            (_, Some(Scope::Element(name))) => {
                let name = Text::new(name, key.span());
                let items = match node.kind {
                    Kind::Empty => vec![],
                    Kind::List(items) => items,
                    _ => vec![node],
                };
                for item in items {
                    loader.element(&name, item, |settings| {
                        self.take_all(settings);
                        Some(())
                    });
                }
            }
            (Holds::List | Holds::Map, _) => {}
            _ => {
                let Some(value) = loader.text(&key, &node) else { return };
                loader.report.ok(check_value(entry, &value));
                self.values.push((key, value));
            }
        }
    }

    /// Reads every key of an element that the catalog knows; the settings report the rest.
    fn take_all(&mut self, settings: &mut Settings) {
        let owner = settings.owner.clone();
        let loader = settings.loader;
        let scope = Scope::Element(&owner);
        let is_language = |name: &str| catalog::find(Scope::Languages, name).is_some();
        let has_expression = catalog::find(scope, "simple").is_some();
        let is_nested = settings.peek("expression").is_some_and(|it| it.as_text().is_none());
        if has_expression && (is_nested || settings.keys().any(|(key, _)| is_language(key))) {
            self.expressions.extend(settings.expression(usage(settings)));
        }
        // A data format may work out what its schema requires.
        let is_format = catalog::find(Scope::DataFormats, &owner).is_some();
        for entry in catalog::entries(scope) {
            match settings.entry(entry.name) {
                Some((_, node)) if entry.name == "expression" && node.as_text().is_some() => {}
                Some((key, node)) => self.take(entry, key, node, loader),
                None if entry.is_required() && !is_format => {
                    settings.missing(entry.name).unwrap_or_default()
                }
                None => {}
            }
        }
    }
}

/// Lends `id` to the one expression among these that is left for a stub, if there is just one.
pub(crate) fn lend_id<'a>(
    id: Option<&Text>,
    expressions: impl IntoIterator<Item = &'a Expression>,
) {
    let mut deferred = expressions.into_iter().filter_map(Expression::deferred);
    if let (Some(id), Some(only), None) = (id, deferred.next(), deferred.next()) {
        only.id.get_or_init(|| id.clone());
    }
}

fn usage(settings: &Settings) -> Usage {
    if CONDITIONS.contains(&&*settings.owner) { Usage::Predicate } else { Usage::Value }
}

/// Checks what only Camel runs.
pub(crate) trait LoadForeign {
    /// Checks the element under `key`, if Camel has one of that name in `scope`.
    fn foreign(self, scope: Scope, key: &Text, node: Node) -> Option<Foreign>;

    /// Checks an expression in a language that only Camel has.
    fn foreign_expression(self, language: &Text, node: Node) -> Option<Expression>;

    /// Loads an expression. Under test, one that only Camel can evaluate is left for a stub.
    fn expression_or_stub(
        self,
        language: &Text,
        node: Node,
        usage: Usage,
        load: impl FnOnce(Node) -> Option<Expression>,
    ) -> Option<Expression>;
}

impl LoadForeign for Loader<'_> {
    fn foreign(self, scope: Scope, key: &Text, node: Node) -> Option<Foreign> {
        let entry = catalog::find(scope, key)?;
        let mut foreign = Foreign::named(key);
        foreign.take(entry, key.clone(), node, self);
        Some(foreign)
    }

    fn foreign_expression(self, language: &Text, node: Node) -> Option<Expression> {
        let text = node.get("expression").unwrap_or(&node).as_text().unwrap_or(language).clone();
        self.foreign(Scope::Languages, language, node)?;
        Some(Expression::new(&text, Unsupported(language.value().clone(), None)))
    }

    fn expression_or_stub(
        self,
        language: &Text,
        node: Node,
        usage: Usage,
        load: impl FnOnce(Node) -> Option<Expression>,
    ) -> Option<Expression> {
        let key = |name| node.get(name).and_then(Node::as_text).cloned();
        let text = key("expression").or(node.as_text().cloned());
        let bean = key("ref").or_else(|| key("beanType")).map(|bean| (bean, key("method")));
        let id = key("id").map(OnceLock::from).unwrap_or_default();
        let (loaded, refusal) = self.deferring(|| load(node));
        let Some(refusal) = refusal else { return loaded };
        let is_condition = usage == Usage::Predicate;
        let deferred =
            DeferredExpression { span: language.span(), id, bean, is_condition, refusal };
        let stub = Unsupported(language.value().clone(), Some(deferred));
        Some(Expression::new(text.as_ref().unwrap_or(language), stub))
    }
}

/// Checks the keys of an element that only Camel reads.
pub(crate) trait ReadForeign {
    /// Checks the elements among the keys that nothing has read. They stay, to be refused.
    fn foreign_elements(&self) -> Vec<Foreign>;
}

impl ReadForeign for Settings<'_> {
    fn foreign_elements(&self) -> Vec<Foreign> {
        let scope = Scope::Element(&self.owner);
        let nested = self.keys().filter(|(_, node)| node.as_text().is_none());
        let check = |(key, node): &(Text, Node)| {
            self.loader.foreign(scope, key, with_camel_case_keys(node.clone()))
        };
        nested.filter_map(check).collect()
    }
}
