//! Marking a vendor's result as wrong. The process itself is never written, so its final state stays.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use seawall_api::reports::{MarkResult, ResultCheck};
use seawall_policy::sla::answered_by;

use crate::http::processes::{id_in_path, no_such_process};
use crate::http::{ApiError, AppState, Caller, Keyed, Operator, Viewer, text};
use crate::ids::process_id;
use crate::store::audit::{self, Audited};
use crate::store::processes;
use crate::store::receipts::Receipt;
use crate::store::reports::wrong;

type Answer = Result<Json<ResultCheck>, ApiError>;

/// Whether a process's result is marked as wrong
#[utoipa::path(get, path = "/processes/{id}/wrong", operation_id = "read_wrong", tag = "reports", params(("id" = String, Path)),
    responses((status = 200, description = "The mark, if there is one", body = ResultCheck)))]
pub async fn get(State(state): State<AppState>, _: Viewer, Path(id): Path<String>) -> Answer {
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
) -> Answer {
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
) -> Answer {
    set(&state, &caller, &id, &body.reason, false, receipt).await
}

async fn set(state: &AppState, caller: &Caller, id: &str, reason: &str, is_wrong: bool, receipt: Receipt) -> Answer {
    let (id, reason) = (id_in_path(id)?, state.config.blank(&text::reason(reason)?));
    let conflict = |detail: String| Err(ApiError::new(StatusCode::CONFLICT, "not_allowed", detail));
    let mut tx = state.db.write().await?;
    let now = tx.now().await?;
    let process = processes::get(&mut tx, id).await?.ok_or_else(|| no_such_process(id))?;
    let Some((vendor, at)) = answered_by(&process).zip(process.finished_at) else {
        return conflict("No vendor's answer has finished this process, so it has no result to mark.".to_owned());
    };
    if receipt.done_at(&mut tx).await?.is_some() {
        return Ok(Json(ResultCheck { vendor: Some(vendor.to_owned()), wrong: wrong::get(&mut tx, id).await? }));
    }
    let answer = wrong::Answer { process: id, vendor, label: process.label.as_deref(), at };
    let is_changed = match is_wrong {
        true => wrong::mark_once(&mut tx, &answer, &caller.name, &reason, now).await?,
        false => wrong::unmark_once(&mut tx, &answer, now).await?,
    };
    let mark = wrong::get(&mut tx, id).await?;
    if !is_changed {
        let unmarked = "This result is not marked as wrong.".to_owned();
        return conflict(mark.map_or(unmarked, |mark| format!("{} has marked this result as wrong already.", mark.by)));
    }
    let standing = |is_wrong: bool| Some(format!("{} result of {vendor}", if is_wrong { "wrong" } else { "unmarked" }));
    let entry = Audited {
        actor: caller.name.to_string(),
        action: if is_wrong { "mark_wrong" } else { "unmark_wrong" },
        target_kind: "process",
        target: process_id(id),
        reason,
        before: standing(!is_wrong),
        after: standing(is_wrong),
        ..Audited::default()
    };
    audit::record(&mut tx, now, &[entry]).await?;
    receipt.record(&mut tx, now).await?;
    tx.commit().await?;
    Ok(Json(ResultCheck { vendor: Some(vendor.to_owned()), wrong: mark }))
}
