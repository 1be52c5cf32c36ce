//! `transacted`, with Spring's propagations.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use tokio::sync::Mutex;

use super::driver::Outcome;
use super::lease::Lease;
use super::parameters::Call;
use super::query::Verb;
use super::{Database, Databases, Dialect, NamedSource, faults};
use crate::endpoint::{BoxFuture, TransactionPolicy, TransactionScope, Wiring};
use crate::exchange::{Exchange, Level};
use crate::value::Fault;
use crate::{choices, fault};

choices! {
    /// What a `transacted` does about a transaction that is already open, and when none is.
    pub enum Propagation {
        Required = "PROPAGATION_REQUIRED",
        RequiresNew = "PROPAGATION_REQUIRES_NEW",
        Nested = "PROPAGATION_NESTED",
        Mandatory = "PROPAGATION_MANDATORY",
        Supports = "PROPAGATION_SUPPORTS",
        NotSupported = "PROPAGATION_NOT_SUPPORTED",
        Never = "PROPAGATION_NEVER",
    }
}

#[derive(Debug)]
pub struct Policy {
    pub source: NamedSource,
    pub propagation: Propagation,
}

/// An open transaction.
pub struct Transaction {
    /// Taken when the transaction ends.
    lease: Mutex<Option<Lease>>,
    dialect: Dialect,
    /// A `transacted` that joined it has failed.
    is_doomed: AtomicBool,
    has_written: AtomicBool,
    /// A statement failed after that, and PostgreSQL will undo the writes even if told to commit.
    loses_writes: AtomicBool,
}

/// A `transacted` step that an exchange is inside, as its unit of work records it.
struct Frame {
    /// The policy's address, which tells it from the others.
    policy: usize,
    database: Arc<Database>,
    transaction: Option<Arc<Transaction>>,
    /// A step that a timeout has dropped cannot take its frame off the exchange.
    is_over: AtomicBool,
    outer: Option<Arc<Frame>>,
}

/// What leaving a `transacted` step does.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Owner,
    Savepoint,
    Participant,
    Bystander,
}

struct Scope(Arc<Frame>, Role);

fn innermost(exchange: &Exchange) -> Option<Arc<Frame>> {
    exchange.work.transaction.clone()?.downcast().ok()
}

fn frames(exchange: &Exchange) -> impl Iterator<Item = Arc<Frame>> {
    std::iter::successors(innermost(exchange), |frame| frame.outer.clone())
        .filter(|frame| !frame.is_over.load(SeqCst))
}

/// The transaction that the exchange's statements on this database belong to.
pub fn current(exchange: &Exchange, database: &Arc<Database>) -> Option<Arc<Transaction>> {
    frames(exchange).find(|frame| Arc::ptr_eq(&frame.database, database))?.transaction.clone()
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
                    (open, Role::Bystander)
                }
                (Mandatory, None) => return Err(illegal("No existing", "mandatory")),
                (Never, Some(_)) => return Err(illegal("Existing", "never")),
                (NotSupported, _) | (Supports | Never, None) => (None, Role::Bystander),
                (Required | Mandatory | Supports, Some(open)) => (Some(open), Role::Participant),
                (Nested, Some(open)) => {
                    open.script(&savepoint("SAVEPOINT", exchange)).await.map_err(cannot_begin)?;
                    (Some(open), Role::Savepoint)
                }
                // It would wait for the outer one, which waits for it.
                (RequiresNew, Some(_)) if database.dialect() == Dialect::Sqlite => {
                    return Err(cannot_begin(faults::locked()));
                }
                (Required | RequiresNew | Nested, _) => {
                    (Some(Transaction::begin(&database).await.map_err(cannot_begin)?), Role::Owner)
                }
            };
            let (is_over, outer) = (AtomicBool::new(false), innermost(exchange));
            let frame = Arc::new(Frame { policy, database, transaction, is_over, outer });
            exchange.work.transaction = Some(frame.clone());
            Ok(Box::new(Scope(frame, role)) as Box<dyn TransactionScope>)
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
            exchange.work.transaction = self.0.outer.clone().map(|outer| outer as _);
            let Some(transaction) = &self.0.transaction else { return Ok(()) };
            let left = match self.1 {
                Role::Owner => transaction.end(commit, exchange).await,
                Role::Savepoint => {
                    let verb = if commit { "RELEASE SAVEPOINT" } else { "ROLLBACK TO SAVEPOINT" };
                    let left = transaction.script(&savepoint(verb, exchange)).await;
                    transaction.loses_writes.fetch_and(left.is_err(), SeqCst);
                    left.map_err(cannot_end)
                }
                Role::Participant if !commit => return Ok(()),
                Role::Participant | Role::Bystander => Ok(()),
            };
            if left.is_ok() {
                self.1 = Role::Bystander;
            }
            left
        })
    }
}

/// A step that did not end well dooms its transaction.
impl Drop for Scope {
    fn drop(&mut self) {
        self.0.is_over.store(true, SeqCst);
        let Some(transaction) = &self.0.transaction else { return };
        transaction.is_doomed.fetch_or(self.1 != Role::Bystander, SeqCst);
        if let (Role::Owner, Ok(mut lease)) = (self.1, transaction.lease.try_lock()) {
            *lease = None;
        }
    }
}

impl Transaction {
    async fn begin(database: &Database) -> Result<Arc<Transaction>, Fault> {
        let mut lease = database.lease(true).await?;
        if lease.begin().await.is_err() {
            // The server had just closed that connection. Nothing has run, so another is tried.
            drop(lease);
            lease = database.lease(true).await?;
            lease.begin().await?;
        }
        let (is_doomed, has_written, loses_writes) = Default::default();
        let (lease, dialect) = (Mutex::new(Some(lease)), database.dialect());
        Ok(Arc::new(Transaction { lease, dialect, is_doomed, has_written, loses_writes }))
    }

    /// Runs the calls of one message.
    pub async fn run(&self, calls: &[Call<'_>], is_batch: bool) -> Result<Outcome, Fault> {
        let outcome = self.lease.lock().await.as_mut().ok_or_else(over)?.run(calls, is_batch).await;
        match &outcome {
            Ok(_) if calls.iter().all(|call| call.statement.verb == Verb::Read) => {}
            Ok(_) => self.has_written.store(true, SeqCst),
            Err(_) if self.dialect == Dialect::Postgres => {
                self.loses_writes.store(self.has_written.load(SeqCst), SeqCst);
            }
            Err(_) => {}
        }
        outcome.map_err(faults::translated)
    }

    async fn script(&self, script: &str) -> Result<(), Fault> {
        self.lease.lock().await.as_mut().ok_or_else(over)?.script(script).await
    }

    async fn end(&self, commit: bool, exchange: &Exchange) -> Result<(), Fault> {
        let mut lease = self.lease.lock().await.take().ok_or_else(over)?;
        let unexpected = |why| {
            fault!(
                "org.springframework.transaction.UnexpectedRollbackException",
                "Transaction rolled back because {why}"
            )
        };
        let refusal = match commit {
            true if self.is_doomed.load(SeqCst) => {
                unexpected("it has been marked as rollback-only")
            }
            true if lease.is_lost() => unexpected("its connection was closed"),
            true => {
                if self.loses_writes.load(SeqCst) {
                    let message = format_args!(
                        "PostgreSQL undoes the writes of exchange {}: a statement of their \
                         transaction failed, although the route handled that",
                        exchange.id()
                    );
                    exchange.context.log(Level::Warn, "org.apache.camel.component.sql", message);
                }
                return lease.end(true).await.map_err(cannot_end);
            }
            // If this fails, the connection is closed, which also rolls back.
            false => return lease.end(false).await.or(Ok(())),
        };
        lease.end(false).await.ok();
        Err(refusal)
    }
}

/// Savepoints are named by depth, since MariaDB replaces one of the same name.
fn savepoint(verb: &str, exchange: &Exchange) -> String {
    format!("{verb} arriero_{}", frames(exchange).count())
}

fn cannot_begin(cause: Fault) -> Fault {
    fault!(
        "org.springframework.transaction.CannotCreateTransactionException",
        "Could not open JDBC Connection for transaction"
    )
    .caused_by(cause)
}

fn cannot_end(cause: Fault) -> Fault {
    fault!("org.springframework.transaction.TransactionSystemException", "JDBC commit failed")
        .caused_by(cause)
}

fn over() -> Fault {
    fault!("org.springframework.transaction.NoTransactionException", "The transaction has ended")
}
