//! What consumers and simple steps do to a message. A step whose effect is not known may do anything.

use arriero_core::endpoint::{ArrivingBody, Reply, Traits};
use arriero_core::exchange::Pattern;
use arriero_core::options::Uri;
use arriero_core::value::{JavaType, StaticType};
use arriero_model::StepKind;
use arriero_model::steps::{Category, ClaimOperation, Convert, DataType, Place, Store};
use arriero_syntax::source::Span;

use super::body::{Body, Made};
use super::state::{Fact, State};
use super::{Site, Unit};

/// The headers by which a request steers a later HTTP call.
const CONTROL_HEADERS: [&str; 2] = ["CamelHttpUri", "CamelHttpPath"];

/// A message as a consumer makes it.
pub(super) fn arrival(unit: &Unit, uri: &Uri, traits: &Traits) -> State {
    let arrival = (traits.arrival)(uri);
    let span = uri.span();
    let known_if = |holds| if holds { Fact::Known((), span) } else { Fact::Unknown };
    let body = match arrival.body {
        ArrivingBody::Unknown if unit.has_binding_off() => ArrivingBody::StreamOrForm,
        body => body,
    };
    State {
        body: Body::arriving(body, span),
        own_headers: known_if(arrival.has_only_camel_headers),
        awaited: known_if(arrival.is_awaited),
        request: known_if(arrival.redirects_http_calls),
        may_have_any_name: traits.runs_code,
        ..State::fresh()
    }
}

/// Changes `state` as a step with no steps inside it does; `false` if that is not known.
pub(super) fn apply(site: &Site, state: &mut State) -> bool {
    let span = site.step.name.span();
    let known = |of| Body::fact(of, span);
    match &site.step.kind {
        StepKind::Set(Place::Body, value) => state.body = Body::of_expression(value, state.body),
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
        StepKind::Convert(convert) => state.body = converted(state.body, convert, span),
        StepKind::DataType(DataType::Text) => state.body = known(Some(StaticType::TEXT)),
        StepKind::DataType(DataType::Bytes) => {
            state.body = known(StaticType::converted_to(JavaType::Bytes))
        }
        StepKind::Marshal(it) | StepKind::Unmarshal(it) if !it.is_plain() => {
            state.body = Fact::Unknown
        }
        StepKind::Marshal(_) => state.body = known(Some(StaticType::STREAM)),
        StepKind::Unmarshal(codec) => {
            let parsed = |of| Fact::Known(Body::parsed(of), span);
            state.body = codec.gives().map_or(Fact::Unknown, parsed)
        }
        StepKind::SetPattern(Pattern::InOnly) => state.awaited = Fact::Unknown,
        StepKind::Sort(_) => state.body = Fact::Unknown,
        StepKind::ClaimCheck(claim) => {
            if !matches!(claim.operation, ClaimOperation::Set | ClaimOperation::Push) {
                state.body = Fact::Unknown;
                state.own_headers = Fact::Unknown;
            }
        }
        StepKind::Sample(_) | StepKind::Threads(_) => {}
        // The route's caller goes on.
        StepKind::Rollback(_) if site.step.has("markRollbackOnlyLast") => {}
        StepKind::Stop | StepKind::Throw(_) | StepKind::Rollback(_) => state.is_unreachable = true,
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
        StepKind::Invalid(_)
            if matches!(site.step.category, Category::Convert | Category::Parse) =>
        {
            state.body = Fact::Unknown
        }
        // `flow` follows the steps inside these itself.
        StepKind::Choice(_)
        | StepKind::Filter(_)
        | StepKind::Split(_)
        | StepKind::Multicast(_)
        | StepKind::Loop(_)
        | StepKind::Balance(_)
        | StepKind::Try(_)
        | StepKind::Breaker(_)
        | StepKind::Aggregate(_)
        | StepKind::Resequence(_)
        | StepKind::Idempotent(_)
        | StepKind::Policy(_)
        | StepKind::Group(_) => return false,
        StepKind::WireTap(_)
        | StepKind::Recipients(_)
        | StepKind::Saga(_)
        | StepKind::Function(_)
        | StepKind::Foreign(_)
        | StepKind::Invalid(_) => return false,
    }
    true
}

fn converted(before: Fact<Body>, convert: &Convert, span: Span) -> Fact<Body> {
    let Some(of) = StaticType::converted_to(convert.target) else { return before };
    match before.known() {
        Some((body, _)) if body.of.is_null() && of.is(StaticType::UNPARSED) => before,
        Some((body, origin)) if body.made == Made::Spliced && of.is(StaticType::UNPARSED) => {
            Fact::Known(Body { of, ..body }, origin)
        }
        // With no converter, the body stays as it is.
        _ if !convert.is_mandatory => Fact::Unknown,
        _ => Body::fact(Some(of), span),
    }
}

/// Changes `state` as the step's endpoint does; `false` if that is not known.
fn reply(site: &Site, uri: &Uri, state: &mut State) -> bool {
    let known = |body| Fact::Known(body, uri.span());
    let is_poll = site.send().is_none();
    if site.traits.runs_code && !is_poll {
        return false;
    }
    let reply = if is_poll { Reply::Unknown } else { (site.traits.reply)(uri) };
    let gives_rows = site.sql.as_ref().and_then(|sql| sql.gives_rows());
    state.body = match (reply, gives_rows) {
        (Reply::Unchanged, _) | (Reply::Rows | Reply::RowStream | Reply::OneRow, Some(false)) => {
            state.body
        }
        (Reply::Text | Reply::HttpResponse, _) => known(Body::new(StaticType::UNPARSED)),
        (Reply::Rows, Some(true)) => known(Body::rows(Made::Rows)),
        (Reply::RowStream, Some(true)) => known(Body::rows(Made::RowStream)),
        (Reply::Rows | Reply::RowStream | Reply::OneRow | Reply::Value | Reply::Unknown, _) => {
            Fact::Unknown
        }
    };
    if matches!(reply, Reply::HttpResponse | Reply::Unknown) {
        state.own_headers = Fact::Unknown;
    }
    if reply == Reply::HttpResponse {
        state.request = Fact::Unknown;
    }
    true
}
