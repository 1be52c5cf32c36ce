//! The suite as a caller: it sends to a service or a route, and after a fault it sends again.

use std::sync::Arc;
use std::time::Duration;

use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Pattern;
use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::Shared;
use http::Request;
use serde_json::{Value as Json, json};

use super::Stage;
use super::fields::{http_fields, message_fields};
use super::network::{Caller, set_headers};
use crate::search::Operation;
use crate::stub_names::address;
use crate::suite::{Glob, Message, Step};
use crate::translated;
use crate::verdict::Kind;

/// The seconds that a caller waits before each new attempt. After the last, it gives up.
const PAUSES: [u64; 9] = [1, 2, 4, 8, 15, 30, 30, 30, 30];

/// The reply to a `send`, which may still be on its way.
pub(super) type Reply = Shared<BoxFuture<'static, Json>>;

/// Sends one message, once for each time that it is called.
pub(super) type Attempt = Box<dyn Fn() -> BoxFuture<'static, Json> + Send + Sync>;

/// How a `send` ended, without the details.
#[derive(Clone, PartialEq)]
pub(crate) enum ReplyKind {
    Success,
    Status(u64),
    /// The first word of the error, which for an exception is its class.
    Error(String),
}

impl ReplyKind {
    fn of(reply: &Json) -> ReplyKind {
        match (reply["error"].as_str(), reply["status"].as_u64()) {
            (Some(error), _) => ReplyKind::Error(error.split(' ').next().unwrap_or(error).into()),
            (None, None | Some(200..300)) => ReplyKind::Success,
            (None, Some(status)) => ReplyKind::Status(status),
        }
    }
}

impl Stage {
    /// Sends the message of the step with this index, and lets the case go on meanwhile.
    pub(super) fn send(&self, index: usize, step: &Step, attempt: Attempt) -> Reply {
        let Some(injector) = self.injector.clone() else { return in_flight(attempt()) };
        let (place, title, language) =
            (self.place(step), step.title.clone(), self.submission.suite.language);
        let target = title.trim_start_matches("send ");
        let point = injector.point(place.as_str().into(), Operation::Send, target);
        let is_doubled = point.and_then(|point| injector.arrive(None, point)).is_some();
        let (first, double) = (attempt(), is_doubled.then(&attempt));
        let (journal, clock, hold) = (self.journal.clone(), self.clock, injector.hold());
        let reply = in_flight(async move {
            let mut reply = first.await;
            for pause in PAUSES {
                let kind = ReplyKind::of(&reply);
                // A refusal that the case also gets with no fault is the answer that it wants.
                let is_usual = injector.run.usual_replies.get(&index) == Some(&kind);
                if kind == ReplyKind::Success || is_usual || !injector.has_injected() {
                    journal.record.lock().faults.replies.insert(index, kind);
                    break;
                }
                tokio::time::sleep(Duration::from_secs(pause)).await;
                let what = translated!(language, "{title}, again", "{title}, otra vez");
                journal.note(clock.elapsed(), &place, Kind::Send, &what);
                reply = attempt().await;
            }
            drop(hold);
            reply
        });
        if let Some(double) = double {
            tokio::spawn(double);
        }
        reply
    }

    /// An HTTP request to one of the services.
    pub(super) fn request(
        &self,
        method: &http::Method,
        uri: &http::Uri,
        message: &Message,
    ) -> Attempt {
        let mut request = Request::new(Bytes::from(message.text.clone()));
        (*request.method_mut(), *request.uri_mut()) = (method.clone(), uri.clone());
        *request.headers_mut() = message.http_headers();
        let network = self.network.clone();
        Box::new(move || {
            let (network, request) = (network.clone(), request.clone());
            Box::pin(async move {
                match network.serve(Caller::Suite, request).await {
                    Ok(reply) => json!({
                        "status": reply.status().as_u16(),
                        "headers": http_fields(reply.headers()),
                        "body": String::from_utf8_lossy(reply.body()),
                    }),
                    Err(_) => json!({"error": "the service does not answer HTTP"}),
                }
            })
        })
    }

    /// A message for the route that starts from an endpoint.
    pub(super) fn enter(&self, from: &Glob, message: &Message) -> Result<Attempt, String> {
        let programs = self.submission.programs.iter().enumerate();
        let mut programs =
            programs.filter(|(index, _)| self.services[*index].lock().is_meant_to_run());
        let found = programs.find_map(|(index, program)| {
            let mut sources = program.routes.iter().map(|route| route.from.as_ref());
            let is_it = |uri: String| from.matches_endpoint(None, &uri);
            Some((index, sources.position(|it| it.is_some_and(|it| is_it(address(&it.uri))))?))
        });
        let (index, route) = found.ok_or_else(|| {
            translated!(
                self.submission.suite.language,
                "no route starts from {from}",
                "ninguna ruta empieza en {from}"
            )
        })?;
        let (services, message) = (self.services.clone(), Arc::new(message.clone()));
        Ok(Box::new(move || {
            let service = services[index].lock();
            let inlet = service.engine.as_ref().map(|engine| engine.inlet(route as u32));
            let (process, message) = (service.running_process(), message.clone());
            let answer = async move {
                let inlet = inlet?;
                let mut exchange = inlet.exchange(Pattern::InOut);
                exchange.message.set_body(message.body.as_ref().map(|_| message.text.as_str()));
                set_headers(&message, &mut exchange);
                tokio::select! {
                    biased;
                    () = inlet.lifecycle.stopped.cancelled() => return None,
                    () = inlet.process(&mut exchange) => {}
                }
                let mut reply = message_fields(&exchange);
                reply["error"] = exchange.fault.map(|fault| format!("{fault:#}")).into();
                process.is_none_or(|it| it.may_reply(Operation::ReplyToSuite, "")).then_some(reply)
            };
            Box::pin(async { answer.await.unwrap_or(json!({"error": "the service was stopped"})) })
        }))
    }
}

/// Lets a message go on by itself while the case goes on with its steps.
fn in_flight(processing: impl Future<Output = Json> + Send + 'static) -> Reply {
    let reply = processing.boxed().shared();
    tokio::spawn(reply.clone());
    reply
}
