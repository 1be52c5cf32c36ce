//! The differences from Camel that a case meets, and what a `portable` suite makes of them.

use std::collections::BTreeSet;

use arriero_core::difference::{Announcement, Difference, LABEL};
use arriero_syntax::source::Sources;
use arriero_syntax::terminal::printable;
use serde::{Deserialize, Serialize};

use crate::suite::Suite;
use crate::verdict::{Cause, CauseKind, Failure};
use crate::{Language, translated};

/// A row of `docs/compatibility.md`, and the file and line at which a message met it.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct MetDifference {
    pub place: String,
    pub name: String,
}

impl MetDifference {
    pub(crate) fn new(announcement: Announcement, sources: &Sources) -> MetDifference {
        let place = printable(&sources.place(announcement.span));
        MetDifference { place, name: announcement.difference.name.into() }
    }

    /// Its row. A worker is this same program, so only one that was tampered with names another.
    pub(crate) fn row(&self) -> Option<&'static Difference> {
        Difference::named(&self.name)
    }

    /// Its name, what each engine does, and what to write. The row's own words stay in English.
    pub(crate) fn explain(&self, language: Language) -> String {
        let Some(row) = self.row() else { return String::new() };
        let agree = translated!(language, "So that both agree", "Para que ambos coincidan");
        format!("[{LABEL} {}] {} {agree}: {}", row.name, row.contrast(), row.remedy())
    }
}

/// Fails a case of a `portable` suite that has met a difference. In any suite, a failure gets the
/// differences as possible causes.
pub(crate) fn judge(suite: &Suite, met: &BTreeSet<MetDifference>, failure: &mut Option<Failure>) {
    let is_tolerated = |it: &MetDifference| suite.tolerated.iter().any(|row| row.name == it.name);
    if suite.is_portable && failure.is_none() && !met.iter().all(is_tolerated) {
        *failure = Some(Failure::new(translated!(
            suite.language,
            "Camel would give another result, and this suite is portable",
            "Camel daría otro resultado, y esta suite es portable"
        )));
    }
    if let Some(failure) = failure {
        failure.causes.extend(met.iter().map(|difference| Cause {
            kind: CauseKind::Difference,
            place: difference.place.clone(),
            what: difference.explain(suite.language),
        }));
    }
}
