//! The case format, which `tests/README.md` describes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

/// One question for both engines.
#[derive(Clone, Debug)]
pub struct Case {
    /// Unique within its topic.
    pub name: String,
    /// The row of `docs/compatibility.md` that explains why the engines disagree.
    pub differs: Option<String>,
    /// Rows that it meets, though what is recorded of it does not show them.
    pub announces: Vec<String>,
    /// Whether its difference shows only to the test, and in no result that a route makes.
    pub unannounced: bool,
    /// Whether it cannot be put to Camel, so that only its announcements are checked.
    pub unrecorded: bool,
    /// Whether arriero must refuse by name what Camel accepts.
    pub unsupported: bool,
    /// Whether Camel refuses a mistake in a part that arriero refuses whole, as unsupported.
    pub unexamined: bool,
    /// The other keys: all that can change what Camel does or what is recorded of it.
    pub input: Map<String, Json>,
}

impl Case {
    /// A case from its keys, as written in a topic's file or made by a generator.
    pub fn new(keys: Json) -> Self {
        let Json::Object(mut input) = keys else { panic!("a case is a mapping, not {keys}") };
        let mut text = |key| input.remove(key).as_ref().map(plain);
        let (name, differs) = (text("name").unwrap_or_default(), text("differs"));
        let [unsupported, unexamined, unannounced, unrecorded] =
            ["unsupported", "unexamined", "unannounced", "unrecorded"]
                .map(|key| input.remove(key).is_some_and(|value| value == true));
        let announces = input
            .remove("announces")
            .map_or(vec![], |names| plain(&names).split(", ").map(String::from).collect());
        input.sort_keys();
        Self { name, differs, announces, unannounced, unrecorded, unsupported, unexamined, input }
    }

    /// The input as one line of JSON.
    pub fn text(&self) -> String {
        serde_json::to_string(&self.input).unwrap()
    }

    /// FNV-1a of the input. The standard library's hash may change between releases.
    pub fn fingerprint(&self) -> String {
        let hash = self
            .text()
            .bytes()
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        format!("{hash:08x}")
    }

    /// Whether it needs a server that `tests/run` installs.
    pub fn needs_server(&self) -> bool {
        let kind = self.input.get("database").and_then(|database| database.get("kind"));
        ["sftp", "kafka", "jms", "mqtt", "ftp", "ftps", "smtp", "s3", "sqs"]
            .iter()
            .any(|key| self.input.contains_key(*key))
            || kind.is_some_and(|kind| kind != "sqlite")
    }
}

/// An expression to evaluate on one message.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Evaluation {
    #[serde(default = "simple")]
    pub language: String,
    pub expression: String,
    #[serde(default)]
    pub predicate: bool,
    #[serde(default)]
    pub options: Map<String, Json>,
    #[serde(default)]
    pub message: Message,
}

fn simple() -> String {
    "simple".into()
}

/// A message whose values are encoded as `Judge.java` describes.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Message {
    /// Where a script sends it, if not to the case's `steps`.
    pub to: Option<String>,
    /// `InOnly`, if not `InOut`.
    pub pattern: Option<String>,
    pub body: Json,
    pub headers: Map<String, Json>,
    pub variables: Map<String, Json>,
    pub properties: Map<String, Json>,
    pub exception: Json,
}

/// Routes, their surroundings, and what to do to them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub routes: Option<Routes>,
    pub steps: Option<Json>,
    /// Whether the two above are rewritten in XML before they are loaded.
    pub as_xml: bool,
    pub message: Option<Message>,
    pub properties: BTreeMap<String, Json>,
    pub files: BTreeMap<String, Content>,
    pub peer: Vec<PeerReply>,
    pub database: Option<Database>,
    pub sftp: bool,
    pub kafka: bool,
    pub jms: bool,
    pub mqtt: bool,
    pub stub: Option<String>,
    pub ftp: bool,
    pub ftps: bool,
    pub smtp: bool,
    pub s3: bool,
    pub sqs: bool,
    pub script: Option<Vec<Action>>,
}

/// A route file, to the letter or as its items.
#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub enum Routes {
    Text(String),
    Items(Vec<Json>),
}

/// Bytes: UTF-8 text, or one byte for each character.
#[derive(Clone, Deserialize, Serialize)]
pub enum Content {
    Latin1(String),
    #[serde(untagged)]
    Text(String),
}

impl Content {
    pub fn of(bytes: &[u8]) -> Self {
        str::from_utf8(bytes).map_or_else(
            |_| Self::Latin1(bytes.iter().copied().map(char::from).collect()),
            |text| Self::Text(text.into()),
        )
    }

    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.clone().into_bytes(),
            Self::Latin1(text) => text
                .chars()
                .map(|letter| u8::try_from(letter).expect("a Latin-1 character"))
                .collect(),
        }
    }
}

/// One line of a script.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Send(Box<Message>),
    Request(Request),
    Write(BTreeMap<String, Content>),
    Wait(Condition),
    /// Deletes the records of the first partition of `<topic>` that come before this offset.
    Truncate(i64),
}

/// An HTTP request to the routes' server.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub method: Option<String>,
    pub path: String,
    #[serde(default)]
    pub headers: Map<String, Json>,
    pub body: Option<Content>,
}

/// What the peer does with one call.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PeerReply {
    pub status: Option<u16>,
    pub headers: Map<String, Json>,
    pub body: Option<Content>,
    /// Milliseconds before it answers.
    pub delay: u64,
    pub cut: Option<Cut>,
}

/// How the peer breaks a connection.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Cut {
    /// Closes it without a reply.
    Close,
    /// Resets it without a reply.
    Reset,
    /// Closes it one byte before the end of the reply.
    Body,
}

/// Something to wait for.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    /// A recorded log line with this text in it.
    Log(String),
    /// This many recorded log lines.
    Logs(usize),
    /// This many calls to the peer.
    Calls(usize),
    File(String),
    Gone(String),
    /// A query that returns a row.
    Rows(String),
    Millis(u64),
}

/// A fresh database, and what to read from it at the end.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Database {
    pub kind: DatabaseKind,
    pub setup: String,
    pub queries: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DatabaseKind {
    #[default]
    Sqlite,
    Postgres,
    Mariadb,
}

/// A scalar as the text that a properties file or an HTTP header would hold.
pub fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
