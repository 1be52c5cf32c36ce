//! `arriero test`.

use std::fs;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use arriero_suite::report::{Class, Format, Report};
use arriero_suite::suite::{SUFFIX, Suite};
use arriero_suite::{
    Answers, Graded, Grader, GraderError, Replay, Roster, Schedule, Servers, worker,
};
use arriero_syntax::source::nearest;

use super::watch::{INTERVAL, Watch, absolute};
use super::{is_coloured, misuse, print, print_diagnostics};

/// The folder for each student's report, inside that of `--output`.
const REPORTS: &str = "reports";
/// Names a database server without showing its password to other users of the machine.
const URL_VARIABLE: &str = "ARRIERO_DATABASE_URL";

/// Grades route files against a suite, on a virtual clock.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arriero test routes
  arriero test routes --watch
  arriero test routes --mutate
  arriero test routes --format html --output report.html
  arriero test routes --submission examples/inicio
  arriero test routes --submissions class --output grades

Exits with 0 if every case passed, 1 if some failed or a mistake earns full marks, and 2 for bad usage or a bad suite.")]
pub(super) struct Test {
    /// A suite, or a folder with *.test.yaml files in it
    #[arg(default_value = ".")]
    suite: PathBuf,
    /// Takes the routes from this folder, in place of the suite's own
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Grades the editable files in this folder or zip, in place of the project's own
    #[arg(long, value_name = "PATH", conflicts_with = "submissions")]
    submission: Option<PathBuf>,
    /// Grades each entry of this folder or zip, such as a Moodle or Canvas export
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    /// Runs only the case with this name, or else those whose name holds it
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// How the report is written
    #[arg(long, default_value = "text")]
    format: Format,
    /// Writes the report to this file; for a class, every report and grades.csv to this folder
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Grades again after each save, until it is interrupted
    #[arg(long)]
    watch: bool,
    /// Makes plausible mistakes in the editable files, and lists those that still earn full marks
    #[arg(long, conflicts_with_all = ["submission", "submissions", "output"])]
    mutate: bool,
    /// Plays one run of a search for faults again, as its finding writes it
    #[arg(long, value_name = "FAULTS", conflicts_with_all = ["submissions", "mutate"])]
    replay: Option<Schedule>,
    /// Prints each step that a message takes in that run, and what it changed, bodies included
    #[arg(long, requires = "replay", conflicts_with = "format")]
    trace: bool,
    /// Also explains the failures of cases that are not visible
    #[arg(long)]
    show_hidden: bool,
    /// A PostgreSQL or MariaDB server to create databases on [env: ARRIERO_DATABASE_URL]
    #[arg(long, value_name = "JDBC_URL")]
    database_url: Vec<String>,
    /// How many submissions, mutants or runs with faults are played at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[arg(long, hide = true)]
    worker: bool,
}

impl Test {
    pub(super) fn execute(self) -> ExitCode {
        if self.worker {
            worker::main(&crate::registry());
            return ExitCode::SUCCESS;
        }
        if self.watch { self.keep_grading() } else { self.grade() }
    }

    fn keep_grading(&self) -> ! {
        let mut watch = Watch::default();
        watch.add(self.watched());
        loop {
            if std::io::stdout().is_terminal() {
                print("\x1b[H\x1b[2J");
            }
            self.grade();
            // Standard output holds only reports, for a program that reads them.
            eprintln!("\nWatching the files; a save grades again.");
            while watch.look(self.watched()).is_empty() {
                std::thread::sleep(3 * INTERVAL);
            }
        }
    }

    /// The files of the project and of what was handed in, but for hidden ones and the reports.
    fn watched(&self) -> Vec<PathBuf> {
        let (suite, output) = (absolute(&self.suite), self.output.as_deref().map(absolute));
        let project = if suite.is_dir() { Some(&*suite) } else { suite.parent() };
        let folders = [
            project,
            self.project.as_deref(),
            self.submission.as_deref(),
            self.submissions.as_deref(),
        ];
        let wanted = |_: &str, path: &Path| {
            !name_of(path).starts_with('.') && Some(absolute(path)) != output
        };
        let files = folders.into_iter().flatten().flat_map(|it| worker::list_files(it, &wanted));
        let handed_in = self.submission.iter().chain(&self.submissions).filter(|it| it.is_file());
        files.flatten().map(|file| file.path).chain(handed_in.cloned()).collect()
    }

    fn grade(&self) -> ExitCode {
        let passed = self.grader().and_then(|grader| match &self.submissions {
            Some(folder) => self.grade_class(&grader, folder),
            None if self.mutate => self.grade_mutants(&grader),
            None => self.grade_one(&grader),
        });
        passed.map(|passed| ExitCode::from(u8::from(!passed))).unwrap_or_else(misuse)
    }

    fn grader(&self) -> Result<Grader, GraderError> {
        let suites = self.choose_cases(self.suites()?)?;
        let handed_in = self.submission.as_ref().or(self.submissions.as_ref());
        if let Some(folder) = handed_in.filter(|path| !path.exists()) {
            return Err(format!("{} is not a folder or a file", folder.display()).into());
        }
        let mut servers = Servers::default();
        let from_environment = std::env::var(URL_VARIABLE).unwrap_or_default();
        let urls = self.database_url.iter().map(String::as_str);
        urls.chain(from_environment.split_whitespace()).try_for_each(|url| servers.add(url))?;
        for (suite, _) in &suites {
            if handed_in.is_some() && suite.editable.is_empty() {
                let path = suite.path.display();
                return Err(
                    format!("{path} has no `editable` files for a submission to replace").into()
                );
            }
            suite.databases.iter().try_for_each(|plan| servers.require(plan.dialect))?;
        }
        Ok(Grader {
            suites,
            servers,
            answers: Answers::default(),
            replay: self.replay.clone().map(|schedule| Replay { schedule, is_traced: self.trace }),
            // A class already keeps every core busy.
            search_jobs: if self.submissions.is_some() { 1 } else { self.jobs() },
            unseen: handed_in.into_iter().chain(&self.output).cloned().collect(),
        })
    }

    fn suites(&self) -> Result<Vec<Suite>, GraderError> {
        let paths = if self.suite.is_dir() {
            children(&self.suite, |path| path.to_string_lossy().ends_with(SUFFIX))?
        } else {
            vec![self.suite.clone()]
        };
        if paths.is_empty() {
            return Err(format!("there is no *{SUFFIX} file in {}", self.suite.display()).into());
        }
        let loaded = paths.iter().map(|path| {
            Suite::load(path).map_err(|(sources, errors)| print_diagnostics(&sources, &errors)).ok()
        });
        let suites: Option<Vec<_>> = loaded.collect::<Vec<_>>().into_iter().collect();
        let mut suites = suites.ok_or("the suite does not load; nothing was graded")?;
        for suite in &mut suites {
            if let Some(project) = &self.project {
                suite.use_project(project);
            }
            let outside = suite.outside_folders.iter().map(|it| suite.folder.join(&it.path));
            let mut folders = std::iter::once(suite.folder.clone()).chain(outside);
            if let Some(folder) = folders.find(|folder| !folder.is_dir()) {
                return Err(format!("{} is not a folder", folder.display()).into());
            }
        }
        Ok(suites)
    }

    fn choose_cases(&self, suites: Vec<Suite>) -> Result<Vec<(Suite, Vec<usize>)>, GraderError> {
        let wanted = self.case.as_deref().unwrap_or_default();
        let names = suites.iter().flat_map(|suite| &suite.cases).map(|case| &*case.name);
        let is_exact = self.case.is_some() && names.clone().any(|name| name == wanted);
        let is_wanted = |name: &str| if is_exact { name == wanted } else { name.contains(wanted) };
        if !names.clone().any(is_wanted) {
            let near = nearest(wanted, names).map(|name| format!("; did you mean `{name}`?"));
            return Err(format!("no case is named `{wanted}`{}", near.unwrap_or_default()).into());
        }
        let chosen = suites.into_iter().map(|suite| {
            let cases = (0..suite.cases.len()).filter(|&at| is_wanted(&suite.cases[at].name));
            let cases: Vec<_> = cases.collect();
            (suite, cases)
        });
        Ok(chosen.filter(|(_, cases)| !cases.is_empty()).collect())
    }

    fn grade_one(&self, grader: &Grader) -> Result<bool, GraderError> {
        let suites = &grader.grade(self.submission.as_deref())?;
        let student = &self.submission.as_deref().map(name_of).unwrap_or_default();
        let report = Report { student, suites, shows_hidden: self.show_hidden };
        if let Some(schedule) = &self.replay
            && report.passed()
            && !suites.iter().any(Graded::had_faults)
        {
            let why = "its case needs `faults`, and its lines may have moved";
            return Err(format!(
                "no run came to `{schedule}`: {why}; search again without --replay"
            )
            .into());
        }
        let format = match &self.output {
            Some(file) => write(file, &report.render(self.format, false)).map(|()| Format::Text)?,
            None => self.format,
        };
        print(&report.render(format, is_coloured(&std::io::stdout())));
        Ok(report.passed())
    }

    fn grade_mutants(&self, grader: &Grader) -> Result<bool, GraderError> {
        if !matches!(self.format, Format::Text | Format::Json) {
            return Err("--mutate writes only text and json".into());
        }
        let report = grader.mutate(self.jobs(), show_progress)?;
        print(&match self.format {
            Format::Json => report.json(),
            _ => report.text(is_coloured(&std::io::stdout())),
        });
        Ok(report.passed())
    }

    fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    fn grade_class(&self, grader: &Grader, folder: &Path) -> Result<bool, GraderError> {
        if matches!((self.format, &self.output), (Format::Junit | Format::Gradescope, None)) {
            return Err(
                "this format takes a file for each student: name a folder with --output".into()
            );
        }
        let roster = Roster::read(folder, self.output.as_deref(), &grader.suites[0].0)
            .map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
        let submissions = &roster.students;
        if submissions.is_empty() {
            return Err(format!("{} has no submissions in it", folder.display()).into());
        }
        let done = AtomicUsize::new(0);
        let rows = grader.grade_all(submissions, self.jobs(), |student, suites| {
            let report = Report { student: &student.name, suites, shows_hidden: self.show_hidden };
            if let Some(folder) = &self.output {
                let name = format!("{}.{}", report.student, self.format.extension());
                write(&folder.join(REPORTS).join(name), &report.render(self.format, false))?;
            }
            show_progress(done.fetch_add(1, Ordering::Relaxed) + 1, submissions.len());
            Ok(report.row())
        })?;
        let cases = grader.suites.iter();
        let names: Vec<_> = grader.suites.iter().map(|(suite, _)| &*suite.name).collect();
        let class = Class::new(
            names.join(", "),
            grader.suites[0].0.language,
            cases.flat_map(|(suite, at)| at.iter().map(|&at| &suite.cases[at])),
            rows,
        );
        if let Some(folder) = &self.output {
            // Excel reads accents right only after a byte order mark.
            write(&folder.join("grades.csv"), &format!("\u{feff}{}", class.csv()))?;
            if self.format == Format::Html {
                write(&folder.join("index.html"), &class.html(Some(REPORTS)))?;
            }
        }
        print(&match (self.format, &self.output) {
            (Format::Csv, None) => class.csv(),
            (Format::Json, None) => class.json(),
            (Format::Html, None) => class.html(None),
            _ => class.text(is_coloured(&std::io::stdout())),
        });
        Ok(class.passed())
    }
}

/// What is directly inside a folder and is `wanted`, in order.
fn children(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, GraderError> {
    let paths = fs::read_dir(folder).and_then(|items| items.map(|item| Ok(item?.path())).collect());
    let mut paths: Vec<_> =
        paths.map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    paths.retain(|path: &PathBuf| wanted(path));
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn write(file: &Path, text: &str) -> Result<(), GraderError> {
    let written =
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", file.display()))?)
}

/// Draws a bar on a terminal, and wipes it at the end.
fn show_progress(done: usize, all: usize) {
    const WIDTH: usize = 40;
    if std::io::stderr().is_terminal() {
        let bar = format!("{:░<WIDTH$} {done}/{all}", "█".repeat(done * WIDTH / all));
        eprint!("\r\x1b[K{}", if done < all { &bar } else { "" });
    }
}
