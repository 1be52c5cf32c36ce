//! Dynamic addresses: an endpoint for each address, loaded on first use.

use std::collections::HashMap;
use std::sync::Arc;

use arriero_core::endpoint::{BoxFuture, ProducerConfig};
use arriero_core::exchange::Exchange;
use arriero_core::options::{Loader, Millis, Uri};
use arriero_core::value::Fault;
use arriero_model::steps::DynamicOptions;
use arriero_model::{Target, UriTemplate};
use arriero_syntax::source::Report;
use ecow::EcoString;
use parking_lot::RwLock;

use super::send::{deliver_by, perform};
use crate::code::{Op, Scope};
use crate::machine::Machine;

/// An address with more data than this is not kept, so that the cache is bounded in bytes too.
const MAX_CACHED_LENGTH: usize = 4096;

/// The endpoints that one template has named, each made ready as a `T`.
pub(super) struct Endpoints<T> {
    pub template: UriTemplate,
    options: DynamicOptions,
    poll_timeout: Option<Millis>,
    /// Whether options are put in the order of their names, as they are in a `to`.
    sorts_options: bool,
    /// By the data in the address. It is emptied when full: loading an endpoint again is cheap.
    ready: RwLock<HashMap<Vec<EcoString>, Arc<T>, foldhash::fast::RandomState>>,
}

impl<T> Endpoints<T> {
    pub(super) fn new(
        template: &UriTemplate,
        options: &DynamicOptions,
        poll_timeout: Option<Millis>,
    ) -> Self {
        Endpoints {
            template: template.clone(),
            options: options.clone(),
            poll_timeout,
            sorts_options: false,
            ready: RwLock::default(),
        }
    }

    /// The endpoints of a list of recipients.
    pub(super) fn of_recipients(template: &UriTemplate, options: &DynamicOptions) -> Self {
        Endpoints { sorts_options: true, ..Endpoints::new(template, options, None) }
    }

    /// The way to the address that `data` makes; `None` for a bad one that the step skips.
    pub(super) fn resolve(
        &self,
        data: Vec<EcoString>,
        machine: &Machine,
        prepare: impl FnOnce(Op, &Uri) -> T,
    ) -> Result<Option<Arc<T>>, Fault> {
        if let Some(op) = self.ready.read().get(&data) {
            return Ok(Some(op.clone()));
        }
        let invalid = |fault| if self.options.ignores_invalid { Ok(None) } else { Err(fault) };
        let config = &machine.wiring.context.config;
        let mut uri = match self.template.fill(&data, config) {
            Ok(uri) => uri,
            Err(fault) => return invalid(fault),
        };
        self.options.permit(&uri, &self.template, &data, config)?;
        if self.sorts_options {
            uri.options.sort_by(|(a, _), (b, _)| str::cmp(a, b));
        }
        let report = Report::default();
        let loader = Loader { config, report: &report };
        let target = match self.poll_timeout {
            Some(timeout) => Target::polled(uri, timeout, loader),
            None => Target::producer(uri, loader),
        };
        if let Some(error) = report.finish().iter().find(|diagnostic| diagnostic.is_error()) {
            // Camel would reach an endpoint that is only unsupported, so that one is never skipped.
            let fault = target.failure(error, config);
            return if error.problem.is_unsupported() { Err(fault) } else { invalid(fault) };
        }
        let is_polled = self.poll_timeout.is_some();
        let op = match deliver_by(ProducerConfig::wire_dynamic, &target, is_polled, machine) {
            Ok(op) => Arc::new(prepare(op, &target.uri)),
            Err(fault) => return invalid(fault),
        };
        if let Ok(limit) = usize::try_from(self.options.cache_size)
            && data.iter().map(EcoString::len).sum::<usize>() <= MAX_CACHED_LENGTH
        {
            let mut ready = self.ready.write();
            if ready.len() >= limit {
                ready.clear();
            }
            ready.insert(data, op.clone());
        }
        Ok(Some(op))
    }
}

impl Scope for Endpoints<Op> {
    fn run<'a>(
        &'a self,
        machine: &'a Machine,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let Some(data) = self.template.evaluate(exchange)? else { return Ok(()) };
            match self.resolve(data, machine, |op, _| op)? {
                Some(op) => perform(&op, machine, exchange).await,
                None => Ok(()),
            }
        })
    }
}
