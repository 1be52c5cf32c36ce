//! `arriero test` on the lesson's suite: one student, and a class.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use arriero::exchange::Clock;

use crate::answers;
use crate::process::repository;
use crate::table::print_ours;

const RUNS: usize = 100;
const STUDENTS: usize = 200;

fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.arg("test").arg(repository("routes"));
    command
}

/// Every run must give the same report. So must a wrong answer, whose report has a timeline.
pub fn lesson() {
    let wrong = tempfile::tempdir().unwrap();
    answers::write(wrong.path(), answers::NO_UPDATE, None);
    for (what, submission) in [("a right answer", None), ("a wrong answer", Some(wrong.path()))] {
        let (mut reports, mut times, processor) = (vec![], vec![], children_seconds());
        for _ in 0..RUNS {
            let (mut command, clock) = (command(), Clock::real());
            command.args(submission.into_iter().flat_map(|it| ["--submission".as_ref(), it]));
            let output = command.output().unwrap();
            times.push(clock.elapsed().as_secs_f64() * 1000.0);
            assert_eq!(output.status.code(), Some(submission.is_some().into()));
            reports.push(output.stdout);
        }
        reports.dedup();
        assert_eq!(reports.len(), 1, "the reports differ");
        let measure = format!("`arriero test routes` on {what}");
        print_ours(&measure, "ms", &times);
        print_ours(&measure, "CPU ms", &[(children_seconds() - processor) * 1000.0 / RUNS as f64]);
    }
}

pub fn class() {
    let home = tempfile::tempdir().unwrap();
    let (class, grades) = (home.path().join("class"), home.path().join("grades"));
    answers::write_class(&class, STUDENTS);
    let mut command = command();
    command.args(["--jobs=2", "--submissions"]).arg(class).arg("--output").arg(&grades);
    let (processor, clock, mut peak) = (children_seconds(), Clock::real(), 0.0f64);
    let mut grader = command.stdout(Stdio::null()).spawn().unwrap();
    while grader.try_wait().unwrap().is_none() {
        peak = peak.max(family_megabytes(&grader.id().to_string()));
        std::thread::sleep(Duration::from_millis(5));
    }
    let seconds = clock.elapsed().as_secs_f64();
    let table = fs::read_to_string(grades.join("grades.csv")).unwrap();
    assert_eq!(table.lines().count(), STUDENTS + 1);
    // Two of the seven honest answers are right.
    assert_eq!(table.matches("\",9,9,").count(), 50, "{table}");
    let measure = format!("Grading {STUDENTS} submissions, 28 of them broken or hostile");
    print_ours(&measure, "s", &[seconds]);
    print_ours(&measure, "CPU s", &[children_seconds() - processor]);
    print_ours(&measure, "MB", &[peak]);
}

/// The CPU time of the processes that this one has waited for, and of theirs.
fn children_seconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let ticks = stat.rsplit(')').next().unwrap().split_whitespace().skip(13).take(2);
    ticks.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0
}

/// The peak memory so far of a process, plus that of each child that it has now.
fn family_megabytes(process: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.flat_map(|it| fs::read_to_string(it.path().join("children"))).collect();
    let own = peak.map_or(0.0, |kilobytes| kilobytes.parse::<f64>().unwrap() / 1024.0);
    own + children.split_whitespace().map(family_megabytes).sum::<f64>()
}
