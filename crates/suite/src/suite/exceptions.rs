//! `exceptions`: the application's own exception classes, each with the class that it extends.

use arriero_core::options::{Loader, OptionValue, Settings};
use arriero_core::value::Class;
use arriero_syntax::source::{Diagnostic, Text};

use super::Suite;
use super::data::{invalid, pairs};

impl Suite {
    /// Reads the classes. Each may extend one that is listed before it.
    pub(super) fn read_exceptions(&mut self, settings: &mut Settings) {
        let loader = settings.loader;
        for (name, parent) in pairs(settings, "exceptions") {
            if name.is_empty() || name.contains(char::is_whitespace) {
                loader.report.add(invalid(name.span(), "a class has no spaces in its name"));
            } else if Class::named(&name).is_some() {
                loader.report.add(invalid(name.span(), format!("`{name}` is known already")));
            } else if let Some(parent) = loader.report.ok(self.class(&parent, loader)) {
                self.exceptions.push(parent.subclass(&name));
            }
        }
    }

    /// A class of Java, of Camel or of the application.
    pub(super) fn class(&self, name: &Text, loader: Loader) -> Result<Class, Diagnostic> {
        Class::among(name.trim(), &self.exceptions).map_or_else(|| Class::parse(name, loader), Ok)
    }
}
