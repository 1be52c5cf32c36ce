//! `run --dev`, `run --trace`, `eval` and `graph`, through the built binary.

mod dev;
mod eval;
mod graph;
mod trace;

use std::path::Path;
use std::process::Command;

/// The exit status, standard output and standard error.
fn arriero(home: &Path, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    let output = command.args(arguments).current_dir(home).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The page's YAML is `hello.camel.yaml`, and each `$` line is followed by what it prints.
#[test]
#[cfg(unix)]
fn the_manual_shows_what_happens() {
    let page = std::fs::read_to_string(crate::process::repository("docs/authoring.md")).unwrap();
    let blocks = |kind| page.split("```").filter_map(move |block| block.strip_prefix(kind));
    let home = crate::folders::folder(blocks("yaml\n").map(|text| ("hello.camel.yaml", text)));
    let times = regex::Regex::new(r".*waited.*\n|[\d:]{8}\.\d{3}|after .*").unwrap();
    let examples: Vec<_> =
        blocks("console\n").flat_map(|it| it.split("$ arriero ").skip(1)).collect();
    assert_eq!(examples.len(), 4);
    for (arguments, printed) in examples.iter().map(|it| it.split_once('\n').unwrap()) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("\"$0\" {arguments}"), env!("CARGO_BIN_EXE_arriero")]);
        let output = String::from_utf8(shell.current_dir(home.path()).output().unwrap().stdout);
        assert_eq!(times.replace_all(&output.unwrap(), ""), times.replace_all(printed, ""));
    }
}
