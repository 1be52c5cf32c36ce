//! What must hold of our own parsers, whatever the text. The seeded tests and the targets in
//! `fuzz/` both call these. Each panics if it does not hold, and says whether the text was accepted.

use std::sync::Arc;

use arriero::registry;
use arriero_core::endpoint::Dialect;
use arriero_core::exchange::{Clock, Context, Exchange, Name, Pattern, TracingLog};
use arriero_core::options::{Config, Loader, Uri};
use arriero_lang::sql::{Query, lexer};
use arriero_lang::{Expression, Input, Usage};
use arriero_lint::Surroundings;
use arriero_model::UriTemplate;
use arriero_model::check::Project;
use arriero_suite::suite::Suite;
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Files, Report, Sources, Span, Text};

const ORDER: &str = r#"{"a":[1,"x",{"a":null,"b":[]}],"b":{"a":2.5},"ñ":"😀"}"#;

/// A root with nothing under it, so that no text can name a real file.
fn no_files() -> Files {
    Files { root: Some("/nonexistent/arriero".into()), ..Files::default() }
}

/// Low limits keep each run short.
fn config() -> Config {
    let mut limits = Limits::DEFAULT;
    (limits.simple_size.most, limits.regex_steps.most) = (2000, 2000);
    Config { registry: registry(), files: no_files(), limits, ..Config::default() }
}

fn exchange(body: &str) -> Exchange {
    let context = Context::new(Arc::new(config()), Clock::real(), 1, Arc::new(TracingLog));
    let mut exchange = Exchange::new(Arc::new(context), Pattern::InOnly);
    exchange.message.set_body(body);
    exchange.message.headers.set(&Name::new("a"), 7);
    exchange
}

/// A finding lies inside its file, and can be shown.
fn check_finding(sources: &Sources, finding: &Diagnostic) {
    let Span { file, start, end } = finding.span;
    let length = sources.get(file).map_or(usize::MAX, |file| file.text.len());
    assert!(start <= end && end as usize <= length, "{finding:?}");
    assert!(!sources.render(finding, false).is_empty());
}

/// Parses `text` as if it were a file, and checks any error.
fn parse<T>(text: &str, parser: impl FnOnce(&Text) -> Result<T, Diagnostic>) -> Option<T> {
    let mut sources = Sources::default();
    let span = Span::new(sources.add("text", text), 0..text.len());
    parser(&Text::new(text, span)).map_err(|error| check_finding(&sources, &error)).ok()
}

fn runs(expression: Option<Expression>, body: &str) -> bool {
    expression.is_some_and(|expression| expression.evaluate(&mut exchange(body)).is_ok())
}

/// Simple compiles or is refused at its place, and what compiles runs to a value or a fault.
pub fn simple(text: &str) -> bool {
    let run = |usage| {
        runs(parse(text, |it| arriero_lang::simple::compile(it, usage, &config())), "a,ñ😀")
    };
    run(Usage::Value) | run(Usage::Predicate)
}

/// A JSONPath compiles or is refused at its place. As message data in quotes, any text finds
/// exactly itself.
pub fn jsonpath(text: &str) -> bool {
    let compile =
        |text| parse(text, |it| arriero_lang::jsonpath::compile(it, Input::Body, &config()));
    let mut exchange = exchange("");
    exchange.message.set_body(vec![text.into(), format!("{text}~").into()]);
    exchange.message.headers.set(&Name::new("a"), text);
    let found = compile("$[?(@ === '${header.a}')]").unwrap().evaluate(&mut exchange);
    assert_eq!(found.unwrap(), vec![text.into()].into());
    runs(compile(text), ORDER)
}

/// A URI is taken apart or refused. As message data, any text adds no option and keeps its value.
pub fn uri(text: &str) -> bool {
    let (config, report) = (config(), Report::default());
    let written = Text::unplaced("log:${body}?marker=${body}&level=OFF");
    let template =
        UriTemplate::parse(&written, vec![], Loader { config: &config, report: &report });
    let filled = template.unwrap().fill(&[text.into(), text.into()], &config).unwrap();
    let options: Vec<_> = filled.options.iter().map(|(name, value)| (&**name, &**value)).collect();
    assert_eq!((&*filled.scheme, &options[..]), ("log", &[("marker", text), ("level", "OFF")][..]));
    parse(text, |it| Uri::parse(it, vec![])).is_some_and(|uri| !uri.to_string().is_empty())
}

/// A statement is parsed or refused. As message data in a string, any text stays in that string.
pub fn sql(text: &str) -> bool {
    let mut is_accepted = false;
    for dialect in [Dialect::Postgres, Dialect::Mariadb, Dialect::Sqlite] {
        let query = |text| parse(text, |it| Query::parse(it, dialect, Some('#'), &config()));
        is_accepted |= query(text).is_some();

        let mut written = String::from("SELECT '");
        (arriero_sql::COMPONENT.escape)(&mut written, text).unwrap();
        written += "', :#a";
        let Query { statements, is_tainted } = query(&written).unwrap();
        let [statement] = &statements[..] else { panic!("{statements:?}") };
        assert_eq!((statement.parameters.len(), is_tainted), (1, text.contains('\0')));
        let sent = statement.sql(dialect, &[]);
        let (_, length) = lexer::next(&sent["SELECT ".len()..], "", dialect).unwrap();
        let after = &sent["SELECT ".len() + length..];
        assert!(matches!(after, ", ?" | ",  $1"), "{sent}");
    }
    is_accepted
}

/// A route file loads and is linted, and so is the same text as properties.
pub fn loader(text: &str) -> bool {
    let mut project = Project { files: no_files(), ..Project::default() };
    project.add_routes("a.camel.yaml", text);
    let file = project.sources.add("application.properties", text);
    arriero_core::options::Properties::default().load(file, &project.sources, &Report::default());
    let linted = arriero_lint::lint(
        project,
        Surroundings::default(),
        &arriero_lint::Options::default(),
        &registry(),
    );
    linted.findings.iter().for_each(|finding| check_finding(&linted.sources, finding));
    !linted.findings.iter().any(Diagnostic::is_error)
}

/// A suite loads with a case in it, or says why not.
pub fn suite(text: &str) -> bool {
    let mut sources = Sources::default();
    let file = sources.add("a.test.yaml", text);
    match Suite::parse(sources, file, no_files()) {
        Ok(suite) => assert!(!suite.cases.is_empty()),
        Err((sources, errors)) => {
            assert!(!errors.is_empty(), "refused in silence");
            errors.iter().for_each(|error| check_finding(&sources, error));
            return false;
        }
    }
    true
}
