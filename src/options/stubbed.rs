//! The endpoints that `run --stub` turns into queues.

use std::str::FromStr;

use super::Uri;
use crate::catalog::{self, Scope};

/// The components that Camel's launcher never stubs.
const KEPT: &str = "bean class direct kamelet log platform-http rest rest-api seda stub vertx-http";

/// One item of `--stub`.
#[derive(Clone, Debug)]
pub enum StubPattern {
    /// Every component whose name starts so.
    Components(String),
    /// The endpoints of one component with this path, in which a last `*` matches any ending.
    Endpoints { scheme: String, path: String },
}

impl StubPattern {
    /// Whether it takes every endpoint of this component.
    pub fn takes_component(&self, scheme: &str) -> bool {
        matches!(self, Self::Components(start) if scheme.starts_with(start)) && can_stub(scheme)
    }

    /// Whether it takes this endpoint.
    pub fn takes(&self, uri: &Uri) -> bool {
        match self {
            Self::Components(_) => self.takes_component(&uri.scheme),
            Self::Endpoints { scheme, path } => {
                let starts = |start| uri.path.starts_with(start);
                uri.scheme == **scheme && path.strip_suffix('*').map_or(uri.path == **path, starts)
            }
        }
    }
}

fn can_stub(scheme: &str) -> bool {
    catalog::find(Scope::Components, scheme).is_some() && !KEPT.split(' ').any(|it| it == scheme)
}

/// A slip is refused, since it would let messages reach the real system.
impl FromStr for StubPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let text = text.strip_prefix("component:").unwrap_or(text);
        let stem = text.strip_suffix('*').unwrap_or(text);
        if stem.contains(['*', '?']) {
            return Err("a pattern has no options, and a `*` only at its end".into());
        }
        match text.split_once(':') {
            Some((scheme, path)) if can_stub(scheme) => Ok(Self::Endpoints {
                scheme: scheme.into(),
                path: path.trim_start_matches("//").into(),
            }),
            None if text == "all" => Ok(Self::Components(String::new())),
            None if stem != text || can_stub(text) => Ok(Self::Components(stem.into())),
            _ => Err(format!(
                "write `all`, a component as in `kafka` or `aws2*`, or an endpoint as in \
                 `kafka:orders`. These are never stubbed: {KEPT}"
            )),
        }
    }
}
