//! The proxy that an endpoint's calls go through.

use arriero_core::options::Settings;
use arriero_syntax::source::Problem;
use ecow::EcoString;
use http::{HeaderValue, Uri};

use super::options::Inherited;
use super::{address, login};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Proxy {
    pub uri: Uri,
    /// Its `Proxy-Authorization`.
    pub login: Option<HeaderValue>,
    /// `nonProxyHosts`, in lower case.
    direct_hosts: EcoString,
}

impl Proxy {
    /// `Some(None)` if the options name none.
    pub(super) fn load(options: &Inherited, settings: &Settings) -> Option<Option<Proxy>> {
        let host = options.proxy_auth_host.as_ref().or(options.proxy_host.as_ref());
        let (host, port) = match (host, options.proxy_auth_port.or(options.proxy_port)) {
            (Some(host), Some(port)) => (host, port),
            (None, None) => return Some(None),
            _ => return login::refuse("a proxy needs both `proxyHost` and `proxyPort`", settings),
        };
        let uri = address::join(&format!("{}://{host}:{port}", options.proxy_scheme), None);
        let Some(uri) = uri.filter(|uri| uri.host() == Some(host)) else {
            let message = "`proxyHost` must be a host's name alone, with no scheme, login or port";
            return settings.refuse(Problem::InvalidValue, settings.owner.span(), message);
        };
        let login = options.proxy_username.as_ref().zip(options.proxy_password.as_ref());
        Some(Some(Proxy {
            uri,
            login: login.map(|(user, password)| login::basic(user, password)),
            direct_hosts: options.direct_hosts.clone().unwrap_or_default().to_lowercase(),
        }))
    }

    /// Whether a call to this address goes through it.
    pub(super) fn takes(&self, uri: &Uri) -> bool {
        let host = uri.host().unwrap_or_default().to_ascii_lowercase();
        !self.direct_hosts.split(',').any(|pattern| matches(pattern.trim(), &host))
    }
}

/// Whether `host` is the `pattern`, in which `*` matches any text.
fn matches(pattern: &str, host: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == host };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = host.strip_prefix(start).and_then(|host| host.strip_suffix(end));
    let after_each = |inner| {
        middle.split('*').try_fold(inner, |left: &str, part| Some(left.split_once(part)?.1))
    };
    inner.and_then(after_each).is_some()
}
