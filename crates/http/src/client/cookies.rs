//! The cookies that Camel's client would keep. Ours keeps none, and only says when that shows.

use std::collections::HashSet;

use arriero_core::difference;
use http::header::SET_COOKIE;
use http::{HeaderMap, Uri};
use parking_lot::Mutex;

/// The endpoints to which a reply has given a cookie, if somebody watches. In Camel each endpoint
/// has its own.
#[derive(Default)]
pub(super) struct Cookies(Mutex<HashSet<String>>);

impl Cookies {
    /// Notes a call through `endpoint` and its reply. The addresses of a `toD` are one endpoint for
    /// each host.
    pub(super) fn note_call(&self, endpoint: &Uri, is_dynamic: bool, reply: &HeaderMap) {
        difference::HTTP_COOKIES.announce_if(|| {
            let host = endpoint.authority().filter(|_| is_dynamic);
            let key = host.map_or_else(|| endpoint.to_string(), ToString::to_string);
            let mut endpoints = self.0.lock();
            if reply.contains_key(SET_COOKIE) {
                !endpoints.insert(key)
            } else {
                endpoints.contains(&key)
            }
        });
    }
}
