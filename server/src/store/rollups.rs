//! Tallies summed over spans of time. They outlive the processes that they count.

use std::collections::BTreeMap;
use std::ops::Range;

use seawall_policy::Ms;
use seawall_policy::shared::Shared;
use seawall_policy::tally::{STEP, Series, Tallies, Tally, span_start};

use super::{Given, Row, Rows, Tx, damage, to_json};

pub const MINUTE: Ms = 60_000;
/// Every time zone's days begin on a quarter of an hour.
pub const QUARTER: Ms = 15 * MINUTE;
pub const HOUR: Ms = 60 * MINUTE;
pub const DAY: Ms = 24 * HOUR;
/// Thirteen months, and some days to spare.
pub const HISTORY: Ms = 400 * DAY;

/// Each span, and how long its rows are kept.
pub const SPANS: [(Ms, Ms); 5] =
    [(STEP, 2 * HOUR), (MINUTE, 3 * DAY), (QUARTER, HISTORY), (HOUR, HISTORY), (DAY, HISTORY)];

/// One span that holds all time and never expires, for counters that must only grow.
pub const LIFETIME: Ms = Ms::MAX;

/// The columns that name a row, in every statement that reads one.
const KEY: [usize; 4] = [0, 1, 2, 3];
const KEY_COLUMNS: &str = "kind TEXT, name TEXT, span BIGINT, at BIGINT";
const SAME_SERIES: &str = "r.kind = given.kind AND r.name = given.name AND r.span = given.span";

#[derive(Clone, Copy)]
pub enum Of<'a> {
    Vendor(&'a str),
    Flow(&'a str),
}

impl<'a> Of<'a> {
    /// The kind and the name of its rows, and its part of the tallies that are not rolled up yet.
    pub(super) fn locate(self, pending: &Tallies) -> (&'static str, &'a str, Option<&Series>) {
        match self {
            Self::Vendor(name) => ("vendor", name, pending.vendors.get(name)),
            Self::Flow(name) => ("flow", name, pending.flows.get(name)),
        }
    }
}

pub async fn add(tx: &mut Tx, tallies: &Tallies, now: Ms) -> sqlx::Result<()> {
    let mut sums: BTreeMap<(&str, &str, Ms, Ms), Tally> = BTreeMap::new();
    for (kind, named) in [("vendor", &tallies.vendors), ("flow", &tallies.flows)] {
        for (name, (at, tally)) in named.iter().flat_map(|(name, series)| series.iter().map(move |entry| (name, entry)))
        {
            for (span, _) in SPANS.into_iter().filter(|(_, kept)| *at > now - kept).chain([(LIFETIME, LIFETIME)]) {
                sums.entry((kind, name, span, span_start(*at, span))).or_default().merge(tally);
            }
        }
    }
    let found = tx.join("rollups", "r", &format!("{SAME_SERIES} AND r.at = given.at"));
    let select = format!("SELECT r.kind, r.name, r.span, r.at, r.tally FROM given {found}");
    let stored = tx.read_rows(KEY_COLUMNS, sums.keys().collect(), select).await?;
    for row in &stored {
        let tally = damage::readable_or_kept(row, "rollups", &KEY, 4).unwrap_or_default();
        sums.entry((row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?)).or_default().merge(&tally);
    }
    let rows: Rows =
        sums.iter().map(|((kind, name, span, at), tally)| (kind, name, span, at, to_json(tally))).collect();
    let upsert = "INSERT INTO rollups (kind, name, span, at, tally) SELECT * FROM given WHERE true
                  ON CONFLICT (kind, name, span, at) DO UPDATE SET tally = excluded.tally";
    tx.change("rollups", [Given::new(&format!("{KEY_COLUMNS}, tally TEXT"), rows, upsert)]).await
}

/// The spans that begin in `range`, with what the global state has not rolled up yet. `pending` must come from `tx`.
pub async fn read(tx: &mut Tx, pending: &Tallies, of: Of<'_>, span: Ms, range: Range<Ms>) -> sqlx::Result<Series> {
    Ok(read_each(tx, pending, &[of], span, range).await?.remove(0))
}

/// The same for each of several, in their order.
pub async fn read_each(
    tx: &mut Tx,
    pending: &Tallies,
    subjects: &[Of<'_>],
    span: Ms,
    range: Range<Ms>,
) -> sqlx::Result<Vec<Series>> {
    let located = Vec::from_iter(subjects.iter().map(|of| of.locate(pending)).enumerate());
    let asked = located.iter().map(|(place, (kind, name, _))| (kind, name, span, range.start, range.end, place));
    let found = tx.join("rollups", "r", &format!("{SAME_SERIES} AND r.at >= given.at AND r.at < given.beyond"));
    let select = format!("SELECT r.kind, r.name, r.span, r.at, r.tally, given.place FROM given {found}");
    let mut all = vec![Series::new(); subjects.len()];
    for row in tx.read_rows(&format!("{KEY_COLUMNS}, beyond BIGINT, place BIGINT"), asked.collect(), select).await? {
        let readable = damage::readable(&row, "rollups", &KEY, |row| Ok((row.get(3)?, row.json(4)?)));
        all[row.get::<i64>(5)? as usize].extend(readable);
    }
    for (place, (.., pending)) in located {
        for (at, tally) in pending.into_iter().flatten().filter(|(at, _)| range.contains(&span_start(**at, span))) {
            all[place].entry(span_start(*at, span)).or_default().merge(tally);
        }
    }
    Ok(all)
}

pub async fn expire(tx: &mut Tx, shared: &Shared, now: Ms) -> sqlx::Result<()> {
    let series =
        shared.vendors.keys().map(|name| ("vendor", name)).chain(shared.flows.keys().map(|name| ("flow", name)));
    let cutoffs: Rows =
        series.flat_map(|(kind, name)| SPANS.map(|(span, kept)| (kind, name, span, now - kept))).collect();
    let old = tx.join("rollups", "r", &format!("{SAME_SERIES} AND r.at < given.at"));
    let old =
        tx.read_rows(KEY_COLUMNS, cutoffs, format!("SELECT r.kind, r.name, r.span, r.at FROM given {old}")).await?;
    let key = |row: &Row| Some((row.lossy_text(0), row.lossy_text(1), row.get::<Ms>(2).ok()?, row.get::<Ms>(3).ok()?));
    tx.delete_rows("rollups", KEY_COLUMNS, old.iter().filter_map(key).collect()).await
}
