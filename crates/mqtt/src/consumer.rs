//! Subscribes to a filter. MQTT has no way to refuse a message, so one that fails is kept here and
//! tried again.
//!
//! A broker sends only so many messages before the oldest is acknowledged. In a persistent session
//! that wait is what keeps a message safe. A clean session ends with its connection whatever was
//! acknowledged, so there a message that is held or has failed makes way for the next ones.

use std::collections::{HashMap, VecDeque};
use std::future::poll_fn;
use std::sync::Arc;

use arriero_broker::EarlySubscription;
use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::{ConsumerConfig, Inlet, Wiring};
use arriero_core::exchange::{Exchange, Level};
use arriero_core::value::Fault;
use arriero_runtime::driver::{Input, InputOptions, Nacked, Read, Received, drive};

use crate::connection::{Connection, Connector, Delivery};
use crate::endpoint::{Endpoint, Version};
use crate::options::Qos;

/// How many failed messages are kept that the broker no longer has.
const MAX_FAILED: usize = 1000;
/// How many messages Mosquitto sends to a client of MQTT 3 before one is acknowledged.
const USUAL_WINDOW: usize = 20;

impl ConsumerConfig for Endpoint {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let connector = Arc::new(Connector::new(&self.login, wiring));
        let (first, subscription) = (connector.clone(), (self.topic.clone(), self.options.qos));
        let subscribe = async move { first.connect(Some(subscription)).await };
        let consumer = MqttConsumer {
            early: EarlySubscription::before_start(wiring, true, subscribe),
            endpoint: self,
            connector,
            connection: None,
            failed: HashMap::new(),
            due: VecDeque::new(),
            count: 0,
            held: 0,
            has_warned: false,
        };
        drive(consumer, inlet, wiring);
        Ok(())
    }

    fn difference_on_failure(&self) -> Option<&'static Difference> {
        (!self.gives_up_failures()).then_some(&difference::MQTT_FAILED_MESSAGE)
    }
}

impl Endpoint {
    fn gives_up_failures(&self) -> bool {
        self.options.has_manual_acks == Some(false)
    }
}

struct MqttConsumer {
    endpoint: Arc<Endpoint>,
    connector: Arc<Connector>,
    early: EarlySubscription<Arc<dyn Connection>>,
    connection: Option<Arc<dyn Connection>>,
    /// Failed messages during their pause, and then until they are read again.
    failed: HashMap<u64, Token>,
    due: VecDeque<Token>,
    /// How many messages have been read.
    count: u64,
    /// How many messages wait in groups and are not acknowledged.
    held: usize,
    has_warned: bool,
}

struct Token {
    id: u64,
    /// Its number is taken out when it is acknowledged.
    delivery: Delivery,
    /// That number means something only on the connection that it came on.
    connection: Arc<dyn Connection>,
    is_held: bool,
}

impl Token {
    fn acknowledge(&mut self) {
        if let Some(number) = self.delivery.number.take() {
            self.connection.acknowledge(number);
        }
    }
}

impl MqttConsumer {
    fn is_persistent(&self) -> bool {
        self.endpoint.login.session.is_persistent()
    }

    fn end_hold(&mut self, token: &mut Token) {
        self.held -= usize::from(std::mem::take(&mut token.is_held));
    }

    /// The next failed message whose pause is over, unless the broker sends it again by itself.
    fn next_due(&mut self) -> Option<Token> {
        let comes_again = |it: &mut Token| it.delivery.number.is_some() && !it.connection.is_open();
        while self.due.pop_front_if(comes_again).is_some() {}
        self.due.pop_front()
    }

    fn log(&self, level: Level, line: std::fmt::Arguments) {
        self.connector.context.log(level, "mqtt", format_args!("{}: {line}", self.endpoint.topic));
    }
}

impl Input for MqttConsumer {
    type Token = Token;
    type Id = u64;

    fn options(&self) -> InputOptions {
        InputOptions {
            is_replayable: self.is_persistent() && self.endpoint.options.qos != Qos::Zero,
            ..InputOptions::new("mqtt", &self.endpoint.topic)
        }
    }

    async fn connect(&mut self) -> Result<(), Fault> {
        self.connection = self.early.take().await;
        if self.connection.is_none() {
            let subscription = (self.endpoint.topic.clone(), self.endpoint.options.qos);
            self.connection = Some(self.connector.connect(Some(subscription)).await?);
        }
        Ok(())
    }

    async fn wait(&mut self) {
        if let Some(connection) = self.connection.as_ref().filter(|_| self.due.is_empty()) {
            poll_fn(|task| connection.poll_ready(task)).await;
        }
    }

    async fn read(&mut self) -> Result<Read<Token>, Fault> {
        let token = match self.next_due() {
            Some(token) => token,
            None => {
                let connection = self.connection.clone().expect("it has connected");
                let Some(delivery) = connection.take()? else { return Ok(Read::Idle) };
                self.count += 1;
                Token { id: self.count, delivery, connection, is_held: false }
            }
        };
        let context = self.connector.context.clone();
        let mut exchange = Box::new(Exchange::new(context, self.endpoint.options.pattern));
        Ok(match &token.delivery.publication {
            Ok(publication) => {
                publication.fill(&mut exchange.message, self.endpoint.login.version);
                Read::Message(Received { exchange, token })
            }
            Err(fault) => {
                self.log(Level::Warn, format_args!("A message cannot be read: {fault}"));
                let fault = fault.clone();
                Read::Invalid(Received { exchange, token }, fault)
            }
        })
    }

    fn id(&self, token: &Token) -> u64 {
        token.id
    }

    fn on_held(&mut self, Received { token, .. }: &mut Received<Token>) {
        if !self.is_persistent() {
            token.acknowledge();
        }
        token.is_held = token.delivery.number.is_some();
        self.held += usize::from(token.is_held);
        let login = &self.endpoint.login;
        let window = if login.version == Version::V3 {
            USUAL_WINDOW
        } else {
            login.session.receive_maximum.into()
        };
        if self.held >= window && !std::mem::replace(&mut self.has_warned, true) {
            self.log(
                Level::Warn,
                format_args!(
                    "{window} messages wait in groups, and the broker may send no more until one \
                     is complete. Raise its limit on messages in flight, or complete groups sooner"
                ),
            );
        }
    }

    async fn ack(&mut self, messages: &mut Vec<Received<Token>>, _: bool) -> Vec<u64> {
        for Received { mut token, .. } in messages.drain(..) {
            self.end_hold(&mut token);
            token.acknowledge();
        }
        Vec::new()
    }

    async fn nack(&mut self, Received { mut token, .. }: Received<Token>, _: Fault) -> Nacked {
        self.end_hold(&mut token);
        if self.endpoint.gives_up_failures() {
            token.acknowledge();
            return Nacked::Disposed;
        }
        if !self.is_persistent() {
            token.acknowledge();
        }
        if token.delivery.number.is_none() && self.failed.len() >= MAX_FAILED {
            let line =
                format_args!("A failed message is given up, since {MAX_FAILED} wait already");
            self.log(Level::Error, line);
            return Nacked::Disposed;
        }
        self.failed.insert(token.id, token);
        Nacked::AwaitsRetry
    }

    async fn retry(&mut self, id: u64) {
        self.due.extend(self.failed.remove(&id));
    }

    async fn give_back(&mut self, mut token: Token) {
        self.end_hold(&mut token);
        self.due.push_back(token);
    }

    async fn close(self) {
        let waiting = self.failed.values().chain(&self.due);
        if let lost @ 1.. = waiting.filter(|token| token.delivery.number.is_none()).count() {
            self.log(
                Level::Error,
                format_args!("{lost} failed message(s) are lost with the session"),
            );
        }
        if let Some(connection) = self.connection {
            connection.close().await;
        }
    }
}
