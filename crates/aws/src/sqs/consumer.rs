//! A queue as an [`Input`]. A message is deleted only once its route has succeeded; one that
//! fails comes again when its visibility timeout is over, as the queue's redrive policy expects.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{ConsumerConfig, Inlet, Lifecycle, Wiring};
use arriero_core::exchange::{Context, Exchange, Name, Pattern};
use arriero_core::value::{Fault, Value};
use arriero_runtime::driver::{Input, InputOptions, Nacked, Read, Received, drive};
use ecow::EcoString;

use super::LOGGER;
use super::attributes::{self, RECEIPT};
use super::leases::Leases;
use super::options::Endpoint;
use super::queue::{Call, Incoming, MAX_BATCH, Queue, USUAL_VISIBILITY};
use crate::faults::has_status;
use crate::polling::Polls;

static DELETE_FILTERED: Name = Name::known("CamelAwsSqsDeleteFiltered");

impl ConsumerConfig for Endpoint {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let queue = self.queue(wiring)?;
        for _ in 0..self.consumer.consumers.max(1) {
            let input = QueueInput {
                leases: Leases::new(queue.clone(), wiring.context.clone()),
                polls: Polls::new(&self.polls, wiring.context.clock),
                endpoint: self.clone(),
                queue: queue.clone(),
                context: wiring.context.clone(),
                lifecycle: inlet.lifecycle.clone(),
                visibility: None,
                receiving: None,
                failure: None,
                waiting: VecDeque::new(),
                poll_size: 0,
            };
            drive(input, inlet.clone(), wiring);
        }
        Ok(())
    }
}

struct QueueInput {
    endpoint: Arc<Endpoint>,
    queue: Arc<dyn Queue>,
    context: Arc<Context>,
    lifecycle: Arc<Lifecycle>,
    leases: Arc<Leases>,
    polls: Polls,
    /// The visibility timeout, once it is known.
    visibility: Option<Duration>,
    /// A long poll. It is kept here because the driver drops `wait` whenever it has other work.
    receiving: Option<Call<'static, Vec<Incoming>>>,
    /// How the last poll failed, until `read` has reported it.
    failure: Option<Fault>,
    /// The messages of the last poll that have not had their turn.
    waiting: VecDeque<Incoming>,
    poll_size: usize,
}

/// One poll, which takes several requests if it may have more messages than fit in one.
async fn poll(queue: Arc<dyn Queue>, endpoint: Arc<Endpoint>) -> Result<Vec<Incoming>, Fault> {
    let options = &endpoint.consumer;
    let limit = usize::try_from(options.max_per_poll).unwrap_or(0).max(1);
    let mut messages = queue.receive(limit.min(MAX_BATCH), true, options).await?;
    let mut is_full = messages.len() == MAX_BATCH;
    while is_full && messages.len() < limit {
        let wanted = (limit - messages.len()).min(MAX_BATCH);
        // What has been received must not be dropped. The next poll reports a failure that lasts.
        let more = queue.receive(wanted, false, options).await.unwrap_or_default();
        is_full = more.len() == MAX_BATCH;
        messages.extend(more);
    }
    Ok(messages)
}

impl QueueInput {
    fn is_to_be_deleted(&self, exchange: &Exchange) -> bool {
        let options = &self.endpoint.consumer;
        let is_marked = || exchange.properties.get(&DELETE_FILTERED).and_then(Value::to_boolean);
        options.deletes || options.deletes_if_filtered && is_marked() == Some(true)
    }

    fn end_lease(&self, receipt: &EcoString) {
        let held = self.leases.end(receipt);
        difference::SQS_VISIBILITY.announce_if(|| {
            self.endpoint.consumer.extends_visibility.is_none()
                && self.visibility.is_some_and(|timeout| !timeout.is_zero() && held > timeout)
        });
    }

    async fn release_waiting(&mut self) {
        let receipts = Vec::from_iter(self.waiting.drain(..).map(|message| message.receipt));
        self.leases.release(&receipts).await;
    }
}

impl Input for QueueInput {
    type Token = EcoString;
    type Id = EcoString;

    fn options(&self) -> InputOptions {
        let is_ordered = self.endpoint.is_fifo();
        let options = InputOptions::new(LOGGER, &self.endpoint.name);
        InputOptions { is_ordered, detaches: !is_ordered, ..options }
    }

    async fn connect(&mut self) -> Result<(), Fault> {
        if self.visibility.is_some() {
            return Ok(());
        }
        let options = &self.endpoint.consumer;
        let seconds = match options.visibility {
            Some(seconds) => seconds,
            None => match self.queue.visibility().await {
                // A key may be allowed to read the queue, and not its attributes.
                Err(fault) if has_status(&fault, 403) => USUAL_VISIBILITY,
                other => other?,
            },
        };
        self.visibility = Some(Duration::from_secs(seconds.into()));
        self.leases.maintain(seconds, options.extends_visibility != Some(false), &self.lifecycle);
        Ok(())
    }

    async fn wait(&mut self) {
        self.polls.wait().await;
        if self.polls.is_over() {
            return;
        }
        let begin = || Box::pin(poll(self.queue.clone(), self.endpoint.clone())) as Call<_>;
        match self.receiving.get_or_insert_with(begin).await {
            Ok(messages) => self.waiting = messages.into(),
            Err(fault) => self.failure = Some(fault),
        }
        self.receiving = None;
        self.poll_size = self.waiting.len();
        self.waiting.iter().for_each(|message| self.leases.hold(message.receipt.clone()));
    }

    async fn read(&mut self) -> Result<Read<EcoString>, Fault> {
        let Some(message) = self.waiting.pop_front() else {
            self.leases.delete_now().await;
            if self.polls.is_over() {
                return Ok(Read::End);
            }
            self.polls.end(std::mem::take(&mut self.poll_size));
            return self.failure.take().map_or(Ok(Read::Idle), Err);
        };
        let mut exchange = Box::new(Exchange::new(self.context.clone(), Pattern::InOnly));
        attributes::describe(&message, &mut exchange.message.headers);
        exchange.message.set_body(message.body);
        exchange.place_in_batch(self.poll_size - self.waiting.len() - 1, self.poll_size);
        Ok(Read::Message(Received { exchange, token: message.receipt }))
    }

    fn id(&self, receipt: &EcoString) -> EcoString {
        receipt.clone()
    }

    async fn ack(
        &mut self,
        messages: &mut Vec<Received<EcoString>>,
        reads_next: bool,
    ) -> Vec<EcoString> {
        let mut is_due = !reads_next;
        for Received { exchange, token: receipt } in messages.drain(..) {
            self.end_lease(&receipt);
            if self.is_to_be_deleted(&exchange) {
                difference::AWS_INPUT_HEADER.announce_if(|| {
                    exchange.message.headers.get(&RECEIPT).and_then(Value::as_str) != Some(&receipt)
                });
                is_due |= self.leases.delete_later(receipt);
            }
        }
        if is_due {
            self.leases.delete_now().await;
        }
        Vec::new()
    }

    async fn nack(&mut self, failed: Received<EcoString>, _: Fault) -> Nacked {
        self.end_lease(&failed.token);
        // The server then holds back those of the same group until the failed one has succeeded.
        if self.endpoint.is_fifo() {
            self.release_waiting().await;
        }
        Nacked::Disposed
    }

    async fn retry(&mut self, _: EcoString) {}

    async fn give_back(&mut self, receipt: EcoString) {
        self.leases.release(&[receipt]).await;
    }

    async fn close(mut self) {
        self.leases.delete_now().await;
        self.release_waiting().await;
    }
}
