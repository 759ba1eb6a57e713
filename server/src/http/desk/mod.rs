//! The support desk: notes, the review queue, sending again, bulk jobs and administration.

mod bulk;
mod case;
mod keys;
mod preview;
mod reviews;
mod send_again;
mod users;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{get, post, put};
use seawall_policy::process::ProcessId;
use utoipa::OpenApi;

use super::processes::no_such_process;
use super::{ApiError, AppState, text};
use crate::engine::Declined;
use crate::ids::process_id;
use crate::store::desk::notes::MAX_NOTES;

#[derive(OpenApi)]
#[openapi(paths(
    case::get,
    case::add_note,
    send_again::send_again,
    reviews::list,
    reviews::take_next,
    reviews::claim,
    reviews::release,
    reviews::verdict,
    preview::preview,
    bulk::list,
    bulk::get,
    bulk::confirm,
    bulk::stop,
    bulk::skips,
    users::list,
    users::add,
    users::disable,
    users::enable,
    users::set_role,
    users::reset_password,
    users::change_password,
    keys::list,
    keys::add,
    keys::revoke,
))]
pub(super) struct Routes;

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/processes/{id}/case", get(case::get))
        .route("/processes/{id}/notes", post(case::add_note))
        .route("/processes/{id}/send-again", post(send_again::send_again))
        .route("/processes/{id}/claim", put(reviews::claim).delete(reviews::release))
        .route("/processes/{id}/verdict", post(reviews::verdict))
        .route("/reviews", get(reviews::list))
        .route("/reviews/next", post(reviews::take_next))
        .route("/bulk", post(preview::preview).get(bulk::list))
        .route("/bulk/{id}", get(bulk::get))
        .route("/bulk/{id}/confirm", post(bulk::confirm))
        .route("/bulk/{id}/stop", post(bulk::stop))
        .route("/bulk/{id}/skips", get(bulk::skips))
        .route("/users", get(users::list).post(users::add))
        .route("/users/{name}/disable", post(users::disable))
        .route("/users/{name}/enable", post(users::enable))
        .route("/users/{name}/role", put(users::set_role))
        .route("/users/{name}/password", put(users::reset_password))
        .route("/session/password", put(users::change_password))
        .route("/keys", get(keys::list).post(keys::add))
        .route("/keys/{name}/revoke", post(keys::revoke))
}

/// Checked, and fit for the audit log.
fn reason(state: &AppState, given: &str) -> Result<String, ApiError> {
    Ok(state.config.blank(&text::reason(given)?))
}

fn conflict(code: &'static str, detail: impl Into<String>) -> ApiError {
    ApiError::new(StatusCode::CONFLICT, code, detail)
}

fn known_flow(state: &AppState, flow: &str) -> Result<(), ApiError> {
    let flows: Vec<&str> = state.config.flows.keys().map(String::as_str).collect();
    match flows.contains(&flow) {
        true => Ok(()),
        false => Err(ApiError::invalid(format!("There is no flow {flow:?}. The flows are: {}.", flows.join(", ")))),
    }
}

fn declined(id: ProcessId, why: Declined) -> ApiError {
    match why {
        Declined::NoSuchProcess => no_such_process(id),
        Declined::Damaged(damage) => damage.into(),
        Declined::TooManyNotes => conflict("not_allowed", format!("It has {MAX_NOTES} notes, which is the limit.")),
        Declined::NotInReview => conflict("not_allowed", "It is not in review, so there is nothing to claim."),
        Declined::Claimed(claim) => conflict("claimed", format!("{} is reviewing it.", claim.by)),
        Declined::NotHeld => conflict("not_allowed", "You no longer have it, so there is no claim to renew."),
        Declined::AlreadySentAgain(earlier) => conflict(
            "not_allowed",
            format!(
                "{} has sent it again already, as {}. If that did not arrive either, send that one again.",
                earlier.actor,
                process_id(earlier.again)
            ),
        ),
        Declined::QueueFull => {
            let detail = "The flow's queue is full, and nothing was sent. Try again shortly.";
            ApiError::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", detail).retry_after(1)
        }
    }
}
