//! A change that its sender may have to repeat, because the answer was lost.

use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::text::{MAX_NAME_BYTES, bounded};
use super::{ApiError, AppState, Caller, RawBody, body};
use crate::store::receipts::{KeyedRequest, Receipt};

/// A [`super::Body`], with the receipt that its `Idempotency-Key` asks for.
pub struct Keyed<T>(pub T, pub Receipt);

impl<T: DeserializeOwned + Send> FromRequest<AppState> for Keyed<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, ApiError> {
        let (headers, target) = (request.headers().clone(), format!("{} {}\n", request.method(), request.uri().path()));
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        let body = body::parse(&bytes)?;
        let Some(key) = idempotency_key(&headers)? else { return Ok(Self(body, Receipt(None))) };
        let actor = Caller::identify(&headers, state).await?.name.to_string();
        let digest = hex::encode(Sha256::new_with_prefix(target).chain_update(&bytes).finalize());
        let request = KeyedRequest { actor, key, digest };
        if request.reuses_key(&mut state.db.read().await?).await? {
            let detail = "You have used this Idempotency-Key for a different request. Use a new key for each change.";
            return Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "key_reused", detail));
        }
        Ok(Self(body, Receipt(Some(request))))
    }
}

pub fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, ApiError> {
    let Some(value) = headers.get("idempotency-key") else { return Ok(None) };
    match str::from_utf8(value.as_bytes()) {
        Ok("") | Err(_) => Err(ApiError::invalid("The Idempotency-Key header must be text, and not empty.")),
        Ok(key) => bounded("Idempotency-Key", key.to_owned(), MAX_NAME_BYTES).map(Some),
    }
}
