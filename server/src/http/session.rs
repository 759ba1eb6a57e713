//! Signing in and out.

use axum::Json;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use seawall_api::{Identity, SignIn, SignInMethods};

use super::auth::{SessionToken, SignInSource};
use super::proxy::ClientAddress;
use super::{ApiError, AppOrViewer, AppState, Body, Result};
use crate::store::access::users;

/// Far more than any real name or password, and little enough that folding them costs nothing.
pub(super) const MAX_CREDENTIAL_BYTES: usize = 4096;

/// Sign in
#[utoipa::path(post, path = "/session", tag = "session", security(()), request_body = SignIn,
    responses((status = 200, description = "Signed in; the session is in a cookie", body = Identity)))]
pub async fn sign_in(
    state: AppState,
    ClientAddress(from): ClientAddress,
    headers: HeaderMap,
    Body(SignIn { username, password }): Body<SignIn>,
) -> Result<impl IntoResponse> {
    let detail = match state.config.takes_passwords() {
        true => "The name or the password is wrong.",
        false => "Passwords are turned off here. Use single sign-on.",
    };
    let wrong = || ApiError::new(StatusCode::UNAUTHORIZED, "wrong_password", detail);
    if username.len() + password.len() > MAX_CREDENTIAL_BYTES {
        return Err(wrong());
    }
    let (auth, cookie) = (&state.auth, state.cookie());
    let user = users::admitted(&mut state.db.read().await?, &state.config, &username)
        .await?
        .filter(|user| user.subject.is_none());
    let earlier = cookie.read(&headers);
    let source = match (&earlier, &user) {
        (Some(token), Some(user)) if token.was_issued_to(user) => SignInSource::KnownBrowser,
        _ => SignInSource::address(from),
    };
    let hash = user.as_ref().map(|user| user.password_hash.clone());
    let passed = auth.passwords.matches(&username, source, password, hash).await?;
    let Some(user) = user.filter(|_| passed) else {
        // Without the name: people type their password there by mistake.
        tracing::warn!(%from, "a sign-in failed");
        return Err(wrong());
    };
    if let Some(earlier) = earlier {
        auth.sessions.end(earlier.session_id()).await?;
    }
    let token = SessionToken::issue(&user);
    auth.sessions.begin(token.session_id(), &user).await?;
    tracing::info!(user = user.name, %from, "signed in");
    Ok((
        [(SET_COOKIE, cookie.setting(&token))],
        Json(Identity { name: user.name, role: user.role, has_password: true }),
    ))
}

/// How people sign in here
#[utoipa::path(get, path = "/session/methods", tag = "session", security(()),
    responses((status = 200, description = "The ways that are on", body = SignInMethods)))]
pub async fn methods(state: AppState) -> Result<Json<SignInMethods>> {
    let passwords = state.config.takes_passwords() || users::is_any_rescued(&mut state.db.read().await?).await?;
    Ok(Json(SignInMethods { passwords, single_sign_on: state.config.oidc.is_some() }))
}

/// Who is calling
#[utoipa::path(get, path = "/session", tag = "session",
    responses((status = 200, description = "The user or the key", body = Identity)))]
pub async fn identity(AppOrViewer(caller): AppOrViewer) -> Json<Identity> {
    Json(Identity { name: caller.name.to_string(), role: caller.role, has_password: caller.has_password })
}

/// Sign out
#[utoipa::path(delete, path = "/session", tag = "session", security(()),
    responses((status = 204, description = "The session, if there was one, is over")))]
pub async fn sign_out(state: AppState, headers: HeaderMap) -> Result<impl IntoResponse> {
    if let Some(token) = state.cookie().read(&headers) {
        state.auth.sessions.end(token.session_id()).await?;
    }
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, state.cookie().removal())]))
}
