//! `marshal` and `unmarshal`.

use std::ops::Deref;
use std::sync::Arc;

use arriero_core::options;
use arriero_core::options::{Settings, unknown_name};
use arriero_lang::formats::{Codec, DATA_FORMATS};
use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Problem, Text};

use super::{Category, StepKind, StepType};
use crate::{LoadElement, LoadForeign, named_formats};

pub(super) const STEPS: &[StepType] = &[
    StepType {
        name: "marshal",
        help: "Writes the body in a data format.",
        options: &[MarshalVariables::OPTIONS],
        category: Category::Convert,
        load: |settings| load(Some(false), settings).map(StepKind::Marshal),
    },
    StepType {
        name: "unmarshal",
        help: "Reads the body from a data format.",
        options: &[MarshalVariables::OPTIONS, UnmarshalOptions::OPTIONS],
        category: Category::Parse,
        load: |settings| {
            let allows_null = UnmarshalOptions::read(settings).map(|it| it.allows_null);
            load(allows_null, settings).map(StepKind::Unmarshal)
        },
    },
];

/// A `marshal` or an `unmarshal`. It dereferences to its data format.
#[derive(Clone, Debug)]
pub struct Marshalling {
    pub codec: Arc<dyn Codec>,
    pub variables: MarshalVariables,
    pub allows_null: bool,
}

impl Marshalling {
    /// Whether it only replaces the body, with no option of its own.
    pub fn is_plain(&self) -> bool {
        self.variables.send.is_none() && self.variables.receive.is_none() && !self.allows_null
    }
}

impl Deref for Marshalling {
    type Target = dyn Codec;

    fn deref(&self) -> &Self::Target {
        &*self.codec
    }
}

options! {
    /// What the step reads and writes in place of the body.
    pub struct MarshalVariables {
        /// The variable that is read in place of the body.
        "variableSend" => send: Option<Text>,
        /// The variable that takes the result, which then leaves the body as it was.
        "variableReceive" => receive: Option<Text>,
    }
}

options! {
    struct UnmarshalOptions {
        /// Whether a null body stays null, instead of failing. As in Camel, its headers are dropped.
        "allowNullBody" => allows_null: bool = "false",
    }
}

fn load(allows_null: Option<bool>, settings: &mut Settings) -> Option<Marshalling> {
    let variables = MarshalVariables::read(settings);
    let codec = codec(settings)?;
    Some(Marshalling { codec, variables: variables?, allows_null: allows_null? })
}

fn codec(settings: &mut Settings) -> Option<Arc<dyn Codec>> {
    let loader = settings.loader;
    if let Some((key, node)) = settings.entry("custom") {
        return loader.element(&key, node, named_formats::referred_to);
    }
    if let Some(format) = DATA_FORMATS.iter().find(|format| settings.has(format.name))
        && let Some((name, node)) = settings.entry(format.name)
    {
        return loader.element(&name, node, |settings| {
            settings.entry("id");
            (format.load)(settings)
        });
    }
    match settings
        .take_where(|key| {
            catalog::find(Scope::Element("marshal"), key).is_none_or(|entry| entry.keys().is_some())
        })
        .pop()
    {
        Some((name, node)) => {
            loader.foreign(Scope::DataFormats, &name, node);
            loader.report.refuse(unknown_name(&name, "data format", Some(Scope::DataFormats), []))
        }
        None => settings.refuse(
            Problem::MissingOption,
            settings.owner.span(),
            format!("`{}` needs a data format, such as `json: {{}}`", settings.owner),
        ),
    }
}
