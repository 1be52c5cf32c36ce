//! A failure as a route sees it: a Java exception.

use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use super::{Class, Value};
use crate::difference::{self, Difference};

/// How the names start of the classes whose messages arriero words itself. Most of Camel's quote
/// the message's data.
const OWN_WORDING: [&str; 12] = [
    "com.fasterxml.",
    "com.jayway.",
    "net.thisptr.",
    "org.yaml.",
    "org.xml.",
    "javax.xml.",
    "org.apache.commons.csv.",
    "org.apache.camel.language.bean.",
    "org.apache.camel.component.bean.",
    "org.apache.camel.TypeConversionException",
    "org.apache.camel.InvalidPayloadException",
    "java.lang.NumberFormatException",
];

/// An exception. Routes match on its class, its message and its causes.
#[derive(Clone, Debug)]
pub struct Fault(Arc<Details>);

#[derive(Clone, Debug)]
struct Details {
    class: Class,
    message: Option<EcoString>,
    is_authored: bool,
    cause: Option<Fault>,
    fields: Vec<(&'static str, Value)>,
    /// The reason why Camel's message is another one, if it is.
    other_message: Option<&'static Difference>,
}

/// A [`Fault`] of the named class, with a formatted message.
#[macro_export]
#[doc(hidden)]
macro_rules! fault {
    ($class:expr, $($message:tt)+) => {
        $crate::value::Fault::new($crate::class!($class), Some($crate::eco_format!($($message)+)))
    };
}

impl Fault {
    /// An exception with no cause. The message is logged: keep bodies and secrets out of it.
    pub fn new(class: Class, message: Option<EcoString>) -> Fault {
        Fault(Arc::new(Details {
            class,
            message,
            is_authored: false,
            cause: None,
            fields: Vec::new(),
            other_message: None,
        }))
    }

    /// Sets the cause.
    pub fn caused_by(mut self, cause: Fault) -> Fault {
        Arc::make_mut(&mut self.0).cause = Some(cause);
        self
    }

    /// Adds a bean property that routes can read, such as `statusCode`.
    pub fn with(mut self, field: &'static str, value: impl Into<Value>) -> Fault {
        Arc::make_mut(&mut self.0).fields.push((field, value.into()));
        self
    }

    /// Notes that Camel words the message otherwise, which matters only to a route that reads it.
    pub fn with_other_message_in_camel(mut self, difference: &'static Difference) -> Fault {
        Arc::make_mut(&mut self.0).other_message = Some(difference);
        self
    }

    /// The Java class.
    pub fn class(&self) -> Class {
        self.0.class
    }

    /// `getMessage()`.
    pub fn message(&self) -> Option<&EcoString> {
        self.0.message.as_ref()
    }

    /// The values that its own getters give, such as `statusCode`.
    pub fn fields(&self) -> impl Iterator<Item = &(&'static str, Value)> {
        self.0.fields.iter()
    }

    /// Notes that a route reads its message, which usually quotes that of its cause.
    pub fn note_wording(&self) {
        self.chain().filter_map(|fault| fault.0.other_message).for_each(Difference::announce);
        difference::EXCEPTION_TEXT.announce_if(|| {
            let is_own = |fault: &Fault| {
                OWN_WORDING.iter().any(|start| fault.class().name().starts_with(start))
            };
            !self.0.is_authored && self.chain().any(is_own)
        });
    }

    /// Marks an exception whose message the route's author wrote.
    pub fn authored(mut self) -> Fault {
        Arc::make_mut(&mut self.0).is_authored = true;
        self
    }

    /// `getCause()`.
    pub fn cause(&self) -> Option<&Fault> {
        self.0.cause.as_ref()
    }

    /// A property added by [`Fault::with`].
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.0.fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    /// This exception, then each cause down to the root.
    pub fn chain(&self) -> impl Iterator<Item = &Fault> {
        std::iter::successors(Some(self), |fault| fault.cause())
    }

    /// Whether it or one of its causes is of one of these classes.
    pub fn is_among(&self, classes: &[Class]) -> bool {
        self.chain().any(|cause| classes.iter().any(|&class| cause.class().is_a(class)))
    }

    /// Whether both are the same throw, not merely alike.
    pub fn is_same(&self, other: &Fault) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Its class, with the message of its root cause, which is the one that says why.
    pub fn brief(&self) -> String {
        let message = self.chain().filter_map(Fault::message).last();
        format!("{}: {}", self.class().simple_name(), message.map_or("", |message| message))
    }
}

/// Java's `toString()`; the alternate form, `{:#}`, adds a line for each cause.
impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.class().name())?;
        if let Some(message) = self.message() {
            write!(formatter, ": {message}")?;
        }
        match self.cause() {
            Some(cause) if formatter.alternate() => write!(formatter, "\nCaused by: {cause:#}"),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}
