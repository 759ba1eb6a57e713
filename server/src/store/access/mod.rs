//! Users, API keys and sessions, with the rules for changing them. A change and its audit entry are one transaction.

pub mod keys;
mod name;
pub mod password;
pub mod provided;
pub mod sessions;
pub mod users;

use seawall_api::Role;

use super::audit::{self, Audited, By};
use super::{Db, Row, Tx, format, shared};

#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    /// The request can never work as it is.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Unknown(String),
    /// The users and keys that exist do not allow it.
    #[error("{0}")]
    Conflict(String),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// A change to the user or key with a given name. Hashes are made beforehand, so that no transaction waits for one.
pub enum AccessChange {
    AddUser {
        role: Role,
        password_hash: String,
    },
    SetPassword {
        password_hash: String,
    },
    SetRole(Role),
    SetDisabled(bool),
    Rescue,
    /// With no `flows` it may use them all.
    AddKey {
        role: Role,
        flows: Vec<String>,
        digest: keys::Digest,
    },
    RevokeKey,
}

impl AccessChange {
    /// Returns the entry that must be committed with it. None if it is so already.
    pub async fn apply(self, tx: &mut Tx, name: &str, by: &By) -> Result<Option<Audited>, AccessError> {
        use seawall_api::AuditAction::{ChangePassword, ChangeRole, DisableUser, EnableUser};
        match self {
            Self::AddUser { role, password_hash } => users::add(tx, by, name, role, password_hash).await.map(Some),
            Self::SetPassword { password_hash } => {
                users::change(tx, by, name, ChangePassword, |user| user.password_hash = password_hash).await
            }
            Self::SetRole(role) => users::change(tx, by, name, ChangeRole, |user| user.role = role).await,
            Self::SetDisabled(true) => users::change(tx, by, name, DisableUser, |user| user.disabled = true).await,
            Self::SetDisabled(false) => users::change(tx, by, name, EnableUser, |user| user.disabled = false).await,
            Self::Rescue => users::rescue(tx, by, name).await.map(Some),
            Self::AddKey { role, flows, digest } => keys::add(tx, by, name, role, flows, digest).await.map(Some),
            Self::RevokeKey => keys::revoke(tx, by, name).await,
        }
    }

    /// For the command line, which has no batch to ride in. Returns whether anything changed.
    pub async fn by_command(self, db: &Db, name: &str) -> Result<bool, AccessError> {
        let mut tx = db.write_patiently().await?;
        let Some(entry) = self.apply(&mut tx, name, &By::command_line()).await? else { return Ok(false) };
        let now = tx.now().await?;
        audit::record(&mut tx, now, &[entry]).await?;
        // A server of the last release may still be using the older format.
        if format::stored(&mut tx).await.is_ok_and(|stored| stored == format::FORMAT) {
            shared::advance_revision(&mut tx).await?;
        }
        Ok(tx.commit().await.map(|()| true)?)
    }
}

fn role_in(row: &Row, column: usize) -> sqlx::Result<Role> {
    serde_json::from_value(row.get::<String>(column)?.into()).map_err(|error| sqlx::Error::Decode(error.into()))
}
