//! The buttons on flows and vendors: priority, pause and pool.

use axum::response::Response;
use seawall_api::{Overview, Pause, Restore, RestorePriority, SetPool, SetPriority, Split, Time};
use seawall_policy::overrides::{Change, Command};
use seawall_policy::settings::{MAX_POOL_CALLS, PoolSettings};

use super::{ApiError, AppState, OperatorRequest, Result, overview};
use crate::store::audit::By;

/// Reorder a flow's vendors, and set their shares
#[utoipa::path(put, path = "/flows/{flow}/priority", tag = "interventions", params(("flow" = String, Path)), request_body = SetPriority,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn set_priority(state: AppState, request: OperatorRequest<SetPriority>) -> Result<Response> {
    let SetPriority { reason, vendors, split, until, version } = request.body.clone();
    let configured = flow_vendors(&state, &request.target)?;
    if vendors.len() != configured.len() || !configured.iter().all(|vendor| vendors.contains(vendor)) {
        let names = configured.join(", ");
        return Err(ApiError::invalid(format!("The order must name each of these vendors once: {names}.")));
    }
    let split = split.unwrap_or_default();
    if let Some(stranger) = split.keys().find(|vendor| !configured.contains(vendor)) {
        let names = configured.join(", ");
        return Err(ApiError::invalid(format!("`split` names {stranger:?}, but the flow's vendors are: {names}.")));
    }
    if let total @ 101.. = split.values().copied().map(u64::from).sum() {
        return Err(ApiError::invalid(format!("The shares of `split` add up to {total}%, and 100 is the most.")));
    }
    let change = Change::Priority { flow: request.target.clone(), vendors: Some(vendors), split };
    command(&state, change, Restore { reason, version }, until, request).await
}

/// Go back to the config's order of vendors, or to the one that a timed order covers
#[utoipa::path(delete, path = "/flows/{flow}/priority", tag = "interventions", params(("flow" = String, Path)), request_body = RestorePriority,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn restore_priority(state: AppState, request: OperatorRequest<RestorePriority>) -> Result<Response> {
    let RestorePriority { reason, version, only_latest } = request.body.clone();
    let flow = request.target.clone();
    flow_vendors(&state, &flow)?;
    let change = match only_latest {
        true => Change::EndPriority { flow },
        false => Change::Priority { flow, vendors: None, split: Split::new() },
    };
    command(&state, change, Restore { reason, version }, None, request).await
}

/// Stop submitting to a vendor
#[utoipa::path(post, path = "/vendors/{vendor}/pause", tag = "interventions", params(("vendor" = String, Path)), request_body = Pause,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn pause(state: AppState, request: OperatorRequest<Pause>) -> Result<Response> {
    let Pause { reason, until, version } = request.body.clone();
    let change = Change::Pause { vendor: known_vendor(&state, &request.target)? };
    command(&state, change, Restore { reason, version }, until, request).await
}

/// Submit to a paused vendor again
#[utoipa::path(post, path = "/vendors/{vendor}/resume", tag = "interventions", params(("vendor" = String, Path)), request_body = Restore,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn resume(state: AppState, request: OperatorRequest<Restore>) -> Result<Response> {
    let change = Change::Resume { vendor: known_vendor(&state, &request.target)? };
    command(&state, change, request.body.clone(), None, request).await
}

/// Resize a vendor's pool
#[utoipa::path(put, path = "/vendors/{vendor}/pool", tag = "interventions", params(("vendor" = String, Path)), request_body = SetPool,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn set_pool(state: AppState, request: OperatorRequest<SetPool>) -> Result<Response> {
    let SetPool { reason, core, max, version } = request.body.clone();
    let vendor = known_vendor(&state, &request.target)?;
    if core == 0 || core > max || max > MAX_POOL_CALLS {
        let detail = format!("`core` must be at least 1, and `max` from `core` to {MAX_POOL_CALLS}.");
        return Err(ApiError::invalid(detail));
    }
    let change = Change::Pool { vendor, pool: Some(PoolSettings { core, max }) };
    command(&state, change, Restore { reason, version }, None, request).await
}

/// Go back to the config's pool
#[utoipa::path(delete, path = "/vendors/{vendor}/pool", tag = "interventions", params(("vendor" = String, Path)), request_body = Restore,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn restore_pool(state: AppState, request: OperatorRequest<Restore>) -> Result<Response> {
    let change = Change::Pool { vendor: known_vendor(&state, &request.target)?, pool: None };
    command(&state, change, request.body.clone(), None, request).await
}

pub(super) fn flow_vendors<'s>(state: &'s AppState, flow: &str) -> Result<&'s [String]> {
    let vendors = state.config.settings.flows.get(flow).map(|flow| flow.vendors.as_slice());
    vendors.ok_or_else(|| ApiError::not_found(format!("There is no flow {flow:?}.")))
}

pub(super) fn known_vendor(state: &AppState, vendor: &str) -> Result<String> {
    let known = state.config.vendors.contains_key(vendor).then(|| vendor.to_owned());
    known.ok_or_else(|| ApiError::not_found(format!("There is no vendor {vendor:?}.")))
}

async fn command<T>(
    state: &AppState,
    change: Change,
    Restore { reason, version }: Restore,
    until: Option<Time>,
    OperatorRequest { caller, receipt, .. }: OperatorRequest<T>,
) -> Result<Response> {
    let By { actor, reason } = state.by(&caller, &reason)?;
    let command = Command { change, actor, reason, until: until.map(|until| until.0), version };
    state.engine.write(|writer| Box::pin(writer.command(command, receipt))).await?;
    overview::respond(state).await
}
