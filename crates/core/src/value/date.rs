//! The patterns of Java's `SimpleDateFormat`, in English.

use std::fmt::{self, Write};

use ecow::EcoString;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::Fault;
use crate::fault;

/// Generated from Java 17: a zone, its standard name and its summer name on each line.
const JAVA_ZONE_NAMES: &str = include_str!("zone_names.txt");
const LETTERS: &str = "GyYMLwWDdFEuaHkKhmsSzZX";

/// A parsed pattern such as `yyyy-MM-dd'T'HH:mm`.
#[derive(Clone, Debug)]
pub struct DatePattern(Vec<Piece>);

#[derive(Clone, Copy, Debug)]
enum Piece {
    Literal(char),
    /// A letter, and how many times it is written.
    Field(char, usize),
}

impl DatePattern {
    /// Parses a pattern, failing as Java does.
    pub fn parse(pattern: &str) -> Result<DatePattern, Fault> {
        let illegal = |why: &str| fault!("java.lang.IllegalArgumentException", "{why}");
        let mut pieces = Vec::new();
        let mut quoted = false;
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\'' if characters.next_if_eq(&'\'').is_some() => pieces.push(Piece::Literal('\'')),
                '\'' => quoted = !quoted,
                _ if quoted || !character.is_ascii_alphabetic() => {
                    pieces.push(Piece::Literal(character));
                }
                letter => {
                    let count = 1 + std::iter::from_fn(|| characters.next_if_eq(&letter)).count();
                    if !LETTERS.contains(letter) || (letter == 'X' && count > 3) || count > 255 {
                        return Err(illegal(&format!("Illegal pattern character '{letter}'")));
                    }
                    pieces.push(Piece::Field(letter, count));
                }
            }
        }
        if quoted { Err(illegal("Unterminated quote")) } else { Ok(DatePattern(pieces)) }
    }

    /// Whether it spells out a zone's name (`zzzz`), which only Java's own tables hold.
    pub fn names_zone(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Field('z', 4..)))
    }

    /// The date, in milliseconds since 1970, as it reads in `zone`.
    pub fn format(&self, millis: i64, zone: &TimeZone) -> Result<EcoString, Fault> {
        let out_of_range =
            || fault!("java.lang.IllegalArgumentException", "The date is out of range");
        let time = Timestamp::from_millisecond(millis).map_err(|_| out_of_range())?;
        let time = time.to_zoned_datetime(zone.clone());
        let mut text = EcoString::new();
        for piece in &self.0 {
            match *piece {
                Piece::Literal(character) => text.push(character),
                Piece::Field(letter, count) => {
                    field(&time, letter, count, &mut text).map_err(|_| out_of_range())?;
                }
            }
        }
        Ok(text)
    }
}

/// `TimeZone.getTimeZone`, but with no silent fall back to GMT.
pub fn time_zone(name: &str) -> Option<TimeZone> {
    let Some(offset) = name.strip_prefix("GMT").filter(|rest| rest.starts_with(['+', '-'])) else {
        return TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name));
    };
    let number: i32 = offset.parse().ok()?;
    let (hours, minutes) =
        if offset.len() > 3 { (number / 100, number % 100) } else { (number, 0) };
    let seconds = (hours.abs() < 24 && minutes.abs() < 60).then(|| hours * 3600 + minutes * 60)?;
    Some(TimeZone::fixed(jiff::tz::Offset::from_seconds(seconds).ok()?))
}

/// A zone's short name at this time. Java has one even where the time zone database gives an offset.
pub(super) fn zone_name(time: &ZonedDateTime) -> String {
    let own = time.strftime("%Z").to_string();
    let of_java = || {
        let mut rows = JAVA_ZONE_NAMES.lines().filter_map(|line| line.split_once(' '));
        let (_, names) = rows.find(|(zone, _)| Some(*zone) == time.time_zone().iana_name())?;
        let (standard, summer) = names.split_once(' ')?;
        let offset_at = |at: Timestamp| time.time_zone().to_offset(at);
        let is_dst = time.time_zone().to_offset_info(time.timestamp()).dst().is_dst();
        // The database has Morocco's winter time as the exception, and Java its summer time.
        let next = time.time_zone().following(time.timestamp()).next();
        let is_summer = match next {
            Some(next) if next.dst().is_dst() != is_dst => {
                offset_at(next.timestamp()) < time.offset()
            }
            _ => is_dst,
        };
        Some(if is_summer { summer } else { standard })
    };
    own.starts_with(['+', '-']).then(of_java).flatten().map_or(own, String::from)
}

fn field(time: &ZonedDateTime, letter: char, count: usize, out: &mut EcoString) -> fmt::Result {
    let weekday = i32::from(time.weekday().to_sunday_zero_offset());
    // Weeks start on Sunday, and belong to the year of their Saturday.
    let saturday = time.date().saturating_add((6 - weekday).days());
    let day = i32::from(time.day());
    let hour = i32::from(time.hour());
    let mut name =
        |short, long| write!(out, "{}", time.strftime(if count < 4 { short } else { long }));
    let number = match letter {
        'M' | 'L' if count >= 3 => return name("%b", "%B"),
        'E' => return name("%a", "%A"),
        'a' => return name("%p", "%p"),
        'z' if time.time_zone().iana_name().is_none() && time.offset().seconds() != 0 => {
            return name("GMT%:z", "GMT%:z");
        }
        'z' => return out.write_str(&zone_name(time)),
        'Z' => return name("%z", "%z"),
        'X' if time.offset().seconds() == 0 => return out.write_str("Z"),
        'X' if count == 1 => return write!(out, "{:+03}", time.offset().seconds() / 3600),
        'X' if count == 2 => return name("%z", "%z"),
        'X' => return name("%:z", "%:z"),
        'G' => return out.write_str(if time.year() > 0 { "AD" } else { "BC" }),
        'y' | 'Y' => {
            let year = i32::from(if letter == 'y' { time.year() } else { saturday.year() });
            if count == 2 { year % 100 } else { year }
        }
        'M' | 'L' => time.month().into(),
        'w' => (i32::from(saturday.day_of_year()) - 1) / 7 + 1,
        'W' => (day + 5 - weekday) / 7 + 1,
        'D' => time.day_of_year().into(),
        'd' => day,
        'F' => (day - 1) / 7 + 1,
        'u' => time.weekday().to_monday_one_offset().into(),
        'H' => hour,
        'k' => (hour + 23) % 24 + 1,
        'K' => hour % 12,
        'h' => (hour + 11) % 12 + 1,
        'm' => time.minute().into(),
        's' => time.second().into(),
        _ => time.millisecond().into(),
    };
    write!(out, "{number:0count$}")
}
