//! The keys written on one element or endpoint. Each is either read or reported: none is ignored.

use std::sync::Arc;

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Span, Text, nearest};
use arriero_syntax::yaml::{Kind, Node};
use ecow::EcoString;

use super::unknown::{find, unknown_option};
use super::{BeanRef, Loader, OptionKind, OptionValue, check_value, no_effect, same_name};
use crate::difference;

/// Keys waiting to be read.
pub struct Settings<'a> {
    pub loader: Loader<'a>,
    /// The name of what the keys belong to, where it was written.
    pub owner: Text,
    /// Where Camel's catalog lists the valid keys, if it does.
    scope: Option<Scope<'a>>,
    entries: Vec<(Text, Node)>,
    /// YAML keys are exact; options in URIs and properties ignore case and dashes.
    exact: bool,
    asked: Vec<&'static str>,
}

impl<'a> Settings<'a> {
    /// The keys of a YAML map.
    pub fn of_map(
        loader: Loader<'a>,
        owner: &Text,
        scope: Option<Scope<'a>>,
        node: Node,
    ) -> Option<Self> {
        let Kind::Map(entries) = node.kind else {
            return loader.report.refuse(node.mismatch(owner, "a map of keys")?);
        };
        Some(Settings { exact: true, ..Self::of_options(loader, owner, scope, entries) })
    }

    /// The options of a URI or a bean.
    pub fn of_options(
        loader: Loader<'a>,
        owner: &Text,
        scope: Option<Scope<'a>>,
        entries: Vec<(Text, Node)>,
    ) -> Self {
        Settings { loader, owner: owner.clone(), scope, entries, exact: false, asked: vec![] }
    }

    /// Runs `load`, then reports each key that it left: as unsupported if Camel has it, and
    /// otherwise as unknown.
    pub fn read<T>(mut self, load: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let loaded = load(&mut self);
        for (key, node) in &self.entries {
            match (find(self.scope, key), node.as_text()) {
                (_, Some(value)) if self.loader.accepts_unread(self.scope, key, value) => continue,
                (Some(entry), Some(value)) => {
                    self.loader.report.ok(check_value(entry, value));
                }
                (None, _) if loaded.is_none() && self.is_lenient() => continue,
                _ => {}
            }
            let owner = format!("`{}`", self.owner);
            let error = unknown_option(key, &owner, self.scope, self.asked.iter().copied());
            // A load that gave up may have left keys that it does support.
            if loaded.is_some() || !error.problem.is_unsupported() {
                self.loader.report.add(error);
            }
        }
        loaded
    }

    /// Whether these are the options of a component that passes on those it does not know.
    fn is_lenient(&self) -> bool {
        let Some(Scope::Endpoint(scheme)) = self.scope else { return false };
        catalog::find(Scope::Components, scheme).is_some_and(|component| component.is_lenient())
    }

    /// Takes the options that Camel has only for the other side of an endpoint, with a warning.
    pub fn pass_over_other_side(&mut self, is_source: bool) {
        let scope = self.scope;
        let is_for_other_side =
            |key: &str| find(scope, key).is_some_and(|entry| entry.is_for_other_side(is_source));
        let reason = if is_source { "it is for `to`" } else { "it is for `from`" };
        for (key, node) in self.take_where(is_for_other_side) {
            if let Some((entry, value)) = find(scope, &key).zip(node.as_text()) {
                self.loader.report.ok(check_value(entry, value));
            }
            self.loader.report.add(no_effect(&key, reason));
        }
    }

    /// The keys that are still waiting to be read, with their values.
    pub fn keys(&self) -> impl Iterator<Item = &(Text, Node)> {
        self.entries.iter()
    }

    /// Takes a key with its value. One written twice is an error: Camel would drop the first.
    pub fn entry(&mut self, name: &'static str) -> Option<(Text, Node)> {
        self.asked.push(name);
        let exact = self.exact;
        let mut found = self.take_where(|key| key == name || (!exact && same_name(key, name)));
        if let [(first, _), (second, _), ..] = &found[..] {
            let message = format!("`{name}` is written twice");
            let error = Diagnostic::error(Problem::DuplicateKey, second.span(), message)
                .related(first.span(), "first written here")
                .help("keep one; if both hold lists, join their items");
            // Camel itself refuses an option that a URI has twice.
            self.loader.report.add(if exact {
                difference::REPEATED_KEY.refusal(error)
            } else {
                error
            });
        }
        found.pop()
    }

    /// Takes every key that `wanted` picks, in the order written.
    pub fn take_where(&mut self, mut wanted: impl FnMut(&str) -> bool) -> Vec<(Text, Node)> {
        self.entries.extract_if(.., |(key, _)| wanted(key)).collect()
    }

    /// Takes the items of a list; an absent one is empty.
    pub fn list(&mut self, name: &'static str) -> Vec<Node> {
        self.entry(name).map_or_else(Vec::new, |(key, node)| self.loader.list(&key, node))
    }

    /// Whether a key is still waiting to be read.
    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|(key, _)| same_name(key, name))
    }

    /// The value of a key that is still waiting to be read.
    pub fn peek(&self, name: &str) -> Option<&Node> {
        self.entries.iter().find(|(key, _)| key == name).map(|(_, node)| node)
    }

    /// Whether every key has been read.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Takes and parses one option; `None` means that an error was reported.
    pub fn option<T: OptionValue>(
        &mut self,
        name: &'static str,
        default: Option<&str>,
    ) -> Option<T> {
        let text = match (self.entry(name), default) {
            (Some((key, node)), _) => self.loader.text(&key, &node)?,
            (None, Some(default)) => Text::unplaced(default),
            (None, None) => return T::absent().or_else(|| self.missing(name)),
        };
        let value = T::parse(&text, self.loader).map_err(|error| {
            let camel = self.scope.and_then(|scope| catalog::find(scope, name));
            let is_choice = matches!(T::KIND, OptionKind::Choice(_));
            match camel
                .filter(|_| is_choice)
                .and_then(|entry| entry.choices().find(|choice| same_name(choice, &text)))
            {
                Some(choice) => Diagnostic::unsupported(text.span(), format!("`{name}: {choice}`"))
                    .help(format!("write {}", T::KIND)),
                // Camel takes any text here, and arriero only a few.
                None if is_choice
                    && error.help.is_none()
                    && camel.is_some_and(|it| it.kind() == catalog::Kind::String) =>
                {
                    Diagnostic::unsupported(text.span(), format!("`{name}: {text}`"))
                        .help(format!("write {}", T::KIND))
                }
                None => error,
            }
        });
        self.loader.report.ok(value)
    }

    /// Reports that a required key is absent, unless its misspelling is about to be reported.
    pub fn missing<T>(&self, name: &str) -> Option<T> {
        if self.is_misspelt(name) {
            return None;
        }
        let problem = match self.scope {
            Some(Scope::Endpoint(scheme)) if is_component_option(scheme, name) => {
                Problem::MissingComponentOption
            }
            _ => Problem::MissingOption,
        };
        self.refuse(problem, self.owner.span(), format!("`{}` needs `{name}`", self.owner))
    }

    /// Whether some key that Camel does not know looks like `name`.
    pub fn is_misspelt(&self, name: &str) -> bool {
        let mut written = self.entries.iter().map(|(key, _)| &**key);
        let is_old_name = |key| self.scope.and_then(|it| catalog::renamed(it, key)) == Some(name);
        written.any(|key| {
            (nearest(name, [key]).is_some() || is_old_name(key)) && find(self.scope, key).is_none()
        })
    }

    /// Reports an error and gives up.
    pub fn refuse<T>(&self, problem: Problem, span: Span, message: impl Into<String>) -> Option<T> {
        self.loader.report.refuse(Diagnostic::error(problem, span, message))
    }

    /// The only bean of a type, with its name. It is a `what`, such as one of `class`, and where there
    /// are several the error says to name `choice`.
    pub fn only_bean<T: Send + Sync + 'static>(
        &self,
        what: &str,
        class: &str,
        choice: &str,
    ) -> Option<(EcoString, Arc<T>)> {
        let beans = &self.loader.config.beans;
        let owner = &self.owner;
        let error = |message| Diagnostic::error(Problem::DanglingReference, owner.span(), message);
        let mut all = beans.all::<T>();
        self.loader.report.refuse(match (all.next(), all.next()) {
            (Some((name, bean)), None) => return Some((name.value().clone(), bean)),
            (None, _) if beans.has_broken() => return None,
            (None, _) => error(format!("`{owner}` needs a {what}, and there is none"))
                .help(format!("declare one under `beans`, such as a `{class}`")),
            _ => error(format!("`{owner}` cannot choose a {what}: there are several"))
                .help(format!("name {choice}")),
        })
    }

    /// The bean that `reference` names, which must be `what` (such as "a data source").
    pub fn bean<T: Send + Sync + 'static>(
        &self,
        reference: &BeanRef,
        what: &str,
    ) -> Option<Arc<T>> {
        self.loader.config.beans.get(reference, what, self.loader.report)
    }
}

/// Whether an option of an endpoint can also be given once, to its whole component.
fn is_component_option(scheme: &str, name: &str) -> bool {
    let of_endpoint = catalog::find(Scope::Endpoint(scheme), name);
    catalog::find(Scope::Component(scheme), name).is_some()
        && of_endpoint.is_some_and(|option| !option.is_path())
}
