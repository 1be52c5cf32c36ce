//! The options of an endpoint. Both ends take all of them, since routes often repeat one URI.

use arriero_core::options::{EndpointDefaults, OptionTables, Settings, Uri};
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use crate::account::{Account, AccountOptions, is_name, region_name, server_url};
use crate::polling::PollOptions;

pub(super) const OPTIONS: OptionTables = &[
    AccountOptions::OPTIONS,
    QueueOptions::OPTIONS,
    ProducerOptions::OPTIONS,
    ConsumerOptions::OPTIONS,
    PollOptions::OPTIONS,
];

choices! {
    /// What a producer does instead of sending.
    pub enum Operation {
        DeleteMessage = "deleteMessage",
    }
}

choices! {
    /// The group of a message in a FIFO queue.
    pub enum GroupId {
        Constant = "useConstant",
        ExchangeId = "useExchangeId",
        Property = "usePropertyValue",
    }
}

choices! {
    /// How a FIFO queue tells that it has a message already.
    pub enum DeduplicationId {
        ExchangeId = "useExchangeId",
        Content = "useContentBasedDeduplication",
    }
}

choices! {
    /// What to do about the headers that do not fit in a message.
    pub enum TooManyHeaders {
        Warn = "WARN",
        WarnOnce = "WARN_ONCE",
        Ignore = "IGNORE",
        Fail = "FAIL",
    }
}

choices! {
    /// The start of a URL.
    pub enum Protocol {
        Http = "http",
        Https = "https",
    }
}

options! {
    /// The options of producers and consumers alike.
    pub struct QueueOptions {
        /// Whether a missing queue is created.
        "autoCreateQueue" => creates_queue: bool = "false",
        /// The queue's URL. Without it, the server is asked.
        "queueUrl" => url: Option<EcoString>,
        /// The account that has the queue, if it is not that of the key.
        "queueOwnerAWSAccountId" => owner: Option<EcoString>,
        /// The server, if it is not Amazon's and `overrideEndpoint` is off.
        "amazonAWSHost" => host: Text = "amazonaws.com",
        /// How that server is spoken to.
        "protocol" => protocol: Protocol = "https",
    }
}

options! {
    /// The options of a producer.
    pub struct ProducerOptions {
        /// What to do, unless the header `CamelAwsSqsOperation` says. The default is to send the body.
        "operation" => operation: Option<Operation>,
        /// How long a message stays hidden at first, unless the header `CamelAwsSqsDelaySeconds` says.
        "delaySeconds" => delay: Option<i32>,
        /// The group of each message in a `.fifo` queue. `usePropertyValue` reads `CamelAwsMessageGroupId`.
        "messageGroupIdStrategy" => group: Option<GroupId>,
        /// How a `.fifo` queue tells that it has a message already.
        "messageDeduplicationIdStrategy" => deduplication: DeduplicationId = "useExchangeId",
        /// What to do when there are more than the ten headers that a message can have.
        "messageHeaderExceededLimit" => too_many_headers: TooManyHeaders = "WARN",
    }
}

options! {
    /// The options of a consumer.
    pub struct ConsumerOptions {
        /// The most messages that one poll takes; 0 means one.
        "maxMessagesPerPoll" => max_per_poll: i32 = "0",
        /// How long a poll waits for a message, up to 20 seconds. The default is the queue's.
        "waitTimeSeconds" => wait: Option<u32>,
        /// How many seconds a message that was read stays hidden. The default is the queue's.
        "visibilityTimeout" => visibility: Option<u32>,
        /// Whether a message stays hidden for as long as its route runs. By default it does.
        "extendMessageVisibility" => extends_visibility: Option<bool>,
        /// Whether a processed message is deleted.
        "deleteAfterRead" => deletes: bool = "true",
        /// Whether it is deleted all the same if the route sets the property `CamelAwsSqsDeleteFiltered`.
        "deleteIfFiltered" => deletes_if_filtered: bool = "true",
        /// How many consumers poll at once.
        "concurrentConsumers" => consumers: u16 = "1",
        /// The server's attributes that become headers, between commas, or `All`.
        "attributeNames" => system_attributes: Option<EcoString>,
        /// The sender's attributes that become headers, between commas, or `All`.
        "messageAttributeNames" => attributes: Option<EcoString>,
    }
}

/// A loaded `aws2-sqs:…`.
#[derive(Debug)]
pub(super) struct Endpoint {
    pub name: EcoString,
    pub account: Account,
    pub options: QueueOptions,
    pub producer: ProducerOptions,
    pub consumer: ConsumerOptions,
    pub polls: PollOptions,
}

type Tables = (AccountOptions, QueueOptions, ProducerOptions, ConsumerOptions, PollOptions);

pub(super) fn read_tables(settings: &mut Settings) -> Option<Tables> {
    let account = AccountOptions::read(settings);
    let queue = QueueOptions::read(settings);
    let producer = ProducerOptions::read(settings);
    let consumer = ConsumerOptions::read(settings);
    let polls = PollOptions::read(settings);
    Some((account?, queue?, producer?, consumer?, polls?))
}

impl Endpoint {
    pub(super) fn load(uri: &Uri, settings: &mut Settings) -> Option<Endpoint> {
        let loader = settings.loader;
        let defaults = loader.config.beans.find::<EndpointDefaults>("aws2-sqs").unwrap_or_default();
        defaults.apply("aws2-sqs", settings).read(|settings| {
            let (account, mut options, producer, consumer, polls) = read_tables(settings)?;
            let mut account = Account::check(account, settings)?;
            let mut name = &*uri.path;
            if let ["arn", _, "sqs", region, owner, queue] = Vec::from_iter(name.split(':'))[..] {
                account
                    .region
                    .get_or_insert(loader.report.ok(region_name(&uri.path.part(region)))?);
                options.owner.get_or_insert(owner.into());
                name = queue;
            }
            if !is_name(name) {
                let message = "this is not the name or the ARN of a queue";
                let error = Diagnostic::error(Problem::EndpointUri, uri.span(), message);
                return loader.report.refuse(error.help("write one such as `aws2-sqs:orders`"));
            }
            if account.endpoint.is_none() && &options.host != "amazonaws.com" {
                let url = format!("{}://{}", options.protocol, options.host);
                account.endpoint = Some(loader.report.ok(server_url(&url, &options.host))?);
            }
            if consumer.extends_visibility == Some(true) && consumer.visibility.is_none() {
                return settings.missing("visibilityTimeout");
            }
            Some(Endpoint { name: name.into(), account, options, producer, consumer, polls })
        })
    }

    /// Checks what only a producer needs.
    pub(super) fn for_sending(self, settings: &Settings) -> Option<Endpoint> {
        if self.is_fifo() && self.producer.group.is_none() {
            return settings.missing("messageGroupIdStrategy");
        }
        Some(self)
    }

    pub(super) fn is_fifo(&self) -> bool {
        self.name.ends_with(".fifo")
    }
}
