//! The pages of the management server: the health checks and the metrics at Camel's paths, and
//! the state of each route.

mod health;
mod meter;
mod overview;
mod prometheus;

use std::sync::{Arc, Weak};

use arriero_core::endpoint::web::{ManagementOptions, Pages};
use arriero_core::endpoint::{Health, Lifecycle, Wiring};
use arriero_core::exchange::Context;
use arriero_model::check::Program;
use ecow::EcoBytes;
use http::header::CONTENT_TYPE;
use http::{Response, StatusCode};
pub(crate) use meter::Meters;

use crate::components::controlbus::Routes;

/// The path of the page that `arriero get` reads.
pub const ROUTES_PATH: &str = "/observe/routes";
const JSON: &str = "application/json";

/// Adds the pages that the program asks for. It leaves [`Health`] in the wiring, and with metrics
/// [`Meters`] too.
pub(crate) fn wire(program: &Program, wiring: &Wiring) {
    let Some(options) = program.management.clone().filter(|options| options.enabled) else {
        return;
    };
    let Some(server) = program.config.registry.web_server() else { return };
    let meters =
        (options.serves_metrics && options.has_metrics).then(|| Arc::new(Meters::new(program)));
    if let Some(meters) = &meters {
        wiring.provide(meters.clone());
    }
    let listed = program.routes.iter().enumerate().filter(|(_, route)| route.role.is_listed());
    let routes = listed.map(|(index, route)| ListedRoute {
        index,
        from: route.from.as_ref().map(|from| from.uri.to_string()).unwrap_or_default(),
        starts: route.options.starts,
    });
    let at = options.address();
    let pages = ManagementPages {
        options,
        meters,
        routes: routes.collect(),
        controlled: Arc::downgrade(&wiring.shared()),
        health: wiring.shared(),
        context: wiring.context.clone(),
        lifecycle: wiring.lifecycle.clone(),
    };
    (server.serve_pages)(Arc::new(pages), at, wiring);
}

struct ManagementPages {
    options: ManagementOptions,
    meters: Option<Arc<Meters>>,
    routes: Vec<ListedRoute>,
    /// Weak, since the pages may outlast the application.
    controlled: Weak<Routes>,
    health: Arc<Health>,
    context: Arc<Context>,
    lifecycle: Arc<Lifecycle>,
}

/// A route that the pages name.
struct ListedRoute {
    index: usize,
    /// Its endpoint, with no options.
    from: String,
    starts: bool,
}

impl ManagementPages {
    fn status(&self, route: &ListedRoute) -> &'static str {
        let controlled = self.controlled.upgrade().and_then(|all| all.status(route.index));
        controlled.unwrap_or(if route.starts { "Started" } else { "Stopped" })
    }
}

impl Pages for ManagementPages {
    fn get(&self, path: &str, is_known: bool) -> Option<Response<EcoBytes>> {
        let options = &self.options;
        let path = path.strip_suffix('/').unwrap_or(path);
        if let Some(kind @ ("" | "/live" | "/ready")) = path.strip_prefix(&*options.health_path) {
            let is_served = options.serves_health && options.has_health;
            return is_served.then(|| self.health(kind != "/live", is_known));
        }
        let meters = self.meters.as_ref()?;
        if options.metrics_path == path {
            let text = prometheus::text(meters, &self.context);
            return Some(page(StatusCode::OK, prometheus::MEDIA_TYPE, &text));
        }
        let overview = || page(StatusCode::OK, JSON, &self.overview(meters, is_known).to_string());
        (path == ROUTES_PATH).then(overview)
    }
}

fn page(status: StatusCode, media_type: &'static str, text: &str) -> Response<EcoBytes> {
    let page = Response::builder().status(status).header(CONTENT_TYPE, media_type);
    page.body(text.as_bytes().into()).expect("the head is fixed")
}
