//! How a consumer learns that nothing is left of its input in any queue or group, so that it may
//! move the file or commit the offset.

use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};

use arriero_syntax::source::Span;
use parking_lot::Mutex;

use crate::fault;
use crate::value::Fault;

/// Travels with an exchange and with each copy of it. The input is acknowledged when the last
/// clone is gone.
#[derive(Clone, Debug)]
pub struct Ack(Arc<Shares>);

#[derive(Debug, Default)]
struct Shares {
    /// The share of the exchange that the input became.
    own: Option<Share>,
    /// The shares of the messages that a step held, if the exchange was made of them.
    group: HeldAcks,
    /// Whether a step has held the exchange that this ack travels with.
    is_held_again: AtomicBool,
    outer: Option<Ack>,
    is_side_effect: bool,
}

/// The acks of messages that wait for others, as in an `aggregate`. That wait may need more
/// input, so it delays the acknowledgement but does not hold the consumer back.
#[derive(Debug, Default)]
pub struct HeldAcks {
    shares: Vec<Share>,
    /// Whether some message came with no ack, so that its only copy is here.
    has_unacked: bool,
    /// Boxed, since few groups have them.
    members: Option<Box<Members>>,
}

/// The messages of a group that a `split` takes apart again.
#[derive(Debug)]
struct Members {
    split: Span,
    /// The shares of each message in turn.
    shares: Vec<Range<usize>>,
}

/// The consumer's end of an [`Ack`]. Awaiting it gives the first failure among the copies.
#[derive(Clone, Debug)]
pub struct AckReceiver(Arc<Mutex<State>>);

/// Where the copies of one input are.
#[derive(Debug)]
pub enum AckStatus {
    /// At least one is running, or is in a queue.
    InFlight,
    /// All that are left wait for other messages.
    Held,
    Succeeded,
    Failed(Fault),
    /// One was dropped unfinished, through no fault of the input, which must be read again.
    GivenBack,
}

/// What a consumer wants done with its held messages, when it cannot go on until they are gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recall {
    /// Send them on.
    Complete,
    /// Give them back if that is possible, because somebody else will read them.
    GiveBack,
}

#[derive(Debug, Default)]
struct State {
    is_in_flight: bool,
    held: usize,
    /// Whether a consumer waits for it, and not a step.
    is_input: bool,
    /// Whether the input is read again if it is never acknowledged.
    is_replayable: bool,
    /// Whether a group has already gone on with a part of it, which reading it again would repeat.
    is_partly_done: bool,
    is_given_back: bool,
    recall: Option<Recall>,
    fault: Option<Fault>,
    waker: Option<Waker>,
}

#[derive(Debug)]
struct Share {
    state: Arc<Mutex<State>>,
    is_held: bool,
    is_side_effect: bool,
}

impl Share {
    /// One more share of the same input, for a message that is held.
    fn hold(&self, is_side_effect: bool) -> Share {
        self.state.lock().held += 1;
        Share { state: self.state.clone(), is_held: true, is_side_effect }
    }

    fn give_back(&self) {
        let mut state = self.state.lock();
        if state.fault.is_none() {
            state.is_given_back = true;
            state.fault = Some(fault!(
                "java.util.concurrent.RejectedExecutionException",
                "The message was dropped before it had been through its steps"
            ));
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut state = self.state.lock();
        if self.is_held {
            state.held -= 1;
        } else {
            state.is_in_flight = false;
        }
        if let Some(waker) = state.waker.take() {
            waker.wake();
        }
    }
}

impl Drop for Shares {
    fn drop(&mut self) {
        if !*self.is_held_again.get_mut() {
            for share in self.group.shares.iter().filter(|share| !share.is_side_effect) {
                share.state.lock().is_partly_done = true;
            }
        }
    }
}

impl Ack {
    /// The ack of a consumer's input. `is_replayable` says whether that input is read again if it
    /// is never acknowledged.
    pub fn for_input(is_replayable: bool) -> (Ack, AckReceiver) {
        Ack::open(State { is_input: true, is_replayable, ..State::default() }, None)
    }

    /// An ack for the copies that some steps make, which also stands for `outer`.
    pub fn new(outer: Option<Ack>) -> (Ack, AckReceiver) {
        Ack::open(State { is_replayable: outer.is_some(), ..State::default() }, outer)
    }

    fn open(state: State, outer: Option<Ack>) -> (Ack, AckReceiver) {
        let state = Arc::new(Mutex::new(State { is_in_flight: true, ..state }));
        let mut shares = Shares::default();
        shares.own = Some(Share { state: state.clone(), is_held: false, is_side_effect: false });
        shares.outer = outer;
        (Ack(Arc::new(shares)), AckReceiver(state))
    }

    /// The ack for a copy such as a wire tap's: the input waits for it, but does not fail with it.
    pub fn for_side_effect(self) -> Ack {
        let mut shares = Shares::default();
        shares.outer = Some(self);
        shares.is_side_effect = true;
        Ack(Arc::new(shares))
    }

    /// The same ack for a copy that is only waiting, so that its consumer reads on.
    pub fn into_held(self) -> Ack {
        let mut shares = Shares::default();
        let held = self.shares().map(|(share, is_side_effect)| share.hold(is_side_effect));
        shares.group.shares.extend(held);
        shares.group.has_unacked = self.chain().any(|shares| shares.group.has_unacked);
        Ack(Arc::new(shares))
    }

    /// Whether some of its input is read again if it is never acknowledged.
    pub fn is_replayable(&self) -> bool {
        self.shares().any(|(share, _)| {
            let state = share.state.lock();
            state.is_input && state.is_replayable
        })
    }

    /// Whether some of its input is kept until it is acknowledged, has not failed, and is not
    /// wanted back by its consumer.
    pub fn can_wait_for_retry(&self) -> bool {
        let mut is_kept = false;
        for (share, _) in self.shares() {
            let state = share.state.lock();
            if state.recall == Some(Recall::GiveBack) {
                return false;
            }
            is_kept |= state.is_input && state.is_replayable && state.fault.is_none();
        }
        is_kept
    }

    /// Tells every consumer concerned that a copy has failed.
    pub fn fail(&self, fault: &Fault) {
        for (share, _) in self.shares().filter(|(_, is_side_effect)| !is_side_effect) {
            share.state.lock().fault.get_or_insert_with(|| fault.clone());
        }
    }

    /// Tells every consumer concerned that a copy will never end.
    pub fn give_back(&self) {
        for (share, _) in self.shares() {
            share.give_back();
        }
    }

    /// Whether any of its input has been [given back](Ack::give_back).
    pub fn is_given_back(&self) -> bool {
        self.shares().any(|(share, _)| share.state.lock().is_given_back)
    }

    /// One ack for each message of a group, if the `split` at `span` undoes it and has `count` parts.
    pub fn of_members(&self, span: Span, count: usize) -> Option<Vec<Ack>> {
        let group = &self.0.group;
        let members = group.members.as_ref();
        let members = members.filter(|it| it.split == span && it.shares.len() == count)?;
        // The members' own acks now tell whether they get anywhere.
        self.0.is_held_again.store(true, Relaxed);
        let of_member = |range: &Range<usize>| {
            let held = group.shares[range.clone()].iter();
            let mut shares = Shares::default();
            shares.group.shares.extend(held.map(|share| share.hold(share.is_side_effect)));
            shares.group.has_unacked = group.has_unacked;
            Ack(Arc::new(shares))
        };
        Some(members.shares.iter().map(of_member).collect())
    }

    fn chain(&self) -> impl Iterator<Item = &Shares> {
        std::iter::successors(Some(&*self.0), |shares| shares.outer.as_ref().map(|ack| &*ack.0))
    }

    /// Each share, and whether the copy is only a side effect of that input.
    fn shares(&self) -> impl Iterator<Item = (&Share, bool)> {
        let mut is_side_effect = false;
        self.chain().flat_map(move |shares| {
            is_side_effect |= shares.is_side_effect;
            let all = shares.own.iter().chain(&shares.group.shares);
            all.map(move |share| (share, is_side_effect || share.is_side_effect))
        })
    }
}

impl HeldAcks {
    /// Acks that the `split` at `span` can [tell apart](Ack::of_members) again.
    pub fn undone_by(span: Span) -> HeldAcks {
        let members = Members { split: span, shares: Vec::new() };
        HeldAcks { members: Some(Box::new(members)), ..HeldAcks::default() }
    }

    /// Adds the ack of one more message, if it has one.
    pub fn add(&mut self, ack: Option<&Ack>) {
        self.has_unacked |= ack.is_none();
        for shares in ack.into_iter().flat_map(Ack::chain) {
            shares.is_held_again.store(true, Relaxed);
            self.has_unacked |= shares.group.has_unacked;
        }
        let mut start = self.shares.len();
        for (share, is_side_effect) in ack.into_iter().flat_map(Ack::shares) {
            // The parts of one file come in a row, and need only one share.
            let is_repeat = self.shares.last().is_some_and(|last| {
                Arc::ptr_eq(&last.state, &share.state) && last.is_side_effect == is_side_effect
            });
            if is_repeat {
                start = start.min(self.shares.len() - 1);
            } else {
                self.shares.push(share.hold(is_side_effect));
            }
        }
        if let Some(members) = &mut self.members {
            members.shares.push(start..self.shares.len());
        }
    }

    /// Whether a consumer cannot go on until one of them is gone.
    pub fn is_recalled(&self) -> bool {
        self.shares.iter().any(|share| share.state.lock().recall.is_some())
    }

    /// Whether a consumer has asked for one of them with [`Recall::GiveBack`].
    pub fn is_wanted_back(&self) -> bool {
        self.shares.iter().any(|share| share.state.lock().recall == Some(Recall::GiveBack))
    }

    /// Whether all the messages would be read again, and no other group's with them.
    pub fn can_give_back(&self) -> bool {
        let can_give_back = |share: &Share| {
            let state = share.state.lock();
            let comes_again_anyway = state.fault.is_some();
            let would_repeat = share.is_side_effect || state.is_partly_done;
            state.is_replayable && (comes_again_anyway || !would_repeat)
        };
        !self.has_unacked && self.shares.iter().all(can_give_back)
    }

    /// Has all the messages read again.
    pub fn give_back(&self) {
        for share in &self.shares {
            share.give_back();
        }
    }

    /// Lets the input be acknowledged, so that the only copies are those that are held.
    pub fn release(&mut self) {
        *self = HeldAcks { has_unacked: true, ..HeldAcks::default() };
    }

    /// One ack for them all, to go with the exchange that they became.
    pub fn into_ack(self) -> Option<Ack> {
        if self.shares.is_empty() {
            return None;
        }
        let mut shares = Shares::default();
        shares.group = self;
        Some(Ack(Arc::new(shares)))
    }
}

impl State {
    fn status(&self) -> AckStatus {
        match &self.fault {
            _ if self.is_in_flight => AckStatus::InFlight,
            _ if self.held > 0 => AckStatus::Held,
            _ if self.is_given_back => AckStatus::GivenBack,
            Some(fault) => AckStatus::Failed(fault.clone()),
            None => AckStatus::Succeeded,
        }
    }
}

impl AckReceiver {
    /// Where the copies are now.
    pub fn status(&self) -> AckStatus {
        self.0.lock().status()
    }

    /// Gives the status once `is_awaited` accepts it. Only one task may poll.
    pub fn poll_status(
        &self,
        task: &Context,
        is_awaited: impl FnOnce(&AckStatus) -> bool,
    ) -> Poll<AckStatus> {
        let mut state = self.0.lock();
        let status = state.status();
        if is_awaited(&status) {
            return Poll::Ready(status);
        }
        state.waker = Some(task.waker().clone());
        Poll::Pending
    }

    /// Waits until every copy has either ended or is held, and says whether any is held.
    pub async fn ended_or_held(&mut self) -> bool {
        let is_ended_or_held = |status: &_| !matches!(status, AckStatus::InFlight);
        let status = std::future::poll_fn(|task| self.poll_status(task, is_ended_or_held)).await;
        matches!(status, AckStatus::Held)
    }

    /// Marks the input as [recalled](HeldAcks::is_recalled).
    pub fn recall(&self, recall: Recall) {
        self.0.lock().recall = Some(recall);
    }
}

impl Future for AckReceiver {
    type Output = Result<(), Fault>;

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        let has_ended = |status: &_| !matches!(status, AckStatus::InFlight | AckStatus::Held);
        self.poll_status(task, has_ended).map(|_| self.0.lock().fault.clone().map_or(Ok(()), Err))
    }
}
