//! Every refusal is an RFC 9457 problem.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use seawall_api::Problem;
use tower_sessions::session_store;

use crate::store::access::AccessError;
use crate::store::damage::{self, Damage};
use crate::view;

pub const PROBLEM_JSON: &str = "application/problem+json";
/// A detail may quote the request, and a megabyte of that would help nobody.
const MAX_DETAIL_BYTES: usize = 2000;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct ApiError {
    status: StatusCode,
    code: &'static str,
    detail: String,
    retry_after_seconds: Option<u64>,
}

impl ApiError {
    /// `code` is a short name for programs; `detail` gives a person the cause and the remedy.
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<String>) -> Self {
        let mut detail = detail.into();
        if detail.len() > MAX_DETAIL_BYTES {
            detail.truncate(detail.floor_char_boundary(MAX_DETAIL_BYTES));
            detail.push('…');
        }
        Self { status, code, detail, retry_after_seconds: None }
    }

    pub fn invalid(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", detail)
    }

    pub fn malformed(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed", detail)
    }

    pub fn not_allowed(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, "not_allowed", detail)
    }

    pub fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", detail)
    }

    pub fn forbidden(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    pub fn unauthenticated(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail)
    }

    /// For a failure of the database that is already in the log.
    pub fn database_down() -> Self {
        let detail = "Seawall cannot use its database just now. Try again shortly.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "database_down", detail).retry_after(1)
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after_seconds: Some(seconds), ..self }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let problem = Problem {
            kind: "about:blank".into(),
            title: self.status.canonical_reason().unwrap_or_default().into(),
            status: self.status.as_u16(),
            detail: self.detail,
            code: self.code.into(),
        };
        let mut response = (self.status, [(CONTENT_TYPE, PROBLEM_JSON)], axum::Json(problem)).into_response();
        if let Some(seconds) = self.retry_after_seconds {
            response.headers_mut().insert(RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

impl From<sqlx::Error> for ApiError {
    fn from(error: sqlx::Error) -> Self {
        if let Some(damage) = damage::of(&error) {
            return damage.clone().into();
        }
        tracing::error!(%error, "the database failed a request");
        Self::database_down()
    }
}

impl From<Damage> for ApiError {
    fn from(damage: Damage) -> Self {
        Self::new(StatusCode::CONFLICT, "damaged", view::set_aside(&damage.name, &damage.why))
    }
}

impl From<session_store::Error> for ApiError {
    fn from(error: session_store::Error) -> Self {
        tracing::error!(%error, "the database failed to keep a session");
        Self::database_down()
    }
}

impl From<AccessError> for ApiError {
    fn from(error: AccessError) -> Self {
        // They are worded for the command line, where they follow "error: ".
        let sentence = |mut why: String| {
            why.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            why + "."
        };
        match error {
            AccessError::Invalid(why) => Self::invalid(sentence(why)),
            AccessError::Unknown(why) => Self::not_found(sentence(why)),
            AccessError::Conflict(why) => Self::not_allowed(why),
            AccessError::Database(error) => error.into(),
        }
    }
}
