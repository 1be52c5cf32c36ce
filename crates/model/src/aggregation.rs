//! Camel's own aggregation strategies, as beans and as `#class:` names.

use std::sync::Arc;

use arriero_core::options;
use arriero_core::options::{BeanClass, BeanRef, Loader, OptionKind, OptionValue, Settings};
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

/// What makes one result of the parts of a `split` or the branches of a `multicast`.
#[derive(Clone, Debug, PartialEq)]
pub enum Aggregation {
    /// The message as it was before the step.
    Original,
    /// The last result.
    Latest,
    /// The first result, with a list of all the bodies as its body.
    Bodies,
    /// A list of all the messages, with no headers of its own.
    Messages,
    /// A list of all the exchanges, with no headers of its own.
    Exchanges,
    /// The first result, with all the bodies joined by this delimiter as its body.
    Joined(EcoString),
}

options! {
    struct Joining {
        /// What goes between two bodies.
        "delimiter" => delimiter: EcoString = "",
    }
}

/// The bean classes that load as an [`Aggregation`].
pub static AGGREGATION_CLASSES: &[BeanClass] = &[
    BeanClass {
        names: &["org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"],
        help: "Gathers the bodies in a list.",
        options: &[],
        load: |_| Some(Arc::new(Aggregation::Bodies)),
    },
    BeanClass {
        names: &["org.apache.camel.processor.aggregate.GroupedMessageAggregationStrategy"],
        help: "Gathers the messages in a list, to `split` or to read as `${body[0].getBody()}`.",
        options: &[],
        load: |_| Some(Arc::new(Aggregation::Messages)),
    },
    BeanClass {
        names: &["org.apache.camel.processor.aggregate.GroupedExchangeAggregationStrategy"],
        help: "Gathers the exchanges in a list. A failure stays in it: `${body[0].getException()}`.",
        options: &[],
        load: |_| Some(Arc::new(Aggregation::Exchanges)),
    },
    BeanClass {
        names: &["org.apache.camel.processor.aggregate.StringAggregationStrategy"],
        help: "Joins the bodies in one text.",
        options: &[Joining::OPTIONS],
        load: |settings| Some(Arc::new(Aggregation::Joined(Joining::read(settings)?.delimiter))),
    },
    BeanClass {
        names: &["org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"],
        help: "Keeps the last result.",
        options: &[],
        load: |_| Some(Arc::new(Aggregation::Latest)),
    },
    BeanClass {
        names: &["org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy"],
        help: "Keeps the message as it was before the step.",
        options: &[],
        load: |_| Some(Arc::new(Aggregation::Original)),
    },
];

/// The bean class of the repository that every `aggregate` has.
pub static MEMORY_GROUPS: BeanClass = BeanClass {
    names: &["org.apache.camel.processor.aggregate.MemoryAggregationRepository"],
    help: "Keeps the groups of an `aggregate` in memory, as is done with no repository.",
    options: &[],
    load: |_| Some(Arc::new(MemoryGroups)),
};

/// An `aggregationRepository`, which can only be [`MEMORY_GROUPS`].
#[derive(Clone, Copy, Debug)]
pub struct MemoryGroups;

impl OptionValue for MemoryGroups {
    const KIND: OptionKind = OptionKind::Bean;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        if text.strip_prefix("#class:") != Some(MEMORY_GROUPS.names[0]) {
            let reference = BeanRef::parse(text, loader)?;
            loader.config.beans.get::<Self>(&reference, "a repository of groups", loader.report);
        }
        Ok(MemoryGroups)
    }
}

impl OptionValue for Aggregation {
    const KIND: OptionKind = OptionKind::Bean;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let found = match text.strip_prefix("#class:").map(|name| text.part(name)) {
            Some(name) => {
                let class = AGGREGATION_CLASSES.iter().find(|class| class.names[0] == &*name);
                let class = class.ok_or_else(|| unknown_strategy(&name))?;
                let bean = Settings::of_options(loader, &name, None, vec![]).read(class.load);
                bean.and_then(|bean| bean.downcast().ok())
            }
            None => {
                let reference = BeanRef::parse(text, loader)?;
                loader.config.beans.get(&reference, "an aggregation strategy", loader.report)
            }
        };
        // With none found, an error has been reported and nothing will run.
        Ok(found.map_or(Aggregation::Latest, Arc::unwrap_or_clone))
    }
}

fn unknown_strategy(name: &Text) -> Diagnostic {
    Diagnostic::unsupported(name.span(), format!("the aggregation strategy `{name}`"))
        .suggest(name, AGGREGATION_CLASSES.iter().map(|class| class.names[0]))
}
