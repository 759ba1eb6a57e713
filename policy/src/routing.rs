//! Which vendor the work in a submit lane goes to.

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

/// The vendors that the lane's work may go to, in today's priority.
pub fn allowed<'s>(shared: &Shared, settings: &'s Settings, lane: &SubmitLane) -> Vec<&'s str> {
    let mut vendors = shared.priority(settings, &lane.flow);
    vendors.retain(|vendor| lane.allows(vendor));
    vendors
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
