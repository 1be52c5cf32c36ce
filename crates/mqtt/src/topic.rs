//! The names of topics, and the filters that match them.

use arriero_core::value::Fault;
use arriero_core::{difference, fault};

/// Why some text is no name or no filter.
pub(crate) type Check = fn(&str) -> Result<(), &'static str>;

/// A broker drops the connection of a client that sends a control character.
fn check_text(text: &str) -> Result<(), &'static str> {
    if text.is_empty() || text.len() > u16::MAX.into() || text.contains(char::is_control) {
        return Err("a topic has from 1 to 65,535 bytes, and no control character");
    }
    Ok(())
}

pub(crate) fn check_name(name: &str) -> Result<(), &'static str> {
    if name.contains(['+', '#']) {
        return Err("a topic to publish to cannot hold the wildcards `+` and `#`");
    }
    check_text(name)
}

pub(crate) fn check_filter(filter: &str) -> Result<(), &'static str> {
    let mut levels = filter.split('/');
    let last = levels.next_back().filter(|last| *last != "#");
    if levels.chain(last).any(|level| level != "+" && level.contains(['+', '#'])) {
        return Err("`+` must be a whole level of a filter, and `#` the whole last one");
    }
    check_text(filter)
}

/// A wildcard at the start does not match the broker's own topics, which start with `$`.
pub(crate) fn matches(filter: &str, name: &str) -> bool {
    if name.starts_with('$') && filter.starts_with(['+', '#']) {
        return false;
    }
    let mut levels = name.split('/');
    for wanted in filter.split('/') {
        match levels.next() {
            _ if wanted == "#" => return true,
            Some(level) if wanted == "+" || wanted == level => {}
            _ => return false,
        }
    }
    levels.next().is_none()
}

/// Lets message data be part of one level of a topic.
pub(crate) fn escape(path: &mut String, data: &str) -> Result<(), Fault> {
    if data.contains(['/', '+', '#']) {
        difference::BROKER_ADDRESS.announce();
        return Err(fault!(
            "java.lang.IllegalArgumentException",
            "Message data in an MQTT topic cannot hold any of / + #"
        ));
    }
    path.push_str(data);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_match_as_the_specification_says() {
        for (filter, name) in [("a/#", "a"), ("a/#", "a/b/c"), ("+/+", "/a"), ("$SYS/#", "$SYS/a")]
        {
            assert!(check_filter(filter).is_ok() && matches(filter, name), "{filter}");
        }
        for (filter, name) in [("a/+", "a"), ("a/+", "a/b/c"), ("#", "$SYS/a"), ("a", "A")] {
            assert!(check_filter(filter).is_ok() && !matches(filter, name), "{filter}");
        }
        for filter in ["", "a#", "#/a", "a+/b", "a\0"] {
            assert!(check_filter(filter).is_err(), "{filter}");
        }
    }
}
