//! A message that is being held, with what must be settled once it has gone on.

use crate::exchange::{Exchange, Held, Keeper, Loans, Progress, UnitOfWork};

/// An exchange that has yet to run. Dropping it counts as success for those that it was made of.
pub struct Parcel {
    pub exchange: Exchange,
    pub receipts: Held,
    loans: Option<Loans>,
}

impl Parcel {
    /// A copy of `original` that belongs to no unit of work, and so to no transaction.
    pub fn copy(original: &Exchange) -> Exchange {
        let mut copy = original.correlated_fork();
        copy.progress = Progress { depth: 0, ..copy.progress.unmarked() };
        copy.work = UnitOfWork::default();
        copy
    }

    /// One that answers for nothing yet.
    pub fn new(exchange: Exchange) -> Parcel {
        Parcel { exchange, receipts: Held::default(), loans: None }
    }

    /// Keeps the input of `original` from being settled until this has gone on and ended.
    pub fn answer_for(&mut self, original: &Exchange, keeper: Keeper) {
        if let Some(receipt) = &original.work.receipt {
            self.receipts.add(receipt);
        }
        if let Some(loans) = &original.work.loans {
            loans.pass(keeper, self.loans.get_or_insert_default());
        }
    }

    /// The exchange, ready to run.
    pub fn open(self) -> Exchange {
        let Parcel { mut exchange, receipts, loans } = self;
        (exchange.work.receipt, exchange.work.loans) = (receipts.into_receipt(), loans);
        exchange
    }

    /// The same, with its steps skipped: it only settles what it answers for.
    pub fn discarded(mut self) -> Parcel {
        self.exchange.progress.stopped = true;
        self
    }
}
