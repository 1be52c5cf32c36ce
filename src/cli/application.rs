//! The arguments that name an application, for each command that loads one.

use std::path::{Path, PathBuf};

use arriero_core::endpoint::web::ServerOptions;
use arriero_core::options::{StubPattern, same_name};
use arriero_model::check::{LOCAL_FOLDERS, Program, Project, RESOURCES, analyze};
use arriero_syntax::source::{Diagnostic, Problem, Sources, Span};

use super::camel;
use crate::components::registry;

const DEFAULT_PROFILE: &str = "dev";

/// Files and properties.
#[derive(Clone, clap::Args)]
pub(super) struct Application {
    /// Route files, properties files, or folders of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Sets a property
    #[arg(long, visible_alias = "property", value_name = "KEY=VALUE")]
    pub prop: Vec<String>,
    /// More properties files, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "FILES")]
    properties: Vec<PathBuf>,
    /// Also reads application-<PROFILE>.properties [default: camel.main.profile, or dev]
    #[arg(long)]
    profile: Option<String>,
    /// Properties that hold unless something else sets them.
    #[arg(skip)]
    pub defaults: &'static [(&'static str, &'static str)],
    /// The endpoints that queues stand in for.
    #[arg(skip)]
    pub stubbed: Vec<StubPattern>,
    /// Folders of `<name>.kamelet.yaml` files, or jars of Kamelets, separated by commas
    #[arg(long, value_name = "FOLDERS")]
    local_kamelet_dir: Option<String>,
}

impl Application {
    /// Reads its files as they are now.
    pub(super) fn read(&self) -> Project {
        let project = self.read_as(self.profile.as_deref().unwrap_or(DEFAULT_PROFILE));
        match project.properties.get("camel.main.profile") {
            Some(named) if self.profile.is_none() && named != DEFAULT_PROFILE => {
                self.read_as(named)
            }
            _ => project,
        }
    }

    fn read_as(&self, profile: &str) -> Project {
        let mut project = in_this_environment();
        project.stubbed.clone_from(&self.stubbed);
        project.assignments.clone_from(&self.prop);
        project.add_paths(&self.paths, profile);
        for path in &self.properties {
            project.add_properties(path);
        }
        for assignment in &self.prop {
            project.set_property(assignment);
        }
        if let Some(folders) = &self.local_kamelet_dir {
            project.set_property(&format!("{LOCAL_FOLDERS}={folders}"));
        }
        if profile != DEFAULT_PROFILE {
            project.set_property(&format!("camel.main.profile={profile}"));
        }
        for (key, value) in self.defaults {
            if !project.properties.keys().any(|written| same_name(written, key)) {
                project.set_property(&format!("{key}={value}"));
            }
        }
        project
    }

    /// The front end, to which a project with no routes is an error too.
    pub(super) fn analyze(project: Project) -> (Program, Vec<Diagnostic>) {
        let (program, mut diagnostics) = analyze(project, &registry());
        if program.routes.is_empty() && diagnostics.is_empty() {
            let error =
                Diagnostic::error(Problem::NoRoutes, Span::NONE, "there are no routes to run");
            let help = "name a route file, or a folder with `*.camel.yaml` files directly in it";
            diagnostics.push(error.help(help));
        }
        (program, diagnostics)
    }

    /// Analyzes an application that is to run, for which a client left out of the build is an error too.
    pub(super) fn analyze_to_run(project: Project) -> (Program, Vec<Diagnostic>) {
        let (program, mut diagnostics) = Application::analyze(project);
        diagnostics.extend(program.config.missing_clients());
        (program, diagnostics)
    }

    /// Every file that [`Application::read`] might take, going by its name alone.
    pub(super) fn candidates(&self) -> Vec<PathBuf> {
        let here = self.has_no_folder().then_some(Path::new("."));
        let folders = self.paths.iter().map(PathBuf::as_path).chain(here);
        let of_maven =
            |folder: &Path| [folder.join(RESOURCES), folder.join(RESOURCES).join("camel")];
        let folders = folders.flat_map(|it| of_maven(it).into_iter().chain([it.to_owned()]));
        let inside = folders.flat_map(std::fs::read_dir).flatten().flatten().map(|it| it.path());
        let inside = inside.filter(|path| {
            path.extension()
                .is_some_and(|own| ["yaml", "yml", "xml", "properties"].iter().any(|it| own == *it))
        });
        inside.chain(self.paths.iter().chain(&self.properties).cloned()).collect()
    }

    fn has_no_folder(&self) -> bool {
        !self.paths.iter().any(|path| path.is_dir())
    }
}

/// An empty project that sees this process's environment variables.
pub(super) fn in_this_environment() -> Project {
    let mut project = Project::default();
    project.read_environment();
    // Scripts written for Camel expect its server on every address.
    if std::env::args_os().next().is_some_and(|program| camel::is_camel(&program)) {
        let variable = ServerOptions::DEFAULT_HOST_VARIABLE.into();
        project.properties.environment.entry(variable).or_insert_with(|| "0.0.0.0".into());
    }
    project
}

/// The first error among `diagnostics` in one line, and how many errors there are.
pub(super) fn first_error(
    sources: &Sources,
    diagnostics: &[Diagnostic],
) -> Option<(String, usize)> {
    let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let Diagnostic { span, message, .. } = errors.next()?;
    let place = sources.get(span.file).map(|_| format!("{}: ", sources.place(*span)));
    Some((format!("{}{message}", place.unwrap_or_default()), errors.count() + 1))
}
