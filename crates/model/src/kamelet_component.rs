//! `kamelet`: a call to or from a route that the front end makes from a template.

use std::any::Any;
use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Component, ConsumerConfig, DataPolicy, Delivery, Inlet, ProducerConfig, Side,
    Traits, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::options::{BeanClass, KameletUse, Loader, Port, Purpose, Settings, Uri, Within};
use arriero_core::value::Fault;
use arriero_core::{fault, options};
use arriero_syntax::source::{Diagnostic, Problem, Text};
use arriero_syntax::yaml::Node;

const INSTEAD_OF_DYNAMIC: &str = "use `to`, and let the Kamelet read the data from a header";

/// The `kamelet` component.
pub static COMPONENT: Component = Component {
    schemes: &["kamelet"],
    help: "Uses a Kamelet or a route template, as `kamelet:name` or `kamelet:name/routeId`. Any \
           other option is one of its parameters.",
    producer: Some(Side {
        options: &[KameletOptions::OPTIONS],
        load: |uri, settings| Some(Link::load(uri, settings, Purpose::Sink)?),
    }),
    consumer: Some(Side {
        options: &[KameletOptions::OPTIONS],
        load: |uri, settings| Some(Link::load(uri, settings, Purpose::Source)?),
    }),
    bean: Some(&BeanClass {
        names: &["org.apache.camel.component.kamelet.KameletComponent"],
        help: "The options of every `kamelet` endpoint, when it is named `kamelet`.",
        options: &[KameletOptions::OPTIONS],
        load: |settings| Some(Arc::new(KameletOptions::read(settings)?)),
    }),
    escape: AS_WRITTEN,
    bean_classes: crate::kamelet_beans::CLASSES,
    traits: Traits {
        link: Some(arriero_core::endpoint::Link::Template),
        runs_code: true,
        is_never_stubbed: true,
        data_policy: DataPolicy::FIXED_PATH,
        instead_of_dynamic: Some(INSTEAD_OF_DYNAMIC),
        ..Traits::LOCAL
    },
};

options! {
    struct KameletOptions {
        /// The folders to look in for `<name>.kamelet.yaml`, separated by commas.
        "location" => location: Option<Text>,
        /// Whether a failure in the Kamelet goes back untouched to the route that uses it.
        "noErrorHandler" => has_no_handler: Option<bool>,
    }
}

/// An endpoint of this component: the port that it sends to or reads from. With none, sending to
/// it does nothing.
#[derive(Debug)]
pub struct Link(pub Option<Port>);

impl Link {
    /// The port of a loaded endpoint, if it is one of these.
    pub fn port_of(config: &dyn Any) -> Option<Port> {
        config.downcast_ref::<Link>()?.0
    }

    /// Loads the endpoint of a `kamelet` step, which holds `steps`.
    pub fn of_step(uri: &Uri, steps: Vec<Node>, loader: Loader) -> Option<Arc<Link>> {
        uri.settings(loader).read(|settings| Link::load(uri, settings, Purpose::Step(steps)))
    }

    fn load(uri: &Uri, settings: &mut Settings, purpose: Purpose) -> Option<Arc<Link>> {
        let loader = settings.loader;
        if matches!(&*uri.path, "source" | "sink") {
            return Link::source_or_sink(uri, matches!(purpose, Purpose::Source), loader)
                .map(Arc::new);
        }
        let within = loader.config.kamelets.open().within;
        if within == Within::Running {
            let error = Diagnostic::unsupported(uri.span(), "`kamelet:` in a dynamic address");
            return loader.report.refuse(error.help(INSTEAD_OF_DYNAMIC));
        }
        let parameters = settings.take_where(|key| uri.described(key).is_none());
        let parameters =
            parameters.iter().map(|(key, it)| Some((key.clone(), loader.text(key, it)?)));
        let (template, route_id) = match uri.path.split_once('/') {
            Some((template, id)) => (uri.path.part(template), Some(uri.path.part(id))),
            None => (uri.path.clone(), None),
        };
        if template.is_empty() {
            return settings.missing("templateId");
        }
        let own = KameletOptions::read(settings)?;
        let shared = loader.config.beans.find("kamelet");
        let shared: Option<&KameletOptions> = shared.as_deref();
        let request = KameletUse {
            uri: uri.clone(),
            template,
            route_id: settings.option::<Option<Text>>("routeId", None)?.or(route_id),
            location: own.location.or_else(|| shared?.location.clone()),
            has_no_handler: own.has_no_handler.or_else(|| shared?.has_no_handler) == Some(true),
            parameters: parameters.collect::<Option<_>>()?,
            purpose,
            within,
        };
        let mut kamelets = loader.config.kamelets.open();
        let next = kamelets.uses.len();
        let index = match request.purpose {
            Purpose::Sink if within != Within::UnusedTemplate => {
                *kamelets.sinks.entry(address(uri)).or_insert(next)
            }
            _ => next,
        };
        let is_source = matches!(request.purpose, Purpose::Source);
        if index == next {
            kamelets.uses.push(request);
        }
        Some(Arc::new(Link(Some(if is_source { Port::Out(index) } else { Port::In(index) }))))
    }

    /// `kamelet:source` or `kamelet:sink`, the ends of the Kamelet that is being loaded.
    fn source_or_sink(uri: &Uri, is_read: bool, loader: Loader) -> Option<Link> {
        let refuse = |message: String| {
            loader.report.refuse(Diagnostic::error(Problem::EndpointUri, uri.span(), message))
        };
        if is_read != (uri.path == *"source") {
            return refuse("a Kamelet reads `kamelet:source`, and sends to `kamelet:sink`".into());
        }
        let mut kamelets = loader.config.kamelets.open();
        kamelets.has_sunk |= !is_read;
        match kamelets.within {
            Within::Kamelet(index) if is_read => Some(Link(Some(Port::In(index)))),
            Within::Kamelet(index) => {
                Some(Link(kamelets.uses[index].purpose.has_reader().then_some(Port::Out(index))))
            }
            Within::UnusedTemplate => Some(Link(None)),
            Within::Application | Within::Running => refuse(format!(
                "`kamelet:{}` belongs in a template that is used through `kamelet:`",
                uri.path
            )),
        }
    }
}

/// The whole address, whatever the order of its options.
fn address(uri: &Uri) -> String {
    let mut options: Vec<_> = uri.options.iter().map(|(name, it)| (&**name, &**it)).collect();
    options.sort_unstable();
    format!("{:?}{options:?}", &*uri.path)
}

impl ProducerConfig for Link {
    fn wire(self: Arc<Self>, wiring: &Wiring) -> Result<Delivery, Fault> {
        let Some(port) = self.0 else {
            return Ok(Delivery::Inline(Arc::new(|_: &mut Exchange| Ok(()))));
        };
        let route = wiring.context.config.kamelets.open().routes.get(&port).copied();
        route.map(Delivery::Call).ok_or_else(|| {
            fault!("java.lang.IllegalStateException", "A Kamelet has errors, so it cannot run")
        })
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

/// Its route is called by index, so nothing is fed to the inlet.
impl ConsumerConfig for Link {
    fn wire(self: Arc<Self>, _: Inlet, _: &Wiring) -> Result<(), Fault> {
        Ok(())
    }
}
