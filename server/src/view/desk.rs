//! The desk's things in the API's shapes and in plain words.

use seawall_api::desk::{Bulk, BulkState, SendAgainOffer};
use seawall_api::{State, Time};
use seawall_policy::process::Process;
use seawall_policy::settings::FlowSettings;

use super::counted;
use crate::ids::{parse_process_id, process_id};
use crate::store::desk::bulk::{Job, JobId};

/// Spelled like a process's id, with `b` for `p`.
pub fn bulk_id(id: JobId) -> String {
    process_id(id).replacen('p', "b", 1)
}

pub fn parse_bulk_id(text: &str) -> Option<JobId> {
    parse_process_id(&["p", text.strip_prefix('b')?].concat())
}

pub fn bulk(job: Job) -> Bulk {
    Bulk {
        id: bulk_id(job.id),
        action: job.action,
        state: job.state,
        count: job.count,
        would_skip: job.would_skip,
        claimed: job.claimed,
        needs_force: job.needs_force,
        finished: matches!(job.state, BulkState::Completed | BulkState::Stopped),
        done: job.done,
        skipped: job.skipped,
        created_at: Time(job.created_at),
        expires_at: job.expires_at().map(Time),
        confirmed_by: job.confirmed.as_ref().map(|confirmed| confirmed.actor.clone()),
        forced: job.confirmed.as_ref().is_some_and(|confirmed| confirmed.force),
        reason: job.confirmed.map(|confirmed| confirmed.reason),
        would_skip_reasons: job.would_skip_reasons.commonest_first(),
        skip_reasons: job.skip_reasons.commonest_first(),
        query: job.query,
        stopped_by: job.stopped_by,
    }
}

/// Why a job skips an item.
pub const GONE: &str = "It no longer exists.";

pub fn under_review(reviewer: &str) -> String {
    format!("{reviewer} has taken it for review.")
}

/// For the audit log. The filter is left out, since it may name a customer.
pub fn bulk_standing(job: &Job) -> String {
    let all = counted(job.count, "process", "processes");
    match job.state {
        BulkState::Preview => "preview".to_owned(),
        BulkState::Running => format!("{} {all}", job.action.as_str()),
        BulkState::Completed | BulkState::Stopped => format!("{} done and {} skipped of {all}", job.done, job.skipped),
    }
}

pub fn send_again_offer(process: &Process, flow: &FlowSettings) -> SendAgainOffer {
    let mut consequence = "Starts a new process with the same input. A vendor does the work again, \
                           so the customer may be contacted or charged again. This process stays as it is."
        .to_owned();
    let vendor = process.vendor().unwrap_or("The vendor");
    if let Some(verdict) = &process.label {
        consequence += &format!(" It already has the verdict “{verdict}”.");
    } else if process.state == State::Succeeded {
        consequence += " It has succeeded once already.";
    } else if process.may_be_done() {
        consequence.extend([" ", vendor, " may have done it already."]);
    }
    SendAgainOffer { consequence, needs_force: !flow.safe_to_repeat }
}
