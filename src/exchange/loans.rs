//! Input that an exchange fetched on its way, such as the file of a `pollEnrich`.

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;

use super::Exchange;

/// Input that is settled when the exchange ends. Dropping it gives it back untouched.
pub trait Loan: Send {
    /// Settles it, by whether the exchange has failed.
    fn settle(self: Box<Self>, ended: &Exchange) -> BoxFuture<'_, ()>;

    /// Whether it goes with a copy of the message to this keeper.
    fn follows(&self, keeper: Keeper) -> bool {
        keeper == Keeper::Queue
    }
}

/// Where a copy of a message waits after its exchange has ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeper {
    Queue,
    /// A group of an `aggregate`.
    Group,
}

/// The loans of an exchange, which its copies add to as well.
#[derive(Clone, Default)]
pub struct Loans(Arc<Mutex<Vec<Box<dyn Loan>>>>);

impl Loans {
    /// Adds one.
    pub fn add(&self, loan: impl Loan + 'static) {
        self.0.lock().push(Box::new(loan));
    }

    /// Takes them away, for a queued copy that will end later than the exchange.
    pub fn hand_over(&self) -> Loans {
        let taken = Loans::default();
        self.pass(Keeper::Queue, &taken);
        taken
    }

    /// Moves those that follow a message to this keeper into `other`.
    pub fn pass(&self, keeper: Keeper, other: &Loans) {
        other.0.lock().extend(self.0.lock().extract_if(.., |loan| loan.follows(keeper)));
    }

    /// Settles them all, the latest first.
    pub fn settle<'a>(&self, ended: &'a Exchange) -> BoxFuture<'a, ()> {
        let loans = std::mem::take(&mut *self.0.lock());
        Box::pin(async move {
            for loan in loans.into_iter().rev() {
                loan.settle(ended).await;
            }
        })
    }
}

impl fmt::Debug for Loans {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} loans", self.0.lock().len())
    }
}
