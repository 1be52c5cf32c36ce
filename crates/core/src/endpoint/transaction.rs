//! What `transacted` needs of the component that has transactions.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::{BoxFuture, Wiring};
use crate::choices;
use crate::exchange::{Exchange, UnitOfWork};
use crate::value::Fault;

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

/// A source of transactions. Its bean holds an `Arc<dyn TransactionManager>`.
pub trait TransactionManager: Any + Send + Sync {
    /// The policy that begins or joins its transactions in this way.
    fn policy(&self, propagation: Propagation) -> Arc<dyn TransactionPolicy>;
}

/// What `transacted` refers to. Its bean holds an `Arc<dyn TransactionPolicy>`.
pub trait TransactionPolicy: fmt::Debug + Send + Sync {
    /// Begins or joins a transaction, and records it in the exchange's unit of work.
    fn enter<'a>(
        &'a self,
        wiring: &'a Wiring,
        exchange: &'a mut Exchange,
    ) -> BoxFuture<'a, Result<Box<dyn TransactionScope>, Fault>>;
}

/// One `transacted` step in progress. Dropping it rolls back.
pub trait TransactionScope: Send {
    /// Commits or rolls back, and restores the unit of work.
    fn leave(
        self: Box<Self>,
        exchange: &mut Exchange,
        commit: bool,
    ) -> BoxFuture<'_, Result<(), Fault>>;
}

/// A transaction that an exchange is in. Those of several components can enclose each other.
#[derive(Debug)]
pub struct OpenTransaction {
    /// It belongs to the component that began it.
    state: Arc<dyn Any + Send + Sync>,
    enclosing: Option<Arc<OpenTransaction>>,
}

impl UnitOfWork {
    /// Enters a transaction. Returns what [`UnitOfWork::transaction`] must be again when it ends.
    pub fn enter_transaction(
        &mut self,
        state: Arc<dyn Any + Send + Sync>,
    ) -> Option<Arc<OpenTransaction>> {
        let enclosing = self.transaction.take();
        self.transaction = Some(Arc::new(OpenTransaction { state, enclosing: enclosing.clone() }));
        enclosing
    }

    /// The states of one component's transactions, from the innermost outwards.
    pub fn transactions<T: Send + Sync + 'static>(&self) -> impl Iterator<Item = Arc<T>> {
        std::iter::successors(self.transaction.as_deref(), |open| open.enclosing.as_deref())
            .filter_map(|open| open.state.clone().downcast().ok())
    }
}
