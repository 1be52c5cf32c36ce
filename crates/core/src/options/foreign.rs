//! Checks options that arriero does not read against what Camel's catalog says of them.

use arriero_syntax::catalog;
use arriero_syntax::catalog::{Entry, Kind, Scope};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::Node;

use super::unknown::find;
use super::{Loader, Millis, OptionKind, Settings, Uri, invalid_value, same_name, unknown_option};

/// Options whose choices in the catalog are only examples.
const OPEN_CHOICES: [&str; 3] = ["region", "component", "camel.main.dumpRoutes"];

/// Whether `value` is of the kind that the catalog gives for `entry`.
pub fn check_value(entry: Entry, value: &Text) -> Result<(), Diagnostic> {
    // A bean, or Simple; a `toD` marks its functions with characters beyond ASCII.
    if value.is_empty() || value.contains(['#', '$']) || !value.is_ascii() {
        return Ok(());
    }
    let is_number = || value.parse::<f64>().is_ok() || Millis::parse(value).is_some();
    let expected = match entry.kind() {
        Kind::Boolean if !["true", "false"].iter().any(|it| value.eq_ignore_ascii_case(it)) => {
            OptionKind::Boolean
        }
        Kind::Integer if !is_number() => OptionKind::Integer,
        Kind::Number if !is_number() => OptionKind::Number,
        Kind::Duration if !is_number() => OptionKind::Duration,
        Kind::Enum if !OPEN_CHOICES.contains(&entry.name) => {
            let is_choice = |item: &str| entry.choices().any(|it| same_name(it, item.trim()));
            if is_choice(value) || value.split(',').all(is_choice) {
                return Ok(());
            }
            let message = format!("`{value}` is not a choice of `{}`", entry.name);
            let choices: Vec<_> = entry.choices().collect();
            return Err(Diagnostic::error(Problem::InvalidValue, value.span(), message)
                .help(format!("write one of `{}`", choices.join("`, `")))
                .suggest(value, choices));
        }
        _ => return Ok(()),
    };
    Err(invalid_value(value, expected))
}

impl Uri {
    /// The endpoint's options, waiting to be read.
    pub fn settings<'a>(&'a self, loader: Loader<'a>) -> Settings<'a> {
        let options =
            self.options.iter().map(|(name, it)| (name.clone(), Node::scalar(it.clone())));
        let scope = Some(Scope::Endpoint(&self.scheme));
        Settings::of_options(loader, &self.scheme, scope, options.collect())
    }

    /// What the catalog says of one of this endpoint's options.
    pub fn described(&self, option: &str) -> Option<Entry> {
        find(Some(Scope::Endpoint(&self.scheme)), option)
    }

    /// Checks the options of an endpoint whose component only Camel has.
    pub fn check_options(&self, loader: Loader) {
        let Some(component) = catalog::find(Scope::Components, &self.scheme) else { return };
        for (name, value) in &self.options {
            match self.described(name.trim()) {
                Some(entry) => {
                    loader.report.ok(check_value(entry, value));
                }
                // A dotted name reaches into an object, whose keys the catalog does not list.
                None if component.is_lenient() || name.contains('.') => {}
                None => {
                    let owner = format!("`{}`", self.scheme);
                    let scope = Scope::Endpoint(&self.scheme);
                    loader.report.add(unknown_option(name, &owner, Some(scope), []));
                }
            }
        }
    }
}
