//! How long one evaluation may take, in any language.
//!
//! An evaluator that can loop runs [`within`] a limit, and calls [`step`] in its loops. Once the
//! time is up, `step` unwinds to `within`: that is the only way out of the libraries that run jq
//! and XPath. An evaluation never changes thread, so its budget is the thread's.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use arriero_core::difference;
use arriero_core::fault;
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;

/// The clock is read once in so many steps, so a short evaluation never reads it.
const STEPS_PER_CHECK: u32 = 64;
/// What a step counts for on virtual time.
const VIRTUAL_STEP: Duration = Duration::from_nanos(100);
/// An evaluation that has taken this much is long.
const LONG: Duration = Duration::from_millis(5);

static ON_LONG: OnceLock<fn()> = OnceLock::new();

thread_local! {
    static BUDGET: Cell<Option<Budget>> = const { Cell::new(None) };
    static UNCHECKED_STEPS: Cell<u32> = const { Cell::new(0) };
    static IS_VIRTUAL: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, Copy)]
struct Budget {
    /// In milliseconds.
    limit: Limit,
    first_check: Option<Instant>,
    spent: Duration,
}

/// What [`step`] unwinds with.
struct Exhausted(Limit);

/// Makes this thread count steps in place of time, so that whether an expression passes its limit
/// does not depend on the machine.
pub fn use_virtual_time() {
    IS_VIRTUAL.set(true);
}

/// Has `hook` called once in each evaluation that turns out to be long, on its thread.
pub fn on_long_evaluation(hook: fn()) {
    ON_LONG.get_or_init(|| hook);
}

/// Runs `evaluate`, and fails it after `limit` milliseconds. An evaluation inside another shares
/// the budget of the outer one.
pub fn within<T>(limit: Limit, evaluate: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    let is_outermost = BUDGET.get().is_none();
    if is_outermost {
        BUDGET.set(Some(Budget { limit, first_check: None, spent: Duration::ZERO }));
        UNCHECKED_STEPS.set(0);
    }
    let outcome = catch_unwind(AssertUnwindSafe(evaluate));
    if is_outermost {
        BUDGET.set(None);
    }
    outcome.unwrap_or_else(|payload| match payload.downcast_ref() {
        Some(Exhausted(limit)) => {
            difference::ENDLESS_EXPRESSION.announce();
            Err(fault!("java.lang.IllegalStateException", "The expression runs for over {limit}"))
        }
        None => resume_unwind(payload),
    })
}

/// Counts a small piece of work. Outside [`within`], nothing comes of it.
#[inline]
pub fn step() {
    let steps = UNCHECKED_STEPS.get() + 1;
    UNCHECKED_STEPS.set(steps % STEPS_PER_CHECK);
    if steps == STEPS_PER_CHECK {
        check();
    }
}

#[cold]
#[expect(clippy::disallowed_methods, reason = "virtual time stands still during an evaluation")]
fn check() {
    let Some(mut budget) = BUDGET.get() else { return };
    let was_long = budget.spent >= LONG;
    if IS_VIRTUAL.get() {
        budget.spent += VIRTUAL_STEP * STEPS_PER_CHECK;
    } else {
        let now = Instant::now();
        budget.spent = now - *budget.first_check.get_or_insert(now);
    }
    BUDGET.set(Some(budget));
    if !was_long
        && budget.spent >= LONG
        && let Some(hook) = ON_LONG.get()
    {
        hook();
    }
    if budget.spent > Duration::from_millis(budget.limit.most as u64) {
        resume_unwind(Box::new(Exhausted(budget.limit)));
    }
}

#[cfg(test)]
mod tests {
    use arriero_syntax::limits::Limits;

    use super::*;

    const ONE_MILLISECOND: Limit = Limit { most: 1, ..Limits::DEFAULT.expression_time };

    fn take_steps(count: usize) -> Result<(), Fault> {
        within(ONE_MILLISECOND, || {
            for _ in 0..count {
                step();
            }
            Ok(())
        })
    }

    #[test]
    fn virtual_time_allows_the_same_number_of_steps_each_time() {
        use_virtual_time();
        for _ in 0..3 {
            assert!(take_steps(10_047).is_ok());
            assert!(take_steps(10_048).is_err());
        }
    }

    #[test]
    fn inner_evaluations_share_the_budget_of_the_outer_one() {
        use_virtual_time();
        let outer = within(ONE_MILLISECOND, || (0..3).try_for_each(|_| take_steps(5000)));
        assert!(outer.is_err());
    }
}
