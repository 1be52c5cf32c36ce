//! An exchange's position in the routes, and the flags that decide whether its routing goes on.

/// The transactions that a `rollback` step undoes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Undo {
    All,
    Innermost,
    /// A copy whose result was not kept asked for it. The routing goes on, and the commit fails.
    Unexpected,
}

/// Where the engine has got to with an exchange. The private flags are the ones that Camel keeps
/// on an exchange, and they change only through the methods below.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The route that the exchange is in, as an index into [`Context::routes`](super::Context::routes).
    pub route: u32,
    /// The index of the route whose consumer created the exchange.
    pub first_route: u32,
    /// How many `direct` calls deep the exchange is.
    pub depth: u32,
    /// Camel's `routeStop`.
    stopped: bool,
    /// Camel's `errorHandlerHandled`: what an error handler decided.
    handled: Option<bool>,
    /// Camel's `failureHandled`: once it is set, no other error handler runs.
    failure_handled: bool,
    /// Camel's `redeliveryExhausted`.
    exhausted: bool,
    /// Camel's `tryRouteBlock`.
    in_try: bool,
    /// The latest failure needs no further log line.
    reported: bool,
    /// What a `rollback` step has asked for.
    undo: Option<Undo>,
    /// What earlier failures have left behind in Camel, as the two bits below.
    left_behind: u8,
}

/// A `doCatch` has taken a failure from a called route's error handler. Camel handles no more.
const CAUGHT_FROM_HANDLER: u8 = 1;
/// A clause has put the original message back, which in Camel is no copy.
const ORIGINAL_IN_USE: u8 = 2;

// One byte more would make each exchange a word larger.
const _: () = assert!(size_of::<Progress>() <= 20);

/// Routing.
impl Progress {
    /// This position in the routes, with every flag cleared.
    pub fn unmarked(self) -> Progress {
        let Progress { route, first_route, depth, .. } = self;
        Progress { route, first_route, depth, ..Progress::default() }
    }

    /// Ends the routing without a failure, as a `stop` step does.
    #[inline]
    pub fn stop(&mut self) {
        self.stopped = true;
    }

    /// Whether the routing has been [stopped](Progress::stop).
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Takes the flags of a copy whose result replaces the exchange's, and keeps its own position.
    pub(super) fn take_result(&mut self, copy: Progress) {
        let Progress { route, first_route, depth, in_try, .. } = *self;
        *self = Progress { route, first_route, depth, in_try, ..copy };
    }
}

/// Error handlers.
impl Progress {
    /// Notes that a step has just failed, which nothing has logged yet.
    #[inline]
    pub fn note_failure(&mut self) {
        self.reported = false;
    }

    /// Notes that the latest failure needs no further log line.
    pub fn mark_reported(&mut self) {
        self.reported = true;
    }

    /// Notes that the exchange has taken over the failure of `copy`, so that it is logged once.
    pub fn inherit_failure(&mut self, copy: &Progress) {
        self.reported = copy.reported;
    }

    /// Whether an error handler has seen the latest failure, and logged it if its policy says so.
    #[inline]
    pub fn is_reported(&self) -> bool {
        self.reported
    }

    /// Whether a failure may still go to an error handler.
    #[inline]
    pub fn may_recover(&self) -> bool {
        !self.failure_handled && !self.exhausted
    }

    /// Keeps the failure from the error handlers, because its redeliveries have been tried.
    pub fn exhaust_redeliveries(&mut self) {
        self.exhausted = true;
    }

    /// Reverses [`Progress::exhaust_redeliveries`].
    #[inline]
    pub fn allow_redeliveries(&mut self) {
        self.exhausted = false;
    }

    /// Notes that the steps of an `onException` failed, so the failure cannot count as handled.
    pub fn fail_handler(&mut self) {
        self.handled = Some(false);
    }

    /// Drops a decision made inside a dead letter endpoint, since the channel decides for itself.
    pub fn clear_decision(&mut self) {
        self.handled = None;
    }

    /// Ends an error handler's work with its decision: handled, not handled, or `None` to continue.
    pub fn finish_handler(&mut self, handled: Option<bool>) {
        self.handled = handled;
        self.failure_handled = handled.is_some();
        self.reported = true;
    }

    /// What an error handler has decided: handled, not handled, or nothing so far.
    pub fn decision(&self) -> Option<bool> {
        self.handled
    }

    /// Whether an error handler has handled a failure, which ends the routing.
    #[inline]
    pub fn is_handled(&self) -> bool {
        self.handled == Some(true)
    }

    /// Whether an error handler has ended the routing, with the failure handled or not.
    pub fn is_ended_by_handler(&self) -> bool {
        self.failure_handled
    }

    /// Lets the error handlers take a new failure, whatever they made of an earlier one.
    pub fn reset_error_handling(&mut self) {
        self.failure_handled = false;
        self.handled = None;
        self.exhausted = false;
    }
}

/// `doTry` and `circuitBreaker`.
impl Progress {
    /// Enters a block in which the parts of a `split` have no error handler. Returns the state
    /// from before, which `doCatch` and `doFinally` start from.
    pub fn enter_try(&mut self) -> Progress {
        let before_try = *self;
        self.in_try = true;
        before_try
    }

    /// Leaves the block. As in Camel, this also ends the effect of a `doTry` around it.
    pub fn leave_try(&mut self) {
        self.in_try = false;
    }

    /// Whether the exchange is inside a `doTry` or a `circuitBreaker`.
    pub fn is_in_try(&self) -> bool {
        self.in_try
    }

    /// Enters a `doCatch`, and returns the state to pass to [`Progress::leave_catch`].
    ///
    /// Camel keeps the flags of a called route's error handler here, which turns off all error
    /// handling for the rest of the exchange. They are cleared instead.
    pub fn enter_catch(&mut self, before_try: Progress) -> Progress {
        let caught = if self.failure_handled { CAUGHT_FROM_HANDLER } else { 0 };
        let left_behind = self.left_behind | caught;
        std::mem::replace(
            self,
            Progress { in_try: true, exhausted: false, left_behind, ..before_try },
        )
    }

    /// Leaves a `doCatch`, which cannot take back a `rollback`. After a rollback of all
    /// transactions the routing stops, unless the rollback's exception is thrown again.
    pub fn leave_catch(&mut self, before_catch: Progress, rethrows: bool) {
        self.exhausted = false;
        self.undo = before_catch.undo.or(self.undo);
        if before_catch.is_rollback_only() {
            self.stopped = !rethrows;
        }
    }

    /// Enters a `doFinally` as if nothing had failed, and returns the state to pass to
    /// [`Progress::leave_finally`].
    pub fn enter_finally(&mut self, before_try: Progress) -> Progress {
        std::mem::replace(self, Progress { in_try: true, ..before_try })
    }

    /// Leaves a `doFinally`, and puts back the flags of an earlier failure or `rollback`.
    pub fn leave_finally(&mut self, before_finally: Progress, had_failed: bool) {
        self.left_behind |= before_finally.left_behind;
        if had_failed || before_finally.is_handled() {
            *self = Progress { stopped: self.stopped, ..before_finally };
        }
        if before_finally.needs_rollback() {
            self.undo = before_finally.undo;
            self.stopped |= before_finally.stopped;
        }
    }
}

/// Transactions.
impl Progress {
    /// Asks for transactions to be rolled back.
    pub fn request_rollback(&mut self, undo: Undo) {
        self.undo = Some(undo);
    }

    /// Whether any rollback has been asked for.
    #[inline]
    pub fn needs_rollback(&self) -> bool {
        self.undo.is_some()
    }

    /// Whether all transactions are to be rolled back, which is Camel's `rollbackOnly`.
    pub fn is_rollback_only(&self) -> bool {
        self.undo == Some(Undo::All)
    }

    /// Clears `rollbackOnly`, as an error handler that handles the failure does.
    pub fn clear_rollback_only(&mut self) {
        self.undo.take_if(|undo| *undo == Undo::All);
    }

    /// Leaves a transaction, and returns the rollback that concerned only that one. The routing
    /// goes on after a rollback of the innermost transaction.
    pub fn leave_transaction(&mut self) -> Option<Undo> {
        let undo = self.undo.take_if(|undo| *undo != Undo::All);
        if undo == Some(Undo::Innermost) {
            self.stopped = false;
        }
        undo
    }
}

/// What an earlier failure has left behind in Camel, and not here.
impl Progress {
    /// Whether a `doCatch` has taken a failure that a called route's error handler had seen.
    pub fn has_caught_from_handler(&self) -> bool {
        self.left_behind & CAUGHT_FROM_HANDLER != 0
    }

    /// Notes that the steps from here on run on the original message.
    pub fn note_original_in_use(&mut self) {
        self.left_behind |= ORIGINAL_IN_USE;
    }

    /// Whether that has been [noted](Progress::note_original_in_use).
    pub fn is_original_in_use(&self) -> bool {
        self.left_behind & ORIGINAL_IN_USE != 0
    }
}
