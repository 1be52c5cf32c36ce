//! Fetches one file for `pollEnrich`.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{
    BoxFuture, Delivery, Mark, PendingOutput, Producer, ProducerConfig, Wiring,
};
use arriero_core::exchange::{Ack, CompletionHook, Exchange, Handover};
use arriero_core::fault;
use arriero_core::options::Millis;
use arriero_core::value::{Fault, Value};

use super::FileConsumer;
use super::backlog::Backlog;
use super::completion::Claim;
use super::found::ListedFile;
use super::polled_folder::PolledFolder;

/// A consumer's endpoint, with how long to wait for a file; a negative time is no limit.
#[derive(Debug)]
pub(super) struct PollEnrichConfig {
    pub source: Arc<FileConsumer>,
    pub timeout: Millis,
}

/// The longest that a caller is kept waiting, to see whether a new file is still growing.
const MAX_QUIET_WAIT: Duration = Duration::from_millis(100);

impl PollEnrichConfig {
    fn fetcher(&self, wiring: &Wiring, is_fixed: bool) -> Delivery {
        let timeout = (self.timeout.0 >= 0).then(|| self.timeout.duration());
        let polled = PolledFolder::shared(self.source.clone(), wiring, is_fixed);
        Delivery::Awaited(Arc::new(Fetcher { polled, timeout, output: wiring.shared() }))
    }
}

impl ProducerConfig for PollEnrichConfig {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(self.fetcher(wiring, true))
    }

    fn wire_dynamic(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        Ok(self.fetcher(wiring, false))
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

struct Fetcher {
    polled: Arc<PolledFolder>,
    timeout: Option<Duration>,
    output: Arc<PendingOutput>,
}

impl Producer for Fetcher {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let claim = self.wait_for_file(exchange).await.map_err(|cause| {
                fault!("org.apache.camel.CamelExchangeException", "Error during poll")
                    .caused_by(cause)
            })?;
            difference::POLL_MISSED_FILE.announce_if(|| {
                let name = &self.polled.source.folder.options.file_name;
                claim.is_some() && name.as_ref().is_some_and(|name| name.may_read_body())
            });
            match (claim, &exchange.work.hooks) {
                (None, _) => {
                    exchange.message.set_body(Value::Null);
                }
                (Some(claim), Some(hooks)) => {
                    hooks.add(Fetched {
                        _reader: self.note_reader(&claim),
                        claim,
                        output: self.output.clone(),
                        mark: self.output.mark(),
                    });
                }
                (Some(claim), None) => claim.complete(exchange, true).await,
            }
            Ok(())
        })
    }
}

impl Fetcher {
    /// Announces a file that is being read already, since Camel gives it to one exchange at a time.
    /// It counts as being read for as long as the result is kept.
    fn note_reader(&self, claim: &Claim) -> Option<Arc<()>> {
        if !claim.is_shared() || !difference::is_watched() {
            return None;
        }
        let reader = Arc::new(());
        let readers = &mut self.polled.state.lock().readers;
        readers.retain(|_, reader| reader.strong_count() > 0);
        if readers.insert(claim.file.path.clone(), Arc::downgrade(&reader)).is_some() {
            difference::POLL_MISSED_FILE.announce();
        }
        Some(reader)
    }

    async fn wait_for_file(&self, exchange: &mut Exchange) -> Result<Option<Claim>, Fault> {
        let polled = &self.polled;
        let clock = &self.polled.context.clock;
        let deadline = self.timeout.map(|timeout| clock.elapsed() + timeout);
        loop {
            if let Some(claim) = self.take_first(exchange).await? {
                return Ok(Some(claim));
            }
            let pause = polled.source.options.delay.limit().unwrap_or(Duration::from_millis(500));
            match deadline.map(|deadline| deadline.saturating_sub(clock.elapsed())) {
                Some(Duration::ZERO) => return Ok(None),
                left => tokio::time::sleep(left.map_or(pause, |left| left.min(pause))).await,
            }
        }
    }

    /// Takes the first file that is to be had, from the last listing if that is worth keeping.
    async fn take_first(&self, exchange: &mut Exchange) -> Result<Option<Claim>, Fault> {
        let polled = &self.polled;
        let source = &self.polled.source;
        loop {
            let kept =
                polled.state.lock().backlog.pop_if_worth_keeping(polled.context.clock.elapsed());
            let Some((file, listed_at)) = kept else { break };
            if let Some(claim) = self.take(file, listed_at, false, exchange).await? {
                return Ok(Some(claim));
            }
        }
        let mut files = polled.list(Some(exchange)).await?;
        let is_last = files.len() == 1;
        if !source.only_reads() {
            polled.drop_unfinished(&mut files, MAX_QUIET_WAIT).await;
        }
        let mut backlog = Backlog::new(files, polled.context.clock.elapsed());
        while let Some(file) = backlog.pop() {
            let Some(claim) = self.take(file, backlog.listed_at, is_last, exchange).await? else {
                continue;
            };
            let depends_on_message = source.folder.options.file_name.is_some()
                || source.filter.condition.is_some()
                || source.options.idempotent_key.is_some();
            if !depends_on_message && !source.only_reads() {
                polled.state.lock().backlog = backlog;
            }
            return Ok(Some(claim));
        }
        Ok(None)
    }

    async fn take(
        &self,
        mut file: ListedFile,
        listed_at: Duration,
        is_last: bool,
        exchange: &mut Exchange,
    ) -> Result<Option<Claim>, Fault> {
        let polled = &self.polled;
        let only_reads = self.polled.source.only_reads();
        let wait = polled.quiet_wait(&file, listed_at, MAX_QUIET_WAIT);
        if !only_reads && !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        if !polled.is_complete(&mut file, listed_at).await? {
            return Ok(None);
        }
        let claim =
            if only_reads { Some(Claim::shared(polled, file)) } else { Claim::new(polled, file) };
        let Some(mut claim) = claim else { return Ok(None) };
        claim.is_last = is_last;
        polled.take(claim, Vec::new(), exchange).await
    }
}

/// A file that is moved or deleted when the exchange that fetched it ends.
struct Fetched {
    claim: Claim,
    _reader: Option<Arc<()>>,
    output: Arc<PendingOutput>,
    mark: Mark,
}

impl CompletionHook for Fetched {
    fn commit<'a>(&'a mut self, ended: &'a Exchange) -> Option<BoxFuture<'a, Result<(), Fault>>> {
        let removes_file = ended.fault.is_none() && !self.claim.polled.source.options.noop;
        if !removes_file || !self.output.has_writes_since(self.mark) {
            return None;
        }
        Some(Box::pin(self.output.flush(self.mark)))
    }

    fn on_completion(self: Box<Self>, ended: &Exchange) -> BoxFuture<'_, ()> {
        if ended.work.ack.as_ref().is_some_and(Ack::is_given_back) {
            return Box::pin(async {});
        }
        Box::pin(self.claim.complete(ended, ended.fault.is_none()))
    }

    fn follows(&self, _: Handover) -> bool {
        true
    }
}
