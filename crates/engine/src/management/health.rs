//! Camel's health checks: of the context, of each route and of each consumer.

use arriero_core::endpoint::Readiness;
use arriero_core::endpoint::web::{Exposure, InitialState};
use arriero_core::value::Fault;
use ecow::EcoBytes;
use http::{Response, StatusCode};
use serde_json::{Value as Json, json};

use super::{JSON, ListedRoute, ManagementPages, page};

struct Check {
    name: String,
    /// Why it is down, if it is.
    problem: Option<String>,
    cause: Option<Fault>,
}

impl ManagementPages {
    /// Liveness has only the check of the context, so that an outage restarts no process.
    pub(super) fn health(&self, is_readiness: bool, is_known: bool) -> Response<EcoBytes> {
        let options = &self.options;
        let mut checks = vec![self.context_check()];
        if is_readiness && options.checks_routes {
            checks.extend(self.routes.iter().map(|route| self.route_check(route)));
        }
        if is_readiness && options.checks_consumers {
            checks.extend(self.routes.iter().map(|route| self.consumer_check(route)));
        }
        let is_up = checks.iter().all(|check| check.problem.is_none());
        let is_full = options.exposure == Exposure::Full;
        checks.retain(|it| {
            is_full || (options.exposure == Exposure::Failing && it.problem.is_some())
        });
        let mut answer = json!({ "status": status(is_up) });
        if !checks.is_empty() {
            answer["checks"] = checks.iter().map(|it| it.to_json(is_full && is_known)).collect();
        }
        let code = if is_up { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
        page(code, JSON, &answer.to_string())
    }

    fn context_check(&self) -> Check {
        let phase = if self.lifecycle.stopping.is_cancelled() {
            Some("shutting down")
        } else {
            (!self.lifecycle.started.is_cancelled()).then_some("starting")
        };
        let problem = phase.map(|it| format!("Camel Context '{}' is {it}.", self.context.name));
        Check { name: "context".into(), problem, cause: None }
    }

    fn route_check(&self, route: &ListedRoute) -> Check {
        let id = &self.context.routes[route.index];
        let is_down = route.starts && self.status(route) == "Stopped";
        let problem = is_down.then(|| format!("Route {id} has status Stopped"));
        Check { name: format!("route:{id}"), problem, cause: None }
    }

    fn consumer_check(&self, route: &ListedRoute) -> Check {
        let id = &self.context.routes[route.index];
        let (state, cause) = match self.health.of(route.index as u32) {
            Readiness::Starting if self.options.initial_state == InitialState::Down => {
                (Some("has not yet polled".into()), None)
            }
            Readiness::Starting | Readiness::Ready => (None, None),
            Readiness::Failing(count, fault) => {
                (Some(format!("failed polling {count} times")), Some(fault))
            }
        };
        let problem = state.map(|state| format!("Consumer {state} route: {id} ({})", route.from));
        Check { name: format!("consumer:{id}"), problem, cause }
    }
}

impl Check {
    fn to_json(&self, shows_cause: bool) -> Json {
        let mut check = json!({ "name": self.name, "status": status(self.problem.is_none()) });
        if let Some(cause) = self.cause.as_ref().filter(|_| shows_cause) {
            check["error-message"] = cause.brief().into();
        }
        if let Some(problem) = &self.problem {
            check["message"] = problem.as_str().into();
        }
        check
    }
}

fn status(is_up: bool) -> &'static str {
    if is_up { "UP" } else { "DOWN" }
}
