//! Local transactions. One keeps its messages in memory and sends them when it commits, so that a
//! rollback costs nothing and a slow route holds nothing open on the broker.

use std::any::Any;
use std::sync::Arc;

use arriero_core::endpoint::{
    BoxFuture, OpenTransaction, Propagation, TransactionManager, TransactionPolicy,
    TransactionScope, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::options::{BeanClass, BeanRef, Settings};
use arriero_core::value::Fault;
use arriero_core::{fault, options};
use arriero_syntax::source::Diagnostic;
use parking_lot::Mutex;

use crate::client::Client;
use crate::factory::Factory;
use crate::message::JmsMessage;

pub(crate) struct Transaction {
    factory: Arc<Factory>,
    state: Mutex<State>,
}

enum State {
    Open {
        sends: Vec<JmsMessage>,
        is_rollback_only: bool,
    },
    /// It stands for a step that runs outside the transaction around it.
    Suspending,
    Ended,
}

impl Transaction {
    fn enter(factory: &Arc<Factory>, state: State, exchange: &mut Exchange) -> Arc<Transaction> {
        let transaction = Arc::new(Transaction { factory: factory.clone(), state: state.into() });
        exchange.work.enter_transaction(transaction.clone());
        transaction
    }

    /// Has the exchange's sends through this factory wait for [`Transaction::end`].
    pub(crate) fn begin(factory: &Arc<Factory>, exchange: &mut Exchange) -> Arc<Transaction> {
        Self::enter(factory, State::Open { sends: Vec::new(), is_rollback_only: false }, exchange)
    }

    /// The open transaction that the exchange's sends through this factory belong to.
    fn current(factory: &Factory, exchange: &Exchange) -> Option<Arc<Transaction>> {
        let mut all = exchange.work.transactions::<Transaction>();
        all.find(|it| it.factory.is_same(factory) && !matches!(*it.state.lock(), State::Ended))
            .filter(|it| matches!(*it.state.lock(), State::Open { .. }))
    }

    /// Ends it, and gives the messages to commit, unless a step inside it has failed.
    pub(crate) fn end(&self) -> Result<Vec<JmsMessage>, Fault> {
        match std::mem::replace(&mut *self.state.lock(), State::Ended) {
            State::Open { is_rollback_only: true, .. } => Err(rolled_back()),
            State::Open { sends, .. } => Ok(sends),
            State::Suspending | State::Ended => Ok(Vec::new()),
        }
    }
}

pub(crate) fn rolled_back() -> Fault {
    fault!(
        "org.springframework.transaction.UnexpectedRollbackException",
        "Transaction rolled back because it has been marked as rollback-only"
    )
}

/// Sends a message now, or with the exchange's transaction.
pub(crate) async fn send(
    message: JmsMessage,
    exchange: &Exchange,
    client: &Client,
) -> Result<(), Fault> {
    if let Some(transaction) = Transaction::current(&client.factory, exchange)
        && let State::Open { sends, .. } = &mut *transaction.state.lock()
    {
        sends.push(message);
        return Ok(());
    }
    client.shared_connection().await?.send(&message).await
}

options! {
    struct ManagerOptions {
        /// The factory whose sends a `transacted` step commits together.
        "connectionFactory" => factory: BeanRef,
    }
}

pub(crate) static MANAGER: BeanClass = BeanClass {
    names: &["org.springframework.jms.connection.JmsTransactionManager"],
    help: "The transactions of a connection factory, for `transacted`.",
    options: &[ManagerOptions::OPTIONS],
    load: |settings| {
        let factory = Factory::named(&ManagerOptions::read(settings)?.factory, settings)?;
        Some(Arc::new(Arc::new(Manager(factory)) as Arc<dyn TransactionManager>))
    },
};

struct Manager(Arc<Factory>);

/// Refuses an endpoint's `transactionManager` unless it is one of JMS.
pub(crate) fn check_manager(reference: &BeanRef, settings: &Settings) -> Option<()> {
    let manager =
        settings.bean::<Arc<dyn TransactionManager>>(reference, "a transaction manager")?;
    if (&**manager as &dyn Any).is::<Manager>() {
        return Some(());
    }
    let error =
        Diagnostic::unsupported(reference.0.span(), "a database's transaction manager here");
    settings
        .loader
        .report
        .refuse(error.help("write `transacted=true`, and a `transacted` step in the route"))
}

impl TransactionManager for Manager {
    fn policy(&self, propagation: Propagation) -> Arc<dyn TransactionPolicy> {
        Arc::new(Policy { factory: self.0.clone(), propagation })
    }
}

#[derive(Debug)]
struct Policy {
    factory: Arc<Factory>,
    propagation: Propagation,
}

impl TransactionPolicy for Policy {
    fn enter<'a>(
        &'a self,
        wiring: &'a Wiring,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<Box<dyn TransactionScope>, Fault>> {
        use Propagation::*;
        Box::pin(async move {
            let Policy { factory, propagation } = self;
            let enclosing = exchange.work.transaction.clone();
            let (own, joined) = match (propagation, Transaction::current(factory, exchange)) {
                (Required | Mandatory | Supports, Some(open)) => (None, Some(open)),
                (Required | Nested, None) | (RequiresNew, _) => {
                    (Some(Transaction::begin(factory, exchange)), None)
                }
                (NotSupported, _) | (Supports | Never, None) => {
                    (Some(Transaction::enter(factory, State::Suspending, exchange)), None)
                }
                (Mandatory, None) | (Never | Nested, Some(_)) => {
                    return Err(fault!(
                        "org.springframework.transaction.IllegalTransactionStateException",
                        "A JMS transaction cannot have {propagation} here"
                    ));
                }
            };
            let client = Client::of(Some(factory), wiring);
            Ok(Box::new(Scope { client, own, joined, enclosing }) as Box<dyn TransactionScope>)
        })
    }
}

/// A `transacted` step, which either has a transaction of its own or has joined one.
struct Scope {
    client: Arc<Client>,
    own: Option<Arc<Transaction>>,
    joined: Option<Arc<Transaction>>,
    enclosing: Option<Arc<OpenTransaction>>,
}

impl TransactionScope for Scope {
    fn leave(
        mut self: Box<Self>,
        exchange: &mut Exchange,
        commit: bool,
    ) -> BoxFuture<'_, Result<(), Fault>> {
        exchange.work.transaction = self.enclosing.take();
        Box::pin(async move {
            self.joined.take_if(|_| commit);
            let Some(own) = self.own.as_ref().filter(|_| commit) else { return Ok(()) };
            let sends = own.end()?;
            if sends.is_empty() {
                return Ok(());
            }
            let committed =
                async { self.client.shared_connection().await?.commit(&sends, None).await };
            committed.await.map_err(crate::faults::translated)
        })
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if let Some(own) = &self.own {
            own.end().ok();
        }
        if let Some(joined) = &self.joined
            && let State::Open { is_rollback_only, .. } = &mut *joined.state.lock()
        {
            *is_rollback_only = true;
        }
    }
}
