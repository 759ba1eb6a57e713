//! What each condition says. Alerts use these too, so only a pause's holds anything that a person typed.

use seawall_api::{Breaker, spoken_duration};
use seawall_policy::health::{Condition, Holdup, Share, Source, Trouble};
use seawall_policy::lane::SubmitLane;
use seawall_policy::routing::route;

use super::Judged;
use crate::vendor::shortage;
use crate::view::{counted, damage, listed};

impl Judged<'_> {
    pub(super) fn title(&self, condition: &Condition) -> &'static str {
        match &condition.trouble {
            Trouble::DatabaseDown => "Database down",
            Trouble::Shortage(_) => "Short of resources",
            Trouble::Damaged => "Damaged rows",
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
            Trouble::NoVendor { .. } => {
                format!("{name} has no vendor to send to: {}.", self.why_unusable(&self.settings.flow(name).vendors))
            }
            Trouble::ReceiverDown { undelivered } => format!(
                "Your application is not taking the results of {name}, and {} waiting.",
                counted(*undelivered, "outcome is", "outcomes are")
            ),
            Trouble::Failing { results, in_review } => {
                let how = match *in_review {
                    0 => "failed",
                    all if all == results.count => "went to review",
                    _ => "failed or went to review",
                };
                let cause =
                    self.vendor_behind(condition).map_or(String::new(), |cause| format!(" {}", self.sentence(cause)));
                format!("{name} is failing: {} {how}.{cause}", latest(*results, "process", "processes"))
            }
            Trouble::BackedUp { waiting, holdup, .. } => {
                format!(
                    "{} waiting in {name}, because {}.",
                    counted(*waiting, "process is", "processes are"),
                    self.why_held(holdup)
                )
            }
            Trouble::Late { lately, .. } => {
                let (sla, misses) =
                    (self.settings.flow(name).sla, Share { count: lately.missed, of: lately.missed + lately.met });
                format!(
                    "{name} is missing its SLA: {} missed it. The target is {}% within {}.",
                    latest(misses, "process", "processes"),
                    sla.percent,
                    spoken_duration(sla.within)
                )
            }
            Trouble::Retrying(share) => {
                format!(
                    "{name} gets its work done, but {} needed a retry or another vendor.",
                    latest(*share, "process", "processes")
                )
            }
            Trouble::Stuck { count } => {
                format!("{} taking too long in {name}.", counted(*count, "process is", "processes are"))
            }
            Trouble::Review { count } => {
                format!("{} a decision in {name}.", counted(*count, "process needs", "processes need"))
            }
            Trouble::Stopped { by_silence, is_testing } => self.stopped(name, *by_silence, *is_testing),
            Trouble::Untested => format!("{name} was down when it was last tried, and no call has passed since."),
            Trouble::PingsFailing { reason } => format!("{name} fails its pings: {}.", reason.trim_end_matches('.')),
            Trouble::Hanging { silent_for } => {
                format!("{name} is not answering: no call has had a reply for {}.", spoken_duration(*silent_for))
            }
            Trouble::NoAnswers { silent_for, usual, waiting } => format!(
                "{name} takes work, but no answer has come for {}. One usually takes {}, and {} for one.",
                spoken_duration(*silent_for),
                spoken_duration(*usual),
                counted(*waiting, "process waits", "processes wait")
            ),
            Trouble::Rejecting(share) => format!("{name} rejected {}.", latest(*share, "call", "calls")),
            Trouble::Unanswering(share) => {
                format!("{name} is not answering: {} got no answer.", latest(*share, "call", "calls"))
            }
            Trouble::Erring(share) => {
                format!("{name} is unreliable: {} ended in an error.", latest(*share, "call", "calls"))
            }
            Trouble::CallbacksLost(share) => {
                format!(
                    "The callbacks of {name} are getting lost: only polling found {}.",
                    latest(*share, "answer", "answers")
                )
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

    /// A breaker can close again before its alert is written, so this needs no condition.
    pub fn stopped(&self, name: &str, by_silence: bool, is_testing: bool) -> String {
        let why = if by_silence { "it left work unanswered" } else { "its calls were failing" };
        match is_testing {
            true => format!("{name} is being tested (breaker half-open), after {why}."),
            false => format!("{name} is stopped (breaker open) because {why}."),
        }
    }

    /// Who has taken over the flows that would use this vendor, and which have nobody.
    pub fn stand_ins(&self, vendor: &str, flows: &[String]) -> String {
        let (mut taken, mut stranded) = (Vec::<(&str, Vec<&str>)>::new(), Vec::new());
        for flow in flows {
            let is_well =
                |other: &&str| !self.shared.vendor(other).is_out() && self.shared.vendor(other).pause.is_none();
            let serving = route(self.shared, self.settings, &SubmitLane::of_flow(flow)).vendor();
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

    pub(super) fn why_held(&self, holdup: &Holdup) -> String {
        match holdup {
            Holdup::Pool { vendor, suggestion: Some(_) } => {
                let max = self.shared.limits(self.settings, vendor).pool.max;
                format!("the pool of {vendor} allows only {} at a time", counted(max.into(), "call", "calls"))
            }
            Holdup::Pool { vendor, suggestion: None } => {
                format!("every call in the pool of {vendor} is waiting for its reply")
            }
            Holdup::Rate { vendor } => match self.settings.vendor(vendor).gate.rate {
                Some(rate) if rate.per == 1_000 => {
                    format!("the rate of {vendor} allows only {} a second", counted(rate.calls.into(), "call", "calls"))
                }
                Some(rate) => format!(
                    "the rate of {vendor} allows only {} in {}",
                    counted(rate.calls.into(), "call", "calls"),
                    spoken_duration(rate.per)
                ),
                None => format!("the rate of {vendor} is reached"),
            },
            Holdup::Throttling { vendor } => format!("{vendor} is throttling: it asks Seawall to slow down"),
            Holdup::Unusable { vendors } => self.why_unusable(vendors),
            Holdup::Order => "earlier work on the same order keys must finish first".to_owned(),
            Holdup::Connections => "Seawall is short of connections".to_owned(),
        }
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
        let standings = Vec::from_iter(vendors.iter().map(situation));
        listed(&Vec::from_iter(standings.iter().map(String::as_str)))
    }
}

/// "7 of its latest 20 calls", "all of its latest 20 calls", "its latest call".
pub(super) fn latest(Share { count, of }: Share, one: &str, many: &str) -> String {
    match of {
        1 if count == 1 => format!("its latest {one}"),
        _ if count == of => format!("all of its latest {}", counted(of, one, many)),
        _ => format!("{} of its latest {}", counted(count, "", "").trim_end(), counted(of, one, many)),
    }
}
