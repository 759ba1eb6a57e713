//! A token's digests are stored before it is used, and read before anything of its vendor's is. So any node hides its echo.

use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use crate::store::{Db, token_digests};
use crate::vendor::{Client, Digest, Vendor};

/// The database's failure is not the vendor's, and no answer could be stored meanwhile, so a request waits it out.
const TRY_AGAIN_AFTER: Duration = Duration::from_millis(500);

impl Engine {
    /// False if the database failed.
    pub async fn learn_tokens(&self, name: &str, vendor: &Vendor) -> bool {
        learn(&self.context.db, name, vendor).await
    }
}

/// Learns the vendor's tokens so far, and gives a client that stores those to come.
pub(super) async fn client_for(db: &Db, name: &str, vendor: &Vendor, client: Client) -> Client {
    while !learn(db, name, vendor).await {
        tokio::time::sleep(TRY_AGAIN_AFTER).await;
    }
    let (db, name) = (db.clone(), name.to_owned());
    client.storing_digests(Arc::new(move |digests| Box::pin(store(db.clone(), name.clone(), digests))))
}

async fn learn(db: &Db, name: &str, vendor: &Vendor) -> bool {
    let Some(known) = vendor.known_tokens() else { return true };
    let stored_after = |at| async move {
        let read = async { token_digests::after(&mut db.read().await?, name, at).await };
        read.await.inspect_err(|error| tracing::warn!(%error, vendor = name, "cannot read its tokens' digests")).ok()
    };
    known.catch_up(stored_after).await
}

async fn store(db: Db, name: String, digests: Vec<Digest>) {
    let write = || async {
        let mut tx = db.write().await?;
        token_digests::add(&mut tx, &name, &digests).await?;
        tx.commit().await
    };
    while let Err(error) = write().await {
        tracing::warn!(%error, vendor = name, "cannot store a token's digests, so the token is not used yet");
        tokio::time::sleep(TRY_AGAIN_AFTER).await;
    }
}
