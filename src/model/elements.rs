//! The elements that are not steps, as the reference and the editor describe them.

use super::{DeadLetterOptions, OriginalOptions, RedeliveryPolicy, RouteOptions};
use crate::options::OptionTables;

/// Each one's name, help and options.
pub static ELEMENTS: &[(&str, &str, OptionTables)] = &[
    ("route", "A route. It also takes `from` and `errorHandler`.", &[RouteOptions::OPTIONS]),
    (
        "onException",
        "What to do about some failures. It also takes `exception`, `onWhen`, `handled`, `continued`, `retryWhile`, `redeliveryPolicy` and `steps`.",
        &[OriginalOptions::OPTIONS],
    ),
    (
        "errorHandler",
        "One of `noErrorHandler`, `defaultErrorHandler` and `deadLetterChannel`. The last two also take `redeliveryPolicy`.",
        &[OriginalOptions::OPTIONS, DeadLetterOptions::OPTIONS],
    ),
    (
        "redeliveryPolicy",
        "How often a failed step is tried again, and when.",
        &[RedeliveryPolicy::OPTIONS],
    ),
];
