//! The buttons on one process.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use seawall_api::{self as api, Intervene, Process, Resolve, Retry};
use seawall_policy::lifecycle::{Intervention, Refusal, Request};

use super::processes::{id_in_path, no_such_process, read_as};
use super::{ApiError, AppState, Caller, Keyed, Operator, text};
use crate::engine::Intervened;
use crate::store::receipts::Receipt;
use crate::view;

type Answer = Result<Json<Process>, ApiError>;

/// Cancel an open process
#[utoipa::path(post, path = "/processes/{id}/cancel", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn cancel(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Intervene>,
) -> Answer {
    intervene(&state, &caller, &id, Request::Cancel, body, receipt).await
}

/// Tell the application the outcome again
#[utoipa::path(post, path = "/processes/{id}/republish", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn republish(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Intervene>,
) -> Answer {
    intervene(&state, &caller, &id, Request::Republish, body, receipt).await
}

/// Send a process that is in review or retrying again now
#[utoipa::path(post, path = "/processes/{id}/retry", tag = "interventions", params(("id" = String, Path)), request_body = Retry,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn retry(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Retry>,
) -> Answer {
    let Retry { reason, version, force, vendor } = body;
    intervene(&state, &caller, &id, Request::Retry { vendor }, Intervene { reason, version, force }, receipt).await
}

/// Settle a process that is in review
#[utoipa::path(post, path = "/processes/{id}/resolve", tag = "interventions", params(("id" = String, Path)), request_body = Resolve,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn resolve(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(id): Path<String>,
    Keyed(body, receipt): Keyed<Resolve>,
) -> Answer {
    let Resolve { reason, version, force, state: outcome, result } = body;
    if !matches!(outcome, api::State::Succeeded | api::State::Failed) {
        return Err(ApiError::invalid("`state` must be `succeeded` or `failed`."));
    }
    let result = result.map(|json| json.as_str().to_owned());
    let request = Request::Resolve { succeeded: outcome == api::State::Succeeded, result, label: None };
    intervene(&state, &caller, &id, request, Intervene { reason, version, force }, receipt).await
}

pub(super) async fn intervene(
    state: &AppState,
    caller: &Caller,
    id: &str,
    request: Request,
    body: Intervene,
    receipt: Receipt,
) -> Answer {
    let (id, action) = (id_in_path(id)?, request.action());
    let reason = state.config.blank(&text::reason(&body.reason)?);
    let intervention =
        Intervention { request, actor: caller.name.to_string(), reason, version: body.version, force: body.force };
    match state.engine.intervene(id, intervention, receipt).await? {
        Intervened::Done => read_as(state, caller, id).await,
        Intervened::Damaged(damage) => Err(damage.into()),
        Intervened::NoSuchProcess => Err(no_such_process(id)),
        Intervened::Refused(process, refusal) => {
            let (code, detail) = view::refusal(&process, action, refusal);
            let status =
                if refusal == Refusal::NotItsVendor { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::CONFLICT };
            Err(ApiError::new(status, code, detail))
        }
    }
}
