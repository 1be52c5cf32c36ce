//! What `split` and `multicast` share: running copies of a message, one after another or at once,
//! and making one result of them.

mod aggregate;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures_util::stream::{self, StreamExt};
use tokio::sync::mpsc;

use super::copies;
use crate::engine::code::{Block, Instruction, Op};
use crate::engine::entry::report_unseen_failure;
use crate::engine::lower::Lowering;
use crate::engine::machine::{Machine, needs_recovery};
use crate::exchange::{Exchange, names};
use crate::fault;
use crate::model::Aggregation;
use crate::model::steps::FanOut;
use crate::source::Span;
use crate::value::Fault;
use aggregate::Aggregate;

/// The copies to make of one message.
pub trait Copies: Send + Sync + 'static {
    /// The strategy of a step that names none.
    const AGGREGATION: &Aggregation;
    /// How many may run at once.
    const WIDTH: usize;

    /// How many there are.
    fn count(&self) -> usize;

    /// Turns `copy` into the one with this index.
    fn make(&self, index: usize, template: &Exchange, copy: &mut Exchange);

    /// The steps that it goes through.
    fn branch(&self, index: usize) -> &Branch;
}

/// The steps that one copy goes through.
pub struct Branch {
    block: Arc<Block>,
    /// The block as one step, for a failure that none of its own steps gave to the error handler.
    whole: Instruction,
}

impl Branch {
    /// The branch of the step at `span`.
    pub fn new(block: Block, span: Span, lowering: Lowering) -> Branch {
        let block = Arc::new(block);
        let watched = Lowering { guard: lowering.route_guard, ..lowering };
        Branch { whole: watched.instruction(Op::Scope(Box::new(block.clone())), span), block }
    }
}

/// Runs the copies, and leaves their result on the exchange.
pub async fn run<C: Copies>(
    copies: C,
    options: &FanOut,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    let mut template = exchange.clone();
    template.properties.set(&names::CORRELATION_ID, exchange.id());
    let mut aggregate = Aggregate::new(options.aggregation.as_ref().unwrap_or(C::AGGREGATION));
    let stopper = if options.is_parallel {
        Box::pin(at_once(copies, template, options, &mut aggregate, machine, exchange)).await?
    } else {
        in_turn(copies, template, options, &mut aggregate, machine, exchange).await
    };
    match stopper {
        Some((index, copy)) => stop_at(index, copy, exchange),
        None => aggregate.finish(exchange),
    }
    // Each copy has had its own turn with the error handler.
    exchange.progress.exhausted |= exchange.fault.is_some();
    Ok(())
}

/// Runs one copy after another, and returns the one that ended the step early, if any.
async fn in_turn(
    copies: impl Copies,
    template: Exchange,
    options: &FanOut,
    aggregate: &mut Aggregate<'_>,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Option<(usize, Exchange)> {
    let mut copy = template.clone();
    for index in 0..copies.count() {
        run_copy(&copies, index, &template, machine, &mut copy).await;
        if options.stops_on_failure && !copy.can_continue() {
            return Some((index, copy));
        }
        aggregate.add(&mut copy, exchange);
        tokio::task::coop::consume_budget().await;
    }
    None
}

/// Like [`in_turn`], with a task for each copy. Those that have begun always run to their end.
async fn at_once(
    copies: impl Copies,
    template: Exchange,
    options: &FanOut,
    aggregate: &mut Aggregate<'_>,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<Option<(usize, Exchange)>, Fault> {
    let mut ended = launch(copies, template, options.stops_on_failure, machine);
    let (mut early, mut next) = (BTreeMap::new(), 0);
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
        early.values_mut().for_each(|copy| aggregate.add(copy, exchange));
        Ok(None)
    })
}

/// Starts the copies, as many at a time as may run, and sends each one as it ends.
fn launch<C: Copies>(
    copies: C,
    mut template: Exchange,
    stops_on_failure: bool,
    machine: &Machine,
) -> mpsc::UnboundedReceiver<(usize, Result<Exchange, Fault>)> {
    let (done, ended) = mpsc::unbounded_channel();
    template.work.transaction = None;
    let (indexes, shared) = (0..copies.count(), Arc::new((copies, template)));
    copies::spawn(machine, async move |machine| {
        let start = |index| {
            let shared = shared.clone();
            let copy = copies::apart(&machine, shared.1.clone(), async move |machine, mut copy| {
                run_copy(&shared.0, index, &shared.1, &machine, &mut copy).await;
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

async fn run_copy(
    copies: &impl Copies,
    index: usize,
    template: &Exchange,
    machine: &Machine,
    copy: &mut Exchange,
) {
    copies.make(index, template, copy);
    copies::begin(copy);
    if machine.keeps_original {
        copy.work.original = Some(Arc::new(copy.message.clone()));
    }
    let Branch { block, whole } = copies.branch(index);
    let body = copy.body().clone();
    machine.run(block, copy).await;
    if !template.progress.in_try && needs_recovery(whole, copy) {
        let mut before = template.message.clone();
        before.set_body(body);
        Box::pin(machine.recover(whole, 0, Some(before), copy)).await;
    }
    copies::end(copy).await;
}

/// Ends the step at a copy that failed, stopped or was handled.
fn stop_at(index: usize, copy: Exchange, whole: &mut Exchange) {
    let id = copy.id();
    match copy.fault {
        Some(cause) => {
            let message = cause.message().map_or("null", |message| message);
            let fault = fault!(
                "org.apache.camel.CamelExchangeException",
                "Multicast processing failed for number {index}. Exchange[{id}]. Caused by: [{} - {message}]",
                cause.class().name()
            );
            whole.fault = Some(fault.caused_by(cause));
            whole.progress.reported = copy.progress.reported;
        }
        None => whole.take_result(copy),
    }
}
