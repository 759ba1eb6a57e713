//! The newest snapshot of the server, and how old it is.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::{Flow, Overview, Time, Vendor};

use super::client::{self, ApiCall};
use super::{clock, session};
use crate::reactive::{Live, memo};

/// The server sends at least every two seconds, so this is two missed snapshots.
const STALE_AFTER_MS: i64 = 5000;

static SNAPSHOT: LazyLock<ArcRwSignal<Option<Overview>>> = LazyLock::new(ArcRwSignal::default);
static RECEIVED_MS: AtomicI64 = AtomicI64::new(0);

pub fn latest() -> Live<Option<Overview>> {
    memo(|| SNAPSHOT.get())
}

/// The snapshot, for pages and dialogs: the shell shows them only once there is one.
pub fn overview() -> Live<Overview> {
    expect_context()
}

pub fn vendor(name: Live<String>) -> Live<Option<Vendor>> {
    let overview = overview();
    memo(move || overview.read().vendors.iter().find(|vendor| vendor.name == *name.read()).cloned())
}

pub fn flow(name: Live<String>) -> Live<Option<Flow>> {
    let overview = overview();
    memo(move || overview.read().flows.iter().find(|flow| flow.name == *name.read()).cloned())
}

/// The time of the snapshot on show, once that is too old to trust.
pub fn stale_since() -> Option<Time> {
    clock::track();
    let at = SNAPSHOT.read().as_ref()?.at;
    (clock::browser_ms() - RECEIVED_MS.load(Relaxed) > STALE_AFTER_MS).then_some(at)
}

pub fn show(overview: Option<Overview>) {
    let Some(overview) = overview else { return };
    // A fetched snapshot and a streamed one can pass each other. A longer step back is the server's clock being set.
    let behind_ms = SNAPSHOT.read_untracked().as_ref().map_or(0, |shown| shown.at.0 - overview.at.0);
    if (1..STALE_AFTER_MS).contains(&behind_ms) || !session::is_signed_in() {
        return;
    }
    clock::set_from_server(overview.at);
    RECEIVED_MS.store(clock::browser_ms(), Relaxed);
    SNAPSHOT.set(Some(overview));
}

/// Fetches a snapshot now, without waiting for the stream.
pub fn refresh() {
    spawn_local(async {
        if let Ok(json) = ApiCall::get("/overview").send().await {
            show(client::parse(&json).ok());
        }
    });
}

pub fn forget() {
    SNAPSHOT.set(None);
}
