//! The index behind callbacks that name only the vendor's ref. A row is a vendor, a ref and a process.

use seawall_policy::ProcessId;
use seawall_policy::process::Process;

use super::{Given, Rows, Tx};

const COLUMNS: &str = "vendor TEXT, vendor_ref TEXT, process BIGINT";
/// Processes looked at for one ref. Each look clears the finished ones away, so this bounds only a ref that a
/// vendor gives to everything.
const MAX_PROCESSES_PER_REF: i64 = 1_000;

pub fn rows_of(process: &Process) -> impl Iterator<Item = (&str, &str, ProcessId)> {
    (process.calls.iter())
        .flat_map(|call| call.refs.iter().map(|vendor_ref| (call.vendor.as_str(), vendor_ref.as_str(), process.id)))
}

pub async fn save(tx: &mut Tx, rows: Rows) -> sqlx::Result<()> {
    let insert = "INSERT INTO refs (vendor, vendor_ref, process) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING";
    tx.change("refs", [Given::new(COLUMNS, rows, insert)]).await
}

pub async fn delete(tx: &mut Tx, rows: Rows) -> sqlx::Result<()> {
    tx.delete_rows("refs", COLUMNS, rows).await
}

/// The processes that have one of these vendors' refs.
pub async fn processes(tx: &mut Tx, refs: Rows) -> sqlx::Result<Vec<ProcessId>> {
    let is_among_newest = format!(
        "r.vendor = given.vendor AND r.vendor_ref = given.vendor_ref
         AND r.process > coalesce((SELECT process FROM refs WHERE vendor = given.vendor AND vendor_ref = given.vendor_ref
                                   ORDER BY process DESC LIMIT 1 OFFSET {MAX_PROCESSES_PER_REF}), 0)"
    );
    let select = format!("SELECT r.process FROM given {}", tx.join("refs", "r", &is_among_newest));
    let rows = tx.read_rows("vendor TEXT, vendor_ref TEXT", refs, select).await?;
    rows.iter().map(|row| row.get(0)).collect()
}
