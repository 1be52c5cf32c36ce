//! `language`: evaluates an expression, which is written in the URI or kept in a file.

use std::sync::Arc;

use arriero_core::endpoint::{
    Component, DataPolicy, Delivery, Processor, ProducerConfig, Side, Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::options::{Config, Facts, Loader, Settings, Uri, unescape, unknown_name};
use arriero_core::value::{Fault, JavaType};
use arriero_core::{fault, options};
use arriero_lang::{Expression, Form, LANGUAGES, Language, Usage};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Report, Text, names_resource};

use super::resource::{Compiler, Resource, ResourceOptions};

pub static COMPONENT: Component = Component {
    schemes: &["language"],
    help: "Sets the body to the value of an expression, as in `language:simple:resource:file:x`.",
    producer: Some(Side { options: &[Options::OPTIONS, ResourceOptions::OPTIONS], load }),
    consumer: None,
    bean: None,
    escape,
    bean_classes: &[],
    traits: Traits {
        runs_code: true,
        reads_simple_in_path: true,
        data_policy: DataPolicy::FIXED_PATH,
        // In a `toD`, Camel takes this scheme for an expression that gives the address.
        instead_of_dynamic: Some("write the address in Simple"),
        ..Traits::LOCAL
    },
};

options! {
    struct Options {
        /// The expression, if the path holds only the language.
        "script" => script: Option<Text>,
        /// Whether the value becomes the body.
        "transform" => transform: bool = "true",
        /// The Java type that the value is converted to.
        "resultType" => result_type: Option<JavaType>,
        /// Whether the expression is compiled once, even with `contentCache=false`.
        "cacheScript" => cache_script: bool = "false",
    }
}

#[derive(Debug)]
struct Script {
    expression: Resource<InLanguage>,
    /// Whether its language is `constant`, which reads and changes nothing whatever its file holds.
    is_constant: bool,
    options: Options,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let options = Options::read(settings);
    let reading = ResourceOptions::read(settings);
    let options = options?;
    let mut reading = reading?;
    let loader = settings.loader;
    reading.cache |= options.cache_script;
    let (name, rest) = uri.path.split_at(uri.path.find(':').unwrap_or(uri.path.len()));
    let Some(language) = Language::named(name).map(InLanguage) else {
        let known = LANGUAGES.iter().map(|language| language.name);
        let error = unknown_name(&uri.path.part(name), "language", Some(Scope::Languages), known);
        return loader.report.refuse(error);
    };
    let written = rest.strip_prefix(':').map(|script| uri.path.part(script));
    let script = options.script.clone().or(written).or_else(|| settings.missing("script"))?;
    let expression = if let Some(name) = script.strip_prefix("resource:") {
        Resource::load(language, &script.part(name), &reading, loader)
    } else if names_resource(&script) {
        // Without `resource:`, Camel's content cache is not used.
        reading.cache = options.cache_script;
        Resource::load(language, &script, &reading, loader)
    } else {
        let script = if options.script.is_some() { script } else { unescape(&script, true) };
        Resource::inline(language, &script, &reading, loader)
    }?;
    Some(Arc::new(Script { expression, is_constant: name == "constant", options }))
}

/// Message data never becomes part of an expression.
fn escape(_: &mut String, _: &str) -> Result<(), Fault> {
    Err(fault!(
        "java.lang.IllegalArgumentException",
        "Message data cannot become an expression: use `to`, and read the data in the expression"
    ))
}

impl ProducerConfig for Script {
    fn wire(self: Arc<Self>, _: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Inline(self))
    }

    fn add_facts(&self, facts: &mut Facts) {
        match self.expression.fixed() {
            Some(expression) => expression.add_facts(facts),
            None if self.is_constant => {}
            None => facts.note_unknown_expression(),
        }
    }

    /// The expression loads the body if it reads it.
    fn takes_stored_body(&self) -> bool {
        true
    }
}

impl Processor for Script {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let expression = self.expression.get(exchange)?;
        let value = expression.evaluate(exchange)?;
        let value = match self.options.result_type {
            Some(target) => expression.convert(exchange.recode(value, target)?, target)?,
            None => value,
        };
        if self.options.transform {
            exchange.message.set_body(value);
        }
        self.expression.forget_header(exchange);
        Ok(())
    }
}

struct InLanguage(&'static Language);

impl std::fmt::Debug for InLanguage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.0.name)
    }
}

impl Compiler for InLanguage {
    type Compiled = Expression;

    const HEADER: Name = Name::known("CamelLanguageScript");

    fn compile(&self, text: &Text, config: &Config) -> Result<Expression, Diagnostic> {
        let report = Report::default();
        let loader = Loader { config, report: &report };
        let mut defaults = Settings::of_options(loader, &Text::unplaced(self.0.name), None, vec![]);
        let text =
            if matches!(self.0.form, Form::TemplateOrCondition) { &text.trimmed() } else { text };
        (self.0.compile)(text, Usage::Value, &mut defaults).ok_or_else(|| {
            let error = report.finish().into_iter().find(Diagnostic::is_error);
            error.expect("a language that gives up reports why")
        })
    }
}
