//! What each header, property and variable may hold, anywhere in the application.

use arriero_core::value::JavaType;
use arriero_lang::simple::{Access, Kind, Node, Operator, Place};
use arriero_lang::{Expression, jsonpath};
use arriero_model::steps::Store;
use arriero_syntax::source::Span;
use ecow::EcoString;
use foldhash::HashMap;

use super::body::Made;
use super::names::{Key, KeySet, Names};
use super::site::named;
use super::{App, Site};

/// The values of every name.
#[derive(Default)]
pub(crate) struct Values {
    /// What is written to each name; `None` once something other than a literal is.
    literals: HashMap<Key, Option<Vec<(EcoString, Span)>>>,
    /// The `resultType` that every write to each name has, if they agree on one.
    types: HashMap<Key, Option<JavaType>>,
    /// The names that may hold text from outside, which no `regex` looks at.
    unchecked: KeySet,
}

impl Values {
    pub(super) fn of(app: &App) -> Values {
        let mut values = Values::default();
        let mut copies = HashMap::<Key, Vec<Key>>::default();
        let mut tainted = Vec::new();
        let writes =
            || app.sites.iter().flat_map(|site| site.writes.iter().map(move |write| (site, write)));
        for (_, (name, value)) in writes() {
            let declared = value.and_then(Expression::result_type);
            let agreed = values.types.entry(name.key).or_insert(declared);
            *agreed = agreed.filter(|_| *agreed == declared);
            let known = values.literals.entry(name.key).or_insert(Some(vec![]));
            let more =
                value.filter(|it| !app.written(it.text.span()).contains("{{")).and_then(literals);
            *known = known.take().zip(more).map(|(mut known, more)| {
                known.extend(more);
                known
            });
        }
        for (site, name, value) in
            writes().filter_map(|(site, (name, value))| Some((site, name, (*value)?)))
        {
            let is_text = value.result_type().is_none_or(|target| target == JavaType::String);
            if !is_text {
                continue;
            }
            let Some(node) = value.downcast::<Node>() else {
                let is_picked = has_outside_body(site) && jsonpath::required_input(value).is_some();
                if is_picked {
                    tainted.push(name.key);
                }
                continue;
            };
            values.origins(node, site, &app.names, &mut |origin| match origin {
                Some(key) => copies.entry(key).or_default().push(name.key),
                None => tainted.push(name.key),
            });
        }
        let mut checked = KeySet::default();
        for node in app.expressions().filter_map(|expression| expression.downcast::<Node>()) {
            node.walk(&mut |node| {
                if let Kind::Compare(test) = &node.kind
                    && matches!(test.operator, Operator::Regex | Operator::In | Operator::Range)
                    && let Some(key) = key_of(&test.left, &app.names)
                {
                    checked.set(key, true);
                }
            });
        }
        // A copy of a checked value counts as checked.
        for (_, targets) in
            copies.iter().filter(|(source, _)| checked.contains(**source)).collect::<Vec<_>>()
        {
            for &target in targets {
                checked.set(target, true);
            }
        }
        while let Some(key) = tainted.pop() {
            if !checked.contains(key) && !values.unchecked.contains(key) {
                values.unchecked.set(key, true);
                tainted.extend(copies.get(&key).into_iter().flatten());
            }
        }
        values
    }

    /// Whether some step sets this name.
    pub(crate) fn is_written(&self, key: Key) -> bool {
        self.literals.contains_key(&key)
    }

    /// The type that every step that sets this name gives it.
    pub(crate) fn declared_type(&self, key: Key) -> Option<JavaType> {
        *self.types.get(&key)?
    }

    /// Every value that `node` can have at `site`, if it reads a name that only gets literals.
    pub(crate) fn literals(
        &self,
        node: &Node,
        site: &Site,
        names: &Names,
    ) -> Option<&[(EcoString, Span)]> {
        let Kind::Read(place) = &node.kind else { return None };
        let (store, name) = named(place)?;
        let is_ours = store != Store::Headers || site.before.own_headers.known().is_some();
        let is_closed = is_ours && !site.before.may_have_any_name && !name.starts_with("Camel");
        if !is_closed {
            return None;
        }
        self.literals.get(&names.find(store, name)?)?.as_deref()
    }

    /// Whether the value of `node` may be any text that somebody outside chose.
    pub(crate) fn is_unchecked(&self, node: &Node, site: &Site, names: &Names) -> bool {
        let mut found = false;
        self.origins(node, site, names, &mut |origin| {
            found |= origin.is_none_or(|key| self.unchecked.contains(key))
        });
        found
    }

    /// Visits where the text of `node` comes from: a name that steps set, or `None` for outside.
    fn origins(
        &self,
        node: &Node,
        site: &Site,
        names: &Names,
        visit: &mut impl FnMut(Option<Key>),
    ) {
        match &node.kind {
            Kind::Read(Place::Body) | Kind::Embedded(_) if has_outside_body(site) => visit(None),
            Kind::Read(place) => match (key_of(node, names), named(place)) {
                (Some(key), _) if self.is_written(key) => visit(Some(key)),
                (_, Some((Store::Headers, name))) if !name.starts_with("Camel") => visit(None),
                _ => {}
            },
            Kind::Path(path) => match (&path.root.kind, path.steps.last().map(|it| &it.access)) {
                (Kind::Exception, Some(Access::Method(it))) if it.name == "message" => visit(None),
                (_, Some(Access::Index(_))) => self.origins(&path.root, site, names, visit),
                _ => {}
            },
            Kind::Template(parts) => {
                for part in parts {
                    self.origins(part, site, names, visit);
                }
            }
            Kind::Elvis(choices) => {
                for choice in choices.iter() {
                    self.origins(choice, site, names, visit);
                }
            }
            Kind::Ternary(nodes) => {
                for branch in &nodes[1..] {
                    self.origins(branch, site, names, visit);
                }
            }
            Kind::Convert(inner, JavaType::String) => self.origins(inner, site, names, visit),
            _ => {}
        }
    }
}

/// Whether the body is a document that came in, and not rows or something of unknown origin.
fn has_outside_body(site: &Site) -> bool {
    site.before.body.known().is_some_and(|(body, _)| {
        body.made == Made::Parsed || (body.is_unparsed() && body.made != Made::Spliced)
    })
}

/// The name that `node` reads, if that is all it does.
pub(crate) fn key_of(node: &Node, names: &Names) -> Option<Key> {
    let Kind::Read(place) = &node.kind else { return None };
    named(place).and_then(|(store, name)| names.find(store, name))
}

/// Whether anything in `node` reads the message.
pub(crate) fn holds_message_data(node: &Node) -> bool {
    let mut found = false;
    node.walk(&mut |node| {
        found |= matches!(
            node.kind,
            Kind::Read(_) | Kind::Lookup(..) | Kind::Embedded(_) | Kind::Exception
        )
    });
    found
}

fn literals(value: &Expression) -> Option<Vec<(EcoString, Span)>> {
    fn of_node(node: &Node) -> Option<Vec<(EcoString, Span)>> {
        match &node.kind {
            Kind::Literal(value) => Some(vec![(value.to_text()?, node.span)]),
            Kind::Ternary(nodes) => Some([of_node(&nodes[1])?, of_node(&nodes[2])?].concat()),
            _ => None,
        }
    }
    match (value.downcast::<Node>(), value.downcast::<arriero_lang::Constant>()) {
        (Some(node), _) => of_node(node),
        (_, constant) => Some(vec![(constant?.0.to_text()?, value.text.span())]),
    }
}
