//! What follows a fault: a service that has crashed starts again, and all get time to recover.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::Stage;
use crate::search::Operation;
use crate::suite::Case;
use crate::translated;
use crate::verdict::Kind;

/// How long a service that has crashed is away.
const DOWNTIME: Duration = Duration::from_secs(1);
/// After a fault, how long a reply or the work in flight is waited for.
pub(super) const PATIENCE: Duration = Duration::from_mins(10);

impl Stage {
    /// Starts each service that crashes again, as a supervisor would.
    pub(super) async fn restart_after_crashes(&self) -> ! {
        let Some(injector) = &self.injector else { std::future::pending().await };
        let suite = &self.submission.suite;
        loop {
            let (index, _hold) = injector.next_crash().await;
            if !self.take_down_after_crash(index).await {
                continue;
            }
            sleep(DOWNTIME).await;
            let what = match self.start_after_crash(index).await {
                Ok(false) => continue,
                Ok(true) => translated!(suite.language, "starts again", "arranca de nuevo"),
                Err(fault) => {
                    let cause = fault.brief();
                    translated!(suite.language, "does not start: {cause}", "no arranca: {cause}")
                }
            };
            self.journal.note(self.clock.elapsed(), &suite.services[index].0, Kind::Send, &what);
        }
    }

    /// Whether a fault has happened that the services have had no time to recover from.
    pub(super) fn is_unsettled(&self) -> bool {
        self.injector.as_ref().is_some_and(|injector| injector.is_unsettled())
    }

    /// Gives them that time. It shows both what they put right, and what they do twice.
    pub(super) async fn settle(&self, case: &Case) {
        let (Some(injector), Some(plan)) = (&self.injector, &case.faults) else { return };
        while injector.is_unsettled() {
            injector.set_settling(true);
            timeout(PATIENCE, self.idle(None)).await.ok();
            sleep(plan.settle).await;
            timeout(PATIENCE, self.idle(None)).await.ok();
            injector.set_settling(false);
        }
    }

    /// Gives each service its last point, for a crash when all seems done.
    pub(super) fn reach_end(&self) {
        for service in self.services.iter() {
            if let Some(process) = service.lock().running_process() {
                process.fault_at(process.host(), Operation::End, "");
            }
        }
    }
}
