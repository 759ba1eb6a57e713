//! The rows that hold `Shared`.

use std::collections::BTreeMap;

use seawall_policy::shared::{GlobalState, Shared};

use super::damage::{Damage, WANT_RECORD};
use super::format::{FORMAT, Outgrown};
use super::{Db, Given, Row, Rows, Sql, Tx, to_json};

/// Writes `$2` to the one row of the kind `$1`, such as the format's number.
pub(super) const PUT: &str = "INSERT INTO shared (kind, name, data) VALUES ($1, '', $2)
    ON CONFLICT (kind, name) DO UPDATE SET data = excluded.data";

/// The revision is the global state's first field, so the rest is neither sent nor parsed.
pub(super) const REVISION: &str = "SELECT substr(data, 1, 40) FROM shared WHERE kind = 'ledger' AND name = ''";

pub(super) struct Read {
    /// Without the rows that are damaged.
    pub shared: Shared,
    pub has_global: bool,
    /// By kind and name.
    pub damaged: BTreeMap<(String, String), Damage>,
}

pub(super) async fn read(tx: &mut Tx) -> sqlx::Result<Read> {
    let (mut shared, mut has_global, mut damaged) = (Shared::default(), false, BTreeMap::new());
    for row in tx.fetch(Sql::new("SELECT kind, name, data FROM shared WHERE kind <> 'secret'")).await? {
        let (kind, name) = (row.lossy_text(0), row.lossy_text(1));
        has_global |= kind == "ledger";
        let read = match kind.as_str() {
            "vendor" => row.json(2).map(|state| shared.vendors.insert_stored(name.clone(), state)),
            "flow" => row.json(2).map(|state| shared.flows.insert_stored(name.clone(), state)),
            "ledger" => row.json(2).map(|global| shared.global = global),
            "format" => match row.json(2) {
                Ok(format) if format > FORMAT => return Err(sqlx::Error::Decode(Outgrown(format).into())),
                _ => Ok(()),
            },
            _ => Ok(()),
        };
        if let Err(error) = read {
            damaged.insert((kind, name), Damage::of_row(&row, "shared", &[0, 1], &error).keeping(&row, 2));
        }
    }
    Ok(Read { shared, has_global, damaged })
}

/// For a reader: a damaged row reads as unused until it is replaced. A writer calls `damage::shared::load_or_replace`.
pub async fn load(tx: &mut Tx) -> sqlx::Result<Shared> {
    let Read { shared, damaged, .. } = read(tx).await?;
    if !damaged.is_empty() {
        WANT_RECORD.raise();
    }
    Ok(shared)
}

/// For a reader, like `load`.
pub async fn global(tx: &mut Tx) -> sqlx::Result<GlobalState> {
    let row = tx.fetch_optional(Sql::new("SELECT data FROM shared WHERE kind = 'ledger'")).await?;
    Ok(row.and_then(|row| row.json(0).inspect_err(|_| WANT_RECORD.raise()).ok()).unwrap_or_default())
}

/// It moves with every write that a batch must know of.
pub async fn revision(db: &Db) -> sqlx::Result<Option<i64>> {
    Ok(db.read_once(REVISION).await?.first().and_then(revision_in))
}

pub(super) fn revision_in(row: &Row) -> Option<i64> {
    row.lossy_text(0).strip_prefix(r#"{"revision":"#)?.split_once(',')?.0.parse().ok()
}

/// Has open pages read again, after a write outside a batch. A damaged row is left for a server to replace.
pub async fn advance_revision(tx: &mut Tx) -> sqlx::Result<()> {
    let Read { mut shared, has_global, damaged } = read(tx).await?;
    shared.global.revision += 1;
    if has_global && damaged.is_empty() { save(tx, &mut shared).await } else { Ok(()) }
}

/// Writes the global state, and the vendors and flows that have changed.
pub async fn save(tx: &mut Tx, shared: &mut Shared) -> sqlx::Result<()> {
    let mut rows = Rows::default();
    rows.push(("ledger", "", to_json(&shared.global)));
    shared.vendors.changed().for_each(|(name, state)| rows.push(("vendor", name, to_json(state))));
    shared.flows.changed().for_each(|(name, state)| rows.push(("flow", name, to_json(state))));
    shared.mark_stored();
    let upsert = "INSERT INTO shared (kind, name, data) SELECT kind, name, data FROM given WHERE true
                  ON CONFLICT (kind, name) DO UPDATE SET data = excluded.data";
    tx.change("shared", [Given::new("kind TEXT, name TEXT, data TEXT", rows, upsert)]).await
}
