//! Writes an `ExportTraceServiceRequest`. The numbers of the fields are those of OTLP's `trace.proto`.

use arriero_core::endpoint::telemetry::Span;
use jiff::Timestamp;

const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
const WITH_LENGTH: u64 = 2;
const STATUS_ERROR: u64 = 2;

pub(super) fn request(resource: &[(String, String)], scope: &str, spans: &[Span]) -> Vec<u8> {
    let mut request = Message::default();
    request.message(1, |resource_spans| {
        resource_spans.message(1, |it| {
            resource.iter().for_each(|(key, value)| it.text_attribute(1, key, value));
        });
        resource_spans.message(2, |scope_spans| {
            scope_spans.message(1, |it| it.bytes(1, scope.as_bytes()));
            for span in spans {
                scope_spans.message(2, |it| it.span(span));
            }
        });
    });
    request.0
}

#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn span(&mut self, span: &Span) {
        self.bytes(1, &span.context.trace.to_be_bytes());
        self.bytes(2, &span.context.span.to_be_bytes());
        if let Some(parent) = span.parent {
            self.bytes(4, &parent.to_be_bytes());
        }
        self.bytes(5, span.name.as_bytes());
        self.number(6, span.kind as u64);
        self.time(7, span.start);
        self.time(8, span.end);
        for (key, value) in &span.attributes {
            self.text_attribute(9, key, value);
        }
        if let Some(status) = span.http_status {
            self.attribute(9, "http.response.status_code", |it| it.number(3, status as u64));
        }
        if let Some(class) = span.failure {
            self.text_attribute(9, "error.type", class.name());
            self.message(15, |status| status.number(3, STATUS_ERROR));
        }
    }

    fn text_attribute(&mut self, field: u64, key: &str, text: &str) {
        self.attribute(field, key, |value| value.bytes(1, text.as_bytes()));
    }

    fn attribute(&mut self, field: u64, key: &str, write_value: impl FnOnce(&mut Message)) {
        self.message(field, |pair| {
            pair.bytes(1, key.as_bytes());
            pair.message(2, write_value);
        });
    }

    fn message(&mut self, field: u64, write: impl FnOnce(&mut Message)) {
        let start = self.0.len();
        write(self);
        let length = self.0.len() - start;
        // The head is written once the length is known, and then moved before the content.
        self.varint(field << 3 | WITH_LENGTH);
        self.varint(length as u64);
        self.0[start..].rotate_left(length);
    }

    fn bytes(&mut self, field: u64, bytes: &[u8]) {
        self.varint(field << 3 | WITH_LENGTH);
        self.varint(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    fn number(&mut self, field: u64, number: u64) {
        self.varint(field << 3 | VARINT);
        self.varint(number);
    }

    fn time(&mut self, field: u64, time: Timestamp) {
        self.varint(field << 3 | FIXED_64);
        self.0.extend((time.as_nanosecond() as u64).to_le_bytes());
    }

    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }
}
