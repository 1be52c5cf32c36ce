//! `parallelProcessing`: a task for each copy. Those that have begun always run to their end.
//! Inside a `transacted`, the copies take turns instead.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_model::steps::FanOut;
use futures_util::stream::{self, StreamExt};
use tokio::sync::mpsc;

use super::aggregate::Aggregate;
use super::{Copies, run_copy, run_in_sequence};
use crate::entry::report_unseen_failure;
use crate::machine::Machine;
use crate::steps::copies;

/// Runs the copies at once, and returns the one that ended the step early, if any.
pub(super) async fn run_in_parallel(
    copies: impl Copies,
    mut template: Exchange,
    options: &FanOut,
    aggregate: &mut Aggregate<'_>,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<Option<(usize, Exchange)>, Fault> {
    // A transaction is one connection, and it must not end while a copy could still use it.
    if template.work.transaction.is_some() {
        template.work.is_on_other_thread = true;
        let all = run_in_sequence(copies, &template, options, aggregate, machine, exchange);
        return options.timeout.within(all).await.ok_or_else(|| {
            fault!(
                "org.apache.camel.ExchangeTimedOutException",
                "The parts did not all end within {} millis, so their transaction is rolled back",
                options.timeout.0
            )
        });
    }
    let mut ended = launch(copies, template, options, machine);
    let mut early = BTreeMap::new();
    let mut next = 0;
    let gather = async {
        while let Some((index, copy)) = ended.recv().await {
            let copy = copy?;
            if options.stops_on_failure && !copy.can_continue() {
                return Ok(Some((index, copy)));
            }
            early.insert(if options.is_streaming { next } else { index }, copy);
            while let Some(mut copy) = early.remove(&next) {
                aggregate.add(&mut copy, exchange);
                next += 1;
            }
        }
        Ok(None)
    };
    options.timeout.within(gather).await.unwrap_or_else(|| {
        for copy in early.values_mut() {
            aggregate.add(copy, exchange);
        }
        Ok(None)
    })
}

/// Starts the copies, as many at a time as may run, and sends each one as it ends.
fn launch<C: Copies>(
    copies: C,
    template: Exchange,
    options: &FanOut,
    machine: &Machine,
) -> mpsc::UnboundedReceiver<(usize, Result<Exchange, Fault>)> {
    let (done, ended) = mpsc::unbounded_channel();
    let indexes = 0..copies.count();
    let FanOut { stops_on_failure, shares_work, .. } = *options;
    let shared = Arc::new((copies, template));
    copies::spawn(machine, async move |machine| {
        let start = |index| {
            let shared = shared.clone();
            let copy =
                copies::spawn_copy(&machine, shared.1.clone(), async move |machine, mut copy| {
                    run_copy(&shared.0, index, &shared.1, shares_work, &machine, &mut copy).await;
                    copy
                });
            async move { (index, copy.await) }
        };
        let has_stopped = AtomicBool::new(false);
        let indexes = indexes.take_while(|_| !has_stopped.load(Relaxed));
        let mut running = stream::iter(indexes).map(start).buffer_unordered(C::WIDTH);
        while let Some((index, copy)) = running.next().await {
            let stops = stops_on_failure && !copy.as_ref().is_ok_and(Exchange::can_continue);
            has_stopped.fetch_or(stops, Relaxed);
            if let Err(mpsc::error::SendError((_, Ok(late)))) = done.send((index, copy)) {
                report_unseen_failure(&late);
            }
        }
    });
    ended
}
