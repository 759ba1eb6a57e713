//! Telling the application, at least once.

use seawall_api::Outcome;

use super::Step;
use crate::answer::Answer;
use crate::breaker::{LastFailure, Signal};
use crate::effects::Send;
use crate::entry::Happened;
use crate::publication::{Delivery, FIRST_BACKOFF, GIVE_UP_AFTER, MAX_BACKOFF, Publication};
use crate::shared::FlowState;
use crate::{Ms, backoff};

impl Step<'_> {
    pub(super) fn publish(&mut self) {
        self.process.unpublished = self.flow.receiver.is_none() && self.process.published > 0;
        if self.flow.receiver.is_none() {
            return;
        }
        let process = &mut *self.process;
        process.published += 1;
        process.publications.push(Publication {
            number: process.published,
            at: self.now,
            state: process.state,
            version: process.version,
            attempts: process.attempts(),
            vendor: process.vendor().map(str::to_owned),
            reason: process.reason.clone(),
            delivery: Delivery::Due,
            failures: 0,
            last_failure: LastFailure::default(),
        });
    }

    pub(super) fn start_delivery(&mut self) {
        let Some(limits) = &self.flow.receiver else {
            let is_out = |publication: &Publication| matches!(publication.delivery, Delivery::Out(_));
            self.process.unpublished |= self.process.untold().last().is_some_and(|latest| !is_out(latest));
            self.process.publications.retain(is_out);
            return self.note(Happened::PublicationDropped);
        };
        if let Some(publication) =
            self.process.publications.iter_mut().find(|publication| publication.delivery == Delivery::Due)
        {
            let lease = self.shared.flow_mut(&self.process.flow).receiver.admit(limits, self.now);
            publication.delivery = Delivery::Out(lease);
            let (process, lease_until) = (self.process.id, lease.until - self.process.clock_steps);
            self.effects.sends.push(Send::Publication { process, publication: publication.clone(), lease_until });
        }
    }

    /// The receiver's answer to the delivery that was leased until `lease_until`, in steady time.
    pub fn delivered(&mut self, number: u32, lease_until: Ms, answer: &Answer, latency: Ms) {
        let Some(index) = self.process.publications.iter().position(|publication| publication.number == number) else {
            return;
        };
        self.note_shortage(answer);
        let (limits, now) = (self.flow.receiver.unwrap_or_default(), self.now);
        let lease_until = lease_until + self.process.clock_steps;
        let FlowState { receiver: gate, evidence, .. } = self.shared.flow_mut(&self.process.flow);
        let publication = &mut self.process.publications[index];
        match publication.delivery {
            Delivery::Out(lease) if lease.until == lease_until && answer.shortage.is_some() => {
                gate.release();
                gate.report(lease.permit, Signal::Uncounted, &limits, now);
                return publication.delivery = Delivery::Due;
            }
            Delivery::Out(lease) if lease.until == lease_until => {
                let signal = gate.complete(lease, answer.outcome, latency, &mut publication.last_failure, &limits, now);
                gate.report(lease.permit, signal, &limits, now);
                evidence.delivery(answer.outcome == Outcome::Succeeded, publication.at, now);
            }
            // A later delivery is out, and its answer will settle it.
            Delivery::Out(_) => return,
            Delivery::Due | Delivery::At(_) | Delivery::GivenUp if answer.outcome != Outcome::Succeeded => return,
            Delivery::Due | Delivery::At(_) | Delivery::GivenUp => {}
        }
        if answer.outcome == Outcome::Succeeded {
            let Publication { state, .. } = self.process.publications.remove(index);
            self.forget_overtaken();
            return self.note(Happened::Published { state });
        }
        publication.failures += 1;
        let delay = backoff::delay(FIRST_BACKOFF, MAX_BACKOFF, publication.failures, self.random.f64());
        publication.delivery = Delivery::At(now.saturating_add(delay.max(answer.retry_after.unwrap_or(0))));
        self.note(Happened::PublicationFailed { status: answer.status, reason: answer.reason.clone() });
    }

    pub(super) fn fire_publication_timers(&mut self) {
        for index in 0..self.process.publications.len() {
            let publication = &mut self.process.publications[index];
            if publication.wake_at().is_none_or(|at| at > self.now) {
                continue;
            }
            if let Delivery::Out(lease) = publication.delivery {
                let gate = &mut self.shared.flow_mut(&self.process.flow).receiver;
                gate.release();
                gate.report(lease.permit, Signal::Uncounted, &self.flow.receiver.unwrap_or_default(), self.now);
            }
            publication.delivery = Delivery::Due;
            if self.now >= publication.at + GIVE_UP_AFTER {
                publication.delivery = Delivery::GivenUp;
                self.note(Happened::PublicationGivenUp);
            }
        }
        self.forget_overtaken();
    }

    /// A publication that was given up needs no person once a later one is delivered, whichever came first.
    fn forget_overtaken(&mut self) {
        let first_untold = self.process.untold().first().map_or(u32::MAX, |untold| untold.number);
        self.process.publications.retain(|owed| owed.delivery != Delivery::GivenUp || owed.number >= first_untold);
    }
}
