//! `arriero init`.

mod from;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const FILES: [(&str, &str); 3] = [
    ("application.properties", include_str!("application.properties")),
    ("orders.camel.yaml", include_str!("orders.camel.yaml")),
    ("orders.test.yaml", include_str!("orders.test.yaml")),
];

/// Writes a first route and its test suite.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arriero init\n  arriero init shop\n  arriero init --from my-project"
)]
pub(super) struct Init {
    /// The folder for the new files, which is created if it is missing
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Writes only a first suite, for the routes that are in this folder already
    #[arg(long, value_name = "FOLDER", conflicts_with = "folder")]
    from: Option<PathBuf>,
}

impl Init {
    pub(super) fn execute(self) -> ExitCode {
        if let Some(project) = &self.from {
            return from::write_first_suite(project).unwrap_or_else(super::fail);
        }
        if let Err(error) = self.write() {
            return super::fail(error);
        }
        let names = FILES.map(|(name, _)| name).join(", ");
        let folder = as_argument(&self.folder);
        super::print(&format!(
            "Wrote {names}. Now try:\n\n  arriero test {folder}\n  arriero run {folder} --dev\n"
        ));
        ExitCode::SUCCESS
    }

    fn write(&self) -> Result<(), String> {
        let files = FILES.map(|(name, text)| (self.folder.join(name), text));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(format!(
                "{} is already there, so nothing was written; name a new folder",
                path.display()
            ));
        }
        fs::create_dir_all(&self.folder)
            .and_then(|()| files.iter().try_for_each(|(path, text)| fs::write(path, text)))
            .map_err(|error| format!("cannot write in {}: {error}", self.folder.display()))
    }
}

/// A folder as it is typed in a command.
fn as_argument(folder: &Path) -> String {
    let folder = folder.display().to_string();
    if folder.contains(' ') { format!("\"{folder}\"") } else { folder }
}
