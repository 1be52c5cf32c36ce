//! Each difference is announced where a case meets it, and nowhere else.

use std::collections::BTreeSet;

use arriero_core::difference::{Difference, UNANNOUNCED};

use super::case::Case;
use super::driver::CaseResult;
use super::topic::Selection;

/// Why what arriero announced will not do, if so. A case that differs may announce other rows too,
/// and one that is refused has been told so.
pub fn check(case: &Case, ours: &CaseResult) -> Result<(), String> {
    let is_told = |name: &&str| ours.refusal.is_some() && case.differs.as_deref() == Some(name);
    let due: BTreeSet<_> = due(case).filter(|name| !is_told(name)).collect();
    let announced: BTreeSet<&str> = ours.announced.iter().copied().collect();
    let (missing, more) = (&due - &announced, &announced - &due);
    if !missing.is_empty() {
        return Err(format!("does not announce {missing:?}"));
    }
    if case.differs.is_none() && !more.is_empty() {
        return Err(format!("announces {more:?}, though the engines agree"));
    }
    Ok(())
}

/// The rows that a case says it announces.
fn due(case: &Case) -> impl Iterator<Item = &str> {
    let is_announced = |name: &&String| UNANNOUNCED.iter().all(|row| row.name != *name);
    let shown = case.differs.iter().filter(|_| !case.unannounced).filter(is_announced);
    shown.chain(&case.announces).map(String::as_str)
}

#[test]
fn each_row_has_a_case_that_announces_it() {
    /// A case can pass no `--stub`, stop no message half way and delete no records.
    const BEYOND_A_CASE: [&str; 3] = ["kafka-deleted-offset", "key-table", "unknown-stub"];
    let cases = Vec::from_iter(Selection::default().topics().into_iter().flat_map(|it| it.cases));
    let announced: BTreeSet<_> = cases.iter().flat_map(due).collect();
    let rows = Difference::all().filter(|row| !UNANNOUNCED.contains(row)).map(|row| row.name);
    let missing: BTreeSet<_> = rows.filter(|name| !announced.contains(name)).collect();
    assert_eq!(Vec::from_iter(missing), BEYOND_A_CASE);
}
