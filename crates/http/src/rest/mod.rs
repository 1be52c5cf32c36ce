//! `rest` and `rest-openapi`: operations served through `platform-http` and called through `http`.

mod call;
mod openapi;

use std::sync::Arc;

use arriero_core::endpoint::{
    Arrival, ArrivingBody, Component, ConsumerConfig, ProducerConfig, Side, Traits,
};
use arriero_core::options::{BeanClass, Settings, Uri};
use arriero_core::{choices, options};
use arriero_rest::{Configuration, MediaOptions, joined, listener};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::EcoString;

use self::call::{Call, CallOptions, RequestTemplate};
pub use self::openapi::OPENAPI;

/// The `rest` component.
pub static REST: Component = Component {
    schemes: &["rest"],
    help: "Serves or calls one operation, as in `rest:get:orders/{id}`. In a call, `{id}` is the \
           header or variable of that name, and other options are those of `http` or query parameters.",
    producer: Some(Side {
        options: &[HostOption::OPTIONS, MediaOptions::OPTIONS, CallOptions::OPTIONS],
        load: call,
    }),
    consumer: Some(Side { options: &[MediaOptions::OPTIONS], load: serve }),
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.rest.RestComponent"],
        help: "The options of every `rest` endpoint, when it is named `rest`.",
        options: &[HostOption::OPTIONS],
        load: |settings| Some(Arc::new(HostOption::read(settings)?)),
    }),
    escape: call::escape,
    bean_classes: &[],
    traits: Traits { is_never_stubbed: true, calls_api: true, arrival, ..Traits::LOCAL },
};

fn arrival(uri: &Uri) -> Arrival {
    let body =
        if uri.path.starts_with("get:") { ArrivingBody::Null } else { ArrivingBody::Unknown };
    Arrival { body, is_awaited: true, redirects_http_calls: true, ..Arrival::UNKNOWN }
}

choices! {
    enum Method {
        Get = "GET",
        Post = "POST",
        Put = "PUT",
        Delete = "DELETE",
        Patch = "PATCH",
        Head = "HEAD",
        Options = "OPTIONS",
        Trace = "TRACE",
    }
}

options! {
    struct HostOption {
        /// The server to call, as `host:port` or with a scheme; by default that of `restConfiguration`.
        "host" => host: Option<EcoString>,
    }
}

/// The method and the path of `rest:method:path:template`.
fn address(uri: &Uri, settings: &Settings) -> Option<(Method, String)> {
    let Some((method, path)) = uri.path.split_once(':') else {
        let error =
            Diagnostic::error(Problem::EndpointUri, uri.span(), "this needs a method and a path");
        return settings.loader.report.refuse(error.help("write one such as `rest:get:orders`"));
    };
    let method = arriero_core::options::OptionValue::parse(&uri.path.part(method), settings.loader);
    let (base, template) = path.split_once(':').unwrap_or((path, ""));
    Some((settings.loader.report.ok(method)?, joined(&[base, template])))
}

fn serve(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ConsumerConfig>> {
    let media = MediaOptions::read(settings)?;
    let (method, path) = address(uri, settings)?;
    settings.entry("description");
    let configuration = Configuration::of(settings.loader)?;
    let path = Text::new(joined(&[&configuration.options.context_path, &path]), uri.path.span());
    listener(&method.to_string(), &path, &media, &configuration, settings.loader)
}

fn call(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let loader = settings.loader;
    let own = HostOption::read(settings);
    let media = MediaOptions::read(settings);
    let options = CallOptions::read(settings)?;
    let (method, path) = address(uri, settings)?;
    let configuration = Configuration::of(loader)?;
    let shared = || loader.config.beans.find::<HostOption>("rest")?.host.clone();
    let origin = own?.host.or_else(shared).or_else(|| configuration.host());
    let origin = origin.or_else(|| settings.missing("host"))?;
    let written = options.query.as_deref().unwrap_or_default().as_bytes();
    let query =
        form_urlencoded::parse(written).map(|(name, it)| (name.into(), it.into())).collect();
    Call::load(
        RequestTemplate { method, origin, path, query, media: media? },
        &options,
        uri,
        settings,
    )
}
