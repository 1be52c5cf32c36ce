//! What consumers and simple steps do to a message. Whatever is not listed here may do anything.

use super::state::{Body, Fact, State};
use super::values::holds_message_data;
use super::{Site, is_on};
use crate::exchange::{Message, Pattern};
use crate::formats::Codec;
use crate::lang::Expression;
use crate::lang::simple::{Kind, Node};
use crate::model::StepKind;
use crate::model::steps::{ClaimOperation, Place, Store};
use crate::options::Uri;
use crate::source::Span;
use crate::value::{JavaType, Value};

/// The components that run code or routes of their own.
const RUNS_CODE: [&str; 13] = [
    "kamelet",
    "stub",
    "bean",
    "class",
    "language",
    "ref",
    "direct",
    "seda",
    "disruptor",
    "controlbus",
    "dynamic-router",
    "velocity",
    "freemarker",
];
/// The steps that change only the body, though arriero could not load them.
const BODY_ONLY: [&str; 3] = ["marshal", "unmarshal", "convertBodyTo"];
/// The headers by which a request steers a later HTTP call.
const CONTROL_HEADERS: [&str; 2] = ["CamelHttpUri", "CamelHttpPath"];

/// A message as a consumer makes it.
pub fn arrival(uri: &Uri) -> State {
    let (mut state, span) = (State::fresh(), uri.span());
    let known = Fact::Known((), span);
    match &*uri.scheme {
        "cron" | "quartz" => state.body = Fact::Known(Body::Null, span),
        "timer" | "scheduler" => {
            (state.body, state.own_headers) = (Fact::Known(Body::Null, span), known)
        }
        "file" | "sftp" | "ftp" | "ftps" | "stream" => {
            (state.body, state.own_headers) = (Fact::Known(Body::Text, span), known)
        }
        "platform-http" => {
            let body = match (uri.option("httpMethodRestrict"), uri.option("consumes")) {
                (Some(methods), _) if methods.eq_ignore_ascii_case("GET") => Body::Null,
                (_, Some(types)) if !types.contains("form") && !types.contains('*') => Body::Text,
                _ => Body::Request,
            };
            let is_proxy = is_on(uri, "matchOnUriPrefix") || uri.path.starts_with("proxy");
            (state.body, state.awaited) = (Fact::Known(body, span), known);
            state.request = if is_proxy { Fact::Unknown } else { known };
        }
        "rest" => {
            if uri.path.starts_with("get:") {
                state.body = Fact::Known(Body::Null, span);
            }
            (state.request, state.awaited) = (known, known);
        }
        _ => state.is_opaque = runs_code(uri),
    }
    state
}

fn runs_code(uri: &Uri) -> bool {
    let is_camels = crate::catalog::find(crate::catalog::Scope::Components, &uri.scheme).is_some();
    RUNS_CODE.contains(&&*uri.scheme) || !is_camels
}

/// Changes `state` as a step with no steps inside it does; `false` if that is not known.
pub fn apply(site: &Site, state: &mut State) -> bool {
    let span = site.step.name.span();
    let known = |body| Fact::Known(body, span);
    match &site.step.kind {
        StepKind::Set(Place::Body, value) => state.body = body_of(value, state.body),
        StepKind::Set(Place::Named(Store::Headers, name), _)
        | StepKind::Remove(Store::Headers, name) => {
            if CONTROL_HEADERS.iter().any(|header| name.text.eq_ignore_ascii_case(header)) {
                state.request = Fact::Unknown;
            }
        }
        StepKind::RemoveMatching { store: Store::Headers, pattern, except } => {
            if CONTROL_HEADERS.iter().any(|header| pattern.matches(header)) {
                state.request = Fact::Unknown;
            }
            if pattern.text == *"*" && except.is_none() {
                state.own_headers = Fact::Known((), span);
            }
        }
        StepKind::Convert(convert) => {
            let is_text = matches!(convert.target, JavaType::String | JavaType::Bytes);
            state.body = match state.body {
                Fact::Known(Body::Null | Body::Spliced, _) if is_text => state.body,
                _ if is_text => known(Body::Text),
                _ => Fact::Unknown,
            }
        }
        StepKind::DataType(_) => state.body = Fact::Unknown,
        StepKind::Marshal(_) => state.body = known(Body::Text),
        StepKind::Unmarshal(codec) if makes_maps(&**codec) => state.body = known(Body::Parsed),
        StepKind::SetPattern(Pattern::InOnly) => state.awaited = Fact::Unknown,
        StepKind::Sort(_) => state.body = Fact::Unknown,
        StepKind::ClaimCheck(claim) => {
            if !matches!(claim.operation, ClaimOperation::Set | ClaimOperation::Push) {
                (state.body, state.own_headers) = (Fact::Unknown, Fact::Unknown);
            }
        }
        StepKind::Sample(_) | StepKind::Threads(_) => {}
        // The route's caller goes on.
        StepKind::Rollback(_) if site.step.has("markRollbackOnlyLast") => {}
        StepKind::Stop | StepKind::Throw(_) | StepKind::Rollback(_) => state.is_dead = true,
        StepKind::Enrich(_) if site.step.has("aggregationStrategy") => return false,
        StepKind::Send(_) | StepKind::Enrich(_) => {
            return site.uri.is_some_and(|uri| reply(site, uri, state));
        }
        StepKind::Set(..)
        | StepKind::Remove(..)
        | StepKind::RemoveMatching { .. }
        | StepKind::SetPattern(_)
        | StepKind::Evaluate(_)
        | StepKind::Log(_)
        | StepKind::Delay(_)
        | StepKind::Throttle(_)
        | StepKind::Validate(_)
        | StepKind::ConvertNamed(_)
        | StepKind::Transacted(_) => {}
        _ if BODY_ONLY.contains(&&*site.step.name) => state.body = Fact::Unknown,
        _ => return false,
    }
    true
}

fn body_of(value: &Expression, before: Fact<Body>) -> Fact<Body> {
    let span: Span = value.text.span();
    if value.result_type().is_some_and(|target| target != JavaType::String) {
        return Fact::Unknown;
    }
    match value.downcast::<Node>() {
        Some(node @ Node { kind: Kind::Template(_), .. }) => {
            Fact::Known(if holds_message_data(node) { Body::Spliced } else { Body::Text }, span)
        }
        Some(Node { kind: Kind::Read(crate::lang::simple::Place::Body), .. })
            if value.result_type().is_none() =>
        {
            before
        }
        _ if matches!(value.constant(), Some(Value::Str(_))) => Fact::Known(Body::Text, span),
        _ => Fact::Unknown,
    }
}

fn makes_maps(codec: &dyn Codec) -> bool {
    let mut message = Message::default();
    message.set_body("{}");
    codec.unmarshal(&mut message).is_ok() && matches!(message.body(), Value::Map(_))
}

fn reply(site: &Site, uri: &Uri, state: &mut State) -> bool {
    let known = |body| Fact::Known(body, uri.span());
    match &*uri.scheme {
        _ if site.send().is_none() => {
            (state.body, state.own_headers) = (Fact::Unknown, Fact::Unknown)
        }
        "log" | "mock" | "file" | "sftp" | "stream" => {}
        "mustache" => state.body = known(Body::Text),
        "jsonata" => {
            let is_text = uri.option("outputType").is_some_and(|it| it == "JsonString");
            state.body = if is_text { known(Body::Text) } else { Fact::Unknown };
        }
        "sql" if is_on(uri, "noop") || uri.option("outputHeader").is_some() => {}
        "sql" => {
            let output = uri.option("outputType").map_or("SelectList", |output| output);
            state.body = match (site.sql.as_ref().and_then(|sql| sql.gives_rows()), output) {
                (Some(false), _) => state.body,
                (Some(true), "SelectList") => known(Body::Rows),
                (Some(true), "StreamList") => known(Body::RowStream),
                _ => Fact::Unknown,
            }
        }
        "http" | "https" => {
            (state.request, state.own_headers) = (Fact::Unknown, Fact::Unknown);
            state.body = known(Body::Text);
        }
        _ if runs_code(uri) => return false,
        _ => (state.body, state.own_headers) = (Fact::Unknown, Fact::Unknown),
    }
    true
}
