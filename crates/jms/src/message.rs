//! A message as JMS has it.

use std::sync::Arc;

use arriero_core::value::{Map, Value};
use ecow::{EcoBytes, EcoString};

use crate::destination::Destination;

/// Its times are milliseconds since 1970, or 0 for none.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JmsMessage {
    pub destination: Destination,
    pub id: Option<EcoString>,
    pub correlation_id: Option<EcoString>,
    pub reply_to: Option<Destination>,
    pub jms_type: Option<EcoString>,
    pub is_persistent: bool,
    pub priority: u8,
    pub timestamp: i64,
    pub expiration: i64,
    /// The time until which the broker holds it back.
    pub delivery_time: i64,
    pub failed_deliveries: u32,
    pub user: Option<EcoString>,
    pub group: Option<EcoString>,
    pub group_sequence: Option<u32>,
    pub properties: Vec<(EcoString, Value)>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Body {
    None,
    Text(EcoString),
    Bytes(EcoBytes),
    Map(Arc<Map>),
    /// What only a JVM could read, such as `an ObjectMessage`.
    Unreadable(&'static str),
}

impl JmsMessage {
    /// An empty message with JMS's defaults.
    pub(crate) fn to(destination: Destination) -> JmsMessage {
        JmsMessage {
            destination,
            id: None,
            correlation_id: None,
            reply_to: None,
            jms_type: None,
            is_persistent: true,
            priority: 4,
            timestamp: 0,
            expiration: 0,
            delivery_time: 0,
            failed_deliveries: 0,
            user: None,
            group: None,
            group_sequence: None,
            properties: Vec::new(),
            body: Body::None,
        }
    }
}
