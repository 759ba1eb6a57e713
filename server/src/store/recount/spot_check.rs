//! A deleted row causes no error, so open work is counted now and then. That reads only its index entries.

use crate::store::{self, Rows, Tx};

/// Whether the counts of open work and the lengths of the lanes agree with their rows.
pub async fn counts_agree(tx: &mut Tx) -> sqlx::Result<bool> {
    let (shared, mut kinds) = (store::shared::load(tx).await?, Rows::default());
    for (flow, stored) in shared.flows.iter() {
        for (state, vendors) in stored.counts.processes.iter().filter(|(state, _)| !state.is_final()) {
            vendors.iter().for_each(|(vendor, count)| kinds.push((flow, state.as_str(), vendor, count)));
        }
    }
    let select = "SELECT 1 FROM given WHERE counted <> (
                      SELECT count(*) FROM processes p WHERE p.flow = given.flow AND p.state = given.state AND p.vendor = given.vendor)";
    if !tx.read_rows("flow TEXT, state TEXT, vendor TEXT, counted BIGINT", kinds, select).await?.is_empty() {
        return Ok(false);
    }
    let lanes = shared.global.lanes.iter().map(|(lane, length)| (lane.to_string(), length)).collect();
    let select = "SELECT 1 FROM given WHERE counted <> (SELECT count(*) FROM lanes l WHERE l.lane = given.lane)";
    Ok(tx.read_rows("lane TEXT, counted BIGINT", lanes, select).await?.is_empty())
}
