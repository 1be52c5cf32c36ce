//! arriero's side of the suite, through the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use arriero::registry;
use arriero_core::difference::{Listener, Watch};
use arriero_core::exchange::{
    Clock, Context, Exchange, Level, Log, Name, Pattern, Table, Variable, names,
};
use arriero_core::options::{Config, Loader, Settings, StubPattern};
use arriero_core::value::Value;
use arriero_engine::{Engine, Environment};
use arriero_lang::{Language, Usage};
use arriero_model::check::{Project, analyze};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Report, Sources, Text};
use arriero_syntax::yaml::{Kind, Node};
use parking_lot::Mutex;
use serde_json::{Value as Json, json};
use tokio::runtime::Builder;
use tokio::time::timeout;

use super::case::{Evaluation, Message, plain};
use super::driver::TIMEOUT;
use super::runtime::{LogLine, Refusal, Runtime};
use super::values::{decode, decode_fault, encode, encode_all, encode_fault};

#[derive(Default)]
pub struct Arriero {
    log: Arc<Lines>,
    announced: Arc<Mutex<BTreeSet<&'static str>>>,
    stubbed: Vec<StubPattern>,
    running: Option<(Engine, tokio::runtime::Runtime)>,
}

#[derive(Default)]
struct Lines(Mutex<Vec<LogLine>>);

impl Log for Lines {
    fn is_enabled(&self, level: Level) -> bool {
        level >= Level::Info
    }

    fn write(&self, level: Level, logger: &str, message: fmt::Arguments) {
        let line = LogLine {
            level: level.to_string(),
            logger: logger.into(),
            message: message.to_string(),
        };
        self.0.lock().push(line);
    }
}

impl Arriero {
    fn listener(&self) -> Listener {
        let announced = self.announced.clone();
        Arc::new(move |it| {
            announced.lock().insert(it.difference.name);
        })
    }

    fn load_and_evaluate(&self, evaluation: &Evaluation) -> Result<Json, Refusal> {
        let name = &*evaluation.language;
        let language =
            Language::named(name).unwrap_or_else(|| panic!("arriero has no language {name}"));
        let main_key = if name == "tokenize" { "token" } else { "expression" };
        let entry =
            |key: &str, value: &str| (Text::unplaced(key), Node::scalar(Text::unplaced(value)));
        let mut entries = vec![entry(main_key, &evaluation.expression)];
        entries.extend(evaluation.options.iter().map(|(key, value)| entry(key, &plain(value))));
        let owner = Text::unplaced(name);
        let mut node = Node { span: owner.span(), kind: Kind::Map(entries) };

        let (mut config, report) = (Config::default(), Report::default());
        config.properties.resolve_tree(&mut node, &report);
        let usage = if evaluation.predicate { Usage::Predicate } else { Usage::Value };
        let settings = Settings::of_map(
            Loader { config: &config, report: &report },
            &owner,
            Some(Scope::Element(name)),
            node,
        );
        let expression =
            settings.and_then(|settings| settings.read(|settings| language.load(usage, settings)));
        accept(&report.finish(), &Sources::default())?;
        let expression = expression.expect("an expression that fails to load is reported");

        expression.add_facts(&mut config.facts);
        let context = Context::new(Arc::new(config), Clock::real(), 1, self.log.clone());
        let mut exchange = Exchange::new(Arc::new(context), Pattern::InOnly);
        fill(&mut exchange, &evaluation.message);
        let value = match usage {
            Usage::Predicate => expression.matches(&mut exchange).map(Value::from),
            Usage::Value => expression.evaluate(&mut exchange),
        };
        Ok(value.map_or_else(
            |fault| json!({"exception": encode_fault(&fault)}),
            |value| json!({"value": encode(&value)}),
        ))
    }
}

impl Runtime for Arriero {
    fn evaluate(&mut self, evaluation: &Evaluation) -> Result<Json, Refusal> {
        Watch::new(self.listener()).during(|| self.load_and_evaluate(evaluation))
    }

    fn announced(&self) -> BTreeSet<&'static str> {
        self.announced.lock().clone()
    }

    fn stub(&mut self, pattern: &str) -> Result<(), Refusal> {
        let pattern = StubPattern::parse(pattern, &registry());
        self.stubbed.push(pattern.map_err(|reason| Refusal { reason, unsupported: false })?);
        Ok(())
    }

    fn start(
        &mut self,
        files: &[PathBuf],
        properties: &BTreeMap<String, String>,
    ) -> Result<(), Refusal> {
        let mut project = Project::default();
        project.stubbed.clone_from(&self.stubbed);
        project.properties.environment = std::env::vars().collect();
        files.iter().for_each(|file| project.add_path(file, "dev"));
        properties.iter().for_each(|(key, value)| project.set_property(&format!("{key}={value}")));
        let (program, diagnostics) = analyze(project, &registry());
        accept(&diagnostics, &program.sources)?;

        // The routes need a thread of their own, since the driver blocks.
        let tokio = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let environment = Environment {
            log: self.log.clone(),
            differences: Some(self.listener()),
            ..Environment::default()
        };
        let engine = tokio.block_on(async {
            let engine = Engine::new(&program, environment)?;
            engine.start().await.map(|()| engine)
        });
        let engine =
            engine.map_err(|fault| Refusal { reason: format!("{fault:#}"), unsupported: false })?;
        self.running = Some((engine, tokio));
        Ok(())
    }

    fn send(&mut self, uri: &str, message: &Message) -> Json {
        let (engine, tokio) = self.running.as_ref().unwrap();
        let name = uri.strip_prefix("direct:").expect("a case sends only to `direct:`");
        let pattern =
            message.pattern.as_deref().map_or(Pattern::InOut, |name| Pattern::named(name).unwrap());
        let mut exchange = engine.exchange(pattern);
        fill(&mut exchange, message);
        let sent =
            tokio.block_on(async { timeout(TIMEOUT, engine.send(name, &mut exchange)).await });
        sent.expect("the route should end");
        json!({
            "body": encode(exchange.body()),
            "headers": encode_table(&exchange.message.headers),
            "variables": encode_table(&exchange.variables),
            "properties": encode_table(&exchange.properties),
            "exception": exchange.fault.as_ref().map(encode_fault),
        })
    }

    fn logs(&mut self) -> Vec<LogLine> {
        std::mem::take(&mut self.log.0.lock())
    }

    fn stop(&mut self) -> Vec<LogLine> {
        let (engine, tokio) = self.running.take().unwrap();
        tokio.block_on(engine.stop());
        self.logs()
    }
}

fn accept(diagnostics: &[Diagnostic], sources: &Sources) -> Result<(), Refusal> {
    let errors: Vec<_> = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
    if errors.is_empty() {
        return Ok(());
    }
    Err(Refusal {
        reason: errors
            .iter()
            .map(|error| sources.render(error, false))
            .collect::<Vec<_>>()
            .join("\n"),
        unsupported: errors.iter().all(|error| error.problem.is_unsupported()),
    })
}

fn fill(exchange: &mut Exchange, message: &Message) {
    exchange.message.set_body(decode(&message.body));
    for (name, value) in &message.headers {
        exchange.message.headers.set(&Name::new(name.as_str()), decode(value));
    }
    for (name, value) in &message.variables {
        Variable::named(name).set(exchange, decode(value)).unwrap();
    }
    for (name, value) in &message.properties {
        exchange.properties.set_or_remove(&Name::new(name.as_str()), decode(value));
    }
    if !message.exception.is_null() {
        exchange.properties.set(&names::EXCEPTION_CAUGHT, decode_fault(&message.exception));
    }
}

fn encode_table<const IGNORE_CASE: bool>(table: &Table<IGNORE_CASE>) -> Json {
    encode_all(table.iter().map(|(name, value)| (&**name, value)))
}
