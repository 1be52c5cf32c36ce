//! `xpath`: XPath 1.0, as Java's own implementation has it.

mod bind;
mod nodes;
mod tree;

use arriero_core::exchange::Exchange;
use arriero_core::options::{Config, OptionKind, OptionSpec, Settings};
use arriero_core::value::{Fault, JavaType, StaticType, Value, ValueKind, xml};
use arriero_core::{choices, fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use xpath_eval::{DocumentCache, EvaluationContext, Expr, QName};

use self::bind::{Binder, Binding};
use self::tree::Item;
use super::{Evaluate, Expression, Form, Input, Language, budget, runtime_failure};

/// The longest path, and the stack that each of its bytes may take to parse.
const MAX_LENGTH: usize = 8 << 10;
const STACK_PER_BYTE: usize = 32 << 10;

pub(crate) static LANGUAGE: Language = Language {
    name: "xpath",
    help: "XPath 1.0 over XML with no `DOCTYPE`. `$name` is a header, a property or a variable.",
    options: &[Options::OPTIONS, &[NAMESPACE]],
    form: Form::Code,
    compile: |text, _, settings| {
        let options = Options::read(settings);
        let namespaces = read_namespaces(settings);
        let Options { source, result, .. } = options?;
        settings.loader.report.ok(build(text, source, result, namespaces?, settings.loader.config))
    },
};

choices! {
    enum Shape {
        NodeSet = "NODESET",
        Node = "NODE",
        String = "STRING",
        Number = "NUMBER",
        Boolean = "BOOLEAN",
    }
}

choices! {
    enum DocumentType {
        Document = "org.w3c.dom.Document",
    }
}

options! {
    struct Options {
        /// What to read in place of the body: `header:x`, `property:x` or `variable:x`.
        "source" => source: Input,
        /// What the path gives. By default what `resultType` asks for, or else the nodes.
        "resultQName" => result: Option<Shape>,
        /// What the input is read as.
        "documentType" => _document_type: DocumentType = "org.w3c.dom.Document",
        /// Accepted: a path is always compiled at load.
        "preCompile" => _is_compiled: bool = "true",
        /// Accepted: any number of threads can read the nodes.
        "threadSafety" => _is_thread_safe: bool = "false",
    }
}

const NAMESPACE: OptionSpec = OptionSpec {
    name: "namespace",
    kind: OptionKind::Text,
    default: None,
    help: "The prefixes that the path uses: a list of maps, each with a `key` and a `value`.",
};

type Namespaces = Vec<(EcoString, EcoString)>;

fn read_namespaces(settings: &mut Settings) -> Option<Namespaces> {
    let loader = settings.loader;
    let Some((key, node)) = settings.entry(NAMESPACE.name) else { return Some(Vec::new()) };
    let pair = |pair: &mut Settings| pair.option("key", None).zip(pair.option("value", None));
    let items = loader.list(&key, node).into_iter();
    items.map(|item| Settings::of_map(loader, &key, None, item)?.read(pair)).collect()
}

/// Compiles a path that reads `input` and has no options.
pub(crate) fn compile(
    text: &Text,
    input: Input,
    config: &Config,
) -> Result<Expression, Diagnostic> {
    build(text, input, None, Vec::new(), config)
}

fn build(
    text: &Text,
    input: Input,
    shape: Option<Shape>,
    mut namespaces: Namespaces,
    config: &Config,
) -> Result<Expression, Diagnostic> {
    if text.len() > MAX_LENGTH {
        let what = format!("an XPath of more than {} KiB", MAX_LENGTH >> 10);
        return Err(Diagnostic::unsupported(text.span(), what));
    }
    namespaces.push(("xml".into(), roxmltree::NS_XML_URI.into()));
    let stack = (256 << 10) + text.len() * STACK_PER_BYTE;
    let (path, bindings) = stacker::maybe_grow(stack, stack, || {
        let mut path = xpath_eval::parse(text).map_err(|error| {
            let rest = text.get(error.position..).filter(|rest| !rest.is_empty());
            let span = rest.map_or(text.span(), |rest| text.part(rest).span());
            Diagnostic::error(Problem::XpathSyntax, span, error.message)
        })?;
        let mut binder = Binder { text, namespaces: &namespaces, config, bindings: Vec::new() };
        binder.visit(&mut path, 0).map(|()| (path, binder.bindings))
    })?;
    Ok(Expression::new(text, XPath { path, bindings, namespaces, input, shape }))
}

#[derive(Debug)]
pub(crate) struct XPath {
    path: Expr,
    bindings: Vec<Binding>,
    namespaces: Namespaces,
    input: Input,
    shape: Option<Shape>,
}

impl XPath {
    fn select(&self, exchange: &mut Exchange, shape: Shape) -> Result<Value, Fault> {
        let values = self.bindings.iter().map(|binding| {
            let value = binding.value(exchange)?;
            if value.has_bytes() { exchange.recode(value, JavaType::String) } else { Ok(value) }
        });
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let input = self.input.require(exchange)?;
        // With no body Camel has a document with nothing in it; one element is the least here.
        let text = if input.is_null() {
            "<_/>".into()
        } else if is_document(&input) {
            xml::expect_element(&input)
                .and_then(|()| xml::text(&input, exchange.named_charset()?))
                .map_err(unread)?
        } else {
            return Err(runtime_failure(input.no_converter(JavaType::Document)));
        };
        input.note_rewind();
        let document =
            xml::parse(&text, exchange.context.config.limits.xml_depth).map_err(unread)?;

        let variables = |name: &QName| {
            Some(match values.get(name.local.parse::<usize>().ok()?)? {
                Value::Bool(truth) => xpath_eval::Value::Boolean(*truth),
                number if number.is_number() => {
                    xpath_eval::Value::Number(number.to_double().ok()??)
                }
                other => xpath_eval::Value::String(other.to_text().unwrap_or_default().into()),
            })
        };
        let namespaces = |prefix: &str| {
            self.namespaces.iter().find(|(known, _)| known == prefix).map(|(_, uri)| uri.into())
        };
        let cache = DocumentCache::new();
        let mut context = EvaluationContext::new(Item::root(&document, input.is_null()));
        context.variables = Some(&variables);
        context.namespaces = Some(&namespaces);
        context.cache = Some(&cache);
        let found = budget::within(exchange.context.config.limits.expression_time, || {
            xpath_eval::evaluate(&self.path, &context).map_err(invalid)
        })?;
        Ok(match (shape, &found) {
            (Shape::Boolean, _) => found.to_boolean().into(),
            (Shape::Number, _) => found.to_number().into(),
            (Shape::String, _) => found.to_xpath_string().into(),
            (Shape::Node, xpath_eval::Value::NodeSet(items)) => {
                items.first().copied().map(nodes::node).into()
            }
            (Shape::NodeSet, xpath_eval::Value::NodeSet(items)) => nodes::list(items)?,
            _ => return Err(invalid("it gives no nodes; set `resultType` to what it gives")),
        })
    }
}

/// Whether a value may be a whole document.
fn is_document(value: &Value) -> bool {
    match value.as_object() {
        Some(xml::XmlNodes(nodes)) => nodes.len() == 1,
        None => ValueKind::of(value).converts_to(JavaType::Document),
    }
}

fn unread(cause: Fault) -> Fault {
    fault!("org.apache.camel.TypeConversionException", "The input of an XPath is not XML: {cause}")
        .caused_by(cause)
}

fn invalid(why: impl std::fmt::Display) -> Fault {
    fault!("org.apache.camel.language.xpath.InvalidXPathException", "Invalid xpath: {why}")
        .caused_by(fault!("javax.xml.xpath.XPathExpressionException", "{why}"))
}

impl Evaluate for XPath {
    fn takes_body(&self, kind: ValueKind) -> bool {
        !matches!(self.input, Input::Body) || kind.converts_to(JavaType::Document)
    }

    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        match (result_type, self.shape) {
            (Some(target), _) => StaticType::converted_to(target),
            (None, None | Some(Shape::NodeSet)) => {
                Some(StaticType::of(&[ValueKind::Xml]).with_parts(ValueKind::Xml))
            }
            (None, Some(_)) => None,
        }
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        self.select(exchange, self.shape.unwrap_or(Shape::NodeSet))
    }

    fn matches(&self, exchange: &mut Exchange) -> Result<bool, Fault> {
        Ok(self.select(exchange, Shape::Boolean)?.is_truthy())
    }

    fn evaluate_as(&self, exchange: &mut Exchange, target: JavaType) -> Result<Value, Fault> {
        use JavaType as To;
        let shape = self.shape.unwrap_or(match target {
            To::Boolean | To::PrimitiveBoolean => Shape::Boolean,
            To::Integer | To::Double | To::PrimitiveDouble | To::Number => Shape::Number,
            To::Object | To::List | To::Bytes | To::InputStream => Shape::NodeSet,
            To::Document | To::NodeList => Shape::NodeSet,
            To::Node => Shape::Node,
            _ => Shape::String,
        });
        let found = self.select(exchange, shape)?;
        exchange.recode(found, target)?.convert(target)
    }
}
