//! The shape of the source: a module imports only from those above it in `src/lib.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::process::repository;

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => vec![path],
        Err(_) => vec![],
    }
}

#[test]
fn imports_run_one_way() {
    let (root, read) = (repository("src"), |path: &Path| fs::read_to_string(path).unwrap());
    let (lib, declaration) = (read(&root.join("lib.rs")), Regex::new(r"mod (\w+);").unwrap());
    let order: Vec<_> = declaration.captures_iter(&lib).map(|it| it[1].to_owned()).collect();
    let rank = |name: &str| order.iter().position(|module| module == name);
    let import = Regex::new(r"crate::(\w+|\{[^;]*)").unwrap();
    let (mut imports, mut against) = (0, Vec::new());
    for path in sources(root.clone()) {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap());
        let Some(own) = top.file_stem().and_then(|it| rank(it.to_str()?)) else { continue };
        for found in import.captures_iter(&read(&path)) {
            imports += 1;
            let mut names = found[1].split(|letter: char| !letter.is_alphanumeric());
            if names.any(|name| rank(name) > Some(own)) {
                against.push(format!("{}: {}", path.display(), &found[0]));
            }
        }
    }
    assert!(imports > order.len() && against.is_empty(), "{against:#?}");
}
