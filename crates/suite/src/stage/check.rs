//! Checks: each looks at something, gets JSON, and compares it with a pattern.

use std::time::Duration;

use serde_json::{Value as Json, json};
use tokio::time::{sleep, timeout};

use super::Stage;
use super::caller::Reply;
use super::fields::to_json;
use super::play::{Mismatch, TICK};
use super::recovery::PATIENCE;
use super::wording::Wording;
use crate::suite::{Check, Glob, Pattern, Subject};
use crate::translated;
use crate::worker::list_files;

/// How often a check with `within` looks again, if anything has happened.
const POLL: Duration = Duration::from_millis(50);

impl Stage {
    /// Looks until the check holds or its time is up.
    pub(super) async fn check(&self, check: &Check, reply: Option<&Reply>) -> Result<(), Mismatch> {
        let language = self.submission.suite.language;
        let wording = Wording { check, language };
        if let (Subject::Reply, Some(reply)) = (&check.subject, reply) {
            let is_faulty = self.injector.as_ref().is_some_and(|it| !it.run.schedule.0.is_empty());
            let within = if is_faulty { check.within.max(PATIENCE) } else { check.within };
            let seconds = within.as_secs_f64();
            let late = translated!(
                language,
                "no reply after {seconds}s",
                "ninguna respuesta tras {seconds}s"
            );
            let reply = timeout(within, reply.clone()).await;
            return compare(wording, reply.map_err(|_| Mismatch::new(wording.expected(), late))?);
        }
        let deadline = self.clock.elapsed() + check.within;
        loop {
            let seen = self.activity();
            let found = self.look(&check.subject).await;
            let found = found.map_err(|why| Mismatch::new(wording.expected(), why));
            let outcome = found.and_then(|found| compare(wording, found.into()));
            if outcome.is_ok() || self.clock.elapsed() >= deadline {
                return outcome;
            }
            loop {
                sleep(POLL.min(deadline.saturating_sub(self.clock.elapsed())).max(TICK)).await;
                if self.activity() != seen || self.clock.elapsed() >= deadline {
                    break;
                }
            }
        }
    }

    /// A number that changes whenever the routes do something.
    fn activity(&self) -> u64 {
        let record = self.journal.record.lock();
        let entries = (record.calls.len() + record.log.len()) as u64;
        record.steps + entries + self.finished() + self.servers.operations()
    }

    pub(super) async fn look(&self, subject: &Subject) -> Result<Vec<Json>, String> {
        Ok(match subject {
            Subject::Reply => vec![],
            Subject::Rows(database, query) => {
                let rows = self.databases[*database].query(query).await;
                let rows = rows.map_err(|fault| fault.brief());
                rows?.iter().map(to_json).collect()
            }
            Subject::Calls(endpoint) => {
                let (record, mut previous) = (self.journal.record.lock(), None);
                let calls = record.calls.iter();
                let calls =
                    calls.filter(|it| endpoint.matches_any(it.method.as_deref(), &it.names));
                let with_gap = calls.map(|call| {
                    let gap = previous.replace(call.at).map(|previous| call.at - previous);
                    let mut fields = call.fields.clone();
                    fields["gap"] = gap.map(|gap| gap.as_millis() as f64 / 1000.0).into();
                    fields
                });
                with_gap.collect()
            }
            Subject::Log(text) => {
                let is_it =
                    |line: &&Json| line["message"].as_str().is_some_and(|it| text.matches(it));
                self.journal.record.lock().log.iter().filter(is_it).cloned().collect()
            }
            Subject::RemoteFiles(server, pattern) => self.servers.files(*server, pattern),
            Subject::Records(topic) => self.servers.records(topic),
            Subject::Messages(server, address) => self.servers.messages(*server, address),
            Subject::Offsets(group) => self.servers.offsets(group),
            Subject::Files(pattern) => {
                let files = list_files(&self.submission.root, &|_, _| true);
                let files = files.map_err(|error| error.to_string())?;
                let files = files
                    .iter()
                    .filter(|it| it.metadata.is_file() && finds_file(pattern, &it.name))
                    .map(|file| {
                        let body = std::fs::read(&file.path).unwrap_or_default();
                        json!({"name": file.name, "body": String::from_utf8_lossy(&body)})
                    });
                files.collect()
            }
        })
    }
}

/// Whether a `files` check finds a path. A draft that a crash has left is not the routes' doing, and
/// its name is random.
pub(super) fn finds_file(pattern: &Glob, path: &str) -> bool {
    pattern.matches(path) && !path.rsplit('/').next().is_some_and(arriero_file::is_draft)
}

fn compare(wording: Wording, found: Json) -> Result<(), Mismatch> {
    let check = wording.check;
    let count = found.as_array().map_or(1, Vec::len);
    // A failure that the pattern does not ask about is never what its author wanted.
    let is_unasked_failure = matches!(check.subject, Subject::Reply)
        && !found["error"].is_null()
        && !matches!(&check.expected, Some(Pattern::Map(fields)) if fields.iter().any(|it| it.0 == "error"));
    if check.count.as_ref().is_none_or(|pattern| pattern.matches(&count.into()))
        && check.expected.as_ref().is_none_or(|pattern| pattern.describes(&found))
        && !is_unasked_failure
    {
        return Ok(());
    }
    Err(if is_unasked_failure { wording.failed_reply(found) } else { wording.mismatch(found) })
}
