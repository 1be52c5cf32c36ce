//! `timer`: an empty message every so often.

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, Component, ConsumerConfig, DataPolicy, Detaching, Inlet, Side, Traits,
    Wiring, until_detached,
};
use arriero_core::exchange::{Exchange, Name, Pattern, UnitOfWork, names};
use arriero_core::options;
use arriero_core::options::{Millis, Uri};
use arriero_core::value::{Fault, Value};
use ecow::EcoString;
use tokio::time::sleep;

/// How many ticks with no wait between them run before other tasks get a turn.
const TICKS_PER_TURN: i64 = 1024;

pub static COMPONENT: Component = Component {
    schemes: &["timer"],
    help: "Sends an empty message every so often. Ticks overlap only past a `threads` step.",
    producer: None,
    consumer: Some(Side {
        options: &[TimerOptions::OPTIONS],
        load: |uri, settings| {
            Some(Arc::new(Timer {
                name: uri.path.value().clone(),
                options: TimerOptions::read(settings)?,
            }))
        },
    }),
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        fetches_input: true,
        arrival: |_| Arrival::TICK,
        period: endless_period,
        data_policy: DataPolicy::FIXED_PATH,
        ..Traits::LOCAL
    },
};

fn endless_period(uri: &Uri) -> Option<Millis> {
    if uri.option("repeatCount").is_some() {
        return None;
    }
    Millis::parse(uri.option("period")?)
}

options! {
    struct TimerOptions {
        /// The wait before the first tick. If negative, ticks follow each other with no wait at all.
        "delay" => delay: Millis = "1000",
        /// The time between ticks; zero or less means one tick.
        "period" => period: Millis = "1000",
        /// How many ticks there are; zero or less means no end.
        "repeatCount" => count: i64 = "0",
        /// Whether late ticks are made up for.
        "fixedRate" => is_fixed_rate: bool = "false",
        /// Whether each message has the timer's name, time and count.
        "includeMetadata" => has_metadata: bool = "false",
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
        /// Whether a tick waits for the last one even past a `threads` step.
        "synchronous" => is_synchronous: bool = "false",
        /// Has no effect: a timer has no thread of its own.
        "daemon" => _is_daemon: bool = "true",
    }
}

#[derive(Debug)]
struct Timer {
    name: EcoString,
    options: TimerOptions,
}

impl ConsumerConfig for Timer {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let detaches = !self.options.is_synchronous && wiring.find::<Detaching>().is_some();
        wiring.lifecycle.spawn(async move { self.tick(&inlet, detaches).await });
        Ok(())
    }
}

impl Timer {
    async fn tick(&self, inlet: &Inlet, detaches: bool) {
        let TimerOptions { delay, period, count, .. } = self.options;
        let clock = &inlet.context.clock;
        let stopping = &inlet.lifecycle.stopping;
        let last = match count {
            _ if delay.0 >= 0 && period.0 <= 0 => 1,
            1.. => count,
            _ => i64::MAX,
        };
        let mut due = clock.elapsed() + delay.duration();
        let mut empty = inlet.exchange(self.options.pattern);
        let new_work = || UnitOfWork { can_wait: true, is_tick: true, ..UnitOfWork::default() };
        empty.work = new_work();
        let mut exchange = empty.clone();
        for number in 1..=last {
            if delay.0 >= 0 {
                stopping.run_until_cancelled(sleep(due.saturating_sub(clock.elapsed()))).await;
                due = period.duration()
                    + if self.options.is_fixed_rate { due } else { clock.elapsed() };
            } else if number % TICKS_PER_TURN == 0 {
                tokio::task::yield_now().await;
            }
            if stopping.is_cancelled() {
                return;
            }
            if number > 1 {
                exchange.refork(&empty, Value::Null);
                exchange.work = new_work();
            }
            if self.options.has_metadata {
                self.describe(number, &mut exchange);
            }
            if detaches {
                let own = inlet.clone();
                let mut exchange = exchange.clone();
                let work = async move { own.process(&mut exchange).await };
                until_detached(&inlet.lifecycle, work).await;
            } else {
                inlet.process(&mut exchange).await;
            }
        }
    }

    fn describe(&self, number: i64, exchange: &mut Exchange) {
        let now = exchange.context.clock.now().as_millisecond();
        let fired = const { Name::known("CamelTimerFiredTime") };
        exchange.properties.set(&const { Name::known("CamelTimerCounter") }, number);
        exchange.properties.set(&const { Name::known("CamelTimerName") }, self.name.clone());
        exchange.properties.set(&const { Name::known("CamelTimerPeriod") }, self.options.period.0);
        exchange.properties.set(&fired, Value::Time(now));
        exchange.message.headers.set(&fired, Value::Time(now));
        exchange.message.headers.set(&names::MESSAGE_TIMESTAMP, now);
    }
}
