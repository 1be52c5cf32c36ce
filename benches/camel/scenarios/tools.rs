//! `lint` and `test` as whole processes, at growing sizes. Camel has nothing to compare them with.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{fs, thread};

use arriero_core::exchange::Clock;
use tempfile::TempDir;

use crate::process::repository;
use crate::report::{Table, summary};
use crate::usage::peak_megabytes;
use crate::{Bench, answers, folders};

/// How many times the usual size, and how many runs at it.
const SCALES: [(usize, usize); 3] = [(1, 11), (10, 3), (100, 1)];
const SUITE: &str = "leccion-20.test.yaml";
const STUDENTS: usize = 200;

pub fn lint(bench: &mut Bench) {
    for (scale, runs) in scales(bench) {
        let project = folders::folder(lesson());
        for copy in 1..scale {
            let routes = lesson().filter(|(name, _)| name.ends_with(".camel.yaml"));
            folders::write(
                project.path(),
                routes.map(|(name, text)| (format!("{copy}-{name}"), renamed(&text, copy))),
            );
        }
        let title = format!("`lint` of one application, {scale}x `routes/`");
        measure(bench, &title, runs, &["lint".as_ref(), project.path().as_ref()], 0);
    }
    let (class, copies) = (tempfile::tempdir().unwrap(), bench.size(100));
    (0..copies).for_each(|copy| folders::write(&class.path().join(copy.to_string()), lesson()));
    let title = format!("`lint` of {copies} folders like `routes/`");
    measure(bench, &title, 3, &["lint".as_ref(), class.path().as_ref()], 0);
}

pub fn grading(bench: &mut Bench) {
    for (scale, runs) in scales(bench) {
        let title = format!("`test` of the lesson's suite, with {scale}x its cases");
        measure(bench, &title, runs, &["test".as_ref(), longer_suite(scale).path().as_ref()], 0);
    }
    let (home, students) = (tempfile::tempdir().unwrap(), bench.size(STUDENTS));
    let (class, grades) = (home.path().join("class"), home.path().join("grades"));
    answers::write_class(&class, students);
    let routes = repository("routes");
    let arguments =
        [Path::new("test"), &routes, "--submission".as_ref(), &class.join("student-001")];
    measure(bench, "`test` of one right submission", 11, &arguments.map(Path::as_os_str), 0);
    let arguments = [
        Path::new("test"),
        &routes,
        "--jobs=2".as_ref(),
        "--submissions".as_ref(),
        &class,
        "--output".as_ref(),
        &grades,
    ];
    let title = format!("`test` of {students} submissions, one in seven broken or hostile");
    measure(bench, &title, 1, &arguments.map(Path::as_os_str), 1);
    let table = fs::read_to_string(grades.join("grades.csv")).unwrap();
    assert_eq!(table.lines().count(), students + 1);
    // Two of the seven honest answers are right.
    assert_eq!(table.matches("\",9,9,").count(), if bench.quick { 2 } else { 50 }, "{table}");
}

pub fn search(bench: &mut Bench) {
    for pairs in [100, 1000] {
        search_pairs(bench, bench.size(pairs));
    }
}

/// The first search of `examples/one-order`, with more pairs.
fn search_pairs(bench: &mut Bench, pairs: usize) {
    let suite = fs::read_to_string(repository("examples/one-order/one-order.test.yaml")).unwrap();
    assert!(suite.contains("pairs: 20,"));
    let suite = suite.replace("pairs: 20,", &format!("pairs: {pairs},"));
    let home = folders::folder([("examples/one-order/one-order.test.yaml", suite)]);
    folders::write(&home.path().join("routes"), lesson());
    let project = home.path().join("examples/one-order");
    let case = "--case=an order reaches each channel once";
    let arguments = [Path::new("test"), &project, case.as_ref(), "--jobs=2".as_ref()];
    let title =
        format!("`test` of one order through `routes/`, with every fault and {pairs} pairs");
    measure(bench, &title, 3, &arguments.map(Path::as_os_str), 0);
}

pub fn mutate(bench: &mut Bench) {
    for (scale, runs) in scales(bench).into_iter().take(2) {
        let projects = [
            (format!("the lesson's suite, with {scale}x its cases"), longer_suite(scale)),
            (format!("{scale}x a new project's routes and cases"), larger_new_project(scale)),
        ];
        for (what, project) in projects {
            let arguments =
                [Path::new("test"), project.path(), "--mutate".as_ref(), "--jobs=2".as_ref()];
            let title = format!("`test --mutate` of {what}");
            measure(bench, &title, runs.min(3), &arguments.map(Path::as_os_str), 0);
        }
    }
}

/// What `arriero init` writes, with its route and its cases `scale` times, each on a path of its own.
fn larger_new_project(scale: usize) -> TempDir {
    let read = |name| fs::read_to_string(repository("src/cli/init").join(name)).unwrap();
    let (routes, suite) = (read("orders.camel.yaml"), read("orders.test.yaml"));
    let (_, cases) = suite.split_once("\ncases:\n").unwrap();
    let copies = |text: &str| -> String {
        let copy = |number| {
            text.replace("/orders", &format!("/orders-{number}"))
                .replace("take-order", &format!("take-order-{number}"))
                .replace("- name: ", &format!("- name: {number}. "))
        };
        (0..scale).map(copy).collect()
    };
    folders::folder([
        ("application.properties", read("application.properties")),
        ("orders.camel.yaml", copies(&routes)),
        ("orders.test.yaml", format!("cases:\n{}", copies(cases))),
    ])
}

fn scales(bench: &Bench) -> Vec<(usize, usize)> {
    if bench.quick { vec![(2, 1)] } else { SCALES.into() }
}

/// The name and the text of each file of `routes/`.
pub fn lesson() -> impl Iterator<Item = (String, String)> {
    let files = fs::read_dir(repository("routes")).unwrap().map(Result::unwrap);
    files.map(|file| {
        (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
    })
}

/// A route file with names of its own for its routes and paths, and with no beans.
fn renamed(text: &str, copy: usize) -> String {
    let routes = text.find("- route").map_or(text, |start| &text[start..]);
    let starts = [
        " id: ",
        "routeConfigurationId: ",
        "direct:",
        "seda:",
        "timer:",
        "platform-http:/",
        "file:{{datos}}/",
    ];
    starts
        .iter()
        .fold(routes.into(), |text, start| text.replace(start, &format!("{start}c{copy}-")))
}

/// `routes/`, with each case of its suite `scale` times.
fn longer_suite(scale: usize) -> TempDir {
    let folder = folders::folder(lesson());
    let suite = fs::read_to_string(folder.path().join(SUITE)).unwrap();
    let (head, cases) = suite.split_once("\ncases:\n").unwrap();
    let numbered = |copy| {
        cases
            .replace("- name: \"", &format!("- name: \"{copy}. "))
            .replace("- name: T", &format!("- name: {copy}. T"))
    };
    let cases: String = (0..scale).map(numbered).collect();
    folders::write(folder.path(), [(SUITE, format!("{head}\ncases:\n{cases}"))]);
    folder
}

/// Adds a row for a command that must end with `status`.
fn measure(bench: &mut Bench, title: &str, runs: usize, arguments: &[&OsStr], status: i32) {
    let (millis, megabytes): (Vec<_>, Vec<_>) =
        (0..bench.size(runs)).map(|_| run(arguments, status)).unzip();
    bench.report.row(Table::Tools, &[title, &summary(&millis), &summary(&megabytes)]);
}

fn run(arguments: &[&OsStr], status: i32) -> (f64, f64) {
    let (clock, has_ended) = (Clock::real(), AtomicBool::new(false));
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    let child =
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let id = child.id();
    let watch = || {
        let mut peak = 0.0f64;
        while !has_ended.load(Relaxed) {
            peak = peak.max(peak_megabytes(id));
            thread::sleep((clock.elapsed() / 20).min(Duration::from_millis(5)));
        }
        peak
    };
    thread::scope(|scope| {
        let watcher = scope.spawn(watch);
        let (output, took) = (child.wait_with_output().unwrap(), clock.elapsed());
        has_ended.store(true, Relaxed);
        assert_eq!(
            output.status.code(),
            Some(status),
            "{:.2000}",
            String::from_utf8_lossy(&output.stdout)
        );
        (took.as_secs_f64() * 1000.0, watcher.join().unwrap())
    })
}
