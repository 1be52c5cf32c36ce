//! Error handlers and redelivery policies that are declared as beans.

use std::sync::Arc;

use arriero_core::options::{Bean, BeanClass, Settings};
use arriero_syntax::source::Text;

use super::{DeadLetter, DeadLetterOptions, ErrorHandler, OriginalOptions, RedeliveryPolicy};

const POLICY_PREFIX: &str = "redeliveryPolicy.";

/// The classes that `redeliveryPolicyRef`, `refErrorHandler` and `errorHandlerRef` refer to.
pub static ERROR_HANDLER_CLASSES: &[BeanClass] = &[
    BeanClass {
        names: &["org.apache.camel.processor.errorhandler.RedeliveryPolicy"],
        help: "For `redeliveryPolicyRef`. It takes the options of [`redeliveryPolicy`](#redeliverypolicy).",
        options: &[],
        load: |settings| Some(Arc::new(RedeliveryPolicy::load(settings)?)),
    },
    BeanClass {
        names: &[
            "org.apache.camel.builder.DeadLetterChannelBuilder",
            "org.apache.camel.model.errorhandler.DeadLetterChannelDefinition",
        ],
        help: "A `deadLetterChannel` for `refErrorHandler`. It also takes `redeliveryPolicy.<option>`.",
        options: &[OriginalOptions::OPTIONS, DeadLetterOptions::OPTIONS],
        load: |settings| handler(DeadLetter::load(settings).map(Some), settings),
    },
    BeanClass {
        names: &[
            "org.apache.camel.builder.DefaultErrorHandlerBuilder",
            "org.apache.camel.model.errorhandler.DefaultErrorHandlerDefinition",
        ],
        help: "A `defaultErrorHandler` for `refErrorHandler`. It also takes `redeliveryPolicy.<option>`.",
        options: &[OriginalOptions::OPTIONS],
        load: |settings| handler(Some(None), settings),
    },
    BeanClass {
        names: &[
            "org.apache.camel.builder.NoErrorHandlerBuilder",
            "org.apache.camel.model.errorhandler.NoErrorHandlerDefinition",
        ],
        help: "A `noErrorHandler` for `refErrorHandler`.",
        options: &[],
        load: |_| Some(Arc::new(ErrorHandler::None)),
    },
];

fn handler(dead_letter: Option<Option<Box<DeadLetter>>>, settings: &mut Settings) -> Option<Bean> {
    let entries = settings.take_where(|key| key.starts_with(POLICY_PREFIX)).into_iter();
    let entries = entries.map(|(key, node)| (key.part(&key[POLICY_PREFIX.len()..]), node));
    let owner = Text::new("redeliveryPolicy", settings.owner.span());
    let policy = Settings::of_options(settings.loader, &owner, None, entries.collect())
        .read(RedeliveryPolicy::load);
    Some(Arc::new(ErrorHandler::with_policy(policy, dead_letter, settings)?))
}
