//! `transacted`, with Spring's propagations.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use arriero_core::difference;
use arriero_core::endpoint::{
    BoxFuture, OpenTransaction, Propagation, TransactionPolicy, TransactionScope, Wiring,
};
use arriero_core::exchange::Exchange;
use arriero_core::fault;
use arriero_core::value::Fault;

use super::driver::StatementResult;
use super::parameters::Call;
use super::transaction::{Transaction, cannot_begin, cannot_end};
use super::{Database, Databases, Dialect, NamedSource};

#[derive(Debug)]
pub(crate) struct Policy {
    pub source: NamedSource,
    pub propagation: Propagation,
}

/// A `transacted` step that an exchange is inside, as its unit of work records it.
struct Frame {
    /// The policy's address, which tells it from the others.
    policy: usize,
    database: Arc<Database>,
    transaction: Option<Arc<Transaction>>,
    /// A step that a timeout has dropped cannot take its frame off the exchange.
    is_over: AtomicBool,
}

/// What leaving a `transacted` step does.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Commits or rolls back.
    Owner,
    /// Releases its savepoint, or rolls back to it.
    Savepoint,
    /// Marks the transaction rollback-only if the step has failed.
    Participant,
    /// Does nothing.
    Passive,
}

struct Scope {
    frame: Arc<Frame>,
    enclosing: Option<Arc<OpenTransaction>>,
    role: Role,
}

fn frames(exchange: &Exchange) -> impl Iterator<Item = Arc<Frame>> {
    exchange.work.transactions::<Frame>().filter(|frame| !frame.is_over.load(SeqCst))
}

/// The transaction that the exchange's statements on this database belong to.
pub(crate) fn current(exchange: &Exchange, database: &Arc<Database>) -> Option<Arc<Transaction>> {
    frames(exchange).find(|frame| Arc::ptr_eq(&frame.database, database))?.transaction.clone()
}

/// Runs the calls of one message, in its transaction if it has one on this database.
pub(crate) async fn run(
    exchange: &Exchange,
    database: &Arc<Database>,
    calls: &[Call<'_>],
    is_batch: bool,
) -> Result<StatementResult, Fault> {
    match current(exchange, database) {
        Some(transaction) => {
            if exchange.work.is_on_other_thread {
                difference::PARALLEL_TRANSACTION.announce();
            }
            transaction.run(calls, is_batch).await
        }
        None => database.run(calls, is_batch).await,
    }
}

impl TransactionPolicy for Policy {
    fn enter<'a>(
        &'a self,
        wiring: &'a Wiring,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<Box<dyn TransactionScope>, Fault>> {
        use Propagation::*;
        Box::pin(async move {
            let database = wiring.shared::<Databases>().open(&self.source, &wiring.context);
            let policy = std::ptr::from_ref(self).addr();
            let open = current(exchange, &database);
            let is_reentry = frames(exchange).any(|frame| frame.policy == policy);
            let illegal = |finding, name| {
                fault!(
                    "org.springframework.transaction.IllegalTransactionStateException",
                    "{finding} transaction found for transaction marked with propagation '{name}'"
                )
            };
            let (transaction, role) = match (self.propagation, open) {
                // Camel does not consult Spring about a policy that the exchange is already under.
                (propagation, open) if is_reentry && propagation != RequiresNew => {
                    (open, Role::Passive)
                }
                (Mandatory, None) => return Err(illegal("No existing", "mandatory")),
                (Never, Some(_)) => return Err(illegal("Existing", "never")),
                (NotSupported, _) | (Supports | Never, None) => (None, Role::Passive),
                (Required | Mandatory | Supports, Some(open)) => (Some(open), Role::Participant),
                (Nested, Some(open)) => {
                    open.savepoint(&savepoint("SAVEPOINT", exchange))
                        .await
                        .map_err(cannot_begin)?;
                    (Some(open), Role::Savepoint)
                }
                (RequiresNew, Some(open)) if database.dialect() == Dialect::Sqlite => {
                    (Some(open.begin_beside(&database).await.map_err(cannot_begin)?), Role::Owner)
                }
                (Required | RequiresNew | Nested, _) => {
                    (Some(Transaction::begin(&database).await.map_err(cannot_begin)?), Role::Owner)
                }
            };
            let is_over = AtomicBool::new(false);
            let frame = Arc::new(Frame { policy, database, transaction, is_over });
            let enclosing = exchange.work.enter_transaction(frame.clone());
            Ok(Box::new(Scope { frame, enclosing, role }) as Box<dyn TransactionScope>)
        })
    }
}

impl TransactionScope for Scope {
    fn leave(
        mut self: Box<Self>,
        exchange: &mut Exchange,
        commit: bool,
    ) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async move {
            exchange.work.transaction = self.enclosing.take();
            let Some(transaction) = &self.frame.transaction else { return Ok(()) };
            let left = match self.role {
                Role::Owner => transaction.end(commit).await,
                Role::Savepoint => {
                    let verb = if commit { "RELEASE SAVEPOINT" } else { "ROLLBACK TO SAVEPOINT" };
                    transaction.savepoint(&savepoint(verb, exchange)).await.map_err(cannot_end)
                }
                Role::Participant if !commit => return Ok(()),
                Role::Participant | Role::Passive => Ok(()),
            };
            if left.is_ok() {
                self.role = Role::Passive;
            }
            left
        })
    }
}

/// A step that did not end well rolls its transaction back, or marks it rollback-only.
impl Drop for Scope {
    fn drop(&mut self) {
        self.frame.is_over.store(true, SeqCst);
        match (&self.frame.transaction, self.role) {
            (Some(transaction), Role::Owner) => transaction.abandon(),
            (Some(transaction), Role::Savepoint | Role::Participant) => {
                transaction.set_rollback_only()
            }
            _ => {}
        }
    }
}

/// Savepoints are named by depth, since MariaDB replaces one of the same name.
fn savepoint(verb: &str, exchange: &Exchange) -> String {
    format!("{verb} arriero_{}", frames(exchange).count())
}
