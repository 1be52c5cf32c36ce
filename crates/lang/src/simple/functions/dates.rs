//! `${date:…}`.

use arriero_core::exchange::names;
use arriero_core::options::Millis;
use arriero_core::value::Value;
use arriero_core::value::date::{DatePattern, time_zone};
use arriero_syntax::source::{Diagnostic, Text};
use jiff::tz::TimeZone;

use super::{Arguments, Function, prefix};
use crate::simple::parse::{Parsed, Parser, error};
use crate::simple::{EvalResult, Kind, Node, Store, illegal};

pub(super) static FUNCTIONS: &[Function] = &[
    prefix(
        "date:",
        "command:pattern",
        "A date: `now`, `millis`, `exchangeCreated`, `file` or `header.name`, maybe with offsets such as `now-1h30m`.",
        |_, rest| {
            let (command, pattern) = rest.split_once(':').unwrap_or((rest, &rest[rest.len()..]));
            date(&rest.part(command), None, &rest.part(pattern))
        },
    ),
    prefix(
        "date-with-timezone:",
        "command:zone:pattern",
        "A date as it reads in a time zone.",
        with_zone,
    ),
];

/// What is done to the date once it is found.
#[derive(Debug)]
struct Format {
    offset: i64,
    pattern: Option<EvalResult<DatePattern>>,
    /// The system's zone is looked up on first use, not at load.
    zone: Option<TimeZone>,
    as_millis: bool,
}

fn with_zone(_: Parser, rest: &Text) -> Parsed<Kind> {
    let [command, zone, pattern] = rest.splitn(3, ':').collect::<Vec<_>>()[..] else {
        return Err(error(rest, "a date, a zone and a pattern must follow")
            .help("write `${date-with-timezone:now:UTC:HH:mm}`"));
    };
    let found = (!zone.is_empty()).then(|| {
        time_zone(zone).ok_or_else(|| {
            Diagnostic::unsupported(rest.part(zone).span(), format!("the time zone `{zone}`"))
                .help("write a name such as `America/Mexico_City`, or `GMT-6`")
        })
    });
    date(&rest.part(command), found.transpose()?, &rest.part(pattern))
}

fn date(command: &Text, zone: Option<TimeZone>, pattern: &Text) -> Parsed<Kind> {
    let (name, offsets) = command.split_at(command.find(['+', '-']).unwrap_or(command.len()));
    let name = name.trim();
    let key = name.rsplit('.').next().unwrap_or_default();
    let source = match name.split_inclusive('.').next().unwrap_or_default() {
        "now" | "millis" => Kind::call(
            "now",
            |it| Ok(Value::Time(it.exchange.context.clock.now().as_millisecond())),
            Vec::new(),
        ),
        "file" => Kind::Read(Store::Header.place(&names::FILE_LAST_MODIFIED)),
        "header." => Kind::Read(Store::Header.place(key)),
        "variable." => Kind::Read(Store::Variable.place(key)),
        "exchangeProperty." => Kind::Read(Store::Property.place(key)),
        "exchangeCreated" => {
            Kind::call("exchangeCreated", |it| Ok(Value::Time(it.exchange.created())), Vec::new())
        }
        _ => Kind::Fail(illegal(&format!("Command not supported for dateExpression: {name}"))),
    };
    let mut offset = 0_i64;
    for (at, sign) in offsets.match_indices(['+', '-']) {
        let amount = offsets[at + 1..].split(['+', '-']).next().unwrap_or_default().trim();
        let Millis(millis) = Millis::parse(amount).ok_or_else(|| {
            error(&command.part(amount), format!("`{amount}` is not a length of time"))
                .help("write one such as `1d` or `2h30m`")
        })?;
        offset = offset.saturating_add(if sign == "+" { millis } else { -millis });
    }
    let parsed = (!pattern.is_empty()).then(|| DatePattern::parse(pattern));
    if matches!(&parsed, Some(Ok(parsed)) if parsed.names_zone()) {
        return Err(Diagnostic::unsupported(
            pattern.span(),
            "the long name of a time zone, `zzzz`",
        ));
    }
    let format = Format { offset, pattern: parsed, zone, as_millis: name == "millis" };
    Ok(Kind::call("date", run, vec![Node::new(command, source), Node::prepared(pattern, format)]))
}

fn run(it: &mut Arguments) -> EvalResult {
    let date = it.value(0)?;
    let Some(millis) = (if let Value::Long(millis) = date { Some(millis) } else { date.as_date() })
    else {
        return Err(illegal("Cannot find a Date or a Long for the date function"));
    };
    let format = it.nodes[1].as_prepared::<Format>().expect("prepared at load");
    let millis = millis.saturating_add(format.offset);
    Ok(match &format.pattern {
        Some(Ok(pattern)) => {
            pattern.format(millis, &format.zone.clone().unwrap_or_else(TimeZone::system))?.into()
        }
        Some(Err(illegal)) => return Err(illegal.clone()),
        None if format.as_millis => Value::Long(millis),
        None => Value::Time(millis),
    })
}
