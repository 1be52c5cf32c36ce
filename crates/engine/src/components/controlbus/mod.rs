//! `controlbus`: starts and stops other routes, and tells their status.

mod routes;

use std::sync::{Arc, Weak};

use arriero_core::difference;
use arriero_core::endpoint::{
    AS_WRITTEN, BoxFuture, Component, DataMayName, DataPolicy, Delivery, Producer, ProducerConfig,
    Side, Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Level};
use arriero_core::options::{Millis, Settings, Uri};
use arriero_core::value::Fault;
use arriero_core::{choices, fault, options};
use arriero_syntax::source::Diagnostic;
use ecow::EcoString;
pub use routes::Routes;

pub static COMPONENT: Component = Component {
    schemes: &["controlbus"],
    help: "`controlbus:route` tells the status of a route. It starts and stops one that is not \
        from `direct`, `seda`, `stub` or HTTP.",
    producer: Some(Side { options: &[Options::OPTIONS], load }),
    consumer: None,
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        runs_code: true,
        controls_routes: true,
        data_policy: DataPolicy::FIXED_PATH.with_options(&[("routeId", DataMayName::AfterPrefix)]),
        ..Traits::LOCAL
    },
};

choices! {
    enum Action {
        Status = "status",
        Start = "start",
        Stop = "stop",
        Fail = "fail",
        Suspend = "suspend",
        Resume = "resume",
        Restart = "restart",
    }
}

options! {
    struct Options {
        /// The route's id, or `current`.
        "routeId" => route: EcoString,
        /// What to do. `status` puts `Started`, `Stopped` or `Suspended` in the body.
        "action" => action: Action,
        /// Whether the step goes on without waiting. It never waits for its own route.
        "async" => is_async: bool = "false",
        /// How long `restart` waits between stopping the route and starting it.
        "restartDelay" => restart_delay: Millis = "1000",
        /// The level at which the action is logged.
        "loggingLevel" => level: Level = "INFO",
    }
}

fn load(uri: &Uri, settings: &mut Settings) -> Option<Arc<dyn ProducerConfig>> {
    if uri.path != *"route" {
        let error = Diagnostic::unsupported(uri.span(), format!("`controlbus:{}`", uri.path));
        return settings.loader.report.refuse(error.help("write `controlbus:route`"));
    }
    Some(Arc::new(Options::read(settings)?))
}

impl ProducerConfig for Options {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let routes = Arc::downgrade(&wiring.shared());
        Ok(Delivery::Awaited(Arc::new(Command { options: self, routes })))
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

struct Command {
    options: Arc<Options>,
    /// Weak, since the routes hold this.
    routes: Weak<Routes>,
}

impl Producer for Command {
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Options { action, is_async, restart_delay, level, .. } = *self.options;
            let context = exchange.context.clone();
            let id = &self.options.route;
            let index = match id.as_str() {
                "current" => Some(exchange.progress.route as usize),
                _ => context.routes.iter().position(|other| other == id),
            };
            let route = index.zip(self.routes.upgrade()).and_then(|(at, routes)| routes.get(at));
            let route = route.ok_or_else(|| {
                difference::CONTROL_UNKNOWN_ROUTE.announce();
                fault!("java.lang.IllegalArgumentException", "There is no route {id} to {action}")
            })?;
            match action {
                Action::Status if is_async => {}
                Action::Status => drop(exchange.message.set_body(route.status())),
                _ => {
                    // A stop waits for the route's exchanges, and this may be one of them.
                    let waits = !is_async && index != Some(exchange.progress.first_route as usize);
                    route.execute(action, restart_delay.duration(), waits).await?;
                }
            }
            context.log(
                level,
                "controlbus",
                format_args!("ControlBus task done [{action} route {id}]"),
            );
            Ok(())
        })
    }
}
