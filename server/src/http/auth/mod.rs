//! Who is calling, and what they may do.

mod caller;
mod cookie;
mod keyring;
mod password_gate;
mod roles;
mod throttle;

pub use caller::Caller;
pub(super) use cookie::{SessionCookie, SessionToken};
pub(super) use password_gate::PasswordGate;
pub use roles::{Admin, App, AppOrOperator, AppOrViewer, Operator, Viewer};
pub(super) use throttle::SignInSource;

use crate::store::Db;
use crate::store::access::sessions::{self, Sessions};
use keyring::Keyring;

pub struct Auth {
    pub sessions: Sessions,
    pub(super) cookie: SessionCookie,
    pub(super) passwords: PasswordGate,
    /// `public_url` as a browser writes it in `Origin`.
    pub(super) public_origin: String,
    keyring: Keyring,
}

impl Auth {
    pub async fn open(db: &Db, public_url: &str) -> anyhow::Result<Self> {
        let public_url = url::Url::parse(public_url)?;
        Ok(Self {
            sessions: Sessions::open(db).await?,
            cookie: SessionCookie::new(&sessions::installation_id(db).await?, public_url.scheme() == "https"),
            passwords: PasswordGate::new(),
            public_origin: public_url.origin().ascii_serialization(),
            keyring: Keyring::load(db).await?,
        })
    }
}
