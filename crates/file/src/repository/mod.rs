//! Keys in a file, one a line. A key is written once its message is done, so that a message which
//! a crash interrupts is not taken for a duplicate when it comes again.

mod key_file;

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use arriero_core::difference::{self, Difference};
use arriero_core::endpoint::{BoxFuture, Retained, Wiring};
use arriero_core::exchange::Exchange;
use arriero_core::idempotent::{Claim, ClaimOptions, Repository, RepositoryBean, RepositoryConfig};
use arriero_core::options::{BeanClass, BeanRef, Loader, OptionKind, OptionValue};
use arriero_core::value::Fault;
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::key_file::{KeyFile, KeyFileConfig};
use crate::Syncer;

/// Camel's repository in a file.
pub(crate) static FILE_REPOSITORY: BeanClass = BeanClass {
    names: &["org.apache.camel.support.processor.idempotent.FileIdempotentRepository"],
    help: "Keeps the keys of an `idempotentConsumer` in a file, which is for one process at a time.",
    options: &[Options::OPTIONS],
    load: |settings| Options::read(settings).map(RepositoryBean::of),
};

/// The only way to give Camel's repository its file.
pub(crate) static JAVA_FILE: BeanClass = BeanClass {
    names: &["java.io.File"],
    help: "The file of a `FileIdempotentRepository`. Its path goes under `constructors`, as `0`.",
    options: &[],
    load: |settings| Some(Arc::new(JavaFile(settings.option("pathname", None)?))),
};

#[derive(Clone, Debug)]
struct JavaFile(EcoString);

impl OptionValue for JavaFile {
    const KIND: OptionKind = OptionKind::Bean;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let argument =
            text.strip_prefix("#class:java.io.File(").and_then(|it| it.strip_suffix(')'));
        if let Some(path) = argument {
            return Ok(JavaFile(path.trim().trim_matches(['\'', '"']).into()));
        }
        if !text.starts_with('#') {
            let error =
                Diagnostic::error(Problem::InvalidValue, text.span(), "Camel takes no path here");
            return Err(error.help(format!("write `\"#class:java.io.File('{text}')\"`")));
        }
        let found =
            loader.config.beans.get(&BeanRef::parse(text, loader)?, "a file", loader.report);
        // With none found, an error has been reported and nothing will run.
        Ok(found.map_or(JavaFile(EcoString::new()), Arc::unwrap_or_clone))
    }
}

options! {
    struct Options {
        /// The file, as `#class:java.io.File('keys.dat')` or a bean of that class. It and its
        /// folder are made if they are missing.
        "fileStore" => path: JavaFile,
        /// The maximum size of the file of keys, in bytes; 0 means no limit.
        "maxFileStoreSize" => max_bytes: i64 = "32768000",
        /// How many of the oldest keys are dropped when the file reaches `maxFileStoreSize`.
        "dropOldestFileStore" => dropped: usize = "1000",
        /// Has no effect: all the keys are kept in memory too.
        "cacheSize" => _cache_size: i32 = "1000",
    }
}

struct FileRepository {
    options: Options,
    config: KeyFileConfig,
    shared: Arc<Shared>,
}

/// What the routes from before and after a reload share.
#[derive(Default)]
struct Shared {
    file: Mutex<KeyFile>,
    /// The keys in flight, each with the address of its application's context.
    claimed: Mutex<HashMap<EcoString, usize>>,
    released: Notify,
}

impl RepositoryConfig for Options {
    fn wire(&self, wiring: &Wiring) -> Result<Arc<dyn Repository>, Fault> {
        let path = wiring.context.files.resolve(self.path.0.as_str());
        let path = path.map_err(|error| self.failure(&error))?;
        let shared = wiring.shared::<Retained>().get(&path.to_string_lossy());
        let config = KeyFileConfig {
            path,
            max_bytes: usize::try_from(self.max_bytes).ok().filter(|&most| most > 0),
            dropped: self.dropped,
            syncer: Syncer::new(wiring),
        };
        let store = Arc::new(FileRepository { options: self.clone(), config, shared });
        let own = store.clone();
        wiring.before_start(async move { own.with_file(KeyFile::load) });
        Ok(store)
    }
}

impl Options {
    fn failure(&self, error: &io::Error) -> Fault {
        let path = &self.path.0;
        fault!("org.apache.camel.RuntimeCamelException", "Cannot keep keys in {path}")
            .caused_by(fault!("java.io.IOException", "{error}"))
    }
}

impl FileRepository {
    fn with_file(
        &self,
        work: impl FnOnce(&mut KeyFile, &KeyFileConfig) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let done = work(&mut self.shared.file.lock(), &self.config);
        done.map_err(|error| self.options.failure(&error))
    }

    /// Waits while the routes from before a reload have this key in flight, and takes it.
    async fn reserve(&self, key: &EcoString, application: usize) {
        loop {
            let released = self.shared.released.notified();
            if *self.shared.claimed.lock().entry(key.clone()).or_insert(application) == application
            {
                return;
            }
            released.await;
        }
    }
}

impl Repository for FileRepository {
    fn claim<'a>(
        self: Arc<Self>,
        key: &'a EcoString,
        _: ClaimOptions,
        exchange: &'a Exchange,
    ) -> BoxFuture<'a, Result<Option<Box<dyn Claim>>, Fault>> {
        Box::pin(async move {
            // While keys cannot be stored, a message fails before its steps run and not after.
            self.with_file(KeyFile::write_pending)?;
            difference::KEY_FILE.announce_if(|| {
                key.contains(['\n', '\r']) || self.shared.file.lock().is_from_windows
            });
            // As it is, a line break would make one key into two others.
            let key = key.replace("\n", "␊").replace("\r", "␍");
            self.reserve(&key, Arc::as_ptr(&exchange.context).addr()).await;
            let is_new = !self.shared.file.lock().contains(&key);
            let claim: Box<dyn Claim> = Box::new(ClaimedKey { store: self, key });
            Ok(is_new.then_some(claim))
        })
    }
}

struct ClaimedKey {
    store: Arc<FileRepository>,
    key: EcoString,
}

impl Claim for ClaimedKey {
    fn difference_if_cut_off(&self) -> Option<&'static Difference> {
        Some(&difference::KEY_FILE)
    }

    fn confirm(self: Box<Self>, _: &Exchange) -> BoxFuture<'_, Result<(), Fault>> {
        let added = self.store.with_file(|file, config| file.add(&self.key, config));
        Box::pin(std::future::ready(added))
    }
}

impl Drop for ClaimedKey {
    fn drop(&mut self) {
        let shared = &self.store.shared;
        shared.claimed.lock().remove(&self.key);
        shared.released.notify_waiters();
    }
}
