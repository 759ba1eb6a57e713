//! Finishes what a batch has only marked: it deletes the pieces of expired uploads, and after an erasure it scrubs
//! SQLite's files. Both would hold up a batch for too long.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::{Declined, Engine};
use crate::store::{erasure, uploads};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Twice what uploads can add in a batch, so that deleting keeps up.
const PIECES_PER_WRITE: u64 = 8;
/// A backup can keep the log in use for minutes. The caller is answered then, and the purge goes on.
const WAIT_FOR_PURGE: Duration = Duration::from_secs(5);
const WAIT_FOR_READER: Duration = Duration::from_millis(50);

impl Engine {
    /// Runs for as long as the server does.
    pub async fn keep_purging(self) {
        loop {
            self.purge().await;
            sleep(LOOK_EVERY).await;
        }
    }

    /// Returns once what has been erased is out of the database's files, or that is taking long.
    pub async fn finish_erasing(&self) {
        let (engine, give_up_at) = (self.clone(), tokio::time::Instant::now() + WAIT_FOR_PURGE);
        // A task of its own, so that a caller who hangs up does not leave it half done.
        let purging = tokio::spawn(async move {
            while !engine.purge().await && tokio::time::Instant::now() < give_up_at {
                sleep(WAIT_FOR_READER).await;
            }
        });
        _ = timeout(WAIT_FOR_PURGE, purging).await;
    }

    /// False if something is left for the next time. The batch loop reports a failing database.
    pub(super) async fn purge(&self) -> bool {
        let _turn = self.context.purging.lock().await;
        self.try_purge().await.unwrap_or(false)
    }

    async fn try_purge(&self) -> Result<bool, Declined> {
        let db = &self.context.db;
        let mark = erasure::unscrubbed(&mut db.read().await?).await?;
        self.delete_expired_uploads().await?;
        let Some(mark) = mark else { return Ok(true) };
        let scrubbed = db
            .scrub()
            .await
            .inspect_err(|error| tracing::warn!(%error, "cannot scrub erased data from the database's files"));
        if scrubbed.unwrap_or(false) {
            return self.write(|writer| Box::pin(writer.note_scrubbed(mark))).await.map(|()| true);
        }
        Ok(false)
    }

    async fn delete_expired_uploads(&self) -> Result<(), Declined> {
        loop {
            let mut tx = self.context.db.read().await?;
            let now = tx.now().await?;
            if uploads::first_expired(&mut tx, now).await?.is_none() {
                return Ok(());
            }
            drop(tx);
            self.context.db.wait_out_checkpoint().await;
            self.write(|writer| Box::pin(writer.delete_expired_pieces(PIECES_PER_WRITE))).await?;
        }
    }
}
