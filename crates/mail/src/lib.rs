//! `smtp` and `smtps`, which send a message as a mail.
//!
//! `mail.rs` makes a mail of a message. `client/` hands it to a server, and under test
//! `memory.rs` keeps it.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "only a client reads some options"))]

mod address;
#[cfg(feature = "client")]
mod client;
mod endpoint;
mod mail;
mod memory;
mod producer;

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Component, DataMayName, DataPolicy, Fails, Feature, Reply, Side, Traits,
};
use arriero_core::options::{BeanClass, EndpointDefaults};

use self::endpoint::{Endpoint, OPTIONS, read_tables};
pub use self::memory::MEMORY_SERVER;

/// The feature with the SMTP client.
pub static FEATURE: Feature =
    Feature { name: "smtp", server: "SMTP", is_built: cfg!(feature = "client") };

/// `smtp://user@host:port`
pub static COMPONENT: Component = Component {
    schemes: &["smtp", "smtps"],
    help: "Sends the body as a mail. `smtps` uses TLS from the start.",
    producer: Some(Side {
        options: OPTIONS,
        load: |uri, settings| Some(Arc::new(Endpoint::load(uri, settings)?)),
    }),
    consumer: None,
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.mail.MailComponent"],
        help: "The options of every `smtp` or `smtps` endpoint that does not set them itself.",
        options: OPTIONS,
        load: |settings| Some(Arc::new(EndpointDefaults::load(settings, OPTIONS, read_tables)?)),
    }),
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        feature: Some(&FEATURE),
        reply: |_| Reply::Unchanged,
        fails: Fails::OnBadData,
        data_policy: DataPolicy::FIXED_PATH.with_options(&[
            ("mail.smtp.ssl.enable", DataMayName::Nothing),
            ("mail.smtp.starttls.enable", DataMayName::Nothing),
            ("mail.smtp.starttls.required", DataMayName::Nothing),
        ]),
        ..Traits::REMOTE
    },
};
