//! Users. Any change to one ends their sessions.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::response::IntoResponse;
use seawall_api::desk::{Account, AddUser, Because, ChangePassword, ResetPassword, SetRole};
use seawall_api::{Page, Time};

use super::{conflict, reason};
use crate::http::auth::{Source, Token};
use crate::http::session::MAX_CREDENTIAL_BYTES;
use crate::http::{Admin, ApiError, AppState, Body, Caller, Viewer, text};
use crate::store::access::users::{self, User};
use crate::store::access::{By, fold};

type Answer = Result<Json<Account>, ApiError>;

fn account(user: User) -> Account {
    Account { name: user.name, role: user.role, active: !user.disabled, flows: None, created_at: Time(user.created_at) }
}

async fn changed(state: &AppState, name: &str) -> Answer {
    state.engine.note_change().await;
    Ok(Json(account(users::existing(&mut state.db.read().await?, name).await?)))
}

/// List users
#[utoipa::path(get, path = "/users", operation_id = "list_users", tag = "admin",
    responses((status = 200, description = "All of them, by name", body = Page<Account>)))]
pub async fn list(State(state): State<AppState>, _: Admin) -> Result<Json<Page<Account>>, ApiError> {
    let all = users::list(&mut state.db.read().await?).await?;
    Ok(Json(Page { items: all.into_iter().map(account).collect(), next: None }))
}

/// Add a user
#[utoipa::path(post, path = "/users", operation_id = "add_user", tag = "admin", request_body = AddUser,
    responses((status = 201, description = "The user", body = Account)))]
pub async fn add(
    State(state): State<AppState>,
    Admin(caller): Admin,
    Body(body): Body<AddUser>,
) -> Result<(StatusCode, Json<Account>), ApiError> {
    let by = By { actor: &caller.name, reason: &reason(&state, &body.reason)? };
    users::add(&state.db, by, &body.name, body.role, &body.password).await?;
    Ok((StatusCode::CREATED, changed(&state, &body.name).await?))
}

/// Sign a user out and keep them out
#[utoipa::path(post, path = "/users/{name}/disable", operation_id = "disable_user", tag = "admin", params(("name" = String, Path)),
    request_body = Because, responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn disable(
    State(state): State<AppState>,
    Admin(caller): Admin,
    Path(name): Path<String>,
    Body(body): Body<Because>,
) -> Answer {
    set_disabled(&state, &caller, &name, &body, true).await
}

/// Let a disabled user sign in again
#[utoipa::path(post, path = "/users/{name}/enable", operation_id = "enable_user", tag = "admin", params(("name" = String, Path)),
    request_body = Because, responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn enable(
    State(state): State<AppState>,
    Admin(caller): Admin,
    Path(name): Path<String>,
    Body(body): Body<Because>,
) -> Answer {
    set_disabled(&state, &caller, &name, &body, false).await
}

async fn set_disabled(state: &AppState, caller: &Caller, name: &str, body: &Because, disabled: bool) -> Answer {
    let by = By { actor: &caller.name, reason: &reason(state, &body.reason)? };
    users::set_disabled(&state.db, by, name, disabled).await?;
    changed(state, name).await
}

/// Change a user's role
#[utoipa::path(put, path = "/users/{name}/role", tag = "admin", params(("name" = String, Path)), request_body = SetRole,
    responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn set_role(
    State(state): State<AppState>,
    Admin(caller): Admin,
    Path(name): Path<String>,
    Body(body): Body<SetRole>,
) -> Answer {
    let by = By { actor: &caller.name, reason: &reason(&state, &body.reason)? };
    users::set_role(&state.db, by, &name, body.role).await?;
    changed(&state, &name).await
}

/// Give another user a new password
#[utoipa::path(put, path = "/users/{name}/password", tag = "admin", params(("name" = String, Path)), request_body = ResetPassword,
    responses((status = 200, description = "The user afterwards", body = Account)))]
pub async fn reset_password(
    State(state): State<AppState>,
    Admin(caller): Admin,
    Path(name): Path<String>,
    Body(body): Body<ResetPassword>,
) -> Answer {
    let by = By { actor: &caller.name, reason: &reason(&state, &body.reason)? };
    if fold(&name) == fold(&caller.name) {
        return Err(conflict("not_allowed", "To change your own password, you must give the current one."));
    }
    users::set_password(&state.db, by, &name, &body.password).await?;
    changed(&state, &name).await
}

/// Change your own password
#[utoipa::path(put, path = "/session/password", tag = "session", request_body = ChangePassword,
    responses((status = 204, description = "Your other sessions are over, and this one has a new cookie")))]
pub async fn change_password(
    State(state): State<AppState>,
    Viewer(caller): Viewer,
    Body(ChangePassword { current, password }): Body<ChangePassword>,
) -> Result<impl IntoResponse, ApiError> {
    if !caller.is_session {
        return Err(ApiError::forbidden("An API key has no password."));
    }
    let (auth, current) = (&state.auth, text::written("current password", current, MAX_CREDENTIAL_BYTES)?);
    let was = users::existing(&mut state.db.read().await?, &caller.name).await?;
    // Counted with this user's own browsers, so that a stolen session gains no guesses by changing its address.
    if !auth.passwords.matches(&caller.name, Source::KnownBrowser, current, Some(was.password_hash)).await? {
        return Err(ApiError::new(StatusCode::FORBIDDEN, "wrong_password", "The current password is wrong."));
    }
    users::set_password(&state.db, By { actor: &caller.name, reason: "Their own choice" }, &caller.name, &password)
        .await?;
    let user = users::existing(&mut state.db.read().await?, &caller.name).await?;
    let token = Token::issue(&user);
    // In the epoch that this change made, so that an admin's change in between ends the new session too.
    auth.sessions.begin(token.session_id(), &User { epoch: was.epoch + 1, ..user }).await?;
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, auth.cookie.setting(&token))]))
}
