//! Loads an endpoint of either component.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use arriero_broker::Address;
use arriero_core::fault;
use arriero_core::options::{EndpointDefaults, OptionTables, Secret, Settings, Uri, unescape};
use arriero_core::value::Fault;
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use crate::message::Publication;
use crate::options::{MqttOptions, V3Options, V5Options};
use crate::topic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Version {
    V3,
    V5,
}

/// What the options of each version say about the session.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SessionOptions {
    pub is_clean: bool,
    /// In seconds. MQTT 3 keeps a session that is not clean for ever.
    pub expiry: u32,
    pub receive_maximum: u16,
    pub max_in_flight: u16,
}

impl Version {
    pub(crate) const fn tables(self) -> OptionTables {
        match self {
            Version::V3 => &[MqttOptions::OPTIONS, V3Options::OPTIONS],
            Version::V5 => &[MqttOptions::OPTIONS, V5Options::OPTIONS],
        }
    }

    pub(crate) fn read_options(
        self,
        settings: &mut Settings,
    ) -> Option<(MqttOptions, SessionOptions)> {
        let common = MqttOptions::read(settings);
        let session = match self {
            Version::V3 => {
                let V3Options { is_clean, max_in_flight, .. } = V3Options::read(settings)?;
                SessionOptions {
                    is_clean,
                    expiry: u32::MAX,
                    receive_maximum: u16::MAX,
                    max_in_flight,
                }
            }
            Version::V5 => {
                let V5Options { is_clean, session_expiry, receive_maximum } =
                    V5Options::read(settings)?;
                let expiry = session_expiry.clamp(0, u32::MAX.into()) as u32;
                SessionOptions { is_clean, expiry, receive_maximum, max_in_flight: u16::MAX }
            }
        };
        Some((common?, session))
    }

    /// The `MqttException` of this version's client.
    pub(crate) fn fault(self, message: impl Display) -> Fault {
        match self {
            Version::V3 => fault!("org.eclipse.paho.client.mqttv3.MqttException", "{message}"),
            Version::V5 => fault!("org.eclipse.paho.mqttv5.common.MqttException", "{message}"),
        }
    }

    /// The failure of a connection.
    pub(crate) fn lost(self, cause: Fault) -> Fault {
        if cause.class().simple_name().starts_with("Mqtt") {
            return cause;
        }
        self.fault("No connection to the broker").caused_by(cause)
    }
}

impl SessionOptions {
    /// Whether the broker keeps what is not acknowledged for the next connection.
    pub(crate) fn is_persistent(self) -> bool {
        !self.is_clean && self.expiry > 0
    }
}

/// All that a connection is made of. Producers that agree on it share one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Login {
    pub version: Version,
    /// At least one. Each is tried in turn.
    pub addresses: Vec<Address>,
    pub client_id: Option<EcoString>,
    pub user: Option<EcoString>,
    pub password: Option<Secret>,
    pub session: SessionOptions,
    pub keep_alive: u16,
    pub timeout: Option<Duration>,
    pub will: Option<Publication>,
}

/// A loaded endpoint, with its component's options filled in.
#[derive(Debug)]
pub(crate) struct Endpoint {
    /// A name for a producer, and a filter for a consumer.
    pub topic: EcoString,
    pub login: Login,
    pub options: MqttOptions,
}

impl Endpoint {
    pub(crate) fn load(
        uri: &Uri,
        settings: &mut Settings,
        check: topic::Check,
    ) -> Option<Arc<Endpoint>> {
        let version = if uri.scheme == *"paho" { Version::V3 } else { Version::V5 };
        let defaults = settings.loader.config.beans.find::<EndpointDefaults>(&uri.scheme);
        defaults.unwrap_or_default().apply(&uri.scheme, settings).read(|settings| {
            let (options, session) = version.read_options(settings)?;
            let topic = unescape(&uri.path, false);
            if let Err(mistake) = check(&topic) {
                return settings.refuse(Problem::EndpointUri, uri.span(), mistake);
            }
            let login = Login::read(version, &options, session, settings)?;
            Some(Arc::new(Endpoint { topic: topic.value().clone(), login, options }))
        })
    }
}

impl Login {
    fn read(
        version: Version,
        options: &MqttOptions,
        session: SessionOptions,
        settings: &Settings,
    ) -> Option<Login> {
        let texts =
            [&options.client_id, &options.user, &options.will_payload].map(|it| it.as_deref());
        let mut texts =
            texts.into_iter().chain([options.password.as_ref().map(Secret::expose)]).flatten();
        let refuse =
            |message| settings.refuse(Problem::InvalidValue, settings.owner.span(), message);
        if texts.any(|text| text.len() > u16::MAX.into()) {
            return refuse("an id, a login or a will has at most 65,535 bytes");
        }
        if session.max_in_flight == 0 || session.receive_maximum == 0 {
            return refuse("`maxInflight` and `receiveMaximum` must be at least 1");
        }
        let will = match options.will_topic.as_ref().zip(options.will_payload.as_ref()) {
            Some((topic, _)) if let Err(mistake) = topic::check_name(topic) => {
                return refuse(mistake);
            }
            will => will.map(|(topic, payload)| Publication {
                topic: topic.value().clone(),
                payload: payload.as_bytes().into(),
                qos: options.will_qos,
                is_retained: options.is_will_retained,
                properties: None,
            }),
        };
        let urls = options.urls.as_ref().unwrap_or(&options.url);
        let addresses = urls.split(',').map(|url| address(&urls.part(url.trim())));
        Some(Login {
            version,
            addresses: settings.loader.report.ok(addresses.collect())?,
            client_id: options.client_id.clone(),
            user: options.user.clone().filter(|user| !user.is_empty()),
            password: options.password.clone(),
            session,
            keep_alive: options.keep_alive,
            timeout: Some(Duration::from_secs(options.connection_timeout.into()))
                .filter(|it| !it.is_zero()),
            will,
        })
    }
}

fn address(url: &Text) -> Result<Address, Diagnostic> {
    match url.split_once("://") {
        Some(("tcp", authority)) => Address::parse(&url.part(authority), 1883, None),
        Some(("ssl", authority)) => {
            Address::parse(&url.part(authority), 8883, Some(Arc::default()))
        }
        Some(("ws" | "wss", _)) => Err(Diagnostic::unsupported(url.span(), "MQTT over WebSocket")),
        _ => {
            Err(Diagnostic::error(Problem::InvalidValue, url.span(), "this is not a broker's URL")
                .help("write it as in `tcp://broker:1883` or `ssl://broker:8883`"))
        }
    }
}
