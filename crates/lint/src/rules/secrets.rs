//! Passwords in route files. No finding repeats one.

use arriero_model::UriTemplate;
use arriero_syntax::source::{Report, Text, names_secret};

use super::{Rule, WARNING};
use crate::analysis::App;

pub(super) static RULES: &[&Rule] = &[&LITERAL_SECRET];

static LITERAL_SECRET: Rule = Rule {
    name: "literal-secret",
    level: WARNING,
    what: "A password or key that is written in a route file, or that has `+` or `%` outside \
           `RAW()`.",
    why: "A secret in a route file ends up in version control. Outside `RAW()`, a URI also turns \
          `+` into a space. Placeholders are not reported.",
    example: "- setBody: {constant: order}
- to: sftp://partner/in?username=shop&password=tr0mb0n",
    instead: "- setBody: {constant: order}
- to: sftp://partner/in?username=shop&password=RAW({{env:SFTP_PASSWORD}})",
    has_safe_fix: false,
    reports_missing_name: false,
    check,
};

fn check(app: &App, report: &Report) {
    let of_endpoints = app.endpoints().flat_map(|uri| {
        let is_secret = |name: &Text| {
            names_secret(name) && uri.described(name).is_some_and(|it| it.is_secret())
        };
        uri.options.iter().filter(move |(name, _)| is_secret(name))
    });
    let of_beans = app.program.beans.iter().flat_map(|bean| &bean.properties);
    let of_beans = of_beans.filter(|(name, _)| name.to_ascii_lowercase().ends_with("password"));
    for (name, value) in of_endpoints.chain(of_beans) {
        let written = app.written(value.span());
        let is_literal = !written.contains(['{', '}'])
            && !value.contains('{')
            && !UriTemplate::is_marked(value)
            && written.len() >= value.len();
        if value.is_empty() || value.starts_with('#') || !is_literal {
            continue;
        }
        let message = if written == &**value {
            format!("the `{name}` is written in the file")
        } else {
            format!("the `{name}` is written in the file, and the URI changes its `+` or `%`")
        };
        let help = "write a placeholder such as `{{env:NAME}}`; in a URI, `RAW({{env:NAME}})`";
        report.add(LITERAL_SECRET.at(name.span(), message).help(help));
    }
}
