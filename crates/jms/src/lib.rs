//! `jms`, `activemq`, `amqp` and `sjms`, all over AMQP 1.0.
//!
//! `endpoint.rs` loads an endpoint, `producer.rs` sends and `consumer.rs` receives. Both talk to a
//! `Connection`, which is `amqp/` on a network and `memory/` under test.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "only a client reads some options"))]

#[cfg(feature = "client")]
mod amqp;
mod binding;
mod broker_url;
mod client;
mod connection;
mod consumer;
mod destination;
mod endpoint;
mod factory;
mod faults;
mod memory;
mod message;
mod options;
mod producer;
mod replier;
mod requests;
mod transaction;

use arriero_core::endpoint::{Component, DataMayName, DataPolicy, Feature, Side, Traits};
use arriero_core::options::{BeanClass, OptionTables};

use self::endpoint::{ComponentOptions, Endpoint};
pub use self::memory::MEMORY_BROKER;
use self::options::{
    ActiveMqOptions, AmqpOptions, ConnectionOptions, ConsumerOptions, ProducerOptions, SjmsOptions,
    SpringOptions,
};

/// The feature with the AMQP client.
pub static FEATURE: Feature =
    Feature { name: "jms", server: "JMS", is_built: cfg!(feature = "client") };

/// The options of the three components that Camel builds on Spring.
const OPTIONS: OptionTables = &[
    ConnectionOptions::OPTIONS,
    ProducerOptions::OPTIONS,
    ConsumerOptions::OPTIONS,
    SpringOptions::OPTIONS,
];

const SJMS_OPTIONS: OptionTables = &[
    ConnectionOptions::OPTIONS,
    ProducerOptions::OPTIONS,
    ConsumerOptions::OPTIONS,
    SjmsOptions::OPTIONS,
];

const fn component(
    schemes: &'static [&'static str],
    help: &'static str,
    options: OptionTables,
    bean: &'static BeanClass,
) -> Component {
    Component {
        schemes,
        help,
        producer: Some(Side {
            options,
            load: |uri, settings| Some(Endpoint::for_producer(uri, settings)?),
        }),
        consumer: Some(Side {
            options,
            load: |uri, settings| Some(Endpoint::for_consumer(uri, settings)?),
        }),
        bean: Some(bean),
        escape: destination::escape,
        bean_classes: &[],
        traits: Traits {
            feature: Some(&FEATURE),
            fetches_input: true,
            data_policy: DataPolicy::AFTER_PREFIX.with_options(&[
                ("connectionFactory", DataMayName::AfterPrefix),
                ("replyTo", DataMayName::Nothing),
                ("replyToOverride", DataMayName::Nothing),
                ("selector", DataMayName::Nothing),
                ("messageSelector", DataMayName::Nothing),
            ]),
            ..Traits::REMOTE
        },
    }
}

/// The `jms` component. It brings the classes of connection factories for all four.
pub static JMS: Component = Component {
    bean_classes: &[
        &factory::ARTEMIS,
        &factory::CLASSIC,
        &factory::QPID,
        &factory::POOL,
        &factory::CACHE,
        &transaction::MANAGER,
    ],
    ..component(
        &["jms"],
        "Sends to a queue or a topic, or reads one, through a connection factory.",
        OPTIONS,
        &BeanClass {
            names: &["org.apache.camel.component.jms.JmsComponent"],
            help: "The options of every `jms` endpoint that does not set them itself.",
            options: OPTIONS,
            load: |settings| ComponentOptions::load(None, OPTIONS, settings),
        },
    )
};

/// The `activemq` component.
pub static ACTIVEMQ: Component = component(
    &["activemq"],
    "The same as `jms`, for ActiveMQ Classic. It needs only a `brokerURL`.",
    OPTIONS,
    &BeanClass {
        names: &["org.apache.camel.component.activemq.ActiveMQComponent"],
        help: "The broker of `activemq`. It also takes any option of its endpoints.",
        options: &[ActiveMqOptions::OPTIONS],
        load: |settings| {
            let factory = ActiveMqOptions::read(settings).and_then(|it| it.factory(settings));
            let loaded = ComponentOptions::load(factory.clone().flatten(), OPTIONS, settings);
            factory.and(loaded)
        },
    },
);

/// The `amqp` component.
pub static AMQP: Component = component(
    &["amqp"],
    "The same as `jms`, for any broker of AMQP 1.0. It needs only a `host`.",
    OPTIONS,
    &BeanClass {
        names: &["org.apache.camel.component.amqp.AMQPComponent"],
        help: "The broker of `amqp`. It also takes any option of its endpoints.",
        options: &[AmqpOptions::OPTIONS],
        load: |settings| {
            let factory = AmqpOptions::read(settings).and_then(|it| it.factory(settings));
            let loaded = ComponentOptions::load(factory.clone().flatten(), OPTIONS, settings);
            factory.and(loaded)
        },
    },
);

/// The `sjms` component.
pub static SJMS: Component = component(
    &["sjms"],
    "The same as `jms`, with fewer options.",
    SJMS_OPTIONS,
    &BeanClass {
        names: &["org.apache.camel.component.sjms.SjmsComponent"],
        help: "The options of every `sjms` endpoint that does not set them itself.",
        options: &[ConnectionOptions::OPTIONS],
        load: |settings| ComponentOptions::load(None, &[ConnectionOptions::OPTIONS], settings),
    },
);
