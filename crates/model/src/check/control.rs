//! Whether each `controlbus` step names a route, and one that supports the action.

use arriero_core::difference;
use arriero_core::options::{Config, Uri, same_name};
use arriero_syntax::source::{Diagnostic, Problem, Report};

use crate::{Route, Step};

pub(super) fn check(routes: &[Route], config: &Config, report: &Report) {
    for route in routes {
        Step::walk(&route.steps, &mut |step| {
            if let Some(target) = step.target()
                && config.traits(&target.uri).controls_routes
                && let Some(error) = check_command(&target.uri, route, routes, config)
            {
                report.add(error);
            }
        });
    }
}

fn check_command(
    uri: &Uri,
    current: &Route,
    routes: &[Route],
    config: &Config,
) -> Option<Diagnostic> {
    let (id, action) = uri.option("routeId").zip(uri.option("action"))?;
    let named = routes.iter().find(|route| route.id == **id);
    let route = if *id == *"current" { Some(current) } else { named };
    let Some(route) = route else {
        let error = Diagnostic::error(
            Problem::DanglingReference,
            id.span(),
            format!("no route has the id `{id}`"),
        );
        let error = error.suggest(id, routes.iter().map(|route| &*route.id));
        return Some(difference::CONTROL_UNKNOWN_ROUTE.refusal(error));
    };
    let from = &route.from.as_ref()?.uri;
    let scheme = config.scheme_of(from);
    (!same_name(action, "status") && !config.traits(from).fetches_input).then(|| {
        Diagnostic::unsupported(action.span(), format!("`{action}` on a route from `{scheme}`"))
            .help("stop the route that feeds it, or `filter` on a `global:` variable")
    })
}
