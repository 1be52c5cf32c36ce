//! The conformance suite: arriero must do with each case what real Camel was recorded doing.

mod announcements;
mod as_xml;
pub mod case;
mod driver;
mod fixture;
mod generate_expressions;
mod generate_pipelines;
mod generate_routes;
mod in_process;
mod manual_examples;
mod normalise;
pub mod peer;
mod runtime;
mod topic;
mod values;
mod verdict;
pub mod wire;
mod yaml;

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::{env, thread};

use arriero_core::difference::{Difference, UNRECORDED};
use parking_lot::Mutex;

pub use self::case::Case;
use self::driver::CaseResult;
use self::in_process::Arriero;
use self::topic::{Recording, Selection, Topic};
use crate::judge::Judge;

/// Cases spend most of their time waiting, so many run at once.
const THREADS: usize = 16;

/// Runs a case on both engines, with no recording. The error says where they part.
pub fn compare(case: &Case, camel: &mut Judge) -> Result<(), String> {
    verdict::judge(case, &driver::run(case, camel).result, None, &run_here(case)?)
}

/// Like [`compare`], but the engines may part if arriero announces a difference. Returns whether
/// they did.
fn differs_as_announced(case: &Case, camel: &mut Judge) -> Result<bool, String> {
    let ours = run_here(case)?;
    match verdict::judge(case, &driver::run(case, camel).result, None, &ours) {
        Ok(()) => Ok(false),
        Err(why) if ours.announced.is_empty() => Err(why),
        Err(_) => Ok(true),
    }
}

fn run_here(case: &Case) -> Result<CaseResult, String> {
    caught(|| driver::run(case, &mut Arriero::default()))
}

/// Turns a panic into a failure of one case, so that the others still run.
fn caught<T>(run: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        match payload.downcast::<String>() {
            Ok(message) => *message,
            Err(payload) => payload.downcast_ref::<&str>().unwrap_or(&"a panic").to_string(),
        }
    })
}

fn complaint(topic: &Topic, case: &str, why: &str) -> String {
    format!("{}:{case}\n    {}", topic.name, why.replace('\n', "\n    "))
}

fn replay_one(topic: &Topic, case: &Case) -> Result<(), String> {
    if case.unrecorded {
        return announcements::check(case, &run_here(case)?);
    }
    let is_current = |recording: &&Recording| {
        recording.input == case.fingerprint()
            && recording.arriero.is_some() == case.differs.is_some()
    };
    let recording = topic.recording(case).filter(is_current);
    let recording = recording
        .ok_or_else(|| format!("new or changed: run tests/camel/record {}", topic.name))?;
    let ours = run_here(case)?;
    verdict::judge(case, &recording.camel, recording.arriero.as_ref(), &ours)?;
    announcements::check(case, &ours)
}

fn replay(is_wanted: impl Fn(&Case) -> bool, replay_one: fn(&Topic, &Case) -> Result<(), String>) {
    let selection = Selection::from_env();
    let topics = selection.topics();
    let cases = topics.iter().flat_map(|topic| topic.cases.iter().map(move |case| (topic, case)));
    let cases: Vec<_> =
        cases.filter(|(_, case)| selection.includes(case) && is_wanted(case)).collect();
    let queue = Mutex::new(cases.iter());
    let next = || queue.lock().next();
    let complaints = Mutex::new(BTreeSet::new());
    thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                while let Some((topic, case)) = next() {
                    if let Err(why) = replay_one(topic, case) {
                        complaints.lock().insert(complaint(topic, &case.name, &why));
                    }
                }
            });
        }
    });
    let complaints = Vec::from_iter(complaints.into_inner());
    assert!(
        complaints.is_empty(),
        "{}\n\n{} of {} cases fail",
        complaints.join("\n\n"),
        complaints.len(),
        cases.len()
    );
    let count = |kind: &dyn Fn(&Case) -> bool| {
        cases.iter().filter(|(_, case)| !case.unrecorded && kind(case)).count()
    };
    let agrees = |case: &Case| case.differs.is_none() && !case.unsupported && !case.unexamined;
    println!(
        "{} cases agree, {} of them routes; {} differ as listed, {} are unsupported, {} unexamined",
        count(&agrees),
        count(&|case| agrees(case) && !case.input.contains_key("expression")),
        count(&|case| case.differs.is_some()),
        count(&|case| case.unsupported),
        count(&|case| case.unexamined),
    );
}

/// Runs the named test in the recordings' time zone. Only a new process can be given another one.
fn in_utc(test: &str, run: impl FnOnce()) {
    if env::var_os("TZ").is_some_and(|zone| zone == "UTC") {
        return run();
    }
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", &format!("conformance::{test}"), "--include-ignored", "--show-output"])
        .env("TZ", "UTC")
        .output()
        .unwrap();
    let output = String::from_utf8_lossy(&[child.stdout, child.stderr].concat()).into_owned();
    assert!(output.contains("test result: ok. 1 passed"), "{output}");
    println!("{output}");
}

#[test]
fn cases_agree_with_their_recordings() {
    in_utc("cases_agree_with_their_recordings", || replay(|case| !case.needs_server(), replay_one));
}

#[test]
#[ignore = "needs PostgreSQL, MariaDB and sshd"]
fn cases_with_servers_agree_with_their_recordings() {
    in_utc("cases_with_servers_agree_with_their_recordings", || {
        replay(Case::needs_server, replay_one)
    });
}

#[test]
fn every_recording_has_its_case() {
    for topic in Selection::from_env().topics() {
        let names: BTreeSet<_> = topic.cases.iter().map(|case| &case.name).collect();
        let orphan = topic.recordings.iter().find(|recording| !names.contains(&recording.case));
        assert_eq!(
            orphan.map(|orphan| &orphan.case),
            None,
            "run tests/camel/record {}",
            topic.name
        );
    }
}

#[test]
fn the_differences_are_the_documented_ones() {
    let cases = Selection::default().topics().into_iter().flat_map(|topic| topic.cases);
    let used: BTreeSet<_> = cases.filter_map(|case| case.differs).collect();
    let recorded = Difference::all().filter(|row| !UNRECORDED.contains(row));
    let documented: BTreeSet<_> = recorded.map(|row| row.name.to_owned()).collect();
    let (no_row, no_case) = (&used - &documented, &documented - &used);
    assert!(
        used == documented,
        "crates/core/src/difference/rows has none for {no_row:?}, and no case shows {no_case:?}"
    );
}

/// Camel is asked only about a new or changed case; arriero's side of a difference is always taken afresh.
fn record_one(topic: &Topic, case: &Case, judge: &mut Option<Judge>) -> Result<Recording, String> {
    let input = case.fingerprint();
    let camel = match topic.recording(case) {
        Some(old) if old.input == input && env::var_os("ARRIERO_RECORD_ALL").is_none() => {
            old.camel.clone()
        }
        _ => {
            // A JVM that failed may be stuck, so it is put back only on success.
            let mut running = judge.take().unwrap_or_else(Judge::start);
            let outcome = caught(|| driver::run(case, &mut running))?;
            *judge = Some(running);
            // Shown so that a case which fails for another reason than its author meant is noticed.
            if let Some(note) = outcome
                .notes
                .iter()
                .rfind(|note| !note.starts_with("WARN ") && !note.starts_with("ERROR "))
            {
                let verb = if outcome.refusal.is_some() { "refuses" } else { "throws" };
                println!(
                    "{}",
                    complaint(
                        topic,
                        &case.name,
                        &format!("Camel {verb} {:.200}", note.lines().next().unwrap_or_default())
                    )
                );
            }
            outcome.result
        }
    };
    let arriero =
        case.differs.as_ref().map(|_| run_here(case)).transpose()?.map(|outcome| outcome.result);
    Ok(Recording { case: case.name.clone(), input, camel, arriero })
}

#[test]
#[ignore = "needs a JVM and Camel's jars: run tests/camel/record"]
fn record_on_camel() {
    let selection = Selection::from_env();
    let (mut judge, mut complaints) = (None, Vec::new());
    for topic in selection.topics() {
        let mut fresh = Vec::new();
        for case in topic.cases.iter().filter(|case| selection.includes(case) && !case.unrecorded) {
            match record_one(&topic, case, &mut judge) {
                Ok(recording) => fresh.push(recording),
                Err(why) => complaints.push(complaint(&topic, &case.name, &why)),
            }
        }
        topic.save(&fresh);
    }
    assert!(complaints.is_empty(), "not recorded:\n\n{}", complaints.join("\n\n"));
}

#[test]
#[ignore = "needs a JVM and Camel's jars"]
fn a_made_up_case_is_compared_on_camel() {
    let mut camel = Judge::start();
    let case =
        serde_json::json!({"steps": [{"setBody": {"simple": "${body}!"}}], "message": {"body": 7}});
    assert_eq!(compare(&Case::new(case), &mut camel), Ok(()));
    let needs_a_jvm = serde_json::json!({"steps": [{"to": "bean:java.lang.Object?method=hashCode"}], "script": []});
    assert!(compare(&Case::new(needs_a_jvm), &mut camel).is_err());
}
