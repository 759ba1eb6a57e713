//! Signing in through the identity provider. A browser visits both addresses, so each answer is a redirect: to the
//! provider, to the page that was asked for, or to the sign-in page with `sign_in_error`.

use axum::extract::RawQuery;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use base64::prelude::*;
use subtle::ConstantTimeEq;

use super::auth::SessionToken;
use super::auth::provider::{Attempt, Failure};
use super::proxy::ClientAddress;
use super::{ApiError, AppState, Result};
use crate::config::Oidc;
use crate::store::access::users::User;

/// It must fit in a cookie.
const MAX_PAGE_BYTES: usize = 2048;

/// Why it ended with no session.
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Refusal {
    Unreachable,
    /// This browser did not begin it, or took too long.
    Stale,
    Refused,
    NoGroup,
    Disabled,
}

/// Begin single sign-on, in a browser
#[utoipa::path(get, path = "/session/oidc", operation_id = "begin_single_sign_on", tag = "session", security(()),
    params(("to" = Option<String>, Query, description = "The dashboard's page to end on, such as `/reviews`")),
    responses((status = 303, description = "To the identity provider")))]
pub async fn begin(state: AppState, RawQuery(query): RawQuery) -> Result<Response> {
    let (oidc, attempt) = (oidc(&state)?, Attempt::new());
    let page = parameter(&query, "to").filter(|page| page.len() <= MAX_PAGE_BYTES).unwrap_or_default();
    Ok(match state.auth.provider.address(oidc, back_to(&state), &attempt).await {
        Ok(address) => {
            let kept = format!("{}.{}", attempt.0, BASE64_URL_SAFE_NO_PAD.encode(page));
            ([(SET_COOKIE, state.cookie().attempt_setting(Some(kept)))], Redirect::to(&address)).into_response()
        }
        Err(failure) => turn_away(&state, logged(&state, failure)).into_response(),
    })
}

/// Where the identity provider sends the browser back to
#[utoipa::path(get, path = "/session/oidc/callback", operation_id = "finish_single_sign_on", tag = "session", security(()),
    responses((status = 303, description = "To the dashboard, with a session in a cookie unless it was refused")))]
pub async fn finish(
    state: AppState,
    ClientAddress(from): ClientAddress,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    let (cookie, oidc) = (state.cookie(), oidc(&state)?);
    let kept = cookie.read_attempt(&headers).unwrap_or_default();
    let (secret, page) = kept.split_once('.').unwrap_or_default();
    let forget = (SET_COOKIE, cookie.attempt_setting(None));
    let user = match identify(&state, oidc, &Attempt(secret.to_owned()), &query).await? {
        Ok(user) => user,
        Err(refusal) => return Ok(([forget], turn_away(&state, refusal)).into_response()),
    };
    if let Some(earlier) = cookie.read(&headers) {
        state.auth.sessions.end(earlier.session_id()).await?;
    }
    let token = SessionToken::issue(&user);
    state.auth.sessions.begin(token.session_id(), &user).await?;
    tracing::info!(user = user.name, %from, "signed in");
    // After `public_url` and a slash, no text can name another host.
    let page = BASE64_URL_SAFE_NO_PAD
        .decode(page)
        .ok()
        .filter(|page| page.starts_with(b"/") && page.iter().all(u8::is_ascii_graphic));
    let page = format!("{}{}", state.config.public_url, String::from_utf8_lossy(page.as_deref().unwrap_or(b"/")));
    Ok((AppendHeaders([(SET_COOKIE, cookie.setting(&token)), forget]), Redirect::to(&page)).into_response())
}

async fn identify(
    state: &AppState,
    oidc: &Oidc,
    attempt: &Attempt,
    query: &Option<String>,
) -> Result<Result<User, Refusal>> {
    let given = parameter(query, "state").unwrap_or_default();
    if attempt.0.is_empty() || !bool::from(given.as_bytes().ct_eq(attempt.state().as_bytes())) {
        return Ok(Err(Refusal::Stale));
    }
    let person = match (parameter(query, "code"), parameter(query, "iss")) {
        (_, Some(issuer)) if issuer != oidc.issuer => {
            Err(Failure::Refused("the answer names another issuer".to_owned()))
        }
        (Some(code), _) => state.auth.provider.identify(oidc, back_to(state), attempt, code).await,
        (None, _) => {
            Err(Failure::Refused(format!("the provider said {:.64}", parameter(query, "error").unwrap_or_default())))
        }
    };
    let person = match person {
        Ok(person) => person,
        Err(failure) => return Ok(Err(logged(state, failure))),
    };
    let name = person.name.clone();
    Ok(match state.engine.write(|writer| Box::pin(writer.follow_provider(person))).await? {
        Some(user) if user.disabled => Err(Refusal::Disabled),
        Some(user) => Ok(user),
        None => {
            tracing::warn!(
                user = name,
                claim = oidc.groups_claim,
                "a single sign-on failed: the claim names none of the groups in `roles`"
            );
            Err(Refusal::NoGroup)
        }
    })
}

fn logged(state: &AppState, failure: Failure) -> Refusal {
    let (refusal, cause) = match failure {
        Failure::Unreachable(cause) => {
            (Refusal::Unreachable, format!("the provider's description cannot be read: {cause}"))
        }
        Failure::Refused(cause) => (Refusal::Refused, cause),
    };
    tracing::warn!("a single sign-on failed: {}", state.config.blank(&cause));
    refusal
}

fn turn_away(state: &AppState, refusal: Refusal) -> Redirect {
    Redirect::to(&format!("{}/?sign_in_error={}", state.config.public_url, <&str>::from(refusal)))
}

fn oidc(state: &AppState) -> Result<&Oidc> {
    state
        .config
        .oidc
        .as_ref()
        .ok_or_else(|| ApiError::not_found("Single sign-on is not set up: the config has no [oidc]."))
}

fn back_to(state: &AppState) -> String {
    format!("{}/api/v1/session/oidc/callback", state.config.public_url)
}

/// Providers add parameters of their own, so unknown ones are no fault.
fn parameter(query: &Option<String>, name: &str) -> Option<String> {
    url::form_urlencoded::parse(query.as_ref()?.as_bytes())
        .find(|(given, _)| given == name)
        .map(|(_, value)| value.into_owned())
}
