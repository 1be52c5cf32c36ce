//! The options of both components.

use arriero_core::exchange::Pattern;
use arriero_core::options::Secret;
use arriero_core::{choices, options};
use arriero_syntax::source::Text;
use ecow::EcoString;

options! {
    pub struct MqttOptions {
        /// `tcp://host:port`, or `ssl://host:port` for TLS with the certificates that the system trusts.
        "brokerUrl" => url: Text = "tcp://localhost:1883",
        /// Several such URLs between commas, which are tried in turn, in place of `brokerUrl`.
        "serverURIs" => urls: Option<Text>,
        /// The name of the client and its session. A consumer must not share it. By default, a new one at each start.
        "clientId" => client_id: Option<EcoString>,
        /// The user.
        "userName" => user: Option<EcoString>,
        /// The password.
        "password" => password: Option<Secret>,
        /// With 0 a message travels at most once, and with 1 or 2 it is acknowledged.
        "qos" => qos: Qos = "2",
        /// Whether the broker keeps the topic's last message for those who subscribe later.
        "retained" => is_retained: bool = "false",
        /// With `false`, a message whose exchange fails is given up. By default it is tried again.
        "manualAcksEnabled" => has_manual_acks: Option<bool>,
        /// The seconds between two signs of life; 0 means none.
        "keepAliveInterval" => keep_alive: u16 = "60",
        /// The seconds that the broker may take to accept a connection.
        "connectionTimeout" => connection_timeout: u32 = "30",
        /// Whether a producer connects at its first message. Otherwise nothing starts without the broker.
        "lazyStartProducer" => is_lazy: bool = "false",
        /// The topic on which the broker says that this client has gone with no goodbye.
        "willTopic" => will_topic: Option<Text>,
        /// The body of that message.
        "willPayload" => will_payload: Option<EcoString>,
        /// Its quality of service.
        "willQos" => will_qos: Qos = "1",
        /// Whether it is retained.
        "willRetained" => is_will_retained: bool = "false",
        /// The exchange pattern of the consumer's messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
        /// A lost connection is always made again.
        "automaticReconnect" => _reconnects: Always = "true",
        /// Has no effect: the pause before a new connection grows from 250 ms to 8 seconds.
        "maxReconnectDelay" => _max_reconnect_delay: u32 = "128000",
        /// Has no effect: a send ends only when the broker has the message, so there is none to store.
        "persistence" => _persistence: Persistence = "MEMORY",
    }
}

options! {
    pub struct V3Options {
        /// With `false` and a `clientId`, the broker collects messages while the consumer is away.
        "cleanSession" => is_clean: bool = "true",
        /// How many messages may await their acknowledgement. Further ones wait.
        "maxInflight" => max_in_flight: u16 = "10",
        /// Either number means MQTT 3.1.1.
        "mqttVersion" => _version: V3Version = "0",
    }
}

options! {
    pub struct V5Options {
        /// With `false`, a `clientId` and a `sessionExpiryInterval`, the broker collects messages while the consumer is away.
        "cleanStart" => is_clean: bool = "true",
        /// The seconds for which the broker keeps the session of a client that is away.
        "sessionExpiryInterval" => session_expiry: i64 = "-1",
        /// How many messages the broker may send before any is acknowledged.
        "receiveMaximum" => receive_maximum: u16 = "65535",
    }
}

choices! {
    pub enum Qos { Zero = "0", One = "1", Two = "2" }
}

choices! {
    pub enum Always { True = "true" }
}

choices! {
    pub enum Persistence { Memory = "MEMORY", File = "FILE" }
}

choices! {
    pub enum V3Version { Default = "0", Four = "4" }
}

impl Qos {
    pub(crate) fn of(number: i32) -> Option<Qos> {
        [Qos::Zero, Qos::One, Qos::Two].into_iter().find(|qos| *qos as i32 == number)
    }
}
