//! Made-up replies for the operations of a contract that have no route yet.

use std::path::Path;
use std::sync::Arc;

use arriero_core::difference;
use arriero_core::exchange::names::HTTP_PATH;
use arriero_core::exchange::{Exchange, names};
use arriero_core::options::{Loader, OptionValue};
use arriero_core::value::Value;
use arriero_lang::file_patterns::AntPatterns;
use arriero_syntax::source::{Text, read_text};
use ecow::EcoString;

use super::Answer;
use super::binding::reply;
use super::contract::ContractOperation;
use super::validation::{ACCEPT, header};

/// The files that replies may come from. `examples/pet/7.json` answers a request for `/pet/7`.
#[derive(Clone)]
pub struct Mocks(Arc<Vec<Sample>>);

struct Sample {
    /// Its path with no extension, after a slash.
    stem: String,
    /// `json` or `xml`, or else empty.
    syntax: &'static str,
    text: EcoString,
}

impl Mocks {
    /// Reads the files that Ant `patterns` pick, such as `file:examples/**`.
    pub fn load(patterns: &Text, loader: Loader) -> Mocks {
        let files = &loader.config.files;
        let mut samples = Vec::new();
        for pattern in patterns.split(',').map(str::trim) {
            let (roots, pattern) = match pattern.strip_prefix("file:") {
                Some(pattern) => (&[][..], pattern),
                None => (&files.class_path[..], pattern.trim_start_matches("classpath:")),
            };
            let fixed = &pattern[..pattern.find(['*', '?']).unwrap_or(pattern.len())];
            let (folder, below) = pattern.split_at(fixed.rfind('/').map_or(0, |at| at + 1));
            let Some(picks) = loader.report.ok(AntPatterns::parse(&patterns.part(below), loader))
            else {
                continue;
            };
            for root in std::iter::once(Path::new(".")).chain(roots.iter().map(|it| &**it)) {
                let Ok(place) = files.resolve(root.join(folder)) else { continue };
                visit(&place, "", &mut |path, relative| {
                    let Some(text) =
                        picks.matches(relative).then(|| read_text(path).ok()).flatten()
                    else {
                        return;
                    };
                    let (stem, extension) = relative.rsplit_once('.').unwrap_or((relative, ""));
                    let syntax =
                        ["json", "xml"].into_iter().find(|it| *it == extension).unwrap_or("");
                    samples.push(Sample {
                        stem: format!("/{folder}{stem}"),
                        syntax,
                        text: text.into(),
                    });
                });
            }
        }
        Mocks(Arc::new(samples))
    }

    /// Answers from a file; or else with the request's body; or else with an example of the contract.
    /// Unless mocking `is_asked_for`, only files answer, so that no request seems served that was not.
    pub fn answer(
        &self,
        described: &ContractOperation,
        base_path: &str,
        is_asked_for: bool,
    ) -> Answer {
        let Mocks(samples) = self.clone();
        let examples = described.examples();
        let echoes = matches!(&*described.method, "POST" | "PUT" | "PATCH" | "DELETE");
        let base_length = base_path.trim_end_matches('/').len();
        Box::new(move |exchange: &mut Exchange| {
            let path = header(exchange, &HTTP_PATH)
                .and_then(|it| it.get(base_length..))
                .unwrap_or_default();
            let sent = header(exchange, &names::CONTENT_TYPE).unwrap_or_default();
            let syntax = ["json", "xml"].into_iter().find(|it| sent.contains(it));
            let fits = |it: &&Sample| {
                !path.is_empty()
                    && it.stem.ends_with(path)
                    && syntax.is_none_or(|own| own == it.syntax)
            };
            let accepted = header(exchange, &ACCEPT).unwrap_or_default();
            let example = examples.iter().find(|(it, _)| it == sent || accepted.contains(&**it));
            let (content_type, text) =
                match (samples.iter().find(fits), example.or(examples.first())) {
                    (Some(Sample { syntax: "json", text, .. }), _) => {
                        (Some("application/json"), text)
                    }
                    (Some(Sample { syntax: "xml", text, .. }), _) => (Some("text/xml"), text),
                    (Some(Sample { text, .. }), _) => (None, text),
                    _ if !is_asked_for => {
                        difference::CONTRACT_MISSING_OPERATION.announce();
                        return reply(exchange, 501, Value::Null);
                    }
                    _ if echoes => {
                        return exchange.message.headers.set(&names::HTTP_RESPONSE_CODE, 200);
                    }
                    (_, Some((media_type, text))) => (Some(&**media_type), text),
                    (None, None) => return reply(exchange, 204, "".into()),
                };
            if let Some(content_type) = content_type {
                exchange.message.headers.set(&names::CONTENT_TYPE, content_type);
            }
            reply(exchange, 200, text.clone().into());
        })
    }
}

/// Gives `found` each file below a folder, in order, with its path from there. Links are left out.
fn visit(folder: &Path, prefix: &str, found: &mut impl FnMut(&Path, &str)) {
    let mut entries: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let relative = format!("{prefix}{}", entry.file_name().display());
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => visit(&entry.path(), &format!("{relative}/"), found),
            Ok(kind) if kind.is_file() => found(&entry.path(), &relative),
            _ => {}
        }
    }
}
