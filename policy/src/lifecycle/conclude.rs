//! Entering review or a final state. Either writes a publication.

use seawall_api::{Cause, State};

use super::Step;
use crate::entry::Happened;
use crate::evidence::Ending;
use crate::process::Sla;
use crate::settings::Fallback;

impl Step<'_> {
    /// The deadline has passed or the vendors are used up, and the flow says what follows.
    pub(super) fn give_up(&mut self, cause: Cause) {
        self.give_up_by(if cause == Cause::Deadline { self.flow.on_deadline } else { self.flow.on_exhausted }, cause);
    }

    pub(super) fn give_up_by(&mut self, fallback: Fallback, cause: Cause) {
        let is_delicate = self.process.is_delicate(self.flow);
        let mut in_doubt = self.process.calls.iter().filter(|call| call.may_be_done() && call.accepted_at.is_none());
        if in_doubt.any(|call| is_delicate || call.looks_accepted) {
            self.review(Cause::UnknownOutcome);
        } else if is_delicate || fallback == Fallback::Review {
            self.review(cause);
        } else {
            self.miss_sla(cause);
            self.process.ended_by = Some(cause);
            self.witness_ending(Ending::Failed);
            self.finish(State::Failed, Some(cause.title().to_owned()));
        }
    }

    pub(super) fn review(&mut self, cause: Cause) {
        if self.process.state != State::Review {
            self.process.ended_by = Some(cause);
            self.process.stuck = Some((cause, self.now));
            self.witness_ending(Ending::Review);
            self.conclude(State::Review, Some(cause.title().to_owned()));
        }
    }

    pub(super) fn finish(&mut self, state: State, reason: Option<String>) {
        if self.process.state == State::Review {
            self.process.ended_by = None;
        }
        self.process.finished_at = Some(self.now);
        self.process.calls.iter_mut().for_each(|call| call.provisional = None);
        let (flow, created_at) = (&self.process.flow, self.process.created_at);
        let took = self.now - self.process.started_at();
        let is_on_time = self.process.sla == Sla::Open && state != State::Cancelled;
        if is_on_time {
            self.shared.flow_mut(flow).evidence.misses.record(false, self.now);
        }
        let lately = self.shared.ledger.tallies.flow(flow, self.now);
        lately.finished += 1;
        lately.just_met += u64::from(is_on_time);
        let cohort = self.shared.ledger.tallies.flow(flow, created_at);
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
        self.conclude(state, reason);
    }

    fn conclude(&mut self, state: State, reason: Option<String>) {
        self.end_resending();
        self.enter(state);
        self.process.reason = reason.clone();
        self.note(Happened::Entered { state, reason });
        self.publish();
    }
}
