//! The ways into an application, each as the `send` of a case.

use std::collections::HashSet;

use arriero_core::endpoint::ArrivingBody;
use arriero_core::options::Uri;
use arriero_model::check::Program;
use arriero_model::{Role, Route};

use super::needs::Needs;
use crate::service::runs_under_test;
use crate::stub_names::{address, pattern_for};
use crate::suite::Suite;

const METHODS: [&str; 6] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
const NO_FAILURE: &[&str] = &["reply: {error: null}"];
const SUCCESS: &[&str] = &["reply: {status: {$max: 399}}"];
/// A file gets no reply, so only the log tells of a failure.
const NO_EXCEPTION_LOGGED: &[&str] = &["wait: 5s", "wait: idle", "{log: Exception, count: 0}"];

/// How a case gets a message into one route.
pub(super) struct Entry {
    pub route: usize,
    pub send: String,
    pub has_body: bool,
    pub checks: &'static [&'static str],
}

/// One entry for each route that no other route leads to.
pub(super) fn entries(program: &Program, suite: &Suite) -> Vec<Entry> {
    let routes = 0..program.routes.len();
    let called: HashSet<_> = routes.flat_map(|it| Needs::of(it, program).callees).collect();
    let mut sends = HashSet::new();
    let entry = |(index, route): (usize, &Route)| {
        let from = route.from.as_ref()?;
        let is_inner = route.role.is_kamelet() || route.role == Role::KameletSteps;
        let traits = program.config.traits(&from.uri);
        if is_inner || (called.contains(&index) && traits.links_by_name()) {
            return None;
        }
        let arrival = (traits.arrival)(&from.uri);
        let runs = route.options.starts
            && from.refusal().is_none()
            && runs_under_test(route, program, suite);
        let (send, checks) = if runs && arrival.is_awaited {
            (request(&from.uri), SUCCESS)
        } else if from.uri.scheme == *"file" {
            let name = from.uri.option("fileName").map_or("example.txt", |name| name);
            let file = format!("{}/{name}", address(&from.uri).trim_end_matches('/'));
            let is_in_project = !from.uri.path.starts_with('/') && !from.uri.path.contains("..");
            // A pattern goes straight to the route, where a path would be a new file.
            if runs && is_in_project {
                (file, NO_EXCEPTION_LOGGED)
            } else {
                (direct(&from.uri) + "*", NO_FAILURE)
            }
        } else {
            (direct(&from.uri), NO_FAILURE)
        };
        let has_body = arrival.body != ArrivingBody::Null && !send.starts_with("GET ");
        sends.insert(send.clone()).then_some(Entry { route: index, send, has_body, checks })
    };
    program.routes.iter().enumerate().filter_map(entry).collect()
}

/// Whether a route can get a message with no `send`, as that of a timer does.
pub(super) fn starts_by_itself(route: &Route, program: &Program, suite: &Suite) -> bool {
    route.options.starts
        && runs_under_test(route, program, suite)
        && route.from.as_ref().is_some_and(|from| {
            let traits = program.config.traits(&from.uri);
            traits.link.is_none() && !(traits.arrival)(&from.uri).is_awaited
        })
}

/// The `send` that hands a message to the route itself. A space would make a request of it.
fn direct(uri: &Uri) -> String {
    pattern_for(&address(uri)).replace(' ', "*")
}

/// A request that a consumer of HTTP takes, with `1` for each parameter of its path.
fn request(uri: &Uri) -> String {
    let is_method = |word: &str| METHODS.iter().any(|it| it.eq_ignore_ascii_case(word));
    let (method, path) = match uri.path.split_once(':') {
        Some((method, path)) if is_method(method) => (Some(method), path),
        _ => {
            let allowed = uri.option("httpMethodRestrict").and_then(|it| it.split(',').next());
            let after_host = uri.path.split_once("://").map(|(_, rest)| rest.split_once('/'));
            (allowed, after_host.map_or(&*uri.path, |it| it.unwrap_or_default().1))
        }
    };
    let parts = path.split(['/', ':']).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.map(|it| if it.contains(['{', '*']) { "1" } else { it }).collect();
    format!("{} /{}", method.unwrap_or("POST").trim().to_uppercase(), parts.join("/"))
}
