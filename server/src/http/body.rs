//! Request bodies, bounded in size, time and depth.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use bytes::Bytes;
use futures_util::StreamExt;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::time::{Instant, timeout_at};

use super::{ApiError, Result};
use crate::large::{Budget, Share};
use crate::vendor::MAX_JSON_DEPTH;

pub const MAX_BODY_BYTES: usize = 1 << 20;
/// Enough for the largest body at 1 Mbit/s.
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// Each is held a few times over until it is answered.
pub(super) static SUBMISSIONS: LazyLock<Arc<Budget>> = LazyLock::new(|| Budget::new(16 << 20));
/// Apart from those, since anyone can send one.
static OTHER_BODIES: LazyLock<Arc<Budget>> = LazyLock::new(|| Budget::new(32 << 20));

/// The body's bytes as they were sent.
pub struct RawBody(pub Bytes);

/// A JSON object. `Content-Type` is not looked at: `curl -d` mislabels it, and forms from other sites are refused
/// by their origin.
pub struct Body<T>(pub T);

impl<S: Sync> FromRequest<S> for RawBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        read(request, &OTHER_BODIES).await.map(Self)
    }
}

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        parse(&bytes).map(Self)
    }
}

/// A large body holds its share of `budget` until its bytes are dropped.
pub(super) async fn read(request: Request, budget: &Arc<Budget>) -> Result<Bytes> {
    let length = request.body().size_hint();
    if length.lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let (mut claim, mut deadline) = (budget.claim(length.exact(), MAX_BODY_BYTES), Instant::now() + BODY_TIMEOUT);
    let (mut chunks, mut bytes) = (request.into_body().into_data_stream(), Vec::new());
    loop {
        deadline += claim.make_room(bytes.len()).await;
        let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(|_| too_slow())? else { break };
        let chunk = chunk.map_err(|_| ApiError::malformed("The body broke off before its end."))?;
        if bytes.len() + chunk.len() > MAX_BODY_BYTES {
            return Err(too_large());
        }
        bytes.reserve_exact((length.lower() as usize).saturating_sub(bytes.len()));
        bytes.extend_from_slice(&chunk);
    }
    Ok(match claim.share {
        Some(share) => Bytes::from_owner(Counted { bytes, _share: share }),
        None => bytes.into(),
    })
}

struct Counted {
    bytes: Vec<u8>,
    _share: Share,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text =
        str::from_utf8(bytes).map_err(|error| ApiError::malformed(format!("The body is not UTF-8: {error}.")))?;
    let text = text.trim_start_matches('\u{feff}');
    let text = if text.trim_ascii().is_empty() { "{}" } else { text };
    if nests_too_deeply(text) {
        let detail = format!("The body is nested more than {MAX_JSON_DEPTH} levels deep.");
        return Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "too_deep", detail));
    }
    // serde would also fill a struct from an array, by position.
    let is_object = text.trim_ascii_start().starts_with('{');
    if is_object && let Ok(value) = serde_json::from_str(text) {
        return Ok(value);
    }
    // Only a refusal pays for finding out where the fault is.
    serde_json::from_str::<IgnoredAny>(text)
        .map_err(|error| ApiError::malformed(format!("The body is not JSON: {error}.")))?;
    if !is_object {
        return Err(ApiError::invalid("The body must be a JSON object."));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(|error| ApiError::invalid(format!("The body does not fit this request: {error}.")))
}

/// Reads the text itself, because serde_json sets no limit inside a raw value.
fn nests_too_deeply(json: &str) -> bool {
    let mut depth = 0_usize;
    let mut in_string = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == MAX_JSON_DEPTH => return true,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

fn too_large() -> ApiError {
    let detail = format!(
        "The body is over {} MiB. Submit large content as a file, in multipart/form-data.",
        MAX_BODY_BYTES >> 20
    );
    ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail)
}

fn too_slow() -> ApiError {
    let detail = format!("The body did not arrive within {} s.", BODY_TIMEOUT.as_secs());
    ApiError::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail)
}
