//! Reduces what an engine did to what is recorded: the same on every run, and only what a route can rely on.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use regex::{Captures, Regex};
use serde_json::{Map, Value as Json, json};

use super::case::plain;
use super::runtime::{LogLine, causes};
use super::wire::Received;

/// HTTP headers that belong to the client or server library rather than to the route.
const TRANSPORT: [&str; 7] = [
    "accept-encoding",
    "connection",
    "content-length",
    "date",
    "keep-alive",
    "transfer-encoding",
    "user-agent",
];
const HOUR: u128 = 3_600_000;

/// Text that changes from run to run, each kind in a group named after its placeholder.
static CHANGING: LazyLock<Regex> = LazyLock::new(|| {
    let id = "(?<id>[0-9A-F]{15}-[0-9A-F]{16})";
    let uuid = "(?<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})";
    Regex::new(&format!("{id}|{uuid}|(?<now>[0-9]{{13,}})")).unwrap()
});
/// Where a case names the class of an exception whose message it writes itself.
static THROWN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:exceptionType|"class")[\\"': ]+([A-Za-z0-9.$]+)"#).unwrap());
/// Where a case names a logger.
static LOGGER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:log:/*|log(?:ger)?Name[\\"': ]+)([A-Za-z0-9._-]+)"#).unwrap()
});

pub struct Normaliser {
    input: String,
    keep: Vec<String>,
    ignore: Vec<String>,
    unordered: Vec<String>,
    masks: Vec<Regex>,
    /// What was left out but may explain a disagreement.
    pub notes: Vec<String>,
}

impl Normaliser {
    /// Takes out of a case's input the keys that say what to record.
    pub fn new(input: &mut Map<String, Json>) -> Self {
        let mut list = |key| {
            input
                .shift_remove(key)
                .map_or(Vec::new(), |list| serde_json::from_value::<Vec<String>>(list).expect(key))
        };
        let (keep, ignore, unordered) = (list("keep"), list("ignore"), list("unordered"));
        let masks = list("mask").iter().map(|mask| Regex::new(mask).unwrap()).collect();
        Self { input: json!(input).to_string(), keep, ignore, unordered, masks, notes: Vec::new() }
    }

    fn keeps(&self, name: &str) -> bool {
        matches(&self.keep, name)
    }

    pub fn evaluation(&mut self, reply: Json) -> Json {
        match reply.get("exception") {
            Some(exception) => json!({"exception": self.exception(exception)}),
            None => self.value(reply),
        }
    }

    pub fn exchange(&mut self, mut exchange: Json) -> Json {
        let is_recorded = |name: &str| {
            !name.starts_with("Camel") || name == "CamelExceptionCaught" || self.keeps(name)
        };
        exchange["properties"].as_object_mut().unwrap().retain(|name, _| is_recorded(name));
        exchange["exception"] = self.exception(&exchange["exception"]);
        let exchange = self.value(exchange);
        self.parts(exchange)
    }

    pub fn http(&self, mut message: Received) -> Json {
        message.headers.retain(|(name, _)| !TRANSPORT.contains(&name.as_str()) || self.keeps(name));
        // reqwest always sends what a missing `Accept` means.
        let is_default = |(name, value): &(String, String)| name == "accept" && value == "*/*";
        if !message.start_line.starts_with("HTTP/") && !self.keeps("accept") {
            message.headers.retain(|header| !is_default(header));
        }
        self.parts(message.to_json())
    }

    /// A line that a route wrote: its logger is a place in a route file, or one that the case names.
    pub fn log(&mut self, line: LogLine) -> Option<String> {
        let logger =
            if self.keeps("loggers") { format!("{} ", line.logger) } else { String::new() };
        let text = format!("{} {logger}{}", line.level, line.message);
        if [".camel.yaml", ".camel.xml"].iter().any(|file| line.logger.contains(file))
            || LOGGER.captures_iter(&self.input).any(|named| named[1] == line.logger)
        {
            return Some(text);
        }
        if matches!(line.level.as_str(), "WARN" | "ERROR") {
            self.notes.push(text);
        }
        None
    }

    /// The last pass, over the whole result.
    pub fn finish(&self, mut result: Json) -> Json {
        self.mask(&mut result);
        if result.get("replies").is_none() {
            return result;
        }
        for part in &self.unordered {
            result[part]
                .as_array_mut()
                .expect("`unordered` names a list")
                .sort_by_key(Json::to_string);
        }
        self.parts(result)
    }

    /// Sorts the maps of names, and drops the names that are ignored and the parts that are empty.
    fn parts(&self, mut whole: Json) -> Json {
        whole.as_object_mut().unwrap().retain(|part, content| {
            if let (Some(names), false) = (content.as_object_mut(), part == "body") {
                names.retain(|name, _| !matches(&self.ignore, name));
                names.sort_keys();
            }
            let is_empty = content.is_null()
                || (part != "body" && (*content == json!({}) || *content == json!([])));
            !is_empty && !matches(&self.ignore, part)
        });
        whole
    }

    /// Shortens every exception inside a value.
    fn value(&mut self, value: Json) -> Json {
        match value {
            Json::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Json::Object(kind)
                if kind.get("Exception").is_some_and(|inner| inner.get("class").is_some()) =>
            {
                json!({"Exception": self.exception(&kind["Exception"])})
            }
            Json::Object(entries) => {
                entries.into_iter().map(|(key, value)| (key, self.value(value))).collect()
            }
            scalar => scalar,
        }
    }

    /// The classes from the outermost to the root cause, with the messages that the case wrote or asks for.
    fn exception(&mut self, exception: &Json) -> Json {
        let describe = |exception: &Json| {
            let class = plain(&exception["class"]);
            let whole = format!("{class}: {}", plain(&exception["message"]));
            let is_own = THROWN.captures_iter(&self.input).any(|thrown| thrown[1] == class);
            if (is_own || self.keeps("messages")) && !matches(&self.ignore, "messages") {
                return whole;
            }
            self.notes.push(whole);
            class
        };
        causes(exception).map(describe).collect()
    }

    fn mask(&self, value: &mut Json) {
        match value {
            Json::String(text) => *text = self.masked(text),
            Json::Array(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Json::Object(entries) => {
                entries.values_mut().for_each(|value| self.mask(value));
                *entries = std::mem::take(entries)
                    .into_iter()
                    .map(|(key, value)| (self.masked(&key), value))
                    .collect();
            }
            _ => {}
        }
    }

    fn masked(&self, text: &str) -> String {
        let text = self
            .masks
            .iter()
            .fold(text.to_owned(), |text, mask| mask.replace_all(&text, "<masked>").into());
        let placeholder = |found: &Captures| {
            let kind =
                CHANGING.capture_names().flatten().find(|kind| found.name(kind).is_some()).unwrap();
            let is_recent = || {
                found[0].parse().is_ok_and(|millis| {
                    UNIX_EPOCH.elapsed().unwrap().as_millis().abs_diff(millis) < HOUR
                })
            };
            let changes = !self.input.contains(&found[0]) && (kind != "now" || is_recent());
            if changes { format!("<{kind}>") } else { found[0].into() }
        };
        CHANGING.replace_all(&text, placeholder).into()
    }
}

/// Whether a name is in a list, where a last `*` stands for any ending.
fn matches(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| {
        pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
    })
}
