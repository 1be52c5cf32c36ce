//! `seda`: an in-memory queue between routes.

mod multiple;
mod poll;
mod waiting;

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};

use arriero_core::difference;
use arriero_core::endpoint::{
    AS_WRITTEN, BoxFuture, Busy, Component, ConsumerConfig, Delivery, Detaching, Inlet, Lifecycle,
    Link, Producer, ProducerConfig, Side, Traits, Wiring, until_detached,
};
use arriero_core::exchange::{CompletionHooks, Exchange, Level, Pattern, Progress, UnitOfWork};
use arriero_core::options::{Millis, Settings, Uri};
use arriero_core::value::Fault;
use arriero_core::{choices, fault, options};
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc, oneshot};
use waiting::WaitingSenders;

use crate::BeforeBackgroundWork;

const DEFAULT_SIZE: usize = 1000;

pub static COMPONENT: Component = Component {
    schemes: &["seda"],
    help: "An in-memory queue. A shutdown drains it.",
    producer: Some(Side {
        options: &[SedaOptions::OPTIONS],
        load: |uri, settings| Some(load(uri, settings)?),
    }),
    consumer: Some(Side {
        options: &[SedaOptions::OPTIONS],
        load: |uri, settings| Some(load(uri, settings)?),
    }),
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        link: Some(Link::Queue),
        runs_code: true,
        is_never_stubbed: true,
        has_one_consumer: true,
        ..Traits::LOCAL
    },
};

options! {
    /// Both ends take every option, since routes often repeat one URI.
    struct SedaOptions {
        /// How many messages the queue holds; 1000 unless some endpoint says.
        "size" => size: Option<u32>,
        /// How many messages the consuming route works on at once.
        "concurrentConsumers" => consumers: u16 = "1",
        /// Whether every route that reads the queue gets a copy of each message. A sender that waits
        /// gets its own message back.
        "multipleConsumers" => has_many_readers: bool = "false",
        /// Whether a failure that the route leaves, and no sender waits for, goes to its error
        /// handling once more.
        "bridgeErrorHandler" => bridges_failures: bool = "false",
        /// Has no effect: a consumer is woken, and never polls.
        "pollTimeout" => _poll_timeout: Millis = "1000",
        /// Whether the sender waits for the route to end, and takes its result.
        "waitForTaskToComplete" => wait: Wait = "IfReplyExpected",
        /// The exchange pattern of the messages sent; by default each keeps its own.
        "exchangePattern" => pattern: Option<Pattern>,
        /// How long a sender waits for the route to end; zero or less means no limit.
        "timeout" => timeout: Millis = "30000",
        /// Whether a sender waits for room in a full queue, instead of failing. By default it
        /// waits unless a caller, such as an HTTP client, can be told. In Camel the default is `false`.
        "blockWhenFull" => blocks: Option<bool>,
        /// How long a sender waits for room in a full queue; zero means no limit.
        "offerTimeout" => offer_timeout: Millis = "0",
        /// Whether a message for a full queue is dropped.
        "discardWhenFull" => discards_when_full: bool = "false",
        /// Whether sending to a queue that no route reads fails. In Camel the default is `false`.
        "failIfNoConsumers" => fails_unread: bool = "true",
        /// Whether a message for a queue that no route reads is dropped.
        "discardIfNoConsumers" => discards_unread: bool = "false",
    }
}

choices! {
    enum Wait {
        Never = "Never",
        IfReplyExpected = "IfReplyExpected",
        Always = "Always",
    }
}

#[derive(Debug)]
struct Seda {
    name: EcoString,
    /// Whether `failIfNoConsumers` is written. Its default is another in Camel.
    says_if_unread_fails: bool,
    options: SedaOptions,
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<Seda>> {
    Some(Arc::new(Seda {
        name: uri.path.value().clone(),
        says_if_unread_fails: settings.has("failIfNoConsumers"),
        options: SedaOptions::read(settings)?,
    }))
}

#[derive(Default)]
struct Queues {
    by_name: Mutex<HashMap<EcoString, Arc<Queue>>>,
    /// How many queues have been created.
    count: AtomicU32,
}

struct Queue {
    /// Identifies the queue. The first is 1.
    number: u32,
    sender: mpsc::UnboundedSender<Queued>,
    receiver: tokio::sync::Mutex<mpsc::UnboundedReceiver<Queued>>,
    /// The bound is kept apart from the channel, since any endpoint may be the one that sets it.
    room: Semaphore,
    size: OnceLock<usize>,
    /// How many messages are in it beyond its size, because their senders could not wait.
    excess: AtomicUsize,
    is_read: AtomicBool,
    /// Whether some step polls it. A shutdown does not wait for that to happen.
    is_polled: AtomicBool,
}

struct Queued {
    /// `None` once it has been taken.
    exchange: Option<Box<Exchange>>,
    reply: Option<oneshot::Sender<Box<Exchange>>>,
    place: Place,
    _busy: Option<Busy>,
}

#[derive(Clone, Copy)]
enum Place {
    WithinSize,
    Excess,
}

impl Queue {
    async fn receive(&self) -> Option<Queued> {
        let queued = self.receiver.lock().await.recv().await?;
        match queued.place {
            Place::WithinSize => self.room.add_permits(1),
            Place::Excess => _ = self.excess.fetch_sub(1, Relaxed),
        }
        Some(queued)
    }
}

impl Drop for Queued {
    fn drop(&mut self) {
        if let Some(exchange) = &self.exchange {
            let line = format_args!("Cut off exchange {}, which was still queued", exchange.id());
            exchange.log(Level::Error, "shutdown", line);
            if let Some(ack) = &exchange.work.ack {
                ack.give_back();
            }
        }
    }
}

impl Seda {
    fn queue(&self, wiring: &Wiring) -> Result<Arc<Queue>, Fault> {
        let all = wiring.shared::<Queues>();
        let mut queues = all.by_name.lock();
        if !queues.contains_key(&self.name) {
            // A `toD` can name queues without end. Those that it has forgotten go, unless they hold messages.
            let is_empty = |queue: &Queue| queue.receiver.try_lock().is_ok_and(|it| it.is_empty());
            queues.retain(|_, queue| Arc::strong_count(queue) > 1 || !is_empty(queue));
        }
        let queue = queues.entry(self.name.clone()).or_insert_with(|| {
            let (sender, receiver) = mpsc::unbounded_channel();
            Arc::new(Queue {
                number: all.count.fetch_add(1, Relaxed).wrapping_add(1),
                sender,
                receiver: receiver.into(),
                room: Semaphore::new(DEFAULT_SIZE),
                size: OnceLock::new(),
                excess: 0.into(),
                is_read: false.into(),
                is_polled: false.into(),
            })
        });
        if let Some(size) = self.options.size.map(|size| size as usize) {
            let first = *queue.size.get_or_init(|| {
                queue.room.add_permits(size.saturating_sub(DEFAULT_SIZE));
                queue.room.forget_permits(DEFAULT_SIZE.saturating_sub(size));
                size
            });
            if first != size {
                return Err(fault!(
                    "java.lang.IllegalArgumentException",
                    "seda:{} is given two sizes, {first} and {size}: keep one",
                    self.name
                ));
            }
        }
        Ok(queue.clone())
    }
}

impl ConsumerConfig for Seda {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let queue = self.queue(wiring)?;
        queue.is_read.store(true, Relaxed);
        let inlet = inlet.bridging(self.options.bridges_failures);
        if self.options.has_many_readers {
            multiple::subscribe(&queue, inlet, self.options.consumers, wiring);
            return Ok(());
        }
        let detaches = wiring.find::<Detaching>().is_some();
        for _ in 0..self.options.consumers {
            wiring.lifecycle.spawn(consume(queue.clone(), inlet.clone(), detaches, wiring.find()));
        }
        Ok(())
    }

    fn polled(self: Arc<Self>, timeout: Millis) -> Result<Arc<dyn ProducerConfig>, &'static str> {
        Ok(Arc::new(poll::Polled(self, timeout)))
    }
}

async fn consume(
    queue: Arc<Queue>,
    inlet: Inlet,
    detaches: bool,
    hook: Option<Arc<BeforeBackgroundWork>>,
) {
    loop {
        let Some(mut queued) = queue.receive().await else { return };
        if let Some(hook) = &hook {
            hook.0().await;
        }
        if detaches {
            let own = inlet.clone();
            until_detached(&inlet.lifecycle, async move { queued.process(&own).await }).await;
        } else {
            queued.process(&inlet).await;
        }
    }
}

impl Queued {
    /// The exchange, unless its sender has timed out and was told that it failed.
    fn take_wanted(&mut self) -> Option<Box<Exchange>> {
        let is_wanted = !self.reply.as_ref().is_some_and(oneshot::Sender::is_closed);
        self.exchange.take().filter(|_| is_wanted)
    }

    async fn process(&mut self, inlet: &Inlet) {
        let Some(mut exchange) = self.take_wanted() else { return };
        match self.reply.take() {
            Some(reply) => {
                inlet.process_for_reply(&mut exchange).await;
                reply.send(exchange).ok();
            }
            None => inlet.process_bridged(&mut exchange).await,
        }
    }
}

impl ProducerConfig for Seda {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Awaited(Arc::new(Sender {
            queue: self.queue(wiring)?,
            waiting: wiring.shared(),
            lifecycle: wiring.lifecycle.clone(),
            seda: self,
        })))
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

struct Sender {
    seda: Arc<Seda>,
    queue: Arc<Queue>,
    waiting: Arc<WaitingSenders>,
    lifecycle: Arc<Lifecycle>,
}

impl Sender {
    /// Takes a place in the queue. `None` means that the message is to be dropped.
    async fn make_room(&self, exchange: &Exchange) -> Result<Option<Place>, Fault> {
        let options = &self.seda.options;
        let name = &self.seda.name;
        let is_read = self.queue.is_read.load(Relaxed) || self.queue.is_polled.load(Relaxed);
        if !is_read && options.discards_unread {
            return Ok(None);
        }
        if !is_read && options.fails_unread {
            difference::UNREAD_QUEUE.announce_if(|| !self.seda.says_if_unread_fails);
            return Err(fault!(
                "org.apache.camel.component.seda.SedaConsumerNotAvailableException",
                "No consumers available on endpoint: seda://{name}"
            ));
        }
        let may_refuse = exchange.work.is_tick && self.queue.size.get().is_some();
        let place = match (self.queue.room.try_acquire(), options.blocks) {
            (Ok(permit), _) => {
                permit.forget();
                Some(Place::WithinSize)
            }
            _ if options.discards_when_full => return Ok(None),
            (_, Some(true)) => Box::pin(self.wait_for_room()).await,
            (_, None) if exchange.work.can_wait && is_read && !may_refuse => {
                difference::FULL_QUEUE.announce();
                Box::pin(self.wait_unless_deadlocked(exchange)).await
            }
            _ => None,
        };
        place.map(Some).ok_or_else(|| fault!("java.lang.IllegalStateException", "Queue full"))
    }

    async fn wait_for_room(&self) -> Option<Place> {
        self.seda.options.offer_timeout.within(self.queue.room.acquire()).await?.ok()?.forget();
        Some(Place::WithinSize)
    }

    /// Waits for room, unless the queue's own consumer might be waiting for this sender.
    async fn wait_unless_deadlocked(&self, exchange: &Exchange) -> Option<Place> {
        let waiting = self.waiting.add(exchange.work.queue, self.queue.number);
        // The consumer may need the connection or the rows that a transaction has locked.
        if waiting.is_none() || exchange.work.transaction.is_some() {
            let limit = exchange.context.config.limits.held_messages.most;
            if self.queue.excess.load(Relaxed) >= limit {
                return None;
            }
            self.queue.excess.fetch_add(1, Relaxed);
            return Some(Place::Excess);
        }
        if self.queue.is_read.load(Relaxed) {
            return self.wait_for_room().await;
        }
        // Nothing need poll the queue again once the application is stopping.
        self.lifecycle.stopping.run_until_cancelled(self.wait_for_room()).await?
    }
}

impl Producer for Sender {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Some(place) = self.make_room(exchange).await? else { return Ok(()) };
            let options = &self.seda.options;
            let pattern = options.pattern.unwrap_or(exchange.pattern);
            let waits = options.wait == Wait::Always
                || (options.wait == Wait::IfReplyExpected && pattern == Pattern::InOut);
            exchange.note_detached_copy();
            let mut copy = Box::new(exchange.correlated_fork());
            copy.pattern = pattern;
            copy.progress = Progress::default();
            copy.work = UnitOfWork {
                ack: copy.work.ack.take(),
                can_wait: exchange.work.can_wait || !waits,
                queue: self.queue.number,
                hooks: exchange
                    .work
                    .hooks
                    .as_ref()
                    .filter(|_| !waits)
                    .map(CompletionHooks::hand_over),
                ..UnitOfWork::default()
            };
            // On a connection of its own, the copy would survive a rollback, or wait for the
            // connection and the locks of its own sender.
            if waits {
                copy.work.is_on_other_thread = exchange.work.transaction.is_some();
                copy.work.transaction.clone_from(&exchange.work.transaction);
                copy.work.transaction_owner.clone_from(&exchange.work.transaction_owner);
            }

            let (reply, result) = waits.then(oneshot::channel).unzip();
            let _busy = self.queue.is_read.load(Relaxed).then(|| Busy::new(self.lifecycle.clone()));
            self.queue.sender.send(Queued { exchange: Some(copy), reply, place, _busy }).ok();
            if let Some(result) = result {
                let done =
                    options.timeout.within(result).await.and_then(Result::ok).ok_or_else(|| {
                        fault!(
                            "org.apache.camel.ExchangeTimedOutException",
                            "The OUT message was not received within: {} millis",
                            options.timeout.0
                        )
                    })?;
                exchange.take_result(*done);
            }
            Ok(())
        })
    }
}
