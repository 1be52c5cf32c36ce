//! A client of AMQP 1.0. `session.rs` is its state, and this file what the components call.

mod frames;
mod read;
mod receiving;
mod sections;
mod sending;
mod session;
mod write;

use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use arriero_broker::{Socket, first_that_answers};
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Context;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use ecow::eco_format;
use tokio::sync::oneshot;
use tokio::time::timeout;

use self::sections::Prefixes;
use self::sending::TransactionId;
use self::session::Session;
use self::write::Field;
use crate::connection::{Connection, Delivery, Outcome, Receiver, Source};
use crate::destination::Destination;
use crate::factory::Factory;
use crate::faults;
use crate::message::JmsMessage;

/// How long a broker may take to accept a connection, and to answer anything else.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

struct AmqpConnection {
    socket: Socket<Session>,
    prefixes: Prefixes,
    max_message_size: Limit,
}

/// Connects to the first of a factory's addresses that answers.
pub(crate) async fn connect(
    factory: &Factory,
    context: &Context,
) -> Result<Arc<dyn Connection>, Fault> {
    let container = factory.client_id.clone();
    let container = container.unwrap_or_else(|| eco_format!("arriero-{}", context.new_id()));
    let max_message_size = context.config.limits.broker_message;
    let socket = first_that_answers(&factory.addresses, Some(CONNECT_TIMEOUT), |address| {
        let (opened, is_open) = oneshot::channel();
        (
            Session::new(
                factory,
                address.host.clone(),
                container.clone(),
                max_message_size,
                opened,
            ),
            is_open,
        )
    });
    let socket = socket.await.map_err(faults::lost)?;
    let prefixes = socket.with(|session| session.prefixes.clone());
    Ok(Arc::new(AmqpConnection { socket, prefixes, max_message_size }))
}

async fn answer<T>(asked: oneshot::Receiver<Result<T, Fault>>) -> Result<T, Fault> {
    let answer = timeout(CALL_TIMEOUT, asked).await.ok().and_then(Result::ok);
    let seconds = CALL_TIMEOUT.as_secs();
    answer.unwrap_or_else(|| {
        Err(faults::jms(format_args!("The broker did not answer in {seconds} seconds")))
    })
}

type Settled = oneshot::Receiver<Result<TransactionId, Fault>>;

impl AmqpConnection {
    fn post(&self, message: &JmsMessage, within: Option<&TransactionId>) -> Result<Settled, Fault> {
        let payload = sections::encode(message, &self.prefixes);
        let target = Some(message.destination.clone());
        self.socket.with(|session| session.send(&target, payload, within))
    }

    fn tell_coordinator(&self, code: u64, fields: &[Field]) -> Result<Settled, Fault> {
        let mut payload = Vec::new();
        Field::Described(sections::VALUE, &Field::Composite(code, fields)).write(&mut payload);
        self.socket.with(|session| session.send(&None, payload, None))
    }
}

/// A declared transaction. Dropping it rolls it back, unless it has been discharged.
struct Declared<'a> {
    connection: &'a AmqpConnection,
    id: TransactionId,
    is_discharged: bool,
}

impl Declared<'_> {
    fn discharge(&mut self, fails: bool) -> Result<Settled, Fault> {
        self.is_discharged = true;
        let fields = [Field::Binary(&self.id), Field::Bool(fails)];
        self.connection.tell_coordinator(frames::DISCHARGE, &fields)
    }
}

impl Drop for Declared<'_> {
    fn drop(&mut self) {
        if !self.is_discharged {
            self.discharge(true).ok();
        }
    }
}

impl Connection for AmqpConnection {
    fn is_open(&self) -> bool {
        self.socket.with(|session| session.failure.is_none())
    }

    fn send<'a>(&'a self, message: &'a JmsMessage) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move { answer(self.post(message, None)?).await.map(drop) })
    }

    fn commit<'a>(
        &'a self,
        sends: &'a [JmsMessage],
        received: Option<u64>,
    ) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            let id = answer(self.tell_coordinator(frames::DECLARE, &[])?).await?;
            let mut declared = Declared { connection: self, id, is_discharged: false };
            let posts = sends.iter().map(|message| self.post(message, Some(&declared.id)));
            for settled in posts.collect::<Result<Vec<_>, _>>()? {
                answer(settled).await?;
            }
            if let Some(tag) = received {
                self.socket.with(|session| session.accept_in(tag as u32, &declared.id));
            }
            answer(declared.discharge(false)?).await.map(drop)
        })
    }

    fn subscribe(
        self: Arc<Self>,
        source: &Source,
    ) -> BoxFuture<'_, Result<Box<dyn Receiver>, Fault>> {
        Box::pin(async move {
            let (attached, address) = oneshot::channel();
            let handle = self.socket.with(|session| session.attach_receiver(source, attached))?;
            let destination = source.destination.clone();
            let mut receiver = AmqpReceiver { connection: self, handle, destination };
            let address = answer(address).await?;
            if receiver.destination.name.is_empty() {
                receiver.destination.name = address;
            }
            Ok(Box::new(receiver) as Box<dyn Receiver>)
        })
    }

    fn settle(&self, tag: u64, outcome: Outcome) {
        self.socket.with(|session| session.settle(tag as u32, outcome));
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.socket.close())
    }
}

struct AmqpReceiver {
    connection: Arc<AmqpConnection>,
    handle: u32,
    destination: Destination,
}

impl Receiver for AmqpReceiver {
    fn destination(&self) -> &Destination {
        &self.destination
    }

    fn poll_ready(&mut self, task: &mut task::Context) -> Poll<()> {
        self.connection.socket.with(|session| session.poll_ready(self.handle, task))
    }

    fn take(&mut self) -> Result<Option<Delivery>, Fault> {
        let AmqpConnection { socket, prefixes, max_message_size } = &*self.connection;
        let Some(arrival) = socket.with(|session| session.take(self.handle))? else {
            return Ok(None);
        };
        let message = match &arrival.payload {
            Some(payload) => {
                sections::decode(payload, &self.destination, prefixes).map_err(Into::into)
            }
            None => Err(faults::format(format_args!("The message is over {max_message_size}"))),
        };
        Ok(Some(Delivery { tag: arrival.id.into(), message }))
    }
}

impl Drop for AmqpReceiver {
    fn drop(&mut self) {
        self.connection.socket.with(|session| session.detach_receiver(self.handle));
    }
}
