//! A process begins when it is accepted, or at the time for which it is scheduled.

use super::Step;
use crate::memory::Sizes;
use crate::process::{KeyHold, Process};
use crate::settings::Settings;
use crate::shared::Shared;
use crate::upload::Upload;
use crate::{Ms, ProcessId, split};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Submission {
    pub flow: String,
    pub reference: Option<String>,
    pub order_key: Option<String>,
    pub not_before: Option<Ms>,
    pub expires_at: Option<Ms>,
    pub upload: Option<Upload>,
    pub input_bytes: usize,
    pub traceparent: Option<String>,
    pub tracestate: Option<String>,
}

/// With an order key it starts blocked, until the batch has seen who holds the key.
pub(crate) fn accept(
    id: ProcessId,
    submission: Submission,
    settings: &Settings,
    shared: &mut Shared,
    now: Ms,
) -> Process {
    let mut process = Process {
        id,
        version: 1,
        key_hold: if submission.order_key.is_some() { KeyHold::Blocked } else { KeyHold::None },
        flow: submission.flow,
        reference: submission.reference,
        order_key: submission.order_key,
        upload: submission.upload,
        sizes: Sizes::of_input(submission.input_bytes),
        traceparent: submission.traceparent,
        tracestate: submission.tracestate,
        created_at: now,
        not_before: submission.not_before,
        is_scheduled: submission.not_before.is_some_and(|at| at > now),
        expires_at: submission.expires_at,
        clock_steps: shared.global.clock_steps,
        ..Process::default()
    };
    if process.is_scheduled {
        process.deadline_at = process.begins_at() + settings.flow(&process.flow).deadline;
    } else {
        begin(&mut process, settings, shared, now);
    }
    process
}

fn begin(process: &mut Process, settings: &Settings, shared: &mut Shared, now: Ms) {
    let (flow, begins_at) = (settings.flow(&process.flow), process.begins_at());
    process.is_scheduled = false;
    process.deadline_at = begins_at + flow.deadline;
    process.wake_at = Some(process.send_by(flow).min(begins_at + flow.stuck_after.min(flow.sla.within)));
    process.expiry_timer = process.expiry(flow);
    process.share = split::draw(shared.split(settings, &process.flow), process).map(str::to_owned);
    process.downtime_before = shared.downtime(&process.flow, now);
    shared.global.tallies.flow(&process.flow, begins_at).arrived += 1;
    // Even after the clock has stepped back, later work must not take a place ahead of it.
    shared.global.last_id = shared.global.last_id.max(process.rank().place);
}

impl Step<'_> {
    pub(super) fn begin_if_due(&mut self) {
        if self.process.scheduled_for().is_some_and(|at| at <= self.now) {
            begin(self.process, self.settings, self.shared, self.now);
        }
    }
}
