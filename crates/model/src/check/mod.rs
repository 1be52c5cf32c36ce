//! Loads an application's files into a linked [`Program`]. Every command starts here.

mod author_texts;
mod control;
mod differences;
mod facts;
mod file_kinds;
pub(crate) mod left_out;
mod limits;
mod link;
mod log_levels;
mod main_options;
mod mounts;
mod other_groups;
mod project;
mod property_test;
mod rest;
mod route_patterns;
mod server_address;
mod templates;

use std::sync::Arc;

use arriero_core::difference::{self, Announcement};
use arriero_core::endpoint::Registry;
use arriero_core::endpoint::telemetry::TraceOptions;
use arriero_core::endpoint::web::{ManagementOptions, ServerOptions};
use arriero_core::options::{Config, Loader};
use arriero_rest::Configuration;
use arriero_syntax::source::{Diagnostic, FileId, Problem, Sources};
pub use file_kinds::{
    holds_routes, is_application_properties, is_xml_route_file, may_hold_routes, resource_kind,
};
pub use log_levels::LogLevels;
pub use main_options::MainOptions;
pub use project::Project;
pub use route_patterns::RESOURCES;
pub use templates::LOCAL_FOLDERS;

use crate::{BeanDeclaration, Document, Route, RouteFile};

/// An application, loaded and linked. It can run if none of its diagnostics is an error.
#[derive(Debug)]
pub struct Program {
    pub sources: Sources,
    pub config: Arc<Config>,
    /// `None` if an error was reported.
    pub main: Option<MainOptions>,
    /// `None` if an error was reported.
    pub management: Option<ManagementOptions>,
    /// `None` unless messages are traced.
    pub traces: Option<TraceOptions>,
    pub routes: Vec<Route>,
    /// What each route file holds besides its routes and beans.
    pub files: Vec<RouteFile>,
    /// The beans that route files declare, as they were written.
    pub beans: Vec<BeanDeclaration>,
    /// The differences from Camel that loading has proved, apart from those that a step keeps.
    pub differences: Vec<Announcement>,
    /// Those that only the linked routes show, each at the name of the step that meets it.
    pub step_differences: Vec<Announcement>,
}

/// Loads and links a project. It opens no connection and always returns, with every error found.
pub fn analyze(project: Project, registry: &Registry) -> (Program, Vec<Diagnostic>) {
    let ((program, diagnostics), differences) = difference::collect(|| load(project, registry));
    (Program { differences, ..program }, diagnostics)
}

fn load(project: Project, registry: &Registry) -> (Program, Vec<Diagnostic>) {
    let Project {
        mut sources,
        mut route_files,
        unread,
        properties,
        files,
        assignments: _,
        functions,
        stubbed,
        tolerance,
        report,
    } = project;
    let mut config =
        Config { registry: registry.clone(), properties, files, stubbed, ..Config::default() };
    config.properties.tester = Some(property_test::holds);
    for &file in &route_files {
        if resource_kind(&sources[file].text) == Some("Integration") {
            crate::integration::add_properties(file, &sources[file].text, &mut config.properties);
        }
    }
    config.properties.adopt_environment();
    config.properties.leave_out(&tolerance.left_out);
    // A file of code is no part of the routes, which call it by the names of its beans.
    report.take_since(0, |error| tolerance.defers && error.problem == Problem::NeedsJvm);
    config.tolerance = tolerance;
    mounts::load(&mut sources, &mut config, &report);
    config.limits = limits::load(Loader { config: &config, report: &report });
    let size = config.limits.source_size;
    config.files.max_size = size;
    route_files.retain(|file| report.ok(sources.fit(*file, unread.contains(file), size)).is_some());

    let loader = Loader { config: &config, report: &report };
    let main = MainOptions::load(loader);
    let management = ManagementOptions::load(loader);
    let traces = TraceOptions::load(loader);
    ServerOptions::load(loader);
    LogLevels::load(loader);
    if let Some(server) = registry.web_server() {
        (server.check_tls)(loader);
    }
    let parse = |&file: &FileId| match sources[file].path.extension() {
        Some(extension) if extension == "xml" => {
            Document::parse_xml(file, &sources[file].text, loader)
        }
        _ => Document::parse(file, &sources[file].text, loader),
    };
    let mut documents: Vec<_> = route_files.iter().map(parse).collect();
    let template_count = documents.iter().map(|document| document.templates.len()).sum();

    let beans = documents.iter_mut().flat_map(|document| std::mem::take(&mut document.beans));
    let beans: Vec<_> = beans.collect();
    for (name, it) in functions {
        config.beans.declare(name, Some(Arc::new(it)));
    }
    BeanDeclaration::install(beans.clone(), &mut config, &report);
    let formats = documents.iter_mut().flat_map(|it| std::mem::take(&mut it.data_formats));
    crate::named_formats::install(formats.collect(), &mut config, &report);
    let of_rest = documents.iter_mut().flat_map(|it| std::mem::take(&mut it.rest_configurations));
    Configuration::install(of_rest.collect(), &mut config, &report);

    let loader = Loader { config: &config, report: &report };
    let mut files: Vec<_> = documents.into_iter().map(|document| document.load(loader)).collect();
    let (generated, kamelet_routes) =
        templates::make_routes(&mut files, &mut sources, &mut config, &report);
    files.push(generated);
    rest::add_routes(&mut files, Loader { config: &config, report: &report });
    if main.as_ref().is_some_and(|main| !main.starts_routes) {
        for route in files.iter_mut().flat_map(|file| &mut file.routes) {
            route.options.starts = false;
        }
    }
    let mut routes = link::link(&mut files, template_count, &config, &report);
    templates::link_kamelets(&mut routes, &kamelet_routes, &config);
    server_address::adopt(&routes, &mut config, &report);
    config.facts = facts::find(&routes, &config);
    author_texts::attach(&routes, &config.properties);
    differences::refuse_initial_offset(&routes, &config, &report);
    let step_differences = differences::find(&routes, &config);
    let diagnostics = report.finish().into_iter().map(|it| sources.blame_lookalikes(it));
    let diagnostics = diagnostics.map(|it| sources.blame_comment(it));
    let diagnostics = diagnostics.map(|it| match it.help {
        None if it.problem.is_unsupported() => {
            it.help("docs/compatibility.md lists what arriero runs")
        }
        _ => it,
    });
    let mut diagnostics: Vec<_> = diagnostics.collect();
    config.properties.mask_secrets(&mut diagnostics);
    (
        Program {
            sources,
            config: Arc::new(config),
            main,
            management,
            traces,
            routes,
            files,
            beans,
            differences: vec![],
            step_differences,
        },
        diagnostics,
    )
}
