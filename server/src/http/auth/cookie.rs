//! The session cookie. The database holds only a hash of it, so that a backup signs nobody in.

use axum::http::HeaderMap;
use axum::http::header::COOKIE;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use time::Duration;
use tower_sessions::cookie::{Cookie, SameSite};
use tower_sessions::session::Id;

use crate::config::Config;
use crate::ids::random_bytes;
use crate::store::access::users::User;

/// It outlives its session, to show at the next sign-in that this browser is no stranger.
const COOKIE_LIFETIME: Duration = Duration::days(30);
/// Time to find a second factor.
const ATTEMPT_LIFETIME: Duration = Duration::minutes(15);
const NONCE_BYTES: usize = 16;
const TOKEN_BYTES: usize = 32;

/// Random bytes, then a MAC of them under the user's salted password hash.
pub struct SessionToken([u8; TOKEN_BYTES]);

impl SessionToken {
    pub fn issue(user: &User) -> Self {
        let mut token = Self(random_bytes());
        let mac = token.mac(user).finalize().into_bytes();
        token.0[NONCE_BYTES..].copy_from_slice(&mac[..TOKEN_BYTES - NONCE_BYTES]);
        token
    }

    /// Whether its holder once gave this user's present password. That grants nothing by itself.
    pub fn was_issued_to(&self, user: &User) -> bool {
        self.mac(user).verify_truncated_left(&self.0[NONCE_BYTES..]).is_ok()
    }

    pub fn session_id(&self) -> Id {
        Id(i128::from_le_bytes(*Sha256::digest(self.0).first_chunk().expect("SHA-256 has 32 bytes")))
    }

    fn mac(&self, user: &User) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(user.password_hash.as_bytes()).expect("HMAC takes any key");
        mac.chain_update(&self.0[..NONCE_BYTES])
    }
}

pub struct SessionCookie {
    pub name: String,
    secure: bool,
    path: String,
}

impl SessionCookie {
    pub fn new(installation: &str, config: &Config) -> Self {
        let prefix = match (config.is_https(), config.base_path()) {
            // It keeps sibling domains from planting the cookie. Browsers allow it only with `Secure`, for the whole host.
            (true, "") => "__Host-",
            (true, _) => "__Secure-",
            (false, _) => "",
        };
        Self {
            name: format!("{prefix}seawall_{installation}"),
            secure: config.is_https(),
            path: format!("{}/", config.base_path()),
        }
    }

    pub fn read(&self, headers: &HeaderMap) -> Option<SessionToken> {
        hex::FromHex::from_hex(value(headers, &self.name)?).ok().map(SessionToken)
    }

    pub fn setting(&self, token: &SessionToken) -> String {
        self.header(&self.name, hex::encode(token.0), COOKIE_LIFETIME, SameSite::Strict)
    }

    pub fn removal(&self) -> String {
        self.header(&self.name, String::new(), Duration::ZERO, SameSite::Strict)
    }

    /// A single sign-on that is under way is kept in the browser, so that any node can finish it.
    pub fn read_attempt(&self, headers: &HeaderMap) -> Option<String> {
        value(headers, &format!("{}_attempt", self.name))
    }

    /// It must come along when the provider sends the browser back, which `Strict` would forbid. None removes it.
    pub fn attempt_setting(&self, attempt: Option<String>) -> String {
        let lifetime = if attempt.is_some() { ATTEMPT_LIFETIME } else { Duration::ZERO };
        self.header(&format!("{}_attempt", self.name), attempt.unwrap_or_default(), lifetime, SameSite::Lax)
    }

    fn header(&self, name: &str, value: String, max_age: Duration, same_site: SameSite) -> String {
        let cookie = Cookie::build((name, value)).path(&self.path).max_age(max_age);
        cookie.http_only(true).same_site(same_site).secure(self.secure).to_string()
    }
}

fn value(headers: &HeaderMap, name: &str) -> Option<String> {
    // Lossy, since another program on this host may have set a cookie that is not ASCII.
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines
        .flat_map(Cookie::split_parse)
        .flatten()
        .find(|cookie| cookie.name() == name)
        .map(|ours| ours.value().to_owned())
}
