//! The lines in which a server describes its files.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use suppaftp::list::ListParser;

use crate::storage::Stamp;

/// What a line says about a name.
#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    Folder,
    File(Stamp),
    /// A link, or a file whose time is given only to the minute. The server has to be asked.
    Unsure {
        length: u64,
    },
}

/// A line of `MLSD` or `MLST`, as RFC 3659 has it. The folder itself and its parent give `None`.
pub(super) fn of_facts(line: &str) -> Option<(&str, Kind)> {
    let (facts, name) = line.split_once(' ')?;
    let fact = |wanted: &str| {
        let mut facts = facts.split(';').filter_map(|fact| fact.split_once('='));
        facts.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    };
    let length = fact("size").and_then(|size| size.parse().ok());
    let kind = match (
        fact("type")?.to_ascii_lowercase().as_str(),
        length,
        fact("modify").and_then(time),
    ) {
        ("cdir" | "pdir", ..) => return None,
        ("dir", ..) => Kind::Folder,
        ("file", Some(length), Some(modified)) => Kind::File(Stamp { length, modified }),
        _ => Kind::Unsure { length: length.unwrap_or(0) },
    };
    Some((name, kind))
}

/// A line of `LIST`, as Unix or Windows writes it.
pub(super) fn of_list(line: &str) -> Option<(String, Kind)> {
    let file = ListParser::parse_posix(line).or_else(|_| ListParser::parse_dos(line)).ok()?;
    let kind = if file.is_directory() {
        Kind::Folder
    } else {
        Kind::Unsure { length: file.size() as u64 }
    };
    Some((file.name().into(), kind))
}

/// The milliseconds since 1970 of `YYYYMMDDHHMMSS`. A fraction is dropped, since a server may give
/// it in one reply and not in another.
pub(super) fn time(text: &str) -> Option<i64> {
    let time = DateTime::strptime("%Y%m%d%H%M%S", text.get(..14)?).ok()?;
    Some(TimeZone::UTC.to_timestamp(time).ok()?.as_millisecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_spaces_and_semicolons() {
        let stamp = Stamp { length: 7, modified: 86_400_000 };
        let line = "Type=file;Size=7;Modify=19700102000000.123;  a; b ";
        assert_eq!(of_facts(line), Some((" a; b ", Kind::File(stamp))));
        assert_eq!(of_facts("type=cdir;modify=19700102000000; /in"), None);
        let line = "-rw-r--r--    1 0        0               7 Jan 02 00:00 a b.txt";
        assert_eq!(of_list(line), Some(("a b.txt".into(), Kind::Unsure { length: 7 })));
    }
}
