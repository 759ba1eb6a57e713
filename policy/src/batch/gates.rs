//! A batch's beginning and end, for the timers that belong to no process: breakers, rates, pings and overrides.
//!
//! A batch looks only at the vendors and flows that it touches, whose timers are due, or at which something is under way.

use std::collections::BTreeSet;

use super::Batch;
use crate::Ms;
use crate::lane::{Lane, SubmitLane};
use crate::shortage::Shortage;

/// A round of all of them sets idle pools back, which needs no timer.
const ROUND_EVERY: Ms = 5_000;

/// Where work is left waiting.
#[derive(Default)]
struct Waiting<'a> {
    at_vendors: BTreeSet<&'a str>,
    to_submit: BTreeSet<String>,
    to_publish: BTreeSet<String>,
    /// When a rate or a throttle next lets some of it go.
    until: Option<Ms>,
}

impl<'a> Batch<'a> {
    pub(super) fn open(&mut self) {
        let (settings, shared, now) = (self.settings, &mut *self.shared, self.now);
        if now >= shared.round_at {
            shared.round_at = now + ROUND_EVERY;
            settings.vendors.keys().for_each(|name| _ = shared.vendor_mut(name));
            settings.flows.keys().for_each(|name| _ = shared.flow_mut(name));
            shared.vendors.forget_timers();
            shared.flows.forget_timers();
            // Those that have left the config may have overrides that run out.
            _ = (shared.vendors.values_mut(), shared.flows.values_mut());
        }
        shared.vendors.touch_due(now);
        shared.flows.touch_due(now);
        for (name, vendor) in shared.vendors.touched_among(&settings.vendors) {
            let limits = shared.limits(settings, name);
            let state = shared.vendor_mut(name);
            state.polls_held_until.take_if(|until| *until <= now);
            limits.rate.into_iter().for_each(|rate| state.gate.follow_rate(rate, vendor.prepares.max(1), now));
            if state.gate.tick(&limits, now) {
                state.breaker_moved(name, &mut self.effects, settings, now);
            }
        }
        for (name, flow) in shared.flows.touched_among(&settings.flows) {
            shared.flow_mut(name).receiver.tick(&flow.receiver.unwrap_or_default(), now);
        }
        self.expire_overrides();
    }

    /// Notes where work still waits, and returns when anything but a process next needs a batch.
    pub(super) fn close(&mut self) -> Option<Ms> {
        self.shared.follow_downtime(self.settings, self.now);
        let waiting = self.waiting();
        let global = &mut self.shared.global;
        global.cursors.retain(|lane, _| global.lanes.contains_key(lane));
        waiting.at_vendors.iter().for_each(|name| _ = self.shared.vendor_mut(name));
        waiting.to_submit.iter().chain(&waiting.to_publish).for_each(|name| _ = self.shared.flow_mut(name));
        // One that has left the config may still have an outage to end.
        for name in Vec::from_iter(self.shared.vendors.touched().map(|(name, ..)| name.clone())) {
            self.close_vendor(&name, &waiting);
        }
        for (name, _) in self.shared.flows.touched_among(&self.settings.flows) {
            self.close_flow(name, &waiting);
        }
        [waiting.until, self.shared.vendors.next_timer(), self.shared.flows.next_timer()].into_iter().flatten().min()
    }

    fn waiting(&mut self) -> Waiting<'a> {
        let (mut waiting, mut timers, mut lacks_connections) = (Waiting::default(), Vec::new(), false);
        for lane in self.shared.global.lanes.keys() {
            lacks_connections |= matches!(self.rooms(lane), (1.., 0));
            let vendor = match lane {
                Lane::Submit(SubmitLane { flow, .. }) => {
                    waiting.to_submit.insert(flow.clone());
                    let Some(vendor) = self.submits_to(lane) else { continue };
                    waiting.at_vendors.insert(vendor);
                    vendor
                }
                Lane::Poll { vendor, .. } => {
                    timers.push(self.shared.vendor(vendor).polls_held_until.filter(|until| *until > self.now));
                    vendor
                }
                Lane::Publish { flow } => {
                    waiting.to_publish.insert(flow.clone());
                    continue;
                }
            };
            timers.push(self.shared.vendor(vendor).gate.rate_free_at(&self.settings.vendor(vendor).gate, self.now));
        }
        if lacks_connections {
            self.shared.global.note_shortage(Shortage::OpenFiles, self.now);
        }
        Waiting { until: timers.into_iter().flatten().min(), ..waiting }
    }

    fn close_vendor(&mut self, name: &str, waiting: &Waiting) {
        let (settings, now, waits) = (self.settings, self.now, waiting.at_vendors.contains(name));
        let is_full = waits && !self.has_memory_for(name);
        let vendor = self.shared.vendor_mut(name);
        vendor.gate.note_waiting(waits, now);
        // A turn outlasts an outage, or a vendor that keeps stopping would never get to it.
        let is_queued = |urgency| waiting.to_submit.iter().any(|flow| settings.flow(flow).urgency == urgency);
        vendor.passed_over.retain(|urgency, _| is_queued(*urgency));
        // Another node may be the one that is full, so only an empty queue ends it.
        vendor.is_full_of_files = is_full || (waits && vendor.is_full_of_files);

        let (ping_at, outage_ends_at) = (self.ping_due_at(name), self.end_outage_if_untested(name));
        let vendor = self.shared.vendor(name);
        let pause_ends_at = vendor.pause.as_ref().and_then(|pause| pause.until);
        // A ping that is overdue wakes nobody: its vendor is retired, or this node is stopping.
        let timers =
            [vendor.gate.breaker.next_test_at(), pause_ends_at, ping_at.filter(|at| *at > now), outage_ends_at];
        let is_restless = waits
            || !vendor.passed_over.is_empty()
            || vendor.polls_held_until.is_some()
            || vendor.is_in_outage()
            || ping_at.is_some_and(|at| at <= now);
        self.shared.vendors.plan(name, timers.into_iter().flatten().min(), is_restless);
    }

    fn close_flow(&mut self, name: &str, waiting: &Waiting) {
        let (to_submit, to_publish) = (waiting.to_submit.contains(name), waiting.to_publish.contains(name));
        let flow = self.shared.flow_mut(name);
        flow.receiver.note_waiting(to_publish, self.now);
        flow.evidence.queued_since = to_submit.then(|| flow.evidence.queued_since.unwrap_or(self.now));
        let priority_ends_at = flow.priority.as_ref().and_then(|set| set.overridden.until);
        let timer = flow.receiver.breaker.next_test_at().into_iter().chain(priority_ends_at).min();
        self.shared.flows.plan(name, timer, to_submit || to_publish);
    }
}
