//! `rest-openapi`: calls an operation that an OpenAPI document describes.

use std::sync::Arc;

use arriero_core::endpoint::{Component, ProducerConfig, Side, Traits};
use arriero_core::options::{BeanClass, Settings, Uri};
use arriero_rest::{
    Configuration, Contract, MediaOptions, OpenApiOptions, ServingOptions, SharedOptions, joined,
};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use ecow::eco_format;

use super::Method;
use super::call::{self, Call, CallOptions, RequestTemplate};

/// The `rest-openapi` component.
pub static OPENAPI: Component = Component {
    schemes: &["rest-openapi"],
    help: "Calls an operation of an OpenAPI document, as in `rest-openapi:shop.json#getOrder`. Its \
           parameters come from options, headers or variables of their names.",
    producer: Some(Side { options: &[OpenApiOptions::OPTIONS, MediaOptions::OPTIONS], load }),
    consumer: None,
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.rest.openapi.RestOpenApiComponent"],
        help: "The options of every `rest-openapi` endpoint and `openApi`, when it is named `rest-openapi`.",
        options: &[OpenApiOptions::OPTIONS, ServingOptions::OPTIONS],
        load: |settings| Some(Arc::new(SharedOptions::read(settings)?)),
    }),
    escape: call::escape,
    bean_classes: &[],
    traits: Traits { calls_api: true, ..Traits::LOCAL },
};

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    let (loader, shared) = (settings.loader, SharedOptions::of(settings.loader));
    let (own, media) = (OpenApiOptions::read(settings), MediaOptions::read(settings));
    let (own, media, configuration) = (own?, media?, Configuration::of(loader)?);
    let (document, id) = uri.path.rsplit_once('#').unwrap_or((&uri.path[..0], &uri.path));
    let document = Some(uri.path.part(document)).filter(|it| !it.is_empty()).or(own.document);
    let document = document.or_else(|| shared.as_ref()?.location.document.clone());
    let document = document.unwrap_or(Text::new("openapi.json", uri.span()));
    let contract = Contract::load(&document, loader)?;
    let Some(described) = contract.operations().find(|described| described.id == id) else {
        let ids: Vec<_> = contract.operations().map(|described| described.id).collect();
        let message = format!("`{document}` has no operation `{id}`");
        let error = Diagnostic::error(Problem::EndpointUri, uri.path.part(id).span(), message);
        return loader.report.refuse(error.suggest(id, ids.iter().map(String::as_str)));
    };
    let origin = own.host.or_else(|| shared?.location.host.clone()).or(contract.server().0);
    let origin = origin.or_else(|| configuration.host()).or_else(|| settings.missing("host"))?;
    let base_path = own.base_path.unwrap_or_else(|| contract.base_path(&configuration, loader));
    let mark = |(name, is_required): (&str, bool)| {
        (name.into(), eco_format!("{{{name}{}}}", if is_required { "" } else { "?" }))
    };
    // What the operation consumes is what a call produces. A request has only one type.
    let theirs = described.media();
    let media = MediaOptions {
        consumes: media.consumes.or(theirs.produces.map(|types| types.replace(",", ", "))),
        produces: media.produces.or_else(|| theirs.consumes?.split(',').next().map(Into::into)),
    };
    let (method, path) = (Method::named(&described.method)?, joined(&[&base_path, described.path]));
    let template = RequestTemplate {
        method,
        origin,
        path,
        query: described.query().map(mark).collect(),
        media,
    };
    let options = CallOptions::read(&mut Settings::of_options(loader, &uri.scheme, None, vec![]))?;
    Call::load(template, &options, uri, settings)
}
