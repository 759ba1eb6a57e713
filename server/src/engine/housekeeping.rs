//! Chores that ride along with batches, a little at a time: rolling up tallies, and deleting what has expired.

use seawall_policy::index::IndexEntry;
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, ProcessId};

use super::context::Context;
use crate::store::damage::register;
use crate::store::rollups::{self, DAY, HISTORY, MINUTE};
use crate::store::{Tx, early, marks, receipts, reports, retention};

const ROLL_UP_EVERY: Ms = 1_000;
const SWEEP_EVERY: Ms = 100;
/// Processes looked at in one sweep. Between these it follows the rate of arrivals, so that disk use levels off.
const SWEEP_PROCESSES: std::ops::RangeInclusive<usize> = 250..=4_000;
/// Longer than any vendor's `resend_within`, in which a resend may still learn the ref.
const KEEP_EARLY_CALLBACKS: Ms = DAY;
const MAX_EXPIRED_CALLBACKS: i64 = 2_000;

#[derive(Default)]
pub(super) struct Housekeeping {
    sweep_at: Ms,
    swept_up_to: ProcessId,
    /// In the idempotency index.
    cleared_up_to: Option<i64>,
    accepted_since_sweep: usize,
    expire_history_at: Ms,
    expire_callbacks_at: Ms,
}

impl Housekeeping {
    /// Returns when a chore is next due.
    pub async fn run(
        &mut self,
        context: &Context,
        tx: &mut Tx,
        shared: &mut Shared,
        now: Ms,
        accepted: usize,
    ) -> sqlx::Result<Ms> {
        let global = &mut shared.global;
        if !global.tallies.is_empty() && (now - global.rolled_up_at).abs() >= ROLL_UP_EVERY {
            rollups::add(tx, &std::mem::take(&mut global.tallies), now).await?;
            global.rolled_up_at = now;
        }
        self.accepted_since_sweep += accepted;
        if now >= self.sweep_at {
            self.sweep(context, tx, shared, now).await?;
        }
        if now >= self.expire_history_at {
            self.expire_history_at = now + MINUTE;
            rollups::expire(tx, shared, now).await?;
            marks::expire(tx, now - HISTORY).await?;
            reports::expire(tx, now - HISTORY).await?;
            receipts::expire(tx, now).await?;
            register::expire(tx, now - context.config.retention).await?;
        }
        if now >= self.expire_callbacks_at {
            let vendors = early::expire(tx, now, now - KEEP_EARLY_CALLBACKS, MAX_EXPIRED_CALLBACKS).await?;
            let has_more = vendors.len() as i64 == MAX_EXPIRED_CALLBACKS;
            self.expire_callbacks_at = now + if has_more { SWEEP_EVERY } else { MINUTE };
            for vendor in vendors {
                shared.vendor_mut(&vendor).forget_early_callback();
            }
        }
        Ok(self.sweep_at.min(self.expire_history_at).min(self.expire_callbacks_at))
    }

    async fn sweep(&mut self, context: &Context, tx: &mut Tx, shared: &mut Shared, now: Ms) -> sqlx::Result<()> {
        let keep = context.config.retention;
        let arrivals = std::mem::take(&mut self.accepted_since_sweep);
        let limit = (arrivals + arrivals / 8).clamp(*SWEEP_PROCESSES.start(), *SWEEP_PROCESSES.end());
        let walk = retention::walk(tx, self.swept_up_to, now - keep, limit).await?;
        retention::delete(tx, &walk).await?;
        self.cleared_up_to = retention::clear_hashes(tx, self.cleared_up_to, now - keep, walk.expired.len()).await?;
        for expired in &walk.expired {
            IndexEntry::of(&expired.process).take_from(shared, &expired.process.flow);
            shared.global.deleted_until = shared.global.deleted_until.max(expired.process.finished_at);
        }
        self.swept_up_to = walk.next.unwrap_or(0);
        self.sweep_at = now + if walk.next.is_some() { SWEEP_EVERY } else { (keep / 10).clamp(SWEEP_EVERY, MINUTE) };
        Ok(())
    }
}
