//! The Language Server Protocol, on standard input and output.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::PathBuf;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};
use url::Url;

use super::workspace::Workspace;
use crate::lint::Application;

/// Serves one editor until it says to stop, or goes away.
pub fn serve(is_runnable: bool) -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["{", ".", ":", "?", "&", "=", "#"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
    }))?;
    let workspace = Workspace { open: BTreeMap::new(), is_runnable };
    let mut server = Server { workspace, stale: BTreeSet::new(), marked: BTreeMap::new() };
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) => server.note(notification),
            Message::Response(_) => {}
        }
        // Of a burst of keystrokes, only the last is worth linting.
        if connection.receiver.is_empty() {
            for findings in server.findings() {
                connection.sender.send(findings.into())?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

struct Server {
    workspace: Workspace,
    /// The applications that have changed since they were linted.
    stale: BTreeSet<Application>,
    /// The files of each application that the editor shows findings in.
    marked: BTreeMap<Application, Vec<String>>,
}

impl Server {
    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let (workspace, path) = (&self.workspace, path(&params).unwrap_or_default());
        let result = match method.as_str() {
            "textDocument/completion" => workspace.completions(&path, &params["position"]),
            "textDocument/hover" => workspace.hover(&path, &params["position"]),
            "textDocument/definition" => workspace.definitions(&path, &params["position"]),
            "textDocument/codeAction" => Some(workspace.fixes(&path, &params["range"]).into()),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
        };
        Response::new_ok(id, result)
    }

    fn note(&mut self, Notification { method, params }: Notification) {
        let Some(path) = path(&params) else { return };
        self.stale.insert(Application::around(&path));
        let latest = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method.as_str(), latest.unwrap_or(&params["textDocument"])["text"].as_str()) {
            (_, Some(text)) => drop(self.workspace.open.insert(path, text.into())),
            ("textDocument/didClose", _) => drop(self.workspace.open.remove(&path)),
            // It may be a template, or properties, that routes in another folder read.
            _ => self.stale.extend(self.marked.keys().cloned()),
        }
    }

    /// Lints what is stale. A file whose findings are gone is told so.
    fn findings(&mut self) -> Vec<Notification> {
        let mut notifications = Vec::new();
        for application in std::mem::take(&mut self.stale) {
            let mut by_file = self.workspace.diagnostics(&application);
            let earlier = self.marked.insert(application, by_file.keys().cloned().collect());
            for uri in earlier.unwrap_or_default() {
                by_file.entry(uri).or_default();
            }
            notifications.extend(by_file.into_iter().map(|(uri, diagnostics)| {
                let params = json!({"uri": uri, "diagnostics": diagnostics});
                Notification::new("textDocument/publishDiagnostics".into(), params)
            }));
        }
        notifications
    }
}

/// The file that a message is about.
fn path(params: &Json) -> Option<PathBuf> {
    Url::parse(params["textDocument"]["uri"].as_str()?).ok()?.to_file_path().ok()
}
