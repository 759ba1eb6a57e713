//! What each condition says. Alerts use these too, so only a pause's holds anything that a person typed.

use seawall_api::{Breaker, spoken_duration};
use seawall_policy::health::{Condition, Holdup, Share, Source, Trouble};
use seawall_policy::lane::SubmitLane;
use seawall_policy::routing::route;
use seawall_policy::spot_check::Worsening;

use super::Judged;
use crate::vendor::shortage;
use crate::view::{counted, damage, listed, number, plural};

impl Judged<'_> {
    pub(super) fn title(&self, condition: &Condition) -> &'static str {
        match &condition.trouble {
            Trouble::DatabaseDown => "Database down",
            Trouble::Shortage(_) => "Short of resources",
            Trouble::Damaged => "Damaged rows",
            Trouble::SecretMissing { .. } => "Secret missing",
            Trouble::ConfigRefused { .. } => "Config refused",
            Trouble::NoVendor { .. } => "No vendor",
            Trouble::ReceiverDown { .. } => "Receiver down",
            Trouble::Failing { .. } => "Failing",
            Trouble::BackedUp { .. } => "Backed up",
            Trouble::Late { .. } => "Late",
            Trouble::Retrying(_) => "Many retries",
            Trouble::Stuck { .. } => "Stuck",
            Trouble::Review { .. } => "To review",
            Trouble::Stopped { is_testing: false, .. } => "Stopped",
            Trouble::Stopped { is_testing: true, .. } => "Testing",
            Trouble::Untested => "Untested",
            Trouble::PingsFailing { .. } => "Ping fails",
            Trouble::Hanging { .. } | Trouble::NoAnswers { .. } | Trouble::Unanswering(_) => "Not answering",
            Trouble::Rejecting(_) => "Rejecting",
            Trouble::Erring(_) => "Errors",
            Trouble::WrongResults(_) => "Wrong results",
            Trouble::CallbacksLost(_) => "Callbacks lost",
            Trouble::CallbacksRefused { .. } => "Callbacks refused",
            Trouble::Paused => "Paused",
        }
    }

    /// The condition and its cause.
    pub fn sentence(&self, condition: &Condition) -> String {
        let name = condition.subject.name();
        match &condition.trouble {
            Trouble::DatabaseDown => "Seawall cannot write to its database, so nothing is accepted or sent.".to_owned(),
            Trouble::Shortage(lack) => {
                format!("Work waits because Seawall is short of {}. {}", shortage::name(*lack), shortage::remedy(*lack))
            }
            Trouble::Damaged => damage::sentence(self.damaged.0, self.damaged.1),
            Trouble::SecretMissing { is_none_sending: true, .. } => {
                "Nothing is sent, because no node can read all the secrets of the config in force. Submissions are still taken.".to_owned()
            }
            Trouble::SecretMissing { nodes, .. } => {
                format!("Nothing is sent from {}, for want of a secret. The work goes out from elsewhere.", listed(nodes))
            }
            Trouble::ConfigRefused { nodes } => {
                format!("The config file on {} was refused, and changed nothing. An admin can see why.", listed(nodes))
            }
            Trouble::NoVendor { .. } => {
                format!("{name} has no vendor to send to: {}.", self.why_unusable(&self.settings.flow(name).vendors))
            }
            Trouble::ReceiverDown { undelivered } => {
                let waiting = plural!(*undelivered, "1 outcome is waiting.", "{} outcomes are waiting.");
                format!("Your application is not taking the results of {name}. {waiting}")
            }
            Trouble::Failing { results, in_review } => {
                let latest = latest_processes(*results);
                let failing = match *in_review {
                    0 => format!("{name} is failing: {latest} failed."),
                    all if all == results.count => format!("{name} is failing: {latest} went to review."),
                    _ => format!("{name} is failing: {latest} failed or went to review."),
                };
                let cause = self.vendor_behind(condition).map(|cause| format!(" {}", self.sentence(cause)));
                failing + &cause.unwrap_or_default()
            }
            Trouble::BackedUp { waiting, holdup, .. } => self.backed_up(name, *waiting, holdup),
            Trouble::Late { lately, .. } => {
                let misses = latest_processes(Share { count: lately.missed, of: lately.missed + lately.met });
                let sla = self.settings.flow(name).sla;
                let (percent, within) = (sla.percent, spoken_duration(sla.within));
                format!("{name} is missing its SLA: {misses} missed it. The target is {percent}% within {within}.")
            }
            Trouble::Retrying(share) => {
                format!("{name} gets its work done, but {} needed a retry or another vendor.", latest_processes(*share))
            }
            Trouble::Stuck { count } => plural!(
                *count,
                "1 process is taking too long in {name}.",
                "{} processes are taking too long in {name}."
            ),
            Trouble::Review { count } => in_review(*count, name),
            Trouble::Stopped { by_silence, is_testing } => stopped(name, *by_silence, *is_testing),
            Trouble::Untested => format!("{name} was down when it was last tried, and no call has passed since."),
            Trouble::PingsFailing { reason } => format!("{name} fails its pings: {}.", reason.trim_end_matches('.')),
            Trouble::Hanging { silent_for } => {
                format!("{name} is not answering: no call has had a reply for {}.", spoken_duration(*silent_for))
            }
            Trouble::NoAnswers { silent_for, usual, waiting } => {
                let (silent_for, usual) = (spoken_duration(*silent_for), spoken_duration(*usual));
                format!("{name} takes work, but no answer has come for {silent_for}. One usually takes {usual}. ")
                    + &plural!(*waiting, "1 process waits for one.", "{} processes wait for one.")
            }
            Trouble::Rejecting(share) => format!("{name} rejected {}.", latest_calls(*share)),
            Trouble::Unanswering(share) => format!("{name} is not answering: {} got no answer.", latest_calls(*share)),
            Trouble::Erring(share) => format!("{name} is unreliable: {} ended in an error.", latest_calls(*share)),
            Trouble::WrongResults(Worsening { before, lately }) => {
                let [now, then] = [lately, before].map(|sample| (number(sample.wrong), number(sample.checked)));
                format!(
                    "{name} is giving wrong results: people disagreed with {} of its last {} in spot checks, and with {} of {} before.",
                    now.0, now.1, then.0, then.1
                )
            }
            Trouble::CallbacksLost(share) => {
                let answers = latest(*share, "answer", "answers");
                format!("The callbacks of {name} are getting lost: only polling found {answers}.")
            }
            Trouble::CallbacksRefused { count } => format!(
                "{} in the name of {name} had a wrong signature or token, or could not be read.",
                counted(*count, "callback", "callbacks")
            ),
            Trouble::Paused => {
                let pause = self.shared.vendor(name).pause.as_ref();
                pause.map_or(String::new(), |pause| format!("{name} was paused by {}: {}", pause.by, pause.reason))
            }
        }
    }

    /// Who has taken over the flows that would use this vendor, and which have nobody.
    pub fn stand_ins(&self, vendor: &str, flows: &[String]) -> String {
        let (mut taken, mut stranded) = (Vec::<(&str, Vec<&str>)>::new(), Vec::new());
        let is_well = |other: &&str| !self.shared.vendor(other).is_out() && self.shared.vendor(other).pause.is_none();
        for flow in flows {
            let has_share = self.shared.split(self.settings, flow).contains_key(vendor);
            let lane = SubmitLane::of_new_work(flow, has_share.then_some(vendor));
            let serving = route(self.shared, self.settings, &lane).vendor();
            let serving = serving.filter(|other| *other != vendor && is_well(other));
            match serving.map(|other| (other, taken.iter().position(|(known, _)| *known == other))) {
                Some((_, Some(place))) => taken[place].1.push(flow),
                Some((other, None)) => taken.push((other, vec![flow])),
                None if !self.shared.priority(self.settings, flow).iter().any(is_well) => stranded.push(flow.as_str()),
                None => {}
            }
        }
        let taken = taken.iter().take(2).map(|(other, flows)| format!(" {other} has taken over {}.", listed(flows)));
        let stranded = (!stranded.is_empty()).then(|| format!(" No other vendor can take {}.", listed(&stranded)));
        stranded.into_iter().chain(taken).collect()
    }

    /// The vendor's own condition that a flow's is put down to.
    pub(super) fn vendor_behind(&self, condition: &Condition) -> Option<&Condition> {
        condition.causes.iter().rev().find_map(|cause| match cause {
            Source::Vendor(vendor) => {
                self.health.of_vendor(vendor).find(|own| own.causes.contains(cause) && own.trouble != Trouble::Paused)
            }
            _ => None,
        })
    }

    fn backed_up(&self, flow: &str, waiting: u64, holdup: &Holdup) -> String {
        match holdup {
            Holdup::Rate { vendor } if let Some(rate) = self.rate(vendor) => plural!(
                waiting,
                "1 process is waiting in {flow}, because the rate of {vendor} allows only {rate}.",
                "{} processes are waiting in {flow}, because the rate of {vendor} allows only {rate}."
            ),
            Holdup::Unusable { vendors }
                if let [vendor] = &vendors[..]
                    && self.shared.vendor(vendor).pause.is_some() =>
            {
                plural!(
                    waiting,
                    "1 process is waiting in {flow}, because {vendor} is paused.",
                    "{} processes are waiting in {flow}, because {vendor} is paused."
                )
            }
            _ => {
                plural!(waiting, "1 process is waiting in {flow}. ", "{} processes are waiting in {flow}. ")
                    + &self.why_held(holdup)
            }
        }
    }

    pub(super) fn why_held(&self, holdup: &Holdup) -> String {
        match holdup {
            Holdup::Pool { vendor, suggestion: Some(_) } => {
                let max = self.shared.limits(self.settings, vendor).pool.max;
                format!("The pool of {vendor} allows only {} at a time.", counted(max.into(), "call", "calls"))
            }
            Holdup::Pool { vendor, .. } => format!("Every call in the pool of {vendor} is waiting for its reply."),
            Holdup::Rate { vendor } => match self.rate(vendor) {
                Some(rate) => format!("The rate of {vendor} allows only {rate}."),
                None => format!("The rate of {vendor} is reached."),
            },
            Holdup::Throttling { vendor } => format!("{vendor} is throttling: it asks Seawall to slow down."),
            Holdup::Unusable { vendors } => self.why_unusable(vendors) + ".",
            Holdup::Files { vendor } => {
                format!("Seawall is exchanging as much data with {vendor} at once as fits in its memory.")
            }
            Holdup::Order => "Earlier work on the same order keys must finish first.".to_owned(),
            Holdup::Connections => "Seawall is short of connections.".to_owned(),
        }
    }

    /// "1 call a second", "50 calls in 1 min".
    fn rate(&self, vendor: &str) -> Option<String> {
        let rate = self.settings.vendor(vendor).gate.rate?;
        let (calls, period) = (counted(rate.calls.into(), "call", "calls"), spoken_duration(rate.per));
        Some(if rate.per == 1_000 { format!("{calls} a second") } else { format!("{calls} in {period}") })
    }

    fn why_unusable(&self, vendors: &[String]) -> String {
        let situation = |name: &String| {
            let state = self.shared.vendor(name);
            match state.gate.breaker.status() {
                _ if state.pause.is_some() => format!("{name} is paused"),
                Breaker::Open => format!("{name} is stopped"),
                Breaker::HalfOpen if state.is_in_outage() => format!("{name} is being tested after an outage"),
                Breaker::HalfOpen => format!("{name} was down when it was last tried"),
                Breaker::Closed => format!("{name} fails its pings"),
            }
        };
        listed(&Vec::from_iter(vendors.iter().map(situation)))
    }
}

/// A breaker can close again before its alert is written, so this needs no condition.
pub fn stopped(name: &str, by_silence: bool, is_testing: bool) -> String {
    match (is_testing, by_silence) {
        (true, true) => format!("{name} is being tested (breaker half-open), after it left work unanswered."),
        (true, false) => format!("{name} is being tested (breaker half-open), after its calls were failing."),
        (false, true) => format!("{name} is stopped (breaker open) because it left work unanswered."),
        (false, false) => format!("{name} is stopped (breaker open) because its calls were failing."),
    }
}

pub(super) fn in_review(count: u64, flows: &str) -> String {
    plural!(count, "1 process needs a decision in {flows}.", "{} processes need a decision in {flows}.")
}

pub(super) fn latest_calls(share: Share) -> String {
    latest(share, "call", "calls")
}

pub(super) fn latest_processes(share: Share) -> String {
    latest(share, "process", "processes")
}

/// "7 of its latest 20 calls", "all of its latest 20 calls", "its latest call".
fn latest(Share { count, of }: Share, one: &str, many: &str) -> String {
    match of {
        1 if count == 1 => format!("its latest {one}"),
        _ if count == of => format!("all of its latest {}", counted(of, one, many)),
        _ => format!("{} of its latest {}", number(count), counted(of, one, many)),
    }
}
