//! Paths as text, spelled as the route spells them, and the checks that keep data inside a folder.

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::Fault;
use ecow::{EcoString, eco_format};

/// A backslash counts, since a server may run on Windows.
const SEPARATORS: [char; 2] = ['/', '\\'];

/// `name` inside `folder`, which may be empty.
pub(crate) fn join(folder: &str, name: &str) -> EcoString {
    let separator = if folder.is_empty() || folder.ends_with('/') { "" } else { "/" };
    eco_format!("{folder}{separator}{name}")
}

/// The folder, which may be empty, and the last name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    match path.rsplit_once('/') {
        Some(("", name)) => ("/", name),
        parts => parts.unwrap_or(("", path)),
    }
}

/// Each folder on the way to `folder`, from the outermost to itself.
pub(crate) fn with_parents(folder: &str) -> impl Iterator<Item = &str> {
    let ends = folder.match_indices('/').map(|(at, _)| at).chain([folder.len()]);
    ends.filter(|&end| end > 0).map(|end| &folder[..end])
}

/// A new name in the folder of `path`. It starts with a dot, so no consumer takes it.
pub(crate) fn hidden_beside(path: &str) -> EcoString {
    join(split(path).0, &eco_format!(".arriero-{:016x}.tmp", fastrand::u64(..)))
}

/// Whether [`hidden_beside`] could have made this last name.
pub fn is_draft(name: &str) -> bool {
    let number = name.strip_prefix(".arriero-").and_then(|rest| rest.strip_suffix(".tmp"));
    number.is_some_and(|it| it.len() == 16 && it.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// What is left of `path` after `folder`, if it starts there.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder).filter(|_| !folder.is_empty())?;
    if folder.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') }
}

/// The path with no doubled or trailing slash.
pub(crate) fn tidy(path: &str) -> EcoString {
    let root = EcoString::from(if path.starts_with('/') { "/" } else { "" });
    path.split('/').filter(|name| !name.is_empty()).fold(root, |path, name| join(&path, name))
}

/// How many times the path goes up a folder.
pub(crate) fn climbs(path: &str) -> usize {
    path.split(SEPARATORS).filter(|&name| name == "..").count()
}

/// Whether a relative path leads out of the folder that it starts in, at any point.
pub(crate) fn leaves(path: &str) -> bool {
    let step = |depth: usize, name| match name {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    };
    path.split(SEPARATORS).try_fold(0, step).is_none()
}

/// Camel's failure for a name that leads out of the endpoint's folder.
pub(crate) fn jailed(name: &str, folder: &str) -> Fault {
    fault!(
        "java.lang.IllegalArgumentException",
        "Cannot write file with name: {} as the filename is jailed to the starting directory: {folder}",
        name.escape_debug()
    )
}

/// Lets message data name folders below the ones that the route's author wrote, and no others.
pub(crate) fn escape(path: &mut String, data: &str) -> Result<(), Fault> {
    let begun = path.rsplit(SEPARATORS).next().unwrap_or_default();
    let names = format!("{begun}{data}");
    let from_root = path.is_empty() && (data.is_empty() || data.starts_with(SEPARATORS));
    // A last `.` would become `..` if the author's text went on with another.
    if from_root || climbs(&names) > 0 || names.rsplit(SEPARATORS).next() == Some(".") {
        difference::FILE_ESCAPE.announce();
        return Err(fault!(
            "java.lang.IllegalArgumentException",
            "The folder name `{}` comes from the message, so it cannot start at the root or hold `..`",
            data.escape_debug()
        ));
    }
    path.push_str(&data.replace('%', "%25"));
    Ok(())
}

/// `path` with `.*` for a hidden name, which is random: a test must read the same each time.
pub(crate) fn without_hidden_name(path: &str) -> EcoString {
    let (folder, name) = split(path);
    join(folder, if name.starts_with('.') { ".*" } else { name })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_stays_below_the_written_folder() {
        let escaped = |written: &str, data| {
            let mut path = written.to_owned();
            escape(&mut path, data).map(|()| path).ok()
        };
        assert_eq!(escaped("out/", "a/b..c").as_deref(), Some("out/a/b..c"));
        assert_eq!(escaped("../out/", "%2e%2e").as_deref(), Some("../out/%252e%252e"));
        for (written, data) in
            [("out/", ".."), ("out/", "a\\..\\.."), ("out/.", "."), ("out", "/../x"), ("", "/x")]
        {
            assert_eq!(escaped(written, data), None, "{written} {data}");
        }
    }

    #[test]
    fn a_path_may_climb_only_as_far_as_it_descended() {
        assert!(!leaves("a/../b") && !leaves("/a") && !leaves("..a"));
        assert!(leaves("./../a") && leaves("a//../../b") && leaves("../out/a"));
    }
}
