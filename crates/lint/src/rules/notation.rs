//! The short forms of the YAML DSL, which Camel 4.23 deprecates.

use arriero_syntax::catalog::{self, Entry, Kind, Scope};
use arriero_syntax::source::{Diagnostic, Fix, Report, Text};
use arriero_syntax::yaml::Node;

use super::Rule;
use crate::analysis::App;
use crate::rewrite::Written;

pub(super) static RULES: &[&Rule] = &[&COMPACT_NOTATION];

/// The rule that `--canonical` turns on.
pub static COMPACT_NOTATION: Rule = Rule {
    name: "compact-notation",
    level: None,
    what: "A short form: text for a whole element, a language with no `expression` around it, or \
           a `from` with no `route`.",
    why: "Both forms run alike, but Camel 4.23 deprecates the short ones. `--canonical` turns this \
          rule on, and with `--fix` writes the long ones.",
    example: "- from:
    uri: timer:tick
    steps:
      - log: tick",
    instead: "- route:
    from:
      uri: timer:tick
      steps:
        - log:
            message: tick",
    has_safe_fix: true,
    reports_missing_name: false,
    check,
};

fn check(app: &App, report: &Report) {
    for written in app.route_files.iter().filter_map(|&it| Written::parse(it, &app.program.sources))
    {
        let walk = Walk { can_fix: !written.has_aliases(), written: &written, report };
        let in_flow = written.is_flow(written.root.at(&["spec", "flows"]).unwrap_or(&written.root));
        for item in written.elements() {
            if let [(key, from)] = item.entries()
                && key == "from"
            {
                let fix = written.nest_entry(key, from, "route", in_flow || written.is_flow(item));
                walk.found(key, "route", fix);
            }
            walk.map(Scope::TopLevel, item, in_flow);
        }
        if let Some(template) = written.root.at(&["spec", "template"]) {
            walk.map(Scope::Element("routeTemplate"), template, in_flow);
        }
    }
}

struct Walk<'a> {
    written: &'a Written<'a>,
    can_fix: bool,
    report: &'a Report,
}

impl Walk<'_> {
    /// Checks a map whose keys are those of `scope`.
    fn map(&self, scope: Scope, map: &Node, in_flow: bool) {
        let in_flow = in_flow || self.written.is_flow(map);
        for (key, value) in map.entries() {
            let Some(entry) = find(scope, key) else { continue };
            if find(Scope::Languages, key).is_some()
                && has_wrapper(scope)
                && map.get("expression").is_none()
            {
                self.found(
                    key,
                    "expression",
                    self.written.nest_entry(key, value, "expression", in_flow),
                );
            } else if let Some(main) = entry.short_form().filter(|_| value.as_text().is_some()) {
                self.found(key, main, self.written.nest_value(key, value, main, in_flow));
            }
            if key != entry.name && matches!(scope, Scope::Element(_)) {
                let finding =
                    COMPACT_NOTATION.at(key.span(), format!("`{key}` is a loose spelling"));
                self.report.add(finding.help(format!("write `{}`", entry.name)).fix(
                    key.span(),
                    key,
                    entry.name,
                ));
            }
            let Some(inner) = entry.keys() else { continue };
            self.map(inner, value, in_flow);
            for item in value.items() {
                self.map(inner, item, in_flow || self.written.is_flow(value));
            }
        }
    }

    fn found(&self, key: &Text, missing: &str, fix: Option<Fix>) {
        let message = format!("this `{key}` is a short form, which leaves out `{missing}`");
        let finding = COMPACT_NOTATION.at(key.span(), message);
        self.report.add(Diagnostic { fix: fix.filter(|_| self.can_fix).map(Box::new), ..finding });
    }
}

/// The entry for a key, which may be in kebab case.
fn find(scope: Scope, key: &str) -> Option<Entry> {
    let bare = key.replace('-', "");
    catalog::entries(scope).find(|entry| entry.name.eq_ignore_ascii_case(&bare))
}

/// Whether an element's languages can stand under `expression`.
fn has_wrapper(scope: Scope) -> bool {
    catalog::find(scope, "expression").is_some_and(|entry| entry.kind() == Kind::Expression)
}
