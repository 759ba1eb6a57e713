//! What holds for every request. It is one middleware, since each layer costs every submission an allocation.

use axum::extract::Request;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::PROBLEM_JSON;
use super::{ApiError, AppState};

const PAGE_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self'; frame-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; \
    frame-ancestors 'none'";
const PAGE_HEADERS: &[(&str, &str)] = &[
    ("content-security-policy", PAGE_POLICY),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];
const API_HEADERS: [(HeaderName, HeaderValue); 3] = [
    (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'none'; frame-ancestors 'none'")),
    (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
];
/// axum's rejections are a sentence that may quote the path.
const MAX_REJECTION_BYTES: usize = 4096;

pub async fn api(state: AppState, request: Request, next: Next) -> Response {
    let changes = !matches!(*request.method(), Method::GET | Method::HEAD | Method::OPTIONS);
    let mut response = if changes && is_cross_origin(request.headers(), state.config.public_origin()) {
        let detail = "A page from another origin may not change anything here. \
                      If this is Seawall's own page behind a proxy, set `public_url` to its address.";
        ApiError::new(StatusCode::FORBIDDEN, "cross_origin", detail).into_response()
    } else if request.uri().path().contains("%00") {
        ApiError::malformed("The path holds a NUL character.").into_response()
    } else {
        next.run(request).await
    };
    if response.status().is_client_error()
        && response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != PROBLEM_JSON)
    {
        response = as_problem(response).await;
    }
    add_missing(response.headers_mut(), API_HEADERS);
    response
}

/// For everything outside the API, which a browser may show as a page.
pub async fn page(state: AppState, mut response: Response) -> Response {
    let headers = response.headers_mut();
    add_missing(
        headers,
        PAGE_HEADERS.iter().map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))),
    );
    if state.config.is_https() {
        headers.insert(header::STRICT_TRANSPORT_SECURITY, HeaderValue::from_static("max-age=31536000"));
    }
    response
}

/// A file brings a policy of its own.
fn add_missing(headers: &mut HeaderMap, usual: impl IntoIterator<Item = (HeaderName, HeaderValue)>) {
    usual.into_iter().for_each(|(name, value)| _ = headers.entry(name).or_insert(value));
}

/// Browsers send `Sec-Fetch-Site` to https and loopback addresses, and `Origin` with every change. Programs send neither.
fn is_cross_origin(headers: &HeaderMap, public_origin: &str) -> bool {
    if let Some(site) = headers.get("sec-fetch-site") {
        return site != "same-origin" && site != "none";
    }
    let Some(origin) = headers.get(header::ORIGIN) else {
        return false;
    };
    let authority = origin.to_str().ok().and_then(|origin| origin.split_once("://")).map(|(_, authority)| authority);
    let is_this_host = authority.zip(headers.get(header::HOST)).is_some_and(|(authority, host)| host == authority);
    origin != public_origin && !is_this_host
}

/// axum itself refuses a wrong method or a bad path parameter, in plain text.
async fn as_problem(response: Response) -> Response {
    let status = response.status();
    if status == StatusCode::METHOD_NOT_ALLOWED {
        let detail = "This path does not take that method. The Allow header lists those that it takes.";
        return ApiError::new(status, "wrong_method", detail).into_response();
    }
    let text = axum::body::to_bytes(response.into_body(), MAX_REJECTION_BYTES).await.unwrap_or_default();
    ApiError::new(status, "malformed", String::from_utf8_lossy(&text)).into_response()
}
