//! `cron`: an empty message at the times that a Quartz expression names.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::difference;
use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, Busy, Component, ConsumerConfig, DataPolicy, Inlet, Side, Traits, Wiring,
};
use arriero_core::exchange::{Clock, Exchange, Name, Pattern};
use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::value::{Fault, Value};
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use croner::parser::{CronParser, FixedTimeRule};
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
            let options = Options::read(settings)?;
            Some(Arc::new(Cron { name: uri.path.value().clone(), options }))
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

#[derive(Clone, Debug)]
struct Schedule(croner::Cron);

impl OptionValue for Schedule {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        let error = |why: &str| {
            Diagnostic::error(
                Problem::InvalidValue,
                text.span(),
                format!("this is no schedule: {why}"),
            )
            .help("`0 30 9 ? * MON-FRI` is 9:30 on weekdays, and `0/5 * * * * ?` every 5 seconds")
        };
        let mut fields: Vec<_> = text.split([' ', '\t', '+']).filter(|it| !it.is_empty()).collect();
        if fields.len() == 5 {
            fields.insert(0, "0");
        }
        if !matches!(fields.len(), 6 | 7) {
            return Err(error("it needs 5, 6 or 7 fields"));
        }
        if (fields[3] == "?") == (fields[5] == "?") {
            return Err(error("either the day or the weekday must be `?`"));
        }
        if fields[3].starts_with("L-") {
            return Err(Diagnostic::unsupported(text.span(), "a day counted back from `L`"));
        }
        let has_named_step =
            |part: &str| part.starts_with(char::is_alphabetic) && part.contains('/');
        if fields[4..6].iter().any(|field| field.split(',').any(has_named_step)) {
            let error =
                Diagnostic::unsupported(text.span(), "a step after a name, which Camel ignores");
            return Err(error.help("write the month or the weekday as a number"));
        }
        if fields[5].eq_ignore_ascii_case("L") {
            fields[5] = "SAT";
        }
        let bounds = [(0, 59), (0, 59), (0, 23), (1, 31), (1, 12), (1, 7), (0, 0)];
        if let Some(why) = fields.iter().zip(bounds).take(6).enumerate().find_map(mistake) {
            return Err(error(&why));
        }
        let fields: Vec<_> =
            fields.iter().zip(bounds).map(|(field, it)| unwrapped(field, it)).collect();
        let parser = CronParser::builder().alternative_weekdays(true).sloppy_ranges(true);
        let parsed =
            parser.fixed_time_rule(FixedTimeRule::NoWildcard).build().parse(&fields.join(" "));
        parsed.map(Schedule).map_err(|why| error(&why.to_string()))
    }
}

/// What Quartz refuses in the field at `index`, and croner would take.
fn mistake(
    (index, (field, (lowest, highest))): (usize, (&&str, (usize, usize))),
) -> Option<String> {
    const DAY: usize = 3;
    const WEEKDAY: usize = 5;
    if field.contains('?') && index != DAY && index != WEEKDAY {
        return Some("only the day or the weekday can be `?`".into());
    }
    if index == WEEKDAY && field.matches('#').count() > 1 {
        return Some("the weekday can have only one `#`".into());
    }
    if index == WEEKDAY && field.contains(['L', 'l']) && field.contains(',') {
        return Some("a weekday with `L` must stand alone".into());
    }
    field.split(',').find_map(|part| {
        let (start, step) = part.split_once('/').unwrap_or((part, ""));
        if start.parse::<usize>().is_ok_and(|start| start < lowest) {
            return Some(format!("`{start}` is not from {lowest} to {highest}"));
        }
        let is_long = !start.contains('-') && step.parse::<usize>().is_ok_and(|it| it > highest);
        is_long.then(|| format!("the step in `{part}` is over {highest}; a step does not carry over into the next field"))
    })
}

/// A field with each range that wraps around, such as the hours `22-2`, written as two.
fn unwrapped(field: &str, (lowest, highest): (usize, usize)) -> String {
    let number = |word: &str| {
        let mut months = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(' ').zip(1..);
        word.parse::<usize>()
            .ok()
            .or_else(|| months.find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1))
    };
    let parts = field.split(',').map(|part| {
        match part.split_once('-').and_then(|(from, to)| number(from).zip(number(to))) {
            Some((from, to)) if from > to => format!("{from}-{highest},{lowest}-{to}"),
            _ => part.into(),
        }
    });
    parts.collect::<Vec<_>>().join(",")
}

impl Schedule {
    /// The first time after the second that `now` is in.
    fn after(&self, now: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        let second = Timestamp::from_second(now.as_second()).ok()?.to_zoned_datetime(zone.clone());
        Some(self.0.find_next_occurrence(&second, false).ok()?.timestamp())
    }
}

#[derive(Debug)]
struct Cron {
    name: EcoString,
    options: Options,
}

impl ConsumerConfig for Cron {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        if self.options.schedule.after(wiring.context.clock.now(), &TimeZone::UTC).is_none() {
            return Err(fault!(
                "java.lang.IllegalArgumentException",
                "cron:{} will never fire",
                self.name
            ));
        }
        wiring.lifecycle.spawn(async move {
            inlet.lifecycle.stopping.run_until_cancelled(self.tick(&inlet)).await;
        });
        Ok(())
    }
}

impl Cron {
    async fn tick(&self, inlet: &Inlet) {
        let clock = inlet.context.clock;
        let schedule = &self.options.schedule;
        let zone = TimeZone::system();
        let room = Arc::new(Semaphore::new(MAX_OVERLAP));
        let mut previous = None;
        let mut next = schedule.after(clock.now(), &zone);
        while let Some(due) = next {
            sleep_until(due, clock).await;
            let place = room.clone().acquire_owned().await;
            // However many ticks are overdue, this one stands for them all.
            next = schedule.after(due.max(clock.now()), &zone);
            let mut exchange = inlet.exchange(self.options.pattern);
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
        for (name, value) in [
            ("fireTime", Value::Time(now)),
            ("scheduledFireTime", date(due)),
            ("previousFireTime", date(previous)),
            ("nextFireTime", date(next)),
            ("triggerName", self.name.clone().into()),
            ("triggerGroup", eco_format!("Camel_{}", exchange.context.name).into()),
            ("CamelMessageTimestamp", now.into()),
        ] {
            exchange.message.headers.set(&Name::new(name), value);
        }
    }
}

async fn sleep_until(due: Timestamp, clock: Clock) {
    while let Ok(left @ 1..) = u64::try_from(due.as_millisecond() - clock.now().as_millisecond()) {
        tokio::time::sleep(Duration::from_millis(left).min(LONGEST_SLEEP)).await;
    }
}

#[cfg(test)]
mod tests {
    use arriero_core::options::Config;
    use arriero_syntax::source::Report;

    use super::*;

    /// Each expectation is what Quartz's `CronExpression.getNextValidTimeAfter` gives.
    #[test]
    fn the_next_time_is_that_of_quartz() {
        let loader = Loader { config: &Config::default(), report: &Report::default() };
        let now = "2027-01-02T10:20:31.5Z".parse().unwrap();
        for (schedule, next) in [
            ("0/5 * * * * ?", "2027-01-02T10:20:35Z"),
            ("* * * * * ?", "2027-01-02T10:20:32Z"),
            ("0 30 9 ? * MON-FRI", "2027-01-04T09:30:00Z"),
            ("0 0 12 ? * 1", "2027-01-03T12:00:00Z"),
            ("0 0 12 ? * 7", "2027-01-02T12:00:00Z"),
            ("0 0 0 ? * 2-4", "2027-01-04T00:00:00Z"),
            ("0 0 0 ? * 2/3", "2027-01-04T00:00:00Z"),
            ("0 0 0 ? * FRI-MON", "2027-01-03T00:00:00Z"),
            ("0 0 22-2 * * ?", "2027-01-02T22:00:00Z"),
            ("0 15 10 L * ?", "2027-01-31T10:15:00Z"),
            ("0 0 0 LW * ?", "2027-01-29T00:00:00Z"),
            ("0 0 0 16W * ?", "2027-01-15T00:00:00Z"),
            ("0 15 10 ? * 6L", "2027-01-29T10:15:00Z"),
            ("0 0 0 ? * L", "2027-01-09T00:00:00Z"),
            ("0 15 10 ? * 6#3", "2027-01-15T10:15:00Z"),
            ("0 0 0 29 2 ?", "2028-02-29T00:00:00Z"),
            ("0 0 0 1/10 jan,jul ? 2028-2030", "2028-01-01T00:00:00Z"),
            ("10-40/15 */7 * * * ?", "2027-01-02T10:21:10Z"),
        ] {
            let parsed = Schedule::parse(&Text::unplaced(schedule), loader).expect(schedule);
            assert_eq!(parsed.after(now, &TimeZone::UTC).unwrap().to_string(), next, "{schedule}");
        }
    }
}
