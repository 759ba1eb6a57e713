//! Waits keep their length when the wall clock steps.
//!
//! Every time is a wall-clock time. A node notices a step by holding the wall clock against its steady one, and adds
//! the step to the global state's `clock_steps`. Shared timers move at once. A process moves its own when it is next read,
//! by the difference between the global state's sum and the one that it was stored with. The index of timers holds
//! `wake_at - clock_steps`, which no step changes, so a step rewrites no process.
//!
//! What has happened keeps the time at which it was recorded, and so does a time that a person chose.

use std::ops::RangeInclusive;

use crate::Ms;
use crate::call::{Call, HeldPermit, Poll, Prepared, Probe};
use crate::process::{Course, Process};
use crate::publication::Delivery;
use crate::shared::{GlobalState, Shared};

/// A smaller difference between the two clocks is noise, and too little to end a lease early.
const SMALLEST_STEP: Ms = 500;
/// Two machines' clocks drift apart by less than one part in this many.
const DRIFT: Ms = 1_000;

/// One look at both clocks.
#[derive(Clone, Debug)]
pub struct Reading {
    pub wall: Ms,
    /// The node's steady clock, just before and just after.
    pub steady: RangeInclusive<Ms>,
    /// The global state's `clock_steps` as that batch left it.
    pub clock_steps: Ms,
}

/// The step that the global state does not know of yet. `last` is the reading of this node's latest committed batch.
pub fn step_since(last: Option<&Reading>, wall: Ms, steady: &RangeInclusive<Ms>, global: &GlobalState) -> Ms {
    let since_written = wall - global.written_at;
    // With nothing to compare, or where another node has dealt with a step, only time running backwards is evidence.
    let Some(last) = last.filter(|last| last.clock_steps == global.clock_steps) else {
        return if since_written < -SMALLEST_STEP { since_written } else { 0 };
    };
    let (least, most) = (steady.start() - last.steady.end(), steady.end() - last.steady.start());
    let passed = wall - last.wall;
    // Time through which another node has worked did pass, even if this one was frozen.
    let step = (passed - passed.clamp(least, most)).min(since_written.max(0));
    if step.abs() > SMALLEST_STEP + most / DRIFT { step } else { 0 }
}

impl Shared {
    pub fn follow_clock(&mut self, step: Ms) {
        if step == 0 {
            return;
        }
        self.round_at = 0;
        let global = &mut self.global;
        global.clock_steps += step;
        let shortage = global.shortage.iter_mut().map(|(at, _)| at);
        shortage.chain(&mut global.wake_at).for_each(|at| *at += step);
        for vendor in self.vendors.values_mut() {
            vendor.gate.follow_clock(step);
            vendor.polls_held_until.iter_mut().for_each(|at| *at += step);
            vendor.evidence.follow_clock(step);
            vendor.pings.follow_clock(step);
            vendor.outage.iter_mut().for_each(|outage| outage.evidence_at += step);
        }
        for flow in self.flows.values_mut() {
            flow.receiver.follow_clock(step);
            flow.evidence.follow_clock(step);
        }
    }
}

impl Process {
    /// Moves its timers by the steps that the clock has made since it was stored.
    pub fn follow_clock(&mut self, clock_steps: Ms) {
        let step = clock_steps - std::mem::replace(&mut self.clock_steps, clock_steps);
        if step == 0 || self.is_scheduled {
            return;
        }
        self.steps_while_open += if self.is_open() { step } else { 0 };
        self.deadline_at += step;
        if let Course::Resending { until } = &mut self.course {
            *until += step;
        }
        let timers = [&mut self.retry_at, &mut self.wake_at];
        (timers.into_iter().flatten())
            .chain(self.renewal.iter_mut().map(|renewal| &mut renewal.at))
            .chain(self.in_flight.iter_mut().map(|attempt| &mut attempt.lease.until))
            .chain(self.stuck.iter_mut().map(|(_, since)| since))
            .for_each(|at| *at += step);
        self.calls.iter_mut().for_each(|call| follow_in_call(call, step));
        for publication in &mut self.publications {
            publication.at += step;
            publication.last_failure.follow_clock(step);
            match &mut publication.delivery {
                Delivery::At(at) => *at += step,
                Delivery::Out(lease) => lease.until += step,
                Delivery::Due | Delivery::GivenUp => {}
            }
        }
    }

    /// One of its times, in the form that no step changes.
    pub fn steady(&self, at: Ms) -> Ms {
        at - self.clock_steps
    }
}

fn follow_in_call(call: &mut Call, step: Ms) {
    // A machine that was suspended looks like a step forward, while the vendor's own time limits did run on.
    call.first_sent_at += step.min(0);
    if let Prepared::At(at) = &mut call.prepared {
        *at += step.min(0);
    }
    call.last_failure.follow_clock(step);
    ([&mut call.sent_at, &mut call.accepted_at, &mut call.answer_by, &mut call.not_before].into_iter().flatten())
        .chain(call.provisional.iter_mut().map(|provisional| &mut provisional.until))
        .for_each(|at| *at += step);
    match &mut call.poll {
        Poll::At(at) | Poll::Out { lease_until: at, .. } => *at += step,
        Poll::None | Poll::Due(_) => {}
    }
    if let Some(HeldPermit { probe: Some(Probe::HeldUntil(at)), .. }) = &mut call.permit {
        *at += step;
    }
}
