//! What the conformance cases cannot show of HTTP: shutdown, limits, connections and TLS.

mod addresses;
mod client;
mod contracts;
mod credentials;
mod logins;
mod rest;
mod seams;
mod server;

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;

use arriero::registry;
use arriero_core::exchange::{Exchange, Level, Log, Pattern};
use arriero_core::value::Fault;
use arriero_engine::{Engine, Environment};
use arriero_http::Server;
use arriero_model::check::{Project, analyze};
use tokio::sync::watch;

/// Running routes, whose server is on a free port of the loopback interface.
struct App {
    engine: Engine,
    log: watch::Receiver<String>,
}

struct Lines(watch::Sender<String>);

impl Log for Lines {
    fn is_enabled(&self, level: Level) -> bool {
        level >= Level::Info
    }

    fn write(&self, _: Level, _: &str, message: fmt::Arguments) {
        self.0.send_modify(|log| *log += &format!("{message}\n"));
    }
}

impl App {
    async fn start(routes: &str, properties: &[&str]) -> App {
        App::start_in(Environment::default(), routes, properties).await.unwrap()
    }

    async fn start_in(
        environment: Environment,
        routes: &str,
        properties: &[&str],
    ) -> Result<App, Fault> {
        let mut project = Project::default();
        project.add_routes("test.camel.yaml", routes);
        let defaults = ["camel.server.host=127.0.0.1", "camel.server.port=0"];
        defaults.iter().chain(properties).for_each(|property| project.set_property(property));
        let (program, diagnostics) = analyze(project, &registry());
        assert!(!diagnostics.iter().any(|found| found.is_error()), "{diagnostics:#?}");
        let (lines, log) = watch::channel(String::new());
        let engine =
            Engine::new(&program, Environment { log: Arc::new(Lines(lines)), ..environment })?;
        engine.start().await?;
        Ok(App { engine, log })
    }

    fn server(&self) -> Arc<Server> {
        self.engine.wiring().find().unwrap()
    }

    fn address(&self) -> SocketAddr {
        self.server().address().unwrap()
    }

    /// Waits for a log line.
    async fn logged(&mut self, text: &str) {
        let found = self.log.wait_for(|log| log.contains(text));
        let found = tokio::time::timeout(std::time::Duration::from_secs(20), found).await;
        assert!(found.is_ok_and(|log| log.is_ok()), "`{text}` was not logged");
    }

    /// Sends text to `direct:in`.
    async fn send(&self, body: &str) -> Exchange {
        let mut exchange = self.engine.exchange(Pattern::InOut);
        exchange.message.set_body(body);
        self.engine.send("in", &mut exchange).await;
        exchange
    }
}

/// A route from `direct:in` to one address.
fn calling(address: &str) -> String {
    format!("- from: {{ uri: 'direct:in', steps: [to: '{address}'] }}")
}

/// The body of an exchange, or the class of its failure.
fn outcome(exchange: &Exchange) -> String {
    exchange
        .fault
        .as_ref()
        .map_or_else(|| exchange.body().to_string(), |fault| fault.class().simple_name().into())
}
