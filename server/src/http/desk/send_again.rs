use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use seawall_api::{Intervene, Process};
use seawall_policy::lifecycle::Submission;

use super::{conflict, declined, reason};
use crate::engine::Repeat;
use crate::http::processes::{id_in_path, no_such_process, read_as};
use crate::http::submit::new_work;
use crate::http::{ApiError, AppState, Keyed, Operator};
use crate::store::damage::examine;
use crate::store::{payloads, processes};

/// Start a new, linked process with a finished one's input
#[utoipa::path(post, path = "/processes/{id}/send-again", tag = "desk", params(("id" = String, Path)), request_body = Intervene,
    responses(
        (status = 202, description = "The new process", body = Process),
        (status = 200, description = "The process that the same request has made already", body = Process)))]
pub async fn send_again(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Intervene>,
) -> Result<(StatusCode, Json<Process>), ApiError> {
    let (id, reason) = (id_in_path(&id)?, reason(&state, &body.reason)?);
    let mut tx = state.db.read().await?;
    let found = processes::get(&mut tx, id).await?.zip(payloads::inputs(&mut tx, [id]).await?.remove(&id));
    examine::explain(&mut tx, id).await?;
    let is_repeat = receipt.done_at(&mut tx).await?.is_some();
    drop(tx);
    // A final state never changes, so these checks still hold when the batch runs.
    let (process, input) = found.ok_or_else(|| no_such_process(id))?;
    if process.is_open() {
        return Err(conflict("not_allowed", "It has not finished, so it cannot be sent again. Retry or cancel it."));
    }
    if !is_repeat && body.version.is_some_and(|seen| seen != process.version) {
        return Err(conflict("stale_version", "It has changed since you looked."));
    }
    let submission = Submission { flow: process.flow, reference: process.reference, order_key: process.order_key };
    let work = new_work(&state, submission, &input, None)?;
    let forced = !state.config.settings.flow(&work.submission.flow).safe_to_repeat;
    if forced && !body.force {
        let detail = "The flow is not safe to repeat. Check that the work was not done, then force it.";
        return Err(conflict("needs_force", detail));
    }
    let repeat = Repeat { process: id, state: process.state, work, actor: caller.name.to_string(), reason, forced };
    let (again, is_new) = state.engine.send_again(repeat, receipt).await?.map_err(|why| declined(id, why))?;
    Ok((if is_new { StatusCode::ACCEPTED } else { StatusCode::OK }, read_as(&state, &caller, again).await?))
}
