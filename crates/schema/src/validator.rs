//! Compiles a schema, with the files that it refers to, and checks values against it.

use std::error::Error;
use std::sync::{Arc, OnceLock};

use arriero_core::value::{Fault, Value};
use arriero_syntax::source::{Diagnostic, Files, Span};
use jsonschema::{Draft, Retrieve, Uri, Validator};
use serde_json::Value as Json;
use url::Url;

use super::instance::{Instance, Values};
use super::{Violation, invalid, wording};

/// A compiled schema.
#[derive(Debug)]
pub struct Schema(Validator<Values>);

impl Schema {
    /// Compiles a `document` from the resource `name`. Mistakes are blamed on `span`.
    pub fn new(
        mut document: Json,
        name: &str,
        files: &Files,
        span: Span,
    ) -> Result<Schema, Diagnostic> {
        // Camel's draft, for a schema that names none that is known.
        let mut draft = Draft::Draft201909.detect(&document);
        if let (Draft::Unknown, Some(keywords)) = (draft, document.as_object_mut()) {
            keywords.remove("$schema");
            draft = Draft::Draft201909;
        }
        let remote = Arc::<OnceLock<String>>::default();
        let mut options = jsonschema::options_for::<Values>()
            .with_draft(draft)
            .with_retriever(LocalFiles { files: files.clone(), remote: remote.clone() });
        let path = files.locate(name).and_then(std::path::absolute).ok();
        if let Some(base) = path.and_then(|path| Url::from_file_path(path).ok()) {
            options = options.with_base_uri(base);
        }
        options.build(&document).map(Schema).map_err(|error| match remote.get() {
            Some(address) => Diagnostic::unsupported(span, format!("the reference to `{address}`"))
                .help(
                    "save that schema as a file, and refer to it by a relative path from a schema \
                     whose `$id` is no web address",
                ),
            None => invalid(&format_args!("{error} (at `#{}`)", error.instance_path()), span),
        })
    }

    /// Each way in which parsed JSON breaks it.
    pub fn check(&self, json: &Value) -> Result<Vec<Violation>, Fault> {
        let mut violations = Vec::new();
        if !self.0.is_valid(Instance(json)) {
            for error in self.0.iter_errors(Instance(json)) {
                wording::describe(&error, &mut violations);
            }
        }
        Ok(violations)
    }
}

/// Reads what a `$ref` names, unless that is on a server.
struct LocalFiles {
    files: Files,
    /// The first address that was refused.
    remote: Arc<OnceLock<String>>,
}

impl Retrieve for LocalFiles {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Json, Box<dyn Error + Send + Sync>> {
        let url = Url::parse(uri.as_str())?;
        let name = match (url.scheme(), url.to_file_path()) {
            ("file", Ok(path)) if url.host().is_none() => format!("file:{}", path.display()),
            ("classpath", _) => url.into(),
            _ => return Err(self.remote.get_or_init(|| url.into()).as_str().into()),
        };
        Ok(serde_json::from_str(&self.files.read(&name)?)?)
    }
}
