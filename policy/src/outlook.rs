//! What becomes of a process if nothing more is heard. The lifecycle acts on it, and a process's page tells of it.

use seawall_api::Cause;

use crate::Ms;
use crate::call::Doubt;
use crate::process::Process;
use crate::settings::{Fallback, FlowSettings};

/// What follows when a vendor does not answer in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterSilence {
    NextVendor,
    KeepWaiting,
    Fail,
    Review,
}

/// The cause with which a process goes to review when Seawall gives up on it for `cause`. None if it fails.
pub fn review_cause(process: &Process, flow: &FlowSettings, fallback: Fallback, cause: Cause) -> Option<Cause> {
    let risks_duplicate = process.risks_duplicate(flow);
    let mut in_doubt = process.calls.iter().filter(|call| call.may_be_done() && call.accepted_at.is_none());
    match in_doubt.any(|call| risks_duplicate || call.doubt == Doubt::LooksAccepted) {
        true => Some(Cause::UnknownOutcome),
        false => (risks_duplicate || fallback == Fallback::Review).then_some(cause),
    }
}

/// `at` is when Seawall stops waiting.
pub fn after_silence(process: &Process, flow: &FlowSettings, vendor: &str, at: Ms) -> AfterSilence {
    let may_move_on =
        flow.safe_to_repeat && process.has_vendor_besides(flow, vendor) && !process.is_expired_at(flow, at);
    match at >= process.deadline_at {
        true if review_cause(process, flow, flow.on_deadline, Cause::Deadline).is_some() => AfterSilence::Review,
        true => AfterSilence::Fail,
        false if may_move_on => AfterSilence::NextVendor,
        false => AfterSilence::KeepWaiting,
    }
}
