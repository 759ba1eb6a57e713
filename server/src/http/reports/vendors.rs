//! One vendor's record, and a flow's vendors side by side.

use std::collections::BTreeSet;

use axum::Json;
use axum::extract::Path;
use seawall_api::Time;
use seawall_api::reports::{Comparison, Outage, RangeQuery, VendorReport};
use seawall_policy::settings::Settings;
use seawall_policy::tally::Tally;

use super::{ReportReader, attempts};
use crate::http::{AppState, Params, Result, Viewer};
use crate::store::marks;
use crate::store::reports::{history, outages, wrong};
use crate::store::rollups::Of;
use crate::view;
use crate::view::reports::vendor;

/// More marks than this hide the chart that they are drawn on.
const MAX_MARKS: i64 = 60;
/// Of outages, and of wrong results. A narrower range shows the earlier ones, and the totals count them all.
const MAX_LISTED: i64 = 20;
/// Of outages on the chart, where more would run together.
const MAX_DRAWN: i64 = 500;

/// A vendor's traffic, outages, errors and wrong results over a range
#[utoipa::path(get, path = "/vendors/{vendor}/report", operation_id = "vendor_report", tag = "reports",
    params(("vendor" = String, Path), RangeQuery),
    responses((status = 200, description = "The report", body = VendorReport)))]
pub async fn report(
    state: AppState,
    _: Viewer,
    Path(name): Path<String>,
    Params(query): Params<RangeQuery>,
) -> Result<Json<VendorReport>> {
    let (name, mut reader) = (&name, ReportReader::begin(&state, &query).await?);
    reader.ensure_vendor(&state, name)?;
    let attempts_kept_from = attempts::kept_from(&state, &mut reader, name).await?.map(Time);
    let outages = listed_outages(&mut reader, &state.config.settings, name).await?;
    let ReportReader { tx, shared, calendar, .. } = &mut reader;
    let range = || calendar.range.clone();
    let steps = history::sums(tx, &shared.global.tallies, Of::Vendor(name), &calendar.steps).await?;
    let total = Tally::sum(&steps);
    let mut marks = view::marks(marks::read(tx, name, range(), MAX_MARKS + 1).await?);
    if marks.len() as i64 > MAX_MARKS {
        let by_people = view::marks(marks::by_people(tx, name, range(), MAX_MARKS).await?);
        marks = vendor::sparse_marks(by_people, &outages, &range());
    }
    Ok(Json(VendorReport {
        range: calendar.covered(),
        total: vendor::figures(name, &total, outages::total(tx, name, calendar.elapsed()).await?),
        points: vendor::points(calendar, &steps),
        marks,
        outages,
        downtime: vendor::downtime(&outages::latest(tx, name, calendar.elapsed(), MAX_DRAWN).await?, calendar),
        outcomes: vendor::outcomes(&total),
        errors: vendor::errors(&total),
        wrong_results: wrong::latest(tx, name, range(), MAX_LISTED).await?,
        attempts_kept_from,
    }))
}

async fn listed_outages(reader: &mut ReportReader, settings: &Settings, name: &str) -> sqlx::Result<Vec<Outage>> {
    let ReportReader { tx, shared, calendar, listings } = reader;
    let (pending, now) = (&shared.global.tallies, calendar.now);
    let listings = || listings.iter().filter(|listing| listing.vendor == name);
    let window_at = |at| {
        let latest = listings().rfind(|listing| listing.touches(&(0..at + 1)));
        latest.map_or(settings.vendor(name).gate.breaker.window, |listing| listing.breaker_window)
    };
    let stored = outages::latest(tx, name, calendar.elapsed(), MAX_LISTED).await?;
    let ranges: Vec<_> =
        stored.iter().map(|outage| vendor::affected_range(outage, window_at(outage.began_at), now)).collect();
    let own = history::sums(tx, pending, Of::Vendor(name), &ranges).await?;
    let mut flows = vec![Tally::default(); ranges.len()];
    for flow in listings().map(|listing| &listing.flow).collect::<BTreeSet<_>>() {
        let sums = history::sums(tx, pending, Of::Flow(flow), &ranges).await?;
        for (at, outage) in stored.iter().enumerate() {
            // Not its range, which is rounded, and could take in a change of the config that came after it.
            let lasted = outage.began_at..outage.ended_at.unwrap_or(now) + 1;
            if listings().any(|listing| listing.flow == *flow && listing.touches(&lasted)) {
                flows[at].merge(&sums[at]);
            }
        }
    }
    Ok((0..stored.len()).map(|at| vendor::outage(&stored[at], &ranges[at], &own[at], &flows[at], now)).collect())
}

/// A flow's vendors side by side over a range
#[utoipa::path(get, path = "/flows/{flow}/vendors", operation_id = "compare_vendors", tag = "reports",
    params(("flow" = String, Path), RangeQuery),
    responses((status = 200, description = "In today's priority, then those that have left", body = Comparison)))]
pub async fn compare(
    state: AppState,
    _: Viewer,
    Path(flow): Path<String>,
    Params(query): Params<RangeQuery>,
) -> Result<Json<Comparison>> {
    let reader = ReportReader::begin(&state, &query).await?;
    reader.ensure_flow(&state, &flow)?;
    let ReportReader { mut tx, shared, calendar, listings } = reader;
    let today = shared.priority(&state.config.settings, &flow);
    let listed = listings.iter().filter(|listing| listing.flow == flow && listing.touches(&calendar.range));
    let former = BTreeSet::from_iter(listed.map(|listing| &*listing.vendor).filter(|name| !today.contains(name)));
    let mut vendors = Vec::new();
    for name in today.iter().chain(&former) {
        let total = history::sum(&mut tx, &shared.global.tallies, Of::Vendor(name), calendar.range.clone()).await?;
        vendors.push(vendor::figures(name, &total, outages::total(&mut tx, name, calendar.elapsed()).await?));
    }
    Ok(Json(Comparison { range: calendar.covered(), vendors, former: former.into_iter().map(str::to_owned).collect() }))
}
