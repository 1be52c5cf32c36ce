//! A message as MQTT has it.

use std::fmt;
use std::sync::Arc;

use arriero_core::exchange::{Message, Name};
use arriero_core::value::{Fault, Object, Value};
use ecow::{EcoBytes, EcoString};

use crate::endpoint::Version;
use crate::options::Qos;

static TOPIC: Name = Name::known("CamelMqttTopic");
static QOS: Name = Name::known("CamelMqttQoS");
pub(crate) static PROPERTIES: Name = Name::known("CamelPahoMqtt5MsgProperties");

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Publication {
    pub topic: EcoString,
    pub payload: EcoBytes,
    pub qos: Qos,
    pub is_retained: bool,
    /// Only in MQTT 5.
    pub properties: Option<Arc<Properties>>,
}

impl Publication {
    /// Fills an empty message.
    pub(crate) fn fill(&self, message: &mut Message, version: Version) {
        message.set_body(self.payload.clone());
        message.headers.add(&TOPIC, self.topic.clone().into());
        message.headers.add(&QOS, Value::Int(self.qos as i32));
        if version == Version::V5 {
            let properties = self.properties.clone().unwrap_or_default();
            message.headers.add(&PROPERTIES, Value::Object(properties));
        }
    }
}

/// The properties of a message that was received. They go on with it if it is published again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Properties {
    /// As they travel, without those that concern only one connection.
    pub encoded: Vec<u8>,
    pub content_type: Option<EcoString>,
    pub response_topic: Option<EcoString>,
    pub correlation_data: Option<EcoBytes>,
    pub user: Vec<UserProperty>,
}

impl Object for Properties {
    fn class_name(&self) -> &'static str {
        "org.eclipse.paho.mqttv5.common.packet.MqttProperties"
    }

    fn call(&self, method: &str, _: &[Value]) -> Option<Result<Value, Fault>> {
        let user = self.user.iter().map(|property| Value::Object(Arc::new(property.clone())));
        Some(Ok(match method {
            "getContentType" => self.content_type.clone().into(),
            "getResponseTopic" => self.response_topic.clone().into(),
            "getCorrelationData" => self.correlation_data.clone().into(),
            "getUserProperties" => Vec::from_iter(user).into(),
            _ => return None,
        }))
    }
}

impl fmt::Display for Properties {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("MqttProperties")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UserProperty {
    pub key: EcoString,
    pub value: EcoString,
}

impl Object for UserProperty {
    fn class_name(&self) -> &'static str {
        "org.eclipse.paho.mqttv5.common.packet.UserProperty"
    }

    fn call(&self, method: &str, _: &[Value]) -> Option<Result<Value, Fault>> {
        match method {
            "getKey" => Some(Ok(self.key.clone().into())),
            "getValue" => Some(Ok(self.value.clone().into())),
            _ => None,
        }
    }
}

impl fmt::Display for UserProperty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "UserProperty [key={}, value={}]", self.key, self.value)
    }
}
