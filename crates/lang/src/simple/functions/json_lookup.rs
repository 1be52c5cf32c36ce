//! `simpleJsonpath`: Camel's own small paths into JSON text, such as `lines[0].sku`.

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::{Fault, Value, json};
use arriero_syntax::limits::Limit;
use arriero_syntax::source::Text;
use ecow::EcoString;

use crate::simple::parse::{Parsed, error};
use crate::simple::{EvalResult, illegal};
use crate::{Evaluate, Input};

/// A compiled path, and where its document is.
#[derive(Debug)]
pub(super) struct Lookup {
    input: Input,
    path: EcoString,
    steps: Vec<Step>,
}

#[derive(Debug)]
struct Step {
    key: EcoString,
    index: Option<Index>,
    /// Whether finding nothing gives null, and not a failure.
    is_optional: bool,
}

#[derive(Clone, Copy, Debug)]
enum Index {
    At(usize),
    Last,
}

impl Lookup {
    pub(super) fn parse(path: &Text, input: Input) -> Parsed<Lookup> {
        let mut steps = Vec::new();
        let mut follows_mark = false;
        for part in path.split('.') {
            let name = part.strip_suffix('?').unwrap_or(part);
            let is_optional = follows_mark || name.starts_with('?');
            follows_mark = name.len() < part.len();
            let name = name.strip_prefix('?').unwrap_or(name);
            let (key, index) = match name.strip_suffix(']').and_then(|it| it.rsplit_once('[')) {
                Some((key, index)) => (key, Some(Index::parse(&path.part(index))?)),
                None => (name, None),
            };
            steps.push(Step { key: key.into(), index, is_optional });
        }
        Ok(Lookup { input, path: path.value().clone(), steps })
    }

    /// Whether Camel goes wrong at the step `at`, which starts from `value`.
    fn is_misread(&self, at: usize, value: &Value) -> bool {
        let step = &self.steps[at];
        let is_last = at + 1 == self.steps.len();
        let finds_object = || matches!(step.take(value), Some(Value::Map(_)));
        match step.index {
            Some(_) if is_last => at > 0 || finds_object(),
            Some(_) => step.key.is_empty(),
            None => at > 0 && (!matches!(value, Value::Map(_)) || self.path.contains(".?")),
        }
    }

    fn missing(&self) -> Fault {
        illegal(&format!("JSonObject path {} is null", self.path))
    }
}

impl Index {
    fn parse(text: &Text) -> Parsed<Index> {
        match text.parse() {
            Ok(at) => Ok(Index::At(at)),
            Err(_) if text == "last" => Ok(Index::Last),
            Err(_) => Err(error(text, format!("`{text}` is not a position in a list"))
                .help("write `[0]` or `[last]`")),
        }
    }
}

impl Step {
    fn take<'a>(&self, from: &'a Value) -> Option<&'a Value> {
        let value = match from {
            Value::Map(map) => map.get(&self.key)?,
            Value::List(_) if self.key.is_empty() => from,
            _ => return None,
        };
        let value = match (value, self.index) {
            (Value::List(items), Some(Index::At(at))) => items.get(at)?,
            (Value::List(items), Some(Index::Last)) => items.last()?,
            _ => value,
        };
        Some(value).filter(|value| !value.is_null())
    }
}

impl Evaluate for Lookup {
    fn evaluate(&self, exchange: &mut Exchange) -> EvalResult {
        let text = exchange.readable(self.input.require(exchange)?)?;
        if !text.is_text_or_bytes() {
            return Ok(Value::Null);
        }
        let document =
            document(&text, exchange.context.config.limits.json_depth).map_err(|cause| {
                fault!(
                    "org.apache.camel.TypeConversionException",
                    "The text is not a JSON document"
                )
                .caused_by(cause)
            })?;
        text.note_rewind();
        let mut value = &document;
        for (at, step) in self.steps.iter().enumerate() {
            difference::SIMPLE_JSONPATH.announce_if(|| self.is_misread(at, value));
            value = match step.take(value) {
                Some(next) => next,
                None if step.is_optional => return Ok(Value::Null),
                None => return Err(self.missing()),
            };
        }
        Ok(value.clone())
    }
}

fn document(text: &Value, deepest: Limit) -> EvalResult {
    match json::parse_with_decimals(&text.to_bytes()?, deepest) {
        Ok(document @ (Value::Map(_) | Value::List(_))) => Ok(document),
        Ok(_) => Err(fault!("java.lang.ClassCastException", "It is not an object or an array")),
        Err(why) => Err(fault!(
            "org.apache.camel.util.json.DeserializationException",
            "{}",
            why.message().map_or("", |message| message)
        )),
    }
}
