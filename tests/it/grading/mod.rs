//! `arriero test`, through the built binary.

mod answers;
mod changes;
mod class;
mod feedback;
mod first_suite;
pub mod hand_in;
mod html;
mod judge;
mod leaks;
mod lesson;
mod local;
mod memory_brokers;
mod memory_servers;
pub mod mistakes;
mod mutate;
mod portable;
mod search;
mod spanish;
mod stand_ins;
mod storage_servers;
mod styles;
mod suite_files;
mod suites;
mod untrusted;
mod watch;

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::process::repository;

/// How a run ended.
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs `arriero test` in `folder`.
fn test_in(folder: &Path, arguments: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arriero"));
    command.current_dir(folder).arg("test").args(arguments);
    let output =
        command.env("HOST_VARIABLE", CANARY).env_remove("ARRIERO_DATABASE_URL").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Runs it in the repository.
fn test(arguments: &[&str]) -> Run {
    test_in(&repository(""), arguments)
}

/// What no report may ever hold.
const CANARY: &str = "the-teachers-secret";

impl Run {
    fn json(&self) -> Json {
        self.stdout.parse().unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// The message of each case in a JSON report; empty where it passed.
    fn messages(&self) -> Vec<String> {
        let cases = self.json()["cases"].take();
        cases.as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    fn assert_status(&self, status: i32) {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
    }
}

/// A new folder with these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    crate::folders::folder(files.iter().copied())
}
