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
