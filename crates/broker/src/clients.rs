//! The clients of an application, one for each login.

use std::sync::Arc;

use parking_lot::Mutex;

/// Beyond this many, clients that no endpoint uses are dropped: a `toD` can make ever new logins.
const MAX_UNUSED: usize = 64;

/// It is [shared](arriero_core::endpoint::Wiring::shared) by the endpoints of one component.
pub struct Clients<T>(Mutex<Vec<Arc<T>>>);

impl<T> Default for Clients<T> {
    fn default() -> Self {
        Clients(Mutex::default())
    }
}

impl<T> Clients<T> {
    /// The client that `is_wanted` picks, or else a new one.
    pub fn get(&self, is_wanted: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> Arc<T> {
        let mut all = self.0.lock();
        if let Some(client) = all.iter().find(|client| is_wanted(client)) {
            return client.clone();
        }
        if all.len() >= MAX_UNUSED {
            all.retain(|client| Arc::strong_count(client) > 1);
        }
        all.push_mut(Arc::new(new())).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clients_in_use_stay_and_others_do_not_pile_up() {
        let clients = Clients::default();
        let get = |login: usize| clients.get(|other| *other == login, || login);
        let first = get(0);
        (1..1000).for_each(|login| drop(get(login)));
        assert!(Arc::ptr_eq(&first, &get(0)));
        assert!(clients.0.lock().len() <= MAX_UNUSED);
    }
}
