//! One dialog for each intervention.

pub mod accounts;
pub mod bulk;
pub mod erase;
mod expiry;
pub mod filter_words;
pub mod pause;
pub mod pool;
pub mod priority;
pub mod process;
pub mod send_again;
mod simple;
pub mod spot_check;
pub mod wrong;

use leptos::prelude::*;
use seawall_api::{Flow, Vendor};

use crate::components::dialog;
use crate::data::snapshot;
use crate::reactive::{Live, when_some};

/// Opens a dialog on the live state of the vendor with this name.
pub fn open_for_vendor(name: String, view: fn(Live<Vendor>) -> AnyView) {
    dialog::open(move || when_some(snapshot::vendor(name.clone().into()), view));
}

/// Opens a dialog on the live state of the flow with this name.
pub fn open_for_flow(name: String, view: fn(Live<Flow>) -> AnyView) {
    dialog::open(move || when_some(snapshot::flow(name.clone().into()), view));
}
