//! Camel's catalog of Kamelets, read from its jar.

use std::path::{Path, PathBuf};

use arriero_core::options::Loader;
use arriero_lang::formats::zip_entry;
use arriero_syntax::source::{Diagnostic, FileId, Problem, Sources, Text};

use super::LOCAL_FOLDERS;

/// Camel's launcher takes the catalog's version from this property.
const VERSION: &str = "camel.jbang.kameletsVersion";
/// The folder of the catalog's versions, from the user's home.
const IN_MAVEN: &str = ".m2/repository/org/apache/camel/kamelets/camel-kamelets";
/// The catalog of a later Camel may use what this one lacks.
const NEWEST: [u32; 2] = [4, 22];

/// Adds the definition of a Kamelet to `sources`, if there is a catalog and it has that one.
pub(super) fn read(
    name: &Text,
    sources: &mut Sources,
    loader: Loader,
) -> Result<Option<FileId>, Diagnostic> {
    let entry = format!("kamelets/{name}.kamelet.yaml");
    for jar in jars(loader) {
        let unreadable = |error: &dyn std::fmt::Display| {
            let message = format!("cannot read the Kamelets in {jar}: {error}");
            Diagnostic::error(Problem::UnreadableFile, name.span(), message)
        };
        let archive = loader.config.files.read_bytes(&jar).map_err(|error| unreadable(&error))?;
        let found = zip_entry(&archive, &entry, loader).map_err(|fault| unreadable(&fault))?;
        if let Some(text) = found.and_then(|content| content.to_text()) {
            let jar = jar.rsplit(['/', '\\', ':']).next().unwrap_or_default();
            return Ok(Some(sources.add(format!("{jar}!/{entry}"), text)));
        }
    }
    Ok(None)
}

/// Whether an item of `--local-kamelet-dir` names a jar, and not a folder.
pub(super) fn is_jar(place: &str) -> bool {
    place.ends_with(".jar")
}

/// The jars that the user names, or else Maven's, as resources.
fn jars(loader: Loader) -> Vec<String> {
    let properties = &loader.config.properties;
    let places = properties.get(LOCAL_FOLDERS).into_iter().flat_map(|list| list.split(','));
    let mut jars: Vec<_> = places.filter(|place| is_jar(place)).map(String::from).collect();
    if jars.is_empty() {
        let home = ["HOME", "USERPROFILE"].iter().find_map(|it| properties.environment.get(*it));
        let versions =
            home.and_then(|it| loader.config.files.resolve(Path::new(it).join(IN_MAVEN)).ok());
        let jar = versions.and_then(|versions| in_maven(&versions, properties.get(VERSION)));
        jars.extend(jar.map(|jar| jar.display().to_string()));
    }
    jars.iter().map(|jar| format!("file:{}", jar.trim_start_matches("file:"))).collect()
}

/// The jar of the `wanted` version, or else of the newest release for Camel 4 up to [`NEWEST`].
fn in_maven(versions: &Path, wanted: Option<&str>) -> Option<PathBuf> {
    let jar = |version: &str| {
        Some(versions.join(format!("{version}/camel-kamelets-{version}.jar")))
            .filter(|it| it.is_file())
    };
    if let Some(version) = wanted {
        return jar(version);
    }
    let release = |entry: std::fs::DirEntry| {
        let version = entry.file_name().into_string().ok()?;
        let numbers: Vec<u32> =
            version.split('.').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let is_fit = numbers.first() == Some(&NEWEST[0]) && *numbers.get(1)? <= NEWEST[1];
        Some((numbers, jar(&version).filter(|_| is_fit)?))
    };
    Some(versions.read_dir().ok()?.flatten().filter_map(release).max()?.1)
}
