//! What a node can run out of by itself. No vendor is to blame, so it costs no attempt and no breaker counts it.

use serde::{Deserialize, Serialize};

/// One vendor's requests may take this many times the connections that are still free, which always leaves some.
const SHARE_OF_FREE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    OpenFiles,
    Memory,
}

/// How many of the node's `free` connections may go to a vendor or receiver that has `held` already.
pub(crate) fn share(free: u32, held: u32) -> u32 {
    free.saturating_mul(SHARE_OF_FREE).saturating_sub(held).div_ceil(SHARE_OF_FREE + 1)
}
