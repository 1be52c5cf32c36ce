//! `arriero run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{logging, print_diagnostics};
use crate::check::{Program, Project, analyze};
use crate::engine::{Engine, Environment};
use crate::exchange::Level;
use crate::source::{Diagnostic, Sources, Span};

/// The exit status when the shutdown timeout cut off work in flight.
const CUT_OFF: u8 = 3;

/// Runs route files, as `camel run` does.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arriero run routes\n  arriero run hello.camel.yaml --prop=name=Ana --max-messages=1"
)]
pub struct Run {
    /// Route files, properties files, or folders of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// The HTTP port; 0 picks a free one [default: 8080]
    #[arg(long)]
    port: Option<u16>,
    /// Sets a property
    #[arg(long, visible_alias = "property", value_name = "KEY=VALUE")]
    prop: Vec<String>,
    /// More properties files, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "FILES")]
    properties: Vec<PathBuf>,
    /// Also reads application-<PROFILE>.properties
    #[arg(long, default_value = "dev")]
    profile: String,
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
    /// Accepted for Camel's sake; there is nothing to download
    #[arg(long, visible_alias = "dependency", value_name = "G:A:V")]
    dep: Vec<String>,
}

fn level(name: &str) -> Result<Level, &'static str> {
    Level::named(name).ok_or("write trace, debug, info, warn, error or off")
}

impl Run {
    pub fn execute(self) -> ExitCode {
        logging::install(self.logging_level);
        let (program, mut diagnostics) = analyze(self.project());
        if program.routes.is_empty() && diagnostics.is_empty() {
            let error = Diagnostic::error("no-routes", Span::NONE, "there are no routes to run");
            diagnostics.push(
                error.help(
                    "name a route file, or a folder with `*.camel.yaml` files directly in it",
                ),
            );
        }
        print_diagnostics(&program.sources, &diagnostics);
        let served = match refusal(&program.sources, &diagnostics) {
            None => serve(program),
            Some(refusal) => Err(refusal.into()),
        };
        served.unwrap_or_else(|error| {
            // Scripts written for Camel look for either phrase, and show only the line that has it.
            eprintln!("ERROR Error starting the routes: {error:#}");
            ExitCode::FAILURE
        })
    }

    fn project(&self) -> Project {
        let mut project = Project::default();
        project.properties.environment = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect();
        if !self.paths.iter().any(|path| path.is_dir()) {
            project.add_application_properties(Path::new("."), &self.profile);
        }
        for path in &self.paths {
            project.add_path(path, &self.profile);
        }
        self.properties.iter().for_each(|path| project.add_properties(path));
        let flags = [
            ("camel.server.port", self.port.map(u32::from)),
            ("camel.main.durationMaxSeconds", self.max_seconds),
            ("camel.main.durationMaxMessages", self.max_messages),
            ("camel.main.durationMaxIdleSeconds", self.max_idle_seconds),
        ];
        let flags = flags.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        self.prop
            .iter()
            .cloned()
            .chain(flags)
            .for_each(|assignment| project.set_property(&assignment));
        project
    }
}

/// One line that says why nothing starts, if any of `diagnostics` is an error.
fn refusal(sources: &Sources, diagnostics: &[Diagnostic]) -> Option<String> {
    let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let Diagnostic { span, message, .. } = errors.next()?;
    let place = sources.get(span.file).map(|_| format!("{}: ", sources.place(*span)));
    let count = match errors.count() {
        0 => "1 error".to_owned(),
        others => format!("the first of {} errors", others + 1),
    };
    Some(format!("{}{message} ({count}; nothing was started)", place.unwrap_or_default()))
}

fn serve(program: Program) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.enable_all().thread_name("worker").build()?;
    let outcome = runtime.block_on(async {
        let signalled = signalled()?;
        let engine = Engine::new(&program, Environment::default())?;
        drop(program);
        engine.start().await?;
        tokio::select! {
            () = signalled => {}
            () = engine.limit_reached() => {}
        }
        Ok(if engine.stop().await { ExitCode::SUCCESS } else { ExitCode::from(CUT_OFF) })
    });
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
