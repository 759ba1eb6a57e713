//! API keys.

use axum::Json;
use axum::http::StatusCode;
use seawall_api::desk::{Account, AddKey, Because, NewKey};
use seawall_api::{Page, Time};

use super::known_flow;
use crate::http::{Admin, AdminRequest, AppState, Body, Result};
use crate::store::access::AccessChange;
use crate::store::access::keys::{self, Key};

fn account(key: Key) -> Account {
    Account {
        name: key.name,
        role: key.role,
        active: !key.revoked,
        flows: key.flows,
        single_sign_on: false,
        created_at: Time(key.created_at),
    }
}

/// List API keys
#[utoipa::path(get, path = "/keys", operation_id = "list_keys", tag = "admin",
    responses((status = 200, description = "All of them, by name", body = Page<Account>)))]
pub async fn list(state: AppState, _: Admin) -> Result<Json<Page<Account>>> {
    let all = keys::list(&mut state.db.read().await?).await?;
    Ok(Json(Page { items: all.into_iter().map(account).collect(), next: None }))
}

/// Add an API key
#[utoipa::path(post, path = "/keys", operation_id = "add_key", tag = "admin", request_body = AddKey,
    responses((status = 201, description = "The key, this once", body = NewKey)))]
pub async fn add(
    state: AppState,
    Admin(caller): Admin,
    Body(mut body): Body<AddKey>,
) -> Result<(StatusCode, Json<NewKey>)> {
    let by = state.by(&caller, &body.reason)?;
    body.flows.sort();
    body.flows.dedup();
    body.flows.iter().try_for_each(|flow| known_flow(&state, flow))?;
    let (key, add) = keys::generate(body.role, body.flows);
    state.engine.write(|writer| Box::pin(writer.change_access(body.name, add, by))).await?;
    Ok((StatusCode::CREATED, Json(NewKey { key })))
}

/// Revoke an API key
#[utoipa::path(post, path = "/keys/{name}/revoke", operation_id = "revoke_key", tag = "admin", params(("name" = String, Path)),
    request_body = Because, responses((status = 204, description = "No node accepts it any more")))]
pub async fn revoke(state: AppState, request: AdminRequest<Because>) -> Result<StatusCode> {
    let by = state.by(&request.caller, &request.body.reason)?;
    state.engine.write(|writer| Box::pin(writer.change_access(request.target, AccessChange::RevokeKey, by))).await?;
    tokio::time::sleep(keys::TRUSTED_FOR).await;
    Ok(StatusCode::NO_CONTENT)
}
