//! Lanes hold the work that could run now. All work in a lane can go to the same places, so a lane that cannot move is
//! passed over whole, however long it is.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use seawall_api::{State, Urgency};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::ParseError;

use crate::call::{Eligibility, Poll, PollKind};
use crate::process::{Process, Rank};
use crate::publication::Delivery;
use crate::settings::Settings;

/// It is stored by a name, such as `submit/sms/share/b/not/a`, `poll/a/last` or `publish/sms`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, SerializeDisplay, DeserializeFromStr)]
pub enum Lane {
    Poll { vendor: String, kind: PollKind },
    Publish { flow: String },
    Submit(SubmitLane),
}

/// It names the vendors that are ruled out or resting, and not those left, so that it holds when the config changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SubmitLane {
    pub flow: String,
    /// The vendor in whose share its work fell.
    pub share: Option<String>,
    only: Option<String>,
    ruled_out: BTreeSet<String>,
    resting: BTreeSet<String>,
}

impl Lane {
    /// Only submits differ in it.
    pub fn urgency(&self, settings: &Settings) -> Urgency {
        if let Self::Submit(lane) = self { settings.flow(&lane.flow).urgency } else { Urgency::Normal }
    }

    /// Polls and publications wait for no turn of their own, so their lanes go by id.
    pub fn rank_of(&self, process: &Process) -> Rank {
        if let Self::Submit(_) = self { process.rank() } else { Rank::by_id(process.id) }
    }
}

impl SubmitLane {
    /// The lane of the flow's new work in this share.
    pub fn of_new_work(flow: &str, share: Option<&str>) -> Self {
        Self { flow: flow.to_owned(), share: share.map(str::to_owned), ..Self::default() }
    }

    pub fn of(process: &Process) -> Self {
        Self {
            flow: process.flow.clone(),
            share: process.share.clone(),
            only: process.only_vendor().map(str::to_owned),
            ruled_out: process.vendors_with(Eligibility::RuledOut).map(str::to_owned).collect(),
            resting: process.vendors_with(Eligibility::Resting).map(str::to_owned).collect(),
        }
    }

    pub fn allows(&self, vendor: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only == vendor) && !self.ruled_out.contains(vendor)
    }

    pub(crate) fn puts_last(&self, vendor: &str) -> bool {
        self.resting.contains(vendor)
    }
}

/// The lanes in which a process stands.
pub fn lanes(process: &Process) -> Vec<Lane> {
    let mut lanes = Vec::new();
    if process.state == State::Queued && !process.is_scheduled && !process.is_blocked() && process.in_flight.is_none() {
        lanes.push(Lane::Submit(SubmitLane::of(process)));
    }
    for call in &process.calls {
        let Poll::Due(kind) = call.poll else { continue };
        let lane = Lane::Poll { vendor: call.vendor.clone(), kind };
        lanes.extend((!lanes.contains(&lane)).then_some(lane));
    }
    if process.publications.iter().any(|publication| publication.delivery == Delivery::Due) {
        lanes.push(Lane::Publish { flow: process.flow.clone() });
    }
    lanes
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poll { vendor, kind: PollKind::Routine } => write!(f, "poll/{vendor}"),
            Self::Poll { vendor, kind } => write!(f, "poll/{vendor}/{kind}"),
            Self::Publish { flow } => write!(f, "publish/{flow}"),
            Self::Submit(SubmitLane { flow, share, only, ruled_out, resting }) => {
                write!(f, "submit/{flow}")?;
                share.iter().try_for_each(|vendor| write!(f, "/share/{vendor}"))?;
                only.iter().try_for_each(|vendor| write!(f, "/only/{vendor}"))?;
                ruled_out.iter().try_for_each(|vendor| write!(f, "/not/{vendor}"))?;
                resting.iter().try_for_each(|vendor| write!(f, "/last/{vendor}"))
            }
        }
    }
}

impl FromStr for Lane {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        match Vec::from_iter(name.split('/'))[..] {
            ["poll", vendor] => Ok(Self::Poll { vendor: vendor.into(), kind: PollKind::Routine }),
            ["poll", vendor, kind] => Ok(Self::Poll { vendor: vendor.into(), kind: kind.parse()? }),
            ["publish", flow] => Ok(Self::Publish { flow: flow.into() }),
            ["submit", flow, ref rules @ ..] => {
                let mut lane = SubmitLane::of_new_work(flow, None);
                for rule in rules.chunks(2) {
                    match *rule {
                        ["share", vendor] => lane.share = Some(vendor.into()),
                        ["only", vendor] => lane.only = Some(vendor.into()),
                        ["not", vendor] => lane.ruled_out.extend([vendor.into()]),
                        ["last", vendor] => lane.resting.extend([vendor.into()]),
                        _ => return Err(ParseError::VariantNotFound),
                    }
                }
                Ok(Self::Submit(lane))
            }
            _ => Err(ParseError::VariantNotFound),
        }
    }
}
