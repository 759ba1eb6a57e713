//! The files of submissions, in pieces.
//!
//! An upload has an expiry while it arrives, which each piece puts off. The batch that accepts its submission takes the
//! expiry away, and the last process to let go of it sets one in the past. Pieces are deleted only after the expiry, a
//! few at a time. So an upload that breaks off, or whose node dies, goes the same way as one that is no longer needed.

use std::collections::BTreeMap;

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt, stream};
use seawall_api::FileFormat;
use seawall_policy::{Ms, ProcessId};
use serde::{Deserialize, Serialize};

use super::{Db, Rows, Sql, Tx, to_json};

/// Every piece but a file's last has this size. Stored files are read by it, so a change takes an upgrade.
pub const PIECE_BYTES: usize = 256 << 10;
const PIECES_PER_READ: u64 = 4;

pub type UploadId = i64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredFile {
    /// Of its part in the submission.
    pub name: String,
    pub filename: String,
    pub media_type: String,
    pub size: u64,
    pub sha256: String,
    pub format: Option<FileFormat>,
    pub first_piece: u64,
}

/// Whether two submissions came with the same files, in whatever order.
pub fn are_same(some: &[StoredFile], others: &[StoredFile]) -> bool {
    let is_among_others = |file: &StoredFile| {
        others.iter().any(|other| *file == StoredFile { first_piece: file.first_piece, ..other.clone() })
    };
    some.len() == others.len() && some.iter().all(is_among_others)
}

pub async fn begin(tx: &mut Tx, id: UploadId, expires_at: Ms) -> sqlx::Result<()> {
    tx.execute(Sql::new("INSERT INTO uploads (id, expires_at) VALUES ($1, $2)").bind((id, expires_at))).await.map(drop)
}

/// False if it has expired, and may have lost pieces.
pub async fn put_off_expiry(tx: &mut Tx, id: UploadId, now: Ms, expires_at: Ms) -> sqlx::Result<bool> {
    let update = Sql::new("UPDATE uploads SET expires_at = $3 WHERE id = $1 AND expires_at > $2");
    Ok(tx.execute(update.bind((id, now, expires_at))).await? == 1)
}

pub async fn add_piece(tx: &mut Tx, id: UploadId, number: u64, bytes: &[u8]) -> sqlx::Result<()> {
    let insert = Sql::new("INSERT INTO file_pieces (upload, number, bytes) VALUES ($1, $2, $3)");
    tx.execute(insert.bind((id, number, bytes))).await.map(drop)
}

/// Those of `ids` that are still whole.
pub async fn unexpired(tx: &mut Tx, ids: Vec<UploadId>, now: Ms) -> sqlx::Result<Vec<UploadId>> {
    let rows = tx.by_id("SELECT id, expires_at FROM uploads WHERE id", ids).await?;
    Ok(rows
        .iter()
        .filter_map(|row| row.columns::<(UploadId, Ms)>().ok())
        .filter(|(_, at)| *at > now)
        .map(|(id, _)| id)
        .collect())
}

pub async fn keep(tx: &mut Tx, id: UploadId, files: &[StoredFile]) -> sqlx::Result<()> {
    let update = Sql::new("UPDATE uploads SET expires_at = NULL, files = $2 WHERE id = $1");
    tx.execute(update.bind((id, to_json(&files)))).await.map(drop)
}

/// Expires this upload, or every one, unless it has been kept.
pub async fn abandon(tx: &mut Tx, id: Option<UploadId>) -> sqlx::Result<()> {
    let update = Sql::new("UPDATE uploads SET expires_at = 0 WHERE expires_at > 0 AND id = coalesce($1, id)");
    tx.execute(update.bind(id)).await.map(drop)
}

/// Takes rows of a process and its upload.
pub async fn add_users(tx: &mut Tx, users: Rows) -> sqlx::Result<()> {
    let insert = "INSERT INTO upload_users (process, upload) SELECT * FROM given";
    tx.write_rows("process BIGINT, upload BIGINT", users, insert).await
}

/// An upload expires with its last user.
pub async fn remove_users(tx: &mut Tx, ids: Vec<ProcessId>) -> sqlx::Result<()> {
    let delete = tx.deletion("upload_users", "process BIGINT") + " RETURNING upload";
    let rows = tx.read_rows("process BIGINT", ids.into_iter().collect(), delete).await?;
    let update = "UPDATE uploads SET expires_at = 0, files = NULL
                  WHERE (SELECT process FROM upload_users WHERE upload = uploads.id LIMIT 1) IS NULL AND id";
    tx.by_id(update, Vec::from_iter(rows.iter().filter_map(|row| row.get(0).ok()))).await.map(drop)
}

pub async fn first_expired(tx: &mut Tx, now: Ms) -> sqlx::Result<Option<UploadId>> {
    let select = Sql::new("SELECT id FROM uploads WHERE expires_at <= $1 ORDER BY expires_at LIMIT 1").bind(now);
    tx.fetch_optional(select).await?.map(|row| row.get(0)).transpose()
}

/// Deletes up to `limit` pieces of expired uploads, and each upload with its last. An upload counts as one more.
pub async fn delete_some_expired(tx: &mut Tx, now: Ms, mut limit: u64) -> sqlx::Result<()> {
    while let Some(id) = first_expired(tx, now).await?.filter(|_| limit > 0) {
        let pieces = "DELETE FROM file_pieces WHERE upload = $1
                      AND number < (SELECT min(number) FROM file_pieces WHERE upload = $1) + $2";
        let deleted = tx.execute(Sql::new(pieces).bind((id, limit))).await?;
        let then = match deleted < limit {
            true => "DELETE FROM uploads WHERE id = $1",
            // It stays expired even if the clock is set back, since part of it is gone.
            false => "UPDATE uploads SET expires_at = 0 WHERE id = $1",
        };
        tx.execute(Sql::new(then).bind(id)).await?;
        limit = limit.saturating_sub(deleted + 1);
    }
    Ok(())
}

/// An upload whose description cannot be read is left out, and a request that needs its files then names what it lacks.
pub async fn files(
    tx: &mut Tx,
    ids: impl IntoIterator<Item = UploadId>,
) -> sqlx::Result<BTreeMap<UploadId, Vec<StoredFile>>> {
    let rows = tx.by_id("SELECT id, files FROM uploads WHERE id", ids).await?;
    Ok(rows.iter().filter_map(|row| row.get(0).ok().zip(row.json(1).ok())).collect())
}

/// A file's pieces, with no transaction held between them. It fails with `RowNotFound` if one is missing or cut short.
pub fn content(db: Db, id: UploadId, file: &StoredFile) -> impl Stream<Item = sqlx::Result<Bytes>> + use<> {
    const BYTES_PER_READ: u64 = PIECES_PER_READ * PIECE_BYTES as u64;
    let (size, first_piece) = (file.size, file.first_piece);
    let read = move |offset: u64| {
        let (db, length) = (db.clone(), BYTES_PER_READ.min(size - offset));
        let from = first_piece + offset / PIECE_BYTES as u64;
        async move {
            let select =
                "SELECT bytes FROM file_pieces WHERE upload = $1 AND number >= $2 AND number < $3 ORDER BY number";
            let select = Sql::new(select).bind((id, from, from + length.div_ceil(PIECE_BYTES as u64)));
            let pieces = db.read().await?.fetch_as(select, |row| row.get::<Vec<u8>>(0).map(Bytes::from)).await?;
            match pieces.iter().map(Bytes::len).sum::<usize>() as u64 == length {
                true => Ok(stream::iter(pieces.into_iter().map(Ok))),
                false => Err(sqlx::Error::RowNotFound),
            }
        }
    };
    stream::iter((0..size).step_by(BYTES_PER_READ as usize).map(Ok)).and_then(read).try_flatten()
}
