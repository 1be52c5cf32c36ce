//! `arriero run`.

use std::process::ExitCode;
use std::sync::Arc;

use super::application::{Application, first_error};
use super::{dev, is_coloured, logging, print_diagnostics};
use crate::check::Program;
use crate::engine::{Engine, Environment, Tracer};
use crate::exchange::Level;
use crate::options::StubPattern;

/// The exit status when the shutdown timeout cut off work in flight.
const CUT_OFF: u8 = 3;
/// What `--observe` sets, unless the application does.
const OBSERVED: [(&str, &str); 6] = [
    ("camel.management.enabled", "true"),
    ("camel.management.port", "9876"),
    ("camel.management.healthCheckEnabled", "true"),
    ("camel.management.metricsEnabled", "true"),
    ("camel.health.exposureLevel", "full"),
    ("camel.metrics.enabled", "true"),
];

/// Runs route files, as `camel run` does.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arriero run routes\n  arriero run routes --dev --trace\n  arriero run hello.camel.yaml --prop=name=Ana --max-messages=1"
)]
pub struct Run {
    #[command(flatten)]
    application: Application,
    /// The HTTP port; 0 picks a free one [default: 8080]
    #[arg(long)]
    port: Option<u16>,
    /// Serves health checks and Prometheus metrics under /observe
    #[arg(long, overrides_with = "observe")]
    observe: bool,
    /// Their port, which may be that of --port [default: 9876]
    #[arg(long, value_name = "PORT")]
    management_port: Option<u16>,
    /// Reloads the routes after each save
    #[arg(long, visible_alias = "reload")]
    dev: bool,
    /// Prints each step that a message takes, and what it changed, bodies included
    #[arg(long)]
    trace: bool,
    /// Puts in-memory queues in place of components or endpoints: kafka, kafka:orders, or all
    #[arg(long, value_delimiter = ',', value_name = "PATTERNS")]
    stub: Vec<StubPattern>,
    /// Stops after this many seconds
    #[arg(long, value_name = "N")]
    max_seconds: Option<u32>,
    /// Stops after this many messages
    #[arg(long, value_name = "N")]
    max_messages: Option<u32>,
    /// Stops after this many seconds with no message
    #[arg(long, value_name = "N")]
    max_idle_seconds: Option<u32>,
    /// The least level that is logged: trace, debug, info, warn, error or off
    #[arg(long, default_value = "info", value_name = "LEVEL", value_parser = level)]
    logging_level: Level,
    /// Logs each line as a JSON object, in the Elastic Common Schema
    #[arg(long)]
    logging_json: bool,
    /// Accepted for Camel's sake; there is nothing to download
    #[arg(long, visible_alias = "dependency", value_name = "G:A:V")]
    dep: Vec<String>,
}

fn level(name: &str) -> Result<Level, &'static str> {
    Level::named(name).ok_or("write trace, debug, info, warn, error or off")
}

impl Run {
    pub fn execute(self) -> ExitCode {
        logging::install(self.logging_level, self.logging_json);
        let application = self.application();
        let served = if self.dev { self.develop(&application) } else { self.serve(&application) };
        let status = |is_whole| if is_whole { ExitCode::SUCCESS } else { ExitCode::from(CUT_OFF) };
        served.map(status).unwrap_or_else(|error| {
            // Scripts written for Camel look for either phrase, and show only the line that has it.
            eprintln!("ERROR Error starting the routes: {error:#}");
            ExitCode::FAILURE
        })
    }

    fn application(&self) -> Application {
        let flags = [
            ("camel.server.port", self.port.map(u32::from)),
            ("camel.management.port", self.management_port.map(u32::from)),
            ("camel.main.durationMaxSeconds", self.max_seconds),
            ("camel.main.durationMaxMessages", self.max_messages),
            ("camel.main.durationMaxIdleSeconds", self.max_idle_seconds),
        ];
        let flags = flags.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        let mut application = self.application.clone();
        application.prop.extend(flags);
        application.stubbed.clone_from(&self.stub);
        application.defaults = if self.observe { &OBSERVED } else { &[] };
        application
    }

    fn environment(&self, program: &Program) -> Environment {
        let tracer = || Arc::new(Tracer::new(program, is_coloured(&std::io::stdout()))) as _;
        Environment { observer: self.trace.then(tracer), ..Environment::default() }
    }

    fn develop(&self, application: &Application) -> Outcome {
        on_runtime(async {
            Ok(dev::serve(application, |program| self.environment(program), signalled()?).await)
        })
    }

    fn serve(&self, application: &Application) -> Outcome {
        let (program, diagnostics) = Application::analyze(application.read());
        print_diagnostics(&program.sources, &diagnostics);
        if let Some((error, count)) = first_error(&program.sources, &diagnostics) {
            let count = match count {
                1 => "1 error".to_owned(),
                _ => format!("the first of {count} errors"),
            };
            return Err(format!("{error} ({count}; nothing was started)").into());
        }
        on_runtime(async {
            let signalled = signalled()?;
            let engine = Engine::new(&program, self.environment(&program))?;
            drop(program);
            engine.start().await?;
            tokio::select! {
                () = signalled => {}
                () = engine.limit_reached() => {}
            }
            Ok(engine.stop().await)
        })
    }
}

/// Whether the routes stopped with nothing cut off, or why they did not start.
type Outcome = Result<bool, Box<dyn std::error::Error>>;

fn on_runtime(routes: impl Future<Output = Outcome>) -> Outcome {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.enable_all().thread_name("worker").build()?;
    let outcome = runtime.block_on(routes);
    // A blocking call that was cut off must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

/// Waits for SIGTERM or SIGINT. The handlers are in place on return, as PID 1 needs them to be.
#[cfg(unix)]
fn signalled() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Waits for Ctrl-C.
#[cfg(windows)]
fn signalled() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
