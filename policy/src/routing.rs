//! Which vendor the work in a submit lane goes to.

use seawall_api::first_without_share;

use crate::entry::Unusable;
use crate::lane::{Lane, SubmitLane};
use crate::settings::Settings;
use crate::shared::Shared;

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

impl<'s> Route<'s> {
    pub fn vendor(self) -> Option<&'s str> {
        if let Self::To { vendor, .. } = self { Some(vendor) } else { None }
    }
}

pub fn route<'s>(shared: &Shared, settings: &'s Settings, lane: &SubmitLane) -> Route<'s> {
    let (mut vendors, mut instead_of) = (allowed(shared, settings, lane), None);
    vendors.sort_by_key(|vendor| lane.puts_last(vendor));
    for vendor in vendors {
        match unusable(shared, settings, vendor) {
            None => return Route::To { vendor, instead_of },
            Some(why) => instead_of = instead_of.or(Some((vendor, why))),
        }
    }
    if instead_of.is_some() { Route::Wait } else { Route::NoVendorLeft }
}

/// The vendors that the lane's work may go to: the one whose share it is, then today's priority. Work that is still
/// queued when its share is taken away goes with the rest.
pub fn allowed<'s>(shared: &Shared, settings: &'s Settings, lane: &SubmitLane) -> Vec<&'s str> {
    let (mut vendors, split) = (shared.priority(settings, &lane.flow), shared.split(settings, &lane.flow));
    if !split.is_empty() {
        // A person's split can outlast a vendor's place in the config.
        let has_share = |vendor: &&str| vendors.contains(vendor) && split.get(*vendor) > Some(&0);
        let share = lane.share.as_deref().filter(has_share);
        let first = share.or(first_without_share(vendors.clone(), split));
        vendors.sort_by_key(|vendor| Some(*vendor) != first);
    }
    vendors.retain(|vendor| lane.allows(vendor));
    vendors
}

/// The lanes that the flow's new work falls in, each with its percentage.
pub fn new_work(shared: &Shared, settings: &Settings, flow: &str) -> Vec<(SubmitLane, u32)> {
    let split = shared.split(settings, flow);
    let shares = split.iter().map(|(vendor, percent)| (Some(vendor.as_str()), *percent));
    let shares =
        shares.chain([(None, 100_u32.saturating_sub(split.values().sum()))]).filter(|(_, percent)| *percent > 0);
    shares.map(|(share, percent)| (SubmitLane::of_new_work(flow, share), percent)).collect()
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
    let leads_there =
        move |lane: &Lane| matches!(lane, Lane::Submit(lane) if route(shared, settings, lane).vendor() == Some(vendor));
    shared.global.lanes.iter().map(|(lane, length)| (lane, *length)).filter(move |(lane, _)| leads_there(lane))
}
