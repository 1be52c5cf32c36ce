//! The shapes that every YAML element shares: short forms, nested elements and expressions.

use arriero_core::options;
use arriero_core::options::{Loader, Settings, unknown_name};
use arriero_lang::{Expression, LANGUAGES, Language, Usage};
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::{Kind, Node};

use crate::{LoadForeign, ReadForeign};

options! {
    /// The keys that any element may have.
    pub struct Labels {
        /// A name for the element, unique in the application.
        "id" => id: Option<Text>,
        /// What the element is for. It has no effect on a run.
        "description" => description: Option<Text>,
        /// A remark on the element. It has no effect on a run.
        "note" => note: Option<Text>,
    }
}

/// Loads the shapes that every element shares.
pub(crate) trait LoadElement {
    /// Loads the element under `key`. A scalar stands for its main key, as `log: hello` does for
    /// `log: {message: hello}`.
    fn element<T>(
        self,
        key: &Text,
        node: Node,
        load: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<T>;

    /// Loads one of the few elements whose keys Camel does not take in kebab case.
    fn exact_element<T>(
        self,
        key: &Text,
        node: Node,
        load: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<T>;

    /// The name and the value of a list item such as `- log: hello`; `what` is "a step".
    fn named_item(self, what: &str, item: Node) -> Option<(Text, Node)>;
}

impl LoadElement for Loader<'_> {
    fn element<T>(
        self,
        key: &Text,
        node: Node,
        load: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<T> {
        self.exact_element(key, with_camel_case_keys(node), load)
    }

    fn exact_element<T>(
        self,
        key: &Text,
        node: Node,
        load: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<T> {
        let scope = Scope::Element(key);
        let main_key = || catalog::entries(scope).find(|entry| entry.is_short_form());
        let node = match node.kind {
            Kind::Scalar { .. } if let Some(main) = main_key() => Node {
                span: node.span,
                kind: Kind::Map(vec![(Text::new(main.name, key.span()), node)]),
            },
            _ => node,
        };
        Settings::of_map(self, key, Some(scope), node)?.read(|settings| {
            let loaded = load(settings)?;
            settings.foreign_elements();
            Some(loaded)
        })
    }

    fn named_item(self, what: &str, item: Node) -> Option<(Text, Node)> {
        let mut entries = match item.kind {
            Kind::Map(entries) if !entries.is_empty() => entries.into_iter(),
            Kind::Invalid => return None,
            _ => {
                return self.report.refuse(
                    Diagnostic::error(
                        Problem::WrongShape,
                        item.span,
                        format!("{what} is a name, a colon and its keys"),
                    )
                    .help("one with no keys still needs `: {}`, as in `- stop: {}`"),
                );
            }
        };
        let (name, value) = entries.next()?;
        match entries.next() {
            None => Some((name, value)),
            Some((stray, _)) => self.report.refuse(
                Diagnostic::error(
                    Problem::MisplacedSteps,
                    stray.span(),
                    format!("`{stray}` stands beside `{name}`, but {what} has only one name"),
                )
                .help(format!(
                    "indent `{stray}` further to put it inside `{name}`, or write `- ` before it"
                )),
            ),
        }
    }
}

/// Where an item of a list starts, which is where what it lacks is reported.
pub(super) fn first_key(item: &Node) -> Span {
    match &item.kind {
        Kind::Map(entries) if let Some((key, _)) = entries.first() => key.span(),
        _ => item.span,
    }
}

/// Camel takes `logging-level` for an element's `loggingLevel`, though not `set-body` for a step.
pub(super) fn with_camel_case_keys(mut node: Node) -> Node {
    if let Kind::Map(entries) = &mut node.kind {
        for (key, _) in entries.iter_mut().filter(|(key, _)| key.contains('-')) {
            let words = key.match_indices('-').filter_map(|(at, _)| {
                let initial = key.get(at + 1..at + 2).filter(|&initial| initial != "-")?;
                Some((at..at + 2, initial.to_uppercase()))
            });
            *key = key.replacing(words);
        }
    }
    node
}

/// Reads the nested elements and the expressions of an element.
pub(crate) trait ReadElement {
    /// Loads the element under `name`: `Some(None)` if it is absent, and `None` if it is bad.
    fn nested<T>(
        &mut self,
        name: &'static str,
        load: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<Option<T>>;

    /// Loads each element of the list under `name`, leaving out the bad ones.
    fn each<T>(
        &mut self,
        name: &'static str,
        load: impl FnMut(&mut Settings) -> Option<T>,
    ) -> Vec<T>;

    /// The scalars of the map under `name`, such as an endpoint's `parameters`.
    fn pairs(&mut self, name: &'static str) -> Option<Vec<(Text, Text)>>;

    /// The element's expression: under `expression`, or directly under a language's name.
    fn expression(&mut self, usage: Usage) -> Option<Expression>;

    /// The condition under `name`, such as `handled`: `Some(None)` if it is absent.
    fn condition(&mut self, name: &'static str) -> Option<Option<Expression>>;
}

impl ReadElement for Settings<'_> {
    fn nested<T>(
        &mut self,
        name: &'static str,
        load: impl FnOnce(&mut Settings) -> Option<T>,
    ) -> Option<Option<T>> {
        match self.entry(name) {
            Some((key, node)) => self.loader.element(&key, node, load).map(Some),
            None => Some(None),
        }
    }

    fn each<T>(
        &mut self,
        name: &'static str,
        mut load: impl FnMut(&mut Settings) -> Option<T>,
    ) -> Vec<T> {
        let items = self.list(name).into_iter();
        items
            .filter_map(|item| {
                self.loader.element(&Text::new(name, first_key(&item)), item, &mut load)
            })
            .collect()
    }

    fn pairs(&mut self, name: &'static str) -> Option<Vec<(Text, Text)>> {
        let Some((key, node)) = self.entry(name) else { return Some(vec![]) };
        let entries = Settings::of_map(self.loader, &key, None, node)?.take_where(|_| true);
        let (nested, entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|(_, node)| matches!(node.kind, Kind::Map(_)));
        for (key, _) in nested {
            self.loader.report.add(
                Diagnostic::unsupported(key.span(), format!("a map under `{key}`"))
                    .help("write each of its values under a key of its own"),
            );
        }
        let pairs: Vec<_> = entries
            .into_iter()
            .map(|(key, node)| Some((key.clone(), self.loader.text(&key, &node)?)))
            .collect();
        pairs.into_iter().collect()
    }

    fn expression(&mut self, usage: Usage) -> Option<Expression> {
        let mut written = match self.entry("expression") {
            Some((key, Node { kind: Kind::Scalar { text, .. }, .. })) => {
                return self.loader.report.refuse(
                    Diagnostic::error(
                        Problem::WrongShape,
                        key.span(),
                        "`expression` needs a language inside it",
                    )
                    .help(format!("write `simple: \"{text}\"`")),
                );
            }
            Some((key, node)) => {
                Settings::of_map(self.loader, &key, None, node)?.take_where(|_| true)
            }
            None => vec![],
        };
        // The catalog is only opened for a language that we lack.
        written.extend(self.take_where(|key| Language::named(key).is_some()));
        if written.is_empty() {
            written = self.take_where(|key| {
                catalog::find(Scope::Languages, key).is_some()
                    || catalog::added_later(Scope::Languages, key).is_some()
            });
        }
        if let Some((steps, _)) = written.iter().find(|(key, _)| key == "steps") {
            let message = "`steps` is indented too far, so it is inside `expression`";
            let error = Diagnostic::error(Problem::MisplacedSteps, steps.span(), message);
            return self.loader.report.refuse(error.help("put it level with `expression`"));
        }
        if let Some((second, _)) = written.get(1) {
            return self.refuse(
                Problem::WrongShape,
                second.span(),
                format!("`{}` takes only one expression", self.owner),
            );
        }
        // Camel lets one language hold another, and then reads only the inner one.
        while let Some((_, Node { kind: Kind::Map(inner), .. })) = written.last_mut()
            && matches!(&inner[..], [(key, _)] if key != "expression" && key != "language" && catalog::find(Scope::Languages, key).is_some())
        {
            written = std::mem::take(inner);
        }
        let Some((name, node)) = written.pop() else {
            let languages = LANGUAGES.iter().map(|language| language.name);
            if languages.chain(["expression"]).any(|name| self.is_misspelt(name)) {
                return None;
            }
            return self.loader.report.refuse(
                Diagnostic::error(
                    Problem::MissingOption,
                    self.owner.span(),
                    format!("`{}` needs an expression", self.owner),
                )
                .help("add one, such as `simple: \"${body}\"`"),
            );
        };
        let loader = self.loader;
        loader.expression_or_stub(&name, node, usage, |node| compile(&name, node, usage, loader))
    }

    fn condition(&mut self, name: &'static str) -> Option<Option<Expression>> {
        self.nested(name, |settings| {
            Labels::read(settings);
            settings.expression(Usage::Predicate)
        })
    }
}

/// Compiles the expression under the name of a language.
fn compile(name: &Text, node: Node, usage: Usage, loader: Loader) -> Option<Expression> {
    let Some(language) = Language::named(name) else {
        let known = LANGUAGES.iter().map(|language| language.name);
        loader.report.add(unknown_name(name, "language", Some(Scope::Languages), known));
        return loader.foreign_expression(name, node);
    };
    let node = match node.kind {
        Kind::Empty => Node::scalar(Text::new("", node.span)),
        _ => node,
    };
    loader.element(name, node, |settings| {
        settings.entry("id");
        language.load(usage, settings)
    })
}
