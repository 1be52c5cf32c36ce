//! `arriero run` as a person calls it.

mod camel_k;
mod differences;
mod kamelet_catalog;
mod layouts;
mod projects;
mod servers;
mod xml;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::process::Process;

const TICKS: &str =
    "- from:\n    uri: timer:t?delay=0&period=10\n    steps:\n      - log: \"¡Hola, {{name}}!\"\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("mis rutas ñ").tempdir().unwrap();
    crate::folders::write(folder.path(), files.iter().copied());
    folder
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.args(arguments.split(' '));
    command
}

/// The exit status, the messages logged, and standard error.
fn run(files: &[(&str, &str)], arguments: &str) -> (i32, Vec<String>, String) {
    let output = command(arguments).current_dir(folder(files).path()).output().unwrap();
    let log = String::from_utf8(output.stdout).unwrap();
    let messages = log.lines().filter_map(|line| Some(line.split_once(" : ")?.1.trim().to_owned()));
    (output.status.code().unwrap(), messages.collect(), String::from_utf8(output.stderr).unwrap())
}

fn greetings(log: &[String]) -> Vec<&str> {
    log.iter().map(String::as_str).filter(|line| line.starts_with("¡Hola")).collect()
}

#[test]
fn a_folder_runs_its_routes_and_passes_over_the_rest() {
    let files = [
        ("ticks.camel.yaml", TICKS),
        ("application.properties", "name=Ana"),
        ("application-other.properties", "name=Nadie"),
        ("compose.yaml", "services: {}"),
        ("data.yaml", "- name: not a route"),
        ("dependencias.txt", "org.example:x:1"),
    ];
    let (status, log, _) =
        run(&files, "run . --max-messages=3 --dep=org.postgresql:postgresql:42.7.7");
    assert_eq!((status, greetings(&log)), (0, vec!["¡Hola, Ana!"; 3]));
    assert!(log.contains(&"Started route1 (timer://t)".into()), "{log:?}");
}

#[test]
fn a_file_given_as_properties_is_read_whatever_its_name() {
    let files =
        [("ticks.yaml", TICKS), ("application.properties", "name=Ana"), ("prod.conf", "name=Beto")];
    let (_, log, _) = run(&files, "run ticks.yaml --max-messages=1 --properties=prod.conf");
    assert_eq!(greetings(&log), ["¡Hola, Beto!"]);
}

#[test]
fn a_later_source_of_a_property_wins() {
    let files = [
        ("ticks.yaml", TICKS),
        ("application.properties", "name=Ana"),
        ("application-prod.properties", "name=Beto"),
        ("more.properties", "name=Carla"),
    ];
    for (flags, name) in [
        ("--profile=dev", "Ana"),
        ("--profile=prod", "Beto"),
        ("--profile=prod --properties=more.properties", "Carla"),
        ("--properties=more.properties --prop=name=Dora", "Dora"),
    ] {
        let (_, log, _) = run(&files, &format!("run ticks.yaml --max-messages=1 {flags}"));
        assert_eq!(greetings(&log), [format!("¡Hola, {name}!")]);
    }
}

#[test]
fn files_saved_on_windows_read_like_clean_ones() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "  \r\n"));
    let (routes, properties) = (windows(&format!("---\n{TICKS}")), windows("name=Ñoño\n"));
    let files = [
        ("a.camel.yaml", &*routes),
        ("b.camel.yaml", "# Nothing yet.\n[]"),
        ("application.properties", &properties),
    ];
    assert_eq!(greetings(&run(&files, "run . --max-messages=1").1), ["¡Hola, Ñoño!"]);
}

#[test]
fn limits_of_time_end_the_run_and_the_level_quiets_it() {
    let once = TICKS.replace("period=10", "repeatCount=1");
    let files = [("a.camel.yaml", &*once)];
    assert_eq!(
        run(&files, "run . --prop=name=x --max-seconds=1 --logging-level=warn"),
        (0, vec![], String::new())
    );
    let (status, log, _) = run(&files, "run . --prop=name=x --max-idle-seconds=1");
    assert_eq!((status, greetings(&log)), (0, vec!["¡Hola, x!"]));
}

#[test]
fn every_error_is_reported_in_one_run_and_nothing_starts() {
    let mistakes = fs::read_to_string("tests/fixtures/mistakes.camel.yaml").unwrap();
    let files = [
        ("mistakes.camel.yaml", &*mistakes),
        ("tabs.camel.yaml", "- from:\n\turi: direct:a\n"),
        ("ticks.camel.yaml", TICKS),
    ];
    let (status, log, errors) = run(&files, "run . --prop=name=x");
    assert_eq!((status, log), (1, vec![]));
    assert!(!errors.contains("hunter2"));
    insta::assert_snapshot!(errors);
}

#[test]
fn what_a_word_processor_puts_in_is_named() {
    for (clean, pasted, cause) in [
        ("timer:t?delay=0&period=10", "“timer:t”", "curly quotes"),
        ("uri: ", "uri:\u{a0}", "non-breaking space"),
        ("delay=0", "delay=0\u{a0}5", "non-breaking space"),
    ] {
        let (status, _, errors) =
            run(&[("a.camel.yaml", &TICKS.replace(clean, pasted))], "run . --prop=name=x");
        assert!(status == 1 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_missing_file_is_named() {
    let (status, _, errors) = run(&[], "run nada.camel.yaml");
    assert_eq!(status, 1);
    assert!(errors.contains("Source file does not exist: nada.camel.yaml"), "{errors}");
}

const QUEUED: &str = r#"
- from:
    uri: timer:t?delay=-1&repeatCount=3
    steps: [{to: "seda:slow"}, {log: queued}]
- from:
    uri: seda:slow
    steps: [{delay: {constant: "{{wait}}"}}, {log: done}]
"#;

fn interrupted(signal: &str, flags: &str) -> (Option<i32>, Vec<String>) {
    let folder = folder(&[("a.camel.yaml", QUEUED)]);
    let mut process = Process::spawn(&mut command(&format!("run . {flags}")), folder.path());
    for _ in 0..3 {
        process.wait_for(": queued");
    }
    process.signal(signal);
    (process.wait().code(), std::mem::take(&mut process.log))
}

#[test]
fn a_signal_drains_the_queue() {
    for signal in ["TERM", "INT"] {
        let (status, log) = interrupted(signal, "--prop=wait=200");
        assert_eq!(
            (status, log.iter().filter(|line| line.ends_with(": done")).count()),
            (Some(0), 3)
        );
    }
}

#[test]
fn what_the_shutdown_timeout_cuts_off_is_named() {
    let (status, log) =
        interrupted("TERM", "--prop=wait=600000 --prop=camel.main.shutdownTimeout=1");
    let cut_off =
        log.iter().filter(|line| line.contains("ERROR") && line.contains("Cut off exchange"));
    assert_eq!((status, cut_off.count()), (Some(3), 3), "{log:#?}");
}

#[test]
fn init_writes_a_project_that_passes_and_never_overwrites_one() {
    let home = folder(&[]);
    let status = |line: &str| command(line).current_dir(&home).output().unwrap().status.code();
    let lines = ["init shop", "test shop", "lint shop --deny=warnings --runnable"];
    assert_eq!(lines.map(status), [Some(0); 3]);
    let route = home.path().join("shop/orders.camel.yaml");
    fs::write(&route, "mine").unwrap();
    assert_eq!((status("init shop"), fs::read(route).unwrap()), (Some(1), b"mine".into()));
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = r#"source <("$0" completions bash)
        COMP_WORDS=(arriero run --tr) COMP_CWORD=2; _arriero arriero --tr run; echo "${COMPREPLY[@]}""#;
    let mut bash = Command::new("bash");
    let output = bash.args(["-c", script, env!("CARGO_BIN_EXE_arriero")]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--trace\n");
}
