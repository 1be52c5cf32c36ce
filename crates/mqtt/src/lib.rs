//! `paho` for MQTT 3.1.1, and `paho-mqtt5` for MQTT 5.
//!
//! `endpoint.rs` loads an endpoint, `producer.rs` publishes and `consumer.rs` subscribes. Both talk
//! to a `Connection`, which is `network/` or, under test, `memory.rs`.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "only a client reads some options"))]

mod connection;
mod consumer;
mod endpoint;
mod memory;
mod message;
#[cfg(feature = "client")]
mod network;
mod options;
mod producer;
mod topic;

use std::sync::Arc;

use arriero_core::endpoint::{
    Arrival, Component, DataMayName, DataPolicy, Feature, Reply, Side, Traits,
};
use arriero_core::options::{Bean, BeanClass, EndpointDefaults, Settings};

use self::endpoint::{Endpoint, Version};
pub use self::memory::MEMORY_BROKER;

/// The feature with the MQTT client.
pub static FEATURE: Feature =
    Feature { name: "mqtt", server: "MQTT", is_built: cfg!(feature = "client") };

const fn component(
    schemes: &'static [&'static str],
    help: &'static str,
    bean: &'static BeanClass,
) -> Component {
    Component {
        schemes,
        help,
        producer: Some(Side {
            options: bean.options,
            load: |uri, settings| Some(Endpoint::load(uri, settings, topic::check_name)?),
        }),
        consumer: Some(Side {
            options: bean.options,
            load: |uri, settings| Some(Endpoint::load(uri, settings, topic::check_filter)?),
        }),
        bean: Some(bean),
        escape: topic::escape,
        bean_classes: &[],
        traits: Traits {
            feature: Some(&FEATURE),
            fetches_input: true,
            arrival: |_| Arrival::CONTENT,
            reply: |_| Reply::Unchanged,
            data_policy: DataPolicy::AFTER_PREFIX.with_options(&[
                ("brokerUrl", DataMayName::Nothing),
                ("serverURIs", DataMayName::Nothing),
                ("willTopic", DataMayName::Nothing),
            ]),
            ..Traits::REMOTE
        },
    }
}

fn load_defaults(version: Version, settings: &mut Settings) -> Option<Bean> {
    let check = |settings: &mut Settings| version.read_options(settings);
    Some(Arc::new(EndpointDefaults::load(settings, version.tables(), check)?))
}

/// The `paho` component.
pub static PAHO: Component = component(
    &["paho"],
    "Publishes to an MQTT 3.1.1 topic, or subscribes to those that a filter matches.",
    &BeanClass {
        names: &["org.apache.camel.component.paho.PahoComponent"],
        help: "The options of every `paho` endpoint that does not set them itself.",
        options: Version::V3.tables(),
        load: |settings| load_defaults(Version::V3, settings),
    },
);

/// The `paho-mqtt5` component.
pub static PAHO_MQTT5: Component = component(
    &["paho-mqtt5"],
    "Publishes to an MQTT 5 topic, or subscribes to those that a filter matches.",
    &BeanClass {
        names: &["org.apache.camel.component.paho.mqtt5.PahoMqtt5Component"],
        help: "The options of every `paho-mqtt5` endpoint that does not set them itself.",
        options: Version::V5.tables(),
        load: |settings| load_defaults(Version::V5, settings),
    },
);
