//! What has changed in an exchange since it was last looked at.

use arriero_core::exchange::{Exchange, Headers, Name, Table, credentials};
use arriero_core::value::{Value, json};
use arriero_syntax::source::{names_secret, redact};
use arriero_syntax::terminal::shortened;

/// How many characters of a value are shown.
const WIDTH: usize = 200;

/// An exchange as it was.
#[derive(Clone, Default)]
pub(super) struct Snapshot {
    body: Value,
    headers: Headers,
    variables: Table,
    properties: Table,
    globals: Table,
}

impl Snapshot {
    /// Takes in what other exchanges have done to the variables that all share.
    pub(super) fn catch_up(&mut self, exchange: &Exchange) {
        self.globals = exchange.context.variables.lock().to_table();
    }

    /// Brings it up to date, and returns a line for each difference.
    pub(super) fn update(&mut self, exchange: &Exchange) -> Vec<String> {
        let mut lines = Vec::new();
        if self.body != *exchange.body() {
            self.body = exchange.body().clone();
            lines.push(format!("body = {}", shown(&self.body)));
        }
        // The engine's own bookkeeping would bury the route's properties.
        let mut properties = exchange.properties.clone();
        properties.retain(|name, _| !name.starts_with("Camel"));
        let globals = exchange.context.variables.lock().to_table();
        let mut list = Differences { lines };
        list.add("header", &mut self.headers, &exchange.message.headers);
        list.add("variable", &mut self.variables, &exchange.variables);
        list.add("variable", &mut self.globals, &globals);
        list.add("property", &mut self.properties, &properties);
        list.lines
    }
}

struct Differences {
    lines: Vec<String>,
}

impl Differences {
    fn add<const CASE: bool>(&mut self, kind: &str, old: &mut Table<CASE>, new: &Table<CASE>) {
        let gone = old.iter().filter(|(name, _)| new.get(name).is_none());
        match gone.map(|(name, _)| &**name).collect::<Vec<_>>()[..] {
            [] => {}
            ref names => self.lines.push(format!("{kind} removed: {}", names.join(", "))),
        }
        for (name, value) in new.iter().filter(|(name, value)| old.get(name) != Some(value)) {
            let value = if is_secret(name) { "(hidden)".into() } else { shown(value) };
            self.lines.push(format!("{kind} {} = {value}", &**name));
        }
        old.copy_from(new);
    }
}

/// `variableReceive` keeps a header as `header:reply.Name`.
fn is_secret(name: &Name) -> bool {
    let last = name.rsplit(['.', ':']).next().unwrap_or_default();
    names_secret(name) || is_secret_name(last)
}

pub(super) fn is_secret_name(name: &str) -> bool {
    names_secret(name) || credentials::is_secret(name)
}

/// A value, written so that its kind shows: `5`, `"5"` and `bytes "5"` differ.
pub(super) fn shown(value: &Value) -> String {
    let cut = |text: &str| {
        let start = &text[..text.ceil_char_boundary(8 * WIDTH)];
        shortened(&redact(start), WIDTH)
    };
    match value {
        Value::Str(text) => format!("\"{}\"", cut(text)),
        _ if let Some(bytes) = value.as_bytes() => match str::from_utf8(bytes) {
            Ok(text) => format!("bytes \"{}\"", cut(text)),
            Err(_) => format!("{} bytes", bytes.len()),
        },
        Value::List(_) | Value::Map(_) => cut(&json::to_text(value)),
        _ => cut(&value.to_string()),
    }
}
