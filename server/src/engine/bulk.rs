//! Bulk jobs advance a step at a time inside batches. A step's interventions, audit entries and progress commit
//! together, so any node carries a job on from where it stands, and no item is done twice.

use std::sync::atomic::Ordering;

use seawall_api::desk::BulkState;
use seawall_api::{Action, Breaker};
use seawall_policy::Ms;
use seawall_policy::routing::Work;

use super::turn::Turn;
use super::{Engine, Unavailable};
use crate::store::audit::Audited;
use crate::store::desk::bulk::{self, Confirmation, Item, Job, JobId};
use crate::store::desk::reviews;
use crate::store::receipts::Receipt;
use crate::view::{self, bulk_id};

/// A few milliseconds of work, which is all that a live request waits for.
const STEP_ITEMS: usize = 200;
/// Batches in between belong to live traffic alone.
const STEP_EVERY: Ms = 20;
/// With no job at hand: how often to look for one that another node left, and for expired ones.
const LOOK_EVERY: Ms = 1_000;
/// Jobs considered for one step, in case those that waited longest must wait on.
const MAX_CANDIDATES: i64 = 16;
/// Rows deleted in one batch.
const MAX_EXPIRED_ITEMS: i64 = 2_000;

pub enum BulkChange {
    Made(Job),
    /// The job is past that, and is given as it stands.
    Refused(Job),
    NoSuchJob,
}

impl Engine {
    pub async fn confirm_bulk(&self, id: JobId, confirmation: Confirmation) -> Result<BulkChange, Unavailable> {
        let Confirmation { actor, reason, force } = confirmation.clone();
        let entry = Audited { actor, action: "confirm_bulk", reason, forced: force, ..Audited::default() };
        let start = |job: &mut Job| (job.state, job.confirmed) = (BulkState::Running, Some(confirmation));
        self.errand(move |turn| Box::pin(turn.change_job(id, BulkState::Preview, start, entry))).await
    }

    pub async fn stop_bulk(
        &self,
        id: JobId,
        actor: String,
        reason: String,
        receipt: Receipt,
    ) -> Result<BulkChange, Unavailable> {
        self.errand(move |turn| Box::pin(turn.stop_job(id, actor, reason, receipt))).await
    }
}

impl Turn<'_> {
    async fn stop_job(
        &mut self,
        id: JobId,
        actor: String,
        reason: String,
        receipt: Receipt,
    ) -> sqlx::Result<BulkChange> {
        let entry = Audited { actor: actor.clone(), action: "stop_bulk", reason, ..Audited::default() };
        let stop = |job: &mut Job| (job.state, job.stopped_by) = (BulkState::Stopped, Some(actor));
        match self.change_job(id, BulkState::Running, stop, entry).await? {
            BulkChange::Made(job) => receipt.record(self.tx, self.batch.now).await.map(|()| BulkChange::Made(job)),
            BulkChange::Refused(job) if receipt.done_at(self.tx).await?.is_some() => Ok(BulkChange::Made(job)),
            refused => Ok(refused),
        }
    }

    async fn change_job(
        &mut self,
        id: JobId,
        from: BulkState,
        change: impl FnOnce(&mut Job),
        entry: Audited,
    ) -> sqlx::Result<BulkChange> {
        let now = self.batch.now;
        let Some(mut job) = bulk::get(self.tx, id, now).await? else { return Ok(BulkChange::NoSuchJob) };
        if job.state != from {
            return Ok(BulkChange::Refused(job));
        }
        let before = Some(view::bulk_standing(&job));
        change(&mut job);
        self.save_job(&mut job).await?;
        let after = Some(view::bulk_standing(&job));
        self.audited.push(Audited { target_kind: "bulk", target: bulk_id(id), before, after, ..entry });
        self.context.bulk_due_at.store(now, Ordering::Relaxed);
        Ok(BulkChange::Made(job))
    }

    /// The job was read in this transaction, so it has not expired.
    async fn save_job(&mut self, job: &mut Job) -> sqlx::Result<()> {
        job.changed_at = self.batch.now;
        self.changed_desk = true;
        bulk::save_unless_expired(self.tx, job, self.batch.now).await.map(drop)
    }

    /// Takes one step of one job, if that is due.
    pub(super) async fn advance_bulk(&mut self) -> sqlx::Result<()> {
        let (now, due_at) = (self.batch.now, &self.context.bulk_due_at);
        // Further off than it is ever set means that the clock was put back.
        if (1..=LOOK_EVERY).contains(&(due_at.load(Ordering::Relaxed) - now)) {
            return Ok(());
        }
        let jobs = bulk::running(self.tx, MAX_CANDIDATES).await?;
        let is_busy = !jobs.is_empty() || bulk::delete_some_expired(self.tx, now, MAX_EXPIRED_ITEMS).await?;
        due_at.store(now + if is_busy { STEP_EVERY } else { LOOK_EVERY }, Ordering::Relaxed);
        for job in jobs {
            let items = bulk::next_items(self.tx, &job, STEP_ITEMS).await?;
            if job.action != Action::Republish || !self.has_publications_waiting(items.first()).await? {
                return self.step_job(job, &items).await;
            }
        }
        Ok(())
    }

    /// Older processes are published first, so a republish that outran its receiver would hold up every live outcome.
    /// A receiver that is down takes nothing either way.
    async fn has_publications_waiting(&mut self, item: Option<&Item>) -> sqlx::Result<bool> {
        self.load(item.map(Item::process).into_iter().collect()).await?;
        let Some(process) = item.and_then(|item| self.batch.get(item.process())) else { return Ok(false) };
        let shared = &self.batch.shared;
        let mut lanes = shared.ledger.lanes.keys();
        Ok(self.batch.settings.flow(&process.flow).receiver.is_some()
            && shared.flow(&process.flow).receiver.breaker.status() == Breaker::Closed
            && lanes.any(|lane| matches!(lane.work(), Work::Publish { flow } if flow == process.flow)))
    }

    async fn step_job(&mut self, mut job: Job, items: &[Item]) -> sqlx::Result<()> {
        self.load(items.iter().map(Item::process).collect()).await?;
        let claims = reviews::claims(self.tx, self.batch.now).await?;
        let skip = |item: &Item| Some((item.place, self.apply(&job, item, claims.get(&item.process())).err()?));
        let skips: Vec<(i64, String)> = items.iter().filter_map(skip).collect();
        bulk::save_skips(self.tx, job.id, &skips).await?;
        skips.iter().for_each(|(_, reason)| job.skip_reasons.count(reason));
        job.skipped += skips.len() as u64;
        job.done += (items.len() - skips.len()) as u64;
        job.reached = items.last().map(|item| item.place).or(job.reached);
        if items.is_empty() || job.done + job.skipped == job.count {
            job.state = BulkState::Completed;
        }
        self.save_job(&mut job).await
    }
}
