//! A copy of the API keys. A key is accepted only from a copy read less than `TRUSTED_FOR` before the request came,
//! and refused only by one read after it came, so that revoking and adding both hold at once.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};
use std::time::Instant;

use tokio::sync::{Mutex, MutexGuard};

use super::Caller;
use crate::http::{ApiError, Result};
use crate::store::Db;
use crate::store::access::keys::{self, Digest, TRUSTED_FOR};

pub struct Keyring {
    copy: RwLock<Keys>,
    /// Held by the one request that reads the database. It keeps the time when that last failed.
    reading: Mutex<Option<Instant>>,
}

struct Keys {
    /// Taken before the read, so that the copy is at least this fresh.
    read_at: Instant,
    holders: HashMap<Digest, Caller>,
}

impl Keyring {
    pub async fn load(db: &Db) -> sqlx::Result<Self> {
        Ok(Self { copy: RwLock::new(read(db).await?), reading: Mutex::new(None) })
    }

    pub async fn holder(&self, db: &Db, digest: &Digest) -> Result<Option<Caller>> {
        let came = Instant::now();
        let (read_at, holder) = self.look_up(digest);
        let turn = if holder.is_none() || came >= read_at + TRUSTED_FOR {
            self.reading.lock().await
        } else if came >= read_at + TRUSTED_FOR / 2
            && let Ok(turn) = self.reading.try_lock()
        {
            // Under load one request renews the copy early, and the others never wait.
            turn
        } else {
            return Ok(holder);
        };
        Box::pin(self.renewed_holder(db, digest, came, turn)).await
    }

    async fn renewed_holder(
        &self,
        db: &Db,
        digest: &Digest,
        came: Instant,
        mut failed_at: MutexGuard<'_, Option<Instant>>,
    ) -> Result<Option<Caller>> {
        let (read_at, holder) = self.look_up(digest);
        if read_at > came || (holder.is_some() && came < read_at + TRUSTED_FOR / 2) {
            return Ok(holder);
        }
        // Those who waited behind a failed read share its failure, instead of each waiting out a timeout.
        if failed_at.is_some_and(|at| at > came) {
            return Err(ApiError::database_down());
        }
        let keys = read(db).await.inspect_err(|_| *failed_at = Some(Instant::now()))?;
        *self.copy.write().unwrap_or_else(PoisonError::into_inner) = keys;
        Ok(self.look_up(digest).1)
    }

    fn look_up(&self, digest: &Digest) -> (Instant, Option<Caller>) {
        let keys = self.copy.read().unwrap_or_else(PoisonError::into_inner);
        (keys.read_at, keys.holders.get(digest).cloned())
    }
}

async fn read(db: &Db) -> sqlx::Result<Keys> {
    let read_at = Instant::now();
    let valid = keys::list_now(db).await?.into_iter().filter(|key| !key.revoked);
    Ok(Keys { read_at, holders: valid.map(|key| (key.digest, Caller::of_key(key))).collect() })
}
