//! Takes processes out of all that would run or list them. Their data and their place on their order key stay.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::shared::Shared;

use super::{Damage, register};
use crate::store::{Rows, Tx};

/// In the `state` column.
pub const SET_ASIDE: &str = "set_aside";

/// It may be repeated. The caller moves the global state's revision on, so that no node goes on from a copy in its memory.
pub async fn all(tx: &mut Tx, shared: &Shared, mut found: Vec<Damage>) -> sqlx::Result<()> {
    let ids: Vec<ProcessId> = found.iter().filter_map(|damage| damage.process).collect();
    let mut states = BTreeMap::<ProcessId, String>::new();
    for row in tx.by_id("SELECT id, state FROM processes WHERE id", ids.clone()).await? {
        states.insert(row.get(0)?, row.lossy_text(1));
    }
    found.iter_mut().for_each(|damage| damage.kept = damage.process.and_then(|id| states.remove(&id)));
    register::add(tx, &found).await?;

    let update = format!(
        "UPDATE processes SET state = '{SET_ASIDE}', stuck = NULL, missed = NULL, late = NULL, wake_at = NULL,
             settled_at = NULL, scheduled_for = NULL WHERE id"
    );
    tx.by_id(&update, ids.clone()).await?;
    let lanes: Rows = shared.global.lanes.keys().flat_map(|lane| ids.iter().map(|id| (lane.to_string(), id))).collect();
    tx.delete_rows("lanes", "lane TEXT, process BIGINT", lanes).await
}
