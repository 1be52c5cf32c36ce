//! A `*.test.yaml` file, loaded. `docs/suites.md` describes the format.

mod change;
mod compared;
mod data;
mod delimiter;
mod exceptions;
mod faults;
mod glob;
mod inputs;
mod memory_servers;
mod merge;
mod pattern;
mod read_pattern;
mod scenario;
mod services;
mod step;
mod stub;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arriero_core::difference::Difference;
use arriero_core::endpoint::Dialect;
use arriero_core::options::{Config, Loader, Millis, Settings};
use arriero_core::value::Class;
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, FileId, Files, Problem, Report, Sources, Span, Text};
use arriero_syntax::yaml;
use arriero_syntax::yaml::Node;
pub use change::{Change, Command, Host};
pub use compared::Compared;
use ecow::EcoString;
pub use faults::{FaultKind, FaultPlan};
pub use glob::Glob;
pub(crate) use inputs::Boundaries;
pub use inputs::Input;
pub use memory_servers::{RecordOptions, ServerKind, ServerPlan};
pub use pattern::Pattern;
pub(crate) use pattern::parsed;
pub use scenario::Scenario;
pub(crate) use scenario::Trial;
pub use services::OutsideFolder;
pub use step::{Action, Check, Step, Subject, Target};
pub use stub::{Message, Stub, StubError, StubReply};

use self::data::{entries, map, pairs, table_rows};
use crate::Language;

/// How the name of a suite's file ends.
pub const SUFFIX: &str = ".test.yaml";

/// A project, and the cases that it must pass.
#[derive(Debug)]
pub struct Suite {
    pub name: EcoString,
    /// The language of the report's own words.
    pub language: Language,
    pub path: PathBuf,
    /// Whether a case fails when a message meets a difference from Camel.
    pub is_portable: bool,
    /// The differences that fail no case all the same.
    pub tolerated: Vec<&'static Difference>,
    /// The project: the folder that the suite is in, unless `--project` names another.
    pub folder: PathBuf,
    /// Each service's host name, and its folder in the project.
    pub services: Vec<(EcoString, PathBuf)>,
    pub outside_folders: Vec<OutsideFolder>,
    /// The files that come from the submission.
    pub editable: Vec<Glob>,
    /// What `editable` becomes once `--project` names another folder, if that differs.
    editable_with_project: Option<Vec<Glob>>,
    /// Each matches the lower-case paths, after a `/`, inside one of the folders of `prefer`.
    pub preferred_folders: Vec<Glob>,
    pub properties: Vec<(Text, Text)>,
    pub environment: Vec<(Text, Text)>,
    /// The application's own exception classes.
    pub exceptions: Vec<Class>,
    /// The unsupported keys and properties that the routes are tested without.
    pub without: Vec<Glob>,
    pub databases: Vec<DatabasePlan>,
    pub servers: Vec<ServerPlan>,
    pub stubs: Vec<Stub>,
    pub limits: Limits,
    pub cases: Vec<Case>,
    /// The mistakes that `--mutate` need not see caught: each key of `excuses`, and its pattern.
    pub excuses: Vec<(Text, Glob)>,
    /// The files that it reads with `$file`, which are as secret as it is.
    pub data_files: Vec<PathBuf>,
    pub sources: Sources,
}

/// What stands behind one data-source bean.
#[derive(Debug)]
pub struct DatabasePlan {
    pub bean: EcoString,
    pub dialect: Dialect,
    pub setup: Option<Text>,
}

/// One mark.
#[derive(Debug)]
pub struct Case {
    pub name: Text,
    /// For a row of a `table`, the name as it is written and the row's number, which tell no input.
    pub masked_name: Option<String>,
    pub points: f64,
    pub visibility: Visibility,
    pub stubs: Vec<Stub>,
    pub steps: Vec<Step>,
    pub faults: Option<FaultPlan>,
    /// All that it plays. `stubs`, `steps` and `faults` are those of the first, with its first inputs.
    pub scenarios: Vec<Scenario>,
}

choices! {
    /// When a student may see the details of a case. The names are Gradescope's.
    pub enum Visibility {
        Visible = "visible",
        Hidden = "hidden",
        AfterDueDate = "after_due_date",
        AfterPublished = "after_published",
    }
}

choices! {
    enum Engine {
        Sqlite = "sqlite",
        Postgres = "postgres",
        Mariadb = "mariadb",
    }
}

options! {
    /// What one case may use.
    pub struct Limits {
        /// Steps of routes.
        "steps" => steps: u64 = "100000",
        /// Processor time. Virtual waits cost none.
        "time" => time: Millis = "1s",
        /// Processor time for each of the two rounds of a search for `faults`.
        "search" => search: Millis = "1m",
        /// Memory, in megabytes.
        "memory" => megabytes: u32 = "100",
        /// Files and SQLite databases, in megabytes, with the project's own.
        "disk" => disk_megabytes: u32 = "100",
    }
}

impl Limits {
    /// The time for a case after `overruns` others have used theirs up. It shrinks to a tenth, so
    /// that a submission which always loops cannot hold up the class.
    pub fn time_after(&self, overruns: u32) -> Duration {
        self.time.duration() / 4u32.saturating_pow(overruns).min(10)
    }
}

impl Suite {
    /// Loads a suite, or returns all of its errors and the text that they point into.
    pub fn load(path: &Path) -> Result<Suite, (Sources, Vec<Diagnostic>)> {
        let mut sources = Sources::default();
        let file = sources.read(path).map_err(|error| (Sources::default(), vec![error]))?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let working_dir = folder.unwrap_or(Path::new(".")).into();
        Suite::parse(sources, file, Files { working_dir, ..Files::default() })
    }

    /// The same for a file that has been read, whose project is the working directory of `files`.
    pub fn parse(
        sources: Sources,
        file: FileId,
        files: Files,
    ) -> Result<Suite, (Sources, Vec<Diagnostic>)> {
        let (report, config) = (Report::default(), Config { files, ..Config::default() });
        let (loader, path) = (Loader { config: &config, report: &report }, &sources[file].path);
        let suite = report.ok(yaml::parse(file, &sources[file].text)).and_then(|mut root| {
            yaml::warn_of_curly_quotes(&root, &report);
            merge::apply_merge_keys(&mut root, &report);
            if matches!(root.kind, yaml::Kind::Empty) {
                root.kind = yaml::Kind::Map(vec![]);
            }
            map(loader, &Text::new("suite", Span::new(file, 0..0)), root, |settings| {
                Suite::read(path, settings)
            })
        });
        match (suite, report.finish()) {
            (Some(suite), errors) if errors.is_empty() => Ok(Suite { sources, ..suite }),
            (_, errors) => {
                let errors = errors.into_iter().map(|it| sources.blame_lookalikes(it)).collect();
                Err((sources, errors))
            }
        }
    }

    /// Takes the routes from this folder.
    pub fn use_project(&mut self, folder: &Path) {
        if folder != self.folder {
            self.folder = folder.into();
            if let Some(editable) = self.editable_with_project.take() {
                self.editable = editable;
            }
        }
    }

    /// Whether a file, by its path in the project, comes from the submission.
    pub fn is_editable(&self, name: &str) -> bool {
        self.editable.iter().any(|glob| glob.matches(name))
    }

    /// The patterns of its own stubs and of those of every case.
    pub(crate) fn stub_patterns(&self) -> impl Iterator<Item = &Glob> {
        let stubs = self.cases.iter().flat_map(|case| &case.stubs).chain(&self.stubs);
        let changing = self.cases.iter().flat_map(Case::changing_stubs);
        stubs.map(|it| &it.endpoint).chain(changing)
    }

    fn read(path: &Path, settings: &mut Settings) -> Option<Suite> {
        let loader = settings.loader;
        let name = settings.option::<Option<EcoString>>("name", None).flatten();
        let language = settings.option("language", Some("en"));
        let is_portable = settings.option("portable", Some("false")) == Some(true);
        let limits = settings
            .entry("limits")
            .unwrap_or_else(|| (settings.owner.clone(), Node::map(Span::NONE, vec![])));
        let (services, outside_folders) = services::read_services(settings);
        let preferred = settings.list("prefer");
        let preferred = preferred.iter().filter_map(|node| loader.text("prefer", node));
        let preferred =
            preferred.map(|name| format!("/{}/", name.trim_matches('/').to_lowercase()));
        let mut editable = read_paths(settings, "editable");
        let mut editable_with_project = None;
        if settings.has("editableWithoutProject") {
            editable_with_project = Some(editable);
            editable = read_paths(settings, "editableWithoutProject");
        }
        let databases = entries(settings, "databases").into_iter();
        let mut suite = Suite {
            name: name.unwrap_or_else(|| path.to_string_lossy().as_ref().into()),
            language: language.unwrap_or(Language::English),
            is_portable,
            tolerated: read_tolerated(settings),
            path: path.into(),
            folder: loader.config.files.working_dir.clone(),
            services,
            outside_folders,
            editable,
            editable_with_project,
            preferred_folders: preferred.map(|name| Glob::anywhere(&name)).collect(),
            properties: pairs(settings, "properties"),
            environment: pairs(settings, "environment"),
            exceptions: Vec::new(),
            without: read_paths(settings, "without"),
            databases: databases.filter_map(|(bean, node)| database(&bean, node, loader)).collect(),
            servers: Vec::new(),
            stubs: Vec::new(),
            limits: map(loader, &limits.0, limits.1, Limits::read)?,
            cases: Vec::new(),
            excuses: read_excuses(settings),
            data_files: Vec::new(),
            sources: Sources::default(),
        };
        suite.read_exceptions(settings);
        suite.read_servers(settings);
        suite.stubs = suite.read_stubs(settings);
        let items = settings.list("cases");
        if items.is_empty() {
            return settings.missing("cases");
        }
        for item in items {
            suite.read_cases(item, loader);
        }
        let mut names = HashSet::new();
        for case in suite.cases.iter().filter(|case| !names.insert(case.name.value().clone())) {
            let message = format!("there is already a case named `{}`", case.name);
            let help = "with a `table`, put a column in the name: `status <code>`";
            loader
                .report
                .add(Diagnostic::error(Problem::DuplicateId, case.name.span(), message).help(help));
        }
        Some(suite)
    }

    /// Adds one case, or one for each row of its `table`.
    fn read_cases(&mut self, item: Node, loader: Loader) -> Option<()> {
        let written = item.get("table").and(item.get("name")).and_then(Node::as_text).cloned();
        for (number, row) in (1..).zip(table_rows(item, loader)?) {
            let case = self.read_with_scenarios(row, loader);
            let masked_name = written.as_ref().map(|name| format!("{name} #{number}"));
            self.cases.extend(case.map(|case| Case { masked_name, ..case }));
        }
        Some(())
    }

    fn read_case(&mut self, settings: &mut Settings) -> Option<Case> {
        settings.entry("table");
        let name = settings.option::<Text>("name", None);
        let points = settings.option::<f64>("points", Some("1"));
        let visibility = settings.option("visibility", Some("visible"));
        let faults = FaultPlan::read(settings);
        let (stubs, items, loader) =
            (self.read_stubs(settings), settings.list("steps"), settings.loader);
        if items.is_empty() {
            return settings.missing("steps");
        }
        let steps: Vec<_> = items.into_iter().map(|item| self.read_step(item, loader)).collect();
        let steps = steps.into_iter().collect::<Option<_>>()?;
        let case = Case {
            name: name?,
            masked_name: None,
            points: points?,
            visibility: visibility?,
            stubs,
            steps,
            faults,
            scenarios: Vec::new(),
        };
        self.check_step_order(&case, loader.report);
        self.check_changes(&case, loader.report);
        Some(case)
    }

    /// Reports what would make a case pass, or fail, whatever the routes do.
    fn check_step_order(&self, case: &Case, report: &Report) {
        let (mut has_sent, mut has_check) = (false, false);
        for step in &case.steps {
            let Action::Check(check) = &step.action else {
                has_sent |= matches!(&step.action, Action::Send(to, _) if to.replies());
                continue;
            };
            has_check = true;
            let is_stubbed = |calls: &Glob| {
                let stubs = case.stubs.iter().chain(&self.stubs).map(|stub| &stub.endpoint);
                let served = self.servers.iter().flat_map(|server| &server.endpoints);
                let mut stubs = stubs.chain(case.changing_stubs()).chain(served);
                stubs.any(|it| it.scheme() == calls.scheme() || it.matches(&calls.to_string()))
            };
            match &check.subject {
                Subject::Reply if !has_sent => {
                    report.add(data::invalid(step.span, "there is no `send` before this `reply`"));
                }
                Subject::Calls(endpoint)
                    if let Some(scheme) = endpoint.scheme_besides_http()
                        && scheme != "mock"
                        && !is_stubbed(endpoint) =>
                {
                    let error = data::invalid(step.span, "`calls` sees only HTTP and stubs");
                    report.add(error.help(format!("add a stub for this `{scheme}` endpoint")));
                }
                _ => {}
            }
        }
        if !has_check {
            let error = data::invalid(case.name.span(), "this case checks nothing");
            report.add(error.help("add a `reply`, `calls`, `sql`, `files` or `log` step"));
        }
        if case.points < 0.0 {
            report.add(data::invalid(case.name.span(), "`points` cannot be negative"));
        }
    }
}

fn read_paths(settings: &mut Settings, key: &'static str) -> Vec<Glob> {
    let items = settings.list(key);
    let paths = items.iter().filter_map(|node| settings.loader.text(key, node));
    paths.map(|path| Glob::path(&path)).collect()
}

fn read_tolerated(settings: &mut Settings) -> Vec<&'static Difference> {
    let items = settings.list("tolerates");
    let loader = settings.loader;
    let row = |name: Text| {
        let unknown = || {
            data::invalid(name.span(), format!("no difference from Camel is named `{name}`"))
                .suggest(&name, Difference::all().map(|row| row.name))
        };
        loader.report.ok(Difference::named(&name).ok_or_else(unknown))
    };
    items.iter().filter_map(|node| loader.text("tolerates", node)).filter_map(row).collect()
}

fn read_excuses(settings: &mut Settings) -> Vec<(Text, Glob)> {
    let mut excuses = Vec::new();
    for (words, reason) in pairs(settings, "excuses") {
        if reason.trim().is_empty() {
            let error = data::invalid(words.span(), "an excuse needs a reason after its `:`");
            settings.loader.report.add(error);
        }
        let pattern = Glob::anywhere(&words);
        excuses.push((words, pattern));
    }
    excuses
}

fn database(bean: &Text, node: Node, loader: Loader) -> Option<DatabasePlan> {
    map(loader, bean, node, |settings| {
        let engine = settings.option("engine", Some("sqlite"));
        // A script that cannot be read is reported once, and not again by each `sql` check.
        let setup = settings.option::<Option<Text>>("setup", None)?;
        let setup = setup.and_then(|file| loader.resource(&file));
        let dialect = match engine? {
            Engine::Sqlite => Dialect::Sqlite,
            Engine::Postgres => Dialect::Postgres,
            Engine::Mariadb => Dialect::Mariadb,
        };
        let setup = setup.map(|script| match dialect {
            Dialect::Mariadb => Text::unplaced(delimiter::without_delimiter_commands(&script)),
            Dialect::Sqlite | Dialect::Postgres => script,
        });
        Some(DatabasePlan { bean: bean.value().clone(), dialect, setup })
    })
}
