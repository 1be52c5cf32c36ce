//! What a component is, and what the engine gives it.
//!
//! An endpoint is first *loaded*, which checks its options and opens nothing, and later *wired*
//! into one running application.

mod blocking;
mod camel_only;
mod data_policy;
mod detach;
mod feature;
mod health;
mod holders;
mod inlet;
mod lifecycle;
mod pending_output;
mod registry;
mod retained;
mod statement;
pub mod telemetry;
mod traits;
mod transaction;
pub mod web;
mod wiring;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

pub use blocking::blocking;
pub use data_policy::{DataMayName, DataPolicy};
pub use detach::{Detaching, detach, until_detached};
use ecow::EcoString;
pub use feature::{Feature, MissingFeatures};
pub use futures_util::future::BoxFuture;
pub use health::{Health, HealthCheck, Readiness};
pub use holders::{Holder, Holders, Release};
pub use inlet::{Inlet, RouteEntry, cut_off};
pub use lifecycle::{Busy, Lifecycle};
pub use pending_output::{Mark, PendingOutput};
pub use registry::Registry;
pub use retained::Retained;
pub use statement::{Dialect, LoadedStatement};
pub use traits::{Arrival, ArrivingBody, Fails, Input, Link, Reach, Reply, SqlSource, Traits};
pub use transaction::{
    OpenTransaction, Propagation, TransactionManager, TransactionPolicy, TransactionScope,
};
pub use wiring::Wiring;

use crate::difference::Difference;
use crate::exchange::Exchange;
use crate::options::{BeanClass, Facts, Millis, OptionTables, Settings, Uri};
use crate::value::Fault;

/// One kind of endpoint.
pub struct Component {
    pub schemes: &'static [&'static str],
    pub help: &'static str,
    /// Its use in `to`.
    pub producer: Option<Side<dyn ProducerConfig>>,
    /// Its use in `from`.
    pub consumer: Option<Side<dyn ConsumerConfig>>,
    /// Its own options. They load as a bean named after the scheme, from a declaration under
    /// `beans` and from `camel.component.<scheme>.*`.
    pub bean: Option<&'static BeanClass>,
    /// The classes of the other beans that its options refer to, such as data sources.
    pub bean_classes: &'static [&'static BeanClass],
    pub traits: Traits,
    /// How `toD` writes message data into the path so that it stays data.
    pub escape: Escape,
}

/// The producer or the consumer of a component.
pub struct Side<T: ?Sized> {
    pub options: OptionTables,
    /// Reads the path from the URI and the options from the settings. `toD` calls it for each new
    /// address, so it must be cheap.
    pub load: fn(&Uri, &mut Settings) -> Option<Arc<T>>,
}

/// Appends message data to a path that is written up to that point, or refuses the data.
/// Afterwards the path is read as if the route's author had written it, except that a `?` in it
/// starts no options.
pub type Escape = fn(path: &mut String, data: &str) -> Result<(), Fault>;

/// The [`Escape`] of a path that is only a name.
pub const AS_WRITTEN: Escape = |path, data| {
    path.push_str(data);
    Ok(())
};

/// A loaded `to` endpoint.
pub trait ProducerConfig: Any + fmt::Debug + Send + Sync {
    /// Makes the producer. Connections are opened on first use, not here.
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault>;

    /// The SQL statement that it runs, if it is the same for every message.
    fn statement(&self) -> Option<LoadedStatement<'_>> {
        None
    }

    /// Notes what the expressions that it has read from a file use. Those in its URI are noted already.
    fn add_facts(&self, _facts: &mut Facts) {}

    /// Makes the producer for an address that a `toD` has worked out.
    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        self.wire(wiring)
    }

    /// Its use in `pollEnrich`, for a component with no consumer that Camel polls all the same.
    fn polled(self: Arc<Self>, _timeout: Millis) -> Option<Arc<dyn ProducerConfig>> {
        None
    }

    /// Whether its producer can do with a [`Stored`](crate::value::Stored) body.
    fn takes_stored_body(&self) -> bool {
        false
    }
}

/// How a message reaches an endpoint.
#[derive(Clone)]
pub enum Delivery {
    /// By a plain call.
    Inline(Arc<dyn Processor>),
    /// By a call that may have to wait.
    Awaited(Arc<dyn Producer>),
    /// By running the route that consumes from this `direct` name, on the same task. If there is
    /// none, by `otherwise`.
    Route { name: EcoString, otherwise: Arc<dyn Producer> },
    /// By running the route at this index, on the sender's task.
    Call(u32),
}

/// Work that never waits, and so costs no future. If it fails, the message is as it was.
pub trait Processor: Send + Sync {
    /// Does the work.
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault>;
}

impl<F: Fn(&mut Exchange) -> Result<(), Fault> + Send + Sync> Processor for F {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        self(exchange)
    }
}

/// Work that may wait. Its future may be dropped at any point, by a timeout or a shutdown.
pub trait Producer: Send + Sync {
    /// Sends the message, and leaves any reply in its place.
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>>;
}

/// A loaded `from` endpoint.
pub trait ConsumerConfig: Any + fmt::Debug + Send + Sync {
    /// Arranges for messages to be fed to `inlet` once the application has started.
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault>;

    /// Its use in `pollEnrich`: an endpoint that replaces the message with one that arrives in
    /// time, and adds its source to the exchange's [`CompletionHooks`](crate::exchange::CompletionHooks). The error
    /// names what cannot be polled.
    fn polled(self: Arc<Self>, _timeout: Millis) -> Result<Arc<dyn ProducerConfig>, &'static str> {
        Err("this component")
    }

    /// Whether its caller gets the reply without waiting for `onCompletion`.
    fn replies_before_completion(&self) -> bool {
        false
    }

    /// The host and the port that its URI asks the application's server to listen on.
    fn own_address(&self) -> Option<&(arriero_syntax::source::Text, u16)> {
        None
    }

    /// Whether it is an operation of a REST service that parses no request and writes no reply.
    fn has_binding_off(&self) -> bool {
        false
    }

    /// The differences that an ordinary message to it meets, whatever it holds.
    fn differences(&self) -> Vec<&'static Difference> {
        Vec::new()
    }

    /// The difference that each message meets whose exchange fails, if there is one.
    fn difference_on_failure(&self) -> Option<&'static Difference> {
        None
    }
}
