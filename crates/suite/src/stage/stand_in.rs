//! Stubs in the place of steps, of expressions, and of endpoints that only Camel runs.

use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, Reach, Wiring};
use arriero_core::exchange::Exchange;
use arriero_core::options::{DeferredExpression, Uri};
use arriero_core::value::{Fault, Value};
use arriero_engine::{Interceptor, Replaceable};
use arriero_model::check::Program;
use arriero_syntax::source::{Diagnostic, Span};
use arriero_syntax::terminal::printable;
use serde_json::json;

use super::Submission;
use super::network::{Client, Endpoint, apply_reply};
use crate::stub_names::{Names, STEP, pattern_for, quoted, sample_reply};
use crate::verdict::Failure;
use crate::{Language, translated};

/// Finds the stubs for the parts of one service.
#[derive(Clone)]
pub(super) struct StandIns {
    pub client: Client,
    pub submission: Arc<Submission>,
}

impl StandIns {
    /// Has an application ask these for its stubs.
    pub(super) fn provide(self, wiring: &Wiring) {
        let own = self.clone();
        let evaluate = move |it: &_, exchange: &mut _| own.evaluate(it, exchange);
        wiring.context.expression_stubs.set(Box::new(evaluate)).ok();
        let choose = arriero_engine::StandIns(Box::new(move |part| self.interceptor_for(part)));
        wiring.provide(Arc::new(choose));
    }

    fn program(&self) -> &Program {
        &self.submission.programs[self.client.service]
    }

    /// What stands before a step or an endpoint, if it needs a stub or has one.
    fn interceptor_for(&self, part: Replaceable) -> Option<Arc<dyn Interceptor>> {
        let Program { sources, config, .. } = self.program();
        let network = &self.client.network;
        let (names, uri, refusal) = match part {
            Replaceable::Endpoint(uri, why) => {
                let in_code = || is_only_in_code(uri, self.program()).then(|| only_in_code(uri));
                let why = why.cloned().or_else(in_code)?;
                (Names::of_refused(uri, config.traits(uri)), Some(uri), Some(why))
            }
            Replaceable::Step(step) if let Some(why) = &step.refusal => {
                (Names::of_step(step, sources), None, Some((**why).clone()))
            }
            // Only a stub that is written for steps takes one that can run.
            Replaceable::Step(step) => {
                let names = Names(vec![format!("{STEP}:{}", step.id.as_ref()?)]);
                (network.may_stub(Some(STEP), &names.0).then_some(names)?, None, None)
            }
        };
        let endpoint = self.endpoint(&names, uri, refusal.is_none().then_some(STEP));
        Some(Arc::new(StandIn { owner: self.clone(), endpoint, names, refusal }))
    }

    /// The value of an expression, which is the `body` of its stub.
    fn evaluate(
        &self,
        expression: &DeferredExpression,
        exchange: &mut Exchange,
    ) -> Result<Value, Fault> {
        let names = Names::of_expression(expression, &self.program().sources);
        exchange.load_body()?;
        let Some(reply) = self.endpoint(&names, None, None).record(exchange) else {
            return Err(self.lacks_stub(&names, &expression.refusal, sample_reply(expression)));
        };
        if !reply.delay.is_zero() {
            let name = names.pattern();
            let summary = translated!(
                self.client.network.language,
                "`{name}` is an expression, so its stub cannot have a `delay`",
                "`{name}` es una expresión, así que su stub no puede tener `delay`"
            );
            return Err(self.end_case(Failure::new(summary), expression.span));
        }
        Ok(apply_reply(&reply, exchange)?.unwrap_or(Value::Null))
    }

    fn endpoint(&self, names: &Names, uri: Option<&Uri>, scheme: Option<&'static str>) -> Endpoint {
        let options = uri.map_or(json!({}), Endpoint::options_of);
        let (client, names) = (self.client.clone(), names.0.clone());
        Endpoint { client, names, scheme, options, reach: Reach::Remote, shows_properties: true }
    }

    fn lacks_stub(&self, names: &Names, why: &Diagnostic, reply: &str) -> Fault {
        let failure = missing_stub(&names.0[0], &why.message, reply, self.client.network.language);
        self.end_case(failure, why.span)
    }

    fn end_case(&self, failure: Failure, span: Span) -> Fault {
        let place =
            Some(printable(&self.program().sources.place(span))).filter(|it| !it.is_empty());
        self.client.network.journal.spoil(Failure { place, ..failure })
    }
}

/// The failure of a case that has reached what only a stub can answer for, with the stub to write.
pub(super) fn missing_stub(name: &str, reason: &str, reply: &str, language: Language) -> Failure {
    let name = pattern_for(name);
    let stub = format!("{}: {reply}", quoted(&name));
    let summary = translated!(
        language,
        "The case reached `{name}`, which has no stub: {reason}",
        "El caso llegó a `{name}`, que no tiene stub: {reason}"
    );
    let hint = translated!(language, "Add to `stubs`: {stub}", "Añade a `stubs`: {stub}");
    Failure { hint: Some(printable(&hint)), ..Failure::new(summary) }
}

/// Whether a call leads to no route that was loaded, in a project whose code may have more.
pub(crate) fn is_only_in_code(uri: &Uri, program: &Program) -> bool {
    let mut sources = program.routes.iter().filter_map(|route| route.from.as_ref());
    program.config.tolerance.has_code
        && program.config.traits(uri).is_call()
        && !sources.any(|from| from.uri.scheme == *uri.scheme && from.uri.path == *uri.path)
}

fn only_in_code(uri: &Uri) -> Diagnostic {
    Diagnostic::needs_jvm(uri.span(), "a route that only the project's code can have", "")
}

/// The stubs of one step or endpoint.
struct StandIn {
    owner: StandIns,
    endpoint: Endpoint,
    names: Names,
    /// Why it cannot run by itself, if it cannot.
    refusal: Option<Diagnostic>,
}

impl Interceptor for StandIn {
    fn intercept<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<bool, Fault>> {
        Box::pin(async move {
            match &self.refusal {
                Some(why) if !self.endpoint.has_stub() => {
                    Err(self.owner.lacks_stub(&self.names, why, "{}"))
                }
                _ => self.endpoint.intercept(exchange).await,
            }
        })
    }
}
