//! The buttons on one process.

use axum::Json;
use seawall_api::{self as api, Intervene, Process, Resolve, Retry, Role};
use seawall_policy::lifecycle::{ActionRequest, Intervention};

use super::processes::{existing, id_in_path, no_such_process, read_as};
use super::{ApiError, AppOrOperator, AppState, OperatorRequest, Result};
use crate::store::audit::By;

/// Cancel an open process; an `app` key may cancel in its own flows
#[utoipa::path(post, path = "/processes/{id}/cancel", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn cancel(state: AppState, request: OperatorRequest<Intervene, AppOrOperator>) -> Result<Json<Process>> {
    if request.caller.role == Role::App {
        let id = id_in_path(&request.target)?;
        if !request.caller.may_use_flow(&existing(&mut state.db.read().await?, id).await?.flow) {
            return Err(no_such_process(id));
        } else if request.body.force {
            return Err(ApiError::forbidden("An app key may not use `force`. That takes an operator."));
        }
    }
    intervene(&state, ActionRequest::Cancel, request.body.clone(), request).await
}

/// Let a flagged process succeed with its vendor's result and label
#[utoipa::path(post, path = "/processes/{id}/confirm", operation_id = "confirm_result", tag = "interventions",
    params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn confirm(state: AppState, request: OperatorRequest<Intervene>) -> Result<Json<Process>> {
    intervene(&state, ActionRequest::Confirm, request.body.clone(), request).await
}

/// Tell the application the outcome again
#[utoipa::path(post, path = "/processes/{id}/republish", tag = "interventions", params(("id" = String, Path)), request_body = Intervene,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn republish(state: AppState, request: OperatorRequest<Intervene>) -> Result<Json<Process>> {
    intervene(&state, ActionRequest::Republish, request.body.clone(), request).await
}

/// Send a process that is in review or retrying again now
#[utoipa::path(post, path = "/processes/{id}/retry", tag = "interventions", params(("id" = String, Path)), request_body = Retry,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn retry(state: AppState, request: OperatorRequest<Retry>) -> Result<Json<Process>> {
    let Retry { reason, version, force, vendor } = request.body.clone();
    intervene(&state, ActionRequest::Retry { vendor }, Intervene { reason, version, force }, request).await
}

/// Settle a process that is in review
#[utoipa::path(post, path = "/processes/{id}/resolve", tag = "interventions", params(("id" = String, Path)), request_body = Resolve,
    responses((status = 200, description = "The process afterwards", body = Process)))]
pub async fn resolve(state: AppState, request: OperatorRequest<Resolve>) -> Result<Json<Process>> {
    let Resolve { reason, version, force, state: outcome, result } = request.body.clone();
    if !matches!(outcome, api::State::Succeeded | api::State::Failed) {
        return Err(ApiError::invalid("`state` must be `succeeded` or `failed`."));
    }
    let result = result.map(|json| json.as_str().to_owned());
    let action = ActionRequest::Resolve { succeeded: outcome == api::State::Succeeded, result, label: None };
    intervene(&state, action, Intervene { reason, version, force }, request).await
}

pub(super) async fn intervene<T, R>(
    state: &AppState,
    action: ActionRequest,
    Intervene { reason, version, force }: Intervene,
    OperatorRequest { caller, target, receipt, .. }: OperatorRequest<T, R>,
) -> Result<Json<Process>> {
    let (id, By { actor, reason }) = (id_in_path(&target)?, state.by(&caller, &reason)?);
    let intervention = Intervention { request: action, actor, reason, version, force };
    let role = caller.role;
    let done = state.engine.write(move |writer| match role {
        Role::App => Box::pin(writer.cancel_for_application(id, intervention, receipt)),
        Role::Viewer | Role::Operator | Role::Admin => Box::pin(writer.intervene(id, intervention, receipt)),
    });
    done.await?;
    read_as(state, &caller, id).await
}
