//! Reads a queue or a topic. A message is acknowledged only after its exchange, and every copy of
//! it, has ended.

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::Arc;

use arriero_broker::EarlySubscription;
use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::{ConsumerConfig, Inlet, Wiring};
use arriero_core::exchange::{Exchange, Level};
use arriero_core::value::Fault;
use arriero_runtime::driver::{Input, InputOptions, Nacked, Read, Received, drive};
use ecow::EcoString;

use crate::binding::{self, Binding};
use crate::client::Client;
use crate::connection::{Connection, Outcome, Receiver, Source};
use crate::endpoint::Endpoint;
use crate::replier::Replier;
use crate::transaction::{self, Transaction};

impl ConsumerConfig for Endpoint {
    fn wire(self: Arc<Self>, mut inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let client = Client::of(self.factory.as_ref(), wiring);
        if !self.producer.disables_replies {
            let (endpoint, client) = (self.clone(), client.clone());
            let (binding, output) = (Binding::of(&self), wiring.shared());
            inlet = inlet
                .around(|route| Arc::new(Replier { route, endpoint, client, binding, output }));
        }
        for _ in 0..self.consumer_count() {
            let is_required = self.consumer.tests_connection;
            let early = if is_required || self.destination.is_topic() {
                let subscribe = Subscription::open(client.clone(), self.source());
                EarlySubscription::before_start(wiring, is_required, subscribe)
            } else {
                EarlySubscription::none()
            };
            let (endpoint, client, failed) = (self.clone(), client.clone(), HashMap::new());
            let consumer = JmsConsumer { endpoint, client, early, subscription: None, failed };
            drive(consumer, inlet.clone(), wiring);
        }
        Ok(())
    }

    fn difference_on_failure(&self) -> Option<&'static Difference> {
        let is_default = self.spring.acknowledgement.is_none() && !self.is_transacted();
        is_default.then_some(&difference::JMS_FAILED_MESSAGE)
    }
}

struct Subscription {
    receiver: Box<dyn Receiver>,
    connection: Arc<dyn Connection>,
}

impl Subscription {
    async fn open(client: Arc<Client>, source: Source) -> Result<Subscription, Fault> {
        let connection = client.connect().await?;
        Ok(Subscription { receiver: connection.clone().subscribe(&source).await?, connection })
    }
}

struct JmsConsumer {
    endpoint: Arc<Endpoint>,
    client: Arc<Client>,
    early: EarlySubscription<Subscription>,
    subscription: Option<Subscription>,
    /// Failed messages, which are kept from the broker until their pause is over.
    failed: HashMap<Option<EcoString>, Vec<Token>>,
}

struct Token {
    /// A tag means something only on the connection that it came on.
    connection: Arc<dyn Connection>,
    tag: u64,
    id: Option<EcoString>,
    transaction: Option<Arc<Transaction>>,
}

impl Token {
    fn settle(self, outcome: Outcome) {
        self.connection.settle(self.tag, outcome);
    }
}

impl JmsConsumer {
    /// Acknowledges a message, together with what its transaction has sent.
    async fn commit(
        &mut self,
        Received { exchange, token }: &Received<Token>,
    ) -> Result<(), Fault> {
        if exchange.progress.is_rollback_only() && !self.endpoint.gives_up_failures() {
            return Err(transaction::rolled_back());
        }
        match token.transaction.as_ref().map(|transaction| transaction.end()).transpose()? {
            Some(sends) if !sends.is_empty() => {
                token.connection.commit(&sends, Some(token.tag)).await?
            }
            _ => token.connection.settle(token.tag, Outcome::Accepted),
        }
        Ok(())
    }

    fn keep_for_retry(&mut self, token: Token) {
        self.failed.entry(token.id.clone()).or_default().push(Token { transaction: None, ..token });
    }

    fn warn(&self, what: &str, fault: &Fault) {
        let line = format_args!("A message of {} {what}: {fault:#}", self.endpoint.destination);
        self.client.context.log(Level::Warn, "jms", line);
    }
}

impl Input for JmsConsumer {
    type Token = Token;
    /// `JMSMessageID`. Messages that have none share their count of failures.
    type Id = Option<EcoString>;

    fn options(&self) -> InputOptions {
        let source = self.endpoint.source();
        InputOptions {
            is_replayable: source.is_durable || !source.destination.is_topic(),
            detaches: self.endpoint.consumer.is_async && !self.endpoint.is_transacted(),
            ..InputOptions::new("jms", source.destination)
        }
    }

    async fn connect(&mut self) -> Result<(), Fault> {
        self.subscription = self.early.take().await;
        if self.subscription.is_none() {
            let source = self.endpoint.source();
            self.subscription = Some(Subscription::open(self.client.clone(), source).await?);
        }
        Ok(())
    }

    async fn wait(&mut self) {
        if let Some(subscription) = &mut self.subscription {
            poll_fn(|task| subscription.receiver.poll_ready(task)).await;
        }
    }

    async fn read(&mut self) -> Result<Read<Token>, Fault> {
        let Subscription { receiver, connection } =
            self.subscription.as_mut().expect("it has connected");
        let Some(delivery) = receiver.take()? else { return Ok(Read::Idle) };
        let (Client { factory, context, .. }, endpoint) = (&*self.client, &self.endpoint);
        let mut exchange = Box::new(Exchange::new(context.clone(), endpoint.consumer.pattern));
        let token = Token {
            connection: connection.clone(),
            tag: delivery.tag,
            id: delivery.message.as_ref().ok().and_then(|message| message.id.clone()),
            transaction: endpoint
                .is_transacted()
                .then(|| Transaction::begin(factory, &mut exchange)),
        };
        let filled = delivery.message.and_then(|jms| {
            binding::fill(&mut exchange.message, jms, factory.provider, endpoint.spring.key_format)
        });
        Ok(match filled {
            Ok(()) => Read::Message(Received { exchange, token }),
            Err(fault) => {
                self.warn("cannot be read", &fault);
                Read::Invalid(Received { exchange, token }, fault)
            }
        })
    }

    fn id(&self, token: &Token) -> Self::Id {
        token.id.clone()
    }

    async fn ack(&mut self, messages: &mut Vec<Received<Token>>, _: bool) -> Vec<Self::Id> {
        let mut failed = Vec::new();
        for message in messages.drain(..) {
            if let Err(fault) = self.commit(&message).await {
                self.warn("will come again", &fault);
                failed.push(message.token.id.clone());
                self.keep_for_retry(message.token);
            }
        }
        failed
    }

    async fn nack(&mut self, message: Received<Token>, _: Fault) -> Nacked {
        if self.endpoint.gives_up_failures() {
            message.token.settle(Outcome::Accepted);
            return Nacked::Disposed;
        }
        self.keep_for_retry(message.token);
        Nacked::AwaitsRetry
    }

    async fn retry(&mut self, id: Self::Id) {
        self.failed.remove(&id).into_iter().flatten().for_each(|it| it.settle(Outcome::Failed));
    }

    async fn give_back(&mut self, token: Token) {
        token.settle(Outcome::Released);
    }

    async fn close(self) {
        self.failed.into_values().flatten().for_each(|token| token.settle(Outcome::Failed));
        if let Some(Subscription { receiver, connection }) = self.subscription {
            drop(receiver);
            connection.close().await;
        }
    }
}
