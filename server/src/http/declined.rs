//! What a caller is told when the engine did not do what was asked.

use axum::http::StatusCode;
use seawall_api::desk::BulkState;
use seawall_api::spoken_duration;
use seawall_policy::bulk::{KEEP_FINISHED, KEEP_PREVIEW};
use seawall_policy::lifecycle::Refusal;
use seawall_policy::overrides::Conflict;
use seawall_policy::send_again::{Obstacle, SentAgain};

use super::ApiError;
use crate::engine::Declined;
use crate::ids::process_id;
use crate::store::desk::notes::MAX_NOTES;
use crate::view;

impl From<Declined> for ApiError {
    fn from(why: Declined) -> Self {
        let conflict = |code, detail: &str| Self::new(StatusCode::CONFLICT, code, detail);
        match why {
            Declined::Unavailable => Self::database_down(),
            Declined::Database(error) => error.into(),
            Declined::Damaged(damage) => damage.into(),
            Declined::Access(error) => error.into(),
            Declined::NoSuchProcess(id) => super::processes::no_such_process(id),
            Declined::Refused(action, refusal) => match (view::refusal(action, &refusal), refusal) {
                (detail, Refusal::Stale { .. }) => conflict("stale_version", &detail),
                (detail, Refusal::NeedsForce { .. }) => conflict("needs_force", &detail),
                (detail, Refusal::NotItsVendor { .. }) => Self::invalid(detail),
                (detail, _) => Self::not_allowed(detail),
            },
            Declined::NeedsPerson => {
                Self::not_allowed("It is in review, so a person decides it. An app key cannot cancel it.")
            }
            Declined::NeedsPersonsForce => conflict(
                "needs_force",
                "A vendor may have done this already, and the flow is not safe to repeat. Only an operator can cancel it.",
            ),
            Declined::Conflict(Conflict::Stale(first)) => {
                conflict("stale_version", &format!("It has changed since you looked: {}.", view::revision(&first)))
            }
            Declined::Conflict(Conflict::AlreadySo(since)) => {
                Self::not_allowed(format!("It is so already: {}.", view::revision(&since)))
            }
            Declined::Conflict(Conflict::UntilHasPassed) => {
                Self::invalid("It would last until a time that has passed. Choose a later one.")
            }
            Declined::TooManyNotes => Self::not_allowed(format!("It has {MAX_NOTES} notes, which is the limit.")),
            Declined::NotInReview => Self::not_allowed("It is not in review, so there is nothing to claim."),
            Declined::Claimed { by } => conflict("claimed", &format!("{by} is reviewing it.")),
            Declined::NotHeld => Self::not_allowed("You no longer have it, so there is no claim to renew."),
            Declined::NotSentAgain(obstacle) => match obstacle {
                Obstacle::Barred(why) => Self::not_allowed(view::barred(why)),
                Obstacle::Stale => Declined::Stale.into(),
                Obstacle::NeedsForce => conflict(
                    "needs_force",
                    "The flow, or a step that can follow it, is not safe to repeat. Check that the work was not done, then force it.",
                ),
                Obstacle::AlreadySent(SentAgain { actor, again, .. }) => Self::not_allowed(format!(
                    "{actor} has sent it again already, as {}. If that did not arrive either, send that one again.",
                    process_id(again)
                )),
            },
            Declined::NotErased(unfinished) => Self::not_allowed(view::unfinished(unfinished)),
            Declined::Stale => conflict("stale_version", "It has changed since you looked."),
            Declined::Erased => Self::not_allowed("It has been erased, so it takes no more notes."),
            Declined::UploadExpired => {
                let detail = "The upload was held up for too long, and nothing was stored. Send it again.";
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "upload_expired", detail).retry_after(1)
            }
            Declined::NoSpotCheck => Self::not_allowed("It has no open spot check."),
            Declined::CheckedAlready { by } => Self::not_allowed(format!("{by} has answered its spot check already.")),
            Declined::QueueFull => {
                let detail = "The flow's queue is full, and nothing was sent. Try again shortly.";
                Self::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", detail).retry_after(1)
            }
            Declined::NoResult => {
                Self::not_allowed("No vendor's answer has finished this process, so it has no result to mark.")
            }
            Declined::MarkedAlready { by } => {
                Self::not_allowed(format!("{by} has marked this result as wrong already."))
            }
            Declined::NotMarked => Self::not_allowed("This result is not marked as wrong."),
            Declined::NoSuchJob => Self::not_found(format!(
                "There is no such bulk job. A preview is kept for {}, and a finished job for {}.",
                spoken_duration(KEEP_PREVIEW),
                spoken_duration(KEEP_FINISHED)
            )),
            Declined::ConfirmedAlready { by } => {
                Self::not_allowed(format!("{by} has confirmed it already, and a job runs once."))
            }
            Declined::NotRunning { stopped_by: Some(first), .. } => {
                Self::not_allowed(format!("{first} stopped it first."))
            }
            Declined::NotRunning { state: BulkState::Preview, .. } => {
                Self::not_allowed("It was never confirmed, so it is not running.")
            }
            Declined::NotRunning { .. } => Self::not_allowed("It has finished already."),
        }
    }
}
