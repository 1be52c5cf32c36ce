//! `aws2-sqs`: the messages of a queue.

mod attributes;
#[cfg(feature = "sqs")]
mod client;
mod consumer;
mod leases;
mod memory;
mod options;
mod producer;
mod queue;

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, ArrivingBody, Component, DataPolicy, Feature, Reply, Side, Traits, Wiring,
};
use arriero_core::options::{BeanClass, EndpointDefaults};
use arriero_core::value::Fault;

use self::memory::MemoryClient;
pub use self::memory::SQS_MEMORY_SERVER;
use self::options::{Endpoint, OPTIONS, read_tables};
use self::queue::Queue;
use crate::account::FIXED_OPTIONS;

const LOGGER: &str = "aws2-sqs";

/// The feature with the SQS client.
pub static SQS_FEATURE: Feature =
    Feature { name: "sqs", server: "SQS", is_built: cfg!(feature = "sqs") };

/// `aws2-sqs:queue`
pub static SQS: Component = Component {
    schemes: &["aws2-sqs"],
    help: "Sends to an SQS queue, or reads one.",
    producer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(Arc::new(Endpoint::load(uri, settings)?.for_sending(settings)?)),
    }),
    consumer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(Arc::new(Endpoint::load(uri, settings)?)),
    }),
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.aws2.sqs.Sqs2Component"],
        help: "The options of every `aws2-sqs` endpoint that does not set them itself.",
        options: OPTIONS,
        load: |settings| Some(Arc::new(EndpointDefaults::load(settings, OPTIONS, read_tables)?)),
    }),
    // Loading refuses a name that is not a queue's.
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        feature: Some(&SQS_FEATURE),
        fetches_input: true,
        arrival: |_| Arrival { body: ArrivingBody::Text, ..Arrival::UNKNOWN },
        reply: |uri| uri.option("operation").map_or(Reply::Unchanged, |_| Reply::Value),
        data_policy: DataPolicy::AFTER_PREFIX.with_options(FIXED_OPTIONS),
        ..Traits::REMOTE
    },
};

impl Endpoint {
    /// The queue that it names. Nothing is opened yet.
    fn queue(self: &Arc<Self>, wiring: &Wiring) -> Result<Arc<dyn Queue>, Fault> {
        match MemoryClient::find(&self.name, wiring) {
            Some(client) => Ok(Arc::new(client)),
            #[cfg(feature = "sqs")]
            None => Ok(Arc::new(client::SqsClient::new(self.clone(), wiring)?)),
            #[cfg(not(feature = "sqs"))]
            None => Err(SQS_FEATURE.fault()),
        }
    }
}
