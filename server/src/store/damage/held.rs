//! Events that wait until their process is taken back. The global state's `has_released_events` tells the batch loop to look.

use seawall_policy::ProcessId;
use seawall_policy::batch::{Addressed, Completion};
use serde::{Deserialize, Serialize};

use super::readable_or_kept;
use crate::store::{Sql, Tx, to_json};
use crate::vendor::Notice;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    Answer(Completion),
    Callback {
        vendor: String,
        addressed: Addressed<Notice>,
    },
    /// A command has changed who holds this order key. Only a server has the config that it takes to start the next.
    LineUp {
        order_key: String,
    },
}

/// For an event that waits for no process.
pub const NO_PROCESS: ProcessId = 0;

pub async fn save(tx: &mut Tx, events: &[(ProcessId, Held)]) -> sqlx::Result<()> {
    let rows = events.iter().map(|(process, event)| (process, to_json(event))).collect();
    let insert = "INSERT INTO held_events (process, event) SELECT * FROM given";
    tx.write_rows("process BIGINT, event TEXT", rows, insert).await
}

/// Removes those that wait no longer, and gives them in the order they came.
pub async fn take_released(tx: &mut Tx) -> sqlx::Result<Vec<(ProcessId, Held)>> {
    let delete =
        "DELETE FROM held_events WHERE NOT EXISTS (SELECT 1 FROM damaged d WHERE d.process = held_events.process)
                  RETURNING id, event, process";
    let mut rows = tx.fetch(Sql::new(delete)).await?;
    rows.sort_by_key(|row| row.get::<i64>(0).ok());
    Ok(rows.iter().filter_map(|row| row.get(2).ok().zip(readable_or_kept(row, "held_events", &[0], 1))).collect())
}
