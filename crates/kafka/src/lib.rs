//! `kafka`: a producer and a group consumer on librdkafka, which behave as Java's client does
//! under Camel.
//!
//! Start with [`COMPONENT`] below and `options.rs`. `producer/mod.rs` sends a message, and
//! `consumer/member.rs` is one member of a consumer group. Under test both run on `memory/`.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "only a client reads some options"))]

mod consumer;
mod headers;
mod login;
mod memory;
mod options;
mod producer;
mod properties;
mod security;
mod topic;

#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod faults;
#[cfg(not(feature = "client"))]
mod no_client;

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Component, DataMayName, DataPolicy, Feature, Side, Traits,
};
use arriero_core::options::{BeanClass, EndpointDefaults, OptionTables, Settings, Uri};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

pub use self::memory::{GroupOffset, MemoryBroker, RecordContent, StoredRecord};
use self::options::{ClientOptions, ConsumerOptions, ProducerOptions};
use self::properties::Properties;
use self::security::SecurityOptions;

/// Both ends and the component take every option, since routes often repeat one URI.
const OPTIONS: OptionTables = &[
    ClientOptions::OPTIONS,
    ProducerOptions::OPTIONS,
    ConsumerOptions::OPTIONS,
    SecurityOptions::OPTIONS,
];

/// The feature with librdkafka.
pub static FEATURE: Feature =
    Feature { name: "kafka", server: "Kafka", is_built: cfg!(feature = "client") };

/// The `kafka` component.
pub static COMPONENT: Component = Component {
    schemes: &["kafka"],
    help: "Writes to a Kafka topic, or reads topics as a member of a group.",
    producer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(producer::load(Kafka::load(uri, settings)?, settings)?),
    }),
    consumer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(consumer::load(Kafka::load(uri, settings)?, settings)?),
    }),
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.kafka.KafkaComponent"],
        help: "The options of every `kafka` endpoint that does not set them itself.",
        options: OPTIONS,
        load: |settings| Some(Arc::new(EndpointDefaults::load(settings, OPTIONS, read_tables)?)),
    }),
    // The producer refuses a name that is not a topic's.
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        feature: Some(&FEATURE),
        fetches_input: true,
        data_policy: DataPolicy::AFTER_PREFIX.with_options(&[
            ("brokers", DataMayName::Nothing),
            ("sslKeystoreLocation", DataMayName::AfterPrefix),
            ("sslTruststoreLocation", DataMayName::AfterPrefix),
        ]),
        ..Traits::REMOTE
    },
};

/// An endpoint's options, with the component's filled in.
struct Kafka {
    /// One topic, or for a consumer several between commas.
    path: Text,
    /// What a producer's client and a consumer's have in common.
    properties: Properties,
    producer: ProducerOptions,
    consumer: ConsumerOptions,
}

type Tables = (ClientOptions, ProducerOptions, ConsumerOptions, SecurityOptions);

fn read_tables(settings: &mut Settings) -> Option<Tables> {
    let client = ClientOptions::read(settings);
    let producer = ProducerOptions::read(settings);
    let consumer = ConsumerOptions::read(settings);
    let security = SecurityOptions::read(settings);
    Some((client?, producer?, consumer?, security?))
}

impl Kafka {
    fn load(uri: &Uri, settings: &mut Settings) -> Option<Kafka> {
        let loader = settings.loader;
        let beans = &loader.config.beans;
        let defaults = beans.find::<EndpointDefaults>("kafka").unwrap_or_default();
        let settings = defaults.apply("kafka", settings);
        let is_by_age = |value: &&Text| value.starts_with("by_duration:");
        if let Some(value) = settings.keys().filter_map(|(_, it)| it.as_text()).find(is_by_age) {
            return loader.report.refuse(Diagnostic::unsupported(value.span(), "`by_duration`"));
        }
        // That option is refused by name, and the path is then no topic to find fault with.
        let is_pattern = settings.has("topicIsPattern");
        let kafka = settings.read(|settings| {
            let (client, producer, consumer, security) = read_tables(settings)?;
            let brokers: &EcoString = match &client.brokers {
                Some(brokers) if !brokers.is_empty() => brokers,
                _ if beans.has_broken() => return None,
                _ => settings.missing("brokers")?,
            };
            if uri.path.is_empty() {
                let message = "`kafka` needs a topic, as in `kafka:orders`";
                return settings.refuse(Problem::EndpointUri, uri.span(), message);
            }
            let mut properties = Properties::common(brokers, &client);
            security.apply(&mut properties, settings)?;
            Some(Kafka { path: uri.path.clone(), properties, producer, consumer })
        });
        if is_pattern { None } else { kafka }
    }
}
