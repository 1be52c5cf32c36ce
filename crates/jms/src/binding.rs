//! A route's message to and from a JMS message, as Camel's `JmsBinding` has it.

use arriero_core::exchange::credentials::{self, LeftOutWarning};
use arriero_core::exchange::{Exchange, Headers, Message, Name, Origin, names};
use arriero_core::value::strings::starts_ignoring_case;
use arriero_core::value::{Fault, Map, Value, ValueKind};
use arriero_core::{difference, fault};
use ecow::{EcoString, eco_format};

use crate::destination::Destination;
use crate::factory::Provider;
use crate::faults;
use crate::message::{Body, JmsMessage};
use crate::options::{KeyFormat, MessageType};

pub(crate) static CORRELATION_ID: Name = Name::known("JMSCorrelationID");
pub(crate) static DELIVERY_MODE: Name = Name::known("JMSDeliveryMode");
pub(crate) static DESTINATION: Name = Name::known("JMSDestination");
pub(crate) static EXPIRATION: Name = Name::known("JMSExpiration");
pub(crate) static MESSAGE_ID: Name = Name::known("JMSMessageID");
pub(crate) static PRIORITY: Name = Name::known("JMSPriority");
pub(crate) static REPLY_TO: Name = Name::known("JMSReplyTo");
static CORRELATION_BYTES: Name = Name::known("JMSCorrelationIDAsBytes");
static DELIVERY_COUNT: Name = Name::known("JMSXDeliveryCount");
static GROUP: Name = Name::known("JMSXGroupID");
static GROUP_SEQUENCE: Name = Name::known("JMSXGroupSeq");
static REDELIVERED: Name = Name::known("JMSRedelivered");
static TIMESTAMP: Name = Name::known("JMSTimestamp");
static TYPE: Name = Name::known("JMSType");
static USER: Name = Name::known("JMSXUserID");
static MESSAGE_TYPE: Name = Name::known("CamelJmsMessageType");

/// More properties than this would take long to add to a message, and no application has them.
const MAX_PROPERTIES: usize = 10_000;

/// Whether a header is Camel's, or one that JMS defines. Neither travels as a property.
fn is_reserved(name: &str) -> bool {
    starts_ignoring_case(name, "camel")
        || (starts_ignoring_case(name, "JMS") && !starts_ignoring_case(name, "JMS_"))
}

/// Fills an empty message with a JMS message's body and headers.
pub(crate) fn fill(
    message: &mut Message,
    jms: JmsMessage,
    provider: Provider,
    key_format: KeyFormat,
) -> Result<(), Fault> {
    message.set_body(match jms.body {
        Body::None => Value::Null,
        Body::Text(text) => text.into(),
        Body::Bytes(bytes) => bytes.into(),
        Body::Map(map) => Value::Map(map),
        Body::Unreadable(what) => {
            return Err(faults::format(format_args!(
                "The body is {what}: send text, bytes or a flat map"
            )));
        }
    });
    if jms.properties.len() > MAX_PROPERTIES {
        return Err(faults::format(format_args!(
            "The message has over {MAX_PROPERTIES} properties"
        )));
    }
    let headers = &mut message.headers;
    headers.reserve(15 + jms.properties.len());
    headers.add(&CORRELATION_ID, jms.correlation_id.into());
    headers.add(&CORRELATION_BYTES, Value::Null);
    headers.add(&DELIVERY_MODE, Value::Int(if jms.is_persistent { 2 } else { 1 }));
    headers.add(&DESTINATION, jms.destination.to_header(provider));
    headers.add(&EXPIRATION, jms.expiration.into());
    headers.add(&MESSAGE_ID, jms.id.into());
    headers.add(&PRIORITY, Value::Int(jms.priority.into()));
    headers.add(&REDELIVERED, (jms.failed_deliveries > 0).into());
    headers.add(&REPLY_TO, jms.reply_to.map(|it| it.to_header(provider)).into());
    headers.add(&TIMESTAMP, jms.timestamp.into());
    headers.add(&TYPE, jms.jms_type.into());
    headers.add(&DELIVERY_COUNT, Value::integer(i64::from(jms.failed_deliveries) + 1));
    headers.add(&GROUP, jms.group.into());
    headers.add(&USER, jms.user.into());
    headers.add(&names::MESSAGE_TIMESTAMP, jms.timestamp.into());
    if let Some(sequence) = jms.group_sequence {
        headers.add(&GROUP_SEQUENCE, sequence.cast_signed().into());
    }
    for (mut name, value) in jms.properties {
        if key_format == KeyFormat::Default && name.contains('_') {
            name = name.replace("_DOT_", ".").replace("_HYPHEN_", "-");
        }
        if !is_reserved(&name) {
            headers.set(&Name::new(name).set_by(Origin::Record), value);
        }
    }
    Ok(())
}

/// Copies a message's headers into a JMS message, but for those that `is_left_out` picks.
pub(crate) fn copy_headers(
    headers: &Headers,
    jms: &mut JmsMessage,
    key_format: KeyFormat,
    mut is_left_out: impl FnMut(&Name) -> bool,
) {
    // An HTTP parameter of one of these names must not steer the broker.
    let own =
        |name| headers.get_with_origin(name).filter(|(_, origin)| *origin != Origin::Parameter);
    let text = |name| own(name).and_then(|(value, _)| value.to_text());
    jms.correlation_id = text(&CORRELATION_ID);
    jms.jms_type = text(&TYPE);
    jms.group = text(&GROUP);
    jms.group_sequence = text(&GROUP_SEQUENCE).and_then(|number| number.parse().ok());
    for (name, value) in headers.iter().filter(|(name, _)| !is_reserved(name)) {
        let Some(value) = property(value).filter(|_| !is_left_out(name)) else { continue };
        let mut name = EcoString::from(&**name);
        if key_format == KeyFormat::Default && name.contains(['.', '-']) {
            name = name.replace(".", "_DOT_").replace("-", "_HYPHEN_");
        }
        jms.properties.push((name, value));
    }
}

/// A header's value as a property, if it can be one.
fn property(value: &Value) -> Option<Value> {
    use Value::*;
    match value {
        Bool(_) | Short(_) | Int(_) | Long(_) | Float(_) | Double(_) | Str(_) => {
            Some(value.clone())
        }
        BigInt(_) | Decimal(_) => value.to_text().map(Str),
        _ => value.as_date().and_then(|_| value.to_text()).map(Str),
    }
}

/// Makes the JMS messages of one endpoint.
pub(crate) struct Binding {
    message_type: Option<MessageType>,
    allows_null_body: bool,
    key_format: KeyFormat,
    left_out: LeftOutWarning,
}

impl Binding {
    pub(crate) fn of(endpoint: &crate::Endpoint) -> Binding {
        Binding {
            message_type: endpoint.producer.message_type,
            allows_null_body: endpoint.producer.allows_null_body,
            key_format: endpoint.spring.key_format,
            left_out: LeftOutWarning::default(),
        }
    }

    /// A new message with the exchange's body and headers.
    pub(crate) fn message(
        &self,
        exchange: &Exchange,
        to: Destination,
    ) -> Result<JmsMessage, Fault> {
        let context = &exchange.context;
        let mut jms = JmsMessage {
            id: Some(eco_format!("ID:{}", context.new_id())),
            timestamp: context.clock.now().as_millisecond(),
            body: self.body(exchange)?,
            ..JmsMessage::to(to)
        };
        copy_headers(&exchange.message.headers, &mut jms, self.key_format, |name| {
            if name.origin() == Origin::Parameter {
                let remedy = "It is a parameter of the request. To send it, set it with setHeader";
                self.left_out.log(context, name, "a JMS message", remedy);
            }
            let is_left_out = !credentials::goes_in_record(name);
            difference::JMS_CREDENTIALS.announce_if(|| is_left_out);
            is_left_out
        });
        Ok(jms)
    }

    fn body(&self, exchange: &Exchange) -> Result<Body, Fault> {
        let body = exchange.body();
        let chosen = match exchange.message.headers.get(&MESSAGE_TYPE).and_then(Value::to_text) {
            Some(name) => Some(MessageType::named(&name).ok_or_else(|| {
                faults::format("`CamelJmsMessageType` must be `Text`, `Bytes` or `Map`")
            })?),
            None => self.message_type,
        };
        let is_text = matches!(body, Value::Str(_)) || ValueKind::of(body) == ValueKind::Xml;
        Ok(match (chosen, body) {
            (_, Value::Null) if self.allows_null_body => Body::None,
            (_, Value::Null) => {
                return Err(faults::jms(
                    "Cannot send message as message body is null, and option allowNullBody is false.",
                ));
            }
            (None | Some(MessageType::Map), Value::Map(map)) => Body::Map(flat_map(map)?.into()),
            (Some(MessageType::Map), _) => return Err(faults::format("The body is not a map")),
            (Some(MessageType::Bytes), _) => Body::Bytes(exchange.bytes(body)?),
            (None, _) if !is_text && body.has_bytes() => Body::Bytes(exchange.bytes(body)?),
            (None, _) if !is_text && !matches!(body, Value::Object(_)) => {
                let class = body.class_name();
                return Err(fault!(
                    "java.lang.IllegalStateException",
                    "A {class} would need a JMS ObjectMessage: marshal it, or set jmsMessageType=Text"
                ));
            }
            _ => Body::Text(exchange.text(body)?.unwrap_or_default()),
        })
    }
}

/// A `MapMessage` holds only what a property can, and bytes.
fn flat_map(map: &Map) -> Result<Map, Fault> {
    let entry = |(name, value): (&EcoString, &Value)| match value {
        Value::Null | Value::Bytes(_) => Ok((name.clone(), value.clone())),
        _ => property(value).map(|value| (name.clone(), value)).ok_or_else(|| {
            let class = value.class_name();
            faults::format(format_args!("A MapMessage cannot hold a {class}: marshal the body"))
        }),
    };
    map.iter().map(entry).collect()
}
