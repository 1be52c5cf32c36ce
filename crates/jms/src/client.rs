//! Opens a factory's connections. Producers share one, and each consumer has its own.

use std::sync::Arc;

use arriero_broker::{Clients, SharedConnection};
use arriero_core::endpoint::{Lifecycle, Wiring};
use arriero_core::exchange::Context;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_runtime::operation_hook::OperationHook;
use arriero_syntax::source::Text;

use crate::connection::Connection;
use crate::factory::{Factory, Provider};
use crate::faults;
use crate::memory::MemoryBroker;
use crate::requests::ReplyQueues;

/// An application's use of one factory.
pub(crate) struct Client {
    pub factory: Arc<Factory>,
    pub context: Arc<Context>,
    pub lifecycle: Arc<Lifecycle>,
    pub reply_queues: ReplyQueues,
    in_memory: Option<(Arc<MemoryBroker>, Arc<OperationHook>)>,
    shared: SharedConnection<dyn Connection>,
}

impl Client {
    /// The application's client for this factory. With none, it can reach only a broker in memory.
    pub(crate) fn of(factory: Option<&Arc<Factory>>, wiring: &Wiring) -> Arc<Client> {
        let unset = || Arc::new(Factory::new(Provider::Qpid, Text::unplaced("").span()));
        let factory = factory.cloned().unwrap_or_else(unset);
        let new = || Client {
            factory: factory.clone(),
            context: wiring.context.clone(),
            lifecycle: wiring.lifecycle.clone(),
            reply_queues: ReplyQueues::default(),
            in_memory: wiring.find().map(|broker| (broker, OperationHook::of(wiring))),
            shared: SharedConnection::default(),
        };
        wiring.shared::<Clients<Client>>().get(|client| client.factory == factory, new)
    }

    /// A new connection.
    pub(crate) async fn connect(&self) -> Result<Arc<dyn Connection>, Fault> {
        if let Some((broker, hook)) = &self.in_memory {
            return broker.connect(self.factory.client_id.clone(), hook.clone());
        }
        if self.factory.addresses.is_empty() {
            return Err(fault!(
                "java.lang.IllegalArgumentException",
                "connectionFactory must be specified: declare one as a bean"
            ));
        }
        if !self.context.permissions.network {
            return Err(faults::jms("There is no network under test"));
        }
        #[cfg(feature = "client")]
        return Box::pin(crate::amqp::connect(&self.factory, &self.context)).await;
        #[cfg(not(feature = "client"))]
        Err(crate::FEATURE.fault())
    }

    /// The producers' connection.
    pub(crate) async fn shared_connection(&self) -> Result<Arc<dyn Connection>, Fault> {
        self.shared.get(|connection| connection.is_open(), || self.connect()).await
    }
}
