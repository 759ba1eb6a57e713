//! The files that came with a submission.

use serde::{Deserialize, Serialize};

use crate::Ms;

const SLOWEST_BYTES_PER_SECOND: u64 = 2 << 20;
/// Of one upload.
pub const MAX_UPLOAD_BYTES: u64 = 50 << 20;

/// Steps and copies share their first process's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    pub id: i64,
    /// Of all its files.
    pub bytes: u64,
}

/// How long a node may take to read so many bytes from the database. A request's lease is that much longer.
pub fn time_to_load(bytes: u64) -> Ms {
    (bytes * 1_000 / SLOWEST_BYTES_PER_SECOND) as Ms
}
