//! Refuses at load a method that Java has and arriero lacks.

use arriero_syntax::source::{Diagnostic, Text};

use super::{Invocation, methods};
use crate::simple::parse::Parsed;

/// A line for each [`Owner`]: its name, and the methods of its Java classes.
const JAVA_METHODS: &str = include_str!("java.txt");

/// What a path shows of the value that a method is called on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Owner {
    /// Nothing: it may be any value.
    Value,
    Exception,
    Class,
    /// The exchange, its message or the application.
    Exchange,
}

impl Invocation {
    /// Fails if the call could work in Camel, and can work on no value here.
    pub(crate) fn refuse_if_lacking(&self, name: &Text, owner: Owner) -> Parsed<()> {
        let is_called = |method: &str| self.names.iter().any(|it| it == method);
        let is_in_java = |owner: Owner| {
            let line =
                JAVA_METHODS.lines().find_map(|line| line.strip_prefix(&format!("{owner:?}: ")));
            line.is_some_and(|line| line.split(' ').any(is_called))
        };
        if methods().any(|(_, method)| is_called(method.name))
            || !(is_in_java(Owner::Value) || is_in_java(owner))
        {
            return Ok(());
        }
        let refusal = Diagnostic::unsupported(name.span(), format!("the Java method `{name}`"));
        Err(if self.has_parentheses || owner != Owner::Value {
            refusal
        } else {
            refusal.help(format!("to read a key of a map, write `[{name}]`"))
        })
    }
}
