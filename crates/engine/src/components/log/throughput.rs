//! `log` with a `groupSize` or a `groupInterval`: a line for many messages, with their rate.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arriero_core::endpoint::{Processor, Wiring};
use arriero_core::exchange::{Context, Exchange, Level};
use arriero_core::value::Fault;
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::time::sleep;

pub(super) struct Throughput {
    logger: EcoString,
    level: Level,
    group_size: u64,
    count: AtomicU64,
    /// When the first message came, and when the last group ended.
    marks: Mutex<(Duration, Duration)>,
}

impl Throughput {
    pub(super) fn new(logger: EcoString, level: Level, group_size: u64) -> Throughput {
        Throughput { logger, level, group_size, count: 0.into(), marks: Mutex::default() }
    }
}

impl Processor for Throughput {
    fn process(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let context = &exchange.context;
        let count = self.count.fetch_add(1, Relaxed) + 1;
        if count == 1 {
            *self.marks.lock() = (context.clock.elapsed(), context.clock.elapsed());
        }
        if count.is_multiple_of(self.group_size) {
            let now = context.clock.elapsed();
            let mut marks = self.marks.lock();
            let took = now.saturating_sub(std::mem::replace(&mut marks.1, now));
            let rate = self.group_size as f64 / took.as_secs_f64();
            let average = count as f64 / now.saturating_sub(marks.0).as_secs_f64();
            let line = format_args!(
                "Received: {count} messages so far. Last group took: {} millis which is: {rate:.3} \
                 messages per second. average: {average:.3}",
                took.as_millis()
            );
            context.log(self.level, &self.logger, line);
        }
        Ok(())
    }
}

/// A line for the messages of each `interval`.
pub(super) struct ByInterval {
    pub logger: EcoString,
    pub level: Level,
    pub delay: Duration,
    pub interval: Duration,
    pub skips_idle: bool,
}

impl ByInterval {
    /// Returns what counts the messages. The lines end once that is dropped.
    pub(super) fn start(self, wiring: &Wiring) -> Arc<dyn Processor> {
        let count = Arc::new(AtomicU64::new(0));
        wiring.lifecycle.spawn(self.report(count.clone(), wiring.context.clone()));
        Arc::new(move |_: &mut Exchange| {
            count.fetch_add(1, Relaxed);
            Ok(())
        })
    }

    async fn report(self, count: Arc<AtomicU64>, context: Arc<Context>) {
        let started = context.clock.elapsed();
        let (mut last_total, mut last_time) = (0, started);
        sleep(self.delay).await;
        while Arc::strong_count(&count) > 1 {
            let (total, now) = (count.load(Relaxed), context.clock.elapsed());
            let (new, took) = (total - last_total, now - last_time);
            if new > 0 || !self.skips_idle {
                let line = format_args!(
                    "Received: {new} new messages, with total {total} so far. Last group took: {} \
                     millis which is: {:.3} messages per second. average: {:.3}",
                    took.as_millis(),
                    new as f64 / took.as_secs_f64(),
                    total as f64 / (now - started).as_secs_f64()
                );
                context.log(self.level, &self.logger, line);
            }
            (last_total, last_time) = (total, now);
            sleep(self.interval).await;
        }
    }
}
