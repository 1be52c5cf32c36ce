//! Publishes a message's body.

use std::sync::Arc;

use arriero_broker::{Clients, SharedConnection};
use arriero_core::endpoint::{BoxFuture, Delivery, Producer, ProducerConfig, Wiring};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::value::{Fault, JavaType, Value, ValueKind};
use arriero_core::{difference, fault};

use crate::connection::{Connection, Connector};
use crate::endpoint::{Endpoint, Version};
use crate::message::{self, Properties, Publication};
use crate::options::Qos;
use crate::topic;

/// The headers for the topic, the quality of service and the retained flag.
static V3_HEADERS: [Name; 3] = [
    Name::known("CamelPahoOverrideTopic"),
    Name::known("CamelPahoQos"),
    Name::known("CamelPahoRetained"),
];
static V5_HEADERS: [Name; 3] = [
    Name::known("CamelPahoMqtt5OverrideTopic"),
    Name::known("CamelPahoMqtt5Qos"),
    Name::known("CamelPahoMqtt5Retained"),
];

/// The connection of all the producers with one login.
struct Client {
    connector: Connector,
    connection: SharedConnection<dyn Connection>,
}

impl Client {
    fn of(endpoint: &Endpoint, wiring: &Wiring) -> Arc<Client> {
        let new = || Client {
            connector: Connector::new(&endpoint.login, wiring),
            connection: SharedConnection::default(),
        };
        wiring.shared::<Clients<Client>>().get(|it| it.connector.login == endpoint.login, new)
    }

    async fn connection(&self) -> Result<Arc<dyn Connection>, Fault> {
        self.connection.get(|it| it.is_open(), || self.connector.connect(None)).await
    }
}

impl ProducerConfig for Endpoint {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let client = Client::of(&self, wiring);
        if !self.options.is_lazy {
            let client = client.clone();
            wiring.before_start(async move { client.connection().await.map(drop) });
        }
        Ok(Delivery::Awaited(Arc::new(MqttProducer { endpoint: self, client, is_dynamic: false })))
    }

    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let client = Client::of(&self, wiring);
        Ok(Delivery::Awaited(Arc::new(MqttProducer { endpoint: self, client, is_dynamic: true })))
    }
}

struct MqttProducer {
    endpoint: Arc<Endpoint>,
    client: Arc<Client>,
    is_dynamic: bool,
}

impl Producer for MqttProducer {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            difference::MQTT_DYNAMIC_TOPIC.announce_if(|| self.is_dynamic);
            let publication = self.publication(exchange)?;
            self.client.connection().await?.publish(&publication).await
        })
    }
}

impl MqttProducer {
    fn publication(&self, exchange: &Exchange) -> Result<Publication, Fault> {
        let Endpoint { topic, login, options } = &*self.endpoint;
        let header =
            |name| exchange.message.headers.get_if_set_by_route(name).unwrap_or(&Value::Null);
        let names = if login.version == Version::V3 { &V3_HEADERS } else { &V5_HEADERS };
        let [own_topic, qos, is_retained] = names.each_ref().map(header);
        let illegal =
            |mistake| fault!("java.lang.IllegalArgumentException", "Cannot publish: {mistake}");
        let topic = match own_topic.to_text() {
            Some(topic) => topic::check_name(&topic).map(|()| topic).map_err(illegal)?,
            None => topic.clone(),
        };
        let qos = qos.to_int()?.map_or(Some(options.qos), Qos::of);
        let body = exchange.body();
        if body.is_null() || !ValueKind::of(body).converts_to(JavaType::Bytes) {
            let message =
                format_args!("Cannot publish a {}: make it text or bytes", body.class_name());
            return Err(fault!("java.lang.NullPointerException", "{message}"));
        }
        Ok(Publication {
            topic,
            payload: exchange.bytes(body)?,
            qos: qos.ok_or_else(|| illegal("the quality of service is 0, 1 or 2"))?,
            is_retained: is_retained.to_boolean().unwrap_or(options.is_retained),
            properties: header(&message::PROPERTIES)
                .as_object::<Properties>()
                .filter(|properties| !properties.encoded.is_empty())
                .map(|properties| Arc::new(properties.clone())),
        })
    }
}
