//! `toD`: an endpoint for each address, loaded on first use.

use std::collections::HashMap;
use std::sync::Arc;

use ecow::EcoString;
use parking_lot::RwLock;

use super::send::{deliver_by, perform};
use crate::endpoint::{BoxFuture, ProducerConfig};
use crate::engine::code::{Op, Scope};
use crate::engine::machine::Machine;
use crate::exchange::Exchange;
use crate::model::steps::DynamicOptions;
use crate::model::{Target, UriTemplate, unresolved};
use crate::options::{Loader, Millis};
use crate::source::{Diagnostic, Report};
use crate::value::Fault;
use crate::{components, fault};

/// An address with more data than this is not kept, so that the cache is bounded in bytes too.
const LONGEST_KEPT: usize = 4096;

pub struct Dynamic {
    template: UriTemplate,
    options: DynamicOptions,
    poll_timeout: Option<Millis>,
    /// By the data in the address. It is emptied when full: loading an endpoint again is cheap.
    ready: RwLock<HashMap<Vec<EcoString>, Arc<Op>, foldhash::fast::RandomState>>,
}

impl Dynamic {
    pub fn new(
        template: &UriTemplate,
        options: &DynamicOptions,
        poll_timeout: Option<Millis>,
    ) -> Dynamic {
        Dynamic {
            template: template.clone(),
            options: options.clone(),
            poll_timeout,
            ready: RwLock::default(),
        }
    }

    /// The way to the address that `data` makes.
    fn resolve(&self, data: Vec<EcoString>, machine: &Machine) -> Result<Arc<Op>, Fault> {
        if let Some(op) = self.ready.read().get(&data) {
            return Ok(op.clone());
        }
        let uri = self.template.fill(&data)?;
        let allowed = self.options.allowed_schemes.as_deref();
        if allowed
            .is_some_and(|allowed| !allowed.split(',').any(|scheme| uri.scheme == *scheme.trim()))
        {
            return Err(unresolved(&format!("`{}` is not among the allowedSchemes", uri.scheme)));
        }
        let report = Report::default();
        let loader = Loader { config: &machine.wiring.context.config, report: &report };
        let target = match self.poll_timeout {
            Some(timeout) => Target::polled(uri, timeout, loader),
            None => Target::producer(uri, loader),
        };
        if let Some(error) = report.finish().iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(refusal(&target, error));
        }
        let op = Arc::new(deliver_by(ProducerConfig::wire_dynamic, &target, machine)?);
        if let Ok(limit) = usize::try_from(self.options.cache_size)
            && data.iter().map(EcoString::len).sum::<usize>() <= LONGEST_KEPT
        {
            let mut ready = self.ready.write();
            if ready.len() >= limit {
                ready.clear();
            }
            ready.insert(data, op.clone());
        }
        Ok(op)
    }
}

/// The exception that Camel throws for an endpoint with this error.
fn refusal(target: &Target, Diagnostic { rule, message, .. }: &Diagnostic) -> Fault {
    match *rule {
        _ if components::named(&target.uri.scheme).is_none() => {
            fault!(
                "org.apache.camel.NoSuchEndpointException",
                "No endpoint could be found: {message}"
            )
        }
        "unknown-name" | "endpoint-option" => {
            unresolved(message).caused_by(unresolved("unknown option"))
        }
        "invalid-value" => {
            unresolved(message).caused_by(fault!("java.lang.IllegalArgumentException", "{message}"))
        }
        _ => unresolved(message),
    }
}

impl Scope for Dynamic {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Some(data) = self.template.evaluate(exchange)? else { return Ok(()) };
            match self.resolve(data, machine) {
                Ok(op) => perform(&op, machine, exchange).await,
                Err(_) if self.options.ignores_invalid => Ok(()),
                Err(fault) => Err(fault),
            }
        })
    }
}
