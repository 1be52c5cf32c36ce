//! Records what a check with `sameAsAnswer` finds. The grader compares it with the answer's, so
//! nothing of the answer enters a submission's process.

use serde_json::Value as Json;

use super::Stage;
use super::caller::Reply;
use super::play::Mismatch;
use crate::suite::{Action, Step, Subject};
use crate::translated;
use crate::verdict::Observation;

impl Stage {
    /// Call it once the step has passed.
    pub(super) async fn observe(&self, step: &Step, reply: Option<&Reply>) -> Result<(), Mismatch> {
        let (Some(compared), Action::Check(check)) = (&step.compared, &step.action) else {
            return Ok(());
        };
        let found: Json = match (&check.subject, reply) {
            (Subject::Reply, Some(reply)) => reply.clone().await,
            (subject, _) => {
                let found = self.look(subject).await;
                let language = self.submission.suite.language;
                let expected =
                    translated!(language, "what the answer gives", "lo que da la solución");
                found.map_err(|why| Mismatch::new(expected, why))?.into()
            }
        };
        let value = compared.select(&found);
        let failure =
            self.failure(step, Mismatch { found: Some(Box::new(found)), ..Mismatch::new("", "") });
        self.journal.record.lock().observations.push(Observation { value, failure });
        Ok(())
    }
}
