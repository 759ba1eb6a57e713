//! Deletes finished processes once their retention is over, a few in each batch.
//!
//! One walk goes through all processes, and takes those that are past the longest retention. Each flow with a shorter
//! one has a walk of its own as well, and those take turns.

use std::collections::BTreeMap;

use seawall_policy::index::IndexEntry;
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, ProcessId};

use crate::config::Config;
use crate::store::Tx;
use crate::store::retention::{self, Walk};
use crate::store::rollups::MINUTE;

pub(super) const SWEEP_EVERY: Ms = 100;
/// Processes looked at in one walk. Between these it follows the rate of arrivals, so that disk use levels off.
const SWEEP_PROCESSES: std::ops::RangeInclusive<usize> = 250..=4_000;

#[derive(Default)]
pub(super) struct Sweeper {
    due_at: Ms,
    all: Cursor,
    flows: BTreeMap<String, Cursor>,
    /// In the idempotency index.
    cleared_up_to: Option<i64>,
    accepted: usize,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    due_at: Ms,
    after: ProcessId,
}

impl Sweeper {
    /// Returns when it is next due.
    pub async fn run(
        &mut self,
        config: &Config,
        tx: &mut Tx,
        shared: &mut Shared,
        now: Ms,
        accepted: usize,
    ) -> sqlx::Result<Ms> {
        self.accepted += accepted;
        if now < self.due_at {
            return Ok(self.due_at);
        }
        let arrivals = std::mem::take(&mut self.accepted);
        let limit = (arrivals + arrivals / 8).clamp(*SWEEP_PROCESSES.start(), *SWEEP_PROCESSES.end());
        // A flow that has left the config has the installation's retention.
        let keeps = Vec::from_iter(shared.flows.keys().map(|flow| (flow.clone(), config.retention_of(flow))));
        let longest = keeps.iter().map(|(_, keep)| *keep).max().unwrap_or(config.retention);
        let shorter = Vec::from_iter(keeps.into_iter().filter(|(_, keep)| *keep < longest));
        let mut deleted = 0;
        if now >= self.all.due_at {
            let walk = retention::walk(tx, self.all.after, now - longest, limit).await?;
            deleted += self.all.delete(tx, shared, walk, longest, now).await?;
        }
        let due_at =
            |flows: &BTreeMap<String, Cursor>, flow: &String| flows.get(flow).map_or(0, |cursor| cursor.due_at);
        let first_due = shorter.iter().min_by_key(|(flow, _)| due_at(&self.flows, flow));
        if let Some((flow, keep)) = first_due.filter(|(flow, _)| now >= due_at(&self.flows, flow)) {
            let cursor = self.flows.entry(flow.clone()).or_default();
            let walk = retention::walk_flow(tx, shared, flow, cursor.after, now - keep, limit).await?;
            deleted += cursor.delete(tx, shared, walk, *keep, now).await?;
        }
        if deleted > 0 {
            let shortest = shorter.iter().map(|(_, keep)| *keep).min().unwrap_or(longest);
            self.cleared_up_to = retention::clear_hashes(tx, self.cleared_up_to, now - shortest, deleted).await?;
        }
        let next = shorter.iter().map(|(flow, _)| due_at(&self.flows, flow)).fold(self.all.due_at, Ms::min);
        self.due_at = next.max(now + SWEEP_EVERY);
        Ok(self.due_at)
    }
}

impl Cursor {
    /// Returns how many went.
    async fn delete(&mut self, tx: &mut Tx, shared: &mut Shared, walk: Walk, keep: Ms, now: Ms) -> sqlx::Result<usize> {
        retention::delete(tx, &walk).await?;
        for expired in &walk.expired {
            IndexEntry::of(&expired.process).take_from(shared, &expired.process.flow);
            shared.global.deleted_until = shared.global.deleted_until.max(expired.process.finished_at);
        }
        self.after = walk.next.unwrap_or(0);
        self.due_at = now + if walk.next.is_some() { SWEEP_EVERY } else { (keep / 10).clamp(SWEEP_EVERY, MINUTE) };
        Ok(walk.expired.len())
    }
}
