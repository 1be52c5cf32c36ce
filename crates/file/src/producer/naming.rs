//! The paths that a message is written to.

use std::time::{Duration, SystemTime};

use arriero_core::difference;
use arriero_core::exchange::names::{FILE_LAST_MODIFIED, FILE_NAME};
use arriero_core::exchange::{Exchange, Name};
use arriero_core::value::{Charset, Fault, Value};
use ecow::EcoString;

use super::ProducerEndpoint;
use crate::path;

static OVERRULE_NAME: Name = Name::known("CamelOverruleFileName");

/// One file to write.
pub(super) struct Upload {
    pub path: EcoString,
    /// The temporary path, if the route names one. `path` itself asks for a write with no rename.
    pub draft: Option<EcoString>,
    /// Where a file that has this path already is moved to.
    pub existing_to: Option<EcoString>,
    /// The time to give the file.
    pub modified: Option<SystemTime>,
    pub body: Value,
    /// The character set of the body, if it is bytes and the endpoint has a `charset`.
    pub body_charset: Charset,
}

impl ProducerEndpoint {
    /// Works out the paths. The name expressions see `CamelOverruleFileName` as the file's name.
    pub(super) fn prepare(&self, exchange: &mut Exchange) -> Result<Upload, Fault> {
        let headers = &mut exchange.message.headers;
        let own_name = headers.get(&FILE_NAME).and_then(Value::to_text);
        if let Some(name) = headers.remove(&OVERRULE_NAME).and_then(|name| name.to_text()) {
            headers.set(&FILE_NAME, name);
        }
        let upload = self.path(exchange).and_then(|path| {
            let draft = self.draft(&path, exchange)?;
            let recodes = self.folder.options.charset.is_some();
            let body_charset = if recodes { exchange.charset()? } else { Charset::UTF_8 };
            let existing_to = self.place_of_existing(&path, exchange)?;
            let modified = self.options.keeps_time.then(|| last_modified(exchange)).flatten();
            Ok(Upload {
                path,
                draft,
                existing_to,
                modified,
                body: exchange.body().clone(),
                body_charset,
            })
        });
        match upload {
            Ok(_) => exchange.message.headers.set(&FILE_NAME, own_name),
            Err(_) => exchange.message.headers.set_or_remove(&FILE_NAME, own_name.into()),
        }
        upload
    }

    fn path(&self, exchange: &mut Exchange) -> Result<EcoString, Fault> {
        let name = match &self.folder.options.file_name {
            Some(expression) => expression.text(exchange)?,
            None => {
                exchange.text(exchange.message.headers.get(&FILE_NAME).unwrap_or(&Value::Null))?
            }
        };
        let name = name.map_or_else(|| exchange.id(), |name| name.replace("\\", "/"));
        self.inside(if self.folder.options.flatten { path::split(&name).1 } else { &name })
    }

    fn draft(&self, path: &str, exchange: &mut Exchange) -> Result<Option<EcoString>, Fault> {
        let (folder, name) = path::split(path);
        let (expression, ending) = match (&self.options.temp_file_name, &self.options.temp_prefix) {
            (Some(whole), _) => (whole, ""),
            (None, Some(prefix)) => (prefix, name),
            (None, None) => return Ok(None),
        };
        let headers = &mut exchange.message.headers;
        if headers.get(&FILE_NAME).is_none_or(Value::is_null) {
            headers.set(&FILE_NAME, name);
        }
        let draft = expression.text(exchange)?.unwrap_or_default() + ending;
        // The route's author may keep drafts outside the folder; the message may not.
        if self.options.jail && path::climbs(&draft) > path::climbs(&expression.text) {
            difference::FILE_ESCAPE.announce();
            return Err(path::jailed(&draft, &self.folder.path));
        }
        Ok(Some(path::join(folder, draft.trim_start_matches('/'))))
    }

    fn inside(&self, name: &str) -> Result<EcoString, Fault> {
        let folder = &self.folder.path;
        if self.options.jail && (path::leaves(name) || folder.is_empty() && name.starts_with('/')) {
            return Err(path::jailed(name, folder));
        }
        Ok(path::join(folder, name))
    }
}

fn last_modified(exchange: &Exchange) -> Option<SystemTime> {
    let millis = exchange.message.headers.get(&FILE_LAST_MODIFIED)?.to_long().ok()??;
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(millis.try_into().ok()?))
}
