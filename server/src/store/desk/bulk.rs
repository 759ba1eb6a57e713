//! Bulk jobs and their frozen sets. A job's row exists before its items and outlives them, so none is ever orphaned.

use seawall_api::desk::{BulkState, Claim};
use seawall_api::{Action, State};
use seawall_policy::Ms;
use seawall_policy::process::{Process, ProcessId, first_id_at};
use serde::{Deserialize, Serialize};

use super::skip_reasons::SkipReasons;
use crate::store::rollups::{DAY, MINUTE};
use crate::store::{Row, Rows, Sql, Tx, damage, to_json};

/// After this the counts that the person saw are too old to confirm.
pub const KEEP_PREVIEW: Ms = 30 * MINUTE;
/// Long enough to go through the skips after a weekend. The audit log keeps what was done.
pub const KEEP_FINISHED: Ms = 7 * DAY;
/// Per person. Each may hold a million rows, so the oldest gives way.
const MAX_PREVIEWS: i64 = 50;

/// Like a process's id, it holds the time, so that none is given out twice.
pub type JobId = i64;

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    #[serde(skip)]
    pub id: JobId,
    pub action: Action,
    pub state: BulkState,
    pub query: Option<String>,
    pub author: String,
    /// When the set was frozen.
    pub created_at: Ms,
    pub count: u64,
    pub would_skip: u64,
    #[serde(default, skip_serializing_if = "SkipReasons::is_empty")]
    pub would_skip_reasons: SkipReasons,
    /// Those of `would_skip` that a colleague was reviewing.
    #[serde(default)]
    pub claimed: u64,
    pub needs_force: u64,
    pub confirmed: Option<Confirmation>,
    /// The place of the last item that was done or skipped.
    pub reached: Option<i64>,
    pub done: u64,
    pub skipped: u64,
    #[serde(default, skip_serializing_if = "SkipReasons::is_empty")]
    pub skip_reasons: SkipReasons,
    pub stopped_by: Option<String>,
    /// When it last changed.
    pub changed_at: Ms,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Confirmation {
    pub actor: String,
    pub reason: String,
    pub force: bool,
}

/// A process as the preview found it.
#[derive(Default)]
pub struct Item {
    pub place: i64,
    pub needs_force: bool,
    pub version: Option<u32>,
    /// The preview promised to leave it to this colleague.
    pub claimed_by: Option<String>,
}

impl Item {
    pub fn process(&self) -> ProcessId {
        self.place.abs()
    }
}

impl Job {
    pub fn preview(action: Action, query: Option<String>, author: String, now: Ms) -> Self {
        Self {
            id: 0,
            action,
            state: BulkState::Preview,
            query,
            author,
            created_at: now,
            count: 0,
            would_skip: 0,
            would_skip_reasons: SkipReasons::default(),
            claimed: 0,
            needs_force: 0,
            confirmed: None,
            reached: None,
            done: 0,
            skipped: 0,
            skip_reasons: SkipReasons::default(),
            stopped_by: None,
            changed_at: now,
        }
    }

    /// Cancelling takes the newest first: cancelling the head of an order key would let the next one go out.
    pub fn place_of(&self, process: ProcessId) -> i64 {
        if self.action == Action::Cancel { -process } else { process }
    }

    /// The colleague of `actor` who is reviewing the process, if the job would take the decision from them.
    pub fn gives_way_to<'c>(&self, process: &Process, claim: Option<&'c Claim>, actor: &str) -> Option<&'c str> {
        let decides = self.action != Action::Republish && process.state == State::Review;
        claim.map(|claim| claim.by.as_str()).filter(|by| decides && *by != actor)
    }

    pub fn expires_at(&self) -> Option<Ms> {
        match self.state {
            BulkState::Preview => Some(self.created_at + KEEP_PREVIEW),
            BulkState::Running => None,
            BulkState::Completed | BulkState::Stopped => Some(self.changed_at + KEEP_FINISHED),
        }
    }
}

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
    tx.execute(Sql::new(give_way).bind(job.author.as_str()).bind(MAX_PREVIEWS - 1)).await?;
    let last = tx.fetch_optional(Sql::new("SELECT id FROM bulk_jobs ORDER BY id DESC LIMIT 1")).await?;
    job.id = first_id_at(job.created_at).max(last.map_or(Ok(0), |row| row.get(0))? + 1);
    let insert = "INSERT INTO bulk_jobs (id, author, confirmed, expires_at, data) VALUES ($1, $2, 0, $3, '')";
    tx.execute(Sql::new(insert).bind(job.id).bind(job.author.as_str()).bind(job.expires_at())).await.map(drop)
}

/// False if the job has expired, and may have lost items.
pub async fn save_unless_expired(tx: &mut Tx, job: &Job, now: Ms) -> sqlx::Result<bool> {
    let update = "UPDATE bulk_jobs SET confirmed = $2, stepped_at = $3, expires_at = $4, data = $5
                  WHERE id = $1 AND (expires_at IS NULL OR expires_at > $6)";
    let stepped_at = (job.state == BulkState::Running).then_some(job.changed_at);
    let update = Sql::new(update).bind(job.id).bind(job.confirmed.is_some()).bind(stepped_at).bind(job.expires_at());
    Ok(tx.execute(update.bind(to_json(job)).bind(now)).await? == 1)
}

pub async fn get(tx: &mut Tx, id: JobId, now: Ms) -> sqlx::Result<Option<Job>> {
    let select =
        "SELECT id, data FROM bulk_jobs WHERE id = $1 AND data <> '' AND (expires_at IS NULL OR expires_at > $2)";
    Ok(fetch(tx, Sql::new(select).bind(id).bind(now)).await?.pop())
}

/// Newest first.
pub async fn confirmed(tx: &mut Tx, before: Option<JobId>, limit: usize, now: Ms) -> sqlx::Result<Vec<Job>> {
    let select =
        "SELECT id, data FROM bulk_jobs WHERE id < $1 AND confirmed = 1 AND (expires_at IS NULL OR expires_at > $2)
                  ORDER BY id DESC LIMIT $3";
    fetch(tx, Sql::new(select).bind(before.unwrap_or(i64::MAX)).bind(now).bind(limit as i64)).await
}

/// Those that have waited longest for a step come first.
pub async fn running(tx: &mut Tx, limit: i64) -> sqlx::Result<Vec<Job>> {
    let select = "SELECT id, data FROM bulk_jobs WHERE stepped_at IS NOT NULL ORDER BY stepped_at LIMIT $1";
    let jobs = fetch(tx, Sql::new(select).bind(limit)).await?;
    Ok(jobs.into_iter().filter(|job| job.state == BulkState::Running).collect())
}

/// Adds nothing to a job that is gone.
pub async fn add_items(tx: &mut Tx, job: JobId, items: &[Item]) -> sqlx::Result<()> {
    let rows: Rows = items.iter().map(|item| (item.place, item.needs_force, item.version, &item.claimed_by)).collect();
    let insert = "INSERT INTO bulk_items (job, place, needs_force, version, claimed_by)
                  SELECT $2, place, needs_force, version, claimed_by FROM given
                  WHERE EXISTS (SELECT 1 FROM bulk_jobs WHERE id = $2)";
    let columns = "place BIGINT, needs_force BIGINT, version BIGINT, claimed_by TEXT";
    tx.execute(Sql::with_rows(columns, rows, insert).bind(job)).await.map(drop)
}

pub async fn next_items(tx: &mut Tx, job: &Job, limit: usize) -> sqlx::Result<Vec<Item>> {
    let select = "SELECT place, needs_force, version, claimed_by FROM bulk_items
                  WHERE job = $1 AND place > $2 ORDER BY place LIMIT $3";
    let rows = tx.fetch(Sql::new(select).bind(job.id).bind(job.reached.unwrap_or(i64::MIN)).bind(limit as i64)).await?;
    let item = |row: &Row| {
        Ok(Item {
            place: row.get(0)?,
            needs_force: row.get::<i64>(1)? != 0,
            version: row.get::<Option<i64>>(2)?.map(|version| version as u32),
            claimed_by: row.lossy_text_or_null(3),
        })
    };
    rows.iter().map(item).collect()
}

/// Takes each skipped item's place and reason.
pub async fn save_skips(tx: &mut Tx, job: JobId, skips: &[(i64, String)]) -> sqlx::Result<()> {
    // An upsert finds each row by its key on both databases, which an update from a join does not promise.
    let upsert = "INSERT INTO bulk_items (job, place, needs_force, skipped_because)
                  SELECT job, place, 0, reason FROM given WHERE true
                  ON CONFLICT (job, place) DO UPDATE SET skipped_because = excluded.skipped_because";
    let rows = skips.iter().map(|(place, reason)| (job, place, reason)).collect();
    tx.write_rows("job BIGINT, place BIGINT, reason TEXT", rows, upsert).await
}

/// In the order in which the job met them.
pub async fn skips(
    tx: &mut Tx,
    job: &Job,
    reason: Option<&str>,
    after: Option<ProcessId>,
    limit: usize,
) -> sqlx::Result<Vec<(ProcessId, String)>> {
    let select = "SELECT abs(place), skipped_because FROM bulk_items
                  WHERE job = $1 AND place > $2 AND skipped_because IS NOT NULL
                  AND skipped_because = coalesce($4, skipped_because) ORDER BY place LIMIT $3";
    let after = after.map_or(i64::MIN, |process| job.place_of(process));
    let rows = tx.fetch(Sql::new(select).bind(job.id).bind(after).bind(limit as i64).bind(reason)).await?;
    rows.iter().map(|row| Ok((row.get(0)?, row.get(1)?))).collect()
}

/// Deletes up to `limit` items of one expired job, and the job with its last. False if no job has expired.
pub async fn delete_some_expired(tx: &mut Tx, now: Ms, limit: i64) -> sqlx::Result<bool> {
    let expired = Sql::new("SELECT id FROM bulk_jobs WHERE expires_at <= $1 LIMIT 1").bind(now);
    let Some(row) = tx.fetch_optional(expired).await? else { return Ok(false) };
    let job: JobId = row.get(0)?;
    let items = "DELETE FROM bulk_items WHERE job = $1 AND place <=
                 (SELECT max(place) FROM (SELECT place FROM bulk_items WHERE job = $1 ORDER BY place LIMIT $2) AS oldest)";
    let then = match tx.execute(Sql::new(items).bind(job).bind(limit)).await? < limit as u64 {
        true => "DELETE FROM bulk_jobs WHERE id = $1",
        // It stays expired even if the clock is set back, since part of its set is gone.
        false => "UPDATE bulk_jobs SET expires_at = 0 WHERE id = $1",
    };
    tx.execute(Sql::new(then).bind(job)).await.map(|_| true)
}
