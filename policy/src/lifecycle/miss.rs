//! Missing the SLA, and what is to blame.

use seawall_api::Cause;

use super::Step;
use crate::Ms;
use crate::process::Sla;

impl Step<'_> {
    /// A miss counts the moment that `within` passes, so that an outage shows at once.
    pub(super) fn miss_sla_if_late(&mut self) {
        if self.process.sla == Sla::Open
            && self.now >= self.process.started_at() + self.flow.sla.within
            && let Some(holdup) = self.process.holdup()
        {
            self.miss_sla(self.cause_of_miss(holdup));
        }
    }

    pub(super) fn miss_sla(&mut self, cause: Cause) {
        if self.process.sla == Sla::Open {
            self.process.sla = Sla::Missed(cause);
            let cohort = self.shared.global.tallies.flow(&self.process.flow, self.process.begins_at());
            *cohort.missed.entry(cause).or_default() += 1;
            let missed_at = self.now.min(self.process.started_at() + self.flow.sla.within);
            self.shared.global.tallies.flow(&self.process.flow, missed_at).just_missed += 1;
            self.shared.flow_mut(&self.process.flow).evidence.missed(self.now);
        }
    }

    fn cause_of_miss(&self, holdup: Cause) -> Cause {
        let (process, within) = (&*self.process, self.flow.sla.within);
        let downtime = self.shared.downtime(&process.flow, self.now) - process.downtime_before;
        let was_down_for_most_of = |wait: Ms| downtime * 2 >= wait;
        // A vendor that got the work with most of the time gone is not what made it late.
        let long_wait =
            |sent_at: Option<Ms>| sent_at.map(|at| at - process.started_at()).filter(|wait| *wait > within / 2);
        let first_wait = long_wait(process.calls.first().map(|call| call.first_sent_at));
        let last_wait = long_wait(process.latest_call().and_then(|call| call.accepted_at));
        match holdup {
            Cause::Calling | Cause::Silent => match (first_wait, last_wait) {
                (Some(wait), _) if was_down_for_most_of(wait) => Cause::NoVendor,
                (Some(_), _) => Cause::Queued,
                (None, Some(wait)) if was_down_for_most_of(wait) => Cause::NoVendor,
                (None, _) => holdup,
            },
            Cause::Queued | Cause::Retrying if self.has_no_vendor() => Cause::NoVendor,
            // Where there is only one, that it kept failing says more.
            Cause::Retrying if self.flow.vendors.len() == 1 => holdup,
            Cause::Queued | Cause::Retrying | Cause::Blocked if was_down_for_most_of(within) => Cause::NoVendor,
            _ => holdup,
        }
    }

    /// Whether each vendor that may have it is paused or stopped, or is one of several that fail it in turn.
    fn has_no_vendor(&self) -> bool {
        let process = &*self.process;
        let vendors = self.flow.vendors.iter().filter(|name| process.only_vendor().is_none_or(|only| only == *name));
        let has_several = vendors.clone().count() > 1;
        vendors.into_iter().all(|name| {
            let is_in_flight = process.in_flight.is_some_and(|attempt| process.calls[attempt.call].vendor == *name);
            let attempts: u32 =
                process.calls.iter().filter(|call| call.vendor == *name).map(|call| call.attempts).sum();
            let (vendor, has_failed_it) = (self.shared.vendor(name), attempts > u32::from(is_in_flight));
            // A probe that is under way has found its vendor.
            (vendor.holds_work_back() && !is_in_flight)
                || process.has_ruled_out(name)
                || (has_several && has_failed_it && vendor.is_down())
        })
    }
}
