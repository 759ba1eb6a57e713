use seawall_api::State;

use crate::Ms;
use crate::process::{Process, ProcessId, Sla};
use crate::settings::FlowSettings;

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub flow: String,
    pub reference: Option<String>,
    pub order_key: Option<String>,
}

/// With an order key it starts blocked, until the batch has seen who holds the key.
pub fn accept(id: ProcessId, flow: &FlowSettings, submission: Submission, now: Ms, clock_steps: Ms) -> Process {
    let has_key = submission.order_key.is_some();
    Process {
        id,
        flow: submission.flow,
        state: State::Queued,
        version: 1,
        reference: submission.reference,
        order_key: submission.order_key,
        traceparent: None,
        tracestate: None,
        created_at: now,
        deadline_at: now + flow.deadline,
        finished_at: None,
        renewed_at: None,
        retry_at: None,
        wake_at: Some(now + flow.deadline.min(flow.stuck_after).min(flow.sla.within)),
        clock_steps,
        steps_while_open: 0,
        calls: Vec::new(),
        latest: None,
        moved_on: false,
        flight: None,
        flights: 0,
        only: None,
        chosen: false,
        forced: false,
        resend_until: None,
        holds_key: has_key,
        blocked: has_key,
        ended_by: None,
        reason: None,
        label: None,
        stuck: None,
        late_answer: false,
        sla: Sla::Open,
        downtime_before: 0,
        last_action: None,
        earlier_decision: None,
        tried_since: 0,
        decided_by: None,
        publications: Vec::new(),
        published: 0,
        unpublished: false,
        entries: 0,
    }
}
