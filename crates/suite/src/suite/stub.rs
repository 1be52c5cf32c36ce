//! Messages that a suite sends, and the replies of its stubs.

use std::time::Duration;

use arriero_core::options::{Loader, Millis, Settings};
use arriero_core::value::Class;
use arriero_syntax::source::Text;
use arriero_syntax::yaml::Kind;
use ecow::EcoString;
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use serde_json::Value as Json;

use super::data::{entries, invalid, map, one_or_more, pairs};
use super::{Glob, Suite};

/// What answers in place of the endpoints that match.
#[derive(Clone, Debug)]
pub struct Stub {
    pub endpoint: Glob,
    /// One for each call. The last is repeated.
    pub replies: Vec<StubReply>,
}

/// One reply of a stub.
#[derive(Clone, Debug)]
pub struct StubReply {
    pub status: StatusCode,
    pub message: Message,
    /// The variables and the exchange properties that it sets.
    pub variables: Vec<(Text, Json)>,
    pub properties: Vec<(Text, Json)>,
    pub delay: Duration,
    pub error: Option<StubError>,
}

/// How a call fails.
#[derive(Clone, Debug)]
pub enum StubError {
    Refused,
    Cut,
    Throws(Class, EcoString),
}

/// Headers and a body.
#[derive(Clone, Debug)]
pub struct Message {
    pub headers: Vec<(Text, Text)>,
    pub body: Option<Json>,
    /// The body as it travels: a scalar as it was written, and anything else as JSON.
    pub text: String,
}

impl Message {
    /// The headers for HTTP. A body that is JSON says so, unless they say otherwise.
    pub fn http_headers(&self) -> HeaderMap {
        let mut headers: HeaderMap = self.headers.iter().filter_map(http_header).collect();
        if self.text.parse::<Json>().is_ok_and(|body| body.is_object() || body.is_array()) {
            let json = HeaderValue::from_static("application/json");
            headers.entry(header::CONTENT_TYPE).or_insert(json);
        }
        headers
    }
}

fn http_header((name, value): &(Text, Text)) -> Option<(HeaderName, HeaderValue)> {
    Some((name.parse().ok()?, HeaderValue::from_bytes(value.as_bytes()).ok()?))
}

impl Suite {
    pub(super) fn read_message(&mut self, settings: &mut Settings) -> Message {
        let (headers, loader) = (pairs(settings, "headers"), settings.loader);
        for (name, _) in headers.iter().filter(|header| http_header(header).is_none()) {
            let message = "a header has no spaces or accents in its name, and one line of text";
            loader.report.add(invalid(name.span(), message));
        }
        let Some((_, node)) = settings.entry("body") else {
            return Message { headers, body: None, text: String::new() };
        };
        let body = self.json(&node, loader);
        let text = match (&node.kind, &body) {
            (_, Json::Null) => String::new(),
            (Kind::Scalar { text, .. }, _) => text.to_string(),
            (_, Json::String(text)) => text.clone(),
            _ => body.to_string(),
        };
        Message { headers, body: Some(body), text }
    }

    pub(super) fn read_stubs(&mut self, settings: &mut Settings) -> Vec<Stub> {
        let loader = settings.loader;
        let stubs = entries(settings, "stubs").into_iter().map(|(endpoint, node)| {
            let owner = Text::new("stub", endpoint.span());
            let endpoint = read_endpoint(&endpoint, loader);
            let replies = one_or_more(node).into_iter().inspect(|reply| {
                if let (Some(status), Some(_)) =
                    (reply.get("status"), endpoint.scheme_besides_http())
                {
                    loader.report.add(invalid(status.span, "only HTTP has a `status`"));
                }
                if let Some(values) = reply.get("variables").or(reply.get("properties"))
                    && endpoint.scheme().is_some()
                    && endpoint.scheme_besides_http().is_none()
                {
                    let message = "a reply over HTTP has no `variables` or `properties`";
                    loader.report.add(invalid(values.span, message));
                }
            });
            let replies =
                replies.filter_map(|it| map(loader, &owner, it, |it| self.read_reply(it)));
            Stub { replies: replies.collect(), endpoint }
        });
        stubs.collect()
    }

    fn read_reply(&mut self, settings: &mut Settings) -> Option<StubReply> {
        let (message, loader) = (self.read_message(settings), settings.loader);
        let [variables, properties] = ["variables", "properties"].map(|key| {
            let values = entries(settings, key).into_iter();
            values.map(|(name, node)| (name, self.json(&node, loader))).collect()
        });
        let status = settings.option::<Text>("status", Some("200"));
        let delay = settings.option::<Millis>("delay", Some("0"));
        let error = match settings.option::<Option<Text>>("error", None)? {
            None => None,
            Some(word) if word == *"refused" => Some(StubError::Refused),
            Some(word) if word == *"cut" => Some(StubError::Cut),
            Some(text) => {
                let (class, why) = text.split_once(':').unwrap_or((&text, "Thrown by a stub"));
                let class =
                    self.class(&text.part(class), loader).map_err(|error| match error.help {
                        None => error.help(
                            "write `refused`, `cut`, or a class such as `java.io.IOException`; \
                             list a class of your own under `exceptions`",
                        ),
                        Some(_) => error,
                    });
                Some(StubError::Throws(loader.report.ok(class)?, why.trim().into()))
            }
        };
        let status = status?;
        let unknown = |_| invalid(status.span(), format!("`{status}` is not an HTTP status"));
        let status = loader.report.ok(status.parse().map_err(unknown))?;
        Some(StubReply { status, message, variables, properties, delay: delay?.duration(), error })
    }
}

/// A pattern for endpoints, which is refused if it could match none.
pub(super) fn read_endpoint(text: &Text, loader: Loader) -> Glob {
    if text.contains('?') || !text.contains([':', '*']) {
        let help = "write it with its scheme and with no options, as in `http://api:8080/orders/*`";
        loader.report.add(invalid(text.span(), "no endpoint can match this").help(help));
    }
    Glob::endpoint(text)
}
