//! The files that came with a submission. A node holds them in memory while it sends them, so it sends only so many at a
//! time. Work beyond that stays in its lane.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Ms;

/// For a node. One vendor gets half of what the others leave, and a request takes several times its files' size.
const BYTES_AT_ONCE: u64 = 48 << 20;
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

/// The bytes of files that one node is sending, by vendor.
#[derive(Clone, Debug, Default)]
pub struct FilesInFlight(BTreeMap<String, u64>);

impl FilesInFlight {
    pub fn add(&mut self, vendor: &str, bytes: u64) {
        *crate::named(&mut self.0, vendor) += bytes;
    }

    pub fn remove(&mut self, vendor: &str, bytes: u64) {
        *crate::named(&mut self.0, vendor) -= bytes;
    }

    /// A vendor with none in flight always has room, so one that hangs holds up no other.
    pub fn has_room_for(&self, vendor: &str) -> bool {
        let held = self.0.get(vendor).copied().unwrap_or(0);
        held == 0 || held + self.0.values().sum::<u64>() < BYTES_AT_ONCE
    }
}
