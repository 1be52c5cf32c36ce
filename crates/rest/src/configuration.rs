//! `restConfiguration` and the `camel.rest.*` properties.

use std::sync::Arc;

use arriero_core::endpoint::web::ServerOptions;
use arriero_core::options::{Config, Loader, Settings, same_name};
use arriero_core::{choices, options};
use arriero_lang::formats::{Codec, DATA_FORMATS};
use arriero_syntax::catalog::Scope;
use arriero_syntax::source::{Diagnostic, Problem, Report, Text};
use arriero_syntax::yaml::{Kind, Node};
use ecow::{EcoString, eco_format};

/// The bean that holds it.
const NAME: &str = "rest-configuration";
/// Its lists of keys and values, each as YAML and as properties name it.
const LISTS: [(&str, &str); 4] = [
    ("corsHeaders", "corsHeaders"),
    ("dataFormatProperty", "dataFormatProperties"),
    ("endpointProperty", "endpointProperties"),
    ("apiProperty", "apiProperties"),
];

choices! {
    pub enum Server {
        PlatformHttp = "platform-http",
        Servlet = "servlet",
    }
}

choices! {
    pub enum Client {
        Http = "http",
    }
}

choices! {
    pub enum Library {
        Jackson = "jackson",
    }
}

choices! {
    pub enum Format {
        OpenApi = "openapi",
    }
}

choices! {
    pub enum Mode {
        Off = "off",
        Json = "json",
        Auto = "auto",
    }
}

options! {
    /// The options of `restConfiguration` alone.
    pub struct RestOptions {
        /// The component that serves the operations. A servlet's own path takes the place of `contextPath`.
        "component" => server: Server = "platform-http",
        /// The component through which `rest` endpoints make their calls.
        "producerComponent" => _client: Client = "http",
        /// The library whose way of reading and writing JSON is followed.
        "jsonDataFormat" => _library: Library = "jackson",
        /// What every path starts with.
        "contextPath" => context_path: EcoString = "",
        /// The scheme of calls and of the API document.
        "scheme" => scheme: EcoString = "http",
        /// The server that `rest` endpoints call.
        "host" => host: Option<EcoString>,
        /// The port of the server that `rest` endpoints call. As in Camel, the application itself
        /// listens on `camel.server.port`.
        "port" => port: Option<Text>,
        /// Whether an operation that sends to `direct` runs as that route, with its id.
        "inlineRoutes" => inlines: bool = "true",
        /// The path at which an OpenAPI document describes the operations.
        "apiContextPath" => api_path: Option<Text>,
        /// The id of the route that serves the API document.
        "apiContextRouteId" => api_route: Option<Text>,
        /// The host that the API document names.
        "apiHost" => api_host: Option<EcoString>,
        /// The format of the API document.
        "apiComponent" => _format: Format = "openapi",
    }
}

options! {
    /// What `restConfiguration`, a `rest` and each of its operations may set. The nearest counts.
    pub struct BindingOptions {
        /// With `json`, a request's body arrives as maps and lists, and the reply's is written as JSON. `auto` leaves XML as it is. By default `off`.
        "bindingMode" => mode: Option<Mode>,
        /// Whether a reply with a status of 300 or more is left as it is. By default true.
        "skipBindingOnErrorCode" => skips_errors: Option<bool>,
        /// Whether a request that lacks a required parameter or body, or whose JSON is broken, gets 400.
        "clientRequestValidation" => checks_requests: Option<bool>,
        /// Whether a bound reply that contradicts its `responseMessage` becomes 500.
        "clientResponseValidation" => checks_replies: Option<bool>,
        /// Whether replies have CORS headers. Only in `restConfiguration` does it also answer `OPTIONS`.
        "enableCORS" => has_cors: Option<bool>,
        /// Whether a reply of `[]` or `{}` becomes 204.
        "enableNoContentResponse" => drops_empty: Option<bool>,
    }
}

impl BindingOptions {
    /// Whether these ask for JSON.
    pub fn is_json(&self) -> bool {
        self.mode == Some(Mode::Json)
    }

    /// These options, with `outer`'s value for each that is not set.
    pub fn or(&self, outer: &BindingOptions) -> BindingOptions {
        BindingOptions {
            mode: self.mode.or(outer.mode),
            skips_errors: self.skips_errors.or(outer.skips_errors),
            checks_requests: self.checks_requests.or(outer.checks_requests),
            checks_replies: self.checks_replies.or(outer.checks_replies),
            has_cors: self.has_cors.or(outer.has_cors),
            drops_empty: self.drops_empty.or(outer.drops_empty),
        }
    }
}

/// What all the REST operations of an application share.
#[derive(Clone, Debug)]
pub struct Configuration {
    pub options: RestOptions,
    pub binding: BindingOptions,
    pub cors_headers: Vec<(Text, Text)>,
    format_properties: Vec<(Text, Text)>,
    pub endpoint_properties: Vec<(Text, Text)>,
    pub api_properties: Vec<(Text, Text)>,
}

impl Configuration {
    /// Reads the properties, then each `restConfiguration`; a later key replaces an earlier one.
    pub fn install(written: Vec<(Text, Node)>, config: &mut Config, report: &Report) {
        let loader = Loader { config, report };
        let mut entries = of_properties(loader);
        let Some(owner) = written.iter().chain(&entries).next().map(|(key, _)| key.span()) else {
            return;
        };
        for (key, node) in written {
            let keys =
                Settings::of_map(loader, &key, None, node).map(|mut it| it.take_where(|_| true));
            let keys = keys.unwrap_or_default();
            entries.retain(|(old, it)| {
                !(it.as_text().is_some() && keys.iter().any(|(new, _)| same_name(new, old)))
            });
            entries.extend(keys);
        }
        let owner = Text::new("restConfiguration", owner);
        let settings = Settings::of_options(loader, &owner, Some(Scope::Element(&owner)), entries);
        let configuration = settings.read(Configuration::read);
        config.beans.declare(Text::new(NAME, owner.span()), configuration.map(|it| it as _));
    }

    /// The application's configuration, or else the defaults.
    pub fn of(loader: Loader) -> Option<Arc<Configuration>> {
        let owner = Text::unplaced("restConfiguration");
        let defaults =
            || Configuration::read(&mut Settings::of_options(loader, &owner, None, vec![]));
        loader.config.beans.find(NAME).or_else(defaults)
    }

    /// The application's configuration, if any of it is written.
    pub fn written(config: &Config) -> Option<Arc<Configuration>> {
        config.beans.find(NAME)
    }

    fn read(settings: &mut Settings) -> Option<Arc<Configuration>> {
        let options = RestOptions::read(settings);
        let binding = BindingOptions::read(settings);
        let loader = settings.loader;
        let [cors_headers, format_properties, endpoint_properties, api_properties] =
            LISTS.map(|(name, _)| {
                let lists = settings.take_where(|key| same_name(key, name));
                let items = lists.into_iter().flat_map(|(key, node)| {
                    loader.list(&key, node).into_iter().map(move |item| (key.clone(), item))
                });
                let pair = |(owner, item): (Text, Node)| {
                    Settings::of_map(loader, &owner, None, item)?.read(|settings| {
                        let key = settings.option("key", None);
                        let value = settings.option("value", None);
                        key.zip(value)
                    })
                };
                items.filter_map(pair).collect()
            });
        let mut options = options?;
        if options.server == Server::Servlet {
            options.context_path = ServerOptions::servlet_path(loader.config);
        }
        let binding = binding?;
        Some(Arc::new(Configuration {
            options,
            binding,
            cors_headers,
            format_properties,
            endpoint_properties,
            api_properties,
        }))
    }

    /// `scheme://host:port`, if it names a host.
    pub fn host(&self) -> Option<EcoString> {
        let RestOptions { scheme, host, port, .. } = &self.options;
        let port = port.as_ref().map(|port| eco_format!(":{port}")).unwrap_or_default();
        host.as_ref().map(|host| {
            if host.contains("://") {
                eco_format!("{host}{port}")
            } else {
                eco_format!("{scheme}://{host}{port}")
            }
        })
    }

    /// JSON for what comes in (`json.in.`) or goes out (`json.out.`), read as `class` if one is named.
    pub fn json(&self, side: &str, class: Option<&Text>, loader: Loader) -> Option<Arc<dyn Codec>> {
        let own = self.format_properties.iter().filter_map(|(key, value)| {
            let is_shared = !key.starts_with("json.") && !key.starts_with("xml.");
            Some((key.part(key.strip_prefix(side).or(is_shared.then_some(key))?), value.clone()))
        });
        let typed = class.into_iter().flat_map(|class| {
            let item = class.trim_end_matches("[]");
            let is_list = Text::unplaced((item.len() < class.len()).to_string());
            [("unmarshalType", class.part(item)), ("useList", is_list)]
                .map(|(key, it)| (Text::new(key, class.span()), it))
        });
        codec("json", own.chain(typed).collect(), loader)
    }
}

/// The data format `name`, with these options.
pub(crate) fn codec(
    name: &str,
    options: Vec<(Text, Text)>,
    loader: Loader,
) -> Option<Arc<dyn Codec>> {
    let format = DATA_FORMATS.iter().find(|format| format.name == name)?;
    let options = options.into_iter().map(|(key, value)| (key, Node::scalar(value))).collect();
    Settings::of_options(loader, &Text::unplaced(name), Some(Scope::Element(name)), options)
        .read(format.load)
}

/// The `camel.rest.*` properties, as the keys of a `restConfiguration`.
fn of_properties(loader: Loader) -> Vec<(Text, Node)> {
    let properties = &loader.config.properties;
    let entry = |property| {
        let (key, value) = loader.resolved_entry(property)?;
        if let Some((list, check)) = key.split_once('[')
            && same_name(list, "validationLevels")
        {
            let is_off = value.as_text().is_some_and(|level| level.eq_ignore_ascii_case("IGNORE"));
            return loader.report.refuse(
                if is_off && check.starts_with("validation.request.security") {
                    let message = "this has no effect: a contract's security is never checked";
                    Diagnostic::warning(Problem::UnusedOption, key.span(), message)
                } else {
                    Diagnostic::unsupported(key.span(), "a level for one check of a request")
                        .help("loosen the contract, or turn `clientRequestValidation` off")
                },
            );
        }
        let listed = key.split_once(['[', '.']).and_then(|(list, inner)| {
            let (name, _) = LISTS.iter().find(|(_, property)| same_name(property, list))?;
            Some((name, key.part(inner.trim_end_matches(']'))))
        });
        let Some((name, inner)) = listed else { return Some((key, value)) };
        let span = key.span();
        let word = |word| Text::new(word, key.span());
        let pair =
            Node::map(span, vec![(word("key"), Node::scalar(inner)), (word("value"), value)]);
        Some((word(name), Node { span, kind: Kind::List(vec![pair]) }))
    };
    properties.under("camel.rest.").filter_map(entry).collect()
}
