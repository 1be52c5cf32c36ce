//! The steps of a case: send, wait and check.

use std::path::PathBuf;
use std::time::Duration;

use arriero_core::options::{Loader, Millis, Settings, Uri};
use arriero_syntax::source::{Diagnostic, Problem, Span, Text};
use arriero_syntax::yaml::{Kind, Node};
use ecow::EcoString;
use http::Method;

use super::data::{first_key, invalid, map};
use super::stub::read_endpoint;
use super::{Change, Command, Compared, Glob, Message, Pattern, RecordOptions, Suite};
use crate::stub_names::address;

const VERBS: [&str; 16] = [
    "send", "wait", "reply", "calls", "sql", "files", "log", "records", "offsets", "messages",
    "stop", "kill", "start", "restart", "stubs", "unstub",
];
/// How long a `reply` or a `wait: idle` waits, unless it says.
const DEFAULT_WITHIN: &str = "10m";

/// One item of a case's `steps`.
#[derive(Debug)]
pub struct Step {
    pub span: Span,
    /// Its first line, for reports.
    pub title: String,
    pub action: Action,
    /// What to say if it fails: the first whose pattern describes what was found.
    pub hints: Vec<(Option<Pattern>, EcoString)>,
    /// What must be the same as with the answer.
    pub compared: Option<Compared>,
}

/// What a step does.
#[derive(Debug)]
pub enum Action {
    Send(Target, Message),
    Wait(Duration),
    /// Waits, at most this long, until no message is in flight.
    WaitUntilIdle(Duration),
    Check(Check),
    Change(Change),
}

/// Where a message is sent.
#[derive(Debug)]
pub enum Target {
    Http(Method, http::Uri),
    /// A new file, by its path in the project.
    File(PathBuf),
    /// The route that consumes from this endpoint.
    Route(Glob),
    /// A new file, by its server's index and its path there.
    RemoteFile(usize, EcoString),
    /// A new record in a topic of the suite's broker.
    Topic(EcoString, RecordOptions),
    /// A new message, by its server's index and its address there.
    Address(usize, EcoString),
}

impl Target {
    /// Whether a message that is sent there gets a reply.
    pub(super) fn replies(&self) -> bool {
        matches!(self, Target::Http(..) | Target::Route(_))
    }
}

/// A look at something, and what it must be.
#[derive(Debug)]
pub struct Check {
    pub subject: Subject,
    pub expected: Option<Pattern>,
    pub count: Option<Pattern>,
    /// How long it may take to come true.
    pub within: Duration,
}

/// What a check looks at.
#[derive(Debug)]
pub enum Subject {
    /// The reply to the last `send`.
    Reply,
    Calls(Glob),
    /// A query on one of the suite's databases.
    Rows(usize, EcoString),
    Files(Glob),
    Log(Glob),
    /// Files on one of the suite's servers.
    RemoteFiles(usize, Glob),
    /// The records of a topic.
    Records(EcoString),
    /// The offsets of a consumer group.
    Offsets(EcoString),
    /// The messages at an address of one of the suite's servers.
    Messages(usize, EcoString),
}

impl Subject {
    /// The keys of each thing that is found. Those of rows are up to the query.
    fn fields(&self) -> &'static [&'static str] {
        match self {
            Subject::Reply => &["status", "headers", "body", "error"],
            Subject::Calls(_) => &[
                "to",
                "method",
                "query",
                "headers",
                "body",
                "variables",
                "properties",
                "options",
                "gap",
            ],
            Subject::Rows(..) => &[],
            Subject::Files(_) => &["name", "body"],
            Subject::Log(_) => &["level", "message", "service"],
            Subject::RemoteFiles(..) => &["name", "body", "temporaryName"],
            Subject::Records(_) => &["key", "headers", "body", "partition", "offset"],
            Subject::Offsets(_) => &["topic", "partition", "committed", "end", "lag"],
            Subject::Messages(..) => &["headers", "body", "pending"],
        }
    }
}

impl Suite {
    pub(super) fn read_step(&mut self, item: Node, loader: Loader) -> Option<Step> {
        let span = first_key(&item);
        let Some(verb) = VERBS.into_iter().find(|verb| item.get(verb).is_some()) else {
            let message = format!("a step starts with one of `{}`", VERBS.join("`, `"));
            let error = Diagnostic::error(Problem::UnknownName, span, message);
            return loader.report.refuse(match &item.kind {
                Kind::Map(entries) if let Some((key, _)) = entries.first() => {
                    error.suggest(key, VERBS)
                }
                _ => error,
            });
        };
        map(loader, &Text::new(verb, span), item, |settings| {
            if verb == "stubs" {
                let stubs = self.read_stubs(settings);
                let patterns = Vec::from_iter(stubs.iter().map(|stub| stub.endpoint.to_string()));
                let title = format!("stubs {}", patterns.join(", "));
                let action = Action::Change(Change::AddStubs(stubs));
                return Some(Step { span, title, action, hints: Vec::new(), compared: None });
            }
            let (_, node) = settings.entry(verb)?;
            let argument = node.as_text().map_or("", |text| text);
            let words = std::iter::once(verb).chain(argument.split_whitespace());
            let title = words.collect::<Vec<_>>().join(" ");
            let action = self.read_action(verb, &node, settings);
            let fields = match &action {
                Some(Action::Check(check)) => check.subject.fields(),
                _ => &[],
            };
            let hints = self.read_hints(settings, fields);
            let is_check = matches!(action, Some(Action::Check(_)) | None);
            let compared = is_check.then(|| Compared::read(settings, fields)).flatten();
            Some(Step { span, title, action: action?, hints, compared })
        })
    }

    fn read_action(&mut self, verb: &str, node: &Node, settings: &mut Settings) -> Option<Action> {
        let loader = settings.loader;
        let within = |settings: &mut Settings, default| {
            settings.option::<Millis>("within", Some(default)).map(Millis::duration)
        };
        if verb == "reply" {
            if !matches!(node.kind, Kind::Map(_)) {
                return loader.report.refuse(node.mismatch(verb, "a map such as `{status: 200}`")?);
            }
            let expected = Some(self.pattern(node, Subject::Reply.fields(), loader));
            let within = within(settings, DEFAULT_WITHIN)?;
            return Some(Action::Check(Check {
                subject: Subject::Reply,
                expected,
                count: None,
                within,
            }));
        }
        let text = loader.text(verb, node)?;
        if let Some(command) = Command::named(verb) {
            return Some(Action::Change(Change::Control(command, self.host(&text, loader)?)));
        }
        let subject = match verb {
            "unstub" => {
                return Some(Action::Change(Change::RemoveStubs(read_endpoint(&text, loader))));
            }
            "send" => {
                let message = self.read_message(settings);
                let target =
                    self.server_target(&text, settings).unwrap_or_else(|| self.target(&text));
                return Some(Action::Send(loader.report.ok(target)?, message));
            }
            "wait" if text == *"idle" => {
                return within(settings, DEFAULT_WITHIN).map(Action::WaitUntilIdle);
            }
            "wait" => {
                let error = || invalid(text.span(), "`wait` takes `idle`, or a time such as `2s`");
                let time = loader.report.ok(Millis::parse(&text).ok_or_else(error))?;
                return Some(Action::Wait(time.duration()));
            }
            "calls" => Some(Subject::Calls(read_endpoint(&text, loader))),
            "sql" => {
                self.database(settings).map(|index| Subject::Rows(index, text.value().clone()))
            }
            "files" => self.files_subject(&text, loader),
            "records" => self.name_on_broker(&text, loader).map(Subject::Records),
            "offsets" => self.name_on_broker(&text, loader).map(Subject::Offsets),
            "messages" => self.messages_subject(&text, loader),
            _ => Some(Subject::Log(Glob::anywhere(&text))),
        };
        let fields = subject.as_ref().map_or(&[][..], Subject::fields);
        let expected = settings.entry("is").map(|(_, node)| {
            if !matches!(node.kind, Kind::Map(_) | Kind::List(_)) {
                loader
                    .report
                    .ok(node.mismatch("is", "a map or a list of maps").map_or(Ok(()), Err));
            }
            self.pattern(&node, fields, loader)
        });
        let count = settings.entry("count").map(|(_, node)| self.pattern(&node, &[], loader));
        let is_compared = settings.peek("sameAsAnswer").is_some_and(Compared::is_asked);
        let is_bare = expected.is_none() && !is_compared;
        let count = count.or_else(|| is_bare.then_some(Pattern::Min(1.0)));
        let within = within(settings, "0");
        Some(Action::Check(Check { subject: subject?, expected, count, within: within? }))
    }

    fn target(&self, text: &Text) -> Result<Target, Diagnostic> {
        let error = || {
            let help =
                "write `POST /orders`, `GET http://service/x`, `direct:name` or `file:folder/name`";
            invalid(text.span(), "this is not a place to send to").help(help)
        };
        if let Some(path) = text.strip_prefix("file:").filter(|path| !path.ends_with('*')) {
            return Ok(Target::File(path.into()));
        }
        let Some((method, address)) = text.split_once(' ') else {
            let uri = Uri::parse(text, vec![]).ok().filter(|uri| !uri.scheme.starts_with("http"));
            return Ok(Target::Route(Glob::endpoint(&address(&uri.ok_or_else(error)?))));
        };
        let address = match address.trim() {
            path if path.starts_with('/') => format!("http://{}{path}", self.services[0].0),
            address => address.to_owned(),
        };
        let uri: http::Uri = address.parse().map_err(|_| error())?;
        let hosts = self.services.iter().map(|(host, _)| host.as_str());
        match uri.host().filter(|_| uri.scheme().is_some()).ok_or_else(error)? {
            host if hosts.clone().any(|known| known == host) => {}
            host => {
                let error = invalid(text.span(), format!("no service is named `{host}`"));
                return Err(error.suggest(host, hosts));
            }
        }
        Ok(Target::Http(method.to_uppercase().parse().map_err(|_| error())?, uri))
    }

    /// The database that a check names, or else the first.
    fn database(&self, settings: &mut Settings) -> Option<usize> {
        let names = self.databases.iter().map(|plan| plan.bean.as_str());
        let error = match settings.option::<Option<Text>>("database", None)? {
            None if !self.databases.is_empty() => return Some(0),
            None => invalid(settings.owner.span(), "the suite has no `databases` to query"),
            Some(name) => match names.clone().position(|known| name == *known) {
                Some(index) => return Some(index),
                None => invalid(name.span(), format!("`{name}` is not under `databases`"))
                    .suggest(&name, names),
            },
        };
        settings.loader.report.refuse(error)
    }

    fn read_hints(
        &mut self,
        settings: &mut Settings,
        fields: &[&str],
    ) -> Vec<(Option<Pattern>, EcoString)> {
        let (loader, Some((key, node))) = (settings.loader, settings.entry("hint")) else {
            return vec![];
        };
        let hints =
            super::data::one_or_more(node).into_iter().filter_map(|item| match item.as_text() {
                Some(text) => Some((None, text.value().clone())),
                None => map(loader, &key, item, |settings| {
                    let when =
                        settings.entry("if").map(|(_, node)| self.pattern(&node, fields, loader));
                    Some((when, settings.option("say", None)?))
                }),
            });
        hints.collect()
    }
}
