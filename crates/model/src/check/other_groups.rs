//! The `camel.*` properties of groups that change nothing, such as an editor's own.

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Report, Text, distance, letters};

/// The groups that Camel reads, besides those in its catalog.
const UNLISTED: &str = "beans component context dataformat devconsole globaloptions jbang kamelet \
    language routetemplate variable";

/// Leaves out the properties that have no effect, with one warning for each of their groups. What
/// looks like a misspelling stays, to be refused.
pub(super) fn pass_over(properties: &mut Vec<(Text, Text)>, report: &Report) {
    let mut warned = Vec::new();
    properties.retain(|(key, _)| {
        let own = group(key);
        let listed = catalog::entries(Scope::Main).map(|entry| group(entry.name));
        let mut known = listed.chain(UNLISTED.split(' ').map(String::from));
        let is_known = known.any(|other| distance(&own, &other) <= usize::from(other.len() > 3));
        let is_listed = || catalog::entries(Scope::Main).any(|it| letters(it.name) == letters(key));
        if own == "routecontroller" && is_listed() {
            if !warned.contains(&own) {
                let message =
                    "`camel.routecontroller` has no effect: consumers connect again by themselves";
                report.add(Diagnostic::warning(Problem::UnusedOption, key.span(), message));
                warned.push(own);
            }
            return false;
        }
        if !is_known && !warned.contains(&own) {
            let name = key.split('.').nth(1).unwrap_or_default();
            let message =
                format!("Camel has no group `camel.{name}`, so only placeholders read it");
            let warning = Diagnostic::warning(Problem::UnusedOption, key.span(), message);
            report.add(match name {
                "springboot" => warning.help("Camel 4 writes these as `camel.main`"),
                _ => warning,
            });
            warned.push(own);
        }
        is_known
    });
}

fn group(key: &str) -> String {
    letters(key.split(['.', '[']).nth(1).unwrap_or_default())
}
