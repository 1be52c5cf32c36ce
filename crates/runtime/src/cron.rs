//! Cron expressions, for the components that tick or poll at set times.

use arriero_core::options::{Loader, OptionKind, OptionValue};
use arriero_core::source::{Diagnostic, Problem, Text};
use croner::parser::{CronParser, FixedTimeRule};
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// The times that a Quartz expression names.
#[derive(Clone, Debug)]
pub struct Schedule(croner::Cron);

impl OptionValue for Schedule {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        let error = |why: &str| no_schedule(text, why);
        let mut fields = fields(text);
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

fn fields(text: &str) -> Vec<&str> {
    text.split([' ', '\t', '+']).filter(|it| !it.is_empty()).collect()
}

fn no_schedule(text: &Text, why: &str) -> Diagnostic {
    Diagnostic::error(Problem::InvalidValue, text.span(), format!("this is no schedule: {why}"))
        .help("`0 30 9 ? * MON-FRI` is 9:30 on weekdays, and `0/5 * * * * ?` every 5 seconds")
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
    /// Reads an expression as Quartz itself does, which needs the seconds.
    pub fn with_seconds(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        if fields(text).len() == 5 {
            return Err(no_schedule(text, "it needs 6 or 7 fields, the first for the seconds"));
        }
        Self::parse(text, loader)
    }

    /// Reads an expression as Spring does: `*` may stand for `?`, and Sunday is 0 or 7.
    pub fn of_spring(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let &[second, minute, hour, day, month, weekday] = &fields(text)[..] else {
            return Err(no_schedule(text, "it needs 6 fields"));
        };
        let (day, weekday) = match (day, weekday) {
            (_, "*" | "?") => (if day == "?" { "*" } else { day }, "?"),
            ("*" | "?", _) if !weekday.contains(|it: char| it.is_ascii_digit()) => ("?", weekday),
            _ => {
                let what = "a weekday as a number, or beside a day, in Spring's schedule";
                let error = Diagnostic::unsupported(text.span(), what);
                return Err(
                    error.help("write the weekday's name, such as `MON`, and `*` for the day")
                );
            }
        };
        let quartz = [second, minute, hour, day, month, weekday].join(" ");
        Self::parse(&Text::new(quartz, text.span()), loader)
    }

    /// The first time after the second that `now` is in.
    pub fn after(&self, now: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        let second = Timestamp::from_second(now.as_second()).ok()?.to_zoned_datetime(zone.clone());
        Some(self.0.find_next_occurrence(&second, false).ok()?.timestamp())
    }
}

#[cfg(test)]
mod tests {
    use arriero_core::options::Config;
    use arriero_core::source::Report;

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
