//! Which steps can leave a large body in its file. Any other has it read first.

use crate::exchange::Exchange;
use crate::lang::tokenize;
use crate::model::steps::{Address, Place};
use crate::model::{StepKind, Target};
use crate::value::{Fault, Stored};

/// Whether the step itself, apart from those that it holds, must have the body in memory.
pub fn is_needed_by(step: &StepKind) -> bool {
    match step {
        StepKind::Send(send) if send.options.variable_receive.is_none() => {
            !matches!(&send.address, Address::Fixed(target) if is_taken_by(target))
        }
        StepKind::Split(split) => {
            let in_pieces = split.fan_out.is_streaming && split.fan_out.timeout.limit().is_none();
            !(in_pieces && tokenize::cuts_body(&split.parts))
        }
        StepKind::Choice(choice) => {
            choice.branches.iter().flat_map(|it| &it.condition).any(|it| it.may_read_body())
        }
        StepKind::Filter(branch) => branch.condition.iter().any(|it| it.may_read_body()),
        StepKind::Set(Place::Named(_, name), value) => {
            name.may_read_body() || value.may_read_body()
        }
        StepKind::Set(Place::Body, it) | StepKind::Remove(_, it) | StepKind::Delay(it) => {
            it.may_read_body()
        }
        StepKind::Log(log) => log.message.may_read_body(),
        StepKind::RemoveMatching { .. }
        | StepKind::SetPattern(_)
        | StepKind::Try(_)
        | StepKind::Multicast(_)
        | StepKind::Stop => false,
        _ => true,
    }
}

/// Whether an endpoint takes a body that is still in its file.
pub fn is_taken_by(target: &Target) -> bool {
    target.config.as_ref().is_some_and(|config| config.takes_stored_body())
}

/// Reads the body into memory, if it is still in its file.
#[inline]
pub fn load(exchange: &mut Exchange) -> Result<(), Fault> {
    if let Some(stored) = Stored::inside(exchange.body()) {
        let bytes = stored.whole()?;
        exchange.message.set_body(bytes);
    }
    Ok(())
}
