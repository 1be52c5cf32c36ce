//! What Camel itself accepts: the names, kinds and choices in its catalog and its YAML schema.
//!
//! This tells "valid in Camel but unsupported here" from "misspelt", and feeds completion.
//!
//! `camel.tsv` is generated (see `tests/README.md`) and searched in place. It has one line for each
//! scope, sorted: the scope's label, then a column for each entry. An entry is `name code [detail]`,
//! where the code is a letter for the kind followed by a letter for each flag. A last column
//! `+label` includes another line.

mod earlier;
mod later;

use std::cmp::Ordering;

pub use earlier::renamed;
pub use later::{Release, added_later};

const TABLE: &str = include_str!("camel.tsv");

/// A place where Camel expects one of a set of names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope<'a> {
    /// The items of a route file.
    TopLevel,
    /// The items of a `steps` list.
    Steps,
    /// The keys that introduce an expression.
    Languages,
    /// The keys that name a format under `marshal` and `unmarshal`.
    DataFormats,
    /// The schemes of endpoint URIs.
    Components,
    /// The keys of the YAML element that this key introduces, or of each item if it is a list.
    ///
    /// Where an expression or a format may be written inline, the languages or formats are among
    /// them. Where one key introduces different elements, the top-level item, step, language or
    /// format keeps the name and the other is `parent.key`, such as `responseMessage.header`;
    /// [`Entry::keys`] leads to the right one.
    Element(&'a str),
    /// The path and query options of a scheme's endpoints.
    Endpoint(&'a str),
    /// The options of a scheme's component, set as `camel.component.<scheme>.<name>`.
    Component(&'a str),
    /// The other `camel.*` properties, by their whole key.
    Main,
}

/// What an entry holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Any text.
    String,
    /// `true` or `false`.
    Boolean,
    /// A whole number.
    Integer,
    /// Any number. The YAML schema says this of whole numbers too.
    Number,
    /// Milliseconds, or a span such as `1m30s`.
    Duration,
    /// One of [`Entry::choices`].
    Enum,
    /// A Java object, given as a reference to a bean.
    Object,
    /// A list of scalars.
    List,
    /// A mapping with keys of the author's choice.
    Map,
    /// A mapping whose key is one of [`Scope::Languages`].
    Expression,
    /// A list of [`Scope::Steps`].
    Steps,
    /// One nested element, whose keys are [`Scope::Element`] of this name.
    Element(&'static str),
    /// A list of such elements.
    Elements(&'static str),
    /// A component, whose options are [`Scope::Endpoint`] of the entry's name.
    Component,
}

/// A name that Camel accepts in some scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// The name as Camel spells it.
    pub name: &'static str,
    code: &'static str,
    detail: &'static str,
}

/// Every name in a scope; none if Camel has no such element or scheme.
pub fn entries(scope: Scope) -> impl Iterator<Item = Entry> + use<> {
    let own = match scope {
        Scope::TopLevel => line("top", ""),
        Scope::Steps => line("steps", ""),
        Scope::Languages => line("languages", ""),
        Scope::DataFormats => line("formats", ""),
        Scope::Components => line("schemes", ""),
        Scope::Element(name) => line("element:", name),
        Scope::Endpoint(scheme) => line("endpoint:", scheme),
        Scope::Component(scheme) => line("component:", scheme),
        Scope::Main => line("main", ""),
    };
    own.split_terminator('\t')
        .flat_map(|column| {
            column.strip_prefix('+').map_or(column, |label| line(label, "")).split('\t')
        })
        .map(Entry::parse)
}

/// The entry with exactly this name.
pub fn find(scope: Scope, name: &str) -> Option<Entry> {
    entries(scope).find(|entry| entry.name == name)
}

/// The columns of the line labelled `prefix` and `name`, by bisecting the table's bytes.
fn line(prefix: &str, name: &str) -> &'static str {
    let mut rest = TABLE;
    while !rest.is_empty() {
        let before_middle = &rest[..rest.floor_char_boundary(rest.len() / 2)];
        let start = before_middle.rfind('\n').map_or(0, |at| at + 1);
        let (line, after) = rest[start..].split_once('\n').unwrap_or((&rest[start..], ""));
        let (label, columns) = line.split_once('\t').unwrap_or((line, ""));
        match label.bytes().cmp(prefix.bytes().chain(name.bytes())) {
            Ordering::Equal => return columns,
            Ordering::Less => rest = after,
            Ordering::Greater => rest = &rest[..start],
        }
    }
    ""
}

impl Entry {
    fn parse(column: &'static str) -> Self {
        let mut parts = column.splitn(3, ' ');
        let mut next = || parts.next().unwrap_or_default();
        Self { name: next(), code: next(), detail: next() }
    }

    fn has(self, flag: char) -> bool {
        self.code.contains(flag)
    }

    /// What the entry holds.
    pub fn kind(self) -> Kind {
        let element = if self.detail.is_empty() { self.name } else { self.detail };
        match self.code.as_bytes().first() {
            Some(b'b') => Kind::Boolean,
            Some(b'i') => Kind::Integer,
            Some(b'n') => Kind::Number,
            Some(b'd') => Kind::Duration,
            Some(b'e') => Kind::Enum,
            Some(b'o') => Kind::Object,
            Some(b'l') => Kind::List,
            Some(b'm') => Kind::Map,
            Some(b'x') => Kind::Expression,
            Some(b't') => Kind::Steps,
            Some(b'y') => Kind::Element(element),
            Some(b'z') => Kind::Elements(element),
            Some(b'c') => Kind::Component,
            _ => Kind::String,
        }
    }

    /// The scope of the names written inside this entry, if Camel fixes them.
    pub fn keys(self) -> Option<Scope<'static>> {
        match self.kind() {
            Kind::Expression => Some(Scope::Languages),
            Kind::Steps => Some(Scope::Steps),
            Kind::Element(name) | Kind::Elements(name) => Some(Scope::Element(name)),
            Kind::Component => Some(Scope::Endpoint(self.name)),
            _ => None,
        }
    }

    /// The values of a [`Kind::Enum`]; none for other kinds.
    pub fn choices(self) -> impl Iterator<Item = &'static str> {
        let choices = if self.kind() == Kind::Enum { line("choices:", self.detail) } else { "" };
        choices.split_terminator('\t')
    }

    /// For an element that may be written as one scalar, the key that the scalar fills: `uri` for `to`.
    pub fn short_form(self) -> Option<&'static str> {
        entries(self.keys()?).find(|key| key.is_short_form()).map(|key| key.name)
    }

    /// Whether this is the key that its element's short form fills.
    pub fn is_short_form(self) -> bool {
        self.has('1')
    }

    /// Whether Camel's catalog or schema says that it must be given.
    pub fn is_required(self) -> bool {
        self.has('R')
    }

    /// Whether Camel means to remove it.
    pub fn is_deprecated(self) -> bool {
        self.has('D')
    }

    /// Whether it is a boolean, and `value` is its default.
    pub fn defaults_to(self, value: &str) -> bool {
        (self.has('T') && value.eq_ignore_ascii_case("true"))
            || (self.has('F') && value.eq_ignore_ascii_case("false"))
    }

    /// Whether its value is a credential.
    pub fn is_secret(self) -> bool {
        self.has('S')
    }

    /// Whether an endpoint option is written in the URI's path rather than in its query.
    pub fn is_path(self) -> bool {
        self.has('/')
    }

    /// Whether a component or option serves only `from`.
    pub fn is_consumer_only(self) -> bool {
        self.has('C')
    }

    /// Whether a component or option serves only `to`.
    pub fn is_producer_only(self) -> bool {
        self.has('P')
    }

    /// Whether it serves only `to` where `is_source` says `from`, or the other way round.
    pub fn is_for_other_side(self, is_source: bool) -> bool {
        if is_source { self.is_producer_only() } else { self.is_consumer_only() }
    }

    /// For an option that gathers many values, the prefix of their names: `httpClient.`.
    pub fn prefix(self) -> Option<&'static str> {
        self.has('*').then_some(self.detail)
    }

    /// Whether a component takes options beyond those listed: a query to pass on, or an API's arguments.
    pub fn is_lenient(self) -> bool {
        self.has('L')
    }

    /// A component's URI with its path options by name: `sftp:host:port/directoryName`.
    pub fn syntax(self) -> Option<&'static str> {
        (self.kind() == Kind::Component).then_some(self.detail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found() {
        for whole in TABLE.lines() {
            let (label, columns) = whole.split_once('\t').unwrap_or((whole, ""));
            assert_eq!(line(label, ""), columns, "{label}");
        }
        assert_eq!(entries(Scope::Endpoint("nowhere")).count(), 0);
    }

    #[test]
    fn elements_lead_to_their_keys() {
        let to = find(Scope::Steps, "to").unwrap();
        assert_eq!(to.short_form(), Some("uri"));
        assert_eq!(find(Scope::Steps, "split").unwrap().short_form(), None);
        assert_eq!(
            find(Scope::Element("split"), "simple").unwrap().short_form(),
            Some("expression")
        );
        assert_eq!(find(Scope::Element("choice"), "when").unwrap().kind(), Kind::Elements("when"));
        assert_eq!(
            find(Scope::Element("onException"), "handled").unwrap().kind(),
            Kind::Expression
        );
        assert!(find(Scope::Element("beans"), "type").unwrap().is_required());
        assert!(find(Scope::Element("marshal"), "json").is_some());
        let header = find(Scope::Element("responseMessage"), "header").unwrap();
        assert_eq!(header.keys(), Some(Scope::Element("responseMessage.header")));
    }

    #[test]
    fn options_carry_their_facts() {
        let https = find(Scope::Components, "https").unwrap();
        assert!(https.is_lenient() && https.is_producer_only());
        assert_eq!(find(Scope::Components, "timer").unwrap().syntax(), Some("timer:timerName"));
        assert!(find(Scope::Endpoint("timer"), "timerName").unwrap().is_path());
        assert!(find(Scope::Endpoint("sftp"), "password").unwrap().is_secret());
        assert!(find(Scope::Endpoint("file"), "noop").unwrap().is_consumer_only());
        assert!(find(Scope::Endpoint("file"), "noop").unwrap().defaults_to("false"));
        assert_eq!(
            find(Scope::Endpoint("https"), "httpClientOptions").unwrap().prefix(),
            Some("httpClient.")
        );
        assert!(
            find(Scope::Endpoint("sql"), "outputType")
                .unwrap()
                .choices()
                .any(|choice| choice == "SelectOne")
        );
        assert_eq!(find(Scope::Main, "camel.server.port").unwrap().kind(), Kind::Integer);
    }
}
