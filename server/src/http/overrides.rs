//! The buttons on flows and vendors: priority, pause and pool.

use axum::extract::{Path, State};
use axum::response::Response;
use seawall_api::{Overview, Pause, Restore, RestorePriority, SetPool, SetPriority, Time};
use seawall_policy::overrides::{Change, Command};
use seawall_policy::settings::{MAX_POOL_CALLS, PoolSettings};

use super::{ApiError, AppState, Caller, Keyed, Operator, overview};
use crate::store::audit::By;
use crate::store::receipts::Receipt;

/// Reorder a flow's vendors
#[utoipa::path(put, path = "/flows/{flow}/priority", tag = "interventions", params(("flow" = String, Path)), request_body = SetPriority,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn set_priority(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(flow): Path<String>,
    Keyed(body, receipt): Keyed<SetPriority>,
) -> Result<Response, ApiError> {
    let SetPriority { reason, vendors, until, version } = body;
    let configured = flow_vendors(&state, &flow)?;
    if vendors.len() != configured.len() || !configured.iter().all(|vendor| vendors.contains(vendor)) {
        return Err(ApiError::invalid(format!(
            "The order must name each of these vendors once: {}.",
            configured.join(", ")
        )));
    }
    let change = Change::Priority { flow, vendors: Some(vendors) };
    command(&state, &caller, receipt, change, Restore { reason, version }, until).await
}

/// Go back to the config's order of vendors, or to the one that a timed order covers
#[utoipa::path(delete, path = "/flows/{flow}/priority", tag = "interventions", params(("flow" = String, Path)), request_body = RestorePriority,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn restore_priority(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(flow): Path<String>,
    Keyed(body, receipt): Keyed<RestorePriority>,
) -> Result<Response, ApiError> {
    let RestorePriority { reason, version, only_latest } = body;
    flow_vendors(&state, &flow)?;
    let change = if only_latest { Change::EndPriority { flow } } else { Change::Priority { flow, vendors: None } };
    command(&state, &caller, receipt, change, Restore { reason, version }, None).await
}

/// Stop submitting to a vendor
#[utoipa::path(post, path = "/vendors/{vendor}/pause", tag = "interventions", params(("vendor" = String, Path)), request_body = Pause,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn pause(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(vendor): Path<String>,
    Keyed(body, receipt): Keyed<Pause>,
) -> Result<Response, ApiError> {
    let Pause { reason, until, version } = body;
    let change = Change::Pause { vendor: known_vendor(&state, vendor)? };
    command(&state, &caller, receipt, change, Restore { reason, version }, until).await
}

/// Submit to a paused vendor again
#[utoipa::path(post, path = "/vendors/{vendor}/resume", tag = "interventions", params(("vendor" = String, Path)), request_body = Restore,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn resume(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(vendor): Path<String>,
    Keyed(body, receipt): Keyed<Restore>,
) -> Result<Response, ApiError> {
    command(&state, &caller, receipt, Change::Resume { vendor: known_vendor(&state, vendor)? }, body, None).await
}

/// Resize a vendor's pool
#[utoipa::path(put, path = "/vendors/{vendor}/pool", tag = "interventions", params(("vendor" = String, Path)), request_body = SetPool,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn set_pool(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(vendor): Path<String>,
    Keyed(body, receipt): Keyed<SetPool>,
) -> Result<Response, ApiError> {
    let (SetPool { reason, core, max, version }, vendor) = (body, known_vendor(&state, vendor)?);
    if core == 0 || core > max || max > MAX_POOL_CALLS {
        return Err(ApiError::invalid(format!(
            "`core` must be at least 1, and `max` from `core` to {MAX_POOL_CALLS}."
        )));
    }
    let change = Change::Pool { vendor, pool: Some(PoolSettings { core, max }) };
    command(&state, &caller, receipt, change, Restore { reason, version }, None).await
}

/// Go back to the config's pool
#[utoipa::path(delete, path = "/vendors/{vendor}/pool", tag = "interventions", params(("vendor" = String, Path)), request_body = Restore,
    responses((status = 200, description = "The overview afterwards", body = Overview)))]
pub async fn restore_pool(
    State(state): State<AppState>,
    Operator(caller): Operator,
    Path(vendor): Path<String>,
    Keyed(body, receipt): Keyed<Restore>,
) -> Result<Response, ApiError> {
    let change = Change::Pool { vendor: known_vendor(&state, vendor)?, pool: None };
    command(&state, &caller, receipt, change, body, None).await
}

pub(super) fn flow_vendors<'s>(state: &'s AppState, flow: &str) -> Result<&'s [String], ApiError> {
    let settings = state
        .config
        .settings
        .flows
        .get(flow)
        .ok_or_else(|| ApiError::not_found(format!("There is no flow {flow:?}.")))?;
    Ok(&settings.vendors)
}

pub(super) fn known_vendor(state: &AppState, vendor: String) -> Result<String, ApiError> {
    if state.config.vendors.contains_key(&vendor) {
        Ok(vendor)
    } else {
        Err(ApiError::not_found(format!("There is no vendor {vendor:?}.")))
    }
}

async fn command(
    state: &AppState,
    caller: &Caller,
    receipt: Receipt,
    change: Change,
    body: Restore,
    until: Option<Time>,
) -> Result<Response, ApiError> {
    let By { actor, reason } = state.by(caller, &body.reason)?;
    let command = Command { change, actor, reason, until: until.map(|until| until.0), version: body.version };
    state.engine.write(|writer| Box::pin(writer.command(command, receipt))).await?;
    overview::answer(state).await
}
