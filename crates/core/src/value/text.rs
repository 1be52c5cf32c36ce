//! Values as text and as bytes, in a character set.

use ecow::{EcoBytes, EcoString};

use super::{Charset, Fault, Map, Stored, Value};

impl Value {
    /// Whether it is bytes, or a stream, a file or an entry of an archive, which stand for them.
    #[inline]
    pub fn is_bytes(&self) -> bool {
        match self {
            Value::Bytes(_) | Value::Stream(_) | Value::File(_) => true,
            Value::Object(object) => object.is_bytes() || Stored::inside(self).is_some(),
            _ => false,
        }
    }

    /// Whether its text depends on a character set: it is bytes, or a list or a map with some.
    #[inline]
    pub fn has_bytes(&self) -> bool {
        match self {
            Value::List(items) => items.iter().any(Value::has_bytes),
            Value::Map(map) => map.iter().any(|(_, value)| value.has_bytes()),
            other => other.is_bytes(),
        }
    }

    /// The value with text in the place of all its bytes.
    pub fn decode(&self, charset: Charset) -> Result<Value, Fault> {
        Ok(match self {
            _ if let Some(bytes) = self.as_bytes() => charset.decode(bytes)?.into(),
            _ if self.is_bytes() => charset.decode(&self.to_bytes()?)?.into(),
            Value::List(items) => {
                items.iter().map(|it| it.decode(charset)).collect::<Result<Vec<_>, _>>()?.into()
            }
            Value::Map(map) => {
                let mut decoded = Map::clone(map);
                for (key, value) in map.iter() {
                    decoded.insert(key.clone(), value.decode(charset)?);
                }
                decoded.into()
            }
            other => other.clone(),
        })
    }

    /// The value as a `String`, with its bytes read in `charset`; `None` for null.
    pub fn to_text_in(&self, charset: Charset) -> Result<Option<EcoString>, Fault> {
        self.note_text();
        Ok(if self.has_bytes() { self.decode(charset)?.to_text() } else { self.to_text() })
    }

    /// The value as bytes, with its text written in `charset`. Bytes stay as they are.
    pub fn to_bytes_in(&self, charset: Charset) -> Result<EcoBytes, Fault> {
        let bytes = self.to_bytes()?;
        if charset.is_utf8() || self.is_bytes() {
            return Ok(bytes);
        }
        charset.encode(&Charset::UTF_8.decode(&bytes)?)
    }

    /// The value as bytes in the character set `to`, where any bytes that it is are in `from`.
    pub fn transcode(&self, from: Charset, to: Charset) -> Result<EcoBytes, Fault> {
        if self.is_bytes() && from != to {
            return self.decode(from)?.to_bytes_in(to);
        }
        self.to_bytes_in(to)
    }
}
