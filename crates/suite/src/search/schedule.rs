//! Which faults one run has, written as `--replay` takes it: `crash@a.camel.yaml:9,503@b.camel.yaml:4#2`.

use std::fmt;
use std::str::FromStr;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::suite::FaultKind;

/// The `occurrence`th time, from 1, that something happens at a place.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Moment {
    pub place: EcoString,
    pub occurrence: u32,
}

/// One fault, and when it happens.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Injection {
    pub kind: FaultKind,
    pub moment: Moment,
}

/// The faults of one run, in order.
#[derive(Clone, Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Schedule(pub(crate) Vec<Injection>);

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Injection { kind, moment }) in self.0.iter().enumerate() {
            write!(formatter, "{}{kind}@{}", if index > 0 { "," } else { "" }, moment.place)?;
            if moment.occurrence > 1 {
                write!(formatter, "#{}", moment.occurrence)?;
            }
        }
        Ok(())
    }
}

impl FromStr for Schedule {
    type Err = &'static str;

    fn from_str(mut text: &str) -> Result<Schedule, Self::Err> {
        let mut injections = Vec::new();
        loop {
            let (kind, rest) = split_kind(text)
                .ok_or("write it as a finding gives it, such as crash@orders.camel.yaml:14")?;
            // A file's name may hold a comma, so only one before a kind ends a fault.
            let mut commas = rest.match_indices(',').map(|(at, _)| at);
            let end = commas.find(|at| split_kind(&rest[at + 1..]).is_some());
            let written = &rest[..end.unwrap_or(rest.len())];
            let counted = written.rsplit_once('#');
            let counted = counted.and_then(|(place, count)| Some((place, count.parse().ok()?)));
            let (place, occurrence) = counted.unwrap_or((written, 1));
            injections.push(Injection { kind, moment: Moment { place: place.into(), occurrence } });
            let Some(end) = end else { return Ok(Schedule(injections)) };
            text = &rest[end + 1..];
        }
    }
}

fn split_kind(text: &str) -> Option<(FaultKind, &str)> {
    let (name, rest) = text.split_once('@')?;
    Some((FaultKind::named(name)?, rest))
}

impl TryFrom<String> for Schedule {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Schedule, Self::Error> {
        text.parse()
    }
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> String {
        schedule.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::Schedule;

    #[test]
    fn a_schedule_reads_as_it_was_written_whatever_the_names_of_its_files() {
        for (text, faults) in [
            ("crash@shop", 1),
            ("503@a.camel.yaml:4#2,lostReply@b/c.camel.yaml:31", 2),
            ("refused@one, two #3@home.camel.yaml:7#12,crash@a,b.camel.yaml:1", 2),
        ] {
            let schedule: Schedule = text.parse().unwrap();
            assert_eq!((schedule.to_string().as_str(), schedule.0.len()), (text, faults));
        }
        for text in ["", "crash", "flood@a.camel.yaml:1"] {
            assert!(text.parse::<Schedule>().is_err(), "{text}");
        }
    }
}
