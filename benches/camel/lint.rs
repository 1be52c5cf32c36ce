//! `arriero lint` as a whole process. Camel has no validator that finds the same, so it stands alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use arriero::exchange::Clock;

use crate::process::repository;
use crate::table::print_ours;

const ROUNDS: usize = 11;
const MANY_FILES: usize = 1_000;

pub fn folders() {
    let routes = repository("routes");
    print_row("Lint of `routes/`", &routes);

    let files: Vec<_> = fs::read_dir(&routes).unwrap().map(|entry| entry.unwrap().path()).collect();
    let route_files =
        files.iter().filter(|file| file.to_string_lossy().ends_with(".camel.yaml")).count();
    let (class, copies) = (tempfile::tempdir().unwrap(), MANY_FILES.div_ceil(route_files));
    for student in 0..copies {
        let folder = class.path().join(student.to_string());
        fs::create_dir(&folder).unwrap();
        for file in &files {
            fs::copy(file, folder.join(file.file_name().unwrap())).unwrap();
        }
    }
    print_row(
        &format!("Lint of {} route files in {copies} folders", copies * route_files),
        class.path(),
    );
}

fn print_row(measure: &str, folder: &Path) {
    let time = |_| {
        let mut lint = Command::new(env!("CARGO_BIN_EXE_arriero"));
        let clock = Clock::real();
        let output = lint.args(["lint", "--deny=warnings"]).arg(folder).output().unwrap();
        assert!(output.status.success());
        clock.elapsed().as_secs_f64() * 1000.0
    };
    let millis: Vec<_> = (0..ROUNDS).map(time).collect();
    print_ours(measure, "ms", &millis);
}
