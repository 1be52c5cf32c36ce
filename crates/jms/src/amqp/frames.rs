//! The frames that a client sends (parts 2, 4 and 5 of the specification). It has one session,
//! on channel 0.

use arriero_core::value::Fault;

use super::read::{Item, Malformed};
use super::write::Field::{self, Bool, Composite, Null, Symbol, Ubyte, Uint};
use crate::connection::{Outcome, Source};
use crate::destination::DestinationKind;
use crate::faults;

pub(super) const SASL_HEADER: &[u8; 8] = b"AMQP\x03\x01\0\0";
pub(super) const AMQP_HEADER: &[u8; 8] = b"AMQP\0\x01\0\0";
/// The size of a frame's own header, which is all of a heartbeat.
pub(super) const HEADER_SIZE: usize = 8;

pub(super) const OPEN: u64 = 0x10;
pub(super) const BEGIN: u64 = 0x11;
pub(super) const ATTACH: u64 = 0x12;
pub(super) const FLOW: u64 = 0x13;
pub(super) const TRANSFER: u64 = 0x14;
pub(super) const DISPOSITION: u64 = 0x15;
pub(super) const DETACH: u64 = 0x16;
pub(super) const END: u64 = 0x17;
pub(super) const CLOSE: u64 = 0x18;
pub(super) const ACCEPTED: u64 = 0x24;
pub(super) const REJECTED: u64 = 0x25;
const RELEASED: u64 = 0x26;
const MODIFIED: u64 = 0x27;
const SOURCE: u64 = 0x28;
const TARGET: u64 = 0x29;
const COORDINATOR: u64 = 0x30;
pub(super) const DECLARE: u64 = 0x31;
pub(super) const DISCHARGE: u64 = 0x32;
pub(super) const DECLARED: u64 = 0x33;
pub(super) const TRANSACTIONAL_STATE: u64 = 0x34;
pub(super) const SASL_MECHANISMS: u64 = 0x40;
pub(super) const SASL_INIT: u64 = 0x41;
pub(super) const SASL_OUTCOME: u64 = 0x44;
const SELECTOR_FILTER: u64 = 0x468c_0000_0004;

pub(super) fn write(out: &mut Vec<u8>, code: u64, fields: &[Field], payload: &[u8]) {
    let start = out.len();
    out.extend([0, 0, 0, 0, 2, u8::from(code == SASL_INIT), 0, 0]);
    Composite(code, fields).write(out);
    out.extend_from_slice(payload);
    let size = (out.len() - start) as u32;
    out[start..start + 4].copy_from_slice(&size.to_be_bytes());
}

pub(super) fn write_heartbeat(out: &mut Vec<u8>) {
    out.extend([0, 0, 0, HEADER_SIZE as u8, 2, 0, 0, 0]);
}

/// Settles the received deliveries from `first` to `last`.
pub(super) fn write_disposition(out: &mut Vec<u8>, (first, last): (u32, u32), state: Field) {
    write(out, DISPOSITION, &[Bool(true), Uint(first), Uint(last), Bool(true), state], &[]);
}

pub(super) fn state(outcome: Outcome) -> Field<'static> {
    match outcome {
        Outcome::Accepted => Composite(ACCEPTED, &[]),
        Outcome::Released => Composite(RELEASED, &[]),
        Outcome::Failed => Composite(MODIFIED, &[Bool(true)]),
    }
}

/// Attaches a link that sends to an address, or with none to the coordinator of transactions.
pub(super) fn write_sender_attach(
    out: &mut Vec<u8>,
    (name, handle): (&str, u32),
    to: Option<(&str, DestinationKind)>,
) {
    let mut target = [Null; 7];
    let target = match to {
        Some((address, kind)) => {
            (target[0], target[6]) = (Field::Str(address), Symbol(capability(kind)));
            Composite(TARGET, &target)
        }
        None => Composite(COORDINATOR, &[Symbol("amqp:local-transactions")]),
    };
    write_attach(out, (name, handle), false, Composite(SOURCE, &[]), target);
}

/// Attaches a link that receives from an address, or with none from a new temporary queue.
pub(super) fn write_receiver_attach(
    out: &mut Vec<u8>,
    (name, handle): (&str, u32),
    address: Option<&str>,
    source: &Source,
    has_client_id: bool,
) {
    let mut capabilities = vec![capability(source.destination.kind)];
    if source.is_shared {
        capabilities.push("shared");
        capabilities.extend((!has_client_id).then_some("global"));
    }
    let selector = Field::text(source.selector.as_deref());
    let filter = [Symbol("jms-selector"), Field::Described(SELECTOR_FILTER, &selector)];
    let outcomes = ["amqp:accepted:list", "amqp:released:list", "amqp:modified:list"];
    let fields = [
        Field::text(address),
        Uint(if source.is_durable { 2 } else { 0 }),
        Symbol(if source.is_durable { "never" } else { "link-detach" }),
        Null,
        Bool(address.is_none()),
        Null,
        if source.is_durable { Symbol("copy") } else { Null },
        if source.selector.is_some() { Field::Map(&filter) } else { Null },
        state(Outcome::Failed),
        Field::Symbols(&outcomes),
        Field::Symbols(&capabilities),
    ];
    write_attach(out, (name, handle), true, Composite(SOURCE, &fields), Composite(TARGET, &[]));
}

fn write_attach(
    out: &mut Vec<u8>,
    (name, handle): (&str, u32),
    is_receiver: bool,
    source: Field,
    target: Field,
) {
    // Every delivery is sent unsettled, and its receiver settles it first.
    let (send_mode, receive_mode) = (Ubyte(0), Ubyte(0));
    let first_count = if is_receiver { Null } else { Uint(0) };
    let (name, handle, role) = (Field::Str(name), Uint(handle), Bool(is_receiver));
    let fields =
        [name, handle, role, send_mode, receive_mode, source, target, Null, Null, first_count];
    write(out, ATTACH, &fields, &[]);
}

fn capability(kind: DestinationKind) -> &'static str {
    match kind {
        DestinationKind::Queue => "queue",
        DestinationKind::Topic => "topic",
        DestinationKind::TemporaryQueue => "temporary-queue",
        DestinationKind::TemporaryTopic => "temporary-topic",
    }
}

/// The exception for an AMQP error, which may be null. `what` says what the broker did.
pub(super) fn fault_of(error: Item, what: &str) -> Result<Fault, Malformed> {
    let [condition, description] = error.fields()?;
    let condition = condition.text().unwrap_or("no reason given");
    let description = description.text().unwrap_or_default().escape_debug();
    let message = format_args!("The broker {what}: {description} [{}]", condition.escape_debug());
    Ok(match condition {
        "amqp:unauthorized-access" => faults::security(message),
        "amqp:not-found" => faults::no_destination(message),
        _ => faults::jms(message),
    })
}
