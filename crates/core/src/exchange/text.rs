//! The character set of an exchange, and the conversions that depend on it.

use ecow::{EcoBytes, EcoString};

use super::names::CHARSET_NAME;
use super::{Exchange, Name};
use crate::value::{
    Charset, Fault, FileBody, JavaType, Stored, Undecodable, Value, ValueKind, json, xml,
};
use crate::{difference, fault};

/// Property of the copy that [`Exchange::for_display`] makes.
static IS_FOR_DISPLAY: Name = Name::known("CamelArrieroForDisplay");

impl Exchange {
    /// Reads the body into memory, if it is still in its file.
    #[inline]
    pub fn load_body(&mut self) -> Result<(), Fault> {
        if self.body().is_stored() { self.load_stored_body() } else { Ok(()) }
    }

    #[cold]
    fn load_stored_body(&mut self) -> Result<(), Fault> {
        if let Some(stored) = Stored::inside(self.body()) {
            let bytes = stored.whole()?;
            let described = FileBody::described(bytes, &self.message.headers);
            let file =
                FileBody { path: stored.path.clone(), modified: stored.modified, ..described };
            self.message.set_body(file);
        } else {
            self.message.set_body(self.body().loaded()?);
        }
        Ok(())
    }

    /// The character set that the header or else the property `CamelCharsetName` names.
    pub fn named_charset(&self) -> Result<Option<Charset>, Fault> {
        let header = self.message.headers.get(&CHARSET_NAME).and_then(Value::to_text);
        let Some(name) = header.or_else(|| self.properties.get(&CHARSET_NAME)?.to_text()) else {
            return Ok(None);
        };
        Charset::named(name.trim().trim_matches(['"', '\''])).map(Some).ok_or_else(|| {
            fault!(
                "java.nio.charset.UnsupportedCharsetException",
                "CamelCharsetName is `{name}`, which is no character set that arriero has"
            )
        })
    }

    /// The character set in which its bytes are read and its text is written.
    pub fn charset(&self) -> Result<Charset, Fault> {
        Ok(self.named_charset()?.unwrap_or(Charset::UTF_8))
    }

    /// Notes that the body is now bytes in the character set of this name.
    pub fn set_charset(&mut self, name: impl AsRef<str>) {
        self.message.headers.remove(&CHARSET_NAME);
        self.properties.set(&CHARSET_NAME, name.as_ref());
    }

    /// A value of this exchange as a `String`; `None` for null.
    #[inline]
    pub fn text(&self, value: &Value) -> Result<Option<EcoString>, Fault> {
        value.note_text();
        self.decoded(value)
    }

    /// A value as text, where Camel does not convert it.
    #[inline]
    pub fn decoded(&self, value: &Value) -> Result<Option<EcoString>, Fault> {
        if !value.has_bytes() {
            return Ok(value.to_text());
        }
        match self.charset().and_then(|charset| value.decode(charset)) {
            Ok(decoded) => Ok(decoded.to_text()),
            Err(_) if self.properties.get(&IS_FOR_DISPLAY).is_some() => Ok(value.to_text()),
            Err(fault) => Err(fault),
        }
    }

    /// A value of this exchange as bytes.
    pub fn bytes(&self, value: &Value) -> Result<EcoBytes, Fault> {
        if value.is_bytes() { value.to_bytes() } else { value.to_bytes_in(self.charset()?) }
    }

    /// A value for a parser that takes text or UTF-8: bytes in another character set are decoded.
    #[inline]
    pub fn readable(&self, value: Value) -> Result<Value, Fault> {
        if !value.is_bytes() {
            return Ok(value);
        }
        let charset = self.charset()?;
        if charset.is_utf8() { Ok(value) } else { value.decode(charset) }
    }

    /// Camel parses the body each time, so a change to one result must not reach another.
    #[inline]
    pub fn forget_json_if_changeable(&mut self) {
        if self.context.config.facts.changes_collections {
            self.message.parsed = Value::Null;
        }
    }

    /// Does the part of a conversion to `target` that depends on the character set or the limits.
    #[inline]
    pub fn recode(&self, value: Value, target: JavaType) -> Result<Value, Fault> {
        let limits = &self.context.config.limits;
        match (target, &value) {
            (JavaType::String, _) if value.has_bytes() => Ok(self.text(&value)?.into()),
            (JavaType::String | JavaType::Object, _) => Ok(value),
            (JavaType::Bytes | JavaType::InputStream, _) => match ValueKind::of(&value) {
                ValueKind::Text | ValueKind::Xml => Ok(self.bytes(&value)?.into()),
                _ => Ok(value),
            },
            (JavaType::JsonNode, _) if value.is_bytes() || value.as_str().is_some() => {
                json::to_node(&self.readable(value)?, limits.json_depth)
            }
            (JavaType::Document | JavaType::Node, _)
                if value.is_bytes() || value.as_str().is_some() =>
            {
                xml::to_node(&value, target, self.named_charset()?, limits.xml_depth)
            }
            (_, Value::Bytes(_)) => self.readable(value),
            _ => Ok(value),
        }
    }

    /// The body as JSON. `parse` gets it [readable](Exchange::readable), and runs only the first
    /// time after the body was set.
    #[inline]
    pub fn json(
        &mut self,
        parse: impl FnOnce(&Value) -> Result<Value, Fault>,
    ) -> Result<&Value, Fault> {
        self.forget_json_if_changeable();
        self.body().note_read();
        let is_unread = self.message.parsed.is_null() && self.body().is_bytes();
        let charset = if is_unread { self.charset()? } else { Charset::UTF_8 };
        self.message.json(|body| {
            if charset.is_utf8() { parse(body) } else { parse(&body.decode(charset)?) }
        })
    }

    /// Makes text that is only shown, such as a line of the log. Bytes that are no text print as
    /// `\xE9` in it, and fail nothing.
    #[inline]
    pub fn for_display<T>(
        &mut self,
        make: impl Fn(&mut Exchange) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        // How an exception is worded, or a header spelt, does not matter in a log.
        let wording = [
            &difference::EXCEPTION_TEXT,
            &difference::VALIDATION_TEXT,
            &difference::HTTP_HEADER_SPELLING,
        ];
        match difference::ignoring(&wording, || make(self)) {
            Err(fault) if Undecodable::is_cause_of(&fault) => {
                let mut copy = self.clone();
                copy.properties.set(&IS_FOR_DISPLAY, true);
                make(&mut copy)
            }
            made => made,
        }
    }

    /// A value as it is shown in a log; `None` for null.
    pub fn display(&self, value: &Value) -> Option<EcoString> {
        self.decoded(value).unwrap_or_else(|_| value.to_text())
    }
}
