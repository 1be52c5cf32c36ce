//! `arriero init --from`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use arriero_suite::{FirstSuite, NoSuite, first_suite};

use super::as_argument;
use crate::components::registry;

const SUITE: &str = "routes.test.yaml";

/// Writes a suite into the folder of a project, and says what to do next.
pub(super) fn write_first_suite(project: &Path) -> Result<ExitCode, String> {
    let name = project.display();
    // So that files are named from the project's top, as they are under test.
    let root = std::env::set_current_dir(project).and_then(|()| std::env::current_dir());
    let root = root.map_err(|error| format!("cannot read {name}: {error}"))?;
    let FirstSuite { text, cases, made_up, left_out } = match first_suite(&root, &registry()) {
        Ok(suite) => suite,
        Err(NoSuite::NoRoutes) => return Err(format!("there are no routes in {name}")),
        Err(NoSuite::Errors(sources, errors)) => {
            crate::cli::print_diagnostics(&sources, &errors);
            return Err(format!("the routes in {name} do not load, so nothing was written"));
        }
    };
    let path = project.join(SUITE);
    let path = path.display();
    File::create_new(SUITE).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
        |error| match error.kind() {
            ErrorKind::AlreadyExists => format!("{path} is already there, so nothing was written"),
            _ => format!("cannot write {path}: {error}"),
        },
    )?;
    let mut report =
        format!("Wrote {path}, with {cases} case{}.\n", if cases == 1 { "" } else { "s" });
    if made_up > 0 {
        report +=
            "It makes up values that the project lacks: check `properties` and `environment`.\n";
    }
    if left_out > 0 {
        report += "It leaves out settings that arriero does not support: check `without`.\n";
    }
    crate::cli::print(&format!("{report}Now try:\n\n  arriero test {}\n", as_argument(project)));
    Ok(ExitCode::SUCCESS)
}
