//! Loads an endpoint of any of the four components.

use std::sync::Arc;

use arriero_core::options::{Bean, EndpointDefaults, OptionTables, Settings, Uri};
use arriero_syntax::source::{Diagnostic, Problem};

use crate::connection::Source;
use crate::destination::Destination;
use crate::factory::{self, Factory};
use crate::options::{
    Acknowledgement, ConnectionOptions, ConsumerOptions, ProducerOptions, ReplyQueue, SjmsOptions,
    SpringOptions,
};
use crate::transaction;

/// What a component gives to its endpoints.
#[derive(Default)]
pub(crate) struct ComponentOptions {
    /// The factory that its own options make, such as `brokerURL`.
    factory: Option<Factory>,
    defaults: EndpointDefaults,
}

impl ComponentOptions {
    pub(crate) fn load(
        factory: Option<Factory>,
        tables: OptionTables,
        settings: &mut Settings,
    ) -> Option<Bean> {
        let defaults = EndpointDefaults::load(settings, tables, |it| read_tables(it, true))?;
        Some(Arc::new(ComponentOptions { factory, defaults }))
    }
}

/// A loaded endpoint, with its component's options filled in.
#[derive(Debug)]
pub(crate) struct Endpoint {
    /// Whether it is any but `sjms`.
    pub is_spring: bool,
    /// As in Camel, a producer loads without one. A stub may stand in for it.
    pub factory: Option<Arc<Factory>>,
    pub destination: Destination,
    pub producer: ProducerOptions,
    pub consumer: ConsumerOptions,
    /// For `sjms`, the defaults with its own two options among them.
    pub spring: SpringOptions,
}

type Tables = (ConnectionOptions, ProducerOptions, ConsumerOptions, SpringOptions);

fn read_tables(settings: &mut Settings, is_spring: bool) -> Option<Tables> {
    let connection = ConnectionOptions::read(settings);
    let producer = ProducerOptions::read(settings);
    let consumer = ConsumerOptions::read(settings);
    let spring = if is_spring {
        SpringOptions::read(settings)?
    } else {
        let SjmsOptions { selector, acknowledgement } = SjmsOptions::read(settings)?;
        let mut nothing = Settings::of_options(settings.loader, &settings.owner, None, Vec::new());
        SpringOptions { selector, acknowledgement, ..SpringOptions::read(&mut nothing)? }
    };
    Some((connection?, producer?, consumer?, spring))
}

impl Endpoint {
    pub(crate) fn for_producer(uri: &Uri, settings: &mut Settings) -> Option<Arc<Endpoint>> {
        let endpoint = Endpoint::load(uri, settings, false)?;
        let ProducerOptions { priority, reply_to, reply_queue, .. } = &endpoint.producer;
        let mistake = match (reply_to, reply_queue) {
            _ if *priority > Some(9) => "`priority` must be from 0 to 9",
            (Some(_), Some(ReplyQueue::Temporary)) => {
                "`replyToType=Temporary` cannot have a `replyTo`"
            }
            _ => return Some(Arc::new(endpoint)),
        };
        settings.refuse(Problem::InvalidValue, uri.span(), mistake)
    }

    pub(crate) fn for_consumer(uri: &Uri, settings: &mut Settings) -> Option<Arc<Endpoint>> {
        let endpoint = Endpoint::load(uri, settings, true)?;
        let source = endpoint.source();
        let has_client_id = endpoint.factory.as_ref().is_some_and(|it| it.client_id.is_some());
        let is_exclusive = source.is_durable && !source.is_shared;
        let mistake = if endpoint.consumer.consumers == 0 {
            "`concurrentConsumers` must be at least 1"
        } else if (source.is_durable || source.is_shared) && source.subscription.is_none() {
            "a durable or shared subscription needs a `subscriptionName`"
        } else if is_exclusive && !has_client_id {
            "a durable subscription needs a `clientId`, unless it is shared"
        } else if is_exclusive && endpoint.consumer_count() > 1 {
            "a durable subscription has one consumer, unless it is shared"
        } else {
            return Some(Arc::new(endpoint));
        };
        settings.refuse(Problem::InvalidValue, uri.span(), mistake)
    }

    fn load(uri: &Uri, settings: &mut Settings, needs_factory: bool) -> Option<Endpoint> {
        let scheme: &str = &uri.scheme;
        let component = settings.loader.config.beans.find::<ComponentOptions>(scheme);
        let component = component.unwrap_or_default();
        component.defaults.apply(scheme, settings).read(|settings| {
            let is_spring = scheme != "sjms";
            let (connection, producer, consumer, spring) = read_tables(settings, is_spring)?;
            if let Some(manager) = &spring.manager {
                transaction::check_manager(manager, settings)?;
            }
            let destination = read_destination(uri, settings)?;
            let factory = match (&connection.factory, &component.factory) {
                (Some(reference), _) => Some((*Factory::named(reference, settings)?).clone()),
                (None, Some(own)) => Some(own.clone()),
                (None, None) => default_factory(scheme, needs_factory, settings)?,
            };
            let (user, password) = (spring.user.clone(), spring.password.clone());
            let factory =
                factory.map(|it| it.with_login(user, password, connection.client_id).into());
            Some(Endpoint { is_spring, factory, destination, producer, consumer, spring })
        })
    }

    /// What its consumer reads. A queue has no subscriptions.
    pub(crate) fn source(&self) -> Source {
        let Endpoint { consumer, spring, destination, .. } = self;
        let selector = spring.selector.clone().filter(|selector| !selector.trim().is_empty());
        let mut source = Source { selector, ..Source::all_of(destination.clone()) };
        if destination.is_topic() {
            source.is_durable = spring.is_durable || consumer.durable_subscription.is_some();
            source.is_shared = spring.is_shared;
            let name = consumer.durable_subscription.clone().or(spring.subscription.clone());
            source.subscription = name.filter(|_| source.is_durable || source.is_shared);
        }
        source
    }

    pub(crate) fn consumer_count(&self) -> u16 {
        self.consumer.consumers.max(self.spring.max_consumers)
    }

    pub(crate) fn is_transacted(&self) -> bool {
        self.consumer.is_transacted
            || self.spring.manager.is_some()
            || self.spring.acknowledgement == Some(Acknowledgement::Transacted)
    }

    /// Whether a message whose exchange fails is acknowledged all the same.
    pub(crate) fn gives_up_failures(&self) -> bool {
        let mode = self.spring.acknowledgement;
        !self.is_transacted()
            && matches!(mode, Some(Acknowledgement::Auto | Acknowledgement::DupsOk))
    }
}

fn read_destination(uri: &Uri, settings: &Settings) -> Option<Destination> {
    if ["temp-queue:", "temp-topic:", "temp:"].iter().any(|kind| uri.path.starts_with(kind)) {
        let error = Diagnostic::unsupported(uri.path.span(), "a temporary destination");
        return settings.loader.report.refuse(error);
    }
    let destination = Destination::parse(&uri.path);
    if destination.name.is_empty() {
        let message = format!("`{0}` needs a queue or a topic, as in `{0}:orders`", uri.scheme);
        return settings.refuse(Problem::EndpointUri, uri.span(), message);
    }
    Some(destination)
}

/// The only factory that is declared, or else the component's own default.
fn default_factory(scheme: &str, is_needed: bool, settings: &Settings) -> Option<Option<Factory>> {
    let config = settings.loader.config;
    let is_needed = is_needed && !config.tolerance.stubbed.iter().any(|it| it == scheme);
    let beans = &config.beans;
    match beans.all::<Factory>().count() {
        0 if beans.has_broken() => None,
        0 if scheme == "activemq" => Factory::local_activemq(settings).map(Some),
        0 if is_needed => settings.missing("connectionFactory"),
        0 => Some(None),
        _ => {
            let class = factory::QPID.names[0];
            let only = settings.only_bean::<Factory>(
                "connection factory",
                class,
                "one in `connectionFactory`",
            );
            Some(Some((*only?.1).clone()))
        }
    }
}
