//! A node holds what a request carries in memory until it is answered, so it sends only so many bytes at a time. Work
//! beyond that stays in its lane.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::is_default;

/// Pools bound what is smaller than this well enough.
const COUNTED_FROM: usize = 16 << 10;

/// A request takes several times its files' size.
pub type FilesInFlight = BytesInFlight<{ 48 << 20 }>;
/// Inputs, results and the replies that are kept for later requests.
pub type PayloadsInFlight = BytesInFlight<{ 384 << 20 }>;
/// Those of one batch, which reads them under the write lock.
pub(crate) type PayloadsToRead = BytesInFlight<{ 4 << 20 }>;

/// By vendor or receiver. Each gets half of what the others leave of `LIMIT`.
#[derive(Clone, Debug, Default)]
pub struct BytesInFlight<const LIMIT: u64>(BTreeMap<String, u64>);

impl<const LIMIT: u64> BytesInFlight<LIMIT> {
    pub fn add(&mut self, to: &str, bytes: u64) {
        *crate::named(&mut self.0, to) += bytes;
    }

    pub fn remove(&mut self, to: &str, bytes: u64) {
        *crate::named(&mut self.0, to) -= bytes;
        self.0.retain(|_, held| *held > 0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One with none in flight always has room, so one that hangs holds up no other.
    pub fn has_room_for(&self, to: &str) -> bool {
        let held = self.0.get(to).copied().unwrap_or(0);
        held == 0 || held + self.0.values().sum::<u64>() < LIMIT
    }
}

/// The bytes of what is stored apart from a process. Each is 0 unless it is large.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sizes {
    pub(crate) input: u64,
    /// The largest of its result and of the replies that are kept.
    pub(crate) reply: u64,
}

impl Sizes {
    pub(crate) fn of_input(bytes: usize) -> Self {
        Self { input: counted(bytes), reply: 0 }
    }

    pub(crate) fn note_reply(&mut self, bytes: usize) {
        self.reply = self.reply.max(counted(bytes));
    }
}

fn counted(bytes: usize) -> u64 {
    if bytes < COUNTED_FROM { 0 } else { bytes as u64 }
}

/// No vendor has such a name.
pub(crate) fn receiver_of(flow: &str) -> String {
    format!("@{flow}")
}
