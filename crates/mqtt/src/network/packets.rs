//! The packets of MQTT 3.1.1 and 5, which differ only in properties and reason codes.

use std::sync::Arc;

use crate::connection::Subscription;
use crate::endpoint::{Login, Version};
use crate::message::{Properties, Publication, UserProperty};
use crate::options::Qos;

/// Each packet's first byte, without the flags of a `PUBLISH`.
const CONNECT: u8 = 0x10;
pub(super) const CONNACK: u8 = 0x20;
pub(super) const PUBLISH: u8 = 0x30;
pub(super) const PUBACK: u8 = 0x40;
pub(super) const PUBREC: u8 = 0x50;
pub(super) const PUBREL: u8 = 0x62;
pub(super) const PUBCOMP: u8 = 0x70;
const SUBSCRIBE: u8 = 0x82;
pub(super) const SUBACK: u8 = 0x90;
pub(super) const PINGREQ: u8 = 0xc0;
pub(super) const PINGRESP: u8 = 0xd0;
pub(super) const DISCONNECT: u8 = 0xe0;

/// The most that a packet's length can say.
pub(super) const MAX_LENGTH: usize = (1 << 28) - 1;

const CONTENT_TYPE: u8 = 0x03;
const RESPONSE_TOPIC: u8 = 0x08;
const CORRELATION_DATA: u8 = 0x09;
const SUBSCRIPTION_ID: u8 = 0x0b;
const SESSION_EXPIRY: u8 = 0x11;
pub(super) const SERVER_KEEP_ALIVE: u8 = 0x13;
pub(super) const RECEIVE_MAXIMUM: u8 = 0x21;
const TOPIC_ALIAS: u8 = 0x23;
const USER_PROPERTY: u8 = 0x26;
pub(super) const MAXIMUM_PACKET_SIZE: u8 = 0x27;

/// Bytes that end too soon, or are not what MQTT has in their place.
#[derive(Debug)]
pub(super) struct Malformed;

fn write_length(mut length: usize, out: &mut Vec<u8>) {
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
}

/// Loading and the producer have checked that it fits.
fn write_sized(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u16).to_be_bytes());
    out.extend_from_slice(bytes);
}

fn write_properties(version: Version, encoded: &[u8], out: &mut Vec<u8>) {
    if version == Version::V5 {
        write_length(encoded.len(), out);
        out.extend_from_slice(encoded);
    }
}

pub(super) fn write(kind: u8, parts: &[&[u8]], out: &mut Vec<u8>) {
    out.push(kind);
    write_length(parts.iter().map(|part| part.len()).sum(), out);
    parts.iter().for_each(|part| out.extend_from_slice(part));
}

pub(super) fn write_answer(kind: u8, id: u16, out: &mut Vec<u8>) {
    write(kind, &[&id.to_be_bytes()], out);
}

pub(super) fn write_connect(login: &Login, client_id: &str, out: &mut Vec<u8>) {
    let Login { version, session, will, user, .. } = login;
    let password = login.password.as_ref().filter(|_| user.is_some());
    let will_flags =
        will.as_ref().map_or(0, |it| 4 | (it.qos as u8) << 3 | u8::from(it.is_retained) << 5);
    let login_flags = u8::from(user.is_some()) << 7 | u8::from(password.is_some()) << 6;
    let mut body = b"\0\x04MQTT".to_vec();
    body.push(if *version == Version::V3 { 4 } else { 5 });
    body.push(login_flags | will_flags | u8::from(session.is_clean) << 1);
    body.extend(login.keep_alive.to_be_bytes());
    let (expiry, maximum) = (session.expiry.to_be_bytes(), session.receive_maximum.to_be_bytes());
    let properties = [&[SESSION_EXPIRY][..], &expiry, &[RECEIVE_MAXIMUM], &maximum].concat();
    write_properties(*version, &properties, &mut body);
    write_sized(client_id.as_bytes(), &mut body);
    if let Some(will) = will {
        write_properties(*version, &[], &mut body);
        write_sized(will.topic.as_bytes(), &mut body);
        write_sized(&will.payload, &mut body);
    }
    for text in user.as_deref().into_iter().chain(password.map(|it| it.expose())) {
        write_sized(text.as_bytes(), &mut body);
    }
    write(CONNECT, &[&body], out);
}

pub(super) fn write_subscribe(version: Version, (filter, qos): &Subscription, out: &mut Vec<u8>) {
    let mut body = vec![0, 1];
    write_properties(version, &[], &mut body);
    write_sized(filter.as_bytes(), &mut body);
    write(SUBSCRIBE, &[&body, &[*qos as u8]], out);
}

/// Writes a `PUBLISH`, unless it would be longer than `max_size`.
pub(super) fn write_publish(
    version: Version,
    publication: &Publication,
    id: u16,
    max_size: usize,
    out: &mut Vec<u8>,
) -> Option<()> {
    let Publication { topic, payload, qos, is_retained, properties } = publication;
    let mut head = Vec::with_capacity(topic.len() + 8);
    write_sized(topic.as_bytes(), &mut head);
    if *qos != Qos::Zero {
        head.extend(id.to_be_bytes());
    }
    write_properties(version, properties.as_ref().map_or(&[], |it| &it.encoded), &mut head);
    // Its first byte and its length take up to five more.
    (head.len() + payload.len() + 5 <= max_size).then(|| {
        write(PUBLISH | (*qos as u8) << 1 | u8::from(*is_retained), &[&head, payload], out)
    })
}

/// What is left of a packet.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..count).ok_or(Malformed)
    }

    pub(super) fn byte(&mut self) -> Result<u8, Malformed> {
        Ok(self.take(1)?[0])
    }

    pub(super) fn short(&mut self) -> Result<u16, Malformed> {
        Ok(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    pub(super) fn length(&mut self) -> Result<usize, Malformed> {
        let mut length = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            length |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(length);
            }
        }
        Err(Malformed)
    }

    fn sized(&mut self) -> Result<&'a [u8], Malformed> {
        let size = self.short()?;
        self.take(size.into())
    }

    fn text(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.sized()?).map_err(|_| Malformed)
    }

    /// Visits the id and the encoded value of each property.
    pub(super) fn properties(
        &mut self,
        mut visit: impl FnMut(u8, Reader<'a>) -> Result<(), Malformed>,
    ) -> Result<(), Malformed> {
        let length = self.length()?;
        let mut rest = Reader(self.take(length)?);
        while let Ok(id) = rest.byte() {
            let value = rest.0;
            match id {
                0x01 | 0x17 | 0x19 | 0x24 | 0x25 | 0x28..=0x2a => rest.take(1).map(drop),
                0x13 | 0x21..=0x23 => rest.take(2).map(drop),
                0x02 | 0x11 | 0x18 | 0x27 => rest.take(4).map(drop),
                0x03 | 0x08 | 0x09 | 0x12 | 0x15 | 0x16 | 0x1a | 0x1c | 0x1f => {
                    rest.sized().map(drop)
                }
                SUBSCRIPTION_ID => rest.length().map(drop),
                USER_PROPERTY => rest.sized().and_then(|_| rest.sized()).map(drop),
                _ => Err(Malformed),
            }?;
            visit(id, Reader(&value[..value.len() - rest.0.len()]))?;
        }
        Ok(())
    }

    /// The start of a `PUBLISH`: its topic, its quality of service and its id, which is 0 if it has none.
    pub(super) fn publish_head(
        &mut self,
        first_byte: u8,
    ) -> Result<(&'a str, Qos, u16), Malformed> {
        let qos = Qos::of((first_byte >> 1 & 3).into()).ok_or(Malformed)?;
        Ok((self.text()?, qos, if qos == Qos::Zero { 0 } else { self.short()? }))
    }

    /// The properties of a `PUBLISH`, if it has any.
    pub(super) fn message_properties(&mut self) -> Result<Option<Arc<Properties>>, Malformed> {
        let mut all = Properties::default();
        self.properties(|id, mut value| {
            if !matches!(id, SUBSCRIPTION_ID | TOPIC_ALIAS) {
                all.encoded.push(id);
                all.encoded.extend_from_slice(value.0);
            }
            match id {
                CONTENT_TYPE => all.content_type = Some(value.text()?.into()),
                RESPONSE_TOPIC => all.response_topic = Some(value.text()?.into()),
                CORRELATION_DATA => all.correlation_data = Some(value.sized()?.into()),
                USER_PROPERTY => {
                    all.user.push(UserProperty {
                        key: value.text()?.into(),
                        value: value.text()?.into(),
                    });
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok((!all.encoded.is_empty()).then(|| Arc::new(all)))
    }
}

/// A reason code in words. Those below 0x80 are MQTT 3's refusals of a connection.
pub(super) fn reason(code: u8) -> String {
    let words = match code {
        0x01 | 0x84 => "it does not speak this version of MQTT",
        0x02 | 0x85 => "the client id is not valid",
        0x03 | 0x88 | 0x89 | 0x8b => "it is not available",
        0x04 | 0x86 => "bad user or password",
        0x05 | 0x87 => "not authorized",
        0x8e => "another client has connected with the same id",
        0x8f | 0x90 => "the topic is not valid",
        0x95 => "the packet is too large",
        0x97 => "a quota is exceeded",
        0x9a => "it retains no messages",
        0x9b => "it lacks this quality of service",
        _ => "it gives only a code",
    };
    format!("{words} ({code})")
}
