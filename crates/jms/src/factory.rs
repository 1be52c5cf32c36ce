//! The connection factories that projects declare. Each only says where the broker is and how to
//! log in, since all are reached over AMQP.

use std::sync::Arc;

use arriero_broker::{Address, TlsStores};
use arriero_core::options;
use arriero_core::options::{Bean, BeanClass, BeanRef, Secret, Settings};
use arriero_syntax::source::{Span, Text};
use ecow::EcoString;

use crate::broker_url;
use crate::options::{ActiveMqOptions, AmqpOptions};

const DEFAULT_ACTIVEMQ_URL: &str = "tcp://localhost:61616";

/// Whose Java client Camel would use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Provider {
    Artemis,
    Classic,
    Qpid,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Factory {
    pub provider: Provider,
    /// Where it was declared, which tells it from another factory for the same broker.
    pub declared_at: Span,
    /// At least one. Each is tried in turn.
    pub addresses: Vec<Address>,
    pub user: Option<EcoString>,
    pub password: Option<Secret>,
    pub client_id: Option<EcoString>,
    pub queue_prefix: EcoString,
    pub topic_prefix: EcoString,
}

impl Factory {
    /// A factory with no address and no login yet.
    pub(crate) fn new(provider: Provider, declared_at: Span) -> Factory {
        Factory {
            provider,
            declared_at,
            addresses: Vec::new(),
            user: None,
            password: None,
            client_id: None,
            queue_prefix: EcoString::new(),
            topic_prefix: EcoString::new(),
        }
    }

    /// That of `activemq` when nothing is set.
    pub(crate) fn local_activemq(settings: &Settings) -> Option<Factory> {
        broker_url::read(&Text::unplaced(DEFAULT_ACTIVEMQ_URL), Provider::Classic, settings)
    }

    /// The factory that a bean stands for.
    pub(crate) fn named(reference: &BeanRef, settings: &Settings) -> Option<Arc<Factory>> {
        settings.bean(reference, "a connection factory")
    }

    /// This factory, with whichever of these are given in place of its own.
    pub(crate) fn with_login(
        self,
        user: Option<EcoString>,
        password: Option<Secret>,
        client_id: Option<EcoString>,
    ) -> Factory {
        Factory {
            user: user.or(self.user),
            password: password.or(self.password),
            client_id: client_id.or(self.client_id),
            ..self
        }
    }

    /// Whether both come from one declaration, and so can share a transaction.
    pub(crate) fn is_same(&self, other: &Factory) -> bool {
        self.declared_at == other.declared_at && self.addresses == other.addresses
    }
}

options! {
    struct LoginOptions {
        /// The password.
        "password" => password: Option<Secret>,
        /// The name that the broker knows this client by.
        "clientID" => client_id: Option<EcoString>,
    }
}

options! {
    struct ArtemisOptions {
        /// The [broker's URL](brokers.md#the-brokers-url).
        "brokerURL" => url: Text = "tcp://localhost:61616",
        /// The user.
        "user" => user: Option<EcoString>,
    }
}

options! {
    struct ClassicOptions {
        /// The [broker's URL](brokers.md#the-brokers-url), with its port for AMQP.
        "brokerURL" => url: Text = "tcp://localhost:61616",
        /// The user.
        "userName" => user: Option<EcoString>,
    }
}

options! {
    struct QpidOptions {
        /// The [broker's URL](brokers.md#the-brokers-url).
        "remoteURI" => url: Text = "amqp://localhost:5672",
        /// The user.
        "username" => user: Option<EcoString>,
    }
}

fn load(
    provider: Provider,
    own: Option<(Text, Option<EcoString>)>,
    settings: &mut Settings,
) -> Option<Bean> {
    let LoginOptions { password, client_id } = LoginOptions::read(settings)?;
    let (url, user) = own?;
    Some(Arc::new(
        broker_url::read(&url, provider, settings)?.with_login(user, password, client_id),
    ))
}

pub(crate) static ARTEMIS: BeanClass = BeanClass {
    names: &[
        "org.apache.activemq.artemis.jms.client.ActiveMQJMSConnectionFactory",
        "org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory",
    ],
    help: "A connection factory for Artemis.",
    options: &[ArtemisOptions::OPTIONS, LoginOptions::OPTIONS],
    load: |settings| {
        load(
            Provider::Artemis,
            ArtemisOptions::read(settings).map(|it| (it.url, it.user)),
            settings,
        )
    },
};

pub(crate) static CLASSIC: BeanClass = BeanClass {
    names: &["org.apache.activemq.ActiveMQConnectionFactory"],
    help: "A connection factory for ActiveMQ Classic.",
    options: &[ClassicOptions::OPTIONS, LoginOptions::OPTIONS],
    load: |settings| {
        load(
            Provider::Classic,
            ClassicOptions::read(settings).map(|it| (it.url, it.user)),
            settings,
        )
    },
};

pub(crate) static QPID: BeanClass = BeanClass {
    names: &["org.apache.qpid.jms.JmsConnectionFactory"],
    help: "A connection factory for any broker of AMQP 1.0.",
    options: &[QpidOptions::OPTIONS, LoginOptions::OPTIONS],
    load: |settings| {
        load(Provider::Qpid, QpidOptions::read(settings).map(|it| (it.url, it.user)), settings)
    },
};

options! {
    struct PoolOptions {
        /// The factory that it stands for.
        "connectionFactory" => factory: BeanRef,
        /// Has no effect: producers share one connection, and each consumer has its own.
        "maxConnections" => _connections: u32 = "1",
        /// Has no effect: a connection has one session.
        "maxSessionsPerConnection" => _sessions: i32 = "500",
        /// Has no effect: connections stay open.
        "connectionIdleTimeout" => _idle_timeout: i32 = "30000",
    }
}

pub(crate) static POOL: BeanClass = BeanClass {
    names: &["org.messaginghub.pooled.jms.JmsPoolConnectionFactory"],
    help: "Another name for a connection factory, whose connections are always kept.",
    options: &[PoolOptions::OPTIONS],
    load: |settings| Some(Factory::named(&PoolOptions::read(settings)?.factory, settings)?),
};

options! {
    struct CacheOptions {
        /// The factory that it stands for.
        "targetConnectionFactory" => factory: BeanRef,
        /// Has no effect: a connection has one session.
        "sessionCacheSize" => _sessions: u32 = "1",
    }
}

pub(crate) static CACHE: BeanClass = BeanClass {
    names: &["org.springframework.jms.connection.CachingConnectionFactory"],
    help: "Another name for a connection factory, whose connections are always kept.",
    options: &[CacheOptions::OPTIONS],
    load: |settings| Some(Factory::named(&CacheOptions::read(settings)?.factory, settings)?),
};

impl ActiveMqOptions {
    /// The component's own factory, if these options make one.
    pub(crate) fn factory(self, settings: &Settings) -> Option<Option<Factory>> {
        let Some(url) = &self.url else { return Some(None) };
        broker_url::read(url, Provider::Classic, settings).map(Some)
    }
}

impl AmqpOptions {
    /// The component's own factory, if these options make one.
    pub(crate) fn factory(self, settings: &Settings) -> Option<Option<Factory>> {
        let trust = (&self.trust_store, &self.trust_store_password);
        let key = (&self.key_store, &self.key_store_password);
        let stores = TlsStores::load(trust, key, settings.loader)?;
        let mut factory = match &self.url {
            Some(url) => broker_url::read(url, Provider::Qpid, settings)?,
            None if self.host.is_none() && self.port.is_none() && !self.is_secure => {
                return Some(None);
            }
            None => {
                let host = self.host.unwrap_or_else(|| Text::unplaced("localhost"));
                let tls = self.is_secure.then(Arc::default);
                let address = Address::parse(&host, self.port.unwrap_or(5672), tls);
                let addresses = vec![settings.loader.report.ok(address)?];
                Factory { addresses, ..Factory::new(Provider::Qpid, settings.owner.span()) }
            }
        };
        if self.trust_store.is_some() || self.key_store.is_some() {
            for address in &mut factory.addresses {
                address.tls = Some(stores.clone());
            }
        }
        if self.has_topic_prefix {
            factory.topic_prefix = "topic://".into();
        }
        Some(Some(factory))
    }
}
