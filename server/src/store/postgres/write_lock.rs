//! The lock that lets one write transaction run at a time, across all nodes.
//!
//! The server ends a holder that falls silent between statements. None of its timeouts ends one that froze halfway
//! through sending a statement or reading an answer, so the nodes that wait for it do that.

use std::sync::{Arc, LazyLock};

use super::NOW;
use super::connections::{Connections, Transaction};
use crate::store::has_code;
use crate::store::shared::REVISION;

/// The lock's number spells "wall". Under a stricter isolation level, which a server may have as its default, a
/// batch would see the data as it was before the wait.
static BEGIN: LazyLock<String> = LazyLock::new(|| {
    format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(x'77616c6c'::bigint);
         SELECT ({REVISION}), {NOW}"
    )
});
const END_FROZEN_HOLDER: &str = "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE locktype = 'advisory' AND classid = 0 AND objid = x'77616c6c'::int AND granted AND datname = current_database()
       AND wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '5 seconds'";
/// Each lasts for the writer's `lock_timeout`. Together they outlast a frozen holder twice over.
const WAITS: u32 = 6;
/// The code for a wait that reached `lock_timeout`.
pub(in crate::store) const LOCK_NOT_AVAILABLE: &str = "55P03";

pub(super) async fn take(writer: &Arc<Connections>) -> sqlx::Result<Transaction> {
    let mut tx = writer.reserve().await?;
    let mut begun = tx.begin(&BEGIN).await;
    for _ in 1..WAITS {
        if begun.as_ref().is_err_and(|error| has_code(error, LOCK_NOT_AVAILABLE)) {
            tx.begin(END_FROZEN_HOLDER).await?;
            begun = tx.begin(&BEGIN).await;
        }
    }
    tx.found = begun?.pop();
    Ok(tx)
}
