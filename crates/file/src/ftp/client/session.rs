//! The storage operations, over one open connection.

use std::borrow::Cow;
use std::io::{self, ErrorKind};

use arriero_core::difference;
use arriero_core::value::strings::with_line_endings;
use tokio::sync::Mutex;

use super::control::{Control, LOST, is_unavailable};
use super::listing::{self, Kind};
use crate::content::Content;
use crate::path;
use crate::storage::{Destination, Entry, Flush, Mode, Operation, Stamp, Storage, unless_missing};

/// The most bytes in the listing of a folder, which is room for about a million files.
const MAX_LISTING: usize = 128 << 20;

/// A connection that is logged in. Dropping it closes it.
pub(super) struct Session {
    control: Mutex<Control>,
    /// The login's own folder, which paths start at.
    home: String,
    /// Whether the server has `MLSD` and `MLST`.
    has_facts: bool,
    converts_lines: bool,
}

/// A path as a command's argument. Some servers read a first `-`, `~` or space as something else.
fn argument(path: &str) -> Cow<'_, str> {
    if path.starts_with(['-', '~', ' ']) { format!("./{path}").into() } else { path.into() }
}

/// `None` if the server refuses a command that can be done without.
fn unless_refused<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == LOST => Err(error),
        other => Ok(other.ok()),
    }
}

/// A refusal, with the kind that it turns out to have.
fn retyped(error: io::Error, kind: ErrorKind) -> io::Error {
    error.into_inner().map_or(kind.into(), |inner| io::Error::new(kind, inner))
}

/// Gives this kind to a refusal that says no more than "unavailable".
fn as_kind(error: io::Error, kind: ErrorKind) -> io::Error {
    if is_unavailable(&error) { retyped(error, kind) } else { error }
}

fn as_missing(error: io::Error) -> io::Error {
    as_kind(error, ErrorKind::NotFound)
}

impl Session {
    /// Learns what the server can do.
    pub(super) async fn new(mut control: Control) -> io::Result<Session> {
        let features = unless_refused(control.command("FEAT", "").await)?;
        let features = features.map(|reply| reply.text.to_ascii_uppercase()).unwrap_or_default();
        let has = |name: &str| features.lines().any(|line| line.trim_start().starts_with(name));
        if has("UTF8") {
            unless_refused(control.command("OPTS", "UTF8 ON").await)?;
        }
        control.command("TYPE", "I").await?;
        let reply = control.command("PWD", "").await?.text;
        let quoted = reply.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
        Ok(Session {
            home: quoted.map_or("/".into(), |(home, _)| home.replace("\"\"", "\"")),
            has_facts: has("MLST"),
            converts_lines: control.options.is_binary == Some(false),
            control: Mutex::new(control),
        })
    }

    /// Whether the server is still there.
    pub(super) async fn answers(&self) -> bool {
        unless_refused(self.command("NOOP", "").await).is_ok()
    }

    async fn command(&self, verb: &str, path: &str) -> io::Result<String> {
        Ok(self.control.lock().await.command(verb, &argument(path)).await?.text)
    }

    /// Runs `work` inside a folder. `LIST` would take the folder's name for a pattern.
    async fn inside<T>(
        &self,
        folder: &str,
        work: impl Future<Output = io::Result<T>>,
    ) -> io::Result<T> {
        if folder.is_empty() {
            return work.await;
        }
        self.command("CWD", folder).await.map_err(as_missing)?;
        let outcome = work.await;
        if let Err(error) = self.command("CWD", &self.home).await {
            // Every later path would start in the wrong folder.
            self.control.lock().await.abandon();
            return Err(retyped(error, LOST));
        }
        outcome
    }

    async fn has_folder(&self, folder: &str) -> io::Result<bool> {
        Ok(unless_missing(self.inside(folder, async { Ok(()) }).await)?.is_some())
    }

    /// Tells missing from forbidden, for a refusal that is about a file which should be there.
    async fn about_file(&self, error: io::Error, path: &str) -> io::Error {
        if !is_unavailable(&error) {
            return error;
        }
        match unless_missing(self.stamp(path).await) {
            Ok(Some(_)) => retyped(error, ErrorKind::PermissionDenied),
            Ok(None) => retyped(error, ErrorKind::NotFound),
            Err(_) => error,
        }
    }

    /// Runs an `attempt` to make the file at `path`, and tells a missing folder from a refusal.
    async fn making<T, Attempt: Future<Output = io::Result<T>>>(
        &self,
        path: &str,
        attempt: impl Fn() -> Attempt,
    ) -> io::Result<T> {
        let error = match attempt().await {
            Err(error) if is_unavailable(&error) => error,
            other => return other,
        };
        if !self.has_folder(path::split(path).0).await? {
            return Err(retyped(error, ErrorKind::NotFound));
        }
        // Another connection may have made the folder only just now.
        attempt().await.map_err(|error| as_kind(error, ErrorKind::PermissionDenied))
    }

    /// The names in a folder, as far as one listing describes them.
    async fn listed(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        let verb = if self.has_facts { "MLSD" } else { "LIST" };
        let download = async { self.control.lock().await.download(verb, "", MAX_LISTING).await };
        let bytes = self.inside(folder, download).await?;
        if bytes.len() == MAX_LISTING {
            return Err(io::Error::other("The listing is too large"));
        }
        let text = String::from_utf8_lossy(&bytes);
        let parse = |line: &str| match self.has_facts {
            true => listing::of_facts(line).map(|(name, kind)| (name.to_owned(), kind)),
            false => listing::of_list(line),
        };
        let mut names = Vec::from_iter(text.lines().filter_map(parse));
        if names.is_empty()
            && !self.has_facts
            && text.lines().any(|line| !line.starts_with("total"))
        {
            return Err(io::Error::other(
                "The server lists its files in neither Unix's nor Windows's format",
            ));
        }
        names.retain(|(name, _)| name != "." && name != "..");
        Ok(names)
    }

    /// A file's stamp, by `SIZE` and `MDTM`. Without the first, its length is the `listed` one.
    async fn ask_for_stamp(&self, path: &str, listed: Option<u64>) -> io::Result<Stamp> {
        let value = |reply: String| reply.get(4..).unwrap_or_default().trim().to_owned();
        let length = match (self.command("SIZE", path).await, listed) {
            (Err(error), Some(length)) if error.kind() == ErrorKind::Unsupported => length,
            (reply, _) => value(reply.map_err(as_missing)?).parse().map_err(io::Error::other)?,
        };
        let modified = unless_refused(self.command("MDTM", path).await)?;
        Ok(Stamp {
            length,
            modified: modified.and_then(|it| listing::time(&value(it))).unwrap_or(0),
        })
    }

    /// Runs a transfer, as text if the route asks for that. `SIZE` needs the other mode.
    async fn transfer<T>(&self, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
        if !self.converts_lines {
            return work.await;
        }
        self.command("TYPE", "A").await?;
        let outcome = work.await;
        let restored = self.command("TYPE", "I").await;
        outcome.and_then(|value| restored.map(|_| value))
    }

    async fn announce_conversion(&self, bytes: &[u8]) {
        let is_unset = self.control.lock().await.options.is_binary.is_none();
        difference::FTP_BINARY.announce_if(|| is_unset && bytes.windows(2).any(|it| it == b"\r\n"));
    }

    async fn upload(&self, path: &str, content: &Content, mode: Mode) -> io::Result<()> {
        let pieces = content.pieces().map(|piece| match self.converts_lines {
            true => piece.map(|piece| with_line_endings(&piece, b"\r\n").into()),
            false => piece,
        });
        let verb = if mode == Mode::Append { "APPE" } else { "STOR" };
        self.transfer(async {
            self.control.lock().await.upload(verb, &argument(path), pieces).await
        })
        .await
    }

    async fn rename_plainly(&self, from: &str, to: &str) -> io::Result<()> {
        let rename = || async {
            if let Err(error) = self.command("RNFR", from).await {
                return Ok(Err(self.about_file(error, from).await));
            }
            self.command("RNTO", to).await.map(|_| Ok(()))
        };
        self.making(to, rename).await?
    }

    async fn refuse_if_taken(&self, path: &str) -> io::Result<()> {
        unless_missing(self.stamp(path).await)?
            .map_or(Ok(()), |_| Err(ErrorKind::AlreadyExists.into()))
    }
}

impl Storage for Session {
    fn stamp<'a>(&'a self, path: &'a str) -> Operation<'a, Stamp> {
        Box::pin(async move {
            if self.has_facts {
                let reply = self.command("MLST", path).await.map_err(as_missing)?;
                let facts = reply.lines().nth(1).and_then(|it| listing::of_facts(it.trim_start()));
                if let Some((_, Kind::File(stamp))) = facts {
                    return Ok(stamp);
                }
            }
            match self.ask_for_stamp(path, None).await {
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    let (folder, name) = path::split(path);
                    let entry = self.list(folder).await?.into_iter().find(|it| it.name == name);
                    entry.and_then(|entry| entry.stamp).ok_or(ErrorKind::NotFound.into())
                }
                other => other,
            }
        })
    }

    fn list<'a>(&'a self, folder: &'a str) -> Operation<'a, Vec<Entry>> {
        Box::pin(async move {
            let mut entries = Vec::new();
            for (name, kind) in self.listed(folder).await? {
                let stamp = match kind {
                    Kind::Folder => None,
                    Kind::File(stamp) => Some(stamp),
                    Kind::Unsure { length } => {
                        let asked =
                            self.ask_for_stamp(&path::join(folder, &name), Some(length)).await;
                        // It has gone, or it is a link to a folder.
                        let Some(stamp) = unless_refused(asked)? else { continue };
                        Some(stamp)
                    }
                };
                entries.push(Entry { name: name.into(), stamp });
            }
            Ok(entries)
        })
    }

    fn read<'a>(&'a self, path: &'a str, length: u64) -> Operation<'a, Vec<u8>> {
        Box::pin(async move {
            let limit = length as usize * if self.converts_lines { 2 } else { 1 };
            let download =
                async { self.control.lock().await.download("RETR", &argument(path), limit).await };
            match self.transfer(download).await {
                Ok(bytes) if self.converts_lines => Ok(with_line_endings(&bytes, b"\n")),
                Ok(bytes) => {
                    self.announce_conversion(&bytes).await;
                    Ok(bytes)
                }
                Err(error) => Err(self.about_file(error, path).await),
            }
        })
    }

    fn store<'a>(
        &'a self,
        path: &'a str,
        content: &'a Content,
        mode: Mode,
        _: Flush,
    ) -> Operation<'a, ()> {
        Box::pin(async move {
            if mode == Mode::New {
                self.refuse_if_taken(path).await?;
            }
            if difference::is_watched()
                && let Some(Ok(start)) = content.pieces().next()
            {
                self.announce_conversion(&start).await;
            }
            let stored = self.making(path, || self.upload(path, content, mode)).await;
            // Any other name may still hold a file that the server refused to replace.
            if stored.is_err() && matches!(mode, Mode::Draft(_)) {
                self.command("DELE", path).await.ok();
            }
            stored
        })
    }

    fn destination<'a>(&'a self, path: &'a str) -> Operation<'a, Option<Destination>> {
        Box::pin(async move { Ok(Some(Destination { path: path.into(), access: None })) })
    }

    fn publish<'a>(&'a self, draft: &'a str, path: &'a str, replaces: bool) -> Operation<'a, ()> {
        if replaces {
            return self.rename(draft, path);
        }
        Box::pin(async move {
            self.refuse_if_taken(path).await?;
            self.rename_plainly(draft, path).await
        })
    }

    fn rename<'a>(&'a self, from: &'a str, to: &'a str) -> Operation<'a, ()> {
        Box::pin(async move {
            let error = match self.rename_plainly(from, to).await {
                Err(error) if error.kind() == ErrorKind::PermissionDenied && from != to => error,
                other => return other,
            };
            // Windows does not rename over a file. With the name of a draft, it would be swept.
            let aside = path::hidden_beside(to) + ".old";
            if self.stamp(to).await.is_err() || self.rename_plainly(to, &aside).await.is_err() {
                return Err(error);
            }
            let renamed = self.rename_plainly(from, to).await;
            let tidied = match renamed {
                Ok(()) => self.remove(&aside).await,
                Err(_) => self.rename_plainly(&aside, to).await,
            };
            tidied.ok();
            renamed
        })
    }

    fn remove<'a>(&'a self, path: &'a str) -> Operation<'a, ()> {
        Box::pin(async move {
            match self.command("DELE", path).await {
                Ok(_) => Ok(()),
                Err(error) => Err(self.about_file(error, path).await),
            }
        })
    }

    fn create_folder<'a>(&'a self, folder: &'a str) -> Operation<'a, ()> {
        Box::pin(async move {
            for parent in path::with_parents(folder) {
                if let Err(error) = self.command("MKD", parent).await
                    && !self.has_folder(parent).await?
                {
                    return Err(error);
                }
            }
            Ok(())
        })
    }
}
