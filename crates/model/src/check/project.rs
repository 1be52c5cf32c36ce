//! The files of one application, picked the way `camel run` picks them.

use std::path::{Path, PathBuf};

use arriero_core::options::{INSTEAD_OF_CODE, Properties, StubPattern, Tolerance};
use arriero_syntax::limits::Limits;
use arriero_syntax::source::{
    Diagnostic, FileId, Files, Problem, Report, Sources, Span, Text, read_lossy,
};

use super::file_kinds::{
    self, is_application_properties, is_part_of_application, is_xml_route_file, may_hold_routes,
};
use super::route_patterns::{self, RESOURCES};
use crate::steps::Function;

/// An application's files, read but not yet understood.
#[derive(Debug, Default)]
pub struct Project {
    pub sources: Sources,
    pub route_files: Vec<FileId>,
    /// The route files over the default size limit. They are read once the real limit is known.
    pub unread: Vec<FileId>,
    pub properties: Properties,
    pub files: Files,
    /// The properties from the command line, as `key=value`, for those that decide what is read.
    pub assignments: Vec<String>,
    /// The Rust functions that stand for Java beans, by name.
    pub functions: Vec<(Text, Function)>,
    /// The endpoints that are replaced by in-memory queues.
    pub stubbed: Vec<StubPattern>,
    /// What a suite lets it have that `run` would refuse.
    pub tolerance: Tolerance,
    /// The errors found while reading the files.
    pub report: Report,
}

impl Project {
    /// Adds a route file that is already in memory.
    pub fn add_routes(&mut self, path: impl Into<PathBuf>, text: impl Into<String>) {
        self.route_files.push(self.sources.add(path, text));
    }

    /// Lets placeholders read the process's environment.
    pub fn read_environment(&mut self) {
        self.properties.environment = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect();
    }

    /// Sets one property, given as `key=value`, as if on the command line.
    pub fn set_property(&mut self, assignment: &str) {
        let span = Span::new(self.sources.add("--prop", assignment), 0..assignment.len());
        let text = Text::new(assignment, span);
        match text.split_once('=') {
            Some((key, value)) => {
                self.properties.set(text.part(key.trim()), text.part(value.trim()))
            }
            None => self.report.add(Diagnostic::error(
                Problem::InvalidValue,
                span,
                "a property is written `key=value`",
            )),
        }
    }

    /// Adds a route file, a properties file, or the application in a folder. A folder's
    /// `application-<profile>.properties` counts only for that profile.
    pub fn add_path(&mut self, path: &Path, profile: &str) {
        if !path.is_dir() {
            self.files
                .class_path
                .extend(path.parent().and_then(|folder| std::path::absolute(folder).ok()));
            if is_application_properties(path) {
                self.add_configuration(path, Some(profile));
            } else {
                self.add_file(path);
            }
            return;
        }
        self.files.class_path.extend(std::path::absolute(path));
        let folder = path.strip_prefix(".").unwrap_or(path);
        let (properties, others): (Vec<_>, Vec<_>) = (self.parts_of(path).into_iter())
            .partition(|file| file.extension().is_some_and(|it| it == "properties"));
        let resources = Some(folder.join(RESOURCES)).filter(|it| it.is_dir() && others.is_empty());
        if let Some(resources) = &resources {
            self.files.class_path.extend(std::path::absolute(resources));
            self.add_application_properties(resources, profile);
        }
        for file in &properties {
            self.add_file(file);
        }
        self.add_application_properties(path, profile);
        if resources.is_some() {
            self.follow_framework(folder);
        }
        for file in route_patterns::choose(self, folder, resources.as_deref(), others) {
            self.add_file(&file);
        }
    }

    /// Reads the properties as Spring Boot or Quarkus would, if the build in `folder` uses one.
    fn follow_framework(&mut self, folder: &Path) {
        let builds =
            ["pom.xml", "build.gradle", "build.gradle.kts"].map(|it| read_lossy(&folder.join(it)));
        if builds
            .iter()
            .any(|it| it.contains("org.springframework.boot") || it.contains("io.quarkus"))
        {
            let files: Vec<_> = self.properties.under("").map(|(key, _)| key.span().file).collect();
            self.properties.adopt_references(&files);
        }
    }

    /// The files directly inside a folder that are a part of the application, in order.
    fn parts_of(&mut self, path: &Path) -> Vec<PathBuf> {
        let listing = std::fs::read_dir(path)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = listing.unwrap_or_else(|error| {
            let message = format!("cannot read {}: {error}", path.display());
            self.report.add(Diagnostic::error(Problem::UnreadableFile, Span::NONE, message));
            vec![]
        });
        names.sort();
        let mut parts = Vec::new();
        for name in names {
            let file = path.strip_prefix(".").unwrap_or(path).join(&name);
            let name = name.to_string_lossy();
            if !file.is_file() || name.starts_with('.') {
                continue;
            } else if is_part_of_application(&name, &file) {
                parts.push(file);
            } else {
                self.pass_over(&file);
            }
        }
        parts
    }

    /// Warns that a file is not read, if it looks as if it held routes.
    pub fn pass_over(&mut self, path: &Path) {
        if !may_hold_routes(path) {
            return;
        }
        let text = read_lossy(path);
        if let Some(warning) = file_kinds::unread(path, &text) {
            let span = Span::new(self.sources.add(path, text), 0..0);
            self.report.add(Diagnostic { span, ..warning });
        }
    }

    /// Adds several paths. Among those that `*` names are some that are no part of the application:
    /// folders with no routes, OpenAPI documents and compose files.
    pub fn add_paths(&mut self, paths: &[PathBuf], profile: &str) {
        let is_yaml = |path: &Path| path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        let is_unrelated = |path: &&PathBuf| match path.read_dir() {
            Ok(entries) => !entries.flatten().any(|entry| {
                let name = entry.file_name();
                let path = entry.path();
                is_application_properties(&path)
                    || (is_yaml(&path) || path.extension().is_some_and(|it| it == "xml"))
                        && is_part_of_application(&name.to_string_lossy(), &path)
            }),
            Err(_) => {
                let starts_other_format = |line: &str| {
                    ["openapi:", "swagger:", "services:"].iter().any(|it| line.starts_with(it))
                };
                is_yaml(path) && read_lossy(path).lines().any(starts_other_format)
            }
        };
        let is_mixed = paths.len() > 1 && paths.iter().any(|path| is_yaml(path));
        let paths: Vec<_> = paths.iter().filter(|path| !(is_mixed && is_unrelated(path))).collect();
        if !paths.iter().any(|path| path.is_dir()) {
            self.add_application_properties(Path::new("."), profile);
        }
        for path in paths {
            self.add_path(path, profile);
        }
    }

    /// Adds a folder's `application.yaml` and `application.properties` and then its profile's,
    /// where they exist.
    pub fn add_application_properties(&mut self, folder: &Path, profile: &str) {
        for stem in ["application".to_owned(), format!("application-{profile}")] {
            for extension in ["yml", "yaml", "properties"] {
                let file =
                    folder.strip_prefix(".").unwrap_or(folder).join(format!("{stem}.{extension}"));
                if file.is_file() && (extension == "properties" || is_application_properties(&file))
                {
                    self.add_configuration(&file, Some(profile));
                }
            }
        }
    }

    /// Adds properties in Java's format or in YAML. With no `profile`, those of every profile count.
    pub fn add_configuration(&mut self, path: &Path, profile: Option<&str>) {
        if path.extension().is_some_and(|it| it == "properties") {
            return self.add_properties(path);
        }
        if let Some(file) = self.report.ok(self.sources.read(path)) {
            self.properties.load_yaml(file, &self.sources[file].text, profile, &self.report);
            self.properties.adopt_references(&[file]);
        }
    }

    /// Adds a file of properties, whatever its name ends in.
    pub fn add_properties(&mut self, path: &Path) {
        if let Some(file) = self.report.ok(self.sources.read(path)) {
            self.properties.load(file, &self.sources, &self.report);
        }
    }

    fn add_file(&mut self, path: &Path) {
        let extension = path.extension().and_then(|extension| extension.to_str());
        let most = Limits::DEFAULT.source_size.most as u64;
        if matches!(extension, Some("yaml" | "yml"))
            && path.metadata().is_ok_and(|it| it.len() > most)
        {
            self.add_routes(path, "");
            self.unread.extend(self.route_files.last());
            return;
        }
        let Some(file) = self.report.ok(self.sources.read(path)) else { return };
        match extension {
            Some("properties") => self.properties.load(file, &self.sources, &self.report),
            Some("yaml" | "yml") => self.route_files.push(file),
            Some("xml") if is_xml_route_file(path, &self.sources[file].text) => {
                self.route_files.push(file);
            }
            Some(kind @ ("java" | "groovy" | "kt")) => {
                let span = Span::new(file, 0..0);
                let what = format!("a `.{kind}` file");
                let instead = if self.sources[file].text.contains("RouteBuilder") {
                    "Camel's `camel transform route` rewrites its routes as YAML"
                } else {
                    INSTEAD_OF_CODE
                };
                self.report.add(Diagnostic::needs_jvm(span, what, instead));
            }
            // Anything else is a resource, which the route that names it will read.
            _ => {}
        }
    }
}
