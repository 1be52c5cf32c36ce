//! Every way in which arriero differs from Camel, and how a message that meets one is announced.
//!
//! Each [`Difference`] is declared once, in `rows/`. `docs/compatibility.md`, the lint rule, the
//! reports and the log all come from that. The code that departs from Camel says so with one call:
//!
//! ```text
//! difference::CSV_COLUMNS.announce_if(|| keys != first_keys);
//! ```
//!
//! The call goes to the current [`Watch`], which knows the file and the line. A plain `run` has
//! none, so the condition is never evaluated.

mod rows;
mod watch;

use arriero_syntax::source::{Diagnostic, Span};
pub use rows::*;
pub use watch::{Listener, Watch, collect, ignoring, is_watched, unwatched};

/// The word that marks an announcement in a log or a report. It is also the lint rule's name.
pub const LABEL: &str = "camel-difference";

/// One row of `docs/compatibility.md`. The texts are Markdown, with no full stop at the end.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Difference {
    pub name: &'static str,
    /// What Camel does.
    pub camel: &'static str,
    /// What arriero does.
    pub arriero: &'static str,
    /// What to write so that both agree.
    pub instead: &'static str,
}

/// A difference, and the place in the routes that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Announcement {
    pub span: Span,
    pub difference: &'static Difference,
}

impl Difference {
    /// Every row.
    pub fn all() -> impl Iterator<Item = &'static Difference> {
        let faults = FAULTS.iter().flat_map(|(_, rows)| *rows);
        NOT_REPRODUCED.iter().chain(faults).chain(UNRECORDED).copied()
    }

    /// The row with this name.
    pub fn named(name: &str) -> Option<&'static Difference> {
        Difference::all().find(|difference| difference.name == name)
    }

    /// Says that Camel would give another result at the step or the consumer that is running.
    #[cold]
    pub fn announce(&'static self) {
        Watch::current().announce(self);
    }

    /// Announces it if somebody watches and `differs` holds.
    #[inline]
    pub fn announce_if(&'static self, differs: impl FnOnce() -> bool) {
        if is_watched() && differs() {
            self.announce();
        }
    }

    /// Announces it at a place of its own. Called while the routes load, it also tells lint.
    #[cold]
    pub fn announce_at(&'static self, span: Span) {
        Watch::current().at(span).announce(self);
    }

    /// Adds to the help of `error` that Camel would start with what it refuses.
    pub fn refusal(&self, error: Diagnostic) -> Diagnostic {
        if error.problem.is_unsupported() {
            return error;
        }
        let note = format!("Camel would start all the same ({LABEL} {})", self.name);
        let help = error.help.map_or(note.clone(), |help| format!("{help}; {note}"));
        Diagnostic { help: Some(help), ..error }
    }

    /// What each engine does, as plain sentences.
    pub fn contrast(&self) -> String {
        format!("Camel: {}. arriero: {}.", without_links(self.camel), without_links(self.arriero))
    }

    /// What to write so that both agree, as a plain sentence.
    pub fn remedy(&self) -> String {
        format!("{}.", without_links(self.instead))
    }
}

/// Markdown with each `[text](page.md)` reduced to its text.
fn without_links(markdown: &str) -> String {
    let mut plain = String::new();
    let mut rest = markdown;
    while let Some((before, link)) = rest.split_once("](")
        && let Some((start, text)) = before.rsplit_once('[')
        && let Some((_, after)) = link.split_once(')')
    {
        plain.extend([start, text]);
        rest = after;
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_link_leaves_its_text() {
        let plain = super::without_links("`a[0]` [waits](reliability.md#overload), or [not](b.md)");
        assert_eq!(plain, "`a[0]` waits, or not");
    }
}
