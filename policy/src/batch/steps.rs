//! Starts the step that follows a success, in the batch of that success. So it starts exactly once.

use seawall_api::Cause;

use super::Batch;
use super::host::HasBatch;
use crate::ProcessId;
use crate::lifecycle::Submission;
use crate::step::{Follows, Hindrance};

/// Returns whether any process had succeeded whose flow has `next`.
pub async fn start_steps<'a, H: HasBatch<'a>>(host: &mut H) -> Result<bool, H::Error> {
    let succeeded = std::mem::take(&mut host.batch().effects.succeeded);
    if succeeded.is_empty() {
        return Ok(false);
    }
    host.follow_up(succeeded).await.map(|()| true)
}

impl Batch<'_> {
    /// `previous` must be loaded. A full queue does not refuse a step, since nobody could submit it again.
    pub fn accept_step(
        &mut self,
        previous: ProcessId,
        flow: &str,
        input_bytes: usize,
        hindrance: Option<Hindrance>,
    ) -> ProcessId {
        let before = &self.processes[&previous].process;
        let (is_hindered, case) = (hindrance.is_some(), before.case());
        let submission = Submission {
            flow: flow.to_owned(),
            input_bytes,
            reference: before.reference.clone(),
            upload: before.upload,
            traceparent: before.traceparent.clone(),
            tracestate: before.tracestate.clone(),
            ..Submission::default()
        };
        let id = self.add(submission, Some(Box::new(Follows { case, previous, hindrance })));
        self.step(previous, |step| step.lead_to(id, flow));
        if is_hindered {
            self.step(id, |step| step.review(Cause::NotStarted));
        }
        id
    }
}
