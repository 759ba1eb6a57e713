//! Who is calling, and what they may do.

mod caller;
mod cookie;
mod keyring;
mod password_gate;
pub(super) mod provider;
mod roles;
mod throttle;

pub use caller::Caller;
pub(super) use cookie::{SessionCookie, SessionToken};
pub(super) use password_gate::PasswordGate;
pub use roles::{Admin, App, AppOrOperator, AppOrViewer, Operator, Viewer};
pub(super) use throttle::SignInSource;

use super::AppState;
use crate::store::Db;
use crate::store::access::sessions::{self, Sessions};
use keyring::Keyring;
use provider::Provider;

pub struct Auth {
    pub sessions: Sessions,
    installation: String,
    pub(super) passwords: PasswordGate,
    pub(super) provider: Provider,
    keyring: Keyring,
}

impl Auth {
    pub async fn open(db: &Db) -> anyhow::Result<Self> {
        Ok(Self {
            sessions: Sessions::open(db).await?,
            installation: sessions::installation_id(db).await?,
            passwords: PasswordGate::new(),
            provider: Provider::new()?,
            keyring: Keyring::load(db).await?,
        })
    }
}

impl AppState {
    pub(super) fn cookie(&self) -> SessionCookie {
        SessionCookie::new(&self.auth.installation, &self.config)
    }
}
