//! `fileExist=Move`: puts the old file aside before a new one takes its name.

use arriero_core::exchange::{Exchange, Pattern, names};
use arriero_core::value::Fault;
use arriero_lang::simple;
use ecow::EcoString;

use super::ProducerEndpoint;
use crate::path;
use crate::storage::{Storage, cannot, failure, unless_missing, with_folder};

impl ProducerEndpoint {
    /// Where a file that is at `path` is to go. As in Camel, `${file:name}` is that whole path.
    pub(super) fn place_of_existing(
        &self,
        path: &str,
        exchange: &Exchange,
    ) -> Result<Option<EcoString>, Fault> {
        let Some(place) = &self.options.move_existing else { return Ok(None) };
        let (folder, name) = path::split(path);
        let mut described = Exchange::new(exchange.context.clone(), Pattern::InOnly);
        let headers = &mut described.message.headers;
        headers.set(&names::FILE_NAME, path);
        headers.set(&names::FILE_NAME_ONLY, name);
        headers.set(&names::FILE_PARENT, folder);
        let mut to = place.text(&mut described)?.unwrap_or_default();
        if to.ends_with('/') || !simple::has_function(&place.text) {
            to = path::join(&to, name);
        }
        let is_whole = to.starts_with('/') || path::below(folder, &to).is_some();
        Ok(Some(path::tidy(&if is_whole { to } else { path::join(folder, &to) })))
    }

    /// Moves the file at `path`, if there is one.
    pub(super) async fn move_existing(
        &self,
        storage: &dyn Storage,
        path: &str,
        to: &str,
    ) -> Result<(), Fault> {
        let cannot_move = cannot("rename file", path);
        let exists = async |path| unless_missing(storage.stamp(path).await).map(|it| it.is_some());
        if !exists(path).await.map_err(&cannot_move)? {
            return Ok(());
        }
        if !self.options.replaces_moved && exists(to).await.map_err(&cannot_move)? {
            return Err(failure(format_args!(
                "Cannot move existing file from: {path} to: {to} as there already exists a file"
            )));
        }
        with_folder(storage, to, || storage.rename(path, to)).await.map_err(cannot_move)
    }
}
