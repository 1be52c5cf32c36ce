//! The binary called as `camel`, as the image's users and their scripts call it.
#![cfg(unix)]

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

const GREETING: &str = "- route:
    id: greet
    from:
      uri: timer:t?delay=0&period=10
      steps: [{log: 'Hello, {{name}}, from ${camelId}'}]
";

/// The exit status, standard output and standard error.
fn camel(arguments: &str) -> (i32, String, String) {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("routes")).unwrap();
    fs::write(home.path().join("routes/greet.camel.yaml"), GREETING).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.arg0("/usr/local/bin/camel").args(arguments.split(' ')).current_dir(&home);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn the_version_names_arriero_and_ends_as_camels_does() {
    for arguments in ["version", "version get", "--version", "-V"] {
        let (status, output, _) = camel(arguments);
        assert_eq!((status, output.lines().last()), (0, Some("Camel CLI version: 4.22.1")));
        assert!(output.starts_with("arriero "), "{output}");
    }
}

#[test]
fn flags_come_in_any_order_and_with_or_without_an_equals_sign() {
    for arguments in [
        "run routes --prop=name=Ana --max-messages=2 --name=shop --dep=a:b:1,c:d:2",
        "run --name shop --max-messages 2 --property name=Ana routes/greet.camel.yaml",
        "run --source-dir=routes --prop name=Ana --max-messages=2 --name=shop --logging-level=INFO",
        "run --fresh --repos https://example.org routes --download=false --name=shop \
         --runtime camel-main --camel-version=4.22.0 --trace=false --logging-color=false \
         --prop=name=Ana --max-messages=2",
    ] {
        let (status, log, errors) = camel(arguments);
        assert_eq!((status, &*errors), (0, ""), "{arguments}");
        assert_eq!(log.matches("Hello, Ana, from shop").count(), 2, "{log}");
        assert!(log.contains("Started greet "), "{log}");
    }
}

#[test]
fn logging_can_be_turned_off() {
    let quiet = camel("run routes --logging=false --prop=name=Ana --max-messages=1");
    assert_eq!(quiet, (0, String::new(), String::new()));
}

#[test]
fn what_arriero_lacks_is_refused_by_name_and_nothing_runs() {
    for (arguments, refusal) in [
        ("export routes --runtime=quarkus", "`camel export` is not supported: it writes a Java"),
        ("trace", "`camel trace` is not supported"),
        ("version set 4.18.0", "`camel version set` is not supported"),
        ("run routes --console", "`--console` is not supported"),
        ("run --jfr=true routes", "`--jfr` is not supported"),
        ("run routes --open-api a.json", "`--open-api` is not supported"),
        ("run routes --stub kafak", "invalid value 'kafak' for '--stub"),
        ("run routes --stub=remote", "invalid value 'remote' for '--stub"),
        ("run routes --stub=kafka,direct", "never stubbed"),
        ("run routes --stub=kafka:*.eu", "only at its end"),
        ("run routes --runtime quarkus", "`--runtime=quarkus` is not supported"),
        ("run routes --camel-version=4.2.0", "`--camel-version=4.2.0` is not supported"),
        ("run routes --name", "`--name` needs a value"),
        ("run routes --max-secs=1", "'--max-secs'"),
    ] {
        let (status, log, errors) = camel(arguments);
        assert_eq!((status, &*log), (2, ""), "{arguments}");
        assert!(errors.contains(refusal), "{errors}");
    }
}

#[test]
fn arrieros_own_commands_are_within_reach() {
    let (status, help, _) = camel("test --help");
    assert_eq!(status, 0);
    assert!(help.contains("Usage: camel test"), "{help}");
}

#[test]
fn a_failed_start_has_one_line_with_the_level_the_place_and_the_cause() {
    let (status, _, errors) = camel("run routes");
    let found: Vec<_> = errors.lines().filter(|line| line.contains("ERROR")).collect();
    assert_eq!((status, found.len()), (1, 1), "{errors}");
    for part in ["Error starting", "routes/greet.camel.yaml:5", "`name`"] {
        assert!(found[0].contains(part), "{errors}");
    }
}
