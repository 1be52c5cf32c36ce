//! What the conformance suite cannot see of streams, archives and jq: pipes, and limits.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::folders::{folder, write};
use crate::process::Process;

/// Runs one route until it has had `messages`, with this on its standard input; gives its output.
fn run(route: &str, input: &str, messages: usize, properties: &[&str]) -> String {
    let home = folder([("a.camel.yaml", route)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.current_dir(&home).args(["run", ".", &format!("--max-messages={messages}")]);
    command.args(properties.iter().map(|property| format!("--prop={property}")));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // It stays open: a read that is still waiting must not keep the process alive.
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// What these steps log or fail with, for a message of one line.
fn outcome(steps: &str, line: &str, properties: &[&str]) -> String {
    let route = format!("- from: {{ uri: 'stream:in', steps: [{steps}, log: went through] }}");
    run(&route, &format!("{line}\n"), 1, properties)
}

/// The `jsonpath` module of the recordings is older than 4.22, and gives a map of texts.
#[test]
fn write_as_string_gives_an_object_as_one_text() {
    let steps =
        "setBody: { jsonpath: { expression: $.shop, writeAsString: true } }, log: 'got ${body}'";
    let logged = outcome(steps, r#"{"shop": {"name": "Norte", "n": 1}}"#, &[]);
    assert!(logged.contains(r#"got {"name":"Norte","n":1}"#), "{logged}");
}

#[test]
fn the_input_is_piped_to_the_output() {
    let route = "- from: { uri: 'stream:in', steps: [setBody: { simple: '> ${body.toUpperCase()}' }, to: 'stream:out'] }";
    let output = run(route, "\u{feff}año\r\ndos\n", 2, &[]);
    let printed: Vec<_> = output.lines().filter(|line| line.starts_with('>')).collect();
    assert_eq!(printed, ["> AÑO", "> DOS"]);
}

#[test]
fn a_scan_follows_a_file_that_comes_late_and_is_replaced() {
    let route = "- from: { uri: 'stream:file?fileName=app.log&scanStream=true&retry=true', steps: [log: 'got ${body}'] }";
    let home = folder([("a.camel.yaml", route)]);
    let mut app =
        Process::spawn(Command::new(env!("CARGO_BIN_EXE_arriero")).args(["run", "."]), home.path());
    app.wait_for("Cannot read");
    for line in ["first", "after rotation"] {
        write(home.path(), [("next", format!("{line}\n"))]);
        fs::rename(home.path().join("next"), home.path().join("app.log")).unwrap();
        assert!(app.wait_for("got ").ends_with(line));
    }
}

#[test]
fn nothing_is_decompressed_past_the_limit() {
    for format in ["gzipDeflater", "zipDeflater", "zipFile"] {
        let steps = format!("marshal: {{ {format}: {{}} }}, unmarshal: {{ {format}: {{}} }}");
        let limit = ["arriero.limits.unpackedSize=1000"];
        assert!(outcome(&steps, &"x".repeat(1000), &limit).contains("went through"));
        assert!(
            outcome(&steps, &"x".repeat(1001), &limit).contains("over the limit of 1000 bytes")
        );
    }
}

#[test]
fn an_entry_is_never_written_with_a_name_that_climbs() {
    let steps = "setHeader: { name: CamelFileName, simple: '${body}' }, \
        marshal: { zipFile: { preservePathElements: true } }, unmarshal: { zipFile: { usingIterator: true } }, \
        split: { simple: '${body}', steps: [log: 'entry [${header.zipFileName}]'] }";
    assert!(outcome(steps, "/../../in/a.txt", &[]).contains("entry [in/a.txt]"));
}

#[test]
fn endless_recursion_and_deep_xml_fail_only_their_exchange() {
    let endless = "setBody: { jq: 'def f: 1 + f; f' }";
    assert!(outcome(endless, "1", &[]).contains("calls itself too deeply"));
    let nested = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
    let steps = "setBody: { xpath: '(//a)[1]' }";
    assert!(outcome(steps, &nested(1000), &[]).contains("went through"));
    assert!(outcome(steps, &nested(100_000), &[]).contains("nests over the limit"));
}

#[test]
fn an_error_does_not_quote_the_message() {
    for (steps, line) in [
        ("setBody: { jq: '.card + 1' }", r#"{"card":"secret"}"#),
        ("setBody: { jq: '.card | tonumber' }", r#"{"card":"secret"}"#),
        ("setBody: { xpath: /a }", "<a><secret></a>"),
        ("unmarshal: { csv: {} }", "\"secret"),
        ("unmarshal: { jacksonXml: {} }", "<a><secret></a>"),
    ] {
        let output = outcome(steps, line, &[]);
        assert!(output.contains("Exception") && !output.contains("secret"), "{output}");
    }
}

#[test]
fn data_cannot_start_the_file_of_a_stream_at_the_root() {
    let elsewhere = tempfile::tempdir().unwrap();
    let (file, step) = (
        elsewhere.path().join("a.txt"),
        "toD: {uri: 'stream:file?fileName=${body}', allowedSchemes: stream}",
    );
    assert!(outcome(step, file.to_str().unwrap(), &[]).contains("would lead out of the folder"));
    assert!(!file.exists());
    assert!(outcome(step, "a.txt", &[]).contains("went through"));
}
