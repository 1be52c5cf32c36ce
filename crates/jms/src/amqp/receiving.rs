//! The links on which a session receives: their credit, and the messages that wait to be taken.

use std::collections::VecDeque;
use std::task::{Context, Poll, Waker};

use arriero_broker::Protocol;
use arriero_core::value::Fault;
use bytes::{Bytes, BytesMut};
use ecow::{EcoString, eco_format};

use super::frames;
use super::read::{Item, Malformed};
use super::sending::TransactionId;
use super::session::{Answer, Session};
use super::write::Field::{Binary, Composite};
use crate::connection::{Outcome, Source};
use crate::faults;

/// How many messages may be on their way or waiting. Large ones get fewer, so as to fit the bytes.
const MAX_PREFETCH: usize = 256;
const PREFETCH_BYTES: usize = 8 << 20;

pub(super) struct ReceiverLink {
    /// Is told the source's address once the broker has attached the link.
    attached: Option<Answer<EcoString>>,
    has_selector: bool,
    is_durable: bool,
    credit: u32,
    delivery_count: u32,
    /// The delivery whose last frame has not come yet.
    partial: Option<(u32, Option<BytesMut>)>,
    waiting: VecDeque<Arrival>,
    /// The size of the largest recent message. Before the first, it assumes the worst.
    usual_size: usize,
    waker: Option<Waker>,
    /// Why the broker or the connection ended it.
    failure: Option<Fault>,
    is_detaching: bool,
}

/// A whole delivery.
pub(super) struct Arrival {
    pub id: u32,
    /// `None` if it was over the limit.
    pub payload: Option<Bytes>,
}

impl ReceiverLink {
    /// A null source is a refusal, whose reason comes in the detach that follows.
    pub(super) fn on_attach(&mut self, source: Item, first_count: u32) -> Result<(), Malformed> {
        self.delivery_count = first_count;
        let [address, _, _, _, _, _, _, filter] = source.fields()?;
        if let Some(attached) = self.attached.take_if(|_| !source.is_null()) {
            let answer = if self.has_selector && filter.is_null() {
                Err(faults::jms("The broker would ignore the selector"))
            } else {
                Ok(address.text().unwrap_or_default().into())
            };
            attached.send(answer).ok();
        }
        Ok(())
    }
}

impl Session {
    /// Attaches a link, which gets no credit before its first [`Session::take`].
    pub(super) fn attach_receiver(
        &mut self,
        source: &Source,
        attached: Answer<EcoString>,
    ) -> Result<u32, Fault> {
        self.check()?;
        // Brokers know a subscription by the name of its link, written as Qpid's client writes it.
        let suffix = match (source.is_shared, source.is_durable, self.has_client_id) {
            (false, ..) | (true, true, true) => "",
            (true, true, false) => "|global",
            (true, false, true) => "|volatile1",
            (true, false, false) => "|global-volatile1",
        };
        let name = source.subscription.as_ref().map(|name| eco_format!("{name}{suffix}"));
        let (name, handle) = self.new_link(name);
        let address = self.prefixes.address(&source.destination);
        let address = Some(address.as_str()).filter(|address| !address.is_empty());
        let has_client_id = self.has_client_id;
        frames::write_receiver_attach(
            self.output(),
            (&name, handle),
            address,
            source,
            has_client_id,
        );
        let link = ReceiverLink {
            attached: Some(attached),
            has_selector: source.selector.is_some(),
            is_durable: source.is_durable,
            credit: 0,
            delivery_count: 0,
            partial: None,
            waiting: VecDeque::new(),
            usual_size: PREFETCH_BYTES,
            waker: None,
            failure: None,
            is_detaching: false,
        };
        self.receivers.insert(handle, link);
        Ok(handle)
    }

    pub(super) fn on_transfer(&mut self, transfer: Item, part: Bytes) -> Result<(), Malformed> {
        let [handle, id, _, _, _, has_more, _, _, _, is_aborted] = transfer.fields()?;
        self.next_incoming_id = self.next_incoming_id.wrapping_add(1);
        let handle = self.own_handle(handle)?;
        let link = self.receivers.get_mut(&handle).ok_or(Malformed)?;
        let limit = self.max_message_size.most;
        let (id, payload) = if link.partial.is_none() && !has_more.is_true() {
            (id.uint().ok_or(Malformed)?, Some(part).filter(|whole| whole.len() <= limit))
        } else {
            let first = || Some((id.uint()?, Some(BytesMut::new())));
            let (id, so_far) = link.partial.take().or_else(first).ok_or(Malformed)?;
            let mut so_far = so_far.filter(|so_far| so_far.len() + part.len() <= limit);
            so_far.iter_mut().for_each(|so_far| so_far.extend_from_slice(&part));
            if has_more.is_true() && !is_aborted.is_true() {
                link.partial = Some((id, so_far));
                return Ok(());
            }
            (id, so_far.map(BytesMut::freeze))
        };
        link.credit = link.credit.saturating_sub(1);
        link.delivery_count = link.delivery_count.wrapping_add(1);
        link.usual_size = payload.as_ref().map_or(limit, Bytes::len).max(link.usual_size / 2);
        if link.is_detaching {
            return Ok(());
        }
        if !is_aborted.is_true() {
            link.waiting.push_back(Arrival { id, payload });
        }
        link.waker.take().into_iter().for_each(Waker::wake);
        Ok(())
    }

    /// Is ready when [`Session::take`] has a message, a failure or credit to give.
    pub(super) fn poll_ready(&mut self, handle: u32, task: &Context) -> Poll<()> {
        let Some(link) = self.receivers.get_mut(&handle) else { return Poll::Ready(()) };
        if !link.waiting.is_empty() || link.failure.is_some() || link.credit == 0 {
            return Poll::Ready(());
        }
        link.waker = Some(task.waker().clone());
        Poll::Pending
    }

    /// The next delivery. Credit follows what is taken and not what is settled, so that messages
    /// that wait in a group never keep out those that would complete it.
    pub(super) fn take(&mut self, handle: u32) -> Result<Option<Arrival>, Fault> {
        let link = self.receivers.get_mut(&handle).ok_or(Malformed)?;
        if let Some(failure) = &link.failure {
            return Err(failure.clone());
        }
        let next = link.waiting.pop_front();
        let prefetch = (PREFETCH_BYTES / link.usual_size.max(1)).clamp(1, MAX_PREFETCH);
        if link.credit as usize + link.waiting.len() <= prefetch / 2 {
            link.credit = (prefetch - link.waiting.len()) as u32;
            let (count, credit) = (link.delivery_count, link.credit);
            self.send_flow(handle, count, credit);
        }
        Ok(next)
    }

    pub(super) fn settle(&mut self, id: u32, outcome: Outcome) {
        match &mut self.accepted {
            _ if self.failure.is_some() => {}
            Some((_, last)) if outcome == Outcome::Accepted && last.checked_add(1) == Some(id) => {
                *last = id;
            }
            None if outcome == Outcome::Accepted => self.accepted = Some((id, id)),
            _ => frames::write_disposition(self.output(), (id, id), frames::state(outcome)),
        }
    }

    pub(super) fn accept_in(&mut self, id: u32, transaction: &TransactionId) {
        let state = [Binary(transaction), frames::state(Outcome::Accepted)];
        let state = Composite(frames::TRANSACTIONAL_STATE, &state);
        frames::write_disposition(self.output(), (id, id), state);
    }

    /// Gives back what was never taken, and detaches. A durable subscription stays.
    pub(super) fn detach_receiver(&mut self, handle: u32) {
        let Some(link) = self.receivers.get_mut(&handle) else { return };
        if link.failure.is_some() {
            self.receivers.remove(&handle);
            return;
        }
        link.is_detaching = true;
        let (waiting, closes) = (std::mem::take(&mut link.waiting), !link.is_durable);
        if link.attached.is_none() {
            let count = link.delivery_count;
            self.send_flow(handle, count, 0);
        }
        for arrival in waiting {
            self.settle(arrival.id, Outcome::Released);
        }
        self.send_detach(handle, closes);
    }

    /// Fails a link that has ended. Says whether the broker awaits a detach.
    pub(super) fn end_receiver(&mut self, handle: u32, cause: &Fault) -> bool {
        let Some(link) = self.receivers.get_mut(&handle) else { return false };
        if link.is_detaching {
            self.receivers.remove(&handle);
            return false;
        }
        if let Some(attached) = link.attached.take() {
            attached.send(Err(cause.clone())).ok();
        }
        link.failure = Some(cause.clone());
        link.waiting.clear();
        link.waker.take().into_iter().for_each(Waker::wake);
        true
    }
}
