//! A message's headers to and from the attributes that it has in a queue.

use arriero_core::difference;
use arriero_core::exchange::{Headers, Name, Origin, credentials};
use arriero_core::value::{Map, Value, strings};
use ecow::{EcoBytes, EcoString};

use super::queue::Incoming;
use crate::sdk_object::SdkObject;

pub(super) static ID: Name = Name::known("CamelAwsSqsMessageId");
pub(super) static MD5: Name = Name::known("CamelAwsSqsMD5OfBody");
pub(super) static RECEIPT: Name = Name::known("CamelAwsSqsReceiptHandle");
static SYSTEM_ATTRIBUTES: Name = Name::known("CamelAwsSqsAttributes");
static ATTRIBUTES: Name = Name::known("CamelAwsSqsMessageAttributes");

/// One attribute. A `Binary` one has bytes, and the others have text.
#[derive(Clone, Debug)]
pub(super) struct Attribute {
    pub name: EcoString,
    /// Such as `String` or `Number.int`.
    pub kind: EcoString,
    pub text: Option<EcoString>,
    pub bytes: Option<EcoBytes>,
}

impl Attribute {
    /// The attribute for a header, if its value is of a kind that Camel sends.
    pub(super) fn new(name: &str, value: &Value) -> Option<Attribute> {
        let (kind, text, bytes) = match value {
            Value::Bytes(bytes) => ("Binary", None, Some(bytes.clone())),
            Value::Bool(is_true) => {
                ("Number.Boolean", Some(if *is_true { "1" } else { "0" }.into()), None)
            }
            other => (text_kind(other)?, other.to_text(), None),
        };
        Some(Attribute { name: name.into(), kind: kind.into(), text, bytes })
    }

    /// A number that is not what its kind says stays text.
    pub(super) fn value(&self) -> Value {
        let Some(text) = &self.text else { return self.bytes.clone().into() };
        let number = match self.kind.as_str() {
            "Number.Boolean" => Some(Value::Bool(text == "1")),
            "Number.byte" | "Number.short" => text.parse().ok().map(Value::Short),
            "Number.int" => text.parse().ok().map(Value::Int),
            "Number.long" => text.parse().ok().map(Value::Long),
            "Number.float" => text.parse().ok().map(Value::Float),
            "Number.double" => text.parse().ok().map(Value::Double),
            _ => None,
        };
        number.unwrap_or_else(|| text.clone().into())
    }

    fn as_sdk_object(&self) -> SdkObject {
        let fields = vec![
            ("StringValue", self.text.clone().into()),
            ("BinaryValue", self.bytes.clone().into()),
            ("DataType", self.kind.clone().into()),
        ];
        SdkObject {
            class: "software.amazon.awssdk.services.sqs.model.MessageAttributeValue",
            fields,
        }
    }
}

fn text_kind(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Str(text) if !text.is_empty() => "String",
        Value::Time(_) => "String",
        Value::Short(_) => "Number.short",
        Value::Int(_) => "Number.int",
        Value::Long(_) => "Number.long",
        Value::Float(_) => "Number.float",
        Value::Double(_) => "Number.double",
        Value::Decimal(_) | Value::BigInt(_) => "Number",
        _ => return None,
    })
}

/// Whether a header is Camel's own, and so neither taken from a message nor put in one.
fn is_internal(name: &str) -> bool {
    let starts = ["camel", "org.apache.camel", "breadcrumbId"];
    starts.iter().any(|start| strings::starts_ignoring_case(name, start))
}

/// The attributes for these headers, however many they are.
pub(super) fn outgoing(headers: &Headers) -> Vec<Attribute> {
    let attributes =
        headers.iter().filter(|(name, _)| !is_internal(name)).filter_map(|(name, value)| {
            let attribute = Attribute::new(name, value)?;
            let goes = credentials::goes_in_record(name);
            difference::SQS_HEADERS.announce_if(|| !goes);
            goes.then_some(attribute)
        });
    attributes.collect()
}

/// Sets the headers of a message that was received.
pub(super) fn describe(message: &Incoming, headers: &mut Headers) {
    let (mut system, mut own) = (Map::default(), Map::default());
    for (name, value) in &message.system_attributes {
        system.insert(name.clone(), value.clone());
        headers.set(&Name::new(name.clone()).set_by(Origin::Record), value.clone());
    }
    for attribute in &message.attributes {
        own.insert(attribute.name.clone(), attribute.as_sdk_object());
        if is_internal(&attribute.name) {
            difference::SQS_HEADERS.announce();
        } else {
            headers
                .set(&Name::new(attribute.name.clone()).set_by(Origin::Record), attribute.value());
        }
    }
    headers.set(&ID, message.id.clone());
    headers.set(&MD5, message.md5.clone());
    headers.set(&RECEIPT, message.receipt.clone());
    headers.set(&SYSTEM_ATTRIBUTES, system);
    headers.set(&ATTRIBUTES, own);
}
