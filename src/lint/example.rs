//! A rule's example, and the explanation that `--explain` and `docs/rules.md` make from it.

use std::fmt::Write;

use super::Rule;
use crate::check::holds_routes;
use crate::source::Severity;

/// The name of an example's first file.
pub const FIRST_FILE: &str = "example.camel.yaml";

/// The files of an example, by name. A line `=== name` starts another file. If the first is a list
/// of steps, it is given a route that fires once.
pub fn files(example: &str) -> Vec<(&str, String)> {
    let mut parts = example.split("\n=== ");
    let first = parts.next().unwrap_or_default();
    let route = match holds_routes(first) {
        true => format!("{first}\n"),
        false => {
            let steps: String = first.lines().map(|line| format!("      {line}\n")).collect();
            format!("- from:\n    uri: timer:once?repeatCount=1&delay=0\n    steps:\n{steps}")
        }
    };
    let others = parts
        .filter_map(|part| part.split_once('\n'))
        .map(|(name, text)| (name, format!("{text}\n")));
    std::iter::once((FIRST_FILE, route)).chain(others).collect()
}

impl Rule {
    /// Its level, as the docs name it.
    pub fn level_name(&self) -> &'static str {
        self.level.map_or("off", Severity::name)
    }

    /// What it finds and why, and its example, in Markdown.
    pub fn explanation(&self) -> String {
        let Rule { name, what, why, .. } = self;
        let mut text = format!("## {name}\n\nLevel: {}. {what}\n\n{why}\n", self.level_name());
        for (name, content) in files(self.example).iter().filter(|_| !self.example.is_empty()) {
            let language = if name.ends_with(".yaml") { "yaml" } else { "text" };
            let title = if *name == FIRST_FILE { String::new() } else { format!("\n`{name}`:\n") };
            write!(text, "{title}\n```{language}\n{content}```\n").expect("a string grows");
        }
        text
    }
}
