//! The desk's things in the API's shapes and in plain words.

use seawall_api::desk::{Bulk, BulkAction, BulkState, EraseOffer, SendAgainOffer, SkipCount};
use seawall_api::{State, Time};
use seawall_policy::bulk::{self, Job, Skip, SkipCounts};
use seawall_policy::erasure::Unfinished;
use seawall_policy::process::Process;
use seawall_policy::send_again::{self, Barred};
use seawall_policy::settings::Settings;

use super::{plural, refusal, set_aside};
use crate::ids::bulk_id;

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
        would_skip_reasons: commonest_first(job.action, job.would_skip_reasons),
        skip_reasons: commonest_first(job.action, job.skip_reasons),
        query: job.query,
        stopped_by: job.stopped_by,
    }
}

fn commonest_first(action: BulkAction, mut counts: SkipCounts) -> Vec<SkipCount> {
    counts.sort_by_cached_key(|(why, count)| (std::cmp::Reverse(*count), skip(action, why)));
    counts.iter().map(|(why, count)| SkipCount { reason: skip(action, why), count: *count }).collect()
}

pub fn skip(action: BulkAction, skip: &Skip) -> String {
    match skip {
        Skip::Gone => "It no longer exists.".to_owned(),
        Skip::Damaged { name, why } => set_aside(name, why),
        Skip::Refused(why) => bulk::request(action).map(|request| refusal(request.action(), why)).unwrap_or_default(),
        Skip::DecidedSince { by } => format!("{by} acted on it after the preview."),
        Skip::UnderReview { by } => format!("{by} has taken it for review."),
        Skip::Flagged => "Its result is flagged, and waits for a person to check it.".to_owned(),
        Skip::Unjudged => "It is a step that waits for a person to say whether it is wanted.".to_owned(),
        Skip::Unfinished(why) => unfinished(*why).to_owned(),
        Skip::Barred(why) => barred(*why).to_owned(),
        Skip::SentAgainAlready => "It has been sent again already.".to_owned(),
        Skip::DoesNotFit => "Today's config has no such flow, or its vendors cannot take the input.".to_owned(),
        Skip::NeedsForce { .. } if action == BulkAction::SendAgain => {
            "It needs force: its flow, or a step that can follow it, is not safe to repeat.".to_owned()
        }
        Skip::NeedsForce { vendor, since_preview } => {
            let since = if *since_preview { " That was not so at the preview." } else { "" };
            let vendor = vendor.as_deref().unwrap_or("A vendor");
            format!("It needs force: {vendor} may have done it, and it is not safe to repeat.{since}")
        }
    }
}

pub fn barred(why: Barred) -> &'static str {
    match why {
        Barred::NotFinished => "It has not finished, so it cannot be sent again. Retry or cancel it.",
        Barred::Erased => "Its input has been erased, so it cannot be sent again.",
        Barred::NoInput => "No input could be made for this step. Send the step before it again.",
        Barred::Expired => "It has expired, so it cannot be sent again.",
    }
}

pub fn unfinished(why: Unfinished) -> &'static str {
    match why {
        Unfinished::Itself => "It has not finished, so it cannot be erased. Settle or cancel it first.",
        Unfinished::Relative => {
            "Another step of its case, or a copy that was sent again, has not finished. Settle or cancel that first."
        }
    }
}

/// `relatives` are the steps of its case and of its copies, itself included.
pub fn erase_offer(process: &Process, relatives: &[Process]) -> EraseOffer {
    let mut consequence = "Deletes its input, result, files, notes and all that vendors said, for good. \
                           Its state, its reference and the audit log stay. It cannot be sent again or republished afterwards."
        .to_owned();
    let others = relatives.iter().filter(|other| other.id != process.id).count() as u64;
    if others > 0 {
        consequence += &plural!(
            others,
            " The same goes for 1 other step or copy.",
            " The same goes for {} other steps and copies."
        );
    }
    if relatives.iter().any(|each| !each.untold().is_empty()) {
        consequence += " Your application has not been told the outcome yet, and then never will be.";
    }
    EraseOffer { consequence }
}

pub fn send_again_offer(process: &Process, settings: &Settings) -> SendAgainOffer {
    let mut consequence = "Starts a new process with the same input. A vendor does the work again, \
                           so the customer may be contacted or charged again. This process stays as it is."
        .to_owned();
    let vendor = process.vendor().unwrap_or("The vendor");
    if let Some(verdict) = &process.label {
        consequence += &format!(" It already has the verdict “{verdict}”.");
    } else if process.state == State::Succeeded {
        consequence += " It has succeeded once already.";
    } else if process.was_done() {
        consequence += " A vendor has done it once already.";
    } else if process.may_be_done() {
        consequence += &format!(" {vendor} may have done it already.");
    }
    if !settings.flow(&process.flow).next.is_empty() {
        consequence += " Its success may start the later steps again too.";
    }
    SendAgainOffer { consequence, needs_force: send_again::needs_force(process, settings) }
}
