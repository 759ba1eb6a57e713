//! Lanes hold the work that could run now. All work in a lane can go to the same places, so a lane that
//! cannot move is passed over whole, however long it is.

use seawall_api::State;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Poll, PollKind};
use crate::entry::Unusable;
use crate::process::Process;
use crate::publication::Delivery;
use crate::settings::Settings;
use crate::shared::Shared;

/// One of these:
/// - `submit/FLOW`, followed by `/only/VENDOR`, `/not/VENDOR` and `/last/VENDOR` as they apply. It names the vendors
///   that are ruled out or resting and not those left, so that it holds when the config changes.
/// - `poll/VENDOR`, followed by `/KIND` unless the polls are routine.
/// - `publish/FLOW`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Lane(String);

const POLL_KINDS: [(PollKind, &str); 3] =
    [(PollKind::Prompted, "prompted"), (PollKind::Last, "last"), (PollKind::Review, "review")];

pub enum Work<'l> {
    Submit { flow: &'l str },
    Poll { vendor: &'l str, kind: PollKind },
    Publish { flow: &'l str },
}

impl Lane {
    pub fn of_flow(flow: &str) -> Self {
        Self(["submit/", flow].concat())
    }

    pub fn to_submit(process: &Process) -> Self {
        let Self(mut name) = Self::of_flow(&process.flow);
        if let Some(vendor) = &process.only {
            name.extend(["/only/", vendor]);
        }
        for (rule, applies) in
            [("/not/", (|call| call.ruled_out) as fn(&&Call) -> bool), ("/last/", |call| call.resting)]
        {
            let mut vendors: Vec<&str> =
                process.calls.iter().filter(applies).map(|call| call.vendor.as_str()).collect();
            vendors.sort_unstable();
            vendors.dedup();
            name.extend(vendors.into_iter().flat_map(|vendor| [rule, vendor]));
        }
        Self(name)
    }

    fn to_poll(call: &Call) -> Self {
        let mut name = ["poll/", &call.vendor].concat();
        name.extend(POLL_KINDS.iter().filter(|(kind, _)| *kind == call.poll_kind).flat_map(|(_, word)| ["/", word]));
        Self(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn work(&self) -> Work<'_> {
        let mut parts = self.0.split('/');
        let (kind, name) = (parts.next(), parts.next().unwrap_or_default());
        match kind {
            Some("poll") => {
                let kind = parts.next().and_then(|given| POLL_KINDS.iter().find(|(_, word)| *word == given));
                Work::Poll { vendor: name, kind: kind.map_or(PollKind::Routine, |(kind, _)| *kind) }
            }
            Some("publish") => Work::Publish { flow: name },
            _ => Work::Submit { flow: name },
        }
    }

    fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut parts = self.0.split('/').skip(2);
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }

    pub(crate) fn allows(&self, vendor: &str) -> bool {
        self.rules().all(|(rule, name)| rule == "last" || (rule == "only") == (name == vendor))
    }

    fn puts_last(&self, vendor: &str) -> bool {
        self.rules().any(|rule| rule == ("last", vendor))
    }
}

pub fn lanes(process: &Process) -> Vec<Lane> {
    let mut lanes = Vec::new();
    if process.state == State::Queued && !process.blocked && process.flight.is_none() {
        lanes.push(Lane::to_submit(process));
    }
    for call in process.calls.iter().filter(|call| call.poll == Poll::Due) {
        let lane = Lane::to_poll(call);
        if !lanes.contains(&lane) {
            lanes.push(lane);
        }
    }
    if process.publications.iter().any(|publication| publication.delivery == Delivery::Due) {
        lanes.push(Lane(["publish/", &process.flow].concat()));
    }
    lanes
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route<'s> {
    /// The first usable vendor, even if its pool is full: a full pool does not spill.
    To {
        vendor: &'s str,
        instead_of: Option<(&'s str, Unusable)>,
    },
    /// Every vendor that is left is paused or stopped.
    Wait,
    NoVendorLeft,
}

/// Where the work in one of `flow`'s submit lanes goes now.
pub fn route<'s>(shared: &Shared, settings: &'s Settings, flow: &str, lane: &Lane) -> Route<'s> {
    let (mut vendors, mut instead_of) = (shared.priority(settings, flow), None);
    vendors.sort_by_key(|vendor| lane.puts_last(vendor));
    for vendor in vendors.into_iter().filter(|vendor| lane.allows(vendor)) {
        match unusable(shared, settings, vendor) {
            None => return Route::To { vendor, instead_of },
            Some(why) => instead_of = instead_of.or(Some((vendor, why))),
        }
    }
    if instead_of.is_some() { Route::Wait } else { Route::NoVendorLeft }
}

pub fn unusable(shared: &Shared, settings: &Settings, vendor: &str) -> Option<Unusable> {
    let state = shared.vendor(vendor);
    if state.pause.is_some() {
        return Some(Unusable::Paused);
    }
    (state.gate.breaker.room(&settings.vendor(vendor).gate.breaker) == 0).then_some(Unusable::BreakerOpen)
}

/// The submit lanes that lead to `vendor` now, with their lengths.
pub fn lanes_to<'a>(
    shared: &'a Shared,
    settings: &'a Settings,
    vendor: &'a str,
) -> impl Iterator<Item = (&'a Lane, u64)> {
    shared.ledger.lanes.iter().map(|(lane, length)| (lane, *length)).filter(move |(lane, _)| match lane.work() {
        Work::Submit { flow } => {
            matches!(route(shared, settings, flow, lane), Route::To { vendor: to, .. } if to == vendor)
        }
        Work::Poll { .. } | Work::Publish { .. } => false,
    })
}
