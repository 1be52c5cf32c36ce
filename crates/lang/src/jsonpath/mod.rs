//! JSONPath in Jayway's dialect, which is the one that Camel runs. It differs from RFC 9535: a
//! definite path gives a value or fails, and paths may end in functions.

mod function;
mod inline;
mod operator;
mod parse;
mod parse_filter;
mod syntax;
mod walk;

use arriero_core::value::json::JsonNode;
use std::sync::Arc;

use arriero_core::exchange::Exchange;
use arriero_core::options::{Config, Loader, OptionKind, OptionValue, invalid_value, same_name};
use arriero_core::value::{Fault, JavaType, ListClass, Map, Value, ValueKind, json};
use arriero_core::{fault, options};
use arriero_syntax::limits::Limit;
use arriero_syntax::source::{Diagnostic, Text};
use ecow::EcoString;

use self::inline::Template;
use self::syntax::Path;
use self::walk::{Flags, Walk};
use super::pieces::{JsonArray, StoredItems};
use super::{Evaluate, Expression, Form, Input, Language, Usage, budget};

pub static LANGUAGE: Language = Language {
    name: "jsonpath",
    help: "Picks values out of JSON.",
    options: &[Options::OPTIONS],
    form: Form::Code,
    compile: |text, usage, settings| {
        let options = Options::read(settings)?;
        settings.loader.report.ok(JsonPath::compile(text, usage, options, settings.loader.config))
    },
};

options! {
    struct Options {
        /// What to read in place of the body: `header:x`, `property:x` or `variable:x`.
        "source" => source: Input,
        /// Whether a path that leads nowhere gives null instead of failing.
        "suppressExceptions" => suppress_exceptions: bool = "false",
        /// Whether the path may hold `${…}`, whose value is treated as data.
        "allowSimple" => allow_simple: bool = "true",
        /// Whether a condition may be written as `order.total > 100`.
        "allowEasyPredicate" => allow_easy_predicate: bool = "true",
        /// Whether the result, or each item of a list, is written as JSON text.
        "writeAsString" => write_as_string: bool = "false",
        /// Whether a list of one item gives that item.
        "unpackArray" => unpack_array: bool = "false",
        /// Jayway's options, with commas between them.
        "option" => jayway: Jayway = "",
    }
}

/// Compiles the path of Simple's `${jsonpath(…)}`, with the default options.
pub fn compile(path: &Text, source: Input, config: &Config) -> Result<Expression, Diagnostic> {
    let options = Options {
        source,
        suppress_exceptions: false,
        allow_simple: true,
        allow_easy_predicate: true,
        write_as_string: false,
        unpack_array: false,
        jayway: Jayway::default(),
    };
    JsonPath::compile(path, Usage::Value, options, config)
}

/// What an expression reads, if it is JSONPath and fails when that is missing.
pub fn required_input(expression: &Expression) -> Option<&Input> {
    let options = &expression.downcast::<JsonPath>()?.options;
    (!options.suppress_exceptions).then_some(&options.source)
}

#[derive(Clone, Copy, Debug, Default)]
struct Jayway {
    flags: Flags,
    always_list: bool,
}

impl OptionValue for Jayway {
    const KIND: OptionKind = OptionKind::Choice(&[
        "DEFAULT_PATH_LEAF_TO_NULL",
        "ALWAYS_RETURN_LIST",
        "SUPPRESS_EXCEPTIONS",
        "REQUIRE_PROPERTIES",
    ]);

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        let mut jayway = Jayway::default();
        for name in text.split_terminator(',').map(str::trim) {
            let is = |known| same_name(name, known);
            if is("DEFAULT_PATH_LEAF_TO_NULL") {
                jayway.flags.leaf_to_null = true;
            } else if is("ALWAYS_RETURN_LIST") {
                jayway.always_list = true;
            } else if is("SUPPRESS_EXCEPTIONS") {
                jayway.flags.suppress_exceptions = true;
            } else if is("REQUIRE_PROPERTIES") {
                jayway.flags.require_properties = true;
            } else {
                return Err(invalid_value(&text.part(name), Self::KIND));
            }
        }
        Ok(jayway)
    }
}

#[derive(Debug)]
struct JsonPath {
    path: Compiled,
    options: Options,
}

#[derive(Debug)]
enum Compiled {
    Fixed(Arc<Path>),
    Inline(Template),
}

impl JsonPath {
    fn compile(
        text: &Text,
        usage: Usage,
        mut options: Options,
        config: &Config,
    ) -> Result<Expression, Diagnostic> {
        options.jayway.flags.suppress_exceptions |= options.suppress_exceptions;
        let is_easy = usage == Usage::Predicate && options.allow_easy_predicate;
        let full = is_easy.then(|| expand_easy(text)).flatten().unwrap_or_else(|| text.clone());
        let path = if options.allow_simple && full.contains("${") {
            Compiled::Inline(Template::compile(&full, config)?)
        } else {
            let path = parse::parse(&full, &config.limits);
            Compiled::Fixed(path.map_err(|it| it.at(full.span_of(it.range.clone())))?.into())
        };
        Ok(Expression::new(text, JsonPath { path, options }))
    }

    fn read(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let Options { source, jayway: Jayway { flags, always_list }, .. } = &self.options;
        let filled;
        let path = match &self.path {
            Compiled::Fixed(path) => &**path,
            Compiled::Inline(template) => {
                filled = template.fill(exchange)?;
                &filled
            }
        };
        let input = source.require(exchange)?;
        input.note_rewind();
        if input.is_null() && (flags.suppress_exceptions || flags.leaf_to_null) {
            return Ok(always_list.then(Vec::new).into());
        }
        let deepest = exchange.context.config.limits.json_depth;
        let longest = exchange.context.config.limits.expression_time;
        let document = match source {
            Input::Body => exchange.json(|body| document(body, deepest))?,
            _ => &document(&exchange.readable(input)?, deepest)?,
        };
        Ok(match budget::within(longest, || Walk::new(document, *flags).read(path))? {
            Value::Null if *always_list && flags.suppress_exceptions => Vec::new().into(),
            only if *always_list && path.is_definite() => vec![only].into(),
            Value::List(mut matches) if !path.is_definite() => {
                Arc::make_mut(&mut matches).class = ListClass::LinkedList;
                Value::List(matches)
            }
            found => found,
        })
    }
}

impl Evaluate for JsonPath {
    fn only_picks_from_body(&self) -> bool {
        matches!((&self.path, &self.options.source), (Compiled::Fixed(path), Input::Body) if path.is_definite())
    }

    fn takes_body(&self, kind: ValueKind) -> bool {
        let Options { source, jayway: Jayway { flags, .. }, .. } = &self.options;
        !matches!(source, Input::Body)
            || match kind {
                ValueKind::Null => flags.suppress_exceptions || flags.leaf_to_null,
                ValueKind::Boolean | ValueKind::Number | ValueKind::Date => false,
                _ => true,
            }
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let found = self.read(exchange).map_err(evaluation_failure)?;
        let found = if self.options.write_as_string { written(&found) } else { found };
        Ok(match found {
            Value::List(items) if self.options.unpack_array && items.len() == 1 => items[0].clone(),
            found => found,
        })
    }

    fn stored_items(&self, exchange: &mut Exchange) -> Result<Option<StoredItems>, Fault> {
        let Options { jayway: Jayway { flags, always_list }, write_as_string, .. } = self.options;
        let (Compiled::Fixed(path), Input::Body) = (&self.path, &self.options.source) else {
            return Ok(None);
        };
        // These options act on the result as a whole.
        let needs_all = always_list || flags.suppress_exceptions || self.options.unpack_array;
        let Some(keys) = path.keys_of_array().filter(|_| !needs_all) else { return Ok(None) };
        let (path, limits) = (path.clone(), &exchange.context.config.limits);
        let (deepest, longest) = (limits.json_depth, limits.expression_time);
        let read = move |text: &Value| {
            let found = document(text, deepest)
                .and_then(|it| budget::within(longest, || Walk::new(&it, flags).read(&path)))
                .map_err(evaluation_failure)?;
            Ok(if write_as_string { written(&found) } else { found })
        };
        let cutter = JsonArray::new(keys, deepest, read);
        Ok(StoredItems::of(exchange.body(), exchange.charset()?, cutter))
    }

    /// Camel converts each match, and unpacks a single one.
    fn convert(&self, found: Value, target: JavaType) -> Result<Value, Fault> {
        let Value::List(items) = &found else { return found.convert(target) };
        if target == JavaType::List {
            return Ok(found);
        }
        let items = items.iter().filter(|item| !item.is_null());
        let mut items: Vec<_> =
            items.map(|item| item.clone().convert(target)).collect::<Result<_, _>>()?;
        if items.len() == 1 { Ok(items.remove(0)) } else { Value::from(items).convert(target) }
    }
}

fn evaluation_failure(cause: Fault) -> Fault {
    fault!("org.apache.camel.ExpressionEvaluationException", "{cause}").caused_by(cause)
}

/// The JSON that a body or a header holds.
fn document(input: &Value, deepest: Limit) -> Result<Value, Fault> {
    match input {
        Value::List(items) if items.class.is_list() => Ok(input.clone()),
        Value::Map(_) => Ok(input.clone()),
        Value::Fault(_) => Ok(Map::default().into()),
        _ if let Some(json @ (Value::List(_) | Value::Map(_))) = JsonNode::inside(input) => {
            Ok(json.clone())
        }
        Value::Object(object) if !ValueKind::of(input).is_payload() => Ok(object.to_json()),
        Value::Str(text) if text.is_empty() => Err(fault!(
            "java.lang.IllegalArgumentException",
            "json string can not be null or empty"
        )),
        _ if ValueKind::of(input).is_payload() => {
            json::parse_body(input, deepest).map_err(|cause| {
                fault!("com.jayway.jsonpath.InvalidJsonException", "{cause}").caused_by(cause)
            })
        }
        _ => Err(fault!(
            "org.apache.camel.CamelExchangeException",
            "Cannot read message body as supported JSON value"
        )),
    }
}

/// `writeAsString`, which leaves the outermost list as it is.
fn written(found: &Value) -> Value {
    let text = |value| Value::from(json::to_text(value));
    match found {
        Value::List(items) => items.iter().map(text).collect::<Vec<_>>().into(),
        other => text(other),
    }
}

/// Camel's easy predicates: `a.b > 1` stands for `$.a[?(@.b > 1)]`, and `b > 1` looks for `b` at
/// any depth.
fn expand_easy(text: &Text) -> Option<Text> {
    if text.starts_with(['$', '@']) {
        return None;
    }
    let (subject, _) = text.split_once(' ')?;
    if subject.contains("[?") {
        return None;
    }
    let root = if subject.starts_with('.') { "$" } else { "$." };
    let mut edits: Vec<(_, EcoString)> = match subject.rfind('.') {
        Some(dot) => vec![(0..0, root.into()), (dot..dot, "[?(@".into())],
        None => vec![(0..0, "$..*[?(@.".into())],
    };
    edits.push((text.len()..text.len(), ")]".into()));
    Some(text.replacing(edits))
}
