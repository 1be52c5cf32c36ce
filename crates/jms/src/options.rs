//! The options of the endpoints and the components.

use arriero_core::exchange::Pattern;
use arriero_core::options::{BeanRef, Millis, Secret};
use arriero_core::{choices, options};
use arriero_syntax::source::Text;
use ecow::EcoString;

options! {
    pub struct ConnectionOptions {
        /// The bean that says where the broker is. By default, the only one that is declared.
        "connectionFactory" => factory: Option<BeanRef>,
        /// The name that the broker knows this client by, which a durable subscription needs.
        "clientId" => client_id: Option<EcoString>,
        /// Has no effect: a producer always connects at its first send.
        "lazyStartProducer" => _is_lazy: bool = "false",
        /// Has no effect: the pause before a new connection grows from 250 ms to 8 seconds.
        "recoveryInterval" => _recovery_interval: Millis = "5000",
    }
}

options! {
    pub struct ProducerOptions {
        /// The kind of message to send; by default, the one that suits the body.
        "jmsMessageType" => message_type: Option<MessageType>,
        /// Whether a message with no body may be sent.
        "allowNullBody" => allows_null_body: bool = "true",
        /// Whether the broker keeps the message through a restart; by default it does.
        "deliveryPersistent" => is_persistent: Option<bool>,
        /// The same as a number: 2 is persistent, and 1 is not.
        "deliveryMode" => delivery_mode: Option<DeliveryMode>,
        /// From 0 to 9; by default, 4.
        "priority" => priority: Option<u16>,
        /// The milliseconds after which the message expires. A request has its `requestTimeout`.
        "timeToLive" => time_to_live: Option<i64>,
        /// Whether messages never expire, not even requests.
        "disableTimeToLive" => disables_time_to_live: bool = "false",
        /// Whether the options for persistence, priority and expiry count. By default they do.
        "explicitQosEnabled" => is_qos_enabled: Option<bool>,
        /// Whether the headers `JMSDeliveryMode`, `JMSPriority` and `JMSExpiration` are kept.
        "preserveMessageQos" => preserves_qos: bool = "false",
        /// The queue of replies. By default a producer has a temporary one, and a consumer answers to `JMSReplyTo`.
        "replyTo" => reply_to: Option<EcoString>,
        /// Whether others read `replyTo` too, so that each reply must be picked by a selector. By default they do.
        "replyToType" => reply_queue: Option<ReplyQueue>,
        /// The `JMSReplyTo` to send, where replies reach `replyTo` by way of another queue.
        "replyToOverride" => reply_to_override: Option<EcoString>,
        /// Whether a producer never waits for a reply, and a consumer never sends one.
        "disableReplyTo" => disables_replies: bool = "false",
        /// How long a request waits for its reply.
        "requestTimeout" => request_timeout: Millis = "20000",
        /// Has no effect: one task hands each reply to its exchange.
        "replyToConcurrentConsumers" => _reply_consumers: u16 = "1",
        /// Has no effect: no thread waits for a reply.
        "synchronous" => _is_synchronous: bool = "false",
    }
}

options! {
    pub struct ConsumerOptions {
        /// How many messages are processed at once, each on its own connection.
        "concurrentConsumers" => consumers: u16 = "1",
        /// Whether the next message may start once this one is in `threads` or awaits a redelivery.
        "asyncConsumer" => is_async: bool = "false",
        /// Whether what the route sends through the same factory is committed with the message's acknowledgement.
        "transacted" => is_transacted: bool = "false",
        /// The name of a subscription to a topic that collects messages while the consumer is away.
        "durableSubscriptionName" => durable_subscription: Option<EcoString>,
        /// Whether nothing starts unless the broker can be reached.
        "testConnectionOnStartup" => tests_connection: bool = "false",
        /// Whether the consumer's replies are persistent.
        "replyToDeliveryPersistent" => are_replies_persistent: bool = "true",
        /// Whether a reply may go to the destination that its request came from.
        "replyToSameDestinationAllowed" => replies_to_itself: bool = "false",
        /// The exchange pattern of messages that ask for no reply.
        "exchangePattern" => pattern: Pattern = "InOnly",
    }
}

options! {
    pub struct SpringOptions {
        /// The user, in place of the factory's.
        "username" => user: Option<EcoString>,
        /// The password, in place of the factory's.
        "password" => password: Option<Secret>,
        /// A condition on the headers, in JMS's SQL. Only messages that meet it are read.
        "selector" => selector: Option<EcoString>,
        /// With `AUTO_ACKNOWLEDGE` or `DUPS_OK_ACKNOWLEDGE`, a failed message is given up. By default it comes again.
        "acknowledgementModeName" => acknowledgement: Option<Acknowledgement>,
        /// If it is over `concurrentConsumers`, this many run from the start.
        "maxConcurrentConsumers" => max_consumers: u16 = "0",
        /// The name of a durable or a shared subscription to a topic.
        "subscriptionName" => subscription: Option<EcoString>,
        /// Whether `subscriptionName` collects messages while no consumer is there.
        "subscriptionDurable" => is_durable: bool = "false",
        /// Whether several consumers share the messages of the subscription.
        "subscriptionShared" => is_shared: bool = "false",
        /// The milliseconds for which the broker holds a message back.
        "deliveryDelay" => delivery_delay: i64 = "-1",
        /// Whether the header `JMSMessageID` gets the id of the message that was sent.
        "includeSentJMSMessageID" => includes_sent_id: bool = "false",
        /// Whether a reply is matched by its request's `JMSMessageID`.
        "useMessageIDAsCorrelationID" => correlates_by_id: bool = "false",
        /// With `default`, `.` and `-` in a header's name travel as `_DOT_` and `_HYPHEN_`.
        "jmsKeyFormatStrategy" => key_format: KeyFormat = "default",
        /// A `JmsTransactionManager`. Naming one is the same as `transacted=true`.
        "transactionManager" => manager: Option<BeanRef>,
        /// Has no effect: a transacted consumer needs no manager.
        "lazyCreateTransactionManager" => _creates_manager: bool = "true",
        /// Has no effect: connections and consumers are always kept.
        "cacheLevelName" => _cache_level: CacheLevel = "CACHE_AUTO",
        /// Has no effect: a consumer is woken when a message arrives.
        "receiveTimeout" => _receive_timeout: Millis = "1000",
        /// Has no effect: a consumer is woken when a message arrives.
        "maxMessagesPerTask" => _messages_per_task: i32 = "-1",
        /// Has no effect: a request ends when its time is up.
        "requestTimeoutCheckerInterval" => _checker_interval: Millis = "1000",
    }
}

options! {
    pub struct SjmsOptions {
        /// A condition on the headers, in JMS's SQL. Only messages that meet it are read.
        "messageSelector" => selector: Option<EcoString>,
        /// With `AUTO_ACKNOWLEDGE` or `DUPS_OK_ACKNOWLEDGE`, a failed message is given up. By default it comes again.
        "acknowledgementMode" => acknowledgement: Option<Acknowledgement>,
    }
}

options! {
    pub struct ActiveMqOptions {
        /// The broker's port for AMQP; by default, `tcp://localhost:61616`.
        "brokerURL" => url: Option<Text>,
        /// Has no effect: producers always share one connection.
        "usePooledConnection" => _is_pooled: bool = "true",
        /// Has no effect: producers always share one connection.
        "useSingleConnection" => _is_single: bool = "false",
    }
}

options! {
    pub struct AmqpOptions {
        /// The broker's URL, in place of `host`, `port` and `useSsl`.
        "brokerUrl" => url: Option<Text>,
        /// The broker's host; by default, `localhost`.
        "host" => host: Option<Text>,
        /// The broker's port; by default, 5672.
        "port" => port: Option<u16>,
        /// Whether the connection has TLS.
        "useSsl" => is_secure: bool = "false",
        /// Whether `topic://` goes before the name of a topic.
        "useTopicPrefix" => has_topic_prefix: bool = "true",
        /// A PKCS #12 or JKS file with the certificates to trust; by default, the system's.
        "trustStoreLocation" => trust_store: Option<Text>,
        /// The password of the trust store.
        "trustStorePassword" => trust_store_password: Option<Secret>,
        /// Has no effect: a store's content tells its type.
        "trustStoreType" => _trust_store_type: Option<Text>,
        /// A PKCS #12 or JKS file with the client's key and certificate.
        "keyStoreLocation" => key_store: Option<Text>,
        /// The password of the key store.
        "keyStorePassword" => key_store_password: Option<Secret>,
        /// Has no effect: a store's content tells its type.
        "keyStoreType" => _key_store_type: Option<Text>,
    }
}

choices! {
    pub enum MessageType { Text = "Text", Bytes = "Bytes", Map = "Map" }
}

choices! {
    pub enum DeliveryMode { NonPersistent = "1", Persistent = "2" }
}

choices! {
    pub enum ReplyQueue { Temporary = "Temporary", Shared = "Shared", Exclusive = "Exclusive" }
}

choices! {
    pub enum KeyFormat { Default = "default", Passthrough = "passthrough" }
}

choices! {
    pub enum Acknowledgement {
        Transacted = "SESSION_TRANSACTED",
        Client = "CLIENT_ACKNOWLEDGE",
        Auto = "AUTO_ACKNOWLEDGE",
        DupsOk = "DUPS_OK_ACKNOWLEDGE",
    }
}

choices! {
    pub enum CacheLevel {
        Auto = "CACHE_AUTO",
        Connection = "CACHE_CONNECTION",
        Consumer = "CACHE_CONSUMER",
        None = "CACHE_NONE",
        Session = "CACHE_SESSION",
    }
}
