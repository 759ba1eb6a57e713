//! Argon2id with the crate's default costs. A hash takes tens of milliseconds, so none runs on an async thread.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use super::AccessError;

const MIN_PASSWORD_CHARS: usize = 8;
/// Longer than any passphrase; more is a file given by mistake.
const MAX_PASSWORD_CHARS: usize = 256;

pub async fn checked_hash(password: &str) -> Result<String, AccessError> {
    let password = composed(password);
    if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()) {
        return Err(AccessError::Invalid(format!(
            "a password needs at least {MIN_PASSWORD_CHARS} characters, and at most {MAX_PASSWORD_CHARS}"
        )));
    }
    if password.contains(char::is_control) {
        return Err(AccessError::Invalid(
            "a password must be one line with no control characters, or it could not be typed at sign-in".into(),
        ));
    }
    Ok(tokio::task::spawn_blocking(move || hash(&password)).await.expect("hashing does not panic"))
}

/// Blocks. With no hash it does the same work, so that timing does not tell which users exist.
pub fn matches(password: &str, stored: Option<&str>) -> bool {
    let password = composed(password);
    match stored.and_then(|stored| PasswordHash::new(stored).ok()) {
        Some(stored) => Argon2::default().verify_password(password.as_bytes(), &stored).is_ok(),
        None => {
            std::hint::black_box(hash(&password));
            false
        }
    }
}

fn hash(password: &str) -> String {
    Argon2::default().hash_password(password.as_bytes()).expect("the system has randomness").to_string()
}

/// Keyboards differ in how they spell accents and Hangul.
fn composed(password: &str) -> String {
    password.nfc().collect()
}
