//! The endpoints that `run --stub` turns into queues.

use arriero_syntax::catalog;
use arriero_syntax::catalog::Scope;

use super::Uri;
use crate::difference;
use crate::endpoint::Registry;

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
    pub fn takes_component(&self, scheme: &str, registry: &Registry) -> bool {
        matches!(self, Self::Components(start) if scheme.starts_with(start))
            && can_stub(scheme, registry)
    }

    /// Whether it takes this endpoint.
    pub fn takes(&self, uri: &Uri, registry: &Registry) -> bool {
        match self {
            Self::Components(_) => self.takes_component(&uri.scheme, registry),
            Self::Endpoints { scheme, path } => {
                let starts = |start| uri.path.starts_with(start);
                uri.scheme == **scheme && path.strip_suffix('*').map_or(uri.path == **path, starts)
            }
        }
    }

    /// Reads one item. A typo is refused, since it would let messages reach the real system.
    pub fn parse(text: &str, registry: &Registry) -> Result<StubPattern, String> {
        let text = text.trim();
        let text = text.strip_prefix("component:").unwrap_or(text);
        let stem = text.strip_suffix('*').unwrap_or(text);
        if stem.contains(['*', '?']) {
            return Err("a pattern has no options, and a `*` only at its end".into());
        }
        match text.split_once(':') {
            Some((scheme, path)) if can_stub(scheme, registry) => Ok(Self::Endpoints {
                scheme: scheme.into(),
                path: path.trim_start_matches("//").into(),
            }),
            None if text == "all" => Ok(Self::Components(String::new())),
            None if stem != text || can_stub(text, registry) => Ok(Self::Components(stem.into())),
            _ => Err(format!(
                "write `all`, a component as in `kafka` or `aws2*`, or an endpoint as in \
                 `kafka:orders`. These are never stubbed: {} ({} {})",
                never_stubbed(registry).join(" "),
                difference::LABEL,
                difference::UNKNOWN_STUB.name
            )),
        }
    }
}

fn can_stub(scheme: &str, registry: &Registry) -> bool {
    catalog::find(Scope::Components, scheme).is_some() && !registry.traits(scheme).is_never_stubbed
}

fn never_stubbed(registry: &Registry) -> Vec<&'static str> {
    let schemes = catalog::entries(Scope::Components).map(|component| component.name);
    schemes.filter(|scheme| registry.traits(scheme).is_never_stubbed).collect()
}
