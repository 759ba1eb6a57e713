//! Takes processes out of all that would run or list them. Their data and their place on their order key stay.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::process::Rank;
use seawall_policy::shared::Shared;

use super::{Damage, register};
use crate::store::{Tx, lines};

/// In the `state` column.
pub const SET_ASIDE: &str = "set_aside";

/// It may be repeated. The caller moves the global state's revision on, so that no node goes on from a copy in its memory.
pub async fn all(tx: &mut Tx, shared: &Shared, mut found: Vec<Damage>) -> sqlx::Result<()> {
    let ids: Vec<ProcessId> = found.iter().filter_map(|damage| damage.process).collect();
    let (mut states, mut ranks) =
        (BTreeMap::<ProcessId, String>::new(), Vec::from_iter(ids.iter().copied().map(Rank::by_id)));
    for row in tx.by_id("SELECT id, state, place FROM processes WHERE id", ids.clone()).await? {
        let process = row.get(0)?;
        states.insert(process, row.lossy_text(1));
        // If this column is damaged too, the recount that follows finds the lane's entry.
        ranks.extend(row.get(2).map(|place| Rank { place, process }));
    }
    found.iter_mut().for_each(|damage| damage.kept = damage.process.and_then(|id| states.remove(&id)));
    register::add(tx, &found).await?;

    let update = format!(
        "UPDATE processes SET state = '{SET_ASIDE}', stuck = NULL, missed = NULL, late = NULL, wake_at = NULL,
             settled_at = NULL, wall_wake_at = NULL WHERE id"
    );
    tx.by_id(&update, ids.clone()).await?;
    let lanes = shared.global.lanes.keys().flat_map(|lane| ranks.iter().map(|at| (lane.to_string(), *at)));
    lines::move_in_lanes(tx, &Vec::from_iter(lanes), &[]).await
}
