//! What `split` and `multicast` share: running copies of a message, one after another or at once,
//! and making one result of them.

mod aggregate;
pub(super) mod grouped;
mod parallel;

use std::sync::Arc;

use aggregate::Aggregate;
use arriero_core::exchange::{Exchange, names};
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_model::Aggregation;
use arriero_model::steps::FanOut;
use arriero_syntax::source::Span;
use parallel::run_in_parallel;

use super::copies;
use crate::code::{Block, Guard, Instruction, Op};
use crate::lower::Lowering;
use crate::machine::{Machine, needs_recovery};

/// The copies to make of one message.
pub(super) trait Copies: Send + Sync + 'static {
    /// The strategy of a step that names none.
    const AGGREGATION: &Aggregation;
    /// How many copies may run at once.
    const WIDTH: usize;

    /// How many copies there are.
    fn count(&self) -> usize;

    /// Gives the template the properties that every copy will have, which are then set in place.
    fn prepare(_template: &mut Exchange) {}

    /// Turns `copy` into the one with this index.
    fn make(&self, index: usize, template: &Exchange, copy: &mut Exchange);

    /// Learns that a copy has ended.
    fn on_end(&self, _copy: &mut Exchange) {}

    /// The steps that the copy with this index goes through.
    fn branch(&self, index: usize) -> &Branch;
}

/// The steps that one copy goes through.
pub(super) struct Branch {
    block: Arc<Block>,
    /// The block as one step, for a failure that none of its own steps gave to the error handler.
    whole: Instruction,
}

impl Branch {
    /// The branch of the step at `span`.
    pub(super) fn new(block: Block, span: Span, lowering: Lowering) -> Branch {
        let block = Arc::new(block);
        let whole =
            lowering.with_route_guard().instruction(Op::Scope(Box::new(block.clone())), span);
        Branch { block, whole }
    }

    /// The branch that is one step.
    pub(super) fn of_one(step: Instruction) -> Branch {
        let guard = step.guard;
        let span = step.span;
        let place = step.place.clone();
        let block = Arc::new(vec![Instruction { guard: Guard::None, ..step }]);
        Branch {
            whole: Instruction {
                op: Op::Scope(Box::new(block.clone())),
                guard,
                needs_body: false,
                span,
                place,
            },
            block,
        }
    }
}

/// Runs the copies, and leaves their result on the exchange.
pub(super) async fn run<C: Copies>(
    copies: C,
    options: &FanOut,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    run_batches([Ok(copies)], options, machine, exchange).await
}

/// Runs copies that are too many to have at once, a batch at a time, and leaves their result on the
/// exchange.
pub(super) async fn run_batches<C: Copies>(
    batches: impl IntoIterator<Item = Result<C, Fault>>,
    options: &FanOut,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    let sharing = exchange.share_collections();
    let outcome = run_copies(batches, options, machine, exchange).await;
    sharing.end(exchange);
    outcome
}

async fn run_copies<C: Copies>(
    batches: impl IntoIterator<Item = Result<C, Fault>>,
    options: &FanOut,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Result<(), Fault> {
    let mut template = exchange.clone();
    template.properties.set(&names::CORRELATION_ID, exchange.id());
    // Refusing one copy would leave the message half sent, and a caller's retry would repeat that half.
    template.work.can_wait = true;
    C::prepare(&mut template);
    let mut aggregate =
        Aggregate::new(options.aggregation.as_ref().unwrap_or(C::AGGREGATION), options.shares_work);
    let mut stopped_at = None;
    let mut done = 0;
    for copies in batches {
        let copies = copies?;
        let count = copies.count();
        let ended_early = if options.is_parallel {
            Box::pin(run_in_parallel(
                copies,
                template.clone(),
                options,
                &mut aggregate,
                machine,
                exchange,
            ))
            .await?
        } else {
            run_in_sequence(copies, &template, options, &mut aggregate, machine, exchange).await
        };
        if let Some((index, copy)) = ended_early {
            stopped_at = Some((done + index, copy));
            break;
        }
        done += count;
    }
    let mut sent_secrets = std::mem::take(&mut aggregate.sent_secrets);
    match stopped_at {
        Some((index, copy)) => {
            sent_secrets.note(&copy);
            stop_at(index, copy, exchange);
        }
        None => aggregate.finish(exchange),
    }
    sent_secrets.mark(exchange);
    // Each copy has had its own turn with the error handler.
    if exchange.fault.is_some() {
        exchange.progress.exhaust_redeliveries();
    }
    Ok(())
}

/// Runs one copy after another, and returns the one that ended the step early, if any.
async fn run_in_sequence(
    copies: impl Copies,
    template: &Exchange,
    options: &FanOut,
    aggregate: &mut Aggregate<'_>,
    machine: &Machine,
    exchange: &mut Exchange,
) -> Option<(usize, Exchange)> {
    let mut copy = template.clone();
    for index in 0..copies.count() {
        run_copy(&copies, index, template, options.shares_work, machine, &mut copy).await;
        if options.stops_on_failure && !copy.can_continue() {
            return Some((index, copy));
        }
        aggregate.add(&mut copy, exchange);
        // A turn for other tasks costs as much as dozens of light parts.
        if index % 16 == 0 {
            tokio::task::coop::consume_budget().await;
        }
    }
    None
}

async fn run_copy(
    copies: &impl Copies,
    index: usize,
    template: &Exchange,
    shares_work: bool,
    machine: &Machine,
    copy: &mut Exchange,
) {
    copies.make(index, template, copy);
    if shares_work {
        copy.work.original.clone_from(&template.work.original);
    } else {
        copies::begin(copy);
        machine.keep_original(copy);
    }
    let Branch { block, whole } = copies.branch(index);
    let before = (whole.guard == Guard::Retries).then(|| copy.message.clone());
    machine.run(block, copy).await;
    if !template.progress.is_in_try() && needs_recovery(whole, copy) {
        Box::pin(machine.recover(whole, 0, before, copy)).await;
    }
    if !shares_work {
        copies::end(copy).await;
    }
    copies.on_end(copy);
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
            whole.progress.inherit_failure(&copy.progress);
        }
        None => whole.take_result(copy),
    }
}
