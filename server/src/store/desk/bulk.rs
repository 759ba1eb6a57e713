//! Bulk jobs and their frozen sets. A job's row exists before its items and outlives them, so none is ever orphaned.

use seawall_api::desk::BulkState;
use seawall_policy::bulk::{Item, Job, JobId, Skip};
use seawall_policy::process::first_id_at;
use seawall_policy::{Ms, ProcessId};

use crate::store::{Row, Rows, Sql, Tx, damage, to_json};

/// Per person. Each may hold a million rows, so the oldest gives way.
const MAX_PREVIEWS: i64 = 50;

fn from_row(row: &Row) -> sqlx::Result<Job> {
    let job = Job { id: row.get(0)?, ..row.json(1)? };
    let is_possible = job.state == BulkState::Preview || job.confirmed.is_some();
    is_possible.then_some(job).ok_or_else(|| sqlx::Error::Decode("nobody has confirmed it".into()))
}

async fn fetch(tx: &mut Tx, sql: Sql) -> sqlx::Result<Vec<Job>> {
    Ok(tx.fetch(sql).await?.iter().filter_map(|row| damage::readable(row, "bulk_jobs", &[0], from_row)).collect())
}

/// Gives the job its id, and a row that `get` does not find until the job is saved.
pub async fn reserve(tx: &mut Tx, job: &mut Job) -> sqlx::Result<()> {
    let give_way = "UPDATE bulk_jobs SET expires_at = 0 WHERE author = $1 AND confirmed = 0 AND id <=
                    (SELECT id FROM bulk_jobs WHERE author = $1 AND confirmed = 0 ORDER BY id DESC LIMIT 1 OFFSET $2)";
    tx.execute(Sql::new(give_way).bind((&job.author, MAX_PREVIEWS - 1))).await?;
    let last = tx.fetch_optional(Sql::new("SELECT id FROM bulk_jobs ORDER BY id DESC LIMIT 1")).await?;
    job.id = first_id_at(job.created_at).max(last.map_or(Ok(0), |row| row.get(0))? + 1);
    let insert = "INSERT INTO bulk_jobs (id, author, confirmed, expires_at, data) VALUES ($1, $2, 0, $3, '')";
    tx.execute(Sql::new(insert).bind((job.id, &job.author, job.expires_at()))).await.map(drop)
}

/// False if the job has expired, and may have lost items.
pub async fn save_unless_expired(tx: &mut Tx, job: &Job, now: Ms) -> sqlx::Result<bool> {
    let update = "UPDATE bulk_jobs SET confirmed = $2, stepped_at = $3, expires_at = $4, data = $5
                  WHERE id = $1 AND (expires_at IS NULL OR expires_at > $6)";
    let stepped_at = (job.state == BulkState::Running).then_some(job.changed_at);
    let update = Sql::new(update).bind((job.id, job.confirmed.is_some(), stepped_at, job.expires_at()));
    Ok(tx.execute(update.bind((to_json(job), now))).await? == 1)
}

pub async fn get(tx: &mut Tx, id: JobId, now: Ms) -> sqlx::Result<Option<Job>> {
    let select =
        "SELECT id, data FROM bulk_jobs WHERE id = $1 AND data <> '' AND (expires_at IS NULL OR expires_at > $2)";
    Ok(fetch(tx, Sql::new(select).bind((id, now))).await?.pop())
}

/// Newest first.
pub async fn confirmed(tx: &mut Tx, before: Option<JobId>, limit: usize, now: Ms) -> sqlx::Result<Vec<Job>> {
    let select =
        "SELECT id, data FROM bulk_jobs WHERE id < $1 AND confirmed = 1 AND (expires_at IS NULL OR expires_at > $2)
                  ORDER BY id DESC LIMIT $3";
    fetch(tx, Sql::new(select).bind((before.unwrap_or(i64::MAX), now, limit))).await
}

/// Those that have waited longest for a step come first.
pub async fn running(tx: &mut Tx, limit: i64) -> sqlx::Result<Vec<Job>> {
    let select = "SELECT id, data FROM bulk_jobs WHERE stepped_at IS NOT NULL ORDER BY stepped_at LIMIT $1";
    let jobs = fetch(tx, Sql::new(select).bind(limit)).await?;
    Ok(jobs.into_iter().filter(|job| job.state == BulkState::Running).collect())
}

/// A job that found one of these processes by a search or a reason holds what was typed, so it loses its filter.
pub async fn forget_searches_for(tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<()> {
    let searches = Sql::new(
        r#"SELECT id, data FROM bulk_jobs WHERE data LIKE '%"q=%' OR data LIKE '%&q=%' OR data LIKE '%reason=%'"#,
    );
    for job in fetch(tx, searches).await? {
        let select = format!(
            "SELECT 1 FROM given {}",
            tx.join("bulk_items", "i", "i.job = given.job AND i.place = given.place")
        );
        let places = ids.iter().map(|id| (job.id, job.place_of(*id))).collect();
        if !tx.read_rows("job BIGINT, place BIGINT", places, select).await?.is_empty() {
            let update = Sql::new("UPDATE bulk_jobs SET data = $2 WHERE id = $1");
            tx.execute(update.bind((job.id, to_json(&Job { query: None, ..job })))).await?;
        }
    }
    Ok(())
}

/// Adds nothing to a job that is gone.
pub async fn add_items(tx: &mut Tx, job: JobId, items: &[Item]) -> sqlx::Result<()> {
    let rows: Rows =
        items.iter().map(|item| (job, item.place, item.needs_force, item.version, &item.claimed_by)).collect();
    let insert = "INSERT INTO bulk_items (job, place, needs_force, version, claimed_by) SELECT * FROM given
                  WHERE EXISTS (SELECT 1 FROM bulk_jobs WHERE id = given.job)";
    tx.write_rows("job BIGINT, place BIGINT, needs_force BIGINT, version BIGINT, claimed_by TEXT", rows, insert).await
}

pub async fn next_items(tx: &mut Tx, job: &Job, limit: usize) -> sqlx::Result<Vec<Item>> {
    let select = "SELECT place, needs_force, version, claimed_by FROM bulk_items
                  WHERE job = $1 AND place > $2 ORDER BY place LIMIT $3";
    let item = |row: &Row| {
        Ok(Item {
            place: row.get(0)?,
            needs_force: row.get::<i64>(1)? != 0,
            version: row.get::<Option<i64>>(2)?.map(|version| version as u32),
            claimed_by: row.lossy_text_or_null(3),
        })
    };
    tx.fetch_as(Sql::new(select).bind((job.id, job.reached.unwrap_or(i64::MIN), limit)), item).await
}

/// Takes each skipped item's place and reason.
pub async fn save_skips(tx: &mut Tx, job: JobId, skips: &[(i64, Skip)]) -> sqlx::Result<()> {
    // An upsert finds each row by its key on both databases, which an update from a join does not promise.
    let upsert = "INSERT INTO bulk_items (job, place, needs_force, skipped_because)
                  SELECT job, place, 0, reason FROM given WHERE true
                  ON CONFLICT (job, place) DO UPDATE SET skipped_because = excluded.skipped_because";
    let rows = skips.iter().map(|(place, reason)| (job, place, to_json(reason))).collect();
    tx.write_rows("job BIGINT, place BIGINT, reason TEXT", rows, upsert).await
}

/// In the order in which the job met them. A reason is a `Skip`, or from format 1 a sentence.
pub async fn skips(
    tx: &mut Tx,
    job: &Job,
    reason: Option<Result<&Skip, &str>>,
    after: Option<ProcessId>,
    limit: usize,
) -> sqlx::Result<Vec<(ProcessId, Result<Skip, String>)>> {
    let select = "SELECT abs(place), skipped_because FROM bulk_items
                  WHERE job = $1 AND place > $2 AND skipped_because IS NOT NULL
                  AND skipped_because = coalesce($4, skipped_because) ORDER BY place LIMIT $3";
    let after = after.map_or(i64::MIN, |process| job.place_of(process));
    let reason = reason.map(|reason| reason.map_or_else(str::to_owned, to_json));
    let skip = |row: &Row| Ok((row.get(0)?, row.json(1).map_err(|_| row.lossy_text(1))));
    tx.fetch_as(Sql::new(select).bind((job.id, after, limit, reason)), skip).await
}

/// Deletes up to `limit` items of one expired job, and the job with its last. False if no job has expired.
pub async fn delete_some_expired(tx: &mut Tx, now: Ms, limit: i64) -> sqlx::Result<bool> {
    let expired = Sql::new("SELECT id FROM bulk_jobs WHERE expires_at <= $1 LIMIT 1").bind(now);
    let Some(row) = tx.fetch_optional(expired).await? else { return Ok(false) };
    let job: JobId = row.get(0)?;
    let items = "DELETE FROM bulk_items WHERE job = $1 AND place <=
                 (SELECT max(place) FROM (SELECT place FROM bulk_items WHERE job = $1 ORDER BY place LIMIT $2) AS oldest)";
    let then = match tx.execute(Sql::new(items).bind((job, limit))).await? < limit as u64 {
        true => "DELETE FROM bulk_jobs WHERE id = $1",
        // It stays expired even if the clock is set back, since part of its set is gone.
        false => "UPDATE bulk_jobs SET expires_at = 0 WHERE id = $1",
    };
    tx.execute(Sql::new(then).bind(job)).await.map(|_| true)
}
