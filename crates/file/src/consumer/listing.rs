//! One look at the folder: which files are there to take, and in what order.

use std::io;
use std::sync::Arc;

use arriero_core::exchange::{Exchange, Pattern};
use arriero_core::value::Fault;
use arriero_lang::Expression;
use ecow::EcoString;
use foldhash::HashSet;

use super::filter::MARKER_SUFFIX;
use super::found::ListedFile;
use super::polled_folder::PolledFolder;
use crate::path;
use crate::storage::{Entry, Stamp, Storage, cannot, failure, unless_missing};

impl PolledFolder {
    /// The files to take, in order. The options' expressions also see what `enriched` holds.
    pub(crate) async fn list(
        self: &Arc<Self>,
        enriched: Option<&Exchange>,
    ) -> Result<Vec<ListedFile>, Fault> {
        self.state.lock().next_poll();
        self.retry_disposals().await;
        let mut blank = Exchange::new(self.context.clone(), Pattern::InOnly);
        if let Some(enriched) = enriched {
            blank.clone_from(enriched);
        }
        let only = self.source.folder.options.file_name.as_ref();
        // `pollEnrich` evaluates `fileName` once; a consumer evaluates it for each file.
        let name_per_file = if enriched.is_none() { only } else { None };
        let name = match only {
            Some(only) if enriched.is_some() => {
                Some(only.evaluate(&mut blank)?.to_text().unwrap_or_default())
            }
            _ => None,
        };
        let polled = self.clone();
        let wanted = name.clone();
        let walk = async move |storage: Arc<dyn Storage>| polled.walk(&*storage, wanted).await;
        let mut files = self.backend.with_storage(walk).await?;
        files.splice(..0, self.state.lock().leftovers.values().cloned());
        if let Some(name) = &name {
            files.retain(|file| file.is_called(Some(name)));
        }
        files.sort_by(|a, b| a.relative.cmp(&b.relative));
        files.retain_mut(|file| {
            self.apply_filters(file, name_per_file, &mut blank).unwrap_or_else(|fault| {
                self.warn_once(format_args!("Cannot filter {}", file.path), &fault);
                false
            })
        });
        // A newer file of the same name waits for a leftover one, which it would be moved over.
        files.dedup_by(|newer, leftovers| newer.path == leftovers.path);
        self.state.lock().keep_new(&mut files);

        if self.source.options.shuffles {
            self.context.random(|random| random.shuffle(&mut files));
        }
        let Some(order) = &self.source.options.sort_by else { return Ok(files) };
        let mut ranked = Vec::with_capacity(files.len());
        for file in files {
            file.describe(self, &mut blank.message.headers);
            ranked.push((order.ranks(&mut blank)?, file));
        }
        ranked.sort_by(|(a, _), (b, _)| order.compare(a, b));
        Ok(ranked.into_iter().map(|(_, file)| file).collect())
    }

    /// Finds the files whose names are wanted. The first walk also prepares the folder.
    /// If only one name is of interest, it may leave the others out.
    async fn walk(
        &self,
        storage: &dyn Storage,
        only: Option<EcoString>,
    ) -> Result<Vec<ListedFile>, Fault> {
        let folder = &self.source.folder;
        let filter = &self.source.filter;
        let is_first = !self.state.lock().has_listed;
        if is_first && folder.options.auto_create {
            let created = storage.create_folder(&folder.path).await;
            created.map_err(cannot("create directory", &folder.path))?;
        }
        let needs_all = filter.recursive || (is_first && self.source.lock.deletes_orphans);
        let only = if needs_all { None } else { only };
        let mut files = Vec::new();
        let mut pending = vec![(EcoString::new(), 1)];
        while let Some((inside, depth)) = pending.pop() {
            let here = path::tidy(&path::join(&folder.path, &inside));
            let listed = match &only {
                Some(name) => self.look_up(storage, &here, name).await.map(Some),
                None => unless_missing(storage.list(&here).await),
            };
            let entries = match listed.map_err(cannot("list directory", &here)) {
                Ok(None) if depth == 1 && self.source.options.needs_folder => {
                    return Err(failure(format_args!("Directory does not exist: {here}")));
                }
                Ok(entries) => entries.unwrap_or_default(),
                Err(fault) if depth == 1 => return Err(fault),
                Err(fault) => {
                    self.warn_once(format_args!("Skipping {here}"), &fault);
                    continue;
                }
            };
            if is_first {
                let leftovers = self.leftovers(storage, &inside, depth).await?.into_iter();
                self.state.lock().leftovers.extend(leftovers.map(|file| (file.path.clone(), file)));
            }
            let done = folder.options.done_file.as_ref().map(|done| {
                (done, entries.iter().map(|entry| &entry.name).collect::<HashSet<_>>())
            });
            for entry in &entries {
                let name = &entry.name;
                let relative = path::join(&inside, name);
                let path = path::join(&here, name);
                let marked = name.strip_suffix(MARKER_SUFFIX);
                let is_wanted = match entry.stamp {
                    Some(_) => {
                        let relative = relative.strip_suffix(MARKER_SUFFIX).unwrap_or(&relative);
                        filter.takes(marked.unwrap_or(name), relative, depth)
                    }
                    None => filter.enters(name, depth),
                };
                let is_ready = done.as_ref().is_none_or(|(done, names)| {
                    !done.matches(name) && names.contains(&done.beside(name))
                });
                match entry.stamp {
                    _ if !is_wanted => {}
                    _ if let Some(fault) = name_error(name) => {
                        self.warn_once(format_args!("Skipping {}", path.escape_debug()), &fault);
                    }
                    None if !self.passes_folder(&path, &relative)? => {}
                    None => pending.push((relative, depth + 1)),
                    Some(_) if marked.is_some() && is_first && self.source.lock.deletes_orphans => {
                        let deleted = unless_missing(storage.remove(&path).await);
                        deleted.map_err(cannot("delete file", &path))?;
                    }
                    Some(stamp) if marked.is_none() && is_ready => {
                        let name = relative.clone();
                        files.push(ListedFile {
                            path,
                            relative,
                            name,
                            stamp,
                            key: None,
                            pre_moved: None,
                        });
                    }
                    Some(_) => {}
                }
            }
        }
        let mut state = self.state.lock();
        if is_first {
            // With `recursive`, the walk has come upon them too.
            let pre_moved =
                HashSet::from_iter(state.leftovers.values().flat_map(|file| &file.pre_moved));
            files.retain(|file| !pre_moved.contains(&file.path));
        }
        state.has_listed = true;
        Ok(files)
    }

    /// Whether a subfolder meets `filterDirectory`.
    fn passes_folder(&self, path: &EcoString, relative: &EcoString) -> Result<bool, Fault> {
        let Some(condition) = &self.source.filter.folder_condition else { return Ok(true) };
        let folder = ListedFile {
            path: path.clone(),
            relative: relative.clone(),
            name: relative.clone(),
            stamp: Stamp { length: 0, modified: 0 },
            key: None,
            pre_moved: None,
        };
        let mut exchange = Exchange::new(self.context.clone(), Pattern::InOnly);
        folder.describe(self, &mut exchange.message.headers);
        condition.0.matches(&mut exchange)
    }

    /// The part of a folder's listing that concerns one name, at a cost that does not grow with it.
    async fn look_up(
        &self,
        storage: &dyn Storage,
        folder: &str,
        name: &str,
    ) -> io::Result<Vec<Entry>> {
        if name.is_empty() || name.contains('\0') || name_error(name).is_some() {
            return Ok(Vec::new());
        }
        // A disk also has a stamp for a folder or a pipe, which a listing leaves out.
        let on_disk = || self.context.files.resolve(path::join(folder, name).as_str());
        if self.source.folder.login.is_none() && !on_disk().is_ok_and(|path| path.is_file()) {
            return Ok(Vec::new());
        }
        let done_file = self.source.folder.options.done_file.as_ref();
        let mut entries = Vec::new();
        for name in done_file.map(|done| done.beside(name)).into_iter().chain([name.into()]) {
            let stamp = unless_missing(storage.stamp(&path::join(folder, &name)).await)?;
            entries.extend(stamp.map(|stamp| Entry { name, stamp: Some(stamp) }));
        }
        Ok(entries)
    }

    /// Applies `fileName` and `filterFile`, and gives the file its key.
    fn apply_filters(
        &self,
        file: &mut ListedFile,
        only: Option<&Expression>,
        exchange: &mut Exchange,
    ) -> Result<bool, Fault> {
        let source = &self.source;
        let options = &self.source.options;
        let condition = &source.filter.condition;
        if only.is_some() || condition.is_some() || options.idempotent_key.is_some() {
            file.describe(self, &mut exchange.message.headers);
        }
        if let Some(only) = only
            && !file.is_called(only.evaluate(exchange)?.to_text().as_deref())
        {
            return Ok(false);
        }
        if options.idempotent == Some(true) {
            file.key = match &options.idempotent_key {
                Some(key) => key.evaluate(exchange)?.to_text(),
                None => Some(file.path.clone()),
            };
        }
        condition.as_ref().map_or(Ok(true), |condition| condition.0.matches(exchange))
    }
}

/// A server can list anything as a name, and a disk can hold names that are not text.
pub(super) fn name_error(name: &str) -> Option<Fault> {
    let reason = match name {
        _ if name.contains('/') || path::climbs(name) > 0 => "leads to another folder",
        _ if name.contains(char::REPLACEMENT_CHARACTER) => "is not UTF-8",
        _ => return None,
    };
    Some(failure(format_args!("The name {reason}; rename it")))
}
