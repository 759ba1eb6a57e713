//! Stored files, as a request's templates get them.

use bytes::Bytes;
use futures_util::TryStreamExt;
use reqwest::header::HeaderValue;

use crate::store::Db;
use crate::store::uploads::{self, StoredFile, UploadId};
use crate::vendor::{File, Files};

/// With no content, which is enough to tell whether a request can be made.
pub fn stand_ins(files: &[StoredFile]) -> Files {
    described(files, |_| "https://seawall.invalid/file".to_owned())
}

/// `url` gives the address of the file at each place.
pub(super) fn described(files: &[StoredFile], url: impl Fn(usize) -> String) -> Files {
    files.iter().enumerate().map(|(place, stored)| file(stored, Bytes::new(), url(place))).collect()
}

pub(super) async fn loaded(
    db: &Db,
    upload: UploadId,
    files: &[StoredFile],
    url: impl Fn(usize) -> String,
) -> sqlx::Result<Files> {
    let mut loaded = Vec::new();
    for (place, stored) in files.iter().enumerate() {
        let mut content = Vec::with_capacity(stored.size as usize);
        let mut pieces = Box::pin(uploads::content(db.clone(), upload, stored));
        while let Some(piece) = pieces.try_next().await? {
            content.extend_from_slice(&piece);
        }
        loaded.push(file(stored, content.into(), url(place)));
    }
    Ok(loaded.into_iter().collect())
}

fn file(stored: &StoredFile, content: Bytes, url: String) -> (String, File) {
    let media_type = stored.media_type.parse().unwrap_or(HeaderValue::from_static("application/octet-stream"));
    (
        stored.name.clone(),
        File { name: stored.filename.clone(), media_type, size: stored.size, content, url: Some(url) },
    )
}
