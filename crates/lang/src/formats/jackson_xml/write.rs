//! From maps and lists to XML. The root is named after the body's Java class.

use arriero_core::value::json::{self, JsonNode, Style};
use arriero_core::value::{Fault, Value};
use arriero_core::{difference, fault};

pub(super) fn document(body: &Value, is_pretty: bool) -> Result<String, Fault> {
    let mut writer = Writer { xml: String::with_capacity(256), is_pretty };
    let root = match body {
        Value::Bytes(_) => "bytes",
        other => other.class_name().rsplit(['.', '$']).next().unwrap_or_default(),
    };
    match JsonNode::inside(body).unwrap_or(body) {
        list @ Value::List(_) => writer.parent(root, [("item", list)].into_iter(), 0)?,
        other => writer.element(root, other, 0)?,
    }
    writer.new_line(0);
    Ok(writer.xml)
}

struct Writer {
    xml: String,
    is_pretty: bool,
}

impl Writer {
    /// Writes one element, or one for each item of a list.
    fn element(&mut self, name: &str, value: &Value, depth: usize) -> Result<(), Fault> {
        match value {
            Value::List(items) => items.iter().try_for_each(|item| self.element(name, item, depth)),
            Value::Object(object) => self.element(name, &object.to_json(), depth),
            Value::Map(map) => self.parent(name, map.iter().map(|(key, it)| (&**key, it)), depth),
            Value::Null => self.parent(name, std::iter::empty(), depth),
            scalar => {
                self.start_tag(name, depth)?;
                self.text(scalar)?;
                self.xml.extend(["</", name, ">"]);
                Ok(())
            }
        }
    }

    fn parent<'a>(
        &mut self,
        name: &str,
        children: impl Iterator<Item = (&'a str, &'a Value)>,
        depth: usize,
    ) -> Result<(), Fault> {
        self.start_tag(name, depth)?;
        let start = self.xml.len();
        for (child, value) in children {
            if child.is_empty() {
                difference::XML_NAMES.announce();
                self.text(value)?;
            } else {
                self.element(child, value, depth + 1)?;
            }
        }
        if self.xml.len() == start {
            self.xml.insert(start - 1, '/');
        } else {
            self.new_line(depth);
            self.xml.extend(["</", name, ">"]);
        }
        Ok(())
    }

    fn start_tag(&mut self, name: &str, depth: usize) -> Result<(), Fault> {
        let starts = |letter: char| letter.is_alphabetic() || letter == '_';
        let follows =
            |letter: char| starts(letter) || letter.is_ascii_digit() || ".-:".contains(letter);
        if !name.starts_with(starts) || !name.chars().all(follows) {
            difference::XML_NAMES.announce();
            return Err(unwritable("A key of the body is no XML name"));
        }
        if depth > 0 {
            self.new_line(depth);
        }
        self.xml.extend(["<", name, ">"]);
        Ok(())
    }

    fn text(&mut self, value: &Value) -> Result<(), Fault> {
        let written;
        let text = match value {
            Value::Str(text) => text.as_str(),
            Value::Null => "",
            Value::List(items) => return items.iter().try_for_each(|item| self.text(item)),
            other => {
                written = json::marshal(other, Style::default())?;
                str::from_utf8(&written).unwrap_or_default().trim_matches('"')
            }
        };
        for (at, letter) in text.char_indices() {
            match letter {
                '<' => self.xml += "&lt;",
                '&' => self.xml += "&amp;",
                '>' if at == 0 || text[..at].ends_with(']') => self.xml += "&gt;",
                '\r' => self.xml += "&#xd;",
                '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'.. => self.xml.push(letter),
                _ => return Err(unwritable("The body has a character that XML cannot hold")),
            }
        }
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.is_pretty {
            self.xml.push('\n');
            self.xml.extend(std::iter::repeat_n("  ", depth));
        }
    }
}

fn unwritable(why: &str) -> Fault {
    let cause = fault!("com.fasterxml.jackson.core.JsonGenerationException", "{why}");
    fault!("com.fasterxml.jackson.databind.JsonMappingException", "{why}")
        .caused_by(cause.caused_by(fault!("java.io.IOException", "{why}")))
}
