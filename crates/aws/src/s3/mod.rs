//! `aws2-s3`: the objects of a bucket.

#[cfg(feature = "s3")]
mod client;
mod consumer;
mod headers;
mod memory;
mod options;
mod producer;
mod store;
#[cfg(feature = "s3")]
mod xml;

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, Component, DataPolicy, Feature, Input, Reply, Side, Traits, Wiring,
};
use arriero_core::options::{BeanClass, EndpointDefaults, Uri};
use arriero_core::value::Fault;

use self::memory::MemoryClient;
pub use self::memory::S3_MEMORY_SERVER;
use self::options::{Endpoint, OPTIONS, read_tables};
use self::store::Store;
use crate::account::FIXED_OPTIONS;

/// The feature with the S3 client.
pub static S3_FEATURE: Feature =
    Feature { name: "s3", server: "S3", is_built: cfg!(feature = "s3") };

/// `aws2-s3:bucket`
pub static S3: Component = Component {
    schemes: &["aws2-s3"],
    help: "Reads and writes the objects of an S3 bucket. An object of any size can be copied, or cut by a streaming `split`.",
    producer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(Arc::new(Endpoint::load(uri, settings)?)),
    }),
    consumer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(Arc::new(Endpoint::load(uri, settings)?)),
    }),
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.aws2.s3.AWS2S3Component"],
        help: "The options of every `aws2-s3` endpoint that does not set them itself.",
        options: OPTIONS,
        load: |settings| Some(Arc::new(EndpointDefaults::load(settings, OPTIONS, read_tables)?)),
    }),
    // Loading refuses a name that is not a bucket's.
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        feature: Some(&S3_FEATURE),
        fetches_input: true,
        arrival: |uri| if uri.is_on("ignoreBody") { Arrival::TICK } else { Arrival::CONTENT },
        input: |uri| if uploads(uri) { Input::Bytes } else { Input::Anything },
        reply: |uri| if uploads(uri) { Reply::Unchanged } else { Reply::Value },
        // An event from S3 names its bucket, and a route fetches the object from there.
        data_policy: DataPolicy::AFTER_SCHEME.with_options(FIXED_OPTIONS),
        ..Traits::REMOTE
    },
};

/// Whether the endpoint is written as for an upload. Other operations need no `keyName`, and a
/// header may choose one.
fn uploads(uri: &Uri) -> bool {
    uri.option("operation").is_none() && uri.option("keyName").is_some()
}

impl Endpoint {
    /// The server that holds the bucket. Nothing is opened yet.
    fn store(&self, wiring: &Wiring) -> Result<Arc<dyn Store>, Fault> {
        match MemoryClient::find(wiring) {
            Some(client) => Ok(Arc::new(client)),
            #[cfg(feature = "s3")]
            None => Ok(Arc::new(client::S3Client::new(self, wiring)?)),
            #[cfg(not(feature = "s3"))]
            None => Err(S3_FEATURE.fault()),
        }
    }
}
