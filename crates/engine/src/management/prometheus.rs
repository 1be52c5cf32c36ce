//! The metrics in Prometheus's text format, with the names and labels of Camel's Micrometer module.

use arriero_core::exchange::Context;
use indexmap::IndexMap;

use super::meter::{Figures, Meters, Totals};

pub(super) const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// The whole page.
pub(super) fn text(meters: &Meters, context: &Context) -> String {
    // A `rest` operation has the id of the route that it feeds, and a series may stand only once.
    let mut routes = IndexMap::<_, Totals>::new();
    for (id, route) in context.routes.iter().zip(&meters.routes) {
        routes.entry(quoted(id)).or_default().absorb(&route.lock());
    }
    let name = quoted(&context.name);
    let now = context.clock.elapsed();

    let labels = |scope: &str, id: &str| {
        format!(r#"camelContext={name},eventType="{scope}",kind="CamelRoute",routeId={id}"#)
    };
    let whole = routes.values().fold(Figures::default(), |sum, route| sum.merge(&route.entered));
    let mut rows = vec![(labels("context", &quoted("")), &whole)];
    rows.extend(routes.iter().map(|(id, route)| (labels("route", id), &route.all)));
    let each = |suffix: &'static str, value: &dyn Fn(&Figures) -> f64| -> Vec<Sample> {
        rows.iter().map(|(labels, figures)| (suffix, labels.clone(), value(figures))).collect()
    };
    let total = |figures: &Figures| (figures.succeeded + figures.failed) as f64;
    let in_flight = routes.iter().map(|(id, route)| {
        let labels = format!(r#"camelContext={name},kind="CamelExchangeEvent",routeId={id}"#);
        ("", labels, route.in_flight as f64)
    });
    let of_routes = |count: usize| {
        let labels = format!(r#"camelContext={name},eventType="RouteEvent",kind="CamelRoute""#);
        vec![("", labels, count as f64)]
    };
    let times = [each("_count", &total), each("_sum", &|it| it.time.as_secs_f64())].concat();
    [
        family("exchanges_total", "counter", "Exchanges that have ended", each("", &total)),
        family(
            "exchanges_succeeded_total",
            "counter",
            "Exchanges that ended with no failure",
            each("", &|it| it.succeeded as f64),
        ),
        family(
            "exchanges_failed_total",
            "counter",
            "Exchanges that ended with a failure",
            each("", &|it| it.failed as f64),
        ),
        family(
            "exchanges_failures_handled_total",
            "counter",
            "Exchanges whose failure was handled",
            each("", &|it| it.handled as f64),
        ),
        family("exchanges_inflight", "gauge", "Exchanges in the route now", in_flight.collect()),
        family("route_policy_seconds", "summary", "Time in the route", times),
        family(
            "route_policy_seconds_max",
            "gauge",
            "The longest recent time in the route",
            each("", &|it| it.longest(now).as_secs_f64()),
        ),
        family(
            "routes_added_routes",
            "gauge",
            "Routes that were loaded",
            of_routes(meters.routes.len()),
        ),
        family(
            "routes_running_routes",
            "gauge",
            "Routes that were started",
            of_routes(meters.running),
        ),
    ]
    .concat()
}

/// What follows the family's name, the labels, and the value.
type Sample = (&'static str, String, f64);

fn family(name: &str, kind: &str, help: &str, samples: Vec<Sample>) -> String {
    let lines = samples
        .into_iter()
        .map(|(suffix, labels, value)| format!("camel_{name}{suffix}{{{labels}}} {value:?}\n"));
    format!("# HELP camel_{name} {help}\n# TYPE camel_{name} {kind}\n") + &lines.collect::<String>()
}

fn quoted(label: &str) -> String {
    format!("\"{}\"", label.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}
