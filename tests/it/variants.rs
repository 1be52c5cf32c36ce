//! Text files of cases, in which `«…¦…»` gives the variants of each.

use std::fs;

use crate::process::repository;

/// What follows each `## ` in the files of a folder.
pub fn titled_cases(folder: &str) -> Vec<String> {
    let files = fs::read_dir(repository(folder)).unwrap();
    let mut files: Vec<_> = files.map(|it| it.unwrap().path()).collect();
    files.sort();
    let all: String =
        files.iter().map(|file| format!("\n{}", fs::read_to_string(file).unwrap())).collect();
    all.split("\n## ").skip(1).map(Into::into).collect()
}

/// The text with the alternative of this number from each `«…¦…»`, or else its first.
pub fn variant(text: &str, number: usize) -> String {
    let pick = |(at, piece): (usize, &str)| {
        let choices: Vec<_> = piece.split('¦').collect();
        if at % 2 == 0 { piece } else { choices.get(number).unwrap_or(&choices[0]) }.to_owned()
    };
    text.split(['«', '»']).enumerate().map(pick).collect()
}
