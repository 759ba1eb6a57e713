//! Bounds on the strings that people and programs send, so that none can fail its batch.

use seawall_api::{MAX_REASON_BYTES, check_writing};

use super::{ApiError, Result};

/// For a reference, an order key and an idempotency key, which are indexed.
pub const MAX_NAME_BYTES: usize = 256;

/// For a field that only programs fill in.
pub fn bounded(field: &str, text: String, max_bytes: usize) -> Result<String> {
    if text.len() > max_bytes {
        let length = text.len();
        return Err(ApiError::invalid(format!("`{field}` is {length} bytes long, and the limit is {max_bytes}.")));
    }
    if text.contains('\0') {
        return Err(ApiError::invalid(format!("`{field}` holds a NUL character.")));
    }
    Ok(text)
}

/// For what a person may have typed into a form, where it goes by `name`.
pub fn written(name: &str, text: String, max_bytes: usize) -> Result<String> {
    check_writing(name, &text, max_bytes).map(|()| text).map_err(ApiError::invalid)
}

pub fn reason(text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(ApiError::invalid("Give a reason. Your colleagues will read it in the audit log.")),
        reason => written("reason", reason.to_owned(), MAX_REASON_BYTES),
    }
}
