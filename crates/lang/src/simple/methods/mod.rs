//! The Java methods that a path can call. [`CLASSES`] says which value has which.

mod collections;
mod dates;
mod exceptions;
mod exchange;
mod format;
mod json;
mod lacking;
mod numbers;
mod objects;
mod overloads;
mod receiver;
mod text;

use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::{Exchange, ExchangeView, MessageView};
use arriero_core::fault;
use arriero_core::value::json::JsonNode;
use arriero_core::value::xml::XmlNodes;
use arriero_core::value::{Entry, Fault, JavaType, ListClass, Value, ValueKind, strings};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{Diagnostic, Text};
use ecow::{EcoString, eco_format};

pub(super) use self::exchange::Application;
pub(super) use self::lacking::Owner;
pub(super) use self::objects::JavaClass;
use self::receiver::Receiver;
pub(super) use self::text::replace;
use super::parse::{Parsed, has_function};
use super::{EvalResult, Node};
use crate::Evaluate;
use crate::regex::{Regex, RegexError};

/// A Java method.
#[derive(Debug)]
pub struct Method {
    pub name: &'static str,
    /// Its parameters, with commas between them; a `?` marks one that may be left out.
    pub parameters: &'static str,
    pub help: &'static str,
    run: fn(&mut Receiver) -> EvalResult,
}

const fn method(
    name: &'static str,
    parameters: &'static str,
    help: &'static str,
    run: fn(&mut Receiver) -> EvalResult,
) -> Method {
    Method { name, parameters, help, run }
}

/// A Java class or interface: its name, which values belong to it, and its methods.
type Class = (&'static str, fn(&Value) -> bool, &'static [Method]);

/// A value takes a method from the first of its classes that has it.
static CLASSES: &[Class] = &[
    ("String", |it| matches!(it, Value::Str(_)), text::METHODS),
    ("List", |it| matches!(it, Value::List(list) if list.class.is_list()), collections::LIST),
    (
        "Collection",
        |it| matches!(it, Value::List(list) if list.class.is_collection()),
        collections::COLLECTION,
    ),
    (
        "Iterator",
        |it| matches!(it, Value::List(list) if list.class == ListClass::Iterator),
        collections::ITERATOR,
    ),
    (
        "Stream",
        |it| matches!(it, Value::List(list) if list.class == ListClass::Stream),
        collections::STREAM,
    ),
    ("Map", |it| matches!(it, Value::Map(_)), collections::MAP),
    ("Map.Entry", |it| it.as_object::<Entry>().is_some(), collections::ENTRY),
    ("BigDecimal", |it| matches!(it, Value::Decimal(_)), numbers::DECIMAL),
    (
        "BigDecimal and BigInteger",
        |it| matches!(it, Value::Decimal(_) | Value::BigInt(_)),
        numbers::BIG,
    ),
    ("Double", |it| matches!(it, Value::Double(_) | Value::Float(_)), numbers::DOUBLE),
    ("Number", Value::is_number, numbers::NUMBER),
    ("Boolean", |it| matches!(it, Value::Bool(_)), numbers::BOOLEAN),
    ("Date", |it| it.as_date().is_some(), dates::DATE),
    ("Instant", |it| it.as_object::<dates::Instant>().is_some(), dates::INSTANT),
    ("ObjectNode", |it| matches!(JsonNode::inside(it), Some(Value::Map(_))), json::OBJECT),
    ("ArrayNode", |it| matches!(JsonNode::inside(it), Some(Value::List(_))), json::ARRAY),
    ("JsonNode", |it| ValueKind::of(it) == ValueKind::JsonNode, json::NODE),
    ("GenericFile", |it| matches!(it, Value::File(_)), objects::FILE),
    ("InputStream", |it| matches!(it, Value::Stream(_)), objects::STREAM),
    ("Exception", |it| matches!(it, Value::Fault(_)), exceptions::METHODS),
    ("Exchange", |it| it.as_object::<ExchangeView>().is_some(), exchange::EXCHANGE),
    ("Message", |it| it.as_object::<MessageView>().is_some(), exchange::MESSAGE),
    ("CamelContext", |it| it.as_object::<Application>().is_some(), exchange::CONTEXT),
    ("Class", |it| it.as_object::<JavaClass>().is_some(), objects::CLASS),
    ("Package", |it| it.as_object::<objects::Package>().is_some(), objects::PACKAGE),
    ("Object", |_| true, objects::OBJECT),
];

/// Methods that change the value they are called on.
const MUTATING: &str = "add addAll set setAll remove removeAll retainAll clear put putAll putIfAbsent \
    putNull sort next";

/// The methods of XML nodes that people try. Java lets Camel call none.
const OF_XML: &str = "getLength item toString getTextContent getNodeName getNodeValue getLocalName \
    getTagName getAttribute getAttributes getFirstChild getChildNodes getDocumentElement \
    getElementsByTagName getValue getName";

/// Every method, with the name of its class.
pub fn methods() -> impl Iterator<Item = (&'static str, &'static Method)> {
    CLASSES.iter().flat_map(|(class, _, table)| table.iter().map(move |method| (*class, method)))
}

/// A call of a method, looked up at load for every kind of value.
#[derive(Debug)]
pub struct Invocation {
    /// The name as it was written, which may be a getter's short form.
    pub name: EcoString,
    pub arguments: Vec<Node>,
    pub(super) mutates: bool,
    /// The methods that the name can stand for: itself, and as a getter's short form two more.
    names: Vec<EcoString>,
    rows: Vec<(&'static Class, &'static Method)>,
    has_parentheses: bool,
    /// Whether each argument was written in quotes.
    quoted: Vec<bool>,
    has_bare_word: bool,
    has_quoted_comma: bool,
    /// The first argument, if it is a literal pattern.
    pattern: Option<Arc<Regex>>,
}

impl Invocation {
    pub(super) fn new(
        name: &Text,
        arguments: Option<Vec<(Text, Node)>>,
        limits: &Limits,
    ) -> Parsed<Self> {
        let has_parentheses = arguments.is_some();
        let (sources, arguments): (Vec<_>, Vec<_>) = arguments.into_iter().flatten().unzip();
        let quoted: Vec<_> =
            sources.iter().map(|it| strings::unquote(it).len() < it.len()).collect();
        let is_word = |it: &str| {
            !has_function(it)
                && !strings::is_integer(it)
                && !matches!(it, "true" | "false" | "null")
        };
        let has_bare_word = sources.iter().zip(&quoted).any(|(it, quoted)| !quoted && is_word(it));

        let mut names = vec![name.value().clone()];
        if name.starts_with(char::is_lowercase) {
            let capitalised: String =
                name.chars().take(1).map(strings::upper).chain(name.chars().skip(1)).collect();
            names.extend([eco_format!("get{capitalised}"), eco_format!("is{capitalised}")]);
        }
        let is_named = |method: &&Method| {
            let is_getter = method.parameters.split_terminator(',').all(|it| it.ends_with('?'));
            name == method.name || is_getter && names.iter().any(|it| it == method.name)
        };
        let rows: Vec<_> = CLASSES
            .iter()
            .filter_map(|class| Some((class, class.2.iter().find(is_named)?)))
            .collect();

        let takes_pattern = rows.iter().any(|(_, method)| method.parameters.starts_with("regex"));
        let literal = arguments.first().and_then(|first| first.literal()?.as_str());
        let literal = if takes_pattern { literal } else { None };
        let pattern = match literal.map(|it| compile(name, it, limits)) {
            Some(Err(RegexError::Unsupported(what))) => {
                return Err(Diagnostic::unsupported(sources[0].span(), what));
            }
            compiled => compiled.and_then(Result::ok).map(Arc::new),
        };
        let mutates = MUTATING.split(' ').any(|it| name == it);
        let name = name.value().clone();
        Ok(Invocation {
            name,
            arguments,
            mutates,
            names,
            rows,
            has_parentheses,
            quoted,
            has_bare_word,
            has_quoted_comma: sources.iter().any(|source| source.contains(',')),
            pattern,
        })
    }

    pub(super) fn evaluate_arguments(&self, exchange: &mut Exchange) -> EvalResult<Vec<Value>> {
        let evaluate = |argument: &Node| {
            let value = argument.evaluate(exchange)?;
            difference::ARGUMENTS_STAY_DATA.announce_if(|| {
                let is_reread = |text: &str| text == "null" || strings::unquote(text) != text;
                argument.literal().is_none() && value.as_str().is_some_and(is_reread)
            });
            Ok(value)
        };
        self.arguments.iter().map(evaluate).collect()
    }

    pub(super) fn call(
        &self,
        this: &mut Value,
        arguments: Vec<Value>,
        exchange: &Exchange,
    ) -> EvalResult {
        let row = self.rows.iter().find(|((_, includes, _), _)| includes(this));
        let is_special = matches!(this, Value::Object(_)) || row.is_none();
        if is_special && let Some(result) = self.own_method(this, &arguments) {
            return result;
        }
        let (_, method) = row.ok_or_else(|| self.not_found(this))?;
        self.choose_overload(method, this, &arguments, exchange.body())?;
        let limits = &exchange.context.config.limits;
        (method.run)(&mut Receiver { this, arguments, invocation: self, limits, exchange })
    }

    /// False only if no value of this kind has the method, in Java or here.
    pub fn may_exist_on(&self, kind: ValueKind) -> bool {
        let classes: &[&str] = match kind {
            ValueKind::Bytes | ValueKind::List if self.name == "length" => return true,
            ValueKind::Text => &["String"],
            ValueKind::Bytes => &[],
            ValueKind::Stream => &["InputStream"],
            ValueKind::File => &["GenericFile"],
            ValueKind::List => &["List", "Collection", "Iterator", "Stream"],
            ValueKind::Map => &["Map"],
            ValueKind::JsonNode => &["JsonNode", "ObjectNode", "ArrayNode"],
            _ => return true,
        };
        self.rows.iter().any(|((class, ..), _)| *class == "Object" || classes.contains(class))
    }

    /// Whether the call changes `this`.
    pub(super) fn changes(&self, this: &Value) -> bool {
        self.mutates || (self.name == "replace" && this.as_str().is_none())
    }

    /// What is in no table: an array's length, XML nodes and a component's methods.
    fn own_method(&self, this: &Value, arguments: &[Value]) -> Option<EvalResult> {
        let length = match this {
            Value::Bytes(bytes) => bytes.len(),
            Value::List(items) if items.class.is_array() => items.len(),
            _ if ValueKind::of(this) == ValueKind::Xml => {
                let is_called = |method: &str| self.names.iter().any(|name| name == method);
                let is_list = this.as_object::<XmlNodes>().is_some();
                let exists =
                    OF_XML.split(' ').any(is_called) && !(is_list && self.name == "toString");
                return exists.then(|| {
                    Err(fault!(
                        "java.lang.reflect.InaccessibleObjectException",
                        "Java lets no route call {} on XML nodes; use an XPath with a resultType",
                        self.name
                    ))
                });
            }
            Value::Object(object) => {
                return self.names.iter().find_map(|name| object.call(name, arguments));
            }
            _ => return None,
        };
        (self.name == "length").then(|| {
            if !self.has_parentheses {
                return Ok(count(length));
            }
            Err(fault!(
                "org.apache.camel.component.bean.ParameterBindingException",
                "The length of an array has no parentheses; write .length"
            )
            .caused_by(this.no_converter(JavaType::Object)))
        })
    }

    fn not_found(&self, this: &Value) -> Fault {
        let hint = if matches!(this, Value::Map(_)) { "; write [key] to read a map" } else { "" };
        fault!(
            "org.apache.camel.component.bean.MethodNotFoundException",
            "Method with name: {} not found on bean of type: {}{hint}",
            self.name,
            this.class_name()
        )
    }
}

fn compile(method: &str, pattern: &str, limits: &Limits) -> Result<Regex, RegexError> {
    if method == "matches" { Regex::whole(pattern, limits) } else { Regex::new(pattern, limits) }
}

/// A size or a position, as an Integer.
pub(super) fn count(number: usize) -> Value {
    Value::integer(number as i64)
}
