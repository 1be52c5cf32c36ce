//! A client of MQTT 3.1.1 and 5. `session.rs` is its state, and this file what the components call.

mod inbox;
mod packets;
mod session;

use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use arriero_broker::{Socket, first_that_answers};
use arriero_core::difference;
use arriero_core::endpoint::BoxFuture;
use arriero_core::exchange::Context;
use arriero_core::options::within;
use arriero_core::value::Fault;
use tokio::sync::{Semaphore, oneshot};

use self::session::{REASON_CODE, Session};
use crate::connection::{Connection, Delivery, Subscription};
use crate::endpoint::{Login, Version};
use crate::message::Publication;

/// How long a broker may take to acknowledge a message.
const PUBLISH_TIMEOUT: Duration = Duration::from_secs(60);

struct NetworkConnection {
    socket: Socket<Session>,
    version: Version,
    /// The places for messages that are not acknowledged yet.
    room: Arc<Semaphore>,
}

pub(crate) async fn connect(
    login: &Login,
    client_id: &str,
    subscription: Option<Subscription>,
    context: &Context,
) -> Result<Arc<dyn Connection>, Fault> {
    let (version, limit) = (login.version, context.config.limits.broker_message);
    let socket = first_that_answers(&login.addresses, login.timeout, |_| {
        let (opened, is_open) = oneshot::channel();
        (Session::new(login, client_id, subscription.clone(), limit, opened), is_open)
    });
    let socket = socket.await.map_err(|cause| version.lost(cause))?;
    let room = Arc::new(Semaphore::new(socket.with(|session| session.max_in_flight).into()));
    Ok(Arc::new(NetworkConnection { socket, version, room }))
}

impl Connection for NetworkConnection {
    fn is_open(&self) -> bool {
        self.socket.with(|session| session.failure.is_none())
    }

    fn publish<'a>(&'a self, publication: &'a Publication) -> BoxFuture<'a, Result<(), Fault>> {
        let published = async {
            let room = self.room.clone().acquire_owned().await.ok()?;
            let (answer, answered) = oneshot::channel();
            match self.socket.with(|session| session.publish(publication, room, answer)) {
                Ok(()) => answered.await.ok(),
                Err(fault) => Some(Err(fault)),
            }
        };
        Box::pin(async {
            let outcome = within(Some(PUBLISH_TIMEOUT), published).await.flatten();
            difference::MQTT_REFUSED_MESSAGE.announce_if(
                || matches!(&outcome, Some(Err(fault)) if fault.field(REASON_CODE).is_some()),
            );
            outcome.unwrap_or_else(|| {
                Err(self.version.fault("The broker did not take the message in time"))
            })
        })
    }

    fn poll_ready(&self, task: &task::Context) -> Poll<()> {
        self.socket.with(|session| {
            if !session.inbox.is_empty() || session.failure.is_some() {
                return Poll::Ready(());
            }
            session.inbox.waker = Some(task.waker().clone());
            Poll::Pending
        })
    }

    fn take(&self) -> Result<Option<Delivery>, Fault> {
        self.socket.with(|session| match (session.inbox.take(), &session.failure) {
            (None, Some(failure)) => Err(failure.clone()),
            (delivery, _) => Ok(delivery),
        })
    }

    fn acknowledge(&self, number: u64) {
        self.socket.with(|session| session.acknowledge(number));
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.socket.close())
    }
}
