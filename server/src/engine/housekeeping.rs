//! Chores that ride along with batches, a little at a time: rolling up tallies, and deleting what has expired.

use seawall_policy::Ms;
use seawall_policy::shared::Shared;

use super::sweep::{SWEEP_EVERY, Sweeper};
use crate::config::Config;
use crate::store::damage::register;
use crate::store::rollups::{self, DAY, HISTORY, MINUTE};
use crate::store::{Tx, early, marks, receipts, reports};

const ROLL_UP_EVERY: Ms = 1_000;
/// Longer than any vendor's `resend_within`, in which a resend may still learn the ref.
const KEEP_EARLY_CALLBACKS: Ms = DAY;
const MAX_EXPIRED_CALLBACKS: i64 = 2_000;

#[derive(Default)]
pub(super) struct Housekeeping {
    sweeper: Sweeper,
    expire_history_at: Ms,
    expire_callbacks_at: Ms,
    due_at: Ms,
    /// Since the chores were last done.
    accepted: usize,
}

impl Housekeeping {
    /// Returns when a chore is next due.
    pub async fn run(
        &mut self,
        config: &Config,
        tx: &mut Tx,
        shared: &mut Shared,
        now: Ms,
        accepted: usize,
    ) -> sqlx::Result<Ms> {
        // Submitters wait for this batch, so the chores go with the next.
        if accepted > 0 && self.accepted == 0 {
            self.accepted = accepted;
            return Ok(self.due_at);
        }
        let (accepted, global) = (accepted + std::mem::take(&mut self.accepted), &mut shared.global);
        if !global.tallies.is_empty() && (now - global.rolled_up_at).abs() >= ROLL_UP_EVERY {
            rollups::add(tx, &std::mem::take(&mut global.tallies), now).await?;
            global.rolled_up_at = now;
        }
        let sweep_at = self.sweeper.run(config, tx, shared, now, accepted).await?;
        if now >= self.expire_history_at {
            self.expire_history_at = now + MINUTE;
            rollups::expire(tx, shared, now).await?;
            marks::expire(tx, now - HISTORY).await?;
            reports::expire(tx, now - HISTORY).await?;
            receipts::expire(tx, now).await?;
            register::expire(tx, now - config.retention).await?;
        }
        if now >= self.expire_callbacks_at {
            let vendors = early::expire(tx, now, now - KEEP_EARLY_CALLBACKS, MAX_EXPIRED_CALLBACKS).await?;
            let has_more = vendors.len() as i64 == MAX_EXPIRED_CALLBACKS;
            self.expire_callbacks_at = now + if has_more { SWEEP_EVERY } else { MINUTE };
            for vendor in vendors {
                shared.vendor_mut(&vendor).forget_early_callback();
            }
        }
        self.due_at = sweep_at.min(self.expire_history_at).min(self.expire_callbacks_at);
        Ok(self.due_at)
    }
}
