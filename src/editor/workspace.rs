//! The open files, and the answers about each one's application.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::cursor::Cursor;
use super::offer::Offer;
use super::position::{location, offset, range};
use crate::check::{Program, analyze};
use crate::lint::{Application, Linted, Options};
use crate::source::{Diagnostic, Sources};

pub struct Workspace {
    /// The text of each open file, saved or not.
    pub open: BTreeMap<PathBuf, String>,
    /// Whether to report what Camel accepts and arriero cannot run.
    pub is_runnable: bool,
}

impl Workspace {
    /// The findings of an application, as the protocol has them, by the address of their file.
    pub fn diagnostics(&self, application: &Application) -> BTreeMap<String, Vec<Json>> {
        let Linted { sources, findings, .. } = self.lint(application);
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (uri, diagnostic) in findings.iter().filter_map(|it| diagnostic(it, &sources)) {
            by_file.entry(uri).or_default().push(diagnostic);
        }
        by_file
    }

    /// The fixes of the findings on some lines of a file.
    pub fn fixes(&self, path: &Path, lines: &Json) -> Vec<Json> {
        let Linted { sources, findings, .. } = self.lint(&Application::around(path));
        let line = |range: &Json, end: &str| range[end]["line"].as_u64();
        let action = |finding: &Diagnostic| {
            let (fix, (uri, diagnostic)) =
                (finding.fix.as_deref()?, diagnostic(finding, &sources)?);
            let is_asked_for = sources[finding.span.file].path == path
                && line(&diagnostic["range"], "start") <= line(lines, "end")
                && line(lines, "start") <= line(&diagnostic["range"], "end");
            let place =
                location(&sources, fix.span).filter(|it| is_asked_for && it["uri"] == uri)?;
            fix.applies(&sources).then(|| {
                json!({
                    "title": format!("Write `{}`", fix.new),
                    "kind": "quickfix",
                    "diagnostics": [diagnostic],
                    "edit": {"changes": {uri: [{"range": place["range"], "newText": fix.new}]}},
                })
            })
        };
        findings.iter().filter_map(action).collect()
    }

    pub fn completions(&self, path: &Path, position: &Json) -> Option<Json> {
        let (cursor, program) = self.look(path, position)?;
        let (offer, text) = (Offer::at(&cursor, &program)?, self.open.get(path)?);
        let end = offset(text, position);
        let start = text[..end].strip_suffix(offer.typed)?.len();
        let has_ending = text[end..].lines().next().is_some_and(|rest| rest.contains(':'));
        let ending = if has_ending { "" } else { offer.ending };
        let mut sources = Sources::default();
        let file = sources.add(path, text.as_str());
        let typed = range(&sources[file], start..end);
        let items = offer.choices.iter().map(|(name, choice)| {
            json!({
                "label": name,
                // What arriero itself runs comes first.
                "sortText": format!("{}{name}", u8::from(choice.help.is_none())),
                "documentation": markdown(choice.help.as_deref().unwrap_or_default()),
                "textEdit": {"range": typed, "newText": format!("{name}{ending}")},
            })
        });
        Some(items.collect())
    }

    pub fn hover(&self, path: &Path, position: &Json) -> Option<Json> {
        let (cursor, program) = self.look(path, position)?;
        let offer = Offer::at(&cursor, &program)?;
        let (name, choice) = offer.written()?;
        Some(json!({"contents": markdown(&format!("**{name}**\n\n{}", choice.help.as_ref()?))}))
    }

    pub fn definitions(&self, path: &Path, position: &Json) -> Option<Json> {
        let (cursor, program) = self.look(path, position)?;
        let offer = Offer::at(&cursor, &program)?;
        let spans = offer.written()?.1.definitions.iter();
        Some(spans.filter_map(|span| location(&program.sources, *span)).collect())
    }

    /// A config file with mistakes gives those, and nothing else.
    fn lint(&self, application: &Application) -> Linted {
        let mut sources = Sources::default();
        match self.options(application, &mut sources) {
            Ok(options) => application.lint(&options),
            Err(findings) => Linted { sources, findings, files: 0 },
        }
    }

    fn options(
        &self,
        application: &Application,
        sources: &mut Sources,
    ) -> Result<Options, Vec<Diagnostic>> {
        let file = Options::nearest_file(application.folder());
        let mut options = file.map_or(Ok(Options::default()), |it| Options::read(&it, sources))?;
        (options.is_runnable, options.edited) = (self.is_runnable, self.open.clone());
        Ok(options)
    }

    /// The cursor in a route file, and the program with that file mended.
    fn look(&self, path: &Path, position: &Json) -> Option<(Cursor, Program)> {
        let (text, application) = (self.open.get(path)?, Application::around(path));
        let cursor = Cursor::at(text, offset(text, position))?;
        let mut options = self.options(&application, &mut Sources::default()).ok()?;
        options.edited.insert(path.into(), cursor.mended.clone());
        let (project, _) = application.read(&options);
        let holds_routes = project.route_files.iter().any(|&it| project.sources[it].path == path);
        holds_routes.then(|| (cursor, analyze(project).0))
    }
}

/// A finding, and the address of its file.
fn diagnostic(finding: &Diagnostic, sources: &Sources) -> Option<(String, Json)> {
    let place = location(sources, finding.span)?;
    let related = finding.related.iter().filter_map(|(span, message)| {
        Some(json!({"location": location(sources, *span)?, "message": message}))
    });
    let diagnostic = json!({
        "range": place["range"],
        "severity": finding.severity.pick( [1, 2, 4]),
        "source": "arriero",
        "code": finding.rule,
        "message": finding.advice(),
        "relatedInformation": related.collect::<Json>(),
    });
    Some((place["uri"].as_str()?.into(), diagnostic))
}

fn markdown(text: &str) -> Json {
    json!({"kind": "markdown", "value": text})
}
