//! `arriero lint`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use arriero_lint::{
    COMPACT_NOTATION, Format, Linted, Options, Rule, discover, fixed_files, lint_all,
};
use arriero_syntax::source::{Problem, Severity, Sources, nearest};

use super::{is_coloured, misuse, print, print_diagnostics};
use crate::components::registry;

/// How often `--fix` goes over the files, since one fix can bring the next mistake to light.
const MAX_FIX_ROUNDS: usize = 8;

/// Finds mistakes in route files, without running them.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arriero lint\n  arriero lint routes --deny warnings --format github\n  arriero lint --explain shadowed-when\n\nExit status: 0 with no errors, 1 with errors, 2 on bad usage."
)]
pub(super) struct Lint {
    /// Route files, or folders to search; the route files of one folder are one application
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to write the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Fails on warnings too
    #[arg(long, value_parser = ["warnings"], value_name = "warnings")]
    deny: Option<String>,
    /// Also reports what Camel accepts and `arriero run` does not
    #[arg(long)]
    runnable: bool,
    /// Rewrites the files to fix the mistakes that have only one possible fix
    #[arg(long)]
    fix: bool,
    /// Also reports the short forms that Camel 4.23 deprecates; with --fix, writes them out
    #[arg(long)]
    canonical: bool,
    /// Sets a property, as for `run`
    #[arg(long, visible_alias = "property", value_name = "KEY=VALUE", value_parser = assignment)]
    prop: Vec<String>,
    /// The config file [default: the nearest .arriero-lint.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Describes a rule, or with no name lists them all
    #[arg(long, value_name = "RULE", num_args = 0..=1, default_missing_value = "")]
    explain: Option<String>,
}

fn assignment(text: &str) -> Result<String, &'static str> {
    text.contains('=').then(|| text.to_owned()).ok_or("write `key=value`")
}

impl Lint {
    pub(super) fn execute(self) -> ExitCode {
        let outcome = match &self.explain {
            Some(name) => explain(name).map(|()| ExitCode::SUCCESS),
            None => self.lint(),
        };
        outcome.unwrap_or_else(misuse)
    }

    fn lint(&self) -> Result<ExitCode, Box<dyn Error>> {
        let options = self.options()?;
        let applications = discover(&self.paths, &options)?;
        let mut linted = lint_all(&applications, &options, &registry());
        let mut fixed = 0;
        let fix_rounds = if self.fix { MAX_FIX_ROUNDS } else { 0 };
        for _ in 0..fix_rounds {
            match write_fixes(&linted)? {
                0 => break,
                count => fixed += count,
            }
            linted = lint_all(&applications, &options, &registry());
        }
        print(&self.format.write(&linted, is_coloured(&std::io::stdout())));

        let findings = || linted.iter().flat_map(|linted| &linted.findings);
        let count = |severity| findings().filter(|finding| finding.severity == severity).count();
        let errors = count(Severity::Error);
        let warnings = count(Severity::Warning);
        if self.format == Format::Text {
            let files = linted.iter().map(|linted| linted.files).sum();
            let fixed = if self.fix {
                format!("; {} fixed", counted(fixed, "mistake"))
            } else {
                String::new()
            };
            let errors = counted(errors, "error");
            let warnings = counted(warnings, "warning");
            let unread = match findings().filter(|it| it.problem == Problem::UnreadFile).count() {
                0 => String::new(),
                count => format!("; {} not read", counted(count, "file")),
            };
            eprintln!("{errors} and {warnings} in {}{unread}{fixed}", counted(files, "route file"));
        }
        let fails = errors > 0 || (warnings > 0 && self.deny.is_some());
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn options(&self) -> Result<Options, Box<dyn Error>> {
        let mut options = read_options(self.config.clone())?;
        options.is_runnable = self.runnable;
        if self.canonical {
            options.levels.insert(COMPACT_NOTATION.name, Some(Severity::Warning));
        }
        options.properties = self.prop.clone();
        Ok(options)
    }
}

/// Reads a config file, or else the nearest one, and prints its errors.
pub(super) fn read_options(config: Option<PathBuf>) -> Result<Options, Box<dyn Error>> {
    let here = std::env::current_dir()?;
    let Some(path) = config.or_else(|| Options::nearest_file(&here)) else {
        return Ok(Options::default());
    };
    let mut sources = Sources::default();
    Options::read(path.strip_prefix(&here).unwrap_or(&path), &mut sources).map_err(|errors| {
        print_diagnostics(&sources, &errors);
        "the config file cannot be used".into()
    })
}

fn explain(name: &str) -> Result<(), Box<dyn Error>> {
    let row = |rule: &Rule| format!("{:<24}{:<9}{}\n", rule.name, rule.level_name(), rule.what);
    let text = match (Rule::named(name), nearest(name, Rule::all().map(|rule| rule.name))) {
        _ if name.is_empty() => Rule::all().map(row).collect(),
        (Some(rule), _) => rule.explanation(),
        (_, Some(near)) => Err(format!("there is no rule `{name}`; did you mean `{near}`?"))?,
        _ => Err(format!("there is no rule `{name}`; `--explain` alone lists them"))?,
    };
    print(&text);
    Ok(())
}

/// Writes the fixed files, and says how many fixes they hold.
fn write_fixes(linted: &[Linted]) -> Result<usize, String> {
    let mut total = 0;
    for (path, text, count) in linted.iter().flat_map(fixed_files) {
        replace(path, &text)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        total += count;
    }
    Ok(total)
}

/// Replaces a file's text all at once, keeping its permissions and its byte order mark.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    const BOM: &str = "\u{feff}";
    let path = path.canonicalize()?;
    let mark = if std::fs::read(&path)?.starts_with(BOM.as_bytes()) { BOM } else { "" };
    let temporary = path.with_added_extension("arriero-fix");
    std::fs::write(&temporary, [mark, text].concat())?;
    std::fs::set_permissions(&temporary, path.metadata()?.permissions())?;
    std::fs::rename(temporary, path)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
