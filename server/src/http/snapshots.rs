//! One snapshot serves every reader, however many there are.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use seawall_api::{CHART_RANGE_MS, Overview};
use seawall_policy::tally::STEP;
use serde::Serialize;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, MissedTickBehavior};

use super::AppState;
use crate::store::rollups::{self, Of};
use crate::store::{self, marks};
use crate::view::{self, Recent, VendorPast};

/// With the page's own reading of a list, a change still shows within a second.
const TICK: Duration = Duration::from_millis(350);
/// Rates and ages move even when nothing is stored, and a page that hears nothing calls itself stale.
const MAX_AGE: Duration = Duration::from_secs(1);
const MAX_MARKS: i64 = 100;

pub struct Snapshot {
    pub overview: Overview,
    built: Instant,
    json: OnceLock<Bytes>,
    /// By when the snapshot was built that a stream has last sent.
    events: std::sync::Mutex<BTreeMap<Option<Instant>, Bytes>>,
}

impl Snapshot {
    pub fn json(&self) -> &Bytes {
        self.json.get_or_init(|| to_json(&self.overview).into())
    }

    pub fn is_newer_than(&self, other: &Self) -> bool {
        self.built > other.built
    }

    /// The server-sent event that brings a reader here from `sent`.
    pub fn event(&self, sent: Option<&Self>) -> Bytes {
        let make = || match sent.and_then(|sent| self.overview.change_since(&sent.overview)) {
            Some(change) => [b"event: change\ndata: ", &to_json(&change)[..], b"\n\n"].concat().into(),
            None => [b"data: ", &self.json()[..], b"\n\n"].concat().into(),
        };
        let mut events = self.events.lock().unwrap_or_else(PoisonError::into_inner);
        events.entry(sent.map(|sent| sent.built)).or_insert_with(make).clone()
    }
}

fn to_json(shape: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(shape).expect("the API's shapes are JSON")
}

#[derive(Default)]
pub struct Snapshots {
    latest: Mutex<Option<Arc<Snapshot>>>,
    pub(super) live: watch::Sender<Option<Arc<Snapshot>>>,
}

/// It shows at least all that this node had committed when it was asked for.
pub async fn current(state: &AppState) -> sqlx::Result<Arc<Snapshot>> {
    let revision = state.engine.revision();
    let mut latest = state.snapshots.latest.lock().await;
    if let Some(snapshot) =
        latest.as_ref().filter(|latest| latest.overview.revision >= revision && latest.built.elapsed() < MAX_AGE)
    {
        return Ok(snapshot.clone());
    }
    let (built, state) = (Instant::now(), &state.current());
    let overview = view::overview(&state.config, &read(state).await?, state.demo);
    Ok(latest.insert(Arc::new(Snapshot { overview, built, json: OnceLock::new(), events: Default::default() })).clone())
}

async fn read(state: &AppState) -> sqlx::Result<Recent> {
    let tx = &mut state.db.read().await?;
    let mut situation = store::health::read(tx).await?;
    situation.facts.is_database_down = !state.engine.is_committing();
    let (pending, range) = (&situation.shared.global.tallies, situation.facts.now - CHART_RANGE_MS..i64::MAX);
    let (vendor_names, flow_names) = (state.config.vendors.keys(), state.config.flows.keys());
    let subjects =
        vendor_names.clone().map(|name| Of::Vendor(name)).chain(flow_names.clone().map(|name| Of::Flow(name)));
    let subjects = Vec::from_iter(subjects);
    let mut all_series = rollups::read_each(tx, pending, &subjects, STEP, range.clone()).await?.into_iter();
    let (marked, mut vendors) = (marks::vendors_since(tx, range.start).await?, BTreeMap::new());
    for (name, series) in vendor_names.zip(all_series.by_ref()) {
        let mut past = VendorPast { series, marks: Vec::new(), transitions: Vec::new() };
        if marked.contains(name) {
            past.marks = view::marks(marks::read(tx, name, range.clone(), MAX_MARKS).await?);
        }
        if situation.shared.vendor(name).gate.breaker.since >= Some(range.start) {
            past.transitions = view::marks(marks::transitions(tx, name, range.start).await?);
        }
        vendors.insert(name.clone(), past);
    }
    let flows = flow_names.cloned().zip(all_series).collect();
    Ok(Recent { situation, vendors, flows, alerts: store::reports::alerts::open(tx).await? })
}

/// Feeds the live streams. When the database cannot be read they hear nothing, and their pages say so.
pub async fn feed_live_streams(state: AppState) {
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        let live = &state.snapshots.live;
        if live.receiver_count() > 0
            && let Ok(snapshot) = current(&state).await
        {
            live.send_if_modified(|sent| {
                sent.replace(snapshot.clone()).is_none_or(|sent| !Arc::ptr_eq(&sent, &snapshot))
            });
        }
    }
}
