//! One snapshot serves every reader, however many there are.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use seawall_api::Overview;
use seawall_policy::tally::STEP;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, MissedTickBehavior};

use super::AppState;
use crate::store::rollups::{self, Of};
use crate::store::{self, marks};
use crate::view::{self, CHART_RANGE, Recent, VendorPast};

/// With the page's own reading of a list, a change still shows within a second.
const TICK: Duration = Duration::from_millis(350);
/// Rates and ages move even when nothing is stored, and a page that hears nothing calls itself stale.
const MAX_AGE: Duration = Duration::from_secs(1);
const MAX_MARKS: i64 = 100;

pub struct Snapshot {
    pub overview: Overview,
    pub json: Bytes,
    /// The same, framed as a server-sent event.
    pub event: Bytes,
    built: Instant,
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
    let json = serde_json::to_vec(&overview).expect("the API's shapes are JSON");
    let event = Bytes::from([b"data: ", &json[..], b"\n\n"].concat());
    Ok(latest.insert(Arc::new(Snapshot { overview, json: json.into(), event, built })).clone())
}

async fn read(state: &AppState) -> sqlx::Result<Recent> {
    let tx = &mut state.db.read().await?;
    let mut situation = store::health::read(tx).await?;
    situation.facts.is_database_down = !state.engine.is_committing();
    let (pending, range) = (&situation.shared.global.tallies, situation.facts.now - CHART_RANGE..i64::MAX);
    let (mut vendors, mut flows) = (BTreeMap::new(), BTreeMap::new());
    for name in state.config.vendors.keys() {
        let has_moved = situation.shared.vendor(name).gate.breaker.since >= Some(range.start);
        let transitions = if has_moved { marks::transitions(tx, name, range.start).await? } else { Vec::new() };
        let past = VendorPast {
            series: rollups::read(tx, pending, Of::Vendor(name), STEP, range.clone()).await?,
            marks: view::marks(marks::read(tx, name, range.clone(), MAX_MARKS).await?),
            transitions: view::marks(transitions),
        };
        vendors.insert(name.clone(), past);
    }
    for name in state.config.flows.keys() {
        flows.insert(name.clone(), rollups::read(tx, pending, Of::Flow(name), STEP, range.clone()).await?);
    }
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
