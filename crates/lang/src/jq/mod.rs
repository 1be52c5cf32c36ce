//! `jq`, run by jaq on the message's own values, with the functions that Camel's jackson-jq has.

mod arithmetic;
mod compile;
mod frequent;
mod functions;
mod nesting;
mod patterns;
mod spelling;
mod value;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use arriero_core::difference::{self, Difference};
use arriero_core::exchange::Exchange;
use arriero_core::options::Config;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Fault, JavaType, MAX_DEPTH, StaticType, Value, ValueKind, json};
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Text};
use jaq_core::data::HasLut;
use jaq_core::{Ctx, DataT, Filter, Lut, ValT, Vars};

use self::patterns::Patterns;
use self::value::Json;
use super::{Evaluate, Expression, Form, Input, Language, Usage, budget, runtime_failure};

/// A filter is stopped when less of the stack is left.
const LAST_OF_STACK: usize = 128 << 10;

pub(crate) static LANGUAGE: Language = Language {
    name: "jq",
    help: "A jq filter over JSON. One output is a `JsonNode`, and several are a list of them.",
    options: &[Options::OPTIONS],
    form: Form::Code,
    compile: |text, _, settings| {
        let input = Options::read(settings)?.source;
        settings.loader.report.ok(compile(text, input, settings.loader.config))
    },
};

options! {
    struct Options {
        /// What to read in place of the body: `header:x`, `property:x` or `variable:x`.
        "source" => source: Input,
    }
}

/// Compiles a filter that reads `input`.
pub(crate) fn compile(
    text: &Text,
    input: Input,
    config: &Config,
) -> Result<Expression, Diagnostic> {
    let filter = compile::filter(text)?;
    if spelling::lacks_else(text) {
        difference::JQ_MISSING_ELSE.announce_at(text.span());
    }
    let patterns = Patterns::new(config.limits.regex_steps.most);
    let gives_no_boolean = spelling::gives_no_boolean(text);
    Ok(Expression::new(text, Jq { filter, input, patterns, gives_no_boolean }))
}

struct Jq {
    filter: Filter<Kinds>,
    input: Input,
    patterns: Patterns,
    gives_no_boolean: bool,
}

/// Names to jaq the types that its filters work on.
struct Kinds;

impl DataT for Kinds {
    type V<'a> = Json;
    type Data<'a> = &'a Run<'a>;
}

/// What a function can reach while a filter runs.
struct Run<'a> {
    terms: &'a Lut<Kinds>,
    patterns: &'a Patterns,
    exchange: &'a Exchange,
}

/// Unwinds a filter that calls itself without end.
struct TooDeep;

impl<'a> HasLut<'a, Kinds> for &'a Run<'a> {
    /// jaq calls this for each term, and has no other place where a filter could be stopped.
    fn lut(&self) -> &'a Lut<Kinds> {
        budget::step();
        check_stack();
        self.terms
    }
}

/// Stops a filter that has nearly used up the stack.
fn check_stack() {
    if stacker::remaining_stack().is_some_and(|left| left < LAST_OF_STACK) {
        resume_unwind(Box::new(TooDeep));
    }
}

impl Jq {
    fn read(&self, exchange: &mut Exchange) -> Result<Json, Fault> {
        let deepest = exchange.context.config.limits.json_depth;
        let parse = |text: &Value| match text
            .as_bytes()
            .map(|it| &it[..])
            .or(text.as_str().map(str::as_bytes))
        {
            Some(json) if json.trim_ascii().is_empty() => {
                difference::JQ_EMPTY_INPUT.announce();
                Ok(Value::Null)
            }
            _ => json::parse_body(text, deepest),
        };
        let value = match &self.input {
            Input::Body if exchange.body().is_text_or_bytes() => {
                let parsed = exchange.json(parse).cloned();
                exchange.body().note_rewind();
                return parsed.map(Json).map_err(unread);
            }
            input => exchange.readable(input.require(exchange)?)?,
        };
        match ValueKind::of(&value) {
            ValueKind::JsonNode | ValueKind::Map => Ok(Json::of(value)),
            kind if is_readable(kind) => parse(&value).map(Json).map_err(unread),
            _ => Err(fault!(
                "org.apache.camel.InvalidPayloadException",
                "jq reads JSON text or a map; marshal anything else first"
            )),
        }
    }

    fn outputs(&self, exchange: &mut Exchange) -> Result<Vec<Json>, Fault> {
        let input = self.read(exchange).map_err(runtime_failure)?;
        budget::within(exchange.context.config.limits.expression_time, || self.run(input, exchange))
    }

    fn run(&self, input: Json, exchange: &Exchange) -> Result<Vec<Json>, Fault> {
        let run = Run { terms: &self.filter.lut, patterns: &self.patterns, exchange };
        let outputs = || {
            let outputs = self.filter.id.run((Ctx::<Kinds>::new(&run, Vars::new([])), input));
            outputs.collect::<Result<_, _>>().map_err(|stop| match stop.get_err() {
                Ok(error) => error.into_val().into_string().0,
                Err(_) => "break".into(),
            })
        };
        nesting::begin();
        let guarded = || catch_unwind(AssertUnwindSafe(outputs));
        let outputs = match stacker::maybe_grow(8 * LAST_OF_STACK, 32 * LAST_OF_STACK, guarded) {
            Ok(outputs) => outputs,
            Err(panic) if panic.is::<TooDeep>() => Err("the filter calls itself too deeply".into()),
            Err(panic) if panic.is::<nesting::NestsTooDeep>() => {
                Err(format!("arrays and objects would nest over {MAX_DEPTH} levels deep").into())
            }
            Err(panic) => resume_unwind(panic),
        };
        outputs.map_err(|why| {
            runtime_failure(fault!("net.thisptr.jackson.jq.exception.JsonQueryException", "{why}"))
        })
    }
}

fn is_readable(kind: ValueKind) -> bool {
    kind == ValueKind::Map || (kind.is_payload() && kind != ValueKind::Xml)
}

fn unread(cause: Fault) -> Fault {
    fault!("org.apache.camel.TypeConversionException", "The input of jq is not JSON: {cause}")
        .caused_by(cause)
}

impl Evaluate for Jq {
    fn difference(&self, usage: Usage) -> Option<&'static Difference> {
        (usage == Usage::Predicate && self.gives_no_boolean).then_some(&difference::JQ_CONDITION)
    }

    fn takes_body(&self, kind: ValueKind) -> bool {
        !matches!(self.input, Input::Body) || is_readable(kind)
    }

    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        let several = StaticType::of(&[ValueKind::List]);
        match result_type {
            None => {
                let one = StaticType::of(&[ValueKind::JsonNode]);
                Some(one.or(several).with_parts(ValueKind::JsonNode))
            }
            Some(JavaType::String) => Some(StaticType::TEXT),
            Some(target) => Some(StaticType::converted_to(target)?.or(several)),
        }
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let mut outputs = self.outputs(exchange)?;
        outputs.iter().try_for_each(|output| output.0.check_depth())?;
        let node = |output: Json| Value::from(JsonNode(output.0));
        Ok(match outputs.len() {
            0 | 1 => outputs.pop().filter(|one| !one.0.is_null()).map(node).into(),
            _ => outputs.into_iter().map(node).collect::<Vec<_>>().into(),
        })
    }

    /// As in jq itself, an output that is neither `false` nor `null`.
    fn matches(&self, exchange: &mut Exchange) -> Result<bool, Fault> {
        let outputs = self.outputs(exchange)?;
        let holds = outputs.iter().any(Json::as_bool);
        difference::JQ_CONDITION.announce_if(|| match &outputs[..] {
            [] => false,
            [one] => holds != matches!(one.0, Value::Bool(true)),
            _ => !holds,
        });
        Ok(holds)
    }

    fn convert(&self, value: Value, target: JavaType) -> Result<Value, Fault> {
        let nodes = match &value {
            Value::List(nodes) if target != JavaType::Object => nodes,
            _ => return value.convert(target).map_err(runtime_failure),
        };
        difference::JQ_RESULTS.announce_if(|| !matches!(target, JavaType::String | JavaType::List));
        let nodes = nodes.iter().filter(|node| !JsonNode::inside(node).is_some_and(Value::is_null));
        let converted = nodes.map(|node| node.clone().convert(target).map_err(runtime_failure));
        let list = Value::from(converted.collect::<Result<Vec<_>, _>>()?);
        if target == JavaType::String { list.convert(target) } else { Ok(list) }
    }
}

impl fmt::Debug for Jq {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Jq").field("input", &self.input).finish_non_exhaustive()
    }
}
