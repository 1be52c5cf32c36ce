//! The messages that have come on a connection, until they are taken and acknowledged.

use std::collections::VecDeque;
use std::task::Waker;

use arriero_core::value::Fault;

use super::packets;
use crate::connection::Delivery;
use crate::message::Publication;
use crate::options::Qos;

/// With this much waiting, the connection is not read.
const MAX_WAITING: usize = 1024;
const MAX_WAITING_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Inbox {
    is_persistent: bool,
    waiting: VecDeque<Delivery>,
    bytes: usize,
    /// MQTT wants acknowledgements in the order of the messages.
    unacknowledged: VecDeque<Unacknowledged>,
    /// The number of the first of those.
    first_number: u64,
    pub waker: Option<Waker>,
}

struct Unacknowledged {
    id: u16,
    qos: Qos,
    is_done: bool,
}

fn size(delivery: &Delivery) -> usize {
    delivery.publication.as_ref().map_or(0, |publication| publication.payload.len())
}

impl Inbox {
    pub(super) fn new(is_persistent: bool) -> Inbox {
        Inbox { is_persistent, ..Inbox::default() }
    }

    pub(super) fn has_room(&self) -> bool {
        self.waiting.len() < MAX_WAITING && self.bytes < MAX_WAITING_BYTES
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn add(&mut self, publication: Result<Publication, Fault>, qos: Qos, id: u16) {
        let number = (qos != Qos::Zero).then(|| {
            self.unacknowledged.push_back(Unacknowledged { id, qos, is_done: false });
            self.first_number + self.unacknowledged.len() as u64 - 1
        });
        let delivery = Delivery { number, publication };
        self.bytes += size(&delivery);
        self.waiting.push_back(delivery);
        self.waker.take().into_iter().for_each(Waker::wake);
    }

    pub(super) fn take(&mut self) -> Option<Delivery> {
        self.waiting.pop_front().inspect(|delivery| self.bytes -= size(delivery))
    }

    pub(super) fn acknowledge(&mut self, number: u64, out: &mut Vec<u8>) {
        let index = number.checked_sub(self.first_number);
        if let Some(message) = index.and_then(|index| self.unacknowledged.get_mut(index as usize)) {
            message.is_done = true;
        }
        while let Some(message) = self.unacknowledged.pop_front_if(|first| first.is_done) {
            self.first_number += 1;
            let kind = if message.qos == Qos::One { packets::PUBACK } else { packets::PUBREC };
            packets::write_answer(kind, message.id, out);
        }
    }

    pub(super) fn clear(&mut self) {
        while self.take().is_some() {}
    }

    /// Keeps only what the broker will not send again on the next connection.
    pub(super) fn end(&mut self) {
        self.waiting.retain(|delivery| !self.is_persistent || delivery.number.is_none());
        self.waker.take().into_iter().for_each(Waker::wake);
    }
}
