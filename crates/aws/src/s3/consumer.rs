//! A bucket as an [`Input`]. Each poll takes one page of its keys, and an object is moved or
//! deleted only once its route has succeeded.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use arriero_core::endpoint::{ConsumerConfig, Inlet, Wiring};
use arriero_core::exchange::names::MESSAGE_TIMESTAMP;
use arriero_core::exchange::{Context, Exchange, Level, Name, Pattern};
use arriero_core::value::{Fault, Value};
use arriero_core::{class, difference};
use arriero_lang::Expression;
use arriero_runtime::driver::{Input, InputOptions, Nacked, OnStop, Read, Received, drive};
use ecow::EcoString;
use futures_util::future::join_all;
use jiff::fmt::rfc2822::DateTimeParser;

use super::headers::{self, KEY};
use super::options::Endpoint;
use super::store::{Fields, MAX_PAGE, Place, Query, Store};
use crate::faults::{has_status, illegal_argument};
use crate::polling::Polls;
use crate::sdk_object::Instant;

static BUCKET: Name = Name::known("CamelAwsS3BucketName");
static LAST_MODIFIED: Name = Name::known("CamelAwsS3LastModified");

const LOGGER: &str = "aws2-s3";
/// How many objects are deleted at once.
const MAX_ACK_GROUP: usize = 16;

impl ConsumerConfig for Endpoint {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let input = BucketInput {
            store: self.store(wiring)?,
            polls: Polls::new(&self.polls, wiring.context.clock),
            context: wiring.context.clone(),
            endpoint: self,
            poll: None,
            next_page: None,
            busy: HashSet::new(),
        };
        drive(input, inlet, wiring);
        Ok(())
    }
}

struct BucketInput {
    endpoint: Arc<Endpoint>,
    store: Arc<dyn Store>,
    context: Arc<Context>,
    polls: Polls,
    poll: Option<Poll>,
    next_page: Option<EcoString>,
    /// The keys that are being processed, or that have failed and wait for another try.
    busy: HashSet<EcoString>,
}

/// The poll in progress.
struct Poll {
    keys: VecDeque<EcoString>,
    size: usize,
    /// How many of them have become messages.
    messages: usize,
}

/// The version of an object that was read.
struct Taken {
    place: Place,
    etag: Option<EcoString>,
}

impl BucketInput {
    async fn list(&mut self) -> Result<Poll, Fault> {
        let Endpoint { bucket, options, consumer, .. } = &*self.endpoint;
        let mut keys = VecDeque::from_iter(consumer.only_key.clone());
        if keys.is_empty() {
            let limit = usize::try_from(consumer.max_per_poll).ok().filter(|&limit| limit > 0);
            // After a failure the listing starts again, in case the page was its cause.
            let after = self.next_page.take();
            let query = Query {
                bucket,
                prefix: options.prefix.as_deref(),
                delimiter: options.delimiter.as_deref(),
                limit: limit.map_or(MAX_PAGE, |limit| limit.min(MAX_PAGE)),
                after: after.as_deref(),
            };
            let page = self.store.list(&query).await?;
            self.next_page = page.next;
            keys.extend(page.objects.into_iter().map(|object| object.key));
        }
        keys.retain(|key| !self.busy.contains(key));
        Ok(Poll { size: keys.len(), keys, messages: 0 })
    }

    /// Downloads an object. One that cannot be had fails alone, unless the server is away.
    async fn take(&self, key: EcoString) -> Result<Read<Taken>, Fault> {
        let Endpoint { bucket, options, consumer, .. } = &*self.endpoint;
        let mut exchange = Box::new(Exchange::new(self.context.clone(), Pattern::InOnly));
        let download = async {
            let place = Place::new(bucket.clone(), key.clone())?;
            self.store.get(&place, &Fields::default(), !options.ignores_body).await
        };
        let download = download.await;
        let mut token = Taken { place: Place { bucket: bucket.clone(), key }, etag: None };
        let gone = class!("software.amazon.awssdk.services.s3.model.NoSuchKeyException");
        let away = class!("software.amazon.awssdk.core.exception.SdkClientException");
        let (fields, body) = match download {
            Ok(object) => object,
            Err(fault) if fault.class() == gone => return Ok(Read::Again),
            Err(fault) if fault.class() == away => return Err(fault),
            Err(fault) => {
                self.warn("read", &token.place, &fault);
                return Ok(Read::Invalid(Received { exchange, token }, fault));
            }
        };
        let content_type = fields.get("content-type").map(EcoString::to_lowercase);
        let is_folder = content_type.is_some_and(|it| it.starts_with("application/x-directory"));
        if is_folder && !consumer.includes_folders {
            return Ok(Read::Again);
        }
        token.etag = fields.get("etag").cloned();
        exchange.message.set_body(body);
        if !consumer.gives_bytes {
            exchange.message.make_body_a_stream();
        }
        describe(&token.place, &fields, &mut exchange);
        Ok(Read::Message(Received { exchange, token }))
    }

    /// Moves or deletes an object whose route has succeeded.
    async fn dispose_of(&self, taken: &Taken, exchange: &mut Exchange) -> Result<(), Fault> {
        let (Taken { place, etag }, options) = (taken, &self.endpoint.consumer);
        difference::AWS_INPUT_HEADER.announce_if(|| {
            let named = exchange.message.headers.get(&KEY).and_then(Value::to_text);
            (options.moves || options.deletes) && named.as_ref() != Some(&place.key)
        });
        if let Some(to) = self.destination(place, exchange)? {
            let mut conditions = Fields::default();
            conditions.set("x-amz-copy-source-if-match", etag.clone());
            self.store.copy(place, &to, &conditions).await?;
        }
        if options.deletes {
            match self.store.delete(place, etag.as_deref()).await {
                Err(fault) if has_status(&fault, 404) => {}
                other => other?,
            }
        }
        Ok(())
    }

    fn destination(&self, from: &Place, exchange: &mut Exchange) -> Result<Option<Place>, Fault> {
        let Endpoint { options, consumer, .. } = &*self.endpoint;
        let Some(bucket) = consumer.destination.as_ref().filter(|_| consumer.moves) else {
            return Ok(None);
        };
        let mut text = |part: &Option<Expression>| match part {
            Some(part) => part.text(exchange).map(Option::unwrap_or_default),
            None => Ok(EcoString::new()),
        };
        let key = text(&consumer.destination_prefix)? + &*from.key;
        let key = key + text(&consumer.destination_suffix)?;
        let prefix = options.prefix.as_deref().filter(|_| consumer.removes_prefix);
        let key = prefix.and_then(|prefix| key.strip_prefix(prefix)).unwrap_or(&key);
        let to = Place::new(bucket.value().clone(), key.into())?;
        if to == *from {
            return Err(illegal_argument("It would be moved onto itself, and then deleted"));
        }
        Ok(Some(to))
    }

    fn warn(&self, action: &str, place: &Place, fault: &Fault) {
        let line = format_args!("Cannot {action} {place}, so it is tried again later: {fault:#}");
        self.context.log(Level::Warn, LOGGER, line);
    }
}

fn describe(place: &Place, fields: &Fields, exchange: &mut Exchange) {
    exchange.properties.set(&KEY, place.key.clone());
    let headers = &mut exchange.message.headers;
    headers::describe(fields, headers);
    headers.set(&KEY, place.key.clone());
    headers.set(&BUCKET, place.bucket.clone());
    let parse = |text: &EcoString| DateTimeParser::new().parse_timestamp(text.as_str()).ok();
    if let Some(modified) = fields.get("last-modified").and_then(parse) {
        headers.set(&LAST_MODIFIED, Instant(modified));
        headers.set(&MESSAGE_TIMESTAMP, modified.as_millisecond());
    }
}

impl Input for BucketInput {
    type Token = Taken;
    type Id = EcoString;
    const IS_POLLED: bool = true;

    fn options(&self) -> InputOptions {
        let options = InputOptions::new(LOGGER, &self.endpoint.bucket);
        InputOptions { max_ack_group: MAX_ACK_GROUP, ..options }
    }

    async fn connect(&mut self) -> Result<(), Fault> {
        let Endpoint { bucket, options, consumer, .. } = &*self.endpoint;
        if options.creates_bucket {
            let destination = consumer.destination.as_deref().filter(|_| consumer.moves);
            for bucket in [bucket.as_str()].into_iter().chain(destination) {
                self.store.ensure_bucket(bucket).await?;
            }
        }
        Ok(())
    }

    async fn wait(&mut self) {
        self.polls.wait().await;
    }

    async fn read(&mut self) -> Result<Read<Taken>, Fault> {
        let Some(mut poll) = self.poll.take() else {
            if self.polls.is_over() {
                return Ok(Read::End);
            }
            self.poll = Some(self.list().await.inspect_err(|_| self.polls.end(0))?);
            return Ok(Read::Again);
        };
        let Some(key) = poll.keys.pop_front() else {
            self.polls.end(poll.messages);
            return Ok(Read::Idle);
        };
        let mut read = self.take(key).await?;
        if let Read::Message(message) = &mut read {
            message.exchange.place_in_batch(poll.size - poll.keys.len() - 1, poll.size);
            poll.messages += 1;
        }
        if let Read::Message(message) | Read::Invalid(message, _) = &read {
            self.busy.insert(message.token.place.key.clone());
        }
        self.poll = Some(poll);
        Ok(read)
    }

    fn on_stop(&self) -> OnStop {
        OnStop::CancelRead
    }

    fn id(&self, taken: &Taken) -> EcoString {
        taken.place.key.clone()
    }

    async fn ack(&mut self, messages: &mut Vec<Received<Taken>>, _: bool) -> Vec<EcoString> {
        let disposals = messages.iter_mut().map(|it| self.dispose_of(&it.token, &mut it.exchange));
        let outcomes = join_all(disposals).await;
        let mut failed = Vec::new();
        for (Received { token, .. }, outcome) in messages.drain(..).zip(outcomes) {
            match outcome {
                Ok(()) => {}
                Err(fault) if has_status(&fault, 412) => difference::S3_REPLACED.announce(),
                Err(fault) => {
                    self.warn("move or delete", &token.place, &fault);
                    failed.push(token.place.key);
                    continue;
                }
            }
            self.busy.remove(&token.place.key);
        }
        failed
    }

    async fn nack(&mut self, _: Received<Taken>, _: Fault) -> Nacked {
        Nacked::AwaitsRetry
    }

    async fn retry(&mut self, key: EcoString) {
        self.busy.remove(&key);
    }

    async fn give_back(&mut self, taken: Taken) {
        self.busy.remove(&taken.place.key);
    }

    async fn close(self) {}
}
