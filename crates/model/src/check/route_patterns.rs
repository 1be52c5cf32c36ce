//! Which files of a folder hold routes, in a Maven project or by `camel.main.routesIncludePattern`.

use std::path::{Component, Path, PathBuf};

use arriero_core::options::{Config, Loader, OptionValue, same_name};
use arriero_lang::file_patterns::AntPatterns;
use arriero_syntax::source::{Diagnostic, Problem, Text, read_lossy};

use super::Project;
use super::file_kinds::{is_application_properties, is_xml_route_file};

/// Where a Java project keeps its routes and its properties.
pub const RESOURCES: &str = "src/main/resources";
/// Where Camel looks for routes in such a project.
const USUAL: &str = "classpath:camel/*,classpath:camel-template/*,classpath:camel-rest/*";
/// How many levels of folders a `**` reaches.
const DEEPEST: usize = 16;

/// The files to load of the application in `folder`, whose own are `listed`.
pub(super) fn choose(
    project: &Project,
    folder: &Path,
    resources: Option<&Path>,
    listed: Vec<PathBuf>,
) -> Vec<PathBuf> {
    let search = Search { project, folder, class_path: resources.unwrap_or(folder) };
    let written = search.property("camel.main.routesIncludePattern");
    let mut files = written.as_ref().map(|it| search.files(it)).unwrap_or_default();
    if files.is_empty() {
        if let Some(patterns) = written {
            let message = "no file matches this, so the routes are looked for in their usual place";
            project.report.add(Diagnostic::warning(
                Problem::UnusedOption,
                patterns.span(),
                message,
            ));
        }
        files =
            if resources.is_some() { search.files(&Text::unplaced(USUAL)) } else { listed.clone() };
    }
    if let Some(patterns) = search.property("camel.main.routesExcludePattern") {
        // As in Camel, a pattern with no folder leaves out files of that name anywhere.
        let left_out = search.files(&patterns);
        let names = search.compile(&patterns);
        files.retain(|file| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            !left_out.contains(file) && !names.as_ref().is_some_and(|it| it.matches(&name))
        });
    }
    if resources.is_some() {
        // Camel finds these by their class, and running without them would lose their routes.
        let sources = below(&folder.join("src/main/java"), DEEPEST).into_iter();
        files.extend(sources.filter(|file| read_lossy(file).contains("RouteBuilder")));
    }
    files
}

struct Search<'a> {
    project: &'a Project,
    /// Where `file:` starts.
    folder: &'a Path,
    class_path: &'a Path,
}

impl Search<'_> {
    fn property(&self, name: &str) -> Option<Text> {
        let Project { properties, assignments, report, .. } = self.project;
        let mut assigned = assignments.iter().filter_map(|it| it.split_once('='));
        let assigned = assigned.rfind(|(key, _)| same_name(key.trim(), name)).map(|it| it.1);
        let written = || properties.under("").filter(|(key, _)| same_name(key, name)).last();
        let value = properties.variable(name).or(assigned).map(Text::unplaced);
        report.ok(properties.resolve(&value.or_else(|| Some(written()?.1))?))?
    }

    /// The route files that some patterns, with commas between them, name.
    fn files(&self, patterns: &Text) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for pattern in patterns.split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let pattern = patterns.part(pattern.trim_end_matches("?optional=true"));
            for file in self.matching(&pattern).unwrap_or_default() {
                if is_route_file(&file) && !files.contains(&file) {
                    files.push(file);
                }
            }
        }
        files
    }

    fn matching(&self, pattern: &Text) -> Option<Vec<PathBuf>> {
        let (base, path) = match pattern.split_once(':') {
            None => (self.class_path, &**pattern),
            Some(("classpath" | "classpath*", path)) => {
                (self.class_path, path.trim_start_matches('/'))
            }
            Some(("file", path)) => (self.folder, path.trim_start_matches("./")),
            Some((scheme, _)) => {
                let error = Diagnostic::unsupported(
                    pattern.span(),
                    format!("reading routes from `{scheme}:`"),
                );
                return self
                    .project
                    .report
                    .refuse(error.help("save the files beside the properties"));
            }
        };
        let leaves = |part| !matches!(part, Component::Normal(_) | Component::CurDir);
        if self.project.files.root.is_some() && Path::new(path).components().any(leaves) {
            let message = "under test, a pattern cannot leave the project's folder";
            return self.project.report.refuse(Diagnostic::error(
                Problem::InvalidValue,
                pattern.span(),
                message,
            ));
        }
        let plain = &path[..path.find(['*', '?']).unwrap_or(path.len())];
        let (start, rest) = path.split_at(plain.rfind('/').map_or(0, |at| at + 1));
        let (start, compiled) = (base.join(start), self.compile(&pattern.part(rest))?);
        let depth = if rest.contains("**") { DEEPEST } else { rest.matches('/').count() };
        let mut files = below(&start, depth);
        files.retain(|file| {
            file.strip_prefix(&start).is_ok_and(|it| compiled.matches(&it.to_string_lossy()))
        });
        Some(files)
    }

    fn compile(&self, patterns: &Text) -> Option<AntPatterns> {
        let report = &self.project.report;
        report.ok(AntPatterns::parse(patterns, Loader { config: &Config::default(), report }))
    }
}

fn is_route_file(file: &Path) -> bool {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("yaml" | "yml") => {
            !is_application_properties(file) && !file.to_string_lossy().contains(".test.y")
        }
        Some("xml") => is_xml_route_file(file, &read_lossy(file)),
        Some("java" | "groovy" | "kt") => true,
        _ => false,
    }
}

/// The files in a folder and in `depth` levels below it, sorted. Hidden ones are left out, and so
/// is what a build has made.
fn below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let here = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut files = Vec::new();
    for entry in std::fs::read_dir(here).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let path = folder.join(&name);
        if name.to_string_lossy().starts_with('.') {
            continue;
        } else if path.is_file() {
            files.push(path);
        } else if depth > 0 && name != "target" && entry.file_type().is_ok_and(|it| it.is_dir()) {
            files.extend(below(&path, depth - 1));
        }
    }
    files.sort();
    files
}
