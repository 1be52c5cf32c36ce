//! The expression languages (Simple, JSONPath, jq, XPath and others) and the data formats. Each
//! language compiles its text once, when the route is loaded.
//!
//! Start reading at [`Language`], [`Expression`] and [`Evaluate`] in this file. `constant.rs` is
//! the smallest language, [`simple`] is the most used, and [`formats`] has the data formats.

pub mod budget;
mod constant;
pub mod digest;
pub mod file_patterns;
pub mod formats;
mod input;
mod jq;
pub mod jsonpath;
pub mod pieces;
mod reference;
pub mod regex;
pub mod simple;
pub mod sql;
mod tokenize;
mod xpath;

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::exchange::Exchange;
use arriero_core::options;
use arriero_core::options::{
    DeferredExpression, Facts, Loader, OptionKind, OptionTables, OptionValue, Settings,
};
use arriero_core::value::{Fault, JavaType, StaticType, Value, ValueKind};
use arriero_syntax::source::{Diagnostic, Problem, Report, Text};
pub use constant::Constant;
use ecow::EcoString;
pub use input::Input;
use pieces::StoredItems;

/// Every language that arriero runs.
pub static LANGUAGES: &[&Language] = &[
    &constant::LANGUAGE,
    &simple::LANGUAGE,
    &jsonpath::LANGUAGE,
    &jq::LANGUAGE,
    &xpath::LANGUAGE,
    &reference::HEADER,
    &reference::VARIABLE,
    &reference::PROPERTY,
    &tokenize::LANGUAGE,
];

/// An expression language.
pub struct Language {
    /// Its key in YAML.
    pub name: &'static str,
    pub help: &'static str,
    /// Its options besides [`CommonOptions`].
    pub options: OptionTables,
    /// What its text is, which decides how the options of every language apply to it.
    pub form: Form,
    /// Compiles `text`, taking the language's own options from the settings.
    pub compile: fn(text: &Text, Usage, &mut Settings) -> Option<Expression>,
}

/// What the text of an expression is in some [`Language`].
#[derive(Clone, Copy)]
pub enum Form {
    /// Code that gives a value.
    Code,
    /// A template, unless a condition or a boolean is asked of it. White space around it never counts.
    TemplateOrCondition,
    /// The name of a header, a variable or a property. It takes no `resultType`.
    Name,
    /// Text that may be left out and is never trimmed, which this function compiles.
    Optional(fn(Option<Text>, &mut Settings) -> Option<Expression>),
}

/// What an expression is for. Simple parses the same text differently in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Value,
    Predicate,
}

/// A compiled expression.
pub trait Evaluate: Any + fmt::Debug + Send + Sync {
    /// The expression's value. A few Simple functions change the exchange.
    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault>;

    /// The expression as a condition.
    fn matches(&self, exchange: &mut Exchange) -> Result<bool, Fault> {
        Ok(self.evaluate(exchange)?.is_truthy())
    }

    /// The expression's value as a `String`; `None` for null.
    fn text(&self, exchange: &mut Exchange) -> Result<Option<EcoString>, Fault> {
        let value = self.evaluate(exchange)?;
        exchange.text(&value)
    }

    /// Converts a value of this expression to its `resultType`.
    fn convert(&self, value: Value, target: JavaType) -> Result<Value, Fault> {
        value.convert(target)
    }

    /// The expression's value as its `resultType`.
    fn evaluate_as(&self, exchange: &mut Exchange, target: JavaType) -> Result<Value, Fault> {
        let value = self.evaluate(exchange)?;
        self.convert(exchange.recode(value, target)?, target)
    }

    /// The value, if it is the same for every message.
    fn constant(&self) -> Option<&Value> {
        None
    }

    /// Its items, unchecked, if it can cut a body that is still in its file.
    fn stored_items(&self, _: &mut Exchange) -> Result<Option<StoredItems>, Fault> {
        Ok(None)
    }

    /// False only if it surely never looks at the body.
    fn may_read_body(&self) -> bool {
        self.constant().is_none()
    }

    /// The difference from Camel that it meets in this use, whatever the message.
    fn difference(&self, _: Usage) -> Option<&'static Difference> {
        None
    }

    /// Whether it reads nothing but the body, in a time and space that the body's size bounds.
    fn only_picks_from_body(&self) -> bool {
        false
    }

    /// False only if it fails on every body of this kind.
    fn takes_body(&self, _: ValueKind) -> bool {
        true
    }

    /// What it gives with this `resultType`, if that is known without a message.
    fn gives(&self, result_type: Option<JavaType>) -> Option<StaticType> {
        StaticType::converted_to(result_type?)
    }
}

/// A compiled expression in any language, with its source.
#[derive(Clone, Debug)]
pub struct Expression {
    pub text: Text,
    compiled: Arc<dyn Evaluate>,
}

impl Expression {
    /// Wraps what `text` compiled to.
    pub fn new(text: &Text, compiled: impl Evaluate) -> Expression {
        Expression { text: text.clone(), compiled: Arc::new(compiled) }
    }

    /// The type of its `resultType`, if it has one.
    pub fn result_type(&self) -> Option<JavaType> {
        let truth = || self.downcast::<ConditionAsValue>().map(|_| JavaType::Boolean);
        self.downcast::<Converted>().map(|converted| converted.target).or_else(truth)
    }

    /// Whether it is an XPath.
    pub fn is_xpath(&self) -> bool {
        self.downcast::<xpath::XPath>().is_some()
    }

    /// What a test needs to stub it, if nothing else can give it a value.
    pub fn deferred(&self) -> Option<&DeferredExpression> {
        self.downcast::<Unsupported>()?.1.as_ref()
    }

    /// Notes what it uses of the things that the engine provides only when they are needed.
    pub fn add_facts(&self, facts: &mut Facts) {
        if self.constant().is_none() {
            facts.expressions.push(self.text.value().clone());
        }
        if let Some(root) = self.downcast::<simple::Node>() {
            root.walk(&mut |node| node.add_own_facts(facts));
            return;
        }
        if self.constant().is_none() {
            // The other languages can read a property only by spelling out its name.
            facts.note_properties(|name| self.text.contains(name));
        }
    }

    /// The compiled form, if it is a `T`: how a lint rule looks inside an expression.
    pub fn downcast<T: Evaluate>(&self) -> Option<&T> {
        let compiled: &dyn Any = &*self.compiled;
        compiled
            .downcast_ref()
            .or_else(|| compiled.downcast_ref::<Converted>()?.inner.downcast())
            .or_else(|| compiled.downcast_ref::<ConditionAsValue>()?.0.downcast())
    }
}

impl Deref for Expression {
    type Target = dyn Evaluate;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &*self.compiled
    }
}

/// An option that holds Simple, such as `fileName`.
impl OptionValue for Expression {
    const KIND: OptionKind = OptionKind::Expression;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        simple::compile(text, Usage::Value, loader.config)
    }
}

options! {
    /// The options of every language.
    pub struct CommonOptions {
        /// The expression, or `resource:` and the file that holds it.
        "expression" => expression: Option<Text>,
        /// The Java type that the result is converted to.
        "resultType" => result_type: Option<JavaType>,
        /// Whether white space around the expression is dropped.
        "trim" => trim: bool = "true",
    }
}

impl Language {
    /// The language with this name.
    pub fn named(name: &str) -> Option<&'static Language> {
        LANGUAGES.iter().copied().find(|language| language.name == name)
    }

    /// Compiles the expression that `settings` hold.
    pub fn load(&self, usage: Usage, settings: &mut Settings) -> Option<Expression> {
        if matches!(self.form, Form::Name)
            && let Some((key, _)) = settings.entry("resultType")
        {
            let why = format!("`{}` has no `resultType`; `simple` has", self.name);
            return settings.refuse(Problem::UnknownName, key.span(), why);
        }
        let common = CommonOptions::read(settings)?;
        let is_condition = matches!(self.form, Form::TemplateOrCondition)
            && matches!(common.result_type, Some(JavaType::Boolean | JavaType::PrimitiveBoolean));
        let inner = if let Form::Optional(compile) = self.form {
            compile(common.expression, settings)?
        } else {
            let text = common.expression.or_else(|| settings.missing("expression"))?;
            let text = if common.trim { text.trimmed() } else { text };
            let usage = if is_condition { Usage::Predicate } else { usage };
            match text.strip_prefix("resource:") {
                Some(name) => self.compile_resource(&text.part(name), usage, settings)?,
                None => (self.compile)(&text, usage, settings)?,
            }
        };
        Some(match common.result_type {
            Some(_) if is_condition && usage == Usage::Value => {
                Expression::new(&inner.text.clone(), ConditionAsValue(inner))
            }
            Some(target)
                if let Some(Constant(text)) = inner.downcast()
                    && usage == Usage::Value
                    && text.clone().convert(target).is_ok_and(|value| value.is_null()) =>
            {
                let why = format!("Camel cannot convert this constant to `{target}`");
                return settings.refuse(Problem::InvalidValue, inner.text.span(), why);
            }
            Some(target) if usage == Usage::Value => {
                Expression::new(&inner.text.clone(), Converted { inner, target })
            }
            _ => inner,
        })
    }

    /// Compiles an expression that is kept in a file. If that fails, it is compiled once more with
    /// the file's own offsets, so that the error can name the line in the file.
    fn compile_resource(
        &self,
        name: &Text,
        usage: Usage,
        settings: &mut Settings,
    ) -> Option<Expression> {
        let text = settings.loader.resource(name)?;
        (self.compile)(&text, usage, settings).or_else(|| {
            let again = Report::default();
            let loader = Loader { report: &again, ..settings.loader };
            let mut no_options = Settings::of_options(loader, name, None, Vec::new());
            (self.compile)(&Text::of_resource(&text), usage, &mut no_options);
            for error in again.finish() {
                let error = error.in_resource(name, &text);
                settings.loader.report.amend(Diagnostic { span: name.span(), ..error });
            }
            None
        })
    }
}

/// An expression that only Camel can evaluate, with the name of its language. It has been refused,
/// unless it is deferred for a test to stub.
#[derive(Debug)]
pub struct Unsupported(pub EcoString, pub Option<DeferredExpression>);

impl Unsupported {
    /// Whether the language is one of those that can set a header or the like.
    pub fn may_change_exchange(&self) -> bool {
        !["xquery", "xtokenize", "hl7terser", "datasonnet"].contains(&&*self.0)
    }
}

impl Evaluate for Unsupported {
    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let context = exchange.context.clone();
        if let (Some(deferred), Some(stubs)) = (&self.1, context.expression_stubs.get()) {
            return stubs(deferred, exchange);
        }
        Err(arriero_core::fault!(
            "java.lang.UnsupportedOperationException",
            "No language {}",
            self.0
        ))
    }
}

/// An expression with a `resultType`.
#[derive(Debug)]
struct Converted {
    inner: Expression,
    target: JavaType,
}

impl Evaluate for Converted {
    fn difference(&self, usage: Usage) -> Option<&'static Difference> {
        self.inner.difference(usage)
    }

    fn only_picks_from_body(&self) -> bool {
        self.inner.only_picks_from_body()
    }

    fn takes_body(&self, kind: ValueKind) -> bool {
        self.inner.takes_body(kind)
    }

    fn gives(&self, _: Option<JavaType>) -> Option<StaticType> {
        self.inner.gives(Some(self.target))
    }

    fn may_read_body(&self) -> bool {
        self.inner.may_read_body()
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        self.inner.evaluate_as(exchange, self.target)
    }
}

/// A condition used as a value.
#[derive(Debug)]
struct ConditionAsValue(Expression);

impl Evaluate for ConditionAsValue {
    fn may_read_body(&self) -> bool {
        self.0.may_read_body()
    }

    fn evaluate(&self, exchange: &mut Exchange) -> Result<Value, Fault> {
        let value = self.0.evaluate(exchange)?;
        difference::BOOLEAN_RESULT.announce_if(|| !matches!(value, Value::Bool(_) | Value::Null));
        Ok(value.is_truthy().into())
    }
}

/// How Camel throws a checked exception where only unchecked ones may pass.
fn runtime_failure(cause: Fault) -> Fault {
    arriero_core::fault!("org.apache.camel.RuntimeCamelException", "{cause}").caused_by(cause)
}
