//! Moves an installation from SQLite to PostgreSQL, row for row. Both have the same tables.
//!
//! The source is marked as moved before the target commits, so there is no moment at which both could be served.

use anyhow::{Context, bail, ensure};
use futures_util::TryStreamExt;
use seawall_api::Time;
use sqlx::AssertSqlSafe;

use super::cells::Cell;
use super::{Database, Db, Row, Rows, Sql, Tx, backup, format, postgres, shared};

/// The mark's kind in `shared`.
const MARK: &str = "moved";
/// The first is the same in both. The second is tower-sessions' own, and has another shape in each.
const LEFT_OUT: [&str; 2] = ["_sqlx_migrations", "tower_sessions"];
/// A migration gives it its one row.
const INSTALLATION: &str = "installation";
/// For each statement, which has a time limit.
const ROWS_AT_ONCE: usize = 2_000;
const BYTES_AT_ONCE: usize = 8 << 20;

pub struct Copied {
    pub processes: u64,
    /// The source had been moved before, so its open work may have been done since.
    pub is_repeat: bool,
}

pub async fn ensure_not_moved(db: &Db) -> anyhow::Result<()> {
    let Some(at) = moved_at(&mut db.read().await?).await? else { return Ok(()) };
    bail!(
        "this database was moved to PostgreSQL at {at}, so serving it would do its open work twice. Set `database` to \
         that URL. To go back to this file all the same, run `seawall restored`"
    )
}

pub async fn take_mark(tx: &mut Tx) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM shared WHERE kind = $1").bind(MARK)).await.map(drop)
}

async fn moved_at(tx: &mut Tx) -> sqlx::Result<Option<Time>> {
    let row = tx.fetch_optional(Sql::new("SELECT data FROM shared WHERE kind = $1").bind(MARK)).await?;
    Ok(row.map(|row| Time(row.json(0).unwrap_or_default())))
}

/// No server may be using `source`.
pub async fn to_postgres(source: &Db, url: &str) -> anyhow::Result<Copied> {
    let select = Sql::new("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
    let mut tables: Vec<String> = source.read().await?.fetch_as(select, |row| row.get(0)).await?;
    let present = postgres::tables(url).await.context("cannot open the PostgreSQL database")?;
    let is_ours = |table: &&String| tables.contains(table) || LEFT_OUT.contains(&table.as_str());
    if let Some(table) = present.iter().find(|table| !is_ours(table)) {
        bail!(
            "the target is not empty: it has the table {table}. Nothing was changed. Give Seawall a database of its own"
        );
    }
    tables.retain(|table| !LEFT_OUT.contains(&table.as_str()));
    let target = Db::open(&Database::Postgres(url.to_owned())).await?;

    // The lock keeps commands from changing the source meanwhile.
    let (mut from, mut to) = (source.write_patiently().await?, target.write().await?);
    to.execute(Sql::new("SET LOCAL idle_in_transaction_session_timeout = 0")).await?;
    for table in tables.iter().filter(|table| *table != INSTALLATION) {
        let is_empty = to.fetch_optional(Sql::new(format!("SELECT 1 FROM {table} LIMIT 1"))).await?.is_none();
        ensure!(
            is_empty,
            "the target is not empty: Seawall has used it, and it has rows in {table}. Nothing was changed"
        );
    }
    to.execute(Sql::new(format!("DELETE FROM {INSTALLATION}"))).await?;
    let (is_repeat, now, mut processes) = (moved_at(&mut from).await?.is_some(), from.now().await?, 0);
    for table in &tables {
        let count = copy_table(&mut source.read().await?, &mut to, table)
            .await
            .with_context(|| format!("cannot copy {table}. Nothing was changed"))?;
        processes += if table == "processes" { count } else { 0 };
    }
    copy_sessions(&mut from, &mut to).await?;
    take_mark(&mut to).await?;
    if is_repeat {
        backup::mark_restored(&mut to, now).await?;
    }
    if format::stored(&mut to).await? >= 2 {
        format::fence_out_format_1(&mut to).await?;
    }
    from.execute(Sql::new(shared::PUT).bind((MARK, now.to_string()))).await?;
    from.commit().await?;
    to.commit()
        .await
        .context("the target may not have taken the copy, and the source is marked as moved. Run this again")?;
    target.close().await;
    Ok(Copied { processes, is_repeat })
}

/// Returns how many rows it has.
async fn copy_table(from: &mut Tx, to: &mut Tx, table: &str) -> anyhow::Result<u64> {
    let Tx::SqliteRead(from) = from else { bail!("the source is not SQLite") };
    let select = "SELECT column_name::text, upper(data_type), is_identity = 'YES' FROM information_schema.columns
                  WHERE table_schema = current_schema() AND table_name = $1";
    let columns: Vec<(String, String, bool)> = to.fetch_as(Sql::new(select).bind(table), |row| row.columns()).await?;
    let names = Vec::from_iter(columns.iter().map(|(name, ..)| name.as_str())).join(", ");
    let kinds = Vec::from_iter(columns.iter().map(|(name, kind, _)| format!("{name} {kind}"))).join(", ");
    let insert = format!("INSERT INTO {table} ({names}) OVERRIDING SYSTEM VALUE SELECT * FROM given");

    let mut source = sqlx::query(AssertSqlSafe(format!("SELECT {names} FROM {table}"))).fetch(&mut **from);
    let (mut rows, mut bytes, mut count) = (Rows::default(), 0, 0);
    while let Some(row) = source.try_next().await?.map(Row::Sqlite) {
        for (place, (name, kind, _)) in columns.iter().enumerate() {
            let cell = cell(&row, place, kind)
                .with_context(|| format!("a row's `{name}` is damaged; `seawall recount` may name it"))?;
            bytes += cell.text().map_or(0, str::len) + cell.bytes().map_or(0, <[u8]>::len);
            rows.push(cell);
        }
        count += 1;
        if count % ROWS_AT_ONCE == 0 || bytes >= BYTES_AT_ONCE {
            to.write_rows(&kinds, std::mem::take(&mut rows), &insert).await?;
            bytes = 0;
        }
    }
    to.write_rows(&kinds, rows, &insert).await?;
    for (name, ..) in columns.iter().filter(|(.., is_identity)| *is_identity) {
        to.fetch(Sql::new(format!(
            "SELECT setval(pg_get_serial_sequence('{table}', '{name}'), max({name})) FROM {table}"
        )))
        .await?;
    }
    Ok(count as u64)
}

/// So that nobody has to sign in again. A store that has never been served has no such table.
async fn copy_sessions(from: &mut Tx, to: &mut Tx) -> sqlx::Result<()> {
    if from.fetch_optional(Sql::new("SELECT 1 FROM sqlite_schema WHERE name = 'tower_sessions'")).await?.is_none() {
        return Ok(());
    }
    let rows = from.fetch(Sql::new("SELECT id, data, CAST(expiry_date AS TEXT) FROM tower_sessions")).await?;
    let rows = rows.iter().map(|row| Ok((cell(row, 0, "TEXT")?, cell(row, 1, "BYTEA")?, cell(row, 2, "TEXT")?)));
    let insert = "INSERT INTO tower_sessions SELECT id, data, CAST(expiry_date AS TIMESTAMPTZ) FROM given";
    to.write_rows("id TEXT, data BYTEA, expiry_date TEXT", rows.collect::<sqlx::Result<_>>()?, insert).await
}

fn cell(row: &Row, place: usize, kind: &str) -> sqlx::Result<Cell> {
    Ok(match kind {
        "BIGINT" => Cell::Int(row.get(place)?),
        "BYTEA" => Cell::Bytes(row.get(place)?),
        // Only a damaged row has text that PostgreSQL refuses, and it stays damaged there.
        _ => Cell::Text(row.lossy_text_or_null(place).map(|text| text.replace('\0', "\u{fffd}").into())),
    })
}
