//! The state of one connection: the handshake, and the packets that come in.

use std::collections::HashMap;
use std::time::Duration;

use arriero_broker::{Heartbeat, Protocol};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use bytes::{Buf, BytesMut};
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::inbox::Inbox;
use super::packets::{self, Malformed, Reader, write_answer};
use crate::connection::Subscription;
use crate::endpoint::{Login, Version};
use crate::message::Publication;
use crate::options::Qos;

/// The longest topic, with its length and a packet's id.
const MAX_HEAD_SIZE: usize = 2 + u16::MAX as usize + 2;

/// The field of the exception for a message that the broker has refused.
pub(super) const REASON_CODE: &str = "reasonCode";

pub(super) type Answer = oneshot::Sender<Result<(), Fault>>;

/// A message that the broker has yet to acknowledge.
struct InFlight {
    /// The kind of packet that it waits for.
    awaited: u8,
    answer: Answer,
    _room: OwnedSemaphorePermit,
}

pub(super) struct Session {
    version: Version,
    subscription: Option<Subscription>,
    /// Is answered once the broker has accepted the connection and any subscription.
    opened: Option<Answer>,
    pub failure: Option<Fault>,
    keep_alive: u16,
    pub max_in_flight: u16,
    max_packet_size: usize,
    max_message_size: Limit,
    /// How much is yet to come of a message that is too large to keep.
    to_skip: usize,
    output: Vec<u8>,
    pub inbox: Inbox,
    in_flight: HashMap<u16, InFlight>,
    last_id: u16,
    /// Whether the broker has a session from an earlier connection.
    is_resumed: bool,
    /// The messages of quality 0 that are still in `output`.
    unwritten: Vec<Answer>,
}

impl Session {
    pub(super) fn new(
        login: &Login,
        client_id: &str,
        subscription: Option<Subscription>,
        max_message_size: Limit,
        opened: Answer,
    ) -> Session {
        let mut output = Vec::new();
        packets::write_connect(login, client_id, &mut output);
        Session {
            version: login.version,
            subscription,
            opened: Some(opened),
            failure: None,
            keep_alive: login.keep_alive,
            max_in_flight: login.session.max_in_flight,
            max_packet_size: packets::MAX_LENGTH,
            max_message_size,
            to_skip: 0,
            output,
            inbox: Inbox::new(login.session.is_persistent()),
            in_flight: HashMap::new(),
            last_id: 0,
            is_resumed: false,
            unwritten: Vec::new(),
        }
    }

    /// `room` is one of [`Session::max_in_flight`] places, so some id is free.
    pub(super) fn publish(
        &mut self,
        publication: &Publication,
        room: OwnedSemaphorePermit,
        answer: Answer,
    ) -> Result<(), Fault> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let mut ids = (1..).map(|step| self.last_id.wrapping_add(step));
        let id = ids.find(|id| *id != 0 && !self.in_flight.contains_key(id)).unwrap_or(1);
        self.last_id = id;
        // The broker may hold half of an exchange with this id, and take this message for a repeat.
        if self.is_resumed && publication.qos == Qos::Two {
            write_answer(packets::PUBREL, id, &mut self.output);
        }
        let limit = self.max_packet_size;
        packets::write_publish(self.version, publication, id, limit, &mut self.output).ok_or_else(
            || self.version.fault(format_args!("The broker takes no packet over {limit} bytes")),
        )?;
        if publication.qos == Qos::Zero {
            self.unwritten.push(answer);
        } else {
            let awaited =
                if publication.qos == Qos::One { packets::PUBACK } else { packets::PUBREC };
            self.in_flight.insert(id, InFlight { awaited, answer, _room: room });
        }
        Ok(())
    }

    pub(super) fn acknowledge(&mut self, number: u64) {
        if self.failure.is_none() {
            self.inbox.acknowledge(number, &mut self.output);
        }
    }

    fn refusal(&self, what: &str, code: u8) -> Fault {
        self.version.fault(format_args!("The broker {what}: {}", packets::reason(code)))
    }

    fn answer_opened(&mut self, outcome: Result<(), Fault>) {
        if let Some(opened) = self.opened.take() {
            opened.send(outcome).ok();
        }
    }

    /// Gives the reason if the packet ends the connection.
    fn on_packet(&mut self, first_byte: u8, mut body: Reader) -> Result<Option<Fault>, Malformed> {
        match first_byte {
            _ if first_byte & 0xf0 == packets::PUBLISH => {
                self.on_publish(first_byte, body, true)?
            }
            packets::PUBACK | packets::PUBREC | packets::PUBCOMP => {
                self.on_answer(first_byte, body.short()?, body.byte().unwrap_or(0));
            }
            packets::PUBREL => write_answer(packets::PUBCOMP, body.short()?, &mut self.output),
            packets::PINGRESP => {}
            packets::CONNACK => return self.on_connack(body),
            packets::SUBACK => match *body.0.last().ok_or(Malformed)? {
                0..=2 => self.answer_opened(Ok(())),
                code => return Ok(Some(self.refusal("refused the subscription", code))),
            },
            packets::DISCONNECT => {
                return Ok(Some(self.refusal("closed the connection", body.byte().unwrap_or(0))));
            }
            _ => return Err(Malformed),
        }
        Ok(None)
    }

    fn on_connack(&mut self, mut body: Reader) -> Result<Option<Fault>, Malformed> {
        self.is_resumed = body.byte()? & 1 == 1;
        match body.byte()? {
            0 => {}
            code @ (4 | 5) if self.version == Version::V3 => {
                let message =
                    format_args!("The broker refused the login: {}", packets::reason(code));
                return Ok(Some(fault!(
                    "org.eclipse.paho.client.mqttv3.MqttSecurityException",
                    "{message}"
                )));
            }
            code => return Ok(Some(self.refusal("refused the connection", code))),
        }
        if self.version == Version::V5 {
            body.properties(|id, mut value| {
                match id {
                    packets::SERVER_KEEP_ALIVE => self.keep_alive = value.short()?,
                    packets::RECEIVE_MAXIMUM => self.max_in_flight = value.short()?.max(1),
                    packets::MAXIMUM_PACKET_SIZE => {
                        self.max_packet_size = self.max_packet_size.min(value.0.get_u32() as usize);
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        match &self.subscription {
            Some(subscription) => {
                packets::write_subscribe(self.version, subscription, &mut self.output)
            }
            None => self.answer_opened(Ok(())),
        }
        Ok(None)
    }

    fn on_publish(
        &mut self,
        first_byte: u8,
        mut body: Reader,
        is_whole: bool,
    ) -> Result<(), Malformed> {
        let (topic, qos, id) = body.publish_head(first_byte)?;
        // A producer that has resumed a consumer's session leaves its messages to that consumer.
        if self.subscription.is_none() {
            return Ok(());
        }
        let publication = if is_whole {
            let properties =
                if self.version == Version::V5 { body.message_properties()? } else { None };
            let is_retained = first_byte & 1 == 1;
            Ok(Publication {
                topic: topic.into(),
                payload: body.0.into(),
                qos,
                is_retained,
                properties,
            })
        } else {
            Err(self.version.fault(format_args!("The message is over {}", self.max_message_size)))
        };
        self.inbox.add(publication, qos, id);
        Ok(())
    }

    fn on_answer(&mut self, kind: u8, id: u16, code: u8) {
        let Some(message) = self.in_flight.get_mut(&id).filter(|it| it.awaited == kind) else {
            return;
        };
        if kind == packets::PUBREC && code < 0x80 {
            message.awaited = packets::PUBCOMP;
            return write_answer(packets::PUBREL, id, &mut self.output);
        }
        let outcome = if code < 0x80 {
            Ok(())
        } else {
            Err(self.refusal("refused the message", code).with(REASON_CODE, i32::from(code)))
        };
        self.in_flight.remove(&id).map(|message| message.answer.send(outcome));
    }

    /// Takes the next packet, or the start of one that is too large. Says whether there was one.
    fn next_packet(&mut self, input: &mut BytesMut) -> Result<bool, Fault> {
        let skipped = self.to_skip.min(input.len());
        input.advance(skipped);
        self.to_skip -= skipped;
        let version = self.version;
        let malformed = |_| version.fault("The broker sent something that is not MQTT");
        let mut packet = Reader(input);
        let (first_byte, length) = match (packet.byte(), packet.length()) {
            (Ok(first_byte), Ok(length)) => (first_byte, length),
            _ if input.len() < 5 => return Ok(false),
            _ => return Err(malformed(Malformed)),
        };
        let is_too_large =
            first_byte & 0xf0 == packets::PUBLISH && length > self.max_message_size.most;
        let needed = if is_too_large { length.min(MAX_HEAD_SIZE) } else { length };
        let Some(body) = packet.0.get(..needed).map(Reader) else { return Ok(false) };
        self.to_skip = input.len() - packet.0.len() + length;
        if is_too_large {
            self.on_publish(first_byte, body, false).map_err(malformed)?;
        } else if let Some(refusal) = self.on_packet(first_byte, body).map_err(malformed)? {
            return Err(refusal);
        }
        Ok(true)
    }
}

impl Protocol for Session {
    fn receive(&mut self, input: &mut BytesMut) -> Result<(), Fault> {
        while self.next_packet(input)? {}
        Ok(())
    }

    /// The backlog of a session comes before the answer to the subscription.
    fn has_room(&self) -> bool {
        self.inbox.has_room() || self.opened.is_some()
    }

    fn has_output(&self) -> bool {
        !self.output.is_empty()
    }

    fn output(&mut self) -> &mut Vec<u8> {
        for answer in self.unwritten.drain(..) {
            answer.send(Ok(())).ok();
        }
        &mut self.output
    }

    fn heartbeat(&self) -> Option<Heartbeat> {
        let limit = Duration::from_secs(self.keep_alive.into());
        (self.opened.is_none() && !limit.is_zero())
            .then(|| Heartbeat { period: limit / 2, max_silence: limit })
    }

    fn send_heartbeat(&mut self) {
        packets::write(packets::PINGREQ, &[], &mut self.output);
    }

    fn send_goodbye(&mut self) {
        self.subscription = None;
        self.inbox.clear();
        packets::write(packets::DISCONNECT, &[], &mut self.output);
    }

    fn end(&mut self, cause: Fault) {
        let cause = self.version.lost(cause);
        self.answer_opened(Err(cause.clone()));
        let in_flight = self.in_flight.drain().map(|(_, message)| message.answer);
        for answer in in_flight.chain(self.unwritten.drain(..)) {
            answer.send(Err(cause.clone())).ok();
        }
        self.inbox.end();
        self.failure = Some(cause);
    }
}

#[cfg(test)]
mod tests {
    use arriero_syntax::limits::Limits;

    use super::*;
    use crate::endpoint::SessionOptions;

    fn session() -> Session {
        let login = Login {
            version: Version::V5,
            addresses: Vec::new(),
            client_id: None,
            user: None,
            password: None,
            session: SessionOptions {
                is_clean: false,
                expiry: 1,
                receive_maximum: 9,
                max_in_flight: 9,
            },
            keep_alive: 0,
            timeout: None,
            will: None,
        };
        let limit = Limit { most: 20, ..Limits::DEFAULT.broker_message };
        let mut session =
            Session::new(&login, "a", Some(("#".into(), Qos::One)), limit, oneshot::channel().0);
        session.output.clear();
        session
    }

    /// Three messages, of which the second is too large and the third has a content type.
    fn stream() -> Vec<u8> {
        let mut bytes = Vec::new();
        packets::write(0x32, &[b"\0\x01t\0\x07\0", b"first"], &mut bytes);
        packets::write(0x32, &[b"\0\x01t\0\x08\0", &[b'x'; 200]], &mut bytes);
        packets::write(0x34, &[b"\0\x01t\0\x09\x04\x03\0\x01c", b"third"], &mut bytes);
        bytes
    }

    #[test]
    fn messages_come_in_pieces_and_are_acknowledged_in_their_order() {
        let (mut session, mut input) = (session(), BytesMut::new());
        for byte in stream() {
            input.extend([byte]);
            session.receive(&mut input).unwrap();
        }
        let taken = Vec::from_iter(std::iter::from_fn(|| session.inbox.take()));
        let bodies = taken.iter().map(|it| it.publication.as_ref().ok().map(|it| &it.payload[..]));
        assert_eq!(Vec::from_iter(bodies), [Some(&b"first"[..]), None, Some(b"third")]);
        session.acknowledge(2);
        session.acknowledge(1);
        assert!(session.output.is_empty());
        session.acknowledge(0);
        assert_eq!(session.output, b"\x40\x02\0\x07\x40\x02\0\x08\x50\x02\0\x09");
    }

    #[test]
    fn damaged_packets_are_read_or_refused() {
        let mut random = fastrand::Rng::with_seed(1);
        let refused = (0..5000).filter(|_| {
            let mut bytes = [&b"\x20\x0b\0\0\x08\x21\0\x05\x27\0\0\x01\0"[..], &stream()].concat();
            bytes[random.usize(..35)] = random.u8(..);
            session().receive(&mut bytes[..].into()).is_err()
        });
        assert!((1000..5000).contains(&refused.count()));
    }
}
