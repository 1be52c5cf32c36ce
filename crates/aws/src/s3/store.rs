//! What a producer and a consumer need of a server.

use std::fmt;

use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::value::{Fault, Value};
use ecow::EcoString;
use jiff::Timestamp;

use crate::account::is_name;
use crate::faults::{Service, illegal_argument};

/// The most keys that a server lists at a time.
pub(super) const MAX_PAGE: usize = 1000;

/// A request under way.
pub(super) type Call<'a, T> = BoxFuture<'a, Result<T, Fault>>;

/// A server with buckets.
pub(super) trait Store: Send + Sync {
    /// Creates a bucket, unless it exists.
    fn ensure_bucket<'a>(&'a self, bucket: &'a str) -> Call<'a, ()>;
    fn list<'a>(&'a self, query: &'a Query<'a>) -> Call<'a, Page>;
    /// An object's headers and, if it `wants_body`, its bytes. Many bytes are kept in a file.
    fn get<'a>(
        &'a self,
        at: &'a Place,
        conditions: &'a Fields,
        wants_body: bool,
    ) -> Call<'a, (Fields, Value)>;
    /// Stores bytes or a stored body, in parts of `part_size` if it is larger than that.
    fn put<'a>(
        &'a self,
        at: &'a Place,
        fields: &'a Fields,
        body: &'a Value,
        part_size: u64,
    ) -> Call<'a, Fields>;
    fn copy<'a>(&'a self, from: &'a Place, to: &'a Place, fields: &'a Fields) -> Call<'a, Fields>;
    /// Deletes an object. If it no longer has this `etag`, that fails with the status 412.
    fn delete<'a>(&'a self, at: &'a Place, etag: Option<&'a str>) -> Call<'a, ()>;
}

/// The failure of a request whose object is not as its conditions say.
pub(super) fn precondition_failed() -> Fault {
    Service::S3.refusal(412, "PreconditionFailed", "A condition does not hold")
}

/// A bucket and a key, neither of which can lead a request anywhere else.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub bucket: EcoString,
    pub key: EcoString,
}

impl Place {
    pub(super) fn new(bucket: EcoString, key: EcoString) -> Result<Place, Fault> {
        if !is_name(&bucket) {
            let bucket = bucket.escape_debug();
            return Err(illegal_argument(format_args!("`{bucket}` is not the name of a bucket")));
        }
        // With no key, the request would be about the whole bucket.
        if key.is_empty() {
            return Err(illegal_argument("Key cannot be empty."));
        }
        if key.split('/').any(|name| matches!(name, "." | "..")) {
            difference::S3_KEY.announce();
            let key = key.escape_debug();
            return Err(illegal_argument(format_args!(
                "The key `{key}` has `.` or `..` in its path"
            )));
        }
        Ok(Place { bucket, key })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.bucket, self.key.escape_debug())
    }
}

/// The HTTP headers of a request or a reply, with their names in lower case.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(pub Vec<(EcoString, EcoString)>);

impl Fields {
    pub(super) fn get(&self, name: &str) -> Option<&EcoString> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// Sets a field, if there is a value for it.
    pub(super) fn set(&mut self, name: &str, value: Option<EcoString>) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            self.0.retain(|(own, _)| own != name);
            self.0.push((name.into(), value));
        }
    }
}

/// Which keys to list.
pub(super) struct Query<'a> {
    pub bucket: &'a str,
    pub prefix: Option<&'a str>,
    pub delimiter: Option<&'a str>,
    pub limit: usize,
    /// The `next` of the page before.
    pub after: Option<&'a str>,
}

/// Some of a bucket's objects, in the order of their keys.
#[derive(Default)]
pub(super) struct Page {
    pub objects: Vec<Listed>,
    /// Where the next page starts, if there is one.
    pub next: Option<EcoString>,
}

/// An object, as a listing describes it.
pub(super) struct Listed {
    pub key: EcoString,
    pub modified: Option<Timestamp>,
    pub etag: Option<EcoString>,
    pub size: i64,
    pub storage_class: Option<EcoString>,
}
