//! A person's request to change the one thing that its path names. Extracting one checks the role, then reads the body.

use std::marker::PhantomData;

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::text::{MAX_NAME_BYTES, bounded};
use super::{Admin, ApiError, AppState, Body, Caller, Operator, RawBody, Result, body};
use crate::store::receipts::{KeyedRequest, Receipt};

/// Its sender may have to repeat it, because the response was lost. `R` is the check of the role.
pub struct OperatorRequest<T, R = Operator> {
    pub caller: Caller,
    /// The id or name in the path.
    pub target: String,
    pub body: T,
    /// What its `Idempotency-Key` asks for.
    pub receipt: Receipt,
    role: PhantomData<R>,
}

impl<T, R> FromRequest<AppState> for OperatorRequest<T, R>
where
    T: DeserializeOwned + Send,
    R: FromRequestParts<AppState, Rejection = ApiError> + Into<Caller>,
{
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let caller: Caller = R::from_request_parts(&mut parts, state).await?.into();
        let path = Path::from_request_parts(&mut parts, state).await;
        let Path(target) = path.map_err(|rejection| ApiError::malformed(rejection.body_text()))?;
        let RawBody(bytes) = RawBody::from_request(Request::new(body), state).await?;
        let body = body::parse(&bytes)?;
        let Some(key) = idempotency_key(&parts.headers)? else {
            return Ok(Self { caller, target, body, receipt: Receipt(None), role: PhantomData });
        };
        let request_line = format!("{} {}\n", parts.method, parts.uri.path());
        let digest = hex::encode(Sha256::new_with_prefix(request_line).chain_update(&bytes).finalize());
        let request = KeyedRequest { actor: caller.name.to_string(), key, digest };
        if request.reuses_key(&mut state.db.read().await?).await? {
            let detail = "You have used this Idempotency-Key for a different request. Use a new key for each change.";
            return Err(ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "key_reused", detail));
        }
        Ok(Self { caller, target, body, receipt: Receipt(Some(request)), role: PhantomData })
    }
}

pub struct AdminRequest<T> {
    pub caller: Caller,
    /// The name of the user or the key.
    pub target: String,
    pub body: T,
}

impl<T: DeserializeOwned + Send> FromRequest<AppState> for AdminRequest<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Response> {
        let (Admin(caller), Path(target), Body(body)) =
            <(Admin, Path<String>, Body<T>)>::from_request(request, state).await?;
        Ok(Self { caller, target, body })
    }
}

pub fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>> {
    let Some(value) = headers.get("idempotency-key") else { return Ok(None) };
    match str::from_utf8(value.as_bytes()) {
        Ok("") | Err(_) => Err(ApiError::invalid("The Idempotency-Key header must be text, and not empty.")),
        Ok(key) => bounded("Idempotency-Key", key.to_owned(), MAX_NAME_BYTES).map(Some),
    }
}
