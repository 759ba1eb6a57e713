//! Where vendors call back. A callback is acknowledged only once it is on disk.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use seawall_policy::batch::{Addressed, Callback, Target};

use super::{ApiError, AppState, RawBody, Result};
use crate::config::Config;
use crate::engine::CallbackOutcome;
use crate::ids::CallbackToken;
use crate::large;
use crate::store::{damage, processes};
use crate::vendor::{CallbackError, CallbackRequest, Notice};

const ITEMS_AT_ONCE: usize = 256;
/// Each may have a megabyte.
const ITEMS_WITH_INPUTS: usize = 32;

/// The end of an account's address.
#[derive(serde::Deserialize)]
pub struct Account {
    vendor: String,
    secret: Option<String>,
}

/// Where a callback came to.
#[derive(Clone, Copy)]
enum Address<'a> {
    Call,
    Account { secret: Option<&'a str> },
}

pub async fn for_call(
    mut state: AppState,
    Path(token): Path<String>,
    parts: Parts,
    RawBody(body): RawBody,
) -> Result<Response> {
    let (name, is_genuine) = match state.engine.ids().read_token(&token) {
        CallbackToken::Genuine(name) => (name, true),
        CallbackToken::Forged(name) => (name, false),
        CallbackToken::Unreadable => return Err(unknown_address()),
    };
    let process = match processes::get(&mut state.db.read().await?, name.process).await {
        Err(error) if damage::of(&error).is_some() => {
            return Err(if is_genuine { set_aside() } else { unknown_address() });
        }
        found => found?,
    };
    let call = process.as_ref().and_then(|process| process.calls.get(name.call)).ok_or_else(unknown_address)?;
    let vendor = call.vendor.clone();
    if !is_genuine {
        state.engine.refused_callback(&vendor);
        return Err(unknown_address());
    }
    let (notices, response) = read(&mut state, &vendor, &parts, &body, Address::Call).await?;
    // A batch that comes to one call's address may tell of other calls too.
    let configured = &state.config.vendors[&vendor];
    let names_one_ref = notices.windows(2).all(|pair| pair[0].vendor_ref == pair[1].vendor_ref);
    let is_own_ref = |vendor_ref: &String| {
        !configured.batches_callbacks() || call.refs.contains(vendor_ref) || (call.refs.is_empty() && names_one_ref)
    };
    let ids = state.engine.ids();
    let address = |mut notice: Notice| {
        let target = match (&notice.call_id, &notice.vendor_ref) {
            (Some(id), _) => Target::Call(ids.parse_call_id(id)?),
            (None, Some(vendor_ref)) if !is_own_ref(vendor_ref) => Target::Ref(vendor_ref.clone()),
            (None, _) => Target::Call(name),
        };
        // With no signature, the token is the only proof, and it speaks for this call alone.
        if !configured.signs_callbacks() {
            notice.call_id = Some(ids.call_id(name));
        }
        Some(Addressed { target, notice })
    };
    let addressed = notices.into_iter().filter_map(address).collect();
    store(&state, vendor, addressed).await.map(|()| response)
}

pub async fn for_account(
    mut state: AppState,
    Path(Account { vendor, secret }): Path<Account>,
    parts: Parts,
    RawBody(body): RawBody,
) -> Result<Response> {
    let (notices, response) =
        read(&mut state, &vendor, &parts, &body, Address::Account { secret: secret.as_deref() }).await?;
    let address = |notice: Notice| {
        let call = notice.call_id.as_deref().and_then(|id| state.engine.ids().parse_call_id(id));
        // An account also sends news of things that are no business of ours.
        let target = call.map(Target::Call).or_else(|| notice.vendor_ref.clone().map(Target::Ref))?;
        Some(Addressed { target, notice })
    };
    let addressed = notices.into_iter().filter_map(address).collect();
    store(&state, vendor, addressed).await.map(|()| response)
}

/// Also returns the response that it gets once it is stored.
async fn read(
    state: &mut AppState,
    vendor: &str,
    parts: &Parts,
    body: &[u8],
    address: Address<'_>,
) -> Result<(Vec<Notice>, Response)> {
    learn_tokens(state, vendor).await?;
    let mut outcome = large::work_on(body.len(), || read_by_config(&state.config, vendor, parts, body, address)).await;
    if outcome.is_err()
        && let Some(newer) = state.newer().await
    {
        *state = newer;
        learn_tokens(state, vendor).await?;
        outcome = read_by_config(&state.config, vendor, parts, body, address);
    }
    outcome.map_err(|error| refuse(state, vendor, &error))
}

/// A callback may echo a token that another node fetched.
async fn learn_tokens(state: &AppState, name: &str) -> Result<()> {
    let Some(vendor) = state.config.vendors.get(name) else { return Ok(()) };
    state.engine.learn_tokens(name, vendor).await.then_some(()).ok_or_else(ApiError::database_down)
}

fn read_by_config(
    config: &Config,
    vendor: &str,
    parts: &Parts,
    body: &[u8],
    address: Address,
) -> Result<(Vec<Notice>, Response), CallbackError> {
    let target = parts.uri.path_and_query().map_or("", |target| target.as_str());
    let request = CallbackRequest {
        method: &parts.method,
        url: &[&config.public_url, target].concat(),
        query: parts.uri.query().unwrap_or_default(),
        headers: &parts.headers,
        body,
        now: jiff::Timestamp::now().as_millisecond(),
        by_token: matches!(address, Address::Call),
        secret: if let Address::Account { secret } = address { secret } else { None },
    };
    let configured = config.vendors.get(vendor).ok_or(CallbackError::NotExpected)?;
    let notices = configured.read_callback(&request)?;
    // Some vendors take nothing but an empty 200 as success, and Twilio reads a body as instructions.
    let response =
        configured.acknowledge(&request).map(|(media_type, body)| ([(CONTENT_TYPE, media_type)], body).into_response());
    Ok((notices, response.unwrap_or_else(|| StatusCode::OK.into_response())))
}

fn refuse(state: &AppState, vendor: &str, error: &CallbackError) -> ApiError {
    // Only the vendor sees the refusal, so the cause is logged as well.
    let unreadable = |status, code| {
        tracing::warn!(vendor, cause = %error, "refused a callback that cannot be read");
        ApiError::new(status, code, error.to_string())
    };
    let refusal = match error {
        CallbackError::NotExpected => return unknown_address(),
        CallbackError::WrongSecret | CallbackError::Unverified if state.config.vendors[vendor].lacks_secrets => {
            let detail = "This node lacks a secret that it may need to verify the callback. Send it again.";
            return ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "secret_missing", detail).retry_after(5);
        }
        CallbackError::WrongSecret => unknown_address(),
        CallbackError::Malformed(_) => unreadable(StatusCode::BAD_REQUEST, "malformed"),
        CallbackError::TooLarge => unreadable(StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
        CallbackError::Unverified => ApiError::forbidden("The callback's signature is missing or wrong."),
    };
    state.engine.refused_callback(vendor);
    refusal
}

/// A long list goes in parts, so that other work has its turn between them.
async fn store(state: &AppState, vendor: String, items: Vec<Addressed<Notice>>) -> Result<()> {
    let is_light = items.len() <= ITEMS_WITH_INPUTS || !state.config.callbacks_may_need_input(&vendor);
    let (at_once, mut items) = (if is_light { ITEMS_AT_ONCE } else { ITEMS_WITH_INPUTS }, items.into_iter());
    let mut is_stored = true;
    loop {
        let part = Callback { vendor: vendor.clone(), items: items.by_ref().take(at_once).collect() };
        is_stored &= state.engine.callback(part).await? == CallbackOutcome::Stored;
        if items.len() == 0 {
            break;
        }
    }
    if !is_stored {
        let detail = "Too many of this vendor's callbacks match no call. Send this one again later.";
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "too_many_unmatched", detail).retry_after(60));
    }
    Ok(())
}

/// Only the process says whose callback this is, so it can be neither verified nor held.
fn set_aside() -> ApiError {
    let detail = "The process that this callback is about cannot be read just now. Send it again later.";
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "damaged", detail).retry_after(60)
}

fn unknown_address() -> ApiError {
    ApiError::not_found("No callback is expected at this address.")
}
