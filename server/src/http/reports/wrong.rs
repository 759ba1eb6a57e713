//! Marking a vendor's result as wrong.

use axum::Json;
use axum::extract::{Path, State};
use seawall_api::reports::{MarkResult, ResultCheck};
use seawall_policy::sla::answered_by;

use crate::http::processes::{id_in_path, no_such_process};
use crate::http::{ApiError, AppState, Caller, Keyed, Operator, Viewer};
use crate::store::processes;
use crate::store::receipts::Receipt;
use crate::store::reports::wrong;

/// Whether a process's result is marked as wrong
#[utoipa::path(get, path = "/processes/{id}/wrong", operation_id = "read_wrong", tag = "reports", params(("id" = String, Path)),
    responses((status = 200, description = "The mark, if there is one", body = ResultCheck)))]
pub async fn get(
    State(state): State<AppState>,
    _: Viewer,
    Path(id): Path<String>,
) -> Result<Json<ResultCheck>, ApiError> {
    let (id, tx) = (id_in_path(&id)?, &mut state.db.read().await?);
    let process = processes::get(tx, id).await?.ok_or_else(|| no_such_process(id))?;
    Ok(Json(ResultCheck { vendor: answered_by(&process).map(str::to_owned), wrong: wrong::get(tx, id).await? }))
}

/// Count a result as wrong against the vendor that gave it
#[utoipa::path(post, path = "/processes/{id}/wrong", operation_id = "mark_wrong", tag = "interventions",
    params(("id" = String, Path)), request_body = MarkResult,
    responses((status = 200, description = "The mark", body = ResultCheck)))]
pub async fn mark(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<MarkResult>,
) -> Result<Json<ResultCheck>, ApiError> {
    set(&state, &caller, &id, &body.reason, true, receipt).await
}

/// Take back the mark on a result
#[utoipa::path(delete, path = "/processes/{id}/wrong", operation_id = "unmark_wrong", tag = "interventions",
    params(("id" = String, Path)), request_body = MarkResult,
    responses((status = 200, description = "With no mark", body = ResultCheck)))]
pub async fn unmark(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<MarkResult>,
) -> Result<Json<ResultCheck>, ApiError> {
    set(&state, &caller, &id, &body.reason, false, receipt).await
}

async fn set(
    state: &AppState,
    caller: &Caller,
    id: &str,
    reason: &str,
    is_wrong: bool,
    receipt: Receipt,
) -> Result<Json<ResultCheck>, ApiError> {
    let (id, by) = (id_in_path(id)?, state.by(caller, reason)?);
    Ok(Json(state.engine.write(move |writer| Box::pin(writer.mark_result(id, is_wrong, by, receipt))).await?))
}
