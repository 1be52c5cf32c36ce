//! Finds the applications under some paths, and reads each one's files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use arriero_core::endpoint::Registry;
use arriero_model::check::{
    Project, RESOURCES, holds_routes, is_application_properties, is_xml_route_file,
    may_hold_routes, resource_kind,
};
use arriero_syntax::source::{Diagnostic, Problem, Span, read_lossy, read_text};

use super::{Linted, Options, lint};

const TEST_RESOURCES: &str = "src/test/resources";
/// Folders of what a build made or fetched.
const SKIPPED: [&str; 2] = ["target", "node_modules"];
/// The files of a Java build.
const BUILDS: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

/// A folder that may hold route files, which then run together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Application {
    /// Or one file, if it runs alone.
    folder: PathBuf,
    /// The files to report on, if not all were asked for.
    wanted: Option<Vec<PathBuf>>,
}

/// What stands around an application's route files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    /// Java, Groovy or Spring's beans, which may declare routes, beans, components and properties.
    pub has_code: bool,
    pub has_properties: bool,
}

/// The applications under `paths`. A file is linted with the rest of its folder, and reported alone.
pub fn discover(paths: &[PathBuf], options: &Options) -> io::Result<Vec<Application>> {
    let mut found = BTreeMap::<PathBuf, Option<Vec<PathBuf>>>::new();
    for path in paths.iter().map(|path| without_dots(path)).filter(|path| !options.excludes(path)) {
        let is_folder =
            std::fs::metadata(or_here(&path)).map_err(|error| cannot_read(&path, error))?.is_dir();
        let files = if is_folder { files_in(&path, true, options)? } else { vec![path] };
        for file in files
            .into_iter()
            .filter(|file| may_hold_routes(file) || has_extension(file, &["properties"]))
        {
            let wanted = found.entry(Application::around(&file).folder).or_insert(Some(vec![]));
            match wanted {
                Some(wanted) if !is_folder => wanted.push(file),
                _ => *wanted = None,
            }
        }
    }
    Ok(found.into_iter().map(|(folder, wanted)| Application { folder, wanted }).collect())
}

impl Application {
    /// The whole application that a file is a part of.
    pub fn around(file: &Path) -> Application {
        let parent = file.parent().unwrap_or(Path::new(""));
        let folder = parent.ancestors().find(|it| it.ends_with(RESOURCES)).unwrap_or(parent);
        // A test loads each of its own resources by itself.
        let is_alone = parent.ancestors().any(|it| it.ends_with(TEST_RESOURCES));
        Application { folder: if is_alone { file } else { folder }.into(), wanted: None }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn lint(&self, options: &Options, registry: &Registry) -> Linted {
        let (project, surroundings) = self.read(options);
        let is_wanted = |path: &PathBuf| self.wanted.as_ref().is_none_or(|it| it.contains(path));
        let files =
            project.route_files.iter().filter(|&&it| is_wanted(&project.sources[it].path)).count();
        let Linted { sources, mut findings, .. } = lint(project, surroundings, options, registry);
        findings.retain(|it| sources.get(it.span.file).is_none_or(|file| is_wanted(&file.path)));
        Linted { sources, findings, files }
    }

    pub fn read(&self, options: &Options) -> (Project, Surroundings) {
        let mut project = Project::default();
        let folder = &self.folder;
        if folder.is_file() {
            return read_alone(folder, options);
        }
        let is_java = folder.ends_with(RESOURCES);
        let mut files = project
            .report
            .ok(files_in(folder, is_java, options).map_err(unreadable))
            .unwrap_or_default();
        let is_new = |file: &&PathBuf| {
            !file.exists() && !options.excludes(file) && Application::around(file).folder == *folder
        };
        files.extend(options.edited.keys().filter(is_new).cloned());
        for file in &files {
            add_if_routes(&mut project, file, options);
        }
        if project.route_files.is_empty() {
            return (project, Surroundings::default());
        }

        // Routes in a folder of their own are run from the one above, where the rest is.
        let has_own = files.iter().any(|file| name(file).starts_with("application."));
        let above = match folder.parent() {
            Some(parent) if folder.file_name().is_some() => parent.to_owned(),
            _ => folder.join(".."),
        };
        let is_nested = !has_own && ["routes", "camel"].iter().any(|it| folder.ends_with(it));
        let outer =
            if is_nested { files_in(&above, false, options).unwrap_or_default() } else { vec![] };
        let mut properties: Vec<_> = outer
            .iter()
            .chain(&files)
            .filter(|it| has_extension(it, &["properties"]) || is_application_properties(it))
            .collect();
        // Every profile may supply a key, but the values are those of no profile.
        properties.sort_by_key(|file| (name(file).starts_with("application."), !is_yaml(file)));
        for file in &properties {
            project
                .files
                .class_path
                .extend(std::path::absolute(or_here(file.parent().unwrap_or(folder))));
            project.add_configuration(file, None);
        }
        for assignment in &options.properties {
            project.set_property(assignment);
        }
        project.files.working_dir = folder.clone();
        project.files.class_path.extend(std::path::absolute(or_here(&above)));

        let code: Vec<_> = outer.iter().chain(&files).filter(|file| is_code(file)).collect();
        // An Integration may carry Java inside it.
        let mut texts = project.route_files.iter().map(|&file| &project.sources[file].text);
        let is_integration = texts.any(|text| resource_kind(text) == Some("Integration"));
        if options.is_runnable {
            for file in code.iter().filter(|file| !BUILDS.contains(&name(file))) {
                project.add_path(file, "");
            }
        }
        (
            project,
            Surroundings {
                has_code: is_java || !code.is_empty() || is_integration,
                has_properties: !properties.is_empty(),
            },
        )
    }
}

fn read_alone(file: &Path, options: &Options) -> (Project, Surroundings) {
    let mut project = Project::default();
    add_if_routes(&mut project, file, options);
    (project, Surroundings { has_code: true, has_properties: false })
}

fn add_if_routes(project: &mut Project, file: &Path, options: &Options) {
    let is_named_so = name(file).contains(".camel.");
    let read = || options.edited.get(file).cloned().map_or_else(|| read_text(file), Ok);
    match (is_yaml(file) || has_extension(file, &["xml"])).then(read) {
        // A script for `camel script`, which drops this line.
        Some(Ok(text)) if text.starts_with("///") => project.pass_over(file),
        Some(Ok(text)) if text.contains("{{") && is_in_helm_chart(file) => {}
        Some(Ok(text)) if is_named_so || is_route_file(file, &text) => {
            project.add_routes(file, text)
        }
        Some(Err(_)) if !is_named_so && !is_route_file(file, &read_lossy(file)) => {}
        Some(Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => {
            project.add_path(file, "")
        }
        Some(Err(error)) => {
            let start = Span::new(project.sources.add(file, ""), 0..0);
            project.report.add(Diagnostic { span: start, ..unreadable(cannot_read(file, error)) })
        }
        // A test may build routes of its own, which are no part of the application.
        None if file.ancestors().any(|folder| folder.ends_with("src/test")) => {}
        _ => project.pass_over(file),
    }
}

fn unreadable(error: io::Error) -> Diagnostic {
    Diagnostic::error(Problem::UnreadableFile, Span::NONE, error.to_string())
}

/// Whether YAML holds routes, or a resource such as a Kamelet, and not data that starts with `- from: a`.
fn is_route_file(path: &Path, text: &str) -> bool {
    if name(path).contains(".test.") || name(path).contains(".citrus.") {
        return false;
    }
    if !is_yaml(path) {
        return is_xml_route_file(path, text);
    }
    let first = text.lines().map(str::trim).find(|line| line.starts_with("- "));
    let value = first.and_then(|line| line.split_once(':')).map_or("", |(_, value)| value.trim());
    resource_kind(text).is_some()
        || (holds_routes(text) && (value.is_empty() || value.starts_with(['{', '[', '#'])))
}

/// Whether Helm fills the file in, before which it is not YAML.
fn is_in_helm_chart(file: &Path) -> bool {
    let file = std::path::absolute(file).unwrap_or_default();
    let mut templates = file.ancestors().filter(|folder| folder.ends_with("templates"));
    templates.any(|folder| folder.with_file_name("Chart.yaml").is_file())
}

fn is_code(file: &Path) -> bool {
    let has_other_beans = |text: String| text.contains("<bean") && !is_route_file(file, &text);
    has_extension(file, &["java", "groovy", "kt", "jar"])
        || BUILDS.contains(&name(file))
        || (has_extension(file, &["xml"]) && read_text(file).is_ok_and(has_other_beans))
}

/// The files in a folder, sorted. Hidden ones are left out, and links to folders are not followed.
fn files_in(folder: &Path, is_deep: bool, options: &Options) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in
            std::fs::read_dir(or_here(&folder)).map_err(|error| cannot_read(&folder, error))?
        {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            let kind = entry.file_type()?;
            if name(&path).starts_with('.') || options.excludes(&path) {
                continue;
            } else if kind.is_file() || (kind.is_symlink() && path.is_file()) {
                files.push(path);
            } else if kind.is_dir() && is_deep && !SKIPPED.contains(&name(&path)) {
                folders.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The path with no `.` in it, so that the working directory is the empty path.
fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != std::path::Component::CurDir).collect()
}

fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

fn cannot_read(path: &Path, error: io::Error) -> io::Error {
    io::Error::other(format!("cannot read {}: {error}", or_here(path).display()))
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_yaml(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it))
}
