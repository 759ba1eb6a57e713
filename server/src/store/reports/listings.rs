//! Which vendors each flow listed, and when, so that a change of the config leaves past reports as they were.

use std::collections::BTreeSet;
use std::ops::Range;

use seawall_policy::Ms;
use seawall_policy::settings::{Settings, SlaSettings};
use seawall_policy::shared::Shared;

use crate::store::{Row, Rows, Sql, Tx, damage};

pub struct Listing {
    pub flow: String,
    pub vendor: String,
    began_at: Ms,
    ended_at: Option<Ms>,
    pub breaker_window: Ms,
    pub sla: SlaSettings,
}

impl Listing {
    pub fn touches(&self, range: &Range<Ms>) -> bool {
        self.began_at < range.end && self.ended_at.is_none_or(|at| at > range.start)
    }

    fn is_in(&self, settings: &Settings) -> bool {
        let flow = settings.flow(&self.flow);
        flow.vendors.contains(&self.vendor)
            && (flow.sla.within, flow.sla.percent) == (self.sla.within, self.sla.percent)
            && settings.vendor(&self.vendor).gate.breaker.window == self.breaker_window
    }

    fn from_row(row: &Row) -> sqlx::Result<Self> {
        let (flow, vendor, began_at, ended_at, breaker_window, within) = row.columns()?;
        let sla = SlaSettings { within, percent: row.json(6)? };
        Ok(Self { flow, vendor, began_at, ended_at, breaker_window, sla })
    }
}

/// Oldest first. There is one for each vendor of each flow, and another for each change to either.
pub async fn all(tx: &mut Tx) -> sqlx::Result<Vec<Listing>> {
    let select = "SELECT flow, vendor, began_at, ended_at, breaker_window, sla_within, sla_percent FROM listings
                  ORDER BY began_at, flow, vendor";
    let rows = tx.fetch(Sql::new(select)).await?;
    Ok(rows.iter().filter_map(|row| damage::readable(row, "listings", &[0, 1, 2], Listing::from_row)).collect())
}

/// Ends the listings that the config no longer has, and begins its new ones.
pub async fn follow(tx: &mut Tx, settings: &Settings, shared: &Shared) -> sqlx::Result<()> {
    let (stored, now) = (all(tx).await?, tx.now().await?);
    let mut rows = Rows::default();
    let mut save = |flow: &str, vendor: &str, began_at: Ms, ended_at: Option<Ms>| {
        let (window, sla) = (settings.vendor(vendor).gate.breaker.window, settings.flow(flow).sla);
        rows.push((flow, vendor, began_at, ended_at, window, sla.within, sla.percent.to_string()));
    };
    let open = stored.iter().filter(|listing| listing.ended_at.is_none());
    let (kept, dropped): (Vec<_>, Vec<_>) = open.partition(|listing| listing.is_in(settings));
    dropped.iter().for_each(|listing| save(&listing.flow, &listing.vendor, listing.began_at, Some(now)));
    for (name, flow) in &settings.flows {
        let is_new = |vendor: &&String| !kept.iter().any(|listing| listing.flow == *name && listing.vendor == **vendor);
        // Nothing was kept of earlier configs, so the first stands for all the time before it.
        let began_at = stored.last().map_or(0, |latest| now.max(latest.began_at + 1));
        flow.vendors.iter().filter(is_new).for_each(|vendor| save(name, vendor, began_at, None));
        if stored.is_empty() {
            // Stored processes tell of a vendor that has left the flow since.
            let used = shared.flow(name).counts.processes.values().flat_map(|by_vendor| by_vendor.keys());
            let former = used.filter(|vendor| !vendor.is_empty() && !flow.vendors.contains(vendor));
            former.collect::<BTreeSet<_>>().into_iter().for_each(|vendor| save(name, vendor, 0, Some(now)));
        }
    }
    let upsert = "INSERT INTO listings (flow, vendor, began_at, ended_at, breaker_window, sla_within, sla_percent)
                  SELECT * FROM given WHERE true
                  ON CONFLICT (flow, vendor, began_at) DO UPDATE SET ended_at = excluded.ended_at";
    let columns = "flow TEXT, vendor TEXT, began_at BIGINT, ended_at BIGINT, breaker_window BIGINT, sla_within BIGINT, \
                   sla_percent TEXT";
    tx.write_rows(columns, rows, upsert).await
}
