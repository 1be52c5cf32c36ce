//! An S3 server in memory, for `arriero test`. The component's own producer and consumer run on it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::endpoint::Wiring;
use arriero_core::exchange::{Clock, Message, Name};
use arriero_core::value::{Fault, Value};
use arriero_runtime::message_server::{MessageServer, MessageServerKind, StoredMessage};
use arriero_runtime::operation_hook::ServerOperation::{self, RemoveFile, WriteFile};
use arriero_runtime::operation_hook::{OperationHook, unless_crashed};
use ecow::{EcoBytes, eco_format};
use jiff::Timestamp;
use parking_lot::Mutex;

use super::store::{Call, Fields, Listed, Page, Place, Query, Store, precondition_failed};
use crate::faults::{Service, connection_refused, connection_reset};
use crate::md5::hex_md5;

/// A server on which every bucket exists. An address is `bucket/key`, or how those start.
pub static S3_MEMORY_SERVER: MessageServerKind = MessageServerKind {
    name: "s3",
    schemes: &["aws2-s3"],
    new: |clock| Arc::new(MemoryStore { clock, is_up: true.into(), state: Mutex::default() }),
};

struct MemoryStore {
    clock: Clock,
    is_up: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Every object that was ever stored, in order.
    versions: Vec<MemoryObject>,
    /// Which of them each bucket and key has now.
    current: BTreeMap<Place, usize>,
}

#[derive(Clone)]
struct MemoryObject {
    place: Place,
    bytes: EcoBytes,
    fields: Fields,
    modified: Timestamp,
}

impl MessageServer for MemoryStore {
    fn provide(self: Arc<Self>, wiring: &Wiring) {
        wiring.provide(self);
    }

    fn set_up(&self, is_up: bool) {
        self.is_up.store(is_up, Relaxed);
    }

    fn add(&self, address: &str, message: Message) -> Result<(), String> {
        let (bucket, key) = address.split_once('/').ok_or("write `aws2-s3:bucket/key`")?;
        let headers = message.headers.iter();
        let fields =
            headers.filter_map(|(name, it)| Some((name.to_lowercase().into(), it.to_text()?)));
        let bytes = message.body().to_text().unwrap_or_default().into();
        let place = Place::new(bucket.into(), key.into());
        let stored = place.and_then(|place| self.put(&place, Fields(fields.collect()), bytes));
        stored.map(drop).map_err(|fault| fault.brief())
    }

    fn messages(&self, address: &str) -> Vec<StoredMessage> {
        let (bucket, prefix) = address.split_once('/').unwrap_or((address, ""));
        let state = self.state.lock();
        let versions = state.versions.iter().enumerate();
        let wanted = versions
            .filter(|(_, it)| it.place.bucket == bucket && it.place.key.starts_with(prefix));
        let described = wanted.map(|(index, object)| {
            let mut message = Message::default();
            message.set_body(&*String::from_utf8_lossy(&object.bytes));
            for (name, value) in &object.fields.0 {
                message.headers.set(&Name::new(name.clone()), value.clone());
            }
            message.headers.set(&Name::new("key"), object.place.key.clone());
            StoredMessage { message, is_pending: state.current.get(&object.place) == Some(&index) }
        });
        described.collect()
    }
}

impl MemoryStore {
    /// The object at a place, if its tag is what the fields whose names start with `prefix` ask for.
    fn get(&self, at: &Place, conditions: &Fields, prefix: &str) -> Result<MemoryObject, Fault> {
        let state = self.state.lock();
        let object = state.current.get(at).map(|&index| state.versions[index].clone());
        let missing = || Service::S3.refusal(404, "NoSuchKey", "The specified key does not exist.");
        let object = object.ok_or_else(missing)?;
        let matches = |name: &str| {
            let wanted = conditions.get(&format!("{prefix}{name}"));
            wanted.map(|tag| tag == "*" || Some(tag) == object.fields.get("etag"))
        };
        if matches("if-match") == Some(false) || matches("if-none-match") == Some(true) {
            return Err(precondition_failed());
        }
        Ok(object)
    }

    fn put(&self, at: &Place, mut fields: Fields, bytes: EcoBytes) -> Result<Fields, Fault> {
        if self.get(at, &Fields::default(), "").is_ok() {
            self.get(at, &fields, "")?;
        }
        let modified = self.clock.now();
        fields.0.retain(|(name, _)| !name.starts_with("if-"));
        fields.set("etag", Some(eco_format!("\"{}\"", hex_md5(&bytes))));
        fields.set("content-length", Some(eco_format!("{}", bytes.len())));
        let date = modified.strftime("%a, %d %b %Y %H:%M:%S GMT");
        fields.set("last-modified", Some(eco_format!("{date}")));
        let State { versions, current } = &mut *self.state.lock();
        current.insert(at.clone(), versions.len());
        versions.push(MemoryObject { place: at.clone(), bytes, fields: fields.clone(), modified });
        Ok(fields)
    }

    fn list(&self, query: &Query) -> Page {
        let is_wanted = |bucket: &str, key: &str| {
            let rest = key.strip_prefix(query.prefix.unwrap_or_default());
            bucket == query.bucket
                && query.after.is_none_or(|after| key > after)
                && rest.is_some_and(|rest| query.delimiter.is_none_or(|it| !rest.contains(it)))
        };
        let state = self.state.lock();
        let wanted = state.current.iter().filter(|(at, _)| is_wanted(&at.bucket, &at.key));
        let mut wanted = wanted.map(|(_, &index)| &state.versions[index]);
        let listed = wanted.by_ref().take(query.limit).map(|object| Listed {
            key: object.place.key.clone(),
            modified: Some(object.modified),
            etag: object.fields.get("etag").cloned(),
            size: object.bytes.len() as i64,
            storage_class: Some("STANDARD".into()),
        });
        let objects = Vec::from_iter(listed);
        let next = wanted.next().and(objects.last()).map(|last| last.key.clone());
        Page { objects, next }
    }
}

/// One endpoint's client of the server in memory.
pub(super) struct MemoryClient {
    store: Arc<MemoryStore>,
    hook: Arc<OperationHook>,
}

impl MemoryClient {
    /// The client, if the application's server is in memory.
    pub(super) fn find(wiring: &Wiring) -> Option<MemoryClient> {
        Some(MemoryClient { store: wiring.find()?, hook: OperationHook::of(wiring) })
    }

    fn call<'a, T: Send + 'a>(
        &'a self,
        perform: impl FnOnce() -> Result<T, Fault> + Send + 'a,
    ) -> Call<'a, T> {
        Box::pin(async move {
            let is_up = self.store.is_up.load(Relaxed);
            unless_crashed(if is_up { perform() } else { Err(connection_refused()) }).await
        })
    }

    /// Makes a change to the object at a place, if the hook lets it.
    fn change<'a, T: Send + 'a>(
        &'a self,
        operation: ServerOperation,
        at: &'a Place,
        perform: impl FnOnce() -> Result<T, Fault> + Send + 'a,
    ) -> Call<'a, T> {
        self.call(move || self.hook.run(operation, &at.to_string(), perform, connection_reset))
    }
}

impl Store for MemoryClient {
    fn ensure_bucket<'a>(&'a self, _: &'a str) -> Call<'a, ()> {
        self.call(|| Ok(()))
    }

    fn list<'a>(&'a self, query: &'a Query<'a>) -> Call<'a, Page> {
        self.call(|| Ok(self.store.list(query)))
    }

    fn get<'a>(
        &'a self,
        at: &'a Place,
        conditions: &'a Fields,
        wants_body: bool,
    ) -> Call<'a, (Fields, Value)> {
        self.call(move || {
            let object = self.store.get(at, conditions, "")?;
            Ok((object.fields, wants_body.then_some(object.bytes).into()))
        })
    }

    fn put<'a>(
        &'a self,
        at: &'a Place,
        fields: &'a Fields,
        body: &'a Value,
        _: u64,
    ) -> Call<'a, Fields> {
        self.change(WriteFile, at, || {
            self.store.put(at, fields.clone(), body.loaded()?.to_bytes()?)
        })
    }

    fn copy<'a>(&'a self, from: &'a Place, to: &'a Place, fields: &'a Fields) -> Call<'a, Fields> {
        self.change(WriteFile, to, || {
            let object = self.store.get(from, fields, "x-amz-copy-source-")?;
            self.store.put(to, object.fields, object.bytes)
        })
    }

    fn delete<'a>(&'a self, at: &'a Place, etag: Option<&'a str>) -> Call<'a, ()> {
        self.change(RemoveFile, at, move || {
            if let Some(etag) = etag {
                self.store.get(at, &Fields(vec![("if-match".into(), etag.into())]), "")?;
            }
            self.store.state.lock().current.remove(at);
            Ok(())
        })
    }
}
