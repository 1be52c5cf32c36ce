//! Each difference is announced where a case meets it, and nowhere else.

use std::collections::BTreeSet;
use std::fs;

use arriero_core::difference::Difference;

use super::case::Case;
use super::driver::CaseResult;
use super::topic::Selection;

const NEAR_MISSES: &str = "tests/conformance/near-misses.txt";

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
    let shown = case.differs.iter().filter(|_| !case.unannounced);
    shown.chain(&case.announces).map(String::as_str)
}

#[test]
fn each_row_has_a_case_that_announces_it() {
    let cases = Vec::from_iter(Selection::default().topics().into_iter().flat_map(|it| it.cases));
    let announced: BTreeSet<_> = cases.iter().flat_map(due).collect();
    let missing = Difference::all().map(|row| row.name).filter(|name| !announced.contains(name));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

/// The replay holds each of these cases to announcing no more than it says.
#[test]
fn each_row_has_a_near_miss() {
    let topics = Selection::default().topics();
    let is_near_miss = |row: &str, (topic, name): (&str, &str)| {
        let mut cases = topics.iter().filter(|it| it.name == topic).flat_map(|it| &it.cases);
        cases.any(|case| {
            let is_run_alike = case.differs.is_none() && !case.unsupported && !case.unexamined;
            case.name == name && is_run_alike && due(case).all(|other| other != row)
        })
    };
    let table = fs::read_to_string(NEAR_MISSES).unwrap();
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    let mut missing: BTreeSet<_> = Difference::all().map(|row| row.name).collect();
    for line in lines {
        let (row, case) = line.split_once(' ').expect(line);
        assert!(missing.remove(row), "no such row, or it is listed twice: {line}");
        assert!(
            is_near_miss(row, case.split_once(':').expect(line)),
            "no such agreeing case: {line}"
        );
    }
    assert!(missing.is_empty(), "{NEAR_MISSES} names no case for {missing:?}");
}
