//! The keys of the messages that this process is working on, and the duplicates that wait for them.

use std::sync::Arc;

use ecow::EcoString;
use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::difference;

/// The keys in flight in one repository.
#[derive(Default)]
pub struct InFlight(Mutex<Table>);

#[derive(Default)]
struct Table {
    keys: HashMap<EcoString, Entry>,
    /// How many keys each exchange has.
    counts: HashMap<u64, usize>,
}

struct Entry {
    /// The serial number of the exchange that has the key.
    owner: u64,
    state: State,
    /// Made by the first duplicate that waits.
    changed: Option<Arc<Notify>>,
}

/// What the message that has a key is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Running,
    /// It is running, and its key is a row of its transaction.
    InTransaction,
    /// The steps of the `idempotentConsumer` with this address have failed, and may be retried.
    FailedIn(usize),
    /// It waits for other messages, as in an `aggregate`.
    Held,
}

/// A message that asks for a key.
pub struct KeyRequest<'a> {
    pub serial: u64,
    /// The exchanges that took a key and that it is, or is a copy of.
    pub ancestors: &'a [u64],
    /// The address of the `idempotentConsumer` that it is at.
    pub step: usize,
    pub is_in_transaction: bool,
}

/// What a message is to do about its key.
pub enum KeyAccess {
    /// Ask the repository. No other message in this process gets the key meanwhile.
    First(Reservation),
    /// The same, once another message that had the key has ended.
    Next(Reservation),
    /// Ask the repository, whose database makes one transaction wait for the other.
    Contested,
    /// Run the steps again: it has the key already, and they failed.
    Retry,
    Duplicate,
}

/// A key's place among those in flight. Dropping it wakes the duplicates.
pub struct Reservation {
    in_flight: Arc<InFlight>,
    key: EcoString,
}

impl InFlight {
    /// Waits until no other message is running with this key.
    pub async fn acquire(self: &Arc<Self>, key: &EcoString, request: &KeyRequest<'_>) -> KeyAccess {
        let mut has_waited = false;
        loop {
            let changed = {
                let mut table = self.0.lock();
                let Some(entry) = table.keys.get_mut(key) else {
                    table.add(key, request);
                    let reservation = Reservation { in_flight: self.clone(), key: key.clone() };
                    return if has_waited {
                        KeyAccess::Next(reservation)
                    } else {
                        KeyAccess::First(reservation)
                    };
                };
                let is_own = request.ancestors.contains(&entry.owner);
                match entry.state {
                    State::FailedIn(step) if is_own && step == request.step => {
                        entry.state = State::Running;
                        difference::REDELIVERED_DUPLICATE.announce();
                        return KeyAccess::Retry;
                    }
                    // It would wait for itself.
                    _ if is_own => return KeyAccess::Duplicate,
                    // Waiting could keep out the input that the group needs. If the group fails,
                    // the first message's own input comes again.
                    State::Held => return KeyAccess::Duplicate,
                    State::InTransaction if request.is_in_transaction => {
                        return KeyAccess::Contested;
                    }
                    _ => entry.changed.get_or_insert_default().clone().notified_owned(),
                }
            };
            changed.await;
            has_waited = true;
        }
    }

    /// Whether any of these exchanges has a key.
    pub fn has_owner_among(&self, serials: &[u64]) -> bool {
        let table = self.0.lock();
        serials.iter().any(|serial| table.counts.contains_key(serial))
    }

    /// Notes that a step has failed, if one of these exchanges has the key.
    pub fn note_failure(&self, key: &str, owners: &[u64], step: usize) {
        let mut table = self.0.lock();
        if let Some(entry) = table.keys.get_mut(key)
            && owners.contains(&entry.owner)
            && entry.state == State::Running
        {
            entry.state = State::FailedIn(step);
        }
    }

    /// Notes what the message that has this key is doing.
    pub fn set_state(&self, key: &str, state: State) {
        if let Some(entry) = self.0.lock().keys.get_mut(key) {
            entry.state = state;
            entry.wake_duplicates();
        }
    }
}

impl Table {
    fn add(&mut self, key: &EcoString, request: &KeyRequest) {
        let state = if request.is_in_transaction { State::InTransaction } else { State::Running };
        self.insert(key, request.serial, state);
    }

    fn insert(&mut self, key: &EcoString, owner: u64, state: State) {
        self.keys.insert(key.clone(), Entry { owner, state, changed: None });
        *self.counts.entry(owner).or_default() += 1;
    }

    fn remove(&mut self, key: &str) {
        let Some(entry) = self.keys.remove(key) else { return };
        entry.wake_duplicates();
        match self.counts.get_mut(&entry.owner) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(self.counts.remove(&entry.owner)),
        }
    }
}

impl Entry {
    fn wake_duplicates(&self) {
        if let Some(changed) = &self.changed {
            changed.notify_waiters();
        }
    }
}

impl Reservation {
    /// Makes another exchange the key's owner.
    pub fn pass_to(&self, owner: u64) {
        let mut table = self.in_flight.0.lock();
        table.remove(&self.key);
        table.insert(&self.key, owner, State::Running);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.in_flight.0.lock().remove(&self.key);
    }
}
