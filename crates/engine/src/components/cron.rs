//! `cron`: an empty message at the times that a Quartz expression names.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, Busy, Component, ConsumerConfig, DataPolicy, Inlet, Side, Traits, Wiring,
};
use arriero_core::exchange::{Clock, Exchange, Name, Pattern};
use arriero_core::value::{Fault, Value};
use arriero_core::{fault, options};
use arriero_runtime::cron::Schedule;
use ecow::{EcoString, eco_format};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use tokio::sync::Semaphore;

/// The headers that only Quartz sets.
const QUARTZ_HEADERS: [&str; 5] =
    ["jobDetail", "jobInstance", "jobRunTime", "mergedJobDataMap", "refireCount"];

/// How many ticks may be in flight: the size of Quartz's pool of threads.
const MAX_OVERLAP: usize = 10;
/// The system's clock can be set, or the machine suspended, during a sleep.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub static COMPONENT: Component = Component {
    schemes: &["cron"],
    help: "Sends an empty message at set times, in the system's time zone. Ticks may overlap.",
    producer: None,
    consumer: Some(Side {
        options: &[Options::OPTIONS],
        load: |uri, settings| {
            let Options { schedule, pattern } = Options::read(settings)?;
            Some(Arc::new(Trigger {
                name: uri.path.value().clone(),
                group: None,
                times: Times::Cron(schedule.into(), None),
                overlaps: true,
                pattern,
            }))
        },
    }),
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        fetches_input: true,
        arrival: |_| Arrival::EMPTY,
        data_policy: DataPolicy::FIXED_PATH,
        ..Traits::LOCAL
    },
};

options! {
    struct Options {
        /// Second (optional), minute, hour, day, month, weekday (1 is Sunday) and year (optional).
        /// Either the day or the weekday is `?`.
        "schedule" => schedule: Schedule,
        /// The exchange pattern of the messages.
        "exchangePattern" => pattern: Pattern = "InOnly",
    }
}

/// One of Quartz's triggers.
#[derive(Debug)]
pub(super) struct Trigger {
    pub name: EcoString,
    pub group: Option<EcoString>,
    pub times: Times,
    /// Whether a tick may start before the last one has ended.
    pub overlaps: bool,
    pub pattern: Pattern,
}

/// When a trigger fires.
#[derive(Debug)]
pub(super) enum Times {
    /// In this zone, or else the system's.
    Cron(Box<Schedule>, Option<TimeZone>),
    /// After `delay`, and then `repeats` more times; without end if that is negative.
    Every { delay: Duration, interval: Duration, repeats: i64 },
}

impl Times {
    /// The time of the tick that follows `count` ticks, the last of them at `last`.
    fn next(&self, count: i64, last: Timestamp) -> Option<Timestamp> {
        match self {
            Times::Cron(schedule, zone) => {
                schedule.after(last, &zone.clone().unwrap_or_else(TimeZone::system))
            }
            Times::Every { delay, .. } if count == 0 => last.checked_add(*delay).ok(),
            Times::Every { repeats: repeats @ 0.., .. } if count > *repeats => None,
            Times::Every { interval, .. } => last.checked_add(*interval).ok(),
        }
    }
}

impl ConsumerConfig for Trigger {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        if self.times.next(0, wiring.context.clock.now()).is_none() {
            return Err(fault!(
                "java.lang.IllegalArgumentException",
                "The schedule of {} will never fire",
                self.name
            ));
        }
        wiring.lifecycle.spawn(async move {
            inlet.lifecycle.stopping.run_until_cancelled(self.tick(&inlet)).await;
        });
        Ok(())
    }
}

impl Trigger {
    async fn tick(&self, inlet: &Inlet) {
        let clock = inlet.context.clock;
        let room = Arc::new(Semaphore::new(if self.overlaps { MAX_OVERLAP } else { 1 }));
        let mut count = 0;
        let mut previous = None;
        let mut next = self.times.next(count, clock.now());
        while let Some(due) = next {
            sleep_until(due, clock).await;
            let place = room.clone().acquire_owned().await;
            count += 1;
            // However many ticks are overdue, this one stands for them all.
            let now = clock.now();
            next = self.times.next(count, due).filter(|&next| next > now);
            next = next.or_else(|| self.times.next(count, now.max(due)));
            let mut exchange = inlet.exchange(self.pattern);
            exchange.work.can_wait = true;
            exchange.work.is_tick = true;
            self.describe([previous.replace(due), Some(due), next], &mut exchange);
            let own = inlet.clone();
            let busy = Busy::new(inlet.lifecycle.clone());
            inlet.lifecycle.spawn(async move {
                own.process(&mut exchange).await;
                drop((place, busy));
            });
        }
    }

    fn describe(&self, [previous, due, next]: [Option<Timestamp>; 3], exchange: &mut Exchange) {
        difference::CRON_HEADERS.announce_if(|| {
            QUARTZ_HEADERS.iter().any(|name| exchange.context.config.facts.mentions(name))
        });
        let now = exchange.context.clock.now().as_millisecond();
        let date = |time: Option<Timestamp>| time.map(|it| Value::Time(it.as_millisecond())).into();
        let group =
            self.group.clone().unwrap_or_else(|| eco_format!("Camel_{}", exchange.context.name));
        for (name, value) in [
            ("fireTime", Value::Time(now)),
            ("scheduledFireTime", date(due)),
            ("previousFireTime", date(previous)),
            ("nextFireTime", date(next)),
            ("triggerName", self.name.clone().into()),
            ("triggerGroup", group.into()),
            ("CamelMessageTimestamp", now.into()),
        ] {
            exchange.message.headers.set(&Name::new(name), value);
        }
    }
}

pub(super) async fn sleep_until(due: Timestamp, clock: Clock) {
    while let Ok(left @ 1..) = u64::try_from(due.as_millisecond() - clock.now().as_millisecond()) {
        tokio::time::sleep(Duration::from_millis(left).min(LONGEST_SLEEP)).await;
    }
}
