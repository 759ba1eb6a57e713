//! The support desk's own tables. They stand beside the processes, so that work which nobody looks at pays nothing.

pub mod bulk;
pub mod notes;
pub mod related;
pub mod resends;
pub mod reviews;

use std::ops::RangeInclusive;

use seawall_policy::ProcessId;

use super::{Sql, Tx};

/// Deletes the rows of the processes in `range` that are gone. For most ranges that is one look into each index.
pub async fn forget(tx: &mut Tx, range: RangeInclusive<ProcessId>) -> sqlx::Result<()> {
    let by_process = ["notes", "claims", "lineage", "resends"].map(|table| (table, "process"));
    for (table, column) in by_process.into_iter().chain([("resends", "again")]) {
        let delete = format!(
            "DELETE FROM {table} WHERE {column} BETWEEN $1 AND $2
             AND NOT EXISTS (SELECT 1 FROM processes p WHERE p.id = {table}.{column})
             AND NOT EXISTS (SELECT 1 FROM damaged d WHERE d.process = {table}.{column})"
        );
        tx.execute(Sql::new(delete).bind((*range.start(), *range.end()))).await?;
    }
    Ok(())
}
