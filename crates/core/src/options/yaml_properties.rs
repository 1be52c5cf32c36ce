//! `application.yaml`, and what else Spring Boot and Quarkus add to properties.

use arriero_syntax::source::{Diagnostic, FileId, Problem, Report, Text};
use arriero_syntax::yaml::{self, Kind, Node};
use ecow::eco_format;

use super::Properties;

/// The key that limits a document of Spring's to some profiles.
const ON_PROFILE: &str = "spring.config.activate.on-profile";

impl Properties {
    /// Adds the properties in a YAML file. With no `profile`, those of every profile count.
    pub fn load_yaml(&mut self, file: FileId, text: &str, profile: Option<&str>, report: &Report) {
        let mut of_profiles = Vec::new();
        for document in documents(text) {
            let root = match yaml::parse(file, &document) {
                Ok(root) => root,
                // Maven may fill in such a file before it is YAML.
                Err(Diagnostic { span, message, .. }) => {
                    let message = format!("these properties were not read: {message}");
                    report.add(Diagnostic::warning(Problem::UnreadFile, span, message));
                    continue;
                }
            };
            let mut pairs = Vec::new();
            root.entries().iter().for_each(|(key, node)| flatten(key, node, &mut pairs));
            let limit = pairs.iter().find(|(key, _)| key == ON_PROFILE).map(|it| it.1.clone());
            for (key, value) in pairs {
                // Quarkus writes the profile before the key, as in `%dev.port`.
                let prefixed = key.strip_prefix('%').and_then(|rest| rest.split_once('.'));
                let names = prefixed.map(|(names, _)| names).or(limit.as_deref());
                let bare = Text::new(prefixed.map_or(&*key, |(_, rest)| rest), key.span());
                match names {
                    None => self.set(bare, value),
                    Some(names)
                        if profile
                            .is_none_or(|it| names.split(',').any(|name| name.trim() == it)) =>
                    {
                        of_profiles.push((bare, value))
                    }
                    Some(_) => {}
                }
            }
        }
        for (key, value) in of_profiles {
            if profile.is_some() || self.get(&key).is_none() {
                self.set(key, value);
            }
        }
    }

    /// Reads `${NAME}` and `${other.key}` in the values of `files` as a framework does. Any other
    /// `${…}` is Simple, and stays.
    pub fn adopt_references(&mut self, files: &[FileId]) {
        let written = self.under("").filter(|(key, _)| files.contains(&key.span().file));
        let changed =
            written.filter(|(key, value)| value.contains("${") && self.variable(key).is_none());
        let changed: Vec<_> =
            changed.map(|(key, value)| (key, self.with_placeholders(&value))).collect();
        for (key, value) in changed {
            self.set(key, value);
        }
    }

    fn with_placeholders(&self, value: &Text) -> Text {
        let mut edits = Vec::new();
        // Where each `${` that is still open starts.
        let mut open = Vec::new();
        for (at, _) in value.match_indices(['$', '}']) {
            if value[at..].starts_with("${") {
                open.push(at);
            } else if value[at..].starts_with('}')
                && let Some(start) = open.pop()
            {
                let name = value[start + 2..at].split(':').next().unwrap_or_default();
                let is_capital =
                    |it: char| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_';
                let opening = if !name.is_empty() && name.chars().all(is_capital) {
                    "{{env:"
                } else if self.keys().any(|key| key == name) {
                    "{{"
                } else {
                    continue;
                };
                edits.extend([(start..start + 2, opening), (at..at + 1, "}}")]);
            }
        }
        edits.sort_by_key(|(range, _)| range.start);
        value.replacing(edits)
    }
}

/// Each document of a file, after as much blank space as keeps its characters in their places.
fn documents(text: &str) -> impl Iterator<Item = String> {
    let breaks = text.match_indices("\n---").map(|(at, _)| at + 1);
    let starts: Vec<_> = std::iter::once(0).chain(breaks.take(MAX_DOCUMENTS)).collect();
    (0..starts.len()).map(move |index| {
        let end = starts.get(index + 1).copied().unwrap_or(text.len());
        "\n".repeat(starts[index]) + &text[starts[index]..end]
    })
}

/// Each costs a pass over the file. The last takes the rest, which then does not parse.
const MAX_DOCUMENTS: usize = 64;

/// Adds the properties under `key`, with dots between the levels.
fn flatten(key: &Text, node: &Node, pairs: &mut Vec<(Text, Text)>) {
    match &node.kind {
        Kind::Scalar { text, .. } => pairs.push((key.clone(), text.clone())),
        Kind::Empty => pairs.push((key.clone(), Text::new("", node.span))),
        Kind::Map(entries) => {
            for (name, inner) in entries {
                let dot = if name.starts_with('[') { "" } else { "." };
                flatten(&Text::new(eco_format!("{key}{dot}{name}"), name.span()), inner, pairs);
            }
        }
        Kind::List(items) => {
            let texts = items.iter().map(|item| item.as_text().map(|text| &**text));
            if let Some(texts) = texts.collect::<Option<Vec<_>>>() {
                return pairs.push((key.clone(), Text::new(texts.join(","), node.span)));
            }
            for (index, item) in items.iter().enumerate() {
                flatten(&Text::new(eco_format!("{key}[{index}]"), item.span), item, pairs);
            }
        }
        Kind::Invalid => {}
    }
}
