//! What producers and consumers need of a broker, whether it is on a network or in memory.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::task::{self, Poll};

use arriero_core::endpoint::{BoxFuture, Wiring};
use arriero_core::exchange::Context;
use arriero_core::value::Fault;
use arriero_runtime::operation_hook::OperationHook;
use ecow::EcoString;

use crate::endpoint::Login;
use crate::memory::MemoryBroker;
use crate::message::Publication;
use crate::options::Qos;

/// One connection. Dropping it says goodbye.
pub(crate) trait Connection: Send + Sync {
    fn is_open(&self) -> bool;

    /// Publishes, and waits for as much of an answer as the quality of service has.
    fn publish<'a>(&'a self, publication: &'a Publication) -> BoxFuture<'a, Result<(), Fault>>;

    /// Is ready when [`Connection::take`] has a message or a failure.
    fn poll_ready(&self, task: &task::Context) -> Poll<()>;

    /// The next message, if one has arrived. After an error there are no more.
    fn take(&self) -> Result<Option<Delivery>, Fault>;

    /// Acknowledges a message, as soon as those before it are acknowledged.
    fn acknowledge(&self, number: u64);

    /// Waits until the broker has heard of all that was acknowledged, and disconnects.
    fn close(&self) -> BoxFuture<'_, ()>;
}

pub(crate) struct Delivery {
    /// Its number on its connection, unless its quality of service is 0.
    pub number: Option<u64>,
    /// The message, or why it cannot be read.
    pub publication: Result<Publication, Fault>,
}

/// A filter, and the highest quality of service to receive its messages with.
pub(crate) type Subscription = (EcoString, Qos);

/// Makes the connections of one client.
pub(crate) struct Connector {
    pub login: Login,
    pub context: Arc<Context>,
    /// The one that is written, or else one that is made up.
    client_id: EcoString,
    in_memory: Option<(Arc<MemoryBroker>, Arc<OperationHook>)>,
}

impl Connector {
    pub(crate) fn new(login: &Login, wiring: &Wiring) -> Connector {
        let broker = wiring.find::<MemoryBroker>();
        // Not from the application's seed: a broker drops a client when another has the same id.
        let number = || {
            broker.as_ref().map_or_else(|| RandomState::new().hash_one(0), |it| it.next_number())
        };
        // Every broker takes 23 letters and digits.
        let made_up = || ecow::eco_format!("arriero{:016x}", number());
        Connector {
            login: login.clone(),
            context: wiring.context.clone(),
            client_id: login.client_id.clone().unwrap_or_else(made_up),
            in_memory: broker.map(|broker| (broker, OperationHook::of(wiring))),
        }
    }

    pub(crate) async fn connect(
        &self,
        subscription: Option<Subscription>,
    ) -> Result<Arc<dyn Connection>, Fault> {
        let Connector { login, client_id, context, .. } = self;
        if let Some((broker, hook)) = &self.in_memory {
            return broker.connect(login, client_id, subscription, hook.clone());
        }
        if !context.permissions.network {
            return Err(login.version.fault("There is no network under test"));
        }
        #[cfg(feature = "client")]
        return Box::pin(crate::network::connect(login, client_id, subscription, context)).await;
        #[cfg(not(feature = "client"))]
        Err(crate::FEATURE.fault())
    }
}
