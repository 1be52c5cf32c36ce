//! Writes YAML in SnakeYAML's layout: brackets for what holds only scalars, and lines of 80 columns.

use arriero_core::difference;
use arriero_core::value::json::JsonNode;
use arriero_core::value::{Fault, Value};
use base64::prelude::{BASE64_STANDARD, Engine};
use ecow::{EcoString, eco_format};
use jiff::Timestamp;

use super::quoting::{LINE_BREAKS, Quoting, escape, is_printable};
use super::refusal;

/// A line is broken at the first chance after this column.
const WIDTH: usize = 80;
/// A key of this length or more stands after a `?`.
const LONG_KEY: usize = 123;

/// The value as one YAML document.
pub(super) fn document(value: &Value) -> Result<String, Fault> {
    let mut writer = Writer { out: String::new(), column: 0, is_spaced: true, is_in_margin: true };
    writer.node(value, None, false)?;
    writer.indent(0);
    Ok(writer.out)
}

enum Scalar {
    Text(EcoString),
    /// A null, a boolean, a number or a date.
    Typed(EcoString),
    /// In Base64.
    Binary(String),
}

impl Scalar {
    /// `None` for a list or a map.
    fn of(value: &Value) -> Result<Option<Scalar>, Fault> {
        let typed = |text: &str| Scalar::Typed(text.into());
        let fraction = value.to_double().ok().flatten().filter(|_| value.is_number());
        Ok(Some(match value {
            Value::List(_) | Value::Map(_) => return Ok(None),
            Value::Null => typed("null"),
            Value::Str(text) => Scalar::text(text),
            Value::Bytes(bytes) => Scalar::Binary(BASE64_STANDARD.encode(bytes)),
            Value::Time(millis) => {
                let time = Timestamp::from_millisecond(*millis)
                    .map_err(|_| refusal("The date is out of range"))?;
                let digits = if millis % 1000 == 0 { 0 } else { 3 };
                Scalar::Typed(eco_format!("{time:.digits$}"))
            }
            _ if fraction.is_some_and(f64::is_nan) => typed(".NaN"),
            _ if fraction == Some(f64::INFINITY) => typed(".inf"),
            _ if fraction == Some(f64::NEG_INFINITY) => typed("-.inf"),
            _ if value.is_number() || matches!(value, Value::Bool(_)) => typed(&value.to_string()),
            _ => {
                let class = value.class_name();
                return Err(refusal(&format!(
                    "A {class} cannot be written as YAML; unmarshal it or convert it to String first"
                )));
            }
        }))
    }

    fn text(text: &EcoString) -> Scalar {
        if text.chars().all(is_printable) {
            Scalar::Text(text.clone())
        } else {
            Scalar::Binary(BASE64_STANDARD.encode(text.as_bytes()))
        }
    }

    fn is_on_one_line(&self) -> bool {
        match self {
            Scalar::Text(text) => !text.contains(LINE_BREAKS),
            Scalar::Typed(_) => true,
            Scalar::Binary(_) => false,
        }
    }

    /// Whether it can stand before a `:` with no `?`.
    fn is_simple_key(&self) -> bool {
        self.is_on_one_line()
            && matches!(self, Scalar::Text(text) if (1..LONG_KEY).contains(&text.chars().count()))
    }
}

/// These values as scalars, if they can all stand between brackets.
fn flat<'a>(values: impl Iterator<Item = &'a Value>) -> Option<Vec<Scalar>> {
    values.map(|value| Scalar::of(value).ok()?.filter(Scalar::is_on_one_line)).collect()
}

struct Writer {
    out: String,
    column: usize,
    /// Whether what comes next needs no space before it.
    is_spaced: bool,
    /// Whether the line has only its margin so far, of which a `-` or a `?` is a part.
    is_in_margin: bool,
}

impl Writer {
    /// `outer` is the margin of the collection that holds the value.
    fn node(&mut self, value: &Value, outer: Option<usize>, is_in_map: bool) -> Result<(), Fault> {
        let inner = outer.unwrap_or(0) + 2;
        let margin = outer.map_or(0, |_| inner);
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            match value {
                _ if let Some(json) = JsonNode::inside(value) => {
                    difference::NODE_AS_VALUE.announce();
                    return self.node(json, outer, is_in_map);
                }
                Value::List(items) if let Some(items) = flat(items.iter()) => {
                    self.flow(["[", "]"], &items, inner, |writer, item| {
                        writer.scalar(item, inner + 2, true, true)
                    });
                }
                Value::List(items) => {
                    let margin =
                        outer.filter(|_| is_in_map && !self.is_in_margin).unwrap_or(margin);
                    for item in items.iter() {
                        self.mark_in_margin("-", margin);
                        self.node(item, Some(margin), false)?;
                    }
                }
                Value::Map(map) => {
                    let keys = Vec::from_iter(map.iter().map(|(key, _)| Scalar::text(key)));
                    let values = || map.iter().map(|(_, value)| value);
                    match flat(values()).filter(|_| keys.iter().all(Scalar::is_simple_key)) {
                        Some(values) => self.flow(
                            ["{", "}"],
                            keys.iter().zip(&values),
                            inner,
                            |writer, (key, value)| {
                                writer.scalar(key, inner + 2, true, false);
                                writer.append(":");
                                writer.scalar(value, inner + 2, true, true);
                            },
                        ),
                        None => {
                            for (key, value) in keys.iter().zip(values()) {
                                self.key(key, margin);
                                self.node(value, Some(margin), true)?;
                            }
                        }
                    }
                }
                _ => {
                    if let Some(scalar) = Scalar::of(value)? {
                        self.scalar(&scalar, inner, false, true);
                    }
                }
            }
            Ok(())
        })
    }

    fn flow<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        margin: usize,
        write: impl Fn(&mut Self, T),
    ) {
        self.word(open);
        self.is_spaced = true;
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.append(",");
            }
            if self.column > WIDTH {
                self.indent(margin);
            }
            write(self, item);
        }
        self.append(close);
    }

    fn key(&mut self, key: &Scalar, margin: usize) {
        if key.is_simple_key() {
            self.indent(margin);
            self.scalar(key, margin + 2, false, false);
            self.append(":");
        } else {
            self.mark_in_margin("?", margin);
            self.scalar(key, margin + 2, false, true);
            self.mark_in_margin(":", margin);
        }
    }

    fn scalar(&mut self, scalar: &Scalar, margin: usize, is_in_flow: bool, may_fold: bool) {
        let fold_at = may_fold.then_some(margin);
        match scalar {
            Scalar::Typed(text) if is_in_flow && text.contains(':') => {
                self.word(&format!("!!timestamp '{text}'"))
            }
            Scalar::Typed(text) => self.word(text),
            Scalar::Binary(text) => {
                self.word("!!binary");
                self.literal(text, margin);
            }
            Scalar::Text(text) => match Quoting::of(text, is_in_flow) {
                Quoting::Plain => self.folded("", text, fold_at),
                Quoting::Single => self.folded("'", &text.replace("'", "''"), fold_at),
                Quoting::Double => self.double_quoted(text, fold_at),
                Quoting::Literal => self.literal(text, margin),
            },
        }
    }

    /// Writes text whose lines may be broken at a space that stands alone.
    fn folded(&mut self, quote: &str, text: &str, margin: Option<usize>) {
        self.word(quote);
        let mut previous = None;
        for word in text.split(' ') {
            match (previous.replace(word), margin) {
                (None, _) => {}
                (Some(before), Some(margin))
                    if self.column > WIDTH && !before.is_empty() && !word.is_empty() =>
                {
                    self.indent(margin);
                }
                _ => self.append(" "),
            }
            self.append(word);
        }
        self.append(quote);
    }

    /// A line may be broken before a space or after an escape.
    fn double_quoted(&mut self, text: &str, margin: Option<usize>) {
        self.word("\"");
        for (at, letter) in text.char_indices() {
            let is_inside = at > 0 && at + letter.len_utf8() < text.len();
            let margin = margin.filter(|_| is_inside);
            let rest = &text[at + letter.len_utf8()..];
            if letter == ' ' {
                self.break_quoted(margin, &text[at..]);
            }
            self.append(escape(letter).unwrap_or(&text[at..at + letter.len_utf8()]));
            if escape(letter).is_some() {
                self.break_quoted(margin, rest);
            }
        }
        self.append("\"");
    }

    fn break_quoted(&mut self, margin: Option<usize>, rest: &str) {
        if let Some(margin) = margin.filter(|_| self.column > WIDTH) {
            self.append("\\");
            self.indent(margin);
            self.append(if rest.starts_with(' ') { "\\" } else { "" });
        }
    }

    fn literal(&mut self, text: &str, margin: usize) {
        let width = if text.starts_with([' ', '\n']) { "2" } else { "" };
        let ending = match text.strip_suffix('\n') {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
            Some(_) => "",
        };
        self.word(&format!("|{width}{ending}"));
        for line in text.split('\n') {
            self.new_line();
            if !line.is_empty() {
                self.indent(margin);
                self.append(line);
            }
        }
    }

    fn mark_in_margin(&mut self, mark: &str, margin: usize) {
        self.indent(margin);
        self.append(mark);
        self.is_in_margin = true;
    }

    /// Goes to this column, on a new line unless this one is still in its margin.
    fn indent(&mut self, margin: usize) {
        if !self.is_in_margin || self.column > margin || (self.column == margin && !self.is_spaced)
        {
            self.new_line();
        }
        self.out.extend(std::iter::repeat_n(' ', margin - self.column));
        self.column = margin;
        self.is_spaced = true;
    }

    fn new_line(&mut self) {
        self.out.push('\n');
        (self.column, self.is_spaced, self.is_in_margin) = (0, true, true);
    }

    /// Appends text, after a space unless there is one.
    fn word(&mut self, text: &str) {
        if !self.is_spaced {
            self.append(" ");
        }
        self.append(text);
    }

    fn append(&mut self, text: &str) {
        self.out += text;
        self.column += text.encode_utf16().count();
        (self.is_spaced, self.is_in_margin) = (false, false);
    }
}
