//! API keys. Only a key's SHA-256 is stored: 256 random bits need no slow hash.

use std::time::Duration;

use hex::FromHex;
use seawall_api::{AuditAction, Role};
use seawall_policy::Ms;
use sha2::{Digest as _, Sha256};

use super::{AccessChange, AccessError, name, role_in};
use crate::ids::random_bytes;
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::{Db, Row, Sql, Tx, damage, fold, to_json};

/// How long a server trusts its copy of the keys, and so how long revoking one takes.
pub const TRUSTED_FOR: Duration = Duration::from_millis(250);
const SELECT: &str = "SELECT name, created_at, role, flows, digest, revoked FROM api_keys ORDER BY folded";

pub type Digest = [u8; 32];

pub struct Key {
    pub name: String,
    pub role: Role,
    /// `None` for every flow.
    pub flows: Option<Vec<String>>,
    pub digest: Digest,
    pub revoked: bool,
    pub created_at: Ms,
}

impl Key {
    fn from_row(row: &Row) -> sqlx::Result<Self> {
        let (name, created_at) = row.columns()?;
        let (role, flows) = (role_in(row, 2)?, row.json(3)?);
        let digest = Digest::from_hex(row.get::<&str>(4)?).map_err(|error| sqlx::Error::Decode(error.into()))?;
        Ok(Self { name, role, flows, digest, revoked: row.get::<i64>(5)? != 0, created_at })
    }
}

pub fn digest(secret: &str) -> Digest {
    Sha256::digest(secret).into()
}

pub async fn list(tx: &mut Tx) -> sqlx::Result<Vec<Key>> {
    tx.fetch(Sql::new(SELECT)).await.map(readable)
}

/// The same, as quickly as can be, since a request waits for it.
pub async fn list_now(db: &Db) -> sqlx::Result<Vec<Key>> {
    db.read_once(SELECT).await.map(readable)
}

/// A key whose limits cannot be read opens nothing.
fn readable(rows: Vec<Row>) -> Vec<Key> {
    rows.iter().filter_map(|row| damage::readable(row, "api_keys", &[0], Key::from_row)).collect()
}

/// The key itself, which is never seen again, and the change that makes it work.
pub fn generate(role: Role, flows: Vec<String>) -> (String, AccessChange) {
    let secret = format!("swk_{}", hex::encode(random_bytes::<32>()));
    let digest = digest(&secret);
    (secret, AccessChange::AddKey { role, flows, digest })
}

pub(super) async fn add(
    tx: &mut Tx,
    by: &By,
    name: &str,
    role: Role,
    flows: Vec<String>,
    digest: Digest,
) -> Result<Audited, AccessError> {
    let name = name::checked(name)?;
    if role == Role::Admin {
        return Err(AccessError::Invalid("a key is an app, viewer or operator; admin is for users".into()));
    }
    if role != Role::App && !flows.is_empty() {
        let why = "only an app key can be limited to flows: viewers and operators see every flow";
        return Err(AccessError::Invalid(why.into()));
    }
    let limit = (!flows.is_empty()).then_some(flows);
    name::ensure_free(tx, &name, true).await?;
    tx.execute(Sql::new("DELETE FROM api_keys WHERE folded = $1 AND revoked = 1").bind(fold(&name))).await?;
    let insert = "INSERT INTO api_keys (folded, name, role, flows, digest, revoked, created_at)
                  VALUES ($1, $2, $3, $4, $5, 0, $6)";
    let values = (fold(&name), &name, role.as_str(), to_json(&limit), hex::encode(digest), tx.now().await?);
    tx.execute(Sql::new(insert).bind(values)).await?;
    let after = limit.map_or(Fact::Account { role, is_disabled: false }, Fact::AppFor);
    Ok(Audited::new(by, AuditAction::AddKey, Target::Key(name)).change(None, after))
}

/// Servers go on accepting the key for `TRUSTED_FOR` after the commit.
pub(super) async fn revoke(tx: &mut Tx, by: &By, name: &str) -> Result<Option<Audited>, AccessError> {
    let Some(key) = list(tx).await?.into_iter().find(|key| fold(&key.name) == fold(name)) else {
        return Err(AccessError::Unknown(format!("there is no key named {name:?}")));
    };
    tx.execute(Sql::new("UPDATE api_keys SET revoked = 1 WHERE folded = $1").bind(fold(name))).await?;
    let before = Fact::Account { role: key.role, is_disabled: false };
    Ok((!key.revoked)
        .then(|| Audited::new(by, AuditAction::RevokeKey, Target::Key(key.name)).change(before, Fact::Revoked)))
}
