//! Which share of its flow's split a process falls in. It is drawn once, when the process begins.

use seawall_api::Split;

use crate::process::Process;

/// None for the rest, which has no share. A share that grows keeps the order keys it had, unless one before it moves.
pub fn draw<'s>(split: &'s Split, process: &Process) -> Option<&'s str> {
    let id = process.id.to_le_bytes();
    let point = percentile(process.order_key.as_ref().map_or(&id, |key| key.as_bytes()));
    let mut end = 0;
    split.iter().find_map(|(vendor, percent)| {
        end += percent;
        (point < end).then_some(vendor.as_str())
    })
}

/// FNV-1a, then a mix. It is written out because every node and every release must give a key the same number.
fn percentile(bytes: &[u8]) -> u32 {
    let hash =
        bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    let mixed = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15_u64);
    (((mixed >> 32) * 100) >> 32) as u32
}
