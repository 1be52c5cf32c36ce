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
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use tokio::time::sleep;

use super::cron::sleep_until;

/// How many ticks with no wait between them run before other tasks get a turn.
const TICKS_PER_TURN: i64 = 1024;

pub static COMPONENT: Component = Component {
    schemes: &["timer"],
    help: "Sends an empty message every so often. Ticks overlap only past a `threads` step.",
    producer: None,
    consumer: Some(Side {
        options: &[TimerOptions::OPTIONS],
        load: |uri, settings| {
            let options = TimerOptions::read(settings)?;
            let start = settings.loader.report.ok(options.start())?;
            Some(Arc::new(Timer { name: uri.path.value().clone(), options, start }))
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
        /// When the first tick is, in place of `delay`: `2030-01-31 09:00:00` in the system's zone.
        "time" => time: Option<Text>,
        /// The form of `time`, with `yyyy`, `MM`, `dd`, `HH`, `mm` and `ss`.
        "pattern" => time_pattern: Option<Text>,
        /// Whether late ticks are made up for.
        "fixedRate" => is_fixed_rate: bool = "false",
        /// Whether each message has the timer's name, time and count.
        "includeMetadata" => has_metadata: bool = "false",
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
        /// Whether a tick waits for the last one even past a `threads` step.
        "synchronous" => is_synchronous: bool = "false",
        /// Whether a failure that the route leaves goes to its error handling once more.
        "bridgeErrorHandler" => bridges_failures: bool = "false",
        /// Has no effect: a timer has no thread of its own.
        "daemon" => _is_daemon: bool = "true",
    }
}

/// The fields of Java's date patterns that `time` may have, each with its name for `strptime`.
const FIELDS: [(&str, &str); 6] =
    [("yyyy", "%Y"), ("MM", "%m"), ("dd", "%d"), ("HH", "%H"), ("mm", "%M"), ("ss", "%S")];

impl TimerOptions {
    fn start(&self) -> Result<Option<Timestamp>, Diagnostic> {
        let Some(time) = &self.time else { return Ok(None) };
        if self.is_fixed_rate {
            let what = "`time` with `fixedRate`, which makes up for every tick since that time,";
            return Err(Diagnostic::unsupported(time.span(), what).help("use `cron`"));
        }
        let usual =
            if time.contains('T') { "yyyy-MM-dd'T'HH:mm:ss" } else { "yyyy-MM-dd HH:mm:ss" };
        let pattern = self.time_pattern.as_deref().unwrap_or(usual);
        let rewritten = |with: fn(&'static str) -> &'static str| {
            FIELDS
                .iter()
                .fold(pattern.to_owned(), |text, (java, own)| text.replace(java, with(own)))
        };
        if rewritten(|_| "").split('\'').step_by(2).any(|it| it.contains(char::is_alphabetic)) {
            return Err(Diagnostic::unsupported(
                time.span(),
                format!("a time of the form `{pattern}`"),
            ));
        }
        let start = DateTime::strptime(rewritten(|own| own).replace('\'', ""), &**time)
            .and_then(|start| TimeZone::system().to_timestamp(start));
        start.map(Some).map_err(|_| {
            let message = format!("`{time}` is not a time of the form `{pattern}`");
            Diagnostic::error(Problem::InvalidValue, time.span(), message)
        })
    }
}

#[derive(Debug)]
struct Timer {
    start: Option<Timestamp>,
    name: EcoString,
    options: TimerOptions,
}

impl ConsumerConfig for Timer {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let inlet = inlet.bridging(self.options.bridges_failures);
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
        if let Some(start) = self.start.filter(|_| delay.0 >= 0) {
            stopping.run_until_cancelled(sleep_until(start, *clock)).await;
            due = clock.elapsed();
        }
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
                let work = async move { own.process_bridged(&mut exchange).await };
                until_detached(&inlet.lifecycle, work).await;
            } else {
                inlet.process_bridged(&mut exchange).await;
            }
        }
    }

    fn describe(&self, number: i64, exchange: &mut Exchange) {
        let now = exchange.context.clock.now().as_millisecond();
        let fired = const { Name::known("CamelTimerFiredTime") };
        exchange.properties.set(&const { Name::known("CamelTimerCounter") }, number);
        exchange.properties.set(&const { Name::known("CamelTimerName") }, self.name.clone());
        exchange.properties.set(&const { Name::known("CamelTimerPeriod") }, self.options.period.0);
        if let Some(start) = self.start {
            let start = Value::Time(start.as_millisecond());
            exchange.properties.set(&const { Name::known("CamelTimerTime") }, start);
        }
        exchange.properties.set(&fired, Value::Time(now));
        exchange.message.headers.set(&fired, Value::Time(now));
        exchange.message.headers.set(&names::MESSAGE_TIMESTAMP, now);
    }
}
