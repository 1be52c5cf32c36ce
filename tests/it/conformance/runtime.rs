//! What the driver needs of an engine, and real Camel's side of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::case::{Evaluation, Message};
use crate::judge::Judge;

/// An engine. Values, exchanges and exceptions are encoded as `Judge.java` describes.
pub trait Runtime {
    /// `{"value": …}` or `{"exception": …}`.
    fn evaluate(&mut self, evaluation: &Evaluation) -> Result<Json, Refusal>;
    /// Loads route files and properties files, and starts the routes.
    fn start(
        &mut self,
        files: &[PathBuf],
        properties: &BTreeMap<String, String>,
    ) -> Result<(), Refusal>;
    /// Takes a `--stub` for the next start.
    fn stub(&mut self, _pattern: &str) -> Result<(), Refusal> {
        panic!("only Camel's command line has `--stub`: mark the case `unrecorded`");
    }
    /// The exchange once the endpoint is done with it.
    fn send(&mut self, uri: &str, message: &Message) -> Json;
    /// What has been logged since the last call.
    fn logs(&mut self) -> Vec<LogLine>;
    /// Lets the exchanges in flight finish, stops the routes, and returns the last log lines.
    fn stop(&mut self) -> Vec<LogLine>;
    /// The names of the differences that it has announced.
    fn announced(&self) -> BTreeSet<&'static str> {
        BTreeSet::new()
    }
}

/// Why an engine would not load something.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    /// Whether it says that this is valid in Camel but unsupported here.
    pub unsupported: bool,
}

#[derive(Deserialize)]
pub struct LogLine {
    pub level: String,
    pub logger: String,
    pub message: String,
}

impl Runtime for Judge {
    fn evaluate(&mut self, evaluation: &Evaluation) -> Result<Json, Refusal> {
        let mut request = json!(evaluation);
        request["op"] = json!("eval");
        accepted(self.ask(&request))
    }

    fn start(
        &mut self,
        files: &[PathBuf],
        properties: &BTreeMap<String, String>,
    ) -> Result<(), Refusal> {
        accepted(self.ask(&json!({"op": "start", "files": files, "properties": properties})))
            .map(drop)
    }

    fn send(&mut self, uri: &str, message: &Message) -> Json {
        let pattern = message.pattern.as_deref().unwrap_or("InOut");
        self.ask(&json!({"op": "send", "uri": uri, "pattern": pattern, "message": message}))
    }

    fn logs(&mut self) -> Vec<LogLine> {
        lines(self.ask(&json!({"op": "logs"})))
    }

    fn stop(&mut self) -> Vec<LogLine> {
        lines(self.ask(&json!({"op": "stop"})))
    }
}

fn lines(mut reply: Json) -> Vec<LogLine> {
    serde_json::from_value(reply["logs"].take()).unwrap()
}

fn accepted(reply: Json) -> Result<Json, Refusal> {
    let Some(exception) = reply.get("refused") else { return Ok(reply) };
    let root = causes(exception).last().unwrap_or(exception);
    let reason = format!(
        "{}: {}",
        root["class"].as_str().unwrap_or_default(),
        root["message"].as_str().unwrap_or_default()
    );
    Err(Refusal { reason, unsupported: false })
}

/// An encoded exception and its causes, outermost first.
pub fn causes(exception: &Json) -> impl Iterator<Item = &Json> {
    std::iter::successors(Some(exception), |exception| exception.get("cause"))
        .take_while(|exception| !exception.is_null())
}
