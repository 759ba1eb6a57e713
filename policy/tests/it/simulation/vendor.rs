//! Simulated vendors. They never lie, but they fail in every way, and they know what was really carried out.

use seawall_api::Outcome;
use seawall_policy::answer::Answer;
use seawall_policy::effects::Ticket;
use seawall_policy::flag::{Finding, Flag};
use seawall_policy::{Ms, ProcessId};

use super::world::{Happening, World};
use crate::support::next;
use crate::support::node::{Event, Target};

/// Personal data, which a vendor quotes in its bodies, reasons and results.
pub const CUSTOMER: &str = "Jo Doe";
pub const REJECTION: &str = "Jo Doe is refused";
/// The label of a result that is flagged, and the start of that result.
pub const SUSPECT: &str = "suspect";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Healthy,
    Erratic,
    Down,
    /// Takes the work, and loses the reply.
    Hanging,
    Throttling,
    Rejecting,
    /// Takes the work, and tells of it late or never.
    Silent,
    /// Answers most work at once, and takes very long over the rest.
    Slow,
}

pub const MOODS: [Mood; 9] = {
    use Mood::*;
    [Healthy, Erratic, Erratic, Erratic, Down, Hanging, Throttling, Silent, Slow]
};
/// In none of these is any work left in doubt.
pub const OUTAGES: [Mood; 4] = [Mood::Healthy, Mood::Down, Mood::Down, Mood::Throttling];
/// No breaker opens for these.
pub const REFUSALS: [Mood; 3] = [Mood::Rejecting, Mood::Rejecting, Mood::Healthy];

/// Work that a vendor took on.
#[derive(Clone, Debug)]
pub struct Job {
    pub process: ProcessId,
    call: usize,
    vendor_ref: String,
    taken_at: Ms,
    ends_at: Ms,
    /// What the vendor says once it has ended.
    verdict: Outcome,
    pub is_carried_out: bool,
    /// Its result is one that the flow wants a person to see.
    is_suspect: bool,
    /// The word in its result that says which step follows.
    leads_to: &'static str,
}

impl Job {
    pub fn ends_well_for(&self, call: usize, vendor_ref: Option<&String>) -> bool {
        self.call == call
            && self.verdict == Outcome::Succeeded
            && vendor_ref.is_none_or(|asked| *asked == self.vendor_ref)
    }

    pub fn is_live(&self, now: Ms) -> bool {
        self.is_carried_out || now < self.ends_at
    }

    fn answer(&self, outcome: Outcome) -> Answer {
        let verdict = if self.is_suspect { SUSPECT } else { "clear" };
        let result = (outcome == Outcome::Succeeded)
            .then(|| format!("{verdict} {CUSTOMER} {} {}", self.vendor_ref, self.leads_to));
        let body = result.is_none().then(|| CUSTOMER.to_owned());
        judged(Answer { vendor_ref: Some(self.vendor_ref.clone()), result, body, ..said(outcome) })
    }
}

/// What the server makes of an answer by a flow's `review_when`.
pub fn judged(answer: Answer) -> Answer {
    let is_suspect = answer.result.as_ref().is_some_and(|result| result.starts_with(SUSPECT));
    let flag = is_suspect.then(|| Box::new(Flag { rule: "label == 'suspect'".into(), finding: Finding::Matched }));
    Answer { label: is_suspect.then(|| SUSPECT.to_owned()), flag, ..answer }
}

pub fn said(outcome: Outcome) -> Answer {
    Answer { reason: (outcome == Outcome::Rejected).then(|| REJECTION.to_owned()), ..Answer::new(outcome) }
}

impl World {
    pub fn vendor_takes_submit(&mut self, vendor: &str, ticket: Ticket) -> Answer {
        use Outcome::*;
        let mood = self.moods[vendor];
        if let Some(refusal) = self.vendor_refuses_token(vendor, ticket) {
            return refusal;
        }
        let is_safe = self.settings.flow(&self.records[&ticket.process].flow).safe_to_repeat;
        if mood == Mood::Down && is_safe && self.dice.chance(50) {
            return Answer { status: Some(503), ..said(Unknown) };
        }
        let refusal = match mood {
            Mood::Down => Some(Retry),
            Mood::Rejecting => Some(Rejected),
            Mood::Throttling => self.dice.maybe(80, &[Throttled]),
            Mood::Erratic => self.dice.maybe(40, &[Rejected, Retry, Throttled, Failover, Unknown, Unknown]),
            Mood::Healthy | Mood::Hanging | Mood::Silent | Mood::Slow => None,
        };
        if let Some(outcome) = refusal {
            self.records.get_mut(&ticket.process).unwrap().met_more_than_outages |=
                !matches!(outcome, Retry | Throttled);
            return Answer { retry_after: self.dice.maybe(20, &[0, 1_500, 100_000]), ..said(outcome) };
        }
        let job = self.duplicate_of(vendor, ticket).unwrap_or_else(|| self.take_job(vendor, ticket));
        if mood == Mood::Hanging || (mood == Mood::Erratic && self.dice.chance(30)) {
            return Answer { looks_accepted: self.dice.chance(20), ..said(Unknown) };
        }
        self.withhold_result(vendor, job.answer(if job.ends_at == job.taken_at { Succeeded } else { Pending }))
    }

    pub fn vendor_takes_ping(&mut self, vendor: &str) -> Answer {
        match self.moods[vendor] {
            Mood::Down | Mood::Hanging => said(Outcome::Retry),
            Mood::Erratic if self.dice.chance(40) => Answer { status: Some(500), ..said(Outcome::Retry) },
            Mood::Throttling => said(Outcome::Throttled),
            _ => said(Outcome::Succeeded),
        }
    }

    fn duplicate_of(&mut self, vendor: &str, ticket: Ticket) -> Option<Job> {
        let within = self.settings.vendor(vendor).resend_within?;
        let job = self.jobs_of(ticket).find(|job| self.now <= job.taken_at + within)?.clone();
        self.trace.count("deduplicated resends");
        Some(job)
    }

    fn jobs_of(&self, ticket: Ticket) -> impl Iterator<Item = &Job> {
        self.records[&ticket.process].jobs.iter().filter(move |job| job.call == ticket.call)
    }

    fn take_job(&mut self, vendor: &str, ticket: Ticket) -> Job {
        use Outcome::*;
        let (settings, mood) = (self.settings.vendor(vendor), self.moods[vendor]);
        let (takes, verdict) = match mood {
            _ if settings.callback.is_none() && settings.poll.is_none() => (0, Succeeded),
            Mood::Healthy => (50 + self.dice.up_to(200), Succeeded),
            Mood::Slow => (self.dice.pick(&[0, 0, 0, 100, 200_000]), Succeeded),
            _ if self.dice.chance(10) => (0, Succeeded),
            _ => {
                let longest = if mood == Mood::Silent { 200_000 } else { self.dice.pick(&[100, 8_000]) };
                let failure = self.dice.maybe(45, &[Rejected, Rejected, Retry, Throttled, Failover, Unknown]);
                (50 + self.dice.up_to(longest), failure.unwrap_or(Succeeded))
            }
        };
        let job = Job {
            process: ticket.process,
            call: ticket.call,
            vendor_ref: format!("{vendor}-{}-{}", ticket.process, ticket.serial),
            taken_at: self.now,
            ends_at: self.now + takes,
            verdict,
            is_carried_out: verdict == Succeeded || (verdict == Unknown && self.dice.chance(50)),
            is_suspect: self.calm_since.is_none() && self.dice.chance(15),
            leads_to: self.dice.maybe(if self.calm_since.is_none() { 40 } else { 0 }, &next::WORDS).unwrap_or("on"),
        };
        self.trace.note(self.now, Some(job.process), || {
            format!("TRUTH {vendor} takes call {}, to end {verdict:?} in {takes} ms", job.call)
        });
        self.records.get_mut(&job.process).unwrap().jobs.push(job.clone());
        if self.dice.chance(30) {
            self.call_back(vendor, &job, job.taken_at, job.answer(Pending));
        }
        if verdict == Succeeded && takes > 0 && self.dice.chance(if takes > 3_000 { 40 } else { 10 }) {
            self.trace.count("provisional successes");
            self.call_back(vendor, &job, job.taken_at, Answer { settles_after: Some(3_000), ..job.answer(Succeeded) });
        }
        let thin = Answer { asks_for_poll: true, ..job.answer(Pending) };
        let is_thin = self.settings.vendor(vendor).poll.is_some() && self.dice.chance(40);
        self.call_back(vendor, &job, job.ends_at, if is_thin { thin } else { job.answer(verdict) });
        job
    }

    fn call_back(&mut self, vendor: &str, job: &Job, at: Ms, answer: Answer) {
        let Some(callback) = self.settings.vendor(vendor).callback else { return };
        let answer = self.withhold_result(vendor, answer);
        let event = match callback.needs_ref {
            true => Event::Callback(Target::Ref { vendor: vendor.into(), vendor_ref: job.vendor_ref.clone() }, answer),
            false => {
                let vendor_ref = answer.vendor_ref.clone().filter(|_| self.dice.chance(50));
                Event::Callback(Target::Call(job.process, job.call), Answer { vendor_ref, ..answer })
            }
        };
        let is_healthy = self.moods[vendor] == Mood::Healthy;
        let copies = if is_healthy { 1 } else { self.dice.pick(&[0, 1, 1, 2]) };
        self.trace.count(["callbacks lost", "callbacks sent once", "callbacks doubled"][copies]);
        for _ in 0..copies {
            let longest = if is_healthy { 0 } else { self.dice.pick(&[0, 500, 20_000]) };
            let at = at + self.dice.up_to(longest);
            self.schedule(at, Happening::Arrives(event.clone()));
        }
    }

    pub fn vendor_takes_poll(&mut self, vendor: &str, ticket: Ticket, vendor_ref: Option<&str>) -> Answer {
        let needs_ref = self.settings.vendor(vendor).poll.is_some_and(|poll| poll.needs_ref);
        if !matches!(self.moods[vendor], Mood::Healthy | Mood::Slow) && self.dice.chance(35) {
            let no_reply = Answer { inconclusive: true, ..said(Outcome::Pending) };
            let throttled =
                Answer { status: Some(429), retry_after: self.dice.maybe(70, &[3_000]), ..no_reply.clone() };
            return self.dice.pick(&[Answer { status: Some(503), ..said(Outcome::Retry) }, throttled, no_reply]);
        }
        match self.jobs_of(ticket).filter(|job| !needs_ref || vendor_ref == Some(&job.vendor_ref)).last() {
            Some(job) => self.withhold_result(
                vendor,
                job.answer(if job.ends_at <= self.now { job.verdict } else { Outcome::Pending }),
            ),
            None => said(Outcome::Pending),
        }
    }
}
