//! The options of `http` endpoints and of their component.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use arriero_core::options::{
    Bean, BeanClass, BeanRef, Loader, Millis, OptionKind, OptionValue, Secret, Settings,
};
use arriero_core::{choices, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;
use http::StatusCode;

choices! {
    pub enum Verb {
        Get = "GET",
        Post = "POST",
        Put = "PUT",
        Patch = "PATCH",
        Delete = "DELETE",
        Head = "HEAD",
        Options = "OPTIONS",
        Trace = "TRACE",
    }
}

choices! {
    pub enum ProxyAuthMethod {
        Basic = "Basic",
    }
}

choices! {
    pub enum ProxyScheme {
        Http = "http",
        Https = "https",
    }
}

options! {
    pub struct EndpointOptions {
        /// The method. If left out: `CamelHttpMethod`, else GET with a query or no body, else POST.
        "httpMethod" => method: Option<Verb>,
        /// Whether a status outside `okStatusCodeRange` throws `HttpOperationFailedException`.
        "throwExceptionOnFailure" => throw_on_failure: bool = "true",
        /// The statuses that count as success, such as `200-204,404`.
        "okStatusCodeRange" => ok_statuses: Statuses = "200-299",
        /// Whether to ignore `CamelHttpUri`, in order to pass a request on to this address. The
        /// caller's credentials then go with it, and the server's cookies come back.
        "bridgeEndpoint" => is_bridge: bool = "false",
        /// Whether a GET sends the body.
        "getWithBody" => get_with_body: bool = "false",
        /// Whether a DELETE sends the body.
        "deleteWithBody" => delete_with_body: bool = "false",
        /// Whether to leave a null body in place of the reply's.
        "ignoreResponseBody" => ignore_response_body: bool = "false",
        /// Whether to close the connection after each call.
        "connectionClose" => connection_close: bool = "false",
        /// The `Host` header to send.
        "customHostHeader" => custom_host: Option<EcoString>,
        /// Whether to send the message's `Host` header.
        "preserveHostHeader" => preserve_host: bool = "false",
        /// Has no effect: no cookie is kept.
        "clearExpiredCookies" => _clears_cookies: bool = "true",
        /// Another name for `connectTimeout`.
        "httpClient.connectTimeout" => client_connect_timeout: Option<Timeout>,
        /// Another name for `responseTimeout`.
        "httpClient.responseTimeout" => client_response_timeout: Option<Timeout>,
    }
}

/// Declares options that an endpoint takes from its component unless it sets them.
macro_rules! inherited {
    ($($(#[doc = $help:literal])+ $key:literal => $field:ident: $kind:ty $(= $default:literal)?,)*) => {
        options! {
            pub struct Inherited { $($(#[doc = $help])+ $key => $field: $kind $(= $default)?,)* }
        }

        impl Inherited {
            /// These options, with an endpoint's own in their place.
            pub(crate) fn overridden(&self, settings: &mut Settings) -> Option<Inherited> {
                Some(Inherited {$($field: if settings.has($key) {settings.option($key, None)?} else {self.$field.clone()},)*})
            }
        }
    };
}

inherited! {
    /// Whether to ignore `CamelHttpUri`, `CamelHttpPath`, `CamelHttpQuery` and `CamelHttpMethod`.
    "skipControlHeaders" => skip_control_headers: bool = "false",
    /// Whether to keep the message's headers out of the request.
    "skipRequestHeaders" => skip_request_headers: bool = "false",
    /// Whether to keep the reply's headers out of the message.
    "skipResponseHeaders" => skip_response_headers: bool = "false",
    /// Whether the message keeps its earlier headers beside those of the reply.
    "copyHeaders" => copy_headers: bool = "true",
    /// Whether to follow redirects.
    "followRedirects" => follow_redirects: bool = "false",
    /// Whether `CamelCharsetName` is added to the `Content-Type` of a text body.
    "contentTypeCharsetEnabled" => add_charset: bool = "true",
    /// The `User-Agent` to send if the message has none.
    "userAgent" => user_agent: Option<EcoString>,
    /// Milliseconds to wait for a connection; 0 for no limit.
    "connectTimeout" => connect_timeout: Timeout = "180000",
    /// Milliseconds that the server may stay silent; 0 leaves it to `soTimeout`.
    "responseTimeout" => response_timeout: Timeout = "0",
    /// Milliseconds that the server may stay silent if there is no `responseTimeout`; 0 for no limit.
    "soTimeout" => socket_timeout: Timeout = "180000",
    /// Has no effect: the pool has no maximum size, so no call waits for a free connection.
    "connectionRequestTimeout" => _pool_timeout: Timeout = "180000",
    /// Has no effect: the pool has no maximum size. `throttle` limits the calls in progress.
    "maxTotalConnections" => _most_connections: i32 = "200",
    /// Has no effect: the pool has no maximum size.
    "connectionsPerRoute" => _most_for_a_host: i32 = "20",
    /// Has no effect: a producer always connects at its first send.
    "lazyStartProducer" => _is_lazy: bool = "false",
    /// The `SSLContextParameters` bean with the certificates to trust and to show. With one, an
    /// `http` address is called by `https`.
    "sslContextParameters" => ssl_context: Option<BeanRef>,
    /// The proxy that takes the calls.
    "proxyHost" => proxy_host: Option<EcoString>,
    /// The port of the proxy.
    "proxyPort" => proxy_port: Option<u16>,
    /// Another name for `proxyHost`.
    "proxyAuthHost" => proxy_auth_host: Option<EcoString>,
    /// Another name for `proxyPort`.
    "proxyAuthPort" => proxy_auth_port: Option<u16>,
    /// How the proxy itself is reached.
    "proxyAuthScheme" => proxy_scheme: ProxyScheme = "http",
    /// How to log in to the proxy.
    "proxyAuthMethod" => _proxy_auth_method: ProxyAuthMethod = "Basic",
    /// The user to log in to the proxy as.
    "proxyAuthUsername" => proxy_username: Option<EcoString>,
    /// The password of `proxyAuthUsername`.
    "proxyAuthPassword" => proxy_password: Option<Secret>,
    /// The hosts that are called directly, separated by commas. A `*` matches any text.
    "nonProxyHosts" => direct_hosts: Option<EcoString>,
}

options! {
    pub struct ClientOptions {
        /// Turns off the client's one retry after a 429, a 503, or an idempotent call that broke.
        "automaticRetriesDisabled" => never_retry: bool = "false",
        /// How long a connection is reused; 0 or less for no limit. With a limit, each new
        /// connection goes to any of the addresses of its host.
        "connectionTimeToLive" => time_to_live: Millis = "-1",
        /// Turns off asking for compressed replies.
        "contentCompressionDisabled" => never_compress: bool = "false",
        /// Must be `true`: no cookie is kept from one call to the next.
        "cookieManagementDisabled" => no_cookies: bool = "true",
        /// Turns off redirects for every endpoint, whatever its `followRedirects`.
        "redirectHandlingDisabled" => never_redirect: bool = "false",
        /// Whether `https` calls with no `sslContextParameters` use the stores of `camel.ssl.*`.
        "useGlobalSslContextParameters" => uses_global_ssl: bool = "false",
    }
}

/// The bean of the `http` or the `https` component.
#[derive(Debug)]
pub(super) struct ComponentOptions {
    pub client: ClientOptions,
    pub inherited: Inherited,
    /// Whether `cookieManagementDisabled` is written. Its default is another in Camel.
    pub turns_cookies_off: bool,
}

pub(super) static BEAN: BeanClass = BeanClass {
    names: &["org.apache.camel.component.http.HttpComponent"],
    help: "The options of every `http` or `https` endpoint, when it is named after that scheme.",
    options: &[ClientOptions::OPTIONS, Inherited::OPTIONS],
    load: |settings| Some(ComponentOptions::read(settings)? as Bean),
};

impl ComponentOptions {
    fn read(settings: &mut Settings) -> Option<Arc<ComponentOptions>> {
        let turns_cookies_off = settings.has("cookieManagementDisabled");
        let client = ClientOptions::read(settings);
        let inherited = Inherited::read(settings);
        let (client, inherited) = (client?, inherited?);
        if !client.no_cookies {
            let what = "`cookieManagementDisabled: false`, which shares cookies between messages,";
            return settings
                .loader
                .report
                .refuse(Diagnostic::unsupported(settings.owner.span(), what));
        }
        Some(Arc::new(ComponentOptions { client, inherited, turns_cookies_off }))
    }

    /// The bean of a scheme, or else the defaults.
    pub(super) fn of(scheme: &Text, loader: Loader) -> Option<Arc<ComponentOptions>> {
        let defaults = || Self::read(&mut Settings::of_options(loader, scheme, None, Vec::new()));
        loader.config.beans.find(scheme).or_else(defaults)
    }
}

/// A time limit. Here Camel takes milliseconds only, with no unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timeout(pub Option<Duration>);

impl OptionValue for Timeout {
    const KIND: OptionKind = OptionKind::Integer;

    fn parse(text: &Text, loader: Loader) -> Result<Self, Diagnostic> {
        let millis = i64::parse(text, loader)
            .map_err(|error| error.help("write milliseconds, with no unit"))?;
        Ok(Timeout(Millis(millis).limit()))
    }
}

/// Ranges of statuses.
#[derive(Clone, Debug)]
pub(super) struct Statuses(Vec<RangeInclusive<u16>>);

impl Statuses {
    pub(super) fn contains(&self, status: StatusCode) -> bool {
        self.0.iter().any(|range| range.contains(&status.as_u16()))
    }
}

impl OptionValue for Statuses {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &Text, _: Loader) -> Result<Self, Diagnostic> {
        let range = |range: &str| {
            let (from, to) = range.split_once('-').unwrap_or((range, range));
            Some(from.parse().ok()?..=to.parse().ok()?)
        };
        text.split(',').map(range).collect::<Option<_>>().map(Statuses).ok_or_else(|| {
            Diagnostic::error(
                Problem::InvalidValue,
                text.span(),
                format!("`{text}` is not a list of statuses"),
            )
            .help("write ranges and single statuses, as in `200-204,404`")
        })
    }
}
