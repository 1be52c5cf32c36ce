//! Whether each consumer can reach its source. The readiness check follows this.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::value::Fault;

/// The state of the consumers. It is in the [`Wiring`](super::Wiring) only if something shows it.
#[derive(Default)]
pub struct Health(Mutex<Vec<(u32, Weak<Mutex<Readiness>>)>>);

/// The state of one consumer.
#[derive(Clone, Debug)]
pub enum Readiness {
    /// It has not yet connected, or has not yet polled.
    Starting,
    Ready,
    /// This many attempts in a row have failed, and this is the last failure.
    Failing(u64, Fault),
}

/// Where a consumer reports its state. The state counts until this is dropped.
#[derive(Default)]
pub struct HealthCheck(Option<Arc<Mutex<Readiness>>>);

impl Health {
    /// A check for one more consumer of the route at this index.
    pub(super) fn add(&self, route: u32) -> HealthCheck {
        let state = Arc::new(Mutex::new(Readiness::Starting));
        let mut all = self.0.lock();
        all.retain(|(_, other)| other.strong_count() > 0);
        all.push((route, Arc::downgrade(&state)));
        HealthCheck(Some(state))
    }

    /// The worst state among the consumers of a route.
    pub fn of(&self, route: u32) -> Readiness {
        let all = self.0.lock();
        let own = all.iter().filter(|(index, _)| *index == route);
        let states = own.filter_map(|(_, state)| Some(state.upgrade()?.lock().clone()));
        let worst = states.max_by_key(|state| match state {
            Readiness::Ready => 0,
            Readiness::Starting => 1,
            Readiness::Failing(..) => 2,
        });
        worst.unwrap_or(Readiness::Ready)
    }
}

impl HealthCheck {
    /// Whether anything reads it.
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Reports that the source has answered.
    pub fn succeed(&self) {
        if let Some(state) = &self.0 {
            *state.lock() = Readiness::Ready;
        }
    }

    /// Reports that one more attempt has failed.
    pub fn fail(&self, fault: &Fault) {
        let Some(state) = &self.0 else { return };
        let mut state = state.lock();
        let earlier = if let Readiness::Failing(count, _) = *state { count } else { 0 };
        *state = Readiness::Failing(earlier + 1, fault.clone());
    }
}
