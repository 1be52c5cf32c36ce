//! `dataFormats`: data formats that steps refer to by name.

use std::sync::Arc;

use arriero_core::options::{Bean, BeanRef, Config, Loader, Settings, unknown_name};
use arriero_lang::formats::{Codec, DATA_FORMATS};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Report, Text};
use arriero_syntax::yaml::Node;

use crate::LoadElement;

/// Declares each item of `dataFormats` as a bean.
pub(crate) fn install(items: Vec<Node>, config: &mut Config, report: &Report) {
    for item in items {
        if let Some((id, codec)) = load(item, Loader { config, report }) {
            config.beans.declare(id, codec.map(|codec| Arc::new(codec) as Bean));
        }
    }
}

/// The id of a format, and the format unless it has an error.
fn load(item: Node, loader: Loader) -> Option<(Text, Option<Arc<dyn Codec>>)> {
    let (name, node) = loader.named_item("a data format", item)?;
    let Some(format) = DATA_FORMATS.iter().find(|format| name == *format.name) else {
        let known = DATA_FORMATS.iter().map(|format| format.name);
        loader.report.add(unknown_name(&name, "data format", Some(Scope::DataFormats), known));
        return Some((node.get("id")?.as_text()?.clone(), None));
    };
    loader.element(&name, node, |settings| {
        let id = settings.option("id", None);
        let codec = (format.load)(settings);
        Some((id?, codec))
    })
}

/// The format that a `custom` element names.
pub(crate) fn referred_to(settings: &mut Settings) -> Option<Arc<dyn Codec>> {
    settings.entry("id");
    let reference: BeanRef = settings.option("ref", None)?;
    settings.bean::<Arc<dyn Codec>>(&reference, "a data format").map(Arc::unwrap_or_clone)
}
