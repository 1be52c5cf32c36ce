//! The links on which a session sends: their credit, and the broker's answer to each message.

use std::collections::VecDeque;

use arriero_broker::Protocol;
use arriero_core::value::Fault;
use tokio::sync::oneshot;

use super::frames::{self, fault_of};
use super::read::{Item, Malformed};
use super::session::{Answer, Session};
use super::write::Field::{Binary, Bool, Composite, Null, Uint};
use crate::destination::Destination;
use crate::faults;

/// Beyond this many, idle links are detached, since `toD` and replies reach ever new destinations.
const MAX_SENDERS: usize = 64;
/// More than the header and the fields of a transfer frame take.
const TRANSFER_OVERHEAD: usize = 128;

/// A destination, or with none the coordinator of transactions.
pub(super) type Target = Option<Destination>;
/// A transaction's id. It is empty in the answer to anything but a declaration.
pub(super) type TransactionId = Vec<u8>;
pub(super) type Settlement = Answer<TransactionId>;

#[derive(Default)]
pub(super) struct SenderLink {
    credit: u32,
    delivery_count: u32,
    waiting: VecDeque<Transfer>,
    is_detaching: bool,
}

struct Transfer {
    payload: Vec<u8>,
    transaction: Option<TransactionId>,
    settlement: Settlement,
}

impl Session {
    /// Sends a message as soon as its link has credit.
    pub(super) fn send(
        &mut self,
        target: &Target,
        payload: Vec<u8>,
        transaction: Option<&TransactionId>,
    ) -> Result<oneshot::Receiver<Result<TransactionId, Fault>>, Fault> {
        self.check()?;
        let handle = self.sender_handles.get(target).copied();
        let handle = handle.unwrap_or_else(|| self.attach_sender(target));
        let (settlement, settled) = oneshot::channel();
        let link = self.senders.entry(handle).or_default();
        while link.waiting.pop_front_if(|oldest| oldest.settlement.is_closed()).is_some() {}
        link.waiting.push_back(Transfer { payload, transaction: transaction.cloned(), settlement });
        self.use_credit(handle);
        Ok(settled)
    }

    fn attach_sender(&mut self, target: &Target) -> u32 {
        if self.sender_handles.len() >= MAX_SENDERS {
            self.detach_idle_senders();
        }
        let (name, handle) = self.new_link(None);
        let to = target.as_ref().map(|it| (self.prefixes.address(it), it.kind));
        let to = to.as_ref().map(|(address, kind)| (address.as_str(), *kind));
        frames::write_sender_attach(self.output(), (&name, handle), to);
        self.sender_handles.insert(target.clone(), handle);
        handle
    }

    /// The coordinator's link stays: the broker would roll back its open transactions.
    fn detach_idle_senders(&mut self) {
        let is_idle = |target: &Target, handle: &mut u32| {
            target.is_some()
                && self.senders[handle].waiting.is_empty()
                && !self.unsettled.values().any(|(link, _)| link == handle)
        };
        for (_, handle) in Vec::from_iter(self.sender_handles.extract_if(is_idle)) {
            self.senders.entry(handle).or_default().is_detaching = true;
            self.send_detach(handle, true);
        }
    }

    /// The broker has seen `count` messages on a link, and takes `credit` more.
    pub(super) fn on_credit(&mut self, handle: u32, count: u32, credit: u32) {
        if let Some(link) = self.senders.get_mut(&handle) {
            link.credit = credit.saturating_sub(link.delivery_count.wrapping_sub(count));
            self.use_credit(handle);
        }
    }

    /// Answers a broker that asks about a link's credit. With `drains`, what is left is given up.
    pub(super) fn report_credit(&mut self, handle: u32, drains: bool) {
        let Some(link) = self.senders.get_mut(&handle).filter(|it| !it.is_detaching) else {
            return;
        };
        if drains {
            link.delivery_count =
                link.delivery_count.wrapping_add(std::mem::take(&mut link.credit));
        }
        let (count, credit) = (link.delivery_count, link.credit);
        self.send_flow(handle, count, credit);
    }

    fn use_credit(&mut self, handle: u32) {
        while let Some(link) = self.senders.get_mut(&handle).filter(|link| link.credit > 0)
            && let Some(transfer) = link.waiting.pop_front()
        {
            // Its sender has been told that it failed.
            if transfer.settlement.is_closed() {
                continue;
            }
            link.credit -= 1;
            link.delivery_count = link.delivery_count.wrapping_add(1);
            self.transfer(handle, transfer);
        }
    }

    fn transfer(&mut self, handle: u32, Transfer { payload, transaction, settlement }: Transfer) {
        let id = self.next_delivery_id;
        self.next_delivery_id = id.wrapping_add(1);
        self.unsettled.insert(id, (handle, settlement));
        let state = [transaction.as_deref().map_or(Null, Binary)];
        let state =
            transaction.as_ref().map_or(Null, |_| Composite(frames::TRANSACTIONAL_STATE, &state));
        let tag = id.to_be_bytes();
        let mut parts = payload.chunks(self.max_frame_size - TRANSFER_OVERHEAD).peekable();
        while let Some(part) = parts.next() {
            let (format, is_settled, has_more) =
                (Uint(0), Bool(false), Bool(parts.peek().is_some()));
            let fields =
                [Uint(handle), Uint(id), Binary(&tag), format, is_settled, has_more, Null, state];
            let out = if self.beyond_window.is_empty() && self.take_window() {
                self.output()
            } else {
                self.beyond_window.push_back_mut(Vec::new())
            };
            frames::write(out, frames::TRANSFER, &fields, part);
        }
    }

    /// Counts one more transfer frame, if the broker takes it.
    fn take_window(&mut self) -> bool {
        let Some(left) = self.outgoing_window.checked_sub(1) else { return false };
        self.outgoing_window = left;
        self.next_outgoing_id = self.next_outgoing_id.wrapping_add(1);
        true
    }

    pub(super) fn fill_window(&mut self) {
        while !self.beyond_window.is_empty() && self.take_window() {
            let frame = self.beyond_window.pop_front().unwrap_or_default();
            self.output().extend_from_slice(&frame);
        }
    }

    pub(super) fn on_disposition(&mut self, disposition: Item) -> Result<(), Malformed> {
        let [is_receiver, first, last, is_settled, mut state] = disposition.fields()?;
        if !is_receiver.is_true() {
            return Ok(());
        }
        if state.descriptor() == Some(frames::TRANSACTIONAL_STATE) {
            [_, state] = state.fields()?;
        }
        let [detail] = state.fields()?;
        let outcome = match (state.descriptor(), detail) {
            (Some(frames::ACCEPTED), _) => Ok(TransactionId::new()),
            (Some(frames::DECLARED), Item::Binary(id)) => Ok(id.to_vec()),
            (Some(frames::REJECTED), error) => Err(fault_of(error, "refused the message")?),
            _ if is_settled.is_true() => Err(faults::jms("The broker did not take the message")),
            _ => return Ok(()),
        };
        let first = first.uint().ok_or(Malformed)?;
        let last = last.uint().unwrap_or(first);
        // Ids start again at 0 after the highest.
        let ranges = if first <= last {
            [Some(first..=last), None]
        } else {
            [Some(first..=u32::MAX), Some(0..=last)]
        };
        for range in ranges.into_iter().flatten() {
            for (_, (_, settlement)) in self.unsettled.extract_if(range, |_, _| true) {
                settlement.send(outcome.clone()).ok();
            }
        }
        Ok(())
    }

    /// Fails the messages of a link that has ended. Says whether the broker awaits a detach.
    pub(super) fn end_sender(&mut self, handle: u32, cause: &Fault) -> bool {
        let Some(link) = self.senders.remove(&handle) else { return false };
        self.sender_handles.retain(|_, other| *other != handle);
        let sent = self.unsettled.extract_if(.., |_, (other, _)| *other == handle);
        let waiting = link.waiting.into_iter().map(|transfer| transfer.settlement);
        for settlement in sent.map(|(_, (_, settlement))| settlement).chain(waiting) {
            settlement.send(Err(cause.clone())).ok();
        }
        !link.is_detaching
    }
}
