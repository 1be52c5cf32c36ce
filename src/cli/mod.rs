//! The command line.

mod application;
mod camel;
mod completions;
mod dev;
mod eval;
mod get;
mod graph;
mod init;
mod lint;
mod log_filter;
mod logging;
mod lsp;
mod reload;
mod run;
mod signals;
mod test;
mod watch;

use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use arriero_runtime::console::STDERR;
use arriero_syntax::source::{Diagnostic, Sources};
use clap::{CommandFactory, Parser, Subcommand};

/// The exit status for a command line that cannot be followed, as clap and Camel give it.
const USAGE: u8 = 2;

/// Why [`print`] has lost some text, if it has.
static LOST_OUTPUT: OnceLock<std::io::Error> = OnceLock::new();

/// Runs, grades and lints Apache Camel YAML routes, with no JVM.
#[derive(Parser)]
#[command(name = "arriero", version)]
#[command(after_help = "Examples:
  arriero init shop
  arriero run shop --dev
  arriero test shop
  arriero lint shop")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Test(test::Test),
    Lint(lint::Lint),
    Get(get::Get),
    Eval(eval::Eval),
    Graph(graph::Graph),
    Init(init::Init),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

/// Does what the process's arguments say.
pub fn main() -> ExitCode {
    let status = execute();
    match LOST_OUTPUT.get() {
        Some(error) => misuse(format_args!("cannot write to standard output: {error}")),
        None => status,
    }
}

fn execute() -> ExitCode {
    let mut words = std::env::args_os();
    let program = words.next().unwrap_or_default();
    let mut arguments = words.collect();
    if camel::is_camel(&program) {
        arguments = match camel::translate(arguments, Command::has_subcommand) {
            Ok(camel::Request::Arguments(ours)) => ours,
            Ok(camel::Request::Version) => {
                print(&(camel::version() + "\n"));
                return ExitCode::SUCCESS;
            }
            Err(refusal) => {
                eprintln!("ERROR: {refusal}");
                return ExitCode::from(USAGE);
            }
        };
    }
    let arguments = match Arguments::try_parse_from([program].into_iter().chain(arguments)) {
        Ok(arguments) => arguments,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            note_loss(help.print().and_then(|()| std::io::stdout().flush()));
            return ExitCode::SUCCESS;
        }
    };
    match arguments.command {
        Command::Run(run) => run.execute(),
        Command::Test(test) => test.execute(),
        Command::Lint(lint) => lint.execute(),
        Command::Get(get) => get.execute(),
        Command::Eval(eval) => eval.execute(),
        Command::Graph(graph) => graph.execute(),
        Command::Init(init) => init.execute(),
        Command::Lsp(lsp) => lsp.execute(),
        Command::Completions(completions) => completions.execute(Arguments::command()),
    }
}

/// Whether to use colour on a stream: only on a terminal, and never under `NO_COLOR`.
fn is_coloured(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Says why a command could not do its job.
fn fail(error: impl std::fmt::Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// Says why a command line, or what it names, cannot be used.
fn misuse(error: impl std::fmt::Display) -> ExitCode {
    fail(error);
    ExitCode::from(USAGE)
}

/// Writes to standard output. If that fails, so does the command, once it has ended.
fn print(text: &str) {
    let mut stdout = std::io::stdout().lock();
    note_loss(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
}

/// A closed pipe is no loss: its reader, such as `head`, has all that it wanted.
fn note_loss(written: std::io::Result<()>) {
    if let Err(error) = written
        && error.kind() != ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.set(error).ok();
    }
}

/// Writes diagnostics to standard error.
fn print_diagnostics(sources: &Sources, diagnostics: &[Diagnostic]) {
    std::io::stderr().write_all(render_diagnostics(sources, diagnostics).as_bytes()).ok();
}

/// Writes diagnostics to standard error for `run`, which goes on even if nobody reads them.
fn queue_diagnostics(sources: &Sources, diagnostics: &[Diagnostic]) {
    if !diagnostics.is_empty() {
        STDERR.queue(render_diagnostics(sources, diagnostics).as_bytes());
        STDERR.flush();
    }
}

/// Diagnostics with their excerpts, and then the list of what needs a JVM.
fn render_diagnostics(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let colour = is_coloured(&std::io::stderr());
    let others = diagnostics.iter().filter(|it| it.jvm_part().is_none());
    let others = others.map(|diagnostic| sources.render(diagnostic, colour));
    let texts = others.chain(sources.render_jvm_parts(diagnostics, colour));
    texts.map(|text| text + "\n\n").collect()
}
