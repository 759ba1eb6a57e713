use crate::process::{KeyHold, Process};
use crate::settings::FlowSettings;
use crate::upload::Upload;
use crate::{Ms, ProcessId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Submission {
    pub flow: String,
    pub reference: Option<String>,
    pub order_key: Option<String>,
    pub upload: Option<Upload>,
    pub traceparent: Option<String>,
    pub tracestate: Option<String>,
}

/// With an order key it starts blocked, until the batch has seen who holds the key.
pub fn accept(id: ProcessId, flow: &FlowSettings, submission: Submission, now: Ms, clock_steps: Ms) -> Process {
    Process {
        id,
        version: 1,
        key_hold: if submission.order_key.is_some() { KeyHold::Blocked } else { KeyHold::None },
        flow: submission.flow,
        reference: submission.reference,
        order_key: submission.order_key,
        upload: submission.upload,
        traceparent: submission.traceparent,
        tracestate: submission.tracestate,
        created_at: now,
        deadline_at: now + flow.deadline,
        wake_at: Some(now + flow.deadline.min(flow.stuck_after).min(flow.sla.within)),
        clock_steps,
        ..Process::default()
    }
}
