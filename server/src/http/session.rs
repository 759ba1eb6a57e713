//! Signing in and out.

use std::net::SocketAddr;

use axum::Json;
use axum::extract::ConnectInfo;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use seawall_api::{Identity, SignIn};

use super::auth::{SessionToken, SignInSource};
use super::{ApiError, AppOrViewer, AppState, Body, Result};
use crate::store::access::users;

/// Far more than any real name or password, and little enough that folding them costs nothing.
pub(super) const MAX_CREDENTIAL_BYTES: usize = 4096;

/// Sign in
#[utoipa::path(post, path = "/session", tag = "session", security(()), request_body = SignIn,
    responses((status = 200, description = "Signed in; the session is in a cookie", body = Identity)))]
pub async fn sign_in(
    state: AppState,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Body(SignIn { username, password }): Body<SignIn>,
) -> Result<impl IntoResponse> {
    let wrong = || ApiError::new(StatusCode::UNAUTHORIZED, "wrong_password", "The name or the password is wrong.");
    if username.len() + password.len() > MAX_CREDENTIAL_BYTES {
        return Err(wrong());
    }
    let auth = &state.auth;
    let user = users::find(&mut state.db.read().await?, &username).await?.filter(|user| !user.disabled);
    let earlier = auth.cookie.read(&headers);
    let source = match (&earlier, &user) {
        (Some(token), Some(user)) if token.was_issued_to(user) => SignInSource::KnownBrowser,
        _ => SignInSource::address(peer.ip()),
    };
    let hash = user.as_ref().map(|user| user.password_hash.clone());
    let passed = auth.passwords.matches(&username, source, password, hash).await?;
    let Some(user) = user.filter(|_| passed) else {
        // Without the name: people type their password there by mistake.
        tracing::warn!(from = %peer.ip(), "a sign-in failed");
        return Err(wrong());
    };
    if let Some(earlier) = earlier {
        auth.sessions.end(earlier.session_id()).await?;
    }
    let token = SessionToken::issue(&user);
    auth.sessions.begin(token.session_id(), &user).await?;
    tracing::info!(user = user.name, from = %peer.ip(), "signed in");
    Ok(([(SET_COOKIE, auth.cookie.setting(&token))], Json(Identity { name: user.name, role: user.role })))
}

/// Who is calling
#[utoipa::path(get, path = "/session", tag = "session",
    responses((status = 200, description = "The user or the key", body = Identity)))]
pub async fn identity(AppOrViewer(caller): AppOrViewer) -> Json<Identity> {
    Json(Identity { name: caller.name.to_string(), role: caller.role })
}

/// Sign out
#[utoipa::path(delete, path = "/session", tag = "session", security(()),
    responses((status = 204, description = "The session, if there was one, is over")))]
pub async fn sign_out(state: AppState, headers: HeaderMap) -> Result<impl IntoResponse> {
    if let Some(token) = state.auth.cookie.read(&headers) {
        state.auth.sessions.end(token.session_id()).await?;
    }
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, state.auth.cookie.removal())]))
}
