//! Entering review or a final state. Either writes a publication.

use seawall_api::{Cause, State};

use super::Step;
use crate::ProcessId;
use crate::entry::{Happened, Reason};
use crate::evidence::Ending;
use crate::outlook;
use crate::process::Sla;
use crate::settings::Fallback;

impl Step<'_> {
    /// The deadline has passed or the vendors are used up, and the flow says what follows.
    pub(super) fn give_up(&mut self, cause: Cause) {
        self.give_up_by(if cause == Cause::Deadline { self.flow.on_deadline } else { self.flow.on_exhausted }, cause);
    }

    pub(super) fn give_up_by(&mut self, fallback: Fallback, cause: Cause) {
        if self.has_expired_unsent() {
            return self.fail_as_expired();
        }
        if let Some(cause) = outlook::review_cause(self.process, self.flow, fallback, cause) {
            return self.review(cause);
        }
        self.observe_ending(Ending::Failed);
        self.fail(cause);
    }

    /// With no verdict of a vendor or a person.
    pub(super) fn fail(&mut self, cause: Cause) {
        self.miss_sla(cause);
        self.finish(State::Failed, Some(Reason::Cause { cause }));
    }

    pub(crate) fn review(&mut self, cause: Cause) {
        if self.process.state != State::Review {
            self.process.ended_by = Some(cause);
            self.process.stuck = Some((cause, self.now));
            self.observe_ending(Ending::Review);
            self.conclude(State::Review, Some(Reason::Cause { cause }));
        }
    }

    /// It can neither be sent nor fail, since a vendor may have done it, or did it with a result that a person set aside.
    pub(super) fn review_for_risk(&mut self) {
        self.review(if self.process.may_be_done() { Cause::UnknownOutcome } else { Cause::Exhausted });
    }

    pub(super) fn finish(&mut self, state: State, reason: Option<Reason>) {
        self.process.ended_by = reason.as_ref().and_then(Reason::cause);
        self.process.finished_at = Some(self.now);
        self.process.calls.iter_mut().for_each(|call| call.provisional = None);
        if std::mem::take(&mut self.process.is_scheduled) {
            // It never began, so it has not been counted as arriving.
            self.process.sla = Sla::LeftOut;
        } else {
            self.tally_finish(state);
        }
        self.conclude(state, reason);
        if state == State::Succeeded && !self.flow.next.is_empty() {
            self.effects.succeeded.push(self.process.id);
        }
    }

    fn tally_finish(&mut self, state: State) {
        let (flow, begins_at) = (&self.process.flow, self.process.begins_at());
        let took = self.now - self.process.started_at();
        let is_on_time = self.process.sla == Sla::Open && state != State::Cancelled;
        if is_on_time {
            self.shared.flow_mut(flow).evidence.misses.record(false, self.now);
        }
        let lately = self.shared.global.tallies.flow(flow, self.now);
        lately.finished += 1;
        lately.just_met += u64::from(is_on_time);
        let cohort = self.shared.global.tallies.flow(flow, begins_at);
        let (sla, count) = match state {
            State::Cancelled => (Sla::LeftOut, &mut cohort.left_out),
            _ => {
                cohort.time_to_finish.record(took);
                *cohort.ended.entry(state).or_default() += 1;
                cohort.failed_in_time += u64::from(state == State::Failed && self.process.sla == Sla::Open);
                (Sla::Met, &mut cohort.met)
            }
        };
        if self.process.sla == Sla::Open {
            self.process.sla = sla;
            *count += 1;
        }
    }

    pub(crate) fn lead_to(&mut self, step: ProcessId, flow: &str) {
        self.process.next = Some(step);
        self.note(Happened::LedTo { step, flow: flow.to_owned() });
    }

    pub(super) fn conclude(&mut self, state: State, reason: Option<Reason>) {
        self.end_resending();
        self.enter(state);
        self.process.reason = reason.clone();
        self.note(Happened::Entered { state, reason });
        self.publish();
    }
}
