//! Where a template is found: among those declared, in a file of its name, built in, or in
//! Camel's catalog.

use std::path::PathBuf;

use arriero_core::options::{KameletUse, Loader};
use arriero_syntax::source::{Diagnostic, FileId, Problem, Sources, Text, distance};

use super::catalog;
use crate::{Document, Template};

const BUILT_IN: &str = include_str!("built_in.yaml");
/// What `--local-kamelet-dir` sets.
pub const LOCAL_FOLDERS: &str = "camel.jbang.localKameletDir";
/// Beside the routes, and in the folder where Camel looks by default.
const USUAL_FOLDERS: [&str; 2] = ["classpath:.", "classpath:kamelets"];

/// The templates that have been read.
#[derive(Default)]
pub(super) struct Library {
    /// The application's own templates, each with whether a route has been made from it.
    own: Vec<(Template, bool)>,
    /// Parsed only once a Kamelet is found nowhere else.
    built_in: Option<(FileId, Vec<Template>)>,
    /// Those that have been read from the catalog's jar.
    of_catalog: Vec<Template>,
}

impl Library {
    /// Adds a template of the application.
    pub(super) fn add(&mut self, template: Template, loader: Loader) {
        match self.own.iter().find(|(other, _)| other.id == *template.id) {
            Some((first, _)) => {
                let message = format!("there is already a template `{}`", template.id);
                let error = Diagnostic::error(Problem::DuplicateId, template.id.span(), message);
                loader.report.add(error.related(first.id.span(), "the first is here"));
            }
            None => self.own.push((template, false)),
        }
    }

    /// The declared template with this id, which then counts as used.
    pub(super) fn declared(&mut self, id: &str) -> Option<Template> {
        let (template, is_used) = self.own.iter_mut().find(|(it, _)| it.id == *id)?;
        *is_used = true;
        Some(template.clone())
    }

    /// The Kamelet with this name, wherever it is.
    pub(super) fn kamelet(
        &mut self,
        request: &KameletUse,
        sources: &mut Sources,
        loader: Loader,
    ) -> Option<Template> {
        let (name, location) = (&request.template, request.location.as_ref());
        if !self.ids().any(|id| name == id)
            && let Some(path) = loader.report.ok(locate(name, location, loader))?
        {
            let file =
                sources.read(&path).map_err(|error| Diagnostic { span: name.span(), ..error });
            let file = loader.report.ok(file)?;
            for template in Document::parse(file, &sources[file].text, loader).templates {
                self.add(template, loader);
            }
            return self.declared(name).or_else(|| {
                let message = format!("{} has no Kamelet named `{name}`", path.display());
                loader.report.refuse(Diagnostic::error(
                    Problem::DanglingReference,
                    name.span(),
                    message,
                ))
            });
        }
        self.declared(name).or_else(|| {
            let (_, built_in) = self.built_in.get_or_insert_with(|| {
                let file = sources.add("built-in.kamelet.yaml", BUILT_IN);
                (file, Document::parse(file, BUILT_IN, loader).templates)
            });
            let found = built_in.iter().find(|it| it.id == **name).cloned();
            let takes_all = |it: &Template| request.parameters.iter().all(|(key, _)| it.takes(key));
            if found.as_ref().is_some_and(takes_all) {
                return found;
            }
            let of_catalog = loader.report.ok(self.in_catalog(name, sources, loader))?;
            of_catalog.or(found).or_else(|| loader.report.refuse(self.not_found(name)))
        })
    }

    fn in_catalog(
        &mut self,
        name: &Text,
        sources: &mut Sources,
        loader: Loader,
    ) -> Result<Option<Template>, Diagnostic> {
        let find = |all: &[Template]| all.iter().find(|it| it.id == **name).cloned();
        if find(&self.of_catalog).is_none()
            && let Some(file) = catalog::read(name, sources, loader)?
        {
            self.of_catalog.extend(Document::parse(file, &sources[file].text, loader).templates);
        }
        Ok(find(&self.of_catalog))
    }

    /// Camel may find it in its catalog, a jar or a cluster, so this is no mistake in the routes.
    fn not_found(&self, name: &Text) -> Diagnostic {
        let built_in = self.built_in.iter().flat_map(|(_, all)| all).map(|it| &*it.id);
        // Catalog names share their endings, so `sftp-source` is no misspelling of `http-source`.
        let is_typo = |other: &&str| distance(name, other) <= 1;
        let message = format!("the Kamelet `{name}` is not built in, and no file defines it");
        Diagnostic::error(Problem::Unsupported, name.span(), message)
            .help(format!(
                "put `{name}.kamelet.yaml` beside the routes, or name its folder or the jar of \
                 Camel's catalog with `--local-kamelet-dir`"
            ))
            .suggest(name, self.ids().chain(built_in.filter(is_typo)))
    }

    /// The ids of the application's own templates.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(|(template, _)| &*template.id)
    }

    /// Whether this is the file of the built-in Kamelets.
    pub(super) fn is_built_in(&self, file: FileId) -> bool {
        self.built_in.as_ref().is_some_and(|(own, _)| *own == file)
    }

    /// Whether nobody can open this file, which is built in or in a jar.
    pub(super) fn is_packed(&self, file: FileId) -> bool {
        self.is_built_in(file) || self.of_catalog.iter().any(|it| it.id.span().file == file)
    }

    /// The application's own templates that no route has been made from.
    pub(super) fn unused(&self) -> Vec<Template> {
        self.own.iter().filter(|(_, is_used)| !is_used).map(|(it, _)| it.clone()).collect()
    }
}

/// The file that should define a Kamelet, if there is one.
fn locate(
    name: &Text,
    location: Option<&Text>,
    loader: Loader,
) -> Result<Option<PathBuf>, Diagnostic> {
    let files = &loader.config.files;
    let properties = &loader.config.properties;
    let local = properties.get(LOCAL_FOLDERS).into_iter().flat_map(|list| list.split(','));
    let local = local.filter(|place| !catalog::is_jar(place));
    let local = local.map(|it| if it.contains(':') { it.into() } else { format!("file:{it}") });
    let written = location.into_iter().flat_map(|list| list.split(',')).map(|it| it.trim().into());
    for place in written.chain(local).chain(USUAL_FOLDERS.map(String::from)) {
        if let Some((scheme @ ("github" | "gist" | "http" | "https"), _)) = place.split_once(':') {
            let what = format!("a Kamelet from `{scheme}:`");
            let error = Diagnostic::unsupported(name.span(), what);
            return Err(error.help("save the file beside the routes"));
        }
        let file = format!("{name}.kamelet.yaml");
        let resource = match place.trim_end_matches('/') {
            whole if whole.ends_with(&file) => whole.into(),
            "classpath:." => file,
            folder => format!("{folder}/{file}"),
        };
        if let Some(path) = files.locate(&resource).ok().filter(|path| path.is_file()) {
            return Ok(Some(path));
        }
    }
    Ok(None)
}
