//! Properties that Kubernetes mounts as files.

use std::path::{Path, PathBuf};

use arriero_core::options::Config;
use arriero_syntax::source::{Diagnostic, Problem, Report, Sources, Span, Text, read_text};

/// Folders in which each file is a property of its name, or a `.properties` file.
pub(super) const PLAIN: &str = "camel.main.cloudPropertiesLocation";
/// The folders of `{{secret:name/key}}` and `{{configmap:name/key}}`, each a file `name/key`.
pub(super) const NAMED: [(&str, &str); 2] = [
    ("camel.kubernetes-config.mount-path-secrets", "secret"),
    ("camel.kubernetes-config.mount-path-configmaps", "configmap"),
];
/// Links are followed, since a mount is made of them, but only this deep.
const MAX_DEPTH: usize = 4;

/// Adds the mounted properties, which replace those of files and flags. As in Camel, a folder that
/// is absent holds none.
pub(super) fn load(sources: &mut Sources, config: &mut Config, report: &Report) {
    let is_mount = |key: &str| key == PLAIN || key.starts_with("camel.kubernetes-config.");
    if !config.properties.keys().any(is_mount) && config.properties.variable(PLAIN).is_none() {
        return;
    }
    for (key, function) in NAMED.into_iter().chain([(PLAIN, "")]) {
        let folders = config.properties.get(key).unwrap_or_default().to_owned();
        for folder in folders.split(',').map(str::trim).filter(|folder| !folder.is_empty()) {
            let Ok(folder) = config.files.resolve(folder) else { continue };
            for path in files_below(&folder, MAX_DEPTH) {
                let name = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy();
                let last = name.rsplit('/').next().unwrap_or_default();
                if function.is_empty() && last.ends_with(".properties") {
                    if let Some(file) = report.ok(sources.read(&path)) {
                        config.properties.load(file, sources, report);
                    }
                    continue;
                }
                // Key stores and the like lie in the same folders.
                let text = match read_text(&path) {
                    Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                        let message = format!("cannot read {}: {error}", path.display());
                        report.refuse(Diagnostic::error(
                            Problem::UnreadableFile,
                            Span::NONE,
                            message,
                        ))
                    }
                    other => other.ok(),
                };
                let key =
                    if function.is_empty() { last.into() } else { format!("{function}:{name}") };
                if let Some(text) = text {
                    config
                        .properties
                        .set(Text::unplaced(key), Text::unplaced(text.trim_end_matches('\n')));
                }
            }
        }
    }
}

/// The files, sorted, without Kubernetes' own `..data` folders.
fn files_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|it| !it.file_name().to_string_lossy().starts_with(".."))
        .map(|it| it.path())
        .collect();
    paths.sort();
    let expand = |path: PathBuf| {
        if path.is_file() {
            vec![path]
        } else if depth > 0 {
            files_below(&path, depth - 1)
        } else {
            vec![]
        }
    };
    paths.into_iter().flat_map(expand).collect()
}
