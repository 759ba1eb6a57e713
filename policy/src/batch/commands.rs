//! Carries out people's overrides, and ends those that were set for a time.
//!
//! A priority that is set for a time covers those that outlast it, and the latest of them returns when it ends.

use super::Batch;
use crate::Ms;
use crate::effects::Marked;
use crate::overrides::{AUTOMATION, Change, Changed, Command, Conflict, Overridden, Priority, Revision, Setting};
use crate::shared::FlowState;

/// They are stored with the flow and sent in every snapshot. Past this, the one that would end first is forgotten.
const MAX_COVERED_PRIORITIES: usize = 8;

impl Batch<'_> {
    pub fn command(&mut self, command: &Command) -> Result<Changed, Conflict> {
        let Command { change, actor, reason, until, version } = command.clone();
        let revision = match &change {
            Change::Priority { flow, .. } | Change::EndPriority { flow } => &self.shared.flow(flow).revision,
            Change::Pause { vendor } | Change::Resume { vendor } | Change::Pool { vendor, .. } => {
                &self.shared.vendor(vendor).revision
            }
        };
        if version.is_some_and(|seen| seen != revision.version) {
            return Err(Conflict::Stale(revision.clone().into()));
        }
        if let Some(since) = self.so_since(&change, until, revision) {
            return Err(Conflict::AlreadySo(since.into()));
        }
        if until.is_some_and(|until| until <= self.now) {
            return Err(Conflict::UntilHasPassed);
        }
        Ok(self.carry_out(change, Overridden { by: actor, at: self.now, reason, until }))
    }

    /// The change that has made it so already, if one has.
    fn so_since(&self, change: &Change, until: Option<Ms>, latest: &Revision) -> Option<Revision> {
        let is_so = match change {
            Change::Priority { flow, vendors, .. } => vendors.is_none() && self.shared.flow(flow).priority.is_none(),
            Change::EndPriority { flow } => self.shared.flow(flow).priority.is_none(),
            Change::Resume { vendor } => self.shared.vendor(vendor).pause.is_none(),
            Change::Pool { vendor, pool } => pool.is_none() && self.shared.vendor(vendor).pool.is_none(),
            Change::Pause { vendor } => {
                // A longer pause replaces a shorter one, which would let work through while it is still unwanted.
                let pause = self.shared.vendor(vendor).pause.as_ref();
                let pause = pause.filter(|pause| pause.until == until || pause.outlasts(until))?;
                // The vendor's latest change may be to its pool.
                let (actor, target, after) = (pause.by.clone(), vendor.clone(), Setting::Paused { until: pause.until });
                let change = Some(Changed { actor, target, before: Setting::Running, after });
                return Some(Revision { change, ..latest.clone() });
            }
        };
        is_so.then(|| latest.clone())
    }

    pub(super) fn expire_overrides(&mut self) {
        let has_run_out = |by: &Overridden| by.until.is_some_and(|until| until <= self.now);
        let pauses =
            self.shared.vendors.touched().filter(|(.., vendor)| vendor.pause.as_ref().is_some_and(has_run_out));
        let priorities = (self.shared.flows.touched())
            .filter(|(.., flow)| flow.priority.as_ref().is_some_and(|priority| has_run_out(&priority.overridden)));
        let changes: Vec<Change> = (pauses.map(|(name, ..)| Change::Resume { vendor: name.clone() }))
            .chain(priorities.map(|(name, ..)| Change::EndPriority { flow: name.clone() }))
            .collect();
        for change in changes {
            let by = Overridden { by: AUTOMATION.to_owned(), at: self.now, reason: String::new(), until: None };
            let changed = self.carry_out(change, by);
            self.effects.expired.push(changed);
        }
    }

    fn carry_out(&mut self, change: Change, by: Overridden) -> Changed {
        let (actor, now, until) = (by.by.clone(), self.now, by.until);
        let (target, before, after) = match change {
            Change::Priority { flow, vendors, split } => {
                return self.reorder(flow, actor, until, |state| {
                    let covered = &mut state.covered_priorities;
                    covered.extend(state.priority.take());
                    covered.retain(|earlier| vendors.is_some() && earlier.overridden.outlasts(until));
                    covered.truncate(MAX_COVERED_PRIORITIES);
                    state.priority = vendors.map(|vendors| Priority { vendors, overridden: by, split });
                });
            }
            Change::EndPriority { flow } => {
                return self.reorder(flow, actor, until, |state| {
                    state.covered_priorities.retain(|earlier| earlier.overridden.outlasts(Some(now)));
                    state.priority = state.covered_priorities.pop();
                });
            }
            Change::Pause { vendor } => {
                let earlier = self.shared.vendor_mut(&vendor).pause.replace(by);
                let before = earlier.map_or(Setting::Running, |pause| Setting::Paused { until: pause.until });
                (vendor, before, Setting::Paused { until })
            }
            Change::Resume { vendor } => {
                let state = self.shared.vendor_mut(&vendor);
                state.pause = None;
                state.gate.pool.reset();
                (vendor, Setting::Paused { until: None }, Setting::Running)
            }
            Change::Pool { vendor, pool } => {
                let before = self.shared.limits(self.settings, &vendor).pool;
                let state = self.shared.vendor_mut(&vendor);
                (state.pool, state.gate.waiting_since) = (pool.map(|pool| (pool, by)), None);
                state.gate.pool.reset();
                let after = self.shared.limits(self.settings, &vendor).pool;
                (vendor, Setting::Pool(before), Setting::Pool(after))
            }
        };
        let changed = Changed { actor, target, before, after };
        self.shared.vendor_mut(&changed.target).revision.advance(&changed);
        self.effects.marks.push((changed.target.clone(), Marked::Changed(changed.clone())));
        changed
    }

    fn reorder(
        &mut self,
        flow: String,
        actor: String,
        until: Option<Ms>,
        edit: impl FnOnce(&mut FlowState),
    ) -> Changed {
        let order =
            |batch: &Self| Vec::from_iter(batch.shared.priority(batch.settings, &flow).into_iter().map(String::from));
        let setting = |batch: &Self, until| {
            let split = batch.shared.split(batch.settings, &flow).clone();
            Setting::Priority { vendors: order(batch), split, until }
        };
        let before = setting(self, None);
        edit(self.shared.flow_mut(&flow));
        let (vendors, after) = (order(self), setting(self, until));
        let changed = Changed { actor, target: flow, before, after };
        self.shared.flow_mut(&changed.target).revision.advance(&changed);
        self.effects.marks.extend(vendors.into_iter().map(|vendor| (vendor, Marked::Changed(changed.clone()))));
        changed
    }
}
