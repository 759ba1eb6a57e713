//! The lock that lets one write transaction run at a time, across all nodes.
//!
//! The server ends a holder that falls silent between statements. None of its timeouts ends one that froze halfway
//! through sending a statement or reading an answer, so the nodes that wait for it do that.

use std::sync::Arc;

use super::connections::{Connections, Transaction};
use crate::store::has_code;

/// The lock's number spells "wall". Under a stricter isolation level, which a server may have as its default, a
/// batch would see the data as it was before the wait.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(x'77616c6c'::bigint)";
const END_FROZEN_HOLDER: &str = "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE locktype = 'advisory' AND classid = 0 AND objid = x'77616c6c'::int AND granted AND datname = current_database()
       AND wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '5 seconds'";
/// Each lasts for the writer's `lock_timeout`. Together they outlast a frozen holder twice over.
const WAITS: u32 = 6;
/// The code for a wait that reached `lock_timeout`.
pub(in crate::store) const LOCK_NOT_AVAILABLE: &str = "55P03";

pub(super) async fn take(writer: &Arc<Connections>) -> sqlx::Result<Transaction> {
    let mut tx = writer.reserve().await?;
    for _ in 1..WAITS {
        match tx.begin(BEGIN).await {
            Err(error) if has_code(&error, LOCK_NOT_AVAILABLE) => tx.begin(END_FROZEN_HOLDER).await?,
            begun => return begun.map(|()| tx),
        }
    }
    tx.begin(BEGIN).await.map(|()| tx)
}
