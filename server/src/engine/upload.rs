//! Stores a submission's files while they arrive. Each piece is a small write inside a batch, and only a few share one.

use std::time::Duration;

use seawall_policy::Ms;

use super::{Declined, Engine};
use crate::ids::random_bytes;
use crate::store::uploads::UploadId;

/// A megabyte, which adds a few milliseconds to a commit.
pub(super) const PIECES_PER_BATCH: usize = 4;
/// How long a client may take over one piece: about 100 kbit/s.
pub const PIECE_TIMEOUT: Duration = Duration::from_secs(20);
/// After this long without a piece, its node is taken to have died.
const EXPIRES_AFTER: Ms = 45_000;

/// An upload under way. Dropping it deletes the pieces, unless their submission has been accepted.
pub struct Uploader {
    engine: Engine,
    pub id: UploadId,
    pub pieces: u64,
    is_accepted: bool,
}

impl Uploader {
    pub async fn begin(engine: &Engine) -> Result<Self, Declined> {
        let id = (i64::from_le_bytes(random_bytes()) >> 1).abs();
        let uploader = Self { engine: engine.clone(), id, pieces: 0, is_accepted: false };
        engine.write(move |writer| Box::pin(writer.begin_upload(id, EXPIRES_AFTER))).await.map(|()| uploader)
    }

    pub async fn add(&mut self, piece: Vec<u8>) -> Result<(), Declined> {
        let (id, number) = (self.id, self.pieces);
        let _turn = self.engine.context.piece_turns.acquire().await;
        self.engine.context.db.wait_out_checkpoint().await;
        self.engine.write(move |writer| Box::pin(writer.add_piece(id, number, piece, EXPIRES_AFTER))).await?;
        self.pieces += 1;
        Ok(())
    }

    /// It only spares a write: abandoning an upload that was accepted does nothing.
    pub fn accepted(mut self) {
        self.is_accepted = true;
    }
}

impl Drop for Uploader {
    fn drop(&mut self) {
        if self.is_accepted {
            return;
        }
        let (engine, id) = (self.engine.clone(), self.id);
        // If this fails too, the upload expires by itself.
        tokio::spawn(async move {
            if engine.write(move |writer| Box::pin(writer.abandon_upload(id))).await.is_ok() {
                engine.purge().await;
            }
        });
    }
}
