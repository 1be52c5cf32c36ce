//! `arriero run`.

use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::sync::Arc;

use arriero_core::exchange::{Level, Log, TracingLog};
use arriero_core::options::StubPattern;
use arriero_core::workers;
use arriero_engine::{Engine, Environment, Tracer, log_differences};
use arriero_lang::budget;
use arriero_model::check::Program;
use arriero_runtime::console;
use arriero_runtime::console::{STDERR, STDOUT};

use super::application::{Application, first_error};
use super::{dev, is_coloured, logging, queue_diagnostics, signals};
use crate::components::registry;

/// The exit status when the shutdown timeout cut off work in flight.
const EXIT_CUT_OFF: u8 = 3;
/// What `--observe` sets, unless the application does.
const OBSERVE_DEFAULTS: [(&str, &str); 6] = [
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
pub(super) struct Run {
    #[command(flatten)]
    application: Application,
    /// The HTTP port; 0 picks a free one [default: 8080]
    #[arg(long)]
    port: Option<u16>,
    /// Serves health checks, Prometheus metrics and what `arriero get` shows, under /observe
    #[arg(long, overrides_with = "observe")]
    observe: bool,
    /// The port of health checks and metrics, which may equal --port [default: 9876]
    #[arg(long, value_name = "PORT")]
    management_port: Option<u16>,
    /// Reloads the routes after each save, and logs where Camel would give another result
    #[arg(long, visible_alias = "reload")]
    dev: bool,
    /// Prints each step that a message takes, and what it changed, bodies included
    #[arg(long, value_name = "DETAIL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "full")]
    trace: Option<TraceDetail>,
    /// Puts in-memory queues in place of components or endpoints: kafka, kafka:orders, or all
    #[arg(long, value_delimiter = ',', value_name = "PATTERNS")]
    #[arg(value_parser = |text: &str| StubPattern::parse(text, &registry()))]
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
    /// The lowest level that is logged: trace, debug, info, warn, error or off [default: info]
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    logging_level: Option<Level>,
    /// Logs each line as a JSON object, in the Elastic Common Schema
    #[arg(long)]
    logging_json: bool,
    /// Has no effect: Camel downloads this dependency, and arriero needs none
    #[arg(long, visible_alias = "dependency", value_name = "G:A:V")]
    dep: Vec<String>,
}

/// How much `--trace` prints.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TraceDetail {
    /// Every step, and what it changed
    Full,
    /// Only decisions, calls to other systems, failures and waits
    Brief,
}

fn level(name: &str) -> Result<Level, &'static str> {
    Level::named(name).ok_or("write trace, debug, info, warn, error or off")
}

impl Run {
    pub(super) fn execute(self) -> ExitCode {
        logging::install(self.logging_level, self.logging_json);
        let application = self.application();
        let served = if self.dev { self.develop(&application) } else { self.serve(&application) };
        let status = match served {
            Ok(true) => ExitCode::SUCCESS,
            Ok(false) => ExitCode::from(EXIT_CUT_OFF),
            Err(error) => {
                STDOUT.flush();
                // Scripts written for Camel look for either phrase, and show only the line that has it.
                STDERR.queue(format!("ERROR Error starting the routes: {error:#}\n").as_bytes());
                ExitCode::FAILURE
            }
        };
        console::close();
        status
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
        application.defaults = if self.observe { &OBSERVE_DEFAULTS } else { &[] };
        application
    }

    fn environment(&self, program: &Program) -> Environment {
        super::log_filter::set(self.logging_level, Some(program));
        let colour = is_coloured(&std::io::stdout());
        let tracer =
            |detail| Arc::new(Tracer::new(program, detail == TraceDetail::Brief, colour)) as _;
        let is_watched = self.dev || self.trace.is_some();
        let differences =
            is_watched.then(|| log_differences(program.sources.clone(), Arc::new(TracingLog)));
        Environment { observer: self.trace.map(tracer), differences, ..Environment::default() }
    }

    fn develop(&self, application: &Application) -> RunResult {
        on_runtime(async {
            Ok(dev::serve(application, |program| self.environment(program), signals::listen()?)
                .await)
        })
    }

    fn serve(&self, application: &Application) -> RunResult {
        let (program, diagnostics) = Application::analyze_to_run(application.read());
        queue_diagnostics(&program.sources, &diagnostics);
        if let Some((error, count)) = first_error(&program.sources, &diagnostics) {
            let count = match count {
                1 => "1 error".to_owned(),
                _ => format!("the first of {count} errors"),
            };
            return Err(format!("{error} ({count}; nothing was started)").into());
        }
        on_runtime(async {
            let signalled = signals::listen()?;
            let engine = Engine::new(&program, self.environment(&program))?;
            drop(program);
            let Some(started) = signalled.run_until_cancelled(engine.start_cancellable()).await
            else {
                let line = format_args!("Stopped by a signal before the routes had started");
                TracingLog.write(Level::Info, "arriero", line);
                return Ok(true);
            };
            started?;
            tokio::select! {
                () = signalled.cancelled() => {}
                () = engine.limit_reached() => {}
            }
            Ok(engine.stop().await)
        })
    }
}

/// Whether the routes stopped with nothing cut off, or why they did not start.
type RunResult = Result<bool, Box<dyn std::error::Error>>;

fn on_runtime(routes: impl Future<Output = RunResult>) -> RunResult {
    // It ends with the process. A blocking call that was cut off must not be waited for, and a
    // signal must still be heard while the last lines are written.
    let runtime = ManuallyDrop::new(workers::start()?);
    budget::on_long_evaluation(workers::share_tasks);
    runtime.block_on(routes)
}
