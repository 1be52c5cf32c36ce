//! What the endpoints of one running application share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{BoxFuture, Lifecycle};
use crate::exchange::Context;
use crate::value::Fault;

type Preparation = BoxFuture<'static, Result<(), Fault>>;

/// The resources that an application's endpoints share, such as queues, pools, clients and the HTTP
/// server. Each is kept once, under its type. A test replaces one by [providing](Wiring::provide)
/// its own before the endpoints are created.
pub struct Wiring {
    pub context: Arc<Context>,
    pub lifecycle: Arc<Lifecycle>,
    shared: Arc<Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>>,
    startup: Arc<Mutex<Vec<Preparation>>>,
}

impl Wiring {
    /// An empty set of shared resources.
    pub fn new(context: Arc<Context>) -> Wiring {
        Wiring {
            context,
            lifecycle: Arc::default(),
            shared: Arc::default(),
            startup: Arc::default(),
        }
    }

    /// A handle on these resources for a consumer with a [lifecycle of its own](Lifecycle::child).
    pub fn with_lifecycle(&self, lifecycle: Arc<Lifecycle>) -> Wiring {
        let shared = self.shared.clone();
        let startup = self.startup.clone();
        Wiring { context: self.context.clone(), lifecycle, shared, startup }
    }

    /// The application's one `T`, made on first use.
    pub fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut shared = self.shared.lock();
        let one = shared.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        one.clone().downcast().expect("stored under its own type")
    }

    /// The application's one `T` for this key, such as the connections for a login. It is made on
    /// first use, and goes with the last endpoint that has it.
    pub fn shared_by<K, T>(&self, key: &K, make: impl FnOnce() -> T) -> Arc<T>
    where
        K: Clone + Eq + Hash + Send + 'static,
        T: Send + Sync + 'static,
    {
        let all = self.shared::<Mutex<HashMap<K, Weak<T>>>>();
        let mut all = all.lock();
        all.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let one = Arc::new(make());
            all.retain(|_, other| other.strong_count() > 0);
            all.insert(key.clone(), Arc::downgrade(&one));
            one
        })
    }

    /// The application's `T`, if one has been made or provided.
    pub fn find<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.shared.lock().get(&TypeId::of::<T>())?.clone().downcast().ok()
    }

    /// Sets the application's one `T`.
    pub fn provide<T: Send + Sync + 'static>(&self, one: Arc<T>) {
        self.shared.lock().insert(TypeId::of::<T>(), one);
    }

    /// Drops everything shared, which closes connections and frees the routes that it points to.
    pub fn clear(&self) {
        drop(std::mem::take(&mut *self.shared.lock()));
    }

    /// Adds work, such as binding a port, to do after every route is wired and before any
    /// starts. If it fails, nothing starts.
    pub fn before_start(&self, work: impl Future<Output = Result<(), Fault>> + Send + 'static) {
        self.startup.lock().push(Box::pin(work));
    }

    /// Does the work added by [`Wiring::before_start`].
    pub async fn prepare(&self) -> Result<(), Fault> {
        let startup = std::mem::take(&mut *self.startup.lock());
        for work in startup {
            work.await?;
        }
        Ok(())
    }
}
