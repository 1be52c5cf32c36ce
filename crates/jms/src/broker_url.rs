//! A broker's URL, as the clients of Artemis, ActiveMQ Classic and Qpid write it.

use arriero_broker::{Address, TlsStores};
use arriero_core::options::{Loader, Secret, Settings, Uri};
use arriero_syntax::source::{Diagnostic, Problem, Text};

use crate::factory::{Factory, Provider};

/// Options that only tune a Java client's buffers and reconnections, or name a store's type.
const WITHOUT_EFFECT: [&str; 18] = [
    "amqp.idleTimeout",
    "consumerWindowSize",
    "failover.maxReconnectAttempts",
    "failover.reconnectDelay",
    "ha",
    "initialConnectAttempts",
    "initialReconnectDelay",
    "jms.prefetchPolicy.all",
    "jms.prefetchPolicy.queuePrefetch",
    "keyStoreType",
    "maxReconnectAttempts",
    "maxReconnectDelay",
    "maxRetryInterval",
    "randomize",
    "reconnectAttempts",
    "retryInterval",
    "retryIntervalMultiplier",
    "trustStoreType",
];

/// What the options of a URL say about TLS.
#[derive(Clone, Default)]
struct TlsOptions {
    is_enabled: bool,
    trust_store: Option<Text>,
    trust_password: Option<Secret>,
    key_store: Option<Text>,
    key_password: Option<Secret>,
}

/// Reads one URL, or several in `failover:(…)` or `(…)`.
pub(crate) fn read(url: &Text, provider: Provider, settings: &Settings) -> Option<Factory> {
    let loader = settings.loader;
    let mut factory = Factory::new(provider, url.span());
    let mut tls = TlsOptions::default();
    let list = url.trim().trim_start_matches("failover:").trim_start_matches("//");
    let list = match list.strip_prefix('(').and_then(|rest| rest.rsplit_once(')')) {
        Some((list, options)) => {
            let mut shared = Text::unplaced("failover:");
            shared.push(&url.part(options));
            let shared = loader.report.ok(Uri::parse(&shared, Vec::new()))?;
            read_options(shared.options, &mut factory, &mut tls, loader)?;
            Vec::from_iter(list.split(','))
        }
        None => vec![list],
    };
    for one in list {
        let address = read_one(&url.part(one), &mut factory, tls.clone(), loader)?;
        factory.addresses.push(address);
    }
    Some(factory)
}

fn read_one(
    url: &Text,
    factory: &mut Factory,
    mut tls: TlsOptions,
    loader: Loader,
) -> Option<Address> {
    if !url.contains("://") {
        let error =
            Diagnostic::error(Problem::InvalidValue, url.span(), "this is not a broker's URL");
        return loader.report.refuse(error.help("write it as in `tcp://broker:61616`"));
    }
    // Artemis also takes `;` between options.
    let marks = url.match_indices(';').map(|(at, _)| (at..at + 1, "&"));
    let uri = loader.report.ok(Uri::parse(&url.replacing(marks), Vec::new()))?;
    let (port, is_secure) = match &*uri.scheme {
        "tcp" | "nio" => (61616, false),
        "ssl" | "nio+ssl" => (61616, true),
        "amqp" => (5672, false),
        "amqps" => (5671, true),
        other => {
            let error =
                Diagnostic::unsupported(uri.scheme.span(), format!("the transport `{other}`"));
            return loader.report.refuse(error.help("write `tcp`, `ssl`, `amqp` or `amqps`"));
        }
    };
    read_options(uri.options, factory, &mut tls, loader)?;
    let stores = if is_secure || tls.is_enabled {
        let trust = (&tls.trust_store, &tls.trust_password);
        Some(TlsStores::load(trust, (&tls.key_store, &tls.key_password), loader)?)
    } else if let Some(store) = tls.trust_store.or(tls.key_store) {
        let message = "this store would not be used, since the URL has no TLS";
        let error = Diagnostic::error(Problem::InvalidValue, store.span(), message);
        return loader.report.refuse(error.help("write `amqps://`, or add `sslEnabled=true`"));
    } else {
        None
    };
    loader.report.ok(Address::parse(&uri.path, port, stores))
}

fn read_options(
    options: Vec<(Text, Text)>,
    factory: &mut Factory,
    tls: &mut TlsOptions,
    loader: Loader,
) -> Option<()> {
    for (name, value) in options {
        let (text, secret) = (value.value().clone(), Some(Secret::from(&*value)));
        let is_true = value.eq_ignore_ascii_case("true");
        match name.trim_start_matches("transport.") {
            "user" | "jms.username" | "jms.userName" => factory.user = Some(text),
            "password" | "jms.password" => factory.password = secret,
            "clientID" | "jms.clientID" => factory.client_id = Some(text),
            "jms.queuePrefix" => factory.queue_prefix = text,
            "jms.topicPrefix" => factory.topic_prefix = text,
            "sslEnabled" if is_true || value == *"false" => tls.is_enabled = is_true,
            "trustStorePath" | "trustStoreLocation" => tls.trust_store = Some(value),
            "trustStorePassword" => tls.trust_password = secret,
            "keyStorePath" | "keyStoreLocation" => tls.key_store = Some(value),
            "keyStorePassword" => tls.key_password = secret,
            "verifyHost" if is_true => {}
            other if WITHOUT_EFFECT.contains(&other) => {}
            _ => {
                let what = format!("this `{name}` in a broker's URL");
                return loader.report.refuse(Diagnostic::unsupported(name.span(), what));
            }
        }
    }
    Some(())
}
