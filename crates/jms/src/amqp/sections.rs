//! A JMS message as the sections of an AMQP message, in the mapping of Qpid's client.

use arriero_core::value::{Map, Value};
use ecow::{EcoBytes, EcoString, eco_format};
use uuid::Uuid;

use super::read::{Item, Malformed, Reader};
use super::write::Field::{self, Composite, Described, Null};
use crate::destination::{Destination, DestinationKind};
use crate::message::{Body, JmsMessage};

const HEADER: u64 = 0x70;
const ANNOTATIONS: u64 = 0x72;
const PROPERTIES: u64 = 0x73;
const APPLICATION_PROPERTIES: u64 = 0x74;
const DATA: u64 = 0x75;
const SEQUENCE: u64 = 0x76;
pub(super) const VALUE: u64 = 0x77;

const MESSAGE_TYPE: &str = "x-opt-jms-msg-type";
const DESTINATION_TYPE: &str = "x-opt-jms-dest";
const REPLY_TO_TYPE: &str = "x-opt-jms-reply-to";
const DELIVERY_TIME: &str = "x-opt-delivery-time";

/// The values of [`MESSAGE_TYPE`].
const PLAIN_MESSAGE: i64 = 0;
const OBJECT_MESSAGE: i64 = 1;
const MAP_MESSAGE: i64 = 2;
const BYTES_MESSAGE: i64 = 3;
const TEXT_MESSAGE: i64 = 5;

/// In the order of their numbers in [`DESTINATION_TYPE`].
const DESTINATION_KINDS: [DestinationKind; 4] = [
    DestinationKind::Queue,
    DestinationKind::Topic,
    DestinationKind::TemporaryQueue,
    DestinationKind::TemporaryTopic,
];

/// What a broker wants before the name of a queue and of a topic.
#[derive(Clone, Default)]
pub(super) struct Prefixes {
    pub queue: EcoString,
    pub topic: EcoString,
}

impl Prefixes {
    fn of(&self, kind: DestinationKind) -> &str {
        match kind {
            DestinationKind::Queue => &self.queue,
            DestinationKind::Topic => &self.topic,
            DestinationKind::TemporaryQueue | DestinationKind::TemporaryTopic => "",
        }
    }

    pub(super) fn address(&self, destination: &Destination) -> EcoString {
        match self.of(destination.kind) {
            "" => destination.name.clone(),
            prefix => eco_format!("{prefix}{}", destination.name),
        }
    }

    fn destination(&self, address: &str, kind: DestinationKind) -> Destination {
        Destination { kind, name: address.strip_prefix(self.of(kind)).unwrap_or(address).into() }
    }
}

pub(super) fn encode(message: &JmsMessage, prefixes: &Prefixes) -> Vec<u8> {
    let mut out = Vec::with_capacity(512);
    let time = |millis| if millis > 0 { Field::Timestamp(millis) } else { Null };
    let time_to_live = u32::try_from(message.expiration - message.timestamp).ok();
    let header = [
        Field::Bool(message.is_persistent),
        Field::Ubyte(message.priority),
        time_to_live.map_or(Null, Field::Uint),
    ];
    Composite(HEADER, &header).write(&mut out);
    write_annotations(message, &mut out);

    let to = prefixes.address(&message.destination);
    let reply_to = message.reply_to.as_ref().map(|it| prefixes.address(it));
    let is_bytes = matches!(message.body, Body::Bytes(_));
    let (mut id, mut correlation_id) = (Vec::new(), Vec::new());
    let properties = [
        id_field(message.id.as_deref(), &mut id),
        Null,
        Field::Str(&to),
        Field::text(message.jms_type.as_deref()),
        Field::text(reply_to.as_deref()),
        id_field(message.correlation_id.as_deref(), &mut correlation_id),
        if is_bytes { Field::Symbol("application/octet-stream") } else { Null },
        Null,
        time(message.expiration),
        time(message.timestamp),
        Field::text(message.group.as_deref()),
        message.group_sequence.map_or(Null, Field::Uint),
    ];
    Composite(PROPERTIES, &properties).write(&mut out);
    if !message.properties.is_empty() {
        let entries = map_fields(message.properties.iter().map(|(name, value)| (name, value)));
        Described(APPLICATION_PROPERTIES, &Field::Map(&entries)).write(&mut out);
    }
    match &message.body {
        Body::Text(text) => Described(VALUE, &Field::Str(text)).write(&mut out),
        Body::Bytes(bytes) => Described(DATA, &Field::Binary(bytes)).write(&mut out),
        Body::Map(map) => Described(VALUE, &Field::Map(&map_fields(map.iter()))).write(&mut out),
        Body::None | Body::Unreadable(_) => Described(VALUE, &Null).write(&mut out),
    }
    out
}

fn write_annotations(message: &JmsMessage, out: &mut Vec<u8>) {
    let message_type = match message.body {
        Body::Text(_) => TEXT_MESSAGE,
        Body::Bytes(_) => BYTES_MESSAGE,
        Body::Map(_) => MAP_MESSAGE,
        Body::None | Body::Unreadable(_) => PLAIN_MESSAGE,
    };
    let kind = |destination: &Destination| {
        let number = DESTINATION_KINDS.iter().position(|kind| *kind == destination.kind);
        Field::Byte(number.unwrap_or(0) as i8)
    };
    let mut entries = Vec::with_capacity(8);
    entries.extend([Field::Symbol(MESSAGE_TYPE), Field::Byte(message_type as i8)]);
    entries.extend([Field::Symbol(DESTINATION_TYPE), kind(&message.destination)]);
    if let Some(reply_to) = &message.reply_to {
        entries.extend([Field::Symbol(REPLY_TO_TYPE), kind(reply_to)]);
    }
    if message.delivery_time > 0 {
        entries.extend([Field::Symbol(DELIVERY_TIME), Field::Long(message.delivery_time)]);
    }
    Described(ANNOTATIONS, &Field::Map(&entries)).write(out);
}

fn map_fields<'a>(entries: impl Iterator<Item = (&'a EcoString, &'a Value)>) -> Vec<Field<'a>> {
    let field = |value: &'a Value| match value {
        Value::Bool(truth) => Field::Bool(*truth),
        Value::Short(number) => Field::Short(*number),
        Value::Int(number) => Field::Int(*number),
        Value::Long(number) => Field::Long(*number),
        Value::Float(number) => Field::Float(*number),
        Value::Double(number) => Field::Double(*number),
        Value::Str(text) => Field::Str(text),
        Value::Bytes(bytes) => Field::Binary(bytes),
        _ => Null,
    };
    entries.flat_map(|(name, value)| [Field::Str(name), field(value)]).collect()
}

/// An id in the type that it came in, so that a reply matches the request of any client.
fn id_field<'a>(id: Option<&'a str>, bytes: &'a mut Vec<u8>) -> Field<'a> {
    let typed = id.and_then(|id| id.strip_prefix("ID:AMQP_")?.split_once(':'));
    let field = typed.and_then(|(kind, text)| match kind {
        "UUID" => Some(Field::Uuid(Uuid::try_parse(text).ok()?.into_bytes())),
        "ULONG" => text.parse().ok().map(Field::Ulong),
        "NO_PREFIX" | "STRING" => Some(Field::Str(text)),
        "BINARY" => {
            let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
            *bytes = (0..text.len()).step_by(2).map(byte).collect::<Option<_>>()?;
            Some(Field::Binary(bytes))
        }
        _ => None,
    });
    field.unwrap_or(Field::text(id))
}

/// JMS wants `ID:` before a message's id, and leaves a correlation id as its application wrote it.
fn id_text(id: Item, is_message_id: bool) -> Option<EcoString> {
    Some(match id {
        Item::Text(text) if text.starts_with("ID:AMQP_") => eco_format!("ID:AMQP_STRING:{text}"),
        Item::Text(text) if text.starts_with("ID:") || !is_message_id => text.into(),
        Item::Text(text) => eco_format!("ID:AMQP_NO_PREFIX:{text}"),
        Item::Uuid(bytes) => eco_format!("ID:AMQP_UUID:{}", Uuid::from_bytes(bytes)),
        Item::Unsigned(number) => eco_format!("ID:AMQP_ULONG:{number}"),
        Item::Binary(bytes) => {
            let digits = String::from_iter(bytes.iter().map(|byte| format!("{byte:02X}")));
            eco_format!("ID:AMQP_BINARY:{digits}")
        }
        _ => return None,
    })
}

/// What the annotations and the properties say about the other sections.
#[derive(Default)]
struct Hints<'a> {
    message_type: Option<i64>,
    destination_kind: Option<DestinationKind>,
    reply_to_kind: Option<DestinationKind>,
    content_type: &'a str,
}

/// Reads a message that has come from `source`.
pub(super) fn decode(
    payload: &[u8],
    source: &Destination,
    prefixes: &Prefixes,
) -> Result<JmsMessage, Malformed> {
    let mut message = JmsMessage { is_persistent: false, ..JmsMessage::to(source.clone()) };
    let mut hints = Hints::default();
    let mut data: Option<EcoBytes> = None;
    let mut sections = Reader(payload);
    while !sections.is_empty() {
        let section = sections.read()?;
        let content = section.undescribed()?;
        match (section.descriptor().ok_or(Malformed)?, content) {
            (HEADER, _) => {
                let [is_durable, priority, _, _, failed_deliveries] = content.fields()?;
                message.is_persistent = is_durable.is_true();
                message.priority = priority.unsigned().map_or(4, |it| it.min(9) as u8);
                message.failed_deliveries = failed_deliveries.uint().unwrap_or(0);
            }
            (ANNOTATIONS, _) => content.each_entry(|name, value| {
                let kind = || DESTINATION_KINDS.get(value.integer()? as usize).copied();
                match name {
                    MESSAGE_TYPE => hints.message_type = value.integer(),
                    DESTINATION_TYPE => hints.destination_kind = kind(),
                    REPLY_TO_TYPE => hints.reply_to_kind = kind(),
                    _ => {}
                }
            })?,
            (PROPERTIES, _) => read_properties(content, &mut hints, prefixes, &mut message)?,
            (APPLICATION_PROPERTIES, _) => content.each_entry(|name, item| {
                message.properties.extend(simple_value(item).map(|value| (name.into(), value)));
            })?,
            (DATA | VALUE, Item::Binary(bytes)) => match &mut data {
                Some(data) => data.extend_from_slice(bytes),
                None => data = Some(bytes.into()),
            },
            (VALUE, _) => message.body = value_body(content)?,
            (SEQUENCE, _) => message.body = Body::Unreadable("a StreamMessage"),
            (0 | DATA, _) => return Err(Malformed),
            _ => {}
        }
    }
    if let Some(data) = data {
        message.body = data_body(data, &hints);
    }
    if hints.message_type == Some(OBJECT_MESSAGE) {
        message.body = Body::Unreadable("an ObjectMessage");
    }
    Ok(message)
}

fn read_properties<'a>(
    list: Item<'a>,
    hints: &mut Hints<'a>,
    prefixes: &Prefixes,
    message: &mut JmsMessage,
) -> Result<(), Malformed> {
    let [
        id,
        user,
        to,
        subject,
        reply_to,
        correlation,
        content_type,
        _,
        expiry,
        created,
        group,
        sequence,
    ] = list.fields()?;
    let own_kind = message.destination.kind;
    let destination = |address: Item, kind: Option<DestinationKind>| {
        Some(prefixes.destination(address.text()?, kind.unwrap_or(own_kind)))
    };
    message.id = id_text(id, true);
    message.correlation_id = id_text(correlation, false);
    if let Item::Binary(user) = user {
        message.user = str::from_utf8(user).ok().map(Into::into);
    }
    if let Some(to) = destination(to, hints.destination_kind) {
        message.destination = to;
    }
    message.reply_to = destination(reply_to, hints.reply_to_kind);
    message.jms_type = subject.text().map(Into::into);
    message.expiration = expiry.integer().unwrap_or(0);
    message.timestamp = created.integer().unwrap_or(0);
    message.group = group.text().map(Into::into);
    message.group_sequence = sequence.uint();
    hints.content_type = content_type.text().unwrap_or_default();
    Ok(())
}

fn simple_value(item: Item) -> Option<Value> {
    Some(match item {
        Item::Null => Value::Null,
        Item::Bool(truth) => truth.into(),
        Item::Unsigned(_) => Value::integer(item.integer()?),
        Item::Short(number) => number.into(),
        Item::Int(number) => number.into(),
        Item::Long(number) => number.into(),
        Item::Float(number) => number.into(),
        Item::Double(number) => number.into(),
        Item::Timestamp(millis) => Value::Time(millis),
        Item::Uuid(bytes) => Uuid::from_bytes(bytes).to_string().into(),
        Item::Binary(bytes) => bytes.into(),
        Item::Text(text) => text.into(),
        Item::List(_) | Item::Map(_) | Item::Described(..) | Item::Other => return None,
    })
}

fn value_body(value: Item) -> Result<Body, Malformed> {
    Ok(match value {
        Item::Null => Body::None,
        Item::Text(text) => Body::Text(text.into()),
        Item::Map(_) => {
            let (mut map, mut is_flat) = (Map::default(), true);
            value.each_entry(|name, item| match simple_value(item) {
                Some(value) => drop(map.insert(name, value)),
                None => is_flat = false,
            })?;
            if is_flat { Body::Map(map.into()) } else { Body::Unreadable("a nested map") }
        }
        _ => Body::Unreadable("an ObjectMessage"),
    })
}

/// The bytes of a client that is not JMS are text if their media type says so.
fn data_body(data: EcoBytes, hints: &Hints) -> Body {
    let media_type = hints.content_type.split(';').next().unwrap_or_default().trim();
    if media_type == "application/x-java-serialized-object" {
        return Body::Unreadable("an ObjectMessage");
    }
    let is_text = hints.message_type.map_or_else(
        || {
            media_type.starts_with("text/")
                || ["json", "xml"].iter().any(|it| media_type.ends_with(it))
        },
        |message_type| message_type == TEXT_MESSAGE,
    );
    match str::from_utf8(if is_text { &data } else { &[] }) {
        Ok(text) if is_text => Body::Text(text.into()),
        _ => Body::Bytes(data),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order() -> JmsMessage {
        JmsMessage {
            id: Some("ID:1".into()),
            correlation_id: Some("ID:AMQP_BINARY:00FF".into()),
            reply_to: Some(Destination { kind: DestinationKind::Topic, name: "answers".into() }),
            timestamp: 1000,
            expiration: 3000,
            properties: vec![
                ("total".into(), Value::Long(-2)),
                ("note".into(), "ñ".repeat(200).into()),
            ],
            body: Body::Text("piñata".into()),
            ..JmsMessage::to(Destination::queue("orders"))
        }
    }

    #[test]
    fn a_message_reads_back_as_it_was_written() {
        let prefixes = Prefixes { queue: "queue://".into(), topic: "topic://".into() };
        let read = decode(&encode(&order(), &prefixes), &Destination::queue("other"), &prefixes);
        assert_eq!(read.unwrap(), order());
    }

    #[test]
    fn damaged_messages_are_read_or_refused() {
        let (source, prefixes) = (Destination::queue("orders"), Prefixes::default());
        let mut random = fastrand::Rng::with_seed(1);
        let refused = (0..5000).filter(|_| {
            let mut bytes = encode(&order(), &prefixes);
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            bytes.truncate(random.usize(at..2 * bytes.len()));
            decode(&bytes, &source, &prefixes).is_err()
        });
        assert!((1000..5000).contains(&refused.count()));
        let nested = [0, 0x53, 0x77].repeat(1_000_000);
        assert!(decode(&nested, &source, &prefixes).is_err());
    }
}
