//! Users. Any change to one ends their sessions.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::response::IntoResponse;
use seawall_api::desk::{Account, AddUser, Because, ChangePassword, ResetPassword, SetRole};
use seawall_api::{Page, Time};

use crate::http::auth::{SessionToken, SignInSource};
use crate::http::session::MAX_CREDENTIAL_BYTES;
use crate::http::{Admin, AdminRequest, ApiError, AppState, Body, Result, Viewer, text};
use crate::store::access::AccessChange;
use crate::store::access::password::checked_hash;
use crate::store::access::users::{self, User};
use crate::store::audit::By;
use crate::store::fold;

fn account(user: User) -> Account {
    Account {
        single_sign_on: user.subject.is_some(),
        name: user.name,
        role: user.role,
        active: !user.disabled,
        flows: None,
        created_at: Time(user.created_at),
    }
}

/// Returns the user afterwards.
async fn change(state: &AppState, name: &str, change: AccessChange, by: By) -> Result<User> {
    let target = name.to_owned();
    state.engine.write(|writer| Box::pin(writer.change_access(target, change, by))).await?;
    Ok(users::existing(&mut state.db.read().await?, name).await?)
}

/// List users
#[utoipa::path(get, path = "/users", operation_id = "list_users", tag = "admin",
    responses((status = 200, description = "All of them, by name", body = Page<Account>)))]
pub async fn list(state: AppState, _: Admin) -> Result<Json<Page<Account>>> {
    let all = users::list(&mut state.db.read().await?).await?;
    Ok(Json(Page { items: all.into_iter().map(account).collect(), next: None }))
}

/// Add a user
#[utoipa::path(post, path = "/users", operation_id = "add_user", tag = "admin", request_body = AddUser,
    responses((status = 201, description = "The user", body = Account)))]
pub async fn add(
    state: AppState,
    Admin(caller): Admin,
    Body(body): Body<AddUser>,
) -> Result<(StatusCode, Json<Account>)> {
    let by = state.by(&caller, &body.reason)?;
    let add = AccessChange::AddUser { role: body.role, password_hash: checked_hash(&body.password).await? };
    Ok((StatusCode::CREATED, Json(account(change(&state, &body.name, add, by).await?))))
}

/// Sign a user out and keep them out
#[utoipa::path(post, path = "/users/{name}/disable", operation_id = "disable_user", tag = "admin", params(("name" = String, Path)),
    request_body = Because, responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn disable(state: AppState, request: AdminRequest<Because>) -> Result<Json<Account>> {
    let by = state.by(&request.caller, &request.body.reason)?;
    Ok(Json(account(change(&state, &request.target, AccessChange::SetDisabled(true), by).await?)))
}

/// Let a disabled user sign in again
#[utoipa::path(post, path = "/users/{name}/enable", operation_id = "enable_user", tag = "admin", params(("name" = String, Path)),
    request_body = Because, responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn enable(state: AppState, request: AdminRequest<Because>) -> Result<Json<Account>> {
    let by = state.by(&request.caller, &request.body.reason)?;
    Ok(Json(account(change(&state, &request.target, AccessChange::SetDisabled(false), by).await?)))
}

/// Change a user's role
#[utoipa::path(put, path = "/users/{name}/role", tag = "admin", params(("name" = String, Path)), request_body = SetRole,
    responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn set_role(state: AppState, request: AdminRequest<SetRole>) -> Result<Json<Account>> {
    let by = state.by(&request.caller, &request.body.reason)?;
    Ok(Json(account(change(&state, &request.target, AccessChange::SetRole(request.body.role), by).await?)))
}

/// Give another user a new password
#[utoipa::path(put, path = "/users/{name}/password", tag = "admin", params(("name" = String, Path)), request_body = ResetPassword,
    responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn reset_password(state: AppState, request: AdminRequest<ResetPassword>) -> Result<Json<Account>> {
    let by = state.by(&request.caller, &request.body.reason)?;
    if fold(&request.target) == fold(&request.caller.name) {
        return Err(ApiError::not_allowed("To change your own password, you must give the current one."));
    }
    let password_hash = checked_hash(&request.body.password).await?;
    Ok(Json(account(change(&state, &request.target, AccessChange::SetPassword { password_hash }, by).await?)))
}

/// Change your own password
#[utoipa::path(put, path = "/session/password", tag = "session", request_body = ChangePassword,
    responses((status = 204, description = "Your other sessions are over, and this one has a new cookie")))]
pub async fn change_password(
    state: AppState,
    Viewer(caller): Viewer,
    Body(ChangePassword { current, password }): Body<ChangePassword>,
) -> Result<impl IntoResponse> {
    if !caller.is_session {
        return Err(ApiError::forbidden("An API key has no password."));
    } else if !caller.has_password {
        return Err(ApiError::forbidden("Your password is with your identity provider. Change it there."));
    }
    let (auth, current) = (&state.auth, text::written("current password", current, MAX_CREDENTIAL_BYTES)?);
    let was = users::existing(&mut state.db.read().await?, &caller.name).await?;
    // Counted with this user's own browsers, so that a stolen session gains no guesses by changing its address.
    if !auth.passwords.matches(&caller.name, SignInSource::KnownBrowser, current, Some(was.password_hash)).await? {
        return Err(ApiError::new(StatusCode::FORBIDDEN, "wrong_password", "The current password is wrong."));
    }
    let set = AccessChange::SetPassword { password_hash: checked_hash(&password).await? };
    let user = change(&state, &caller.name, set, state.by(&caller, "Their own choice")?).await?;
    let token = SessionToken::issue(&user);
    // In the epoch that this change made, so that an admin's change in between ends the new session too.
    auth.sessions.begin(token.session_id(), &User { epoch: was.epoch + 1, ..user }).await?;
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, state.cookie().setting(&token))]))
}
