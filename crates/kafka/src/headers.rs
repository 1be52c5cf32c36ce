//! A message's headers to and from a record's.

use std::fmt;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::credentials::LeftOutWarning;
use arriero_core::exchange::{Context, Headers, Name, Origin, credentials};
use arriero_core::fault;
use arriero_core::value::{Fault, Object, Value, strings};
use arriero_syntax::limits::Limit;
use ecow::EcoBytes;

/// The record's key, in both directions.
pub(crate) static KEY: Name = Name::known("CamelKafkaKey");
static ALL: Name = Name::known("CamelKafkaHeaders");

/// Whether a header is Camel's own, and so neither taken from a record nor put in one.
fn is_internal(name: &str) -> bool {
    ["camel", "kafka."].iter().any(|start| strings::starts_ignoring_case(name, start))
}

/// The headers of a record for this message. Numbers go in binary, as Camel sends them.
pub(crate) fn outgoing<'a>(
    headers: &'a Headers,
    context: &'a Context,
    left_out: &'a LeftOutWarning,
) -> impl Iterator<Item = (&'a str, EcoBytes)> {
    let headers = headers.iter().filter(move |(name, value)| {
        if value.is_null() || is_internal(name) {
            return false;
        }
        if name.origin() == Origin::Parameter {
            let remedy = "It is a parameter of the request. To send it, set it with setHeader";
            left_out.log(context, name, "a Kafka record", remedy);
        }
        let goes = credentials::goes_in_record(name);
        difference::KAFKA_CREDENTIALS.announce_if(|| !goes);
        goes
    });
    headers.filter_map(|(name, value)| {
        let bytes = match value {
            Value::Int(number) => number.to_be_bytes()[..].into(),
            Value::Long(number) => number.to_be_bytes()[..].into(),
            Value::Double(number) => number.to_be_bytes()[..].into(),
            other => {
                let bytes = other.to_bytes().ok()?;
                difference::KAFKA_DECIMAL_HEADER.announce_if(|| {
                    matches!(other, Value::Decimal(_) | Value::BigInt(_) | Value::Time(_))
                });
                bytes
            }
        };
        Some((&**name, bytes))
    })
}

/// A key, a body or a header. What is not UTF-8 stays bytes, where Java would garble it.
pub(crate) fn decode(bytes: Option<&[u8]>, as_text: bool) -> Value {
    match bytes {
        Some(bytes) if as_text && let Ok(text) = simdutf8::basic::from_utf8(bytes) => text.into(),
        Some(bytes) => {
            difference::KAFKA_BINARY.announce_if(|| as_text);
            bytes.into()
        }
        None => Value::Null,
    }
}

/// Every header of a record, as it arrived.
#[derive(Debug)]
pub(crate) struct RecordHeaders(Vec<(Name, Option<EcoBytes>)>);

impl RecordHeaders {
    /// Copies the `count` headers of a record out of the client's buffer.
    pub(crate) fn read<'a>(
        count: usize,
        headers: impl Iterator<Item = (&'a str, Option<&'a [u8]>)>,
        limit: Limit,
    ) -> Result<Arc<RecordHeaders>, Fault> {
        if count > limit.most {
            return Err(fault!(
                "org.apache.kafka.common.errors.SerializationException",
                "The record has {count} headers, which is over {limit}"
            ));
        }
        let copied = headers
            .map(|(key, value)| (Name::new(key).set_by(Origin::Record), value.map(EcoBytes::from)));
        Ok(Arc::new(RecordHeaders(copied.collect())))
    }

    /// Adds them to a message's headers. Of several with one name, the last wins.
    pub(crate) fn add_to(self: &Arc<Self>, headers: &mut Headers, as_text: bool) {
        for (name, bytes) in self.0.iter().filter(|(name, _)| !is_internal(name)) {
            headers.set(name, decode(bytes.as_deref(), as_text));
        }
        headers.add(&ALL, Value::Object(self.clone()));
    }
}

impl Object for RecordHeaders {
    fn class_name(&self) -> &'static str {
        "org.apache.kafka.common.header.internals.RecordHeaders"
    }
}

impl fmt::Display for RecordHeaders {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headers = self.0.iter().map(|(name, bytes)| {
            let signed =
                |bytes: &EcoBytes| Vec::from_iter(bytes.iter().map(|byte| byte.cast_signed()));
            let value =
                bytes.as_ref().map_or("null".into(), |bytes| format!("{:?}", signed(bytes)));
            format!("RecordHeader(key = {}, value = {value})", &**name)
        });
        let headers = Vec::from_iter(headers).join(", ");
        write!(formatter, "RecordHeaders(headers = [{headers}], isReadOnly = false)")
    }
}

#[cfg(test)]
mod tests {
    use arriero_syntax::limits::Limits;

    use super::*;

    #[test]
    fn a_record_with_too_many_headers_is_refused() {
        let limit = Limit { most: 2, ..Limits::DEFAULT.kafka_headers };
        let read = |count| {
            let record = std::iter::repeat_n(("a", Some(&b"1"[..])), count);
            RecordHeaders::read(count, record, limit)
        };
        assert!(read(2).is_ok());
        assert!(read(3).unwrap_err().to_string().contains("arriero.limits.kafkaHeaders"));
    }
}
