//! Statements that take message data the wrong way, or that the URI changes.

use arriero_core::endpoint::SqlSource;
use arriero_core::options::Uri;
use arriero_lang::simple::Node;
use arriero_lang::sql::Source;
use arriero_lang::sql::lexer::Token;
use arriero_model::steps::Store;
use arriero_syntax::source::{Report, Span};

use super::{ERROR, Rule, WARNING, unproved};
use crate::analysis::body::{Body, Made};
use crate::analysis::sql::{Sql, through_braces};
use crate::analysis::values::holds_message_data;
use crate::analysis::{App, Site};

pub(super) static RULES: &[&Rule] = &[&SQL_SPLICE, &SQL_PARAMETER, &SQL_URI];

macro_rules! with_database {
    ($steps:literal) => {
        concat!(
            "- beans:
    - name: shop
      type: org.sqlite.SQLiteDataSource
      properties: {url: \"jdbc:sqlite:shop.db\"}
- from:
    uri: direct:members
    steps:
      ",
            $steps
        )
    };
}

static SQL_SPLICE: Rule = Rule {
    name: "sql-splice",
    level: WARNING,
    what: "Message data that is pasted into an SQL statement, by `toD` or in the body for \
           `jdbc:`.",
    why: "In Camel this allows SQL injection, and an ordinary apostrophe breaks the statement. \
          arriero guards a `toD`, but a parameter is safe on both. Nothing is reported for \
          `:#${…}` in a `to`, for placeholders, or for variables that only hold fixed values.",
    example: with_database!("- toD: sql:DELETE FROM member WHERE name = '${header.name}'"),
    instead: with_database!("- to: sql:DELETE FROM member WHERE name = :#${header.name}"),
    has_safe_fix: false,
    reports_missing_name: false,
    check: splice,
};

static SQL_PARAMETER: Rule = Rule {
    name: "sql-parameter",
    level: ERROR,
    what: "An SQL parameter without its `:#`, or a `:#name` that nothing supplies.",
    why: "Camel fills in only `:#name` and `:#${…}`. Casts with `::` and quoted text are not \
          reported.",
    example: with_database!("- to: sql:SELECT * FROM loan WHERE card = :card"),
    instead: with_database!("- to: sql:SELECT * FROM loan WHERE card = :#card"),
    has_safe_fix: true,
    reports_missing_name: false,
    check: |app, report| {
        for (site, sql) in statements(app) {
            parameter_without_hash(site, sql, report);
            parameter_without_value(app, site, sql, report);
        }
    },
};

pub(crate) static SQL_URI: Rule = Rule {
    name: "sql-uri",
    level: ERROR,
    what: "A `?`, `#` or `+` in an SQL statement that has another meaning in a URI.",
    why: "The first `?` ends the statement and starts the options. Camel turns every `#` into a \
          parameter, even inside quotes. In an option such as `query` or `onConsume`, a `+` \
          becomes a space.",
    example: with_database!("- to: sql:SELECT * FROM loan WHERE card = ? AND open = 1"),
    instead: with_database!("- to: sql:SELECT * FROM loan WHERE card = :#card AND open = 1"),
    has_safe_fix: false,
    reports_missing_name: false,
    check: |app, report| {
        for uri in app.endpoints().filter(|uri| app.traits(uri).sql == Some(SqlSource::Uri)) {
            changed_by_uri(app, uri, report);
        }
        for (_, sql) in statements(app) {
            misread_hashes(sql, report);
        }
    },
};

fn statements<'a>(app: &'a App) -> impl Iterator<Item = (&'a Site<'a>, &'a Sql)> {
    app.sites.iter().filter_map(|site| Some((site, site.sql.as_ref()?)))
}

fn splice(app: &App, report: &Report) {
    let message = "this is pasted into the statement, so in Camel a quote in it changes the SQL";
    for site in &app.sites {
        let Some(uri) = site.sends_to(|it| it.sql.is_some()) else { continue };
        let functions = site.template.iter().flat_map(|template| template.functions_in(&uri.path));
        let is_data = |node: &&Node| {
            holds_message_data(node) && app.values.literals(node, site, &app.names).is_none()
        };
        let takes_body =
            site.traits.sql == Some(SqlSource::Body) || uri.is_on("useMessageBodyForSql");
        if takes_body
            && let Some((Body { made: Made::Spliced, .. }, span)) = site.before.body.known()
        {
            let finding = SQL_SPLICE.at(span, "message data is pasted into this statement");
            let finding = finding.related(uri.span(), "it runs here");
            report
                .add(finding.help("keep the statement constant, and bind the data as parameters"));
        }
        if takes_body {
            continue;
        }
        for node in functions.filter_map(|it| it.downcast::<Node>()).filter(is_data) {
            let help =
                format!("use `to`, and bind it as `:#{}`, with no quotes", app.written(node.span));
            report.add(SQL_SPLICE.at(node.span, message).help(help));
        }
    }
}

fn parameter_without_hash(site: &Site, sql: &Sql, report: &Report) {
    let tokens: Vec<_> = sql.tokens().collect();
    for [(before, _), (mark, colon), (token, name)] in tokens.array_windows() {
        let is_apart = matches!(before, Token::Blank | Token::Symbol('=' | '(' | ',' | '<' | '>'));
        let is_name = *token == Token::Word && name.starts_with(char::is_alphabetic);
        if is_apart && *mark == Token::Symbol(':') && is_name {
            let span = sql.text.part(colon).span().to(sql.text.part(name).span());
            let finding = SQL_PARAMETER.at(span, format!("Camel does not fill in `:{name}`"));
            report.add(finding.help(format!("write `:#{name}`")).fix(
                span,
                &format!(":{name}"),
                format!(":#{name}"),
            ));
        }
    }
    // A `toD` evaluates each `${…}` before the database sees it.
    if site.template.is_some() {
        return;
    }
    let mut bound_until = 0;
    for (at, _) in sql.text.match_indices("${") {
        let end = at + through_braces(&sql.text[at..]);
        if at >= bound_until && ![":#", ":#in:"].iter().any(|mark| sql.text[..at].ends_with(mark)) {
            let function = sql.text.slice(at..end);
            let finding =
                SQL_PARAMETER.at(function.span(), "the database gets this as it is written");
            report.add(finding.help(format!("write `:#{function}`, with no quotes around it")));
        }
        bound_until = bound_until.max(end);
    }
}

fn parameter_without_value(app: &App, site: &Site, sql: &Sql, report: &Report) {
    let state = &site.before;
    let has_no_keys = state
        .body
        .known()
        .is_some_and(|(body, _)| body.of.is_null() || (body.is_unparsed() && !body.has_exceptions));
    if !has_no_keys
        || state.may_have_any_name
        || state.own_headers.known().is_none()
        || site.step.has("variableSend")
    {
        return;
    }
    for source in sql.query.parameters() {
        let Source::Name(name) = source else { continue };
        let name: &str = name;
        let is_set = |store| app.names.find(store, name).is_some_and(|key| state.set.contains(key));
        if !name.starts_with("Camel") && !is_set(Store::Headers) && !is_set(Store::Variables) {
            let at = sql.text.find(&format!("#{name}"));
            let span =
                at.map_or(sql.text.span(), |at| sql.text.span_of(at + 1..at + 1 + name.len()));
            let message = format!("no header, variable or key of the body is named `{name}` here");
            report.add(SQL_PARAMETER.at(span, message));
        }
    }
}

fn changed_by_uri(app: &App, uri: &Uri, report: &Report) {
    let path = uri.path.span();
    let mark = Span { start: path.end, end: path.end + 1, ..path };
    let is_option = |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(' ');
    let is_cut = uri.options.first().is_none_or(|(name, _)| !is_option(name));
    if app.written(mark) == "?" && is_cut {
        let span = uri.options.first().map_or(mark, |(name, _)| mark.to(name.span()));
        let finding =
            SQL_URI.at(span, "this `?` ends the statement, and what follows is read as options");
        report.add(finding.help("write a parameter as `:#name`, and a `?` in quotes as `%3F`"));
    }
    for (name, value) in
        uri.options.iter().filter(|(name, _)| name == "query" || name.starts_with("onConsume"))
    {
        let written = app.written(value.span());
        if let Some(at) = written.find('+')
            && !value.contains('+')
        {
            let start = value.span().start + at as u32;
            let finding =
                SQL_URI.at(Span { start, end: start + 1, ..path }, "this `+` becomes a space");
            report.add(finding.help(format!("write `{name}=RAW(…)`")));
        }
    }
}

fn misread_hashes(sql: &Sql, report: &Report) {
    let help = "choose another mark for parameters with `placeholder`, such as `placeholder=~`";
    let tokens: Vec<_> = sql.tokens().collect();
    for (at, &(token, text)) in tokens.iter().enumerate() {
        let is_operator = tokens.get(at + 1).is_some_and(|(next, _)| *next == Token::Symbol('>'));
        match (token, text.find('#')) {
            (Token::String { .. }, Some(at)) if !text.contains(":#") => {
                let span = sql.text.part(&text[at..=at]).span();
                report.add(unproved(SQL_URI.at(span, "Camel turns this `#` into `?`").help(help)));
            }
            (Token::Symbol('#'), _) if is_operator => {
                let span = sql.text.part(text).span();
                report.add(SQL_URI.at(span, "this `#` is taken for a parameter").help(help));
            }
            _ => {}
        }
    }
}
