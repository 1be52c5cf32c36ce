//! The consumers of Camel's other HTTP servers. Each becomes a `platform-http` endpoint.

use std::sync::Arc;

use arriero_core::endpoint::web::ServerOptions;
use arriero_core::endpoint::{
    AS_WRITTEN, Arrival, BoxFuture, Component, ConsumerConfig, DataPolicy, Inlet, RouteEntry, Side,
    Traits, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::options;
use arriero_core::options::{Settings, Uri};
use arriero_core::value::Fault;
use arriero_syntax::source::{Diagnostic, Problem, Text};

use super::PLATFORM_HTTP;
use crate::headers::{PATH, URI};

/// The `netty-http`, `undertow`, `jetty` and `servlet` consumers.
pub static OTHER_SERVERS: Component = Component {
    schemes: &["netty-http", "undertow", "jetty", "servlet"],
    help: "Serves an address such as `http://0.0.0.0:8080/orders`, or for `servlet` a path below \
           `/camel`, [as `platform-http` does](rest.md#other-servers).",
    producer: None,
    consumer: Some(Side { options: &[Options::OPTIONS], load }),
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        arrival: |_| Arrival { is_awaited: true, ..Arrival::UNKNOWN },
        data_policy: DataPolicy::FIXED_PATH,
        ..Traits::LOCAL
    },
};

options! {
    struct Options {
        /// The methods to serve, separated by commas; all if left out.
        "httpMethodRestrict" => methods: Option<Text>,
        /// Whether to serve every path that starts with this one.
        "matchOnUriPrefix" => match_on_prefix: bool = "false",
        /// Whether a failed exchange is answered with no body, rather than with its exception.
        "muteException" => mute_exception: bool = "true",
    }
}

#[derive(Debug)]
struct Endpoint {
    listener: Arc<dyn ConsumerConfig>,
    address: Option<(Text, u16)>,
    path: Text,
}

/// A route whose requests have the path headers that these servers give.
struct Mounted {
    route: Arc<dyn RouteEntry>,
    endpoint: Arc<Endpoint>,
}

impl RouteEntry for Mounted {
    fn enter<'a>(&'a self, exchange: &'a mut Exchange) -> Option<BoxFuture<'a, ()>> {
        let headers = &mut exchange.message.headers;
        if let Some(path) = headers.get(&PATH).and_then(|path| path.to_text()) {
            let rest = path.strip_prefix(self.endpoint.path.trim_end_matches('/'));
            headers.set(&PATH, rest.unwrap_or(&path));
            headers.set(&URI, path);
        }
        self.route.enter(exchange)
    }
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ConsumerConfig>> {
    let Options { methods, match_on_prefix, mute_exception } = Options::read(settings)?;
    let loader = settings.loader;
    let word = |word: &str| Text::new(word, uri.path.span());
    let (address, path) = if uri.scheme == *"servlet" {
        let start = ServerOptions::servlet_path(loader.config);
        (None, word(&format!("{start}/{}", uri.path.trim_start_matches('/'))))
    } else {
        let (host, port, path) = loader.report.ok(split_url(&uri.path))?;
        (Some((host, port)), path)
    };
    let flags = [
        ("matchOnUriPrefix", match_on_prefix),
        ("muteException", mute_exception),
        // Only Undertow makes a map of a form.
        ("populateBodyWithForm", uri.scheme == *"undertow"),
    ];
    let mut options = Vec::from(flags.map(|(name, flag)| (word(name), word(&flag.to_string()))));
    options.extend(methods.map(|methods| (word("httpMethodRestrict"), methods)));
    let uri = Uri { scheme: word(PLATFORM_HTTP.schemes[0]), path, options };
    let load = PLATFORM_HTTP.consumer.as_ref()?.load;
    let listener = uri.settings(loader).read(|settings| load(&uri, settings))?;
    Some(Arc::new(Endpoint { listener, address, path: uri.path }))
}

/// The host, the port and the path of a URL.
fn split_url(url: &Text) -> Result<(Text, u16, Text), Diagnostic> {
    if url.starts_with("https:") {
        let error = Diagnostic::unsupported(url.span(), "a server's own TLS");
        return Err(error.help("write `http:` here, and set `camel.ssl.enabled` with a key store"));
    }
    let rest = url.strip_prefix("http://").unwrap_or(url);
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let parsed = authority.parse::<http::uri::Authority>().ok().and_then(|parsed| {
        let port = if parsed.host() == authority { Some(80) } else { parsed.port_u16() };
        Some((authority.get(..parsed.host().len())?, port?))
    });
    let (host, port) = parsed.ok_or_else(|| {
        Diagnostic::error(Problem::EndpointUri, url.span(), "this is not the address of a server")
            .help("write one such as `http://0.0.0.0:8080/orders`")
    })?;
    let path = if path.is_empty() { Text::new("/", url.span()) } else { url.part(path) };
    Ok((url.part(host.trim_matches(['[', ']'])), port, path))
}

impl ConsumerConfig for Endpoint {
    fn wire(self: Arc<Self>, inlet: Inlet, wiring: &Wiring) -> Result<(), Fault> {
        let inlet = inlet.around(|route| Arc::new(Mounted { route, endpoint: self.clone() }));
        self.listener.clone().wire(inlet, wiring)
    }

    fn replies_before_completion(&self) -> bool {
        self.listener.replies_before_completion()
    }

    fn own_address(&self) -> Option<&(Text, u16)> {
        self.address.as_ref()
    }
}
