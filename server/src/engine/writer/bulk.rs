//! Bulk jobs advance a step at a time inside batches. A step's interventions, audit entries and progress commit
//! together, so any node carries a job on from where it stands, and no item is done twice.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;

use seawall_api::AuditAction;
use seawall_api::desk::{BulkAction, BulkState, Claim};
use seawall_policy::bulk::{Candidate, Confirmation, Item, Job, JobId, Skip};
use seawall_policy::lifecycle::Intervention;
use seawall_policy::{Ms, ProcessId};

use super::{Declined, Writer};
use crate::engine::submission::NewWork;
use crate::store::audit::{Audited, By, Fact, Target};
use crate::store::desk::{bulk, resends, reviews};
use crate::store::receipts::Receipt;

/// A few milliseconds of work, which is all that a live request waits for.
const STEP_ITEMS: usize = 200;
/// Each copy has its input read and checked.
const STEP_COPIES: usize = 50;
/// Batches in between belong to live traffic alone.
const STEP_EVERY: Ms = 20;
/// With no job at hand: how often to look for one that another node left, and for expired ones.
const LOOK_EVERY: Ms = 1_000;
/// Jobs considered for one step, in case those that waited longest must wait on.
const MAX_CANDIDATES: i64 = 16;
/// Rows deleted in one batch.
const MAX_EXPIRED_ITEMS: i64 = 2_000;

/// What has been read for one step's items.
#[derive(Default)]
struct JobStep {
    claims: BTreeMap<ProcessId, Claim>,
    relatives: BTreeMap<ProcessId, Vec<ProcessId>>,
    with_copies: BTreeSet<ProcessId>,
    copies: BTreeMap<ProcessId, NewWork>,
}

impl Writer<'_> {
    /// A preview is stored in three steps, so that a large one holds up no live request.
    pub async fn reserve_preview(&mut self, mut job: Job) -> Result<Job, Declined> {
        bulk::reserve(self.tx, &mut job).await?;
        Ok(job)
    }

    pub async fn add_to_preview(&mut self, id: JobId, items: Vec<Item>) -> Result<(), Declined> {
        Ok(bulk::add_items(self.tx, id, &items).await?)
    }

    pub async fn finish_preview(&mut self, job: Job) -> Result<Job, Declined> {
        bulk::save_unless_expired(self.tx, &job, self.batch.now).await?.then_some(job).ok_or(Declined::NoSuchJob)
    }

    /// The same person's repeat starts nothing, and is no error.
    pub async fn confirm_bulk(&mut self, id: JobId, by: By, force: bool) -> Result<Job, Declined> {
        let job = bulk::get(self.tx, id, self.batch.now).await?.ok_or(Declined::NoSuchJob)?;
        match &job.confirmed {
            Some(first) if (&first.actor, first.force) == (&by.actor, force) => Ok(job),
            Some(first) => Err(Declined::ConfirmedAlready { by: first.actor.clone() }),
            None => {
                let entry = Audited::new(&by, AuditAction::ConfirmBulk, Target::Bulk(id)).forced(force);
                let confirmed = Some(Confirmation { actor: by.actor, reason: by.reason, force });
                self.move_job(Job { confirmed, ..job }, BulkState::Running, entry).await
            }
        }
    }

    pub async fn stop_bulk(&mut self, id: JobId, by: By, receipt: Receipt) -> Result<Job, Declined> {
        let job = bulk::get(self.tx, id, self.batch.now).await?.ok_or(Declined::NoSuchJob)?;
        if receipt.done_at(self.tx).await?.is_some() {
            return Ok(job);
        } else if job.state != BulkState::Running {
            return Err(Declined::NotRunning { state: job.state, stopped_by: job.stopped_by });
        }
        receipt.record(self.tx, self.batch.now).await?;
        let entry = Audited::new(&by, AuditAction::StopBulk, Target::Bulk(id));
        self.move_job(Job { stopped_by: Some(by.actor), ..job }, BulkState::Stopped, entry).await
    }

    async fn move_job(&mut self, mut job: Job, to: BulkState, entry: Audited) -> Result<Job, Declined> {
        // The filter is left out, since it may name a customer.
        let fact = |state| match state {
            BulkState::Preview => Fact::Preview,
            BulkState::Running => Fact::Running { action: job.action, count: job.count },
            BulkState::Completed | BulkState::Stopped => {
                Fact::Ended { done: job.done, skipped: job.skipped, count: job.count }
            }
        };
        self.audited.push(entry.change(fact(job.state), fact(to)));
        job.state = to;
        self.save_job(&mut job).await?;
        self.context.bulk_due_at.store(self.batch.now, Ordering::Relaxed);
        Ok(job)
    }

    /// The job was read in this transaction, so it has not expired.
    async fn save_job(&mut self, job: &mut Job) -> sqlx::Result<()> {
        job.changed_at = self.batch.now;
        self.has_changes = true;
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
            let limit = if job.action == BulkAction::SendAgain { STEP_COPIES } else { STEP_ITEMS };
            let items = bulk::next_items(self.tx, &job, limit).await?;
            self.load_processes(items.first().map(Item::process).into_iter().collect()).await?;
            let first = items.first().and_then(|item| self.batch.get(item.process()));
            if !first.is_some_and(|first| job.must_wait(first, self.batch.shared, self.batch.settings)) {
                return self.step_job(job, &items).await;
            }
        }
        Ok(())
    }

    async fn step_job(&mut self, mut job: Job, items: &[Item]) -> sqlx::Result<()> {
        let ids = Vec::from_iter(items.iter().map(Item::process));
        self.load_processes(ids.iter().copied().collect()).await?;
        let mut step = JobStep { claims: reviews::claims(self.tx, self.batch.now).await?, ..JobStep::default() };
        match job.action {
            BulkAction::Erase => step.relatives = self.load_relatives(&ids).await?,
            BulkAction::SendAgain => {
                step.with_copies = resends::with_copies(self.tx, ids.clone()).await?;
                step.copies =
                    self.copies(ids.into_iter().filter(|id| !step.with_copies.contains(id)).collect()).await?;
            }
            BulkAction::Retry | BulkAction::Republish | BulkAction::Cancel => {}
        }
        let (mut skips, mut reached) = (Vec::new(), 0);
        for item in items {
            let process = self.batch.get(item.process()).filter(|_| job.action == BulkAction::SendAgain);
            if process.is_some_and(|process| job.must_wait(process, self.batch.shared, self.batch.settings)) {
                break;
            }
            reached += 1;
            skips.extend(self.step_item(&job, item, &mut step).await?.map(|skip| (item.place, skip)));
        }
        bulk::save_skips(self.tx, job.id, &skips).await?;
        job.advance(&items[..reached], &skips);
        self.save_job(&mut job).await
    }

    /// Returns why it was skipped, if it was.
    async fn step_item(&mut self, job: &Job, item: &Item, step: &mut JobStep) -> sqlx::Result<Option<Skip>> {
        let id = item.process();
        let affected = step.relatives.remove(&id).unwrap_or(vec![id]);
        let Confirmation { actor, reason, force } = match self.decide_item(job, item, step, &affected) {
            Ok(confirmation) => confirmation.clone(),
            Err(skip) => return Ok(Some(skip)),
        };
        if let Some(request) = seawall_policy::bulk::request(job.action) {
            let intervention = Intervention { request, actor, reason, version: None, force };
            return Ok(self.apply(id, &intervention).err().map(Skip::Refused));
        }
        if job.action == BulkAction::Erase {
            self.erase_all(&affected, &By { actor, reason });
        } else {
            let Some(copy) = step.copies.remove(&id) else { return Ok(Some(Skip::DoesNotFit)) };
            self.accept_copy(id, copy, By { actor, reason }).await?.expect("its queue has room");
        }
        Ok(None)
    }

    /// `affected` is the item's own process, and for an erasure its relatives too.
    fn decide_item<'j>(
        &self,
        job: &'j Job,
        item: &Item,
        step: &JobStep,
        affected: &[ProcessId],
    ) -> Result<&'j Confirmation, Skip> {
        if let Some(damage) = affected.iter().find_map(|id| self.damaged.processes.get(id)) {
            return Err(Skip::Damaged { name: damage.name.clone(), why: damage.why.clone() });
        }
        let id = item.process();
        let candidate = Candidate {
            process: self.batch.get(id).ok_or(Skip::Gone)?,
            claim: step.claims.get(&id),
            relatives: &self.loaded(affected),
            has_copy: step.with_copies.contains(&id),
            now: self.batch.now,
        };
        job.decide(item, candidate, self.batch.settings)
    }
}
