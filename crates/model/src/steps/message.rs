//! Steps that change the message, its variables or its properties.

use arriero_core::options;
use arriero_core::options::Settings;
use arriero_core::value::{Charset, JavaType};
use arriero_lang::{Expression, Language, Usage};
use arriero_syntax::source::Text;

use super::{Category, Step, StepKind, StepType};
use crate::element::Labels;
use crate::{NamePattern, ReadElement};

pub(super) const STEPS: &[StepType] = &[
    StepType {
        name: "setBody",
        help: "Replaces the body.",
        options: &[],
        category: Category::Set,
        load: |settings| set(Some(Place::Body), settings),
    },
    StepType {
        name: "transform",
        help: "Replaces the body.",
        options: &[],
        category: Category::Other,
        load: |settings| set(Some(Place::Body), settings),
    },
    StepType {
        name: "setHeader",
        help: "Sets a header.",
        options: &[Named::OPTIONS],
        category: Category::Set,
        load: |settings| set(place(Store::Headers, settings), settings),
    },
    StepType {
        name: "setHeaders",
        help: "Sets each of its `headers`, in order.",
        options: &[],
        category: Category::Set,
        load: |settings| set_each(Store::Headers, "headers", "setHeader", settings),
    },
    StepType {
        name: "setVariables",
        help: "Sets each of its `variables`, in order.",
        options: &[],
        category: Category::Set,
        load: |settings| set_each(Store::Variables, "variables", "setVariable", settings),
    },
    StepType {
        name: "setProperty",
        help: "Sets an exchange property.",
        options: &[Named::OPTIONS],
        category: Category::Set,
        load: |settings| set(place(Store::Properties, settings), settings),
    },
    StepType {
        name: "setVariable",
        help: "Sets a variable.",
        options: &[Named::OPTIONS],
        category: Category::Set,
        load: |settings| set(place(Store::Variables, settings), settings),
    },
    StepType {
        name: "removeHeader",
        help: "Removes a header.",
        options: &[FixedName::OPTIONS],
        category: Category::Other,
        load: |settings| remove(Store::Headers, settings),
    },
    StepType {
        name: "removeProperty",
        help: "Removes an exchange property.",
        options: &[FixedName::OPTIONS],
        category: Category::Other,
        load: |settings| remove(Store::Properties, settings),
    },
    StepType {
        name: "removeVariable",
        help: "Removes a variable.",
        options: &[Named::OPTIONS],
        category: Category::Other,
        load: |settings| remove(Store::Variables, settings),
    },
    StepType {
        name: "removeHeaders",
        help: "Removes the headers that match a pattern.",
        options: &[Matching::OPTIONS],
        category: Category::Other,
        load: |settings| remove_matching(Store::Headers, settings),
    },
    StepType {
        name: "removeProperties",
        help: "Removes the properties that match a pattern.",
        options: &[Matching::OPTIONS],
        category: Category::Other,
        load: |settings| remove_matching(Store::Properties, settings),
    },
    StepType {
        name: "convertBodyTo",
        help: "Converts the body to a Java type.",
        options: &[Convert::OPTIONS],
        category: Category::Convert,
        load: |settings| Convert::read(settings).map(StepKind::Convert),
    },
    StepType {
        name: "setExchangePattern",
        help: "Says whether the sender waits for a reply.",
        options: &[],
        category: Category::Other,
        load: |settings| settings.option("pattern", None).map(StepKind::SetPattern),
    },
    StepType {
        name: "script",
        help: "Evaluates an expression for its effect.",
        options: &[],
        category: Category::Other,
        load: |settings| settings.expression(Usage::Value).map(StepKind::Evaluate),
    },
];

/// Where an exchange keeps named values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Headers,
    Properties,
    Variables,
}

/// What a step sets.
#[derive(Clone, Debug)]
pub enum Place {
    Body,
    /// The name is Simple, though nearly always a constant.
    Named(Store, Expression),
}

options! {
    struct Named {
        /// The name of the header, property or variable, which may hold Simple.
        "name" => name: Expression,
    }
}

options! {
    struct FixedName {
        /// The name of the header or property. Simple in it is not evaluated.
        "name" => name: Text,
    }
}

options! {
    struct Matching {
        /// The names to remove: a name, a prefix followed by `*`, or a regular expression.
        "pattern" => pattern: NamePattern,
        /// The names to keep: a name, a prefix followed by `*`, or a regular expression.
        "excludePattern" => except: Option<NamePattern>,
    }
}

options! {
    /// A `convertBodyTo`.
    pub struct Convert {
        /// The Java type, such as `String`.
        "type" => target: JavaType,
        /// Whether a body that has no conversion fails the exchange.
        "mandatory" => is_mandatory: bool = "true",
        /// The character set in which bytes become text, or text bytes.
        "charset" => charset: Option<Charset>,
    }
}

fn place(store: Store, settings: &mut Settings) -> Option<Place> {
    Some(Place::Named(store, Named::read(settings)?.name))
}

fn set(place: Option<Place>, settings: &mut Settings) -> Option<StepKind> {
    let value = settings.expression(Usage::Value);
    Some(StepKind::Set(place?, value?))
}

/// A group with one step called `name` for each item of the list under `key`.
fn set_each(
    store: Store,
    key: &'static str,
    name: &str,
    settings: &mut Settings,
) -> Option<StepKind> {
    if !settings.has(key) {
        return settings.missing(key);
    }
    Some(StepKind::Group(settings.each(key, |item| {
        let labels = Labels::read(item);
        let kind = set(place(store, item), item);
        Some(Step {
            name: Text::new(name, item.owner.span()),
            id: labels?.id,
            category: Category::Set,
            keys: vec![],
            differences: vec![],
            refusal: None,
            kind: kind?,
        })
    })))
}

fn remove(store: Store, settings: &mut Settings) -> Option<StepKind> {
    let name = match store {
        Store::Variables => Named::read(settings)?.name,
        Store::Headers | Store::Properties => {
            let name = FixedName::read(settings)?.name;
            (Language::named("constant")?.compile)(&name, Usage::Value, settings)?
        }
    };
    Some(StepKind::Remove(store, name))
}

fn remove_matching(store: Store, settings: &mut Settings) -> Option<StepKind> {
    let Matching { pattern, except } = Matching::read(settings)?;
    Some(StepKind::RemoveMatching { store, pattern, except })
}
