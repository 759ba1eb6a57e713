//! The buttons on one process.

use axum::Json;
use axum::extract::{Path, State};
use seawall_api::{self as api, Intervene, Process, Resolve, Retry};
use seawall_policy::lifecycle::{ActionRequest, Intervention};

use super::processes::{id_in_path, read_as};
use super::{ApiError, AppState, Caller, Keyed, Operator};
use crate::store::audit::By;
use crate::store::receipts::Receipt;

/// Cancel an open process
#[utoipa::path(post, path = "/processes/{id}/cancel", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn cancel(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Intervene>,
) -> Result<Json<Process>, ApiError> {
    intervene(&state, &caller, &id, ActionRequest::Cancel, body, receipt).await
}

/// Tell the application the outcome again
#[utoipa::path(post, path = "/processes/{id}/republish", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn republish(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Intervene>,
) -> Result<Json<Process>, ApiError> {
    intervene(&state, &caller, &id, ActionRequest::Republish, body, receipt).await
}

/// Send a process that is in review or retrying again now
#[utoipa::path(post, path = "/processes/{id}/retry", tag = "interventions", params(("id" = String, Path)), request_body = Retry,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn retry(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Retry>,
) -> Result<Json<Process>, ApiError> {
    let Retry { reason, version, force, vendor } = body;
    intervene(&state, &caller, &id, ActionRequest::Retry { vendor }, Intervene { reason, version, force }, receipt)
        .await
}

/// Settle a process that is in review
#[utoipa::path(post, path = "/processes/{id}/resolve", tag = "interventions", params(("id" = String, Path)), request_body = Resolve,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn resolve(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Resolve>,
) -> Result<Json<Process>, ApiError> {
    let Resolve { reason, version, force, state: outcome, result } = body;
    if !matches!(outcome, api::State::Succeeded | api::State::Failed) {
        return Err(ApiError::invalid("`state` must be `succeeded` or `failed`."));
    }
    let result = result.map(|json| json.as_str().to_owned());
    let request = ActionRequest::Resolve { succeeded: outcome == api::State::Succeeded, result, label: None };
    intervene(&state, &caller, &id, request, Intervene { reason, version, force }, receipt).await
}

pub(super) async fn intervene(
    state: &AppState,
    caller: &Caller,
    id: &str,
    request: ActionRequest,
    body: Intervene,
    receipt: Receipt,
) -> Result<Json<Process>, ApiError> {
    let (id, By { actor, reason }) = (id_in_path(id)?, state.by(caller, &body.reason)?);
    let intervention = Intervention { request, actor, reason, version: body.version, force: body.force };
    state.engine.write(move |writer| Box::pin(writer.intervene(id, intervention, receipt))).await?;
    read_as(state, caller, id).await
}
