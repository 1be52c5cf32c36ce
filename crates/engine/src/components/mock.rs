//! `mock` and `stub`: endpoints that stand where a real one will be.

use std::sync::Arc;

use arriero_core::endpoint::{
    AS_WRITTEN, Component, DataPolicy, Delivery, ProducerConfig, Reach, Reply, Side, Traits, Wiring,
};
use arriero_core::exchange::{Exchange, Level};
use arriero_core::options;
use arriero_core::options::{Settings, Uri};
use arriero_core::value::Fault;
use arriero_syntax::source::Text;
use arriero_syntax::yaml::Node;
use ecow::{EcoString, eco_format};

use super::seda;

pub static MOCK: Component = Component {
    schemes: &["mock"],
    help: "Takes a message and keeps nothing. Under `arriero test`, a suite can check its calls.",
    producer: Some(Side {
        options: &[MockOptions::OPTIONS],
        load: |uri, settings| {
            let options = MockOptions::read(settings)?;
            Some(Arc::new(Mock { name: uri.path.value().clone(), options }))
        },
    }),
    consumer: None,
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        reach: Reach::Nothing,
        reply: |_| Reply::Unchanged,
        data_policy: DataPolicy::ANY_ADDRESS,
        ..Traits::LOCAL
    },
};

pub static STUB: Component = Component {
    schemes: &["stub"],
    help: "Put before any URI, it makes a `seda` queue of it, and drops what no route reads. \
        Of the options, only `size` and `concurrentConsumers` count.",
    producer: Some(Side {
        options: &[],
        load: |uri, settings| queue(seda::COMPONENT.producer.as_ref()?, uri, settings),
    }),
    consumer: Some(Side {
        options: &[],
        load: |uri, settings| queue(seda::COMPONENT.consumer.as_ref()?, uri, settings),
    }),
    bean: None,
    escape: AS_WRITTEN,
    bean_classes: &[],
    traits: Traits {
        runs_code: true,
        is_never_stubbed: true,
        has_one_consumer: true,
        ..Traits::LOCAL
    },
};

options! {
    struct MockOptions {
        /// Whether each message is logged, with its body.
        "log" => logs: bool = "false",
        /// Has no effect: only a Java test can check the expected count.
        "expectedCount" => _expected: i32 = "-1",
        /// Has no effect: no message is kept.
        "retainFirst" => _first: i32 = "-1",
        /// Has no effect: no message is kept.
        "retainLast" => _last: i32 = "-1",
    }
}

#[derive(Debug)]
struct Mock {
    name: EcoString,
    options: MockOptions,
}

impl ProducerConfig for Mock {
    fn wire(self: Arc<Self>, _: &Wiring) -> Result<Delivery, Fault> {
        Ok(Delivery::Inline(Arc::new(move |exchange: &mut Exchange| {
            if self.options.logs {
                let line = format_args!("mock:{} received: {}", self.name, exchange.body());
                exchange.log(Level::Info, "mock", line);
            }
            Ok(())
        })))
    }

    fn takes_stored_body(&self) -> bool {
        true
    }
}

/// One end of the queue that stands for a stubbed endpoint.
fn queue<T: ?Sized>(seda: &Side<T>, uri: &Uri, settings: &mut Settings) -> Option<Arc<T>> {
    let mut options = settings.take_where(|key| matches!(key, "size" | "concurrentConsumers"));
    options.push((Text::unplaced("discardIfNoConsumers"), Node::scalar(Text::unplaced("true"))));
    // The rest belong to the endpoint that it stands for.
    settings.take_where(|_| true);
    let name = match &*uri.scheme {
        "stub" => eco_format!("stub:{}", uri.path),
        stubbed => eco_format!("stub:{stubbed}:{}", uri.path),
    };
    let uri = Uri { path: Text::new(name, uri.path.span()), ..uri.clone() };
    Settings::of_options(settings.loader, &settings.owner, None, options)
        .read(|settings| (seda.load)(&uri, settings))
}
