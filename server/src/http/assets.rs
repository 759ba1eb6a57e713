//! The dashboard's files, each stored plain, as `.br` and as `.gz`. They hold no data, so anyone may read them.

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};

use super::{ApiError, AppState};

// Declares `Dashboard`.
include!(concat!(env!("OUT_DIR"), "/dashboard.rs"));

const INDEX: &str = "index.html";

/// Content codings and their files' suffixes, smallest first.
const CODINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];

/// Trunk writes a 64-bit hash without its leading zeros.
const MIN_HASH_DIGITS: usize = 12;

/// Serves every request that no route took.
pub async fn serve(state: AppState, method: Method, uri: Uri, headers: HeaderMap) -> Response {
    let path = uri.path().trim_start_matches('/');
    // A vendor must not take the dashboard's 200 for the receipt of a callback.
    if path.starts_with("cb/") {
        return not_found();
    }
    if method != Method::GET && method != Method::HEAD {
        let detail = "This address belongs to the dashboard, which is only read. The API is under /api/v1.";
        let refusal = ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", detail);
        return ([(header::ALLOW, "GET, HEAD")], refusal).into_response();
    }
    let name = if names_a_file(path) { path } else { INDEX };
    let base_path = state.config.base_path();
    match if name == INDEX && !base_path.is_empty() { index_under(base_path) } else { file(name, &headers) } {
        Some(response) => response,
        None if name == INDEX => {
            let remedy = "The dashboard is not built. Run `make dashboard` in the checkout, then reload this page.\n";
            (StatusCode::SERVICE_UNAVAILABLE, remedy).into_response()
        }
        None => not_found(),
    }
}

/// A dot further down may be part of a vendor's name or an order key, and so of a page's address.
fn names_a_file(path: &str) -> bool {
    path.starts_with("snippets/") || (path.contains('.') && !path.contains('/'))
}

/// Every address in it begins with a slash. The dashboard reads its own base from one of them.
fn index_under(base_path: &str) -> Option<Response> {
    let html = String::from_utf8_lossy(&Dashboard::get(INDEX)?.data).replace("=\"/", &format!("=\"{base_path}/"));
    Some(([(header::CACHE_CONTROL, "no-cache")], Html(html)).into_response())
}

fn file(name: &str, request: &HeaderMap) -> Option<Response> {
    let coding = CODINGS.into_iter().find(|(coding, _)| accepts(request, coding));
    let stored = Dashboard::get(&format!("{name}{}", coding.map_or("", |(_, suffix)| suffix)))?;
    let tag = format!("\"{}\"", hex::encode(&stored.metadata.sha256_hash()[..16]));
    let unchanged = list(request, header::IF_NONE_MATCH).any(|known| known.trim_start_matches("W/") == tag);
    let lifetime = if is_hashed(name) { "public, max-age=31536000, immutable" } else { "no-cache" };
    let caching = [(header::ETAG, &*tag), (header::CACHE_CONTROL, lifetime), (header::VARY, "accept-encoding")];
    if unchanged {
        return Some((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let media_type = mime_guess::from_path(name).first_or_octet_stream();
    let mut response =
        (caching, [(header::CONTENT_TYPE, media_type.as_ref())], Body::from(stored.data)).into_response();
    if let Some((coding, _)) = coding {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static(coding));
    }
    Some(response)
}

fn list(headers: &HeaderMap, name: header::HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn accepts(request: &HeaderMap, coding: &str) -> bool {
    list(request, header::ACCEPT_ENCODING).any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        name.trim().eq_ignore_ascii_case(coding) && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

/// Whether the name changes with the content, as in `main-1f2e3d4c5b6a7980.css`. A snippet's does not.
fn is_hashed(name: &str) -> bool {
    let digits = |(_, rest): (&str, &str)| rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    !name.contains('/') && name.rsplit_once('-').map_or(0, digits) >= MIN_HASH_DIGITS
}

fn not_found() -> Response {
    ApiError::not_found("There is nothing at this path. The API is under /api/v1.").into_response()
}
