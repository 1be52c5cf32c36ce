//! The open files, and the answers about each one's application.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use arriero_core::endpoint::Registry;
use arriero_lint::{Application, BodyTypes, Linted, Options, body_types};
use arriero_model::check::{Program, analyze};
use arriero_syntax::source::{Diagnostic, Severity, Sources};
use gen_lsp_types::{
    self as lsp, CodeAction, CodeActionKind, CompletionItem, DiagnosticRelatedInformation,
    DiagnosticSeverity, Hover, Location, MarkupContent, MarkupKind, Position, Range, TextEdit, Uri,
    WorkspaceEdit,
};

use super::cursor::Cursor;
use super::offer::Candidates;
use super::position::{location, offset, range};

pub(crate) struct Workspace {
    /// The text of each open file, saved or not.
    pub open: BTreeMap<PathBuf, String>,
    /// Whether to report what Camel accepts and arriero cannot run.
    pub is_runnable: bool,
    pub registry: Registry,
}

impl Workspace {
    /// The findings of an application, as the protocol has them, by the address of their file.
    pub(crate) fn diagnostics(
        &self,
        application: &Application,
    ) -> HashMap<Uri, Vec<lsp::Diagnostic>> {
        let Linted { sources, findings, .. } = self.lint(application);
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for (uri, diagnostic) in findings.iter().filter_map(|it| diagnostic(it, &sources)) {
            by_file.entry(uri).or_default().push(diagnostic);
        }
        by_file
    }

    /// The fixes of the findings on some lines of a file.
    pub(crate) fn fixes(&self, path: &Path, lines: Range) -> Vec<CodeAction> {
        let Linted { sources, findings, .. } = self.lint(&Application::around(path));
        let action = |finding: &Diagnostic| {
            let fix = finding.fix.as_deref()?;
            let (uri, diagnostic) = diagnostic(finding, &sources)?;
            let is_asked_for = sources[finding.span.file].path == path
                && diagnostic.range.start.line <= lines.end.line
                && lines.start.line <= diagnostic.range.end.line;
            let place = location(&sources, fix.span)?;
            if !is_asked_for || place.uri != uri || !fix.applies(&sources) {
                return None;
            }
            let edit = TextEdit { range: place.range, new_text: fix.new.clone() };
            let changes = HashMap::from([(uri, vec![edit])]);
            Some(CodeAction {
                title: format!("Write `{}`", fix.new),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(WorkspaceEdit { changes: Some(changes), ..Default::default() }),
                ..Default::default()
            })
        };
        findings.iter().filter_map(action).collect()
    }

    pub(crate) fn completions(
        &self,
        path: &Path,
        position: Position,
    ) -> Option<Vec<CompletionItem>> {
        let (cursor, program) = self.cursor_and_program(path, position)?;
        let candidates = Candidates::at(&cursor, &program)?;
        let text = self.open.get(path)?;
        let end = offset(text, position);
        let start = text[..end].strip_suffix(candidates.typed)?.len();
        let has_ending = text[end..].lines().next().is_some_and(|rest| rest.contains(':'));
        let ending = if has_ending { "" } else { candidates.ending };
        let mut sources = Sources::default();
        let file = sources.add(path, text.as_str());
        let typed = range(&sources[file], start..end);
        let items = candidates.choices.iter().map(|(name, choice)| {
            let help = choice.help.clone().unwrap_or_default();
            let edit = TextEdit { range: typed, new_text: format!("{name}{ending}") };
            CompletionItem {
                label: name.clone(),
                // What arriero itself runs comes first.
                sort_text: Some(format!("{}{name}", u8::from(choice.help.is_none()))),
                documentation: Some(markdown(help).into()),
                text_edit: Some(edit.into()),
                ..Default::default()
            }
        });
        Some(items.collect())
    }

    pub(crate) fn hover(&self, path: &Path, position: Position) -> Option<Hover> {
        let parts = [self.help(path, position), self.body_type(path, position)];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        let hover = || Hover { contents: markdown(parts.join("\n\n")).into(), range: None };
        (!parts.is_empty()).then(hover)
    }

    /// What the name at a position means.
    fn help(&self, path: &Path, position: Position) -> Option<String> {
        let (cursor, program) = self.cursor_and_program(path, position)?;
        let candidates = Candidates::at(&cursor, &program)?;
        let (name, choice) = candidates.written()?;
        Some(format!("**{name}**\n\n{}", choice.help.as_ref()?))
    }

    /// The type of the body around the step whose name is at a position.
    fn body_type(&self, path: &Path, position: Position) -> Option<String> {
        let at = offset(self.open.get(path)?, position);
        let application = Application::around(path);
        let options = self.options(&application, &mut Sources::default()).ok()?;
        let (project, surroundings) = application.read(&options);
        let (program, _) = analyze(project, &self.registry);
        let is_here = |types: &BodyTypes| {
            let file = program.sources.get(types.step.file);
            file.is_some_and(|file| file.path == path) && types.step.range().contains(&at)
        };
        let sentence = |BodyTypes { before, after, .. }| match (before, after) {
            (Some(before), Some(after)) if before != after => {
                Some(format!("The body is {before} before this step, and {after} after it."))
            }
            (Some(both), Some(_)) => Some(format!("The body is {both} here.")),
            (Some(before), None) => Some(format!("The body is {before} before this step.")),
            (None, Some(after)) => Some(format!("The body is {after} after this step.")),
            (None, None) => None,
        };
        let mut uses = body_types(&program, surroundings).into_iter().filter(is_here).map(sentence);
        let first = uses.next()??;
        uses.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    pub(crate) fn definitions(&self, path: &Path, position: Position) -> Option<Vec<Location>> {
        let (cursor, program) = self.cursor_and_program(path, position)?;
        let candidates = Candidates::at(&cursor, &program)?;
        let spans = candidates.written()?.1.definitions.iter();
        Some(spans.filter_map(|span| location(&program.sources, *span)).collect())
    }

    /// A config file with mistakes gives those, and nothing else.
    fn lint(&self, application: &Application) -> Linted {
        let mut sources = Sources::default();
        match self.options(application, &mut sources) {
            Ok(options) => application.lint(&options, &self.registry),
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
        options.is_runnable = self.is_runnable;
        options.edited = self.open.clone();
        Ok(options)
    }

    /// The cursor in a route file, and the program with that file repaired so that it parses.
    fn cursor_and_program(&self, path: &Path, position: Position) -> Option<(Cursor, Program)> {
        let text = self.open.get(path)?;
        let application = Application::around(path);
        let cursor = Cursor::at(text, offset(text, position))?;
        let mut options = self.options(&application, &mut Sources::default()).ok()?;
        options.edited.insert(path.into(), cursor.repaired.clone());
        let (project, _) = application.read(&options);
        let holds_routes = project.route_files.iter().any(|&it| project.sources[it].path == path);
        holds_routes.then(|| (cursor, analyze(project, &self.registry).0))
    }
}

/// A finding, and the address of its file.
fn diagnostic(finding: &Diagnostic, sources: &Sources) -> Option<(Uri, lsp::Diagnostic)> {
    let place = location(sources, finding.span)?;
    let related = finding.related.iter().filter_map(|(span, message)| {
        let location = location(sources, *span)?;
        Some(DiagnosticRelatedInformation { location, message: message.to_string() })
    });
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Hint => DiagnosticSeverity::Hint,
    };
    let diagnostic = lsp::Diagnostic {
        range: place.range,
        severity: Some(severity),
        source: Some("arriero".into()),
        code: Some(lsp::Code::String(finding.rule().into())),
        message: lsp::Message::String(finding.advice()),
        related_information: Some(related.collect()),
        ..Default::default()
    };
    Some((place.uri, diagnostic))
}

fn markdown(text: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: text }
}
