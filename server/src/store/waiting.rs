//! Work that is queued or in review, in the order in which it began, or will.

use std::collections::BTreeMap;

use seawall_api::State;
use seawall_policy::counts::SCHEDULED;
use seawall_policy::process::{Rank, first_id_at};
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, ProcessId};

use super::{Rows, Tx};

/// The processes of one flow that are counted under one vendor.
type Kind<'a> = (&'a str, &'a str);

/// The first `limit` of each kind that stand behind `after`, with their flows.
async fn fronts<'a>(
    tx: &mut Tx,
    state: State,
    kinds: Vec<Kind<'a>>,
    after: Rank,
    limit: usize,
) -> sqlx::Result<Vec<(&'a str, Rank)>> {
    // The index is used only where the state is spelled out. Each limit is a prepared statement of its own.
    let part = |condition: &str, order: &str| {
        format!(
            "(SELECT '[' || coalesce(string_agg('[' || place || ',' || id || ']', ','), '') || ']' FROM (
                 SELECT coalesce(place, id) AS place, id FROM processes p
                 WHERE p.flow = given.flow AND p.state = '{}' AND p.vendor = given.vendor AND {condition}
                 ORDER BY {order} LIMIT {}) front)",
            state.as_str(),
            limit.next_power_of_two()
        )
    };
    // SQLite would not seek to a pair whose first half is an expression.
    let level = part("coalesce(p.place, p.id) = given.place AND p.id > given.process", "p.id");
    let behind = part("coalesce(p.place, p.id) > given.place", "coalesce(p.place, p.id), p.id");
    let rows: Rows = kinds
        .iter()
        .enumerate()
        .map(|(number, (flow, vendor))| (number, *flow, *vendor, after.place, after.process))
        .collect();
    let columns = "number BIGINT, flow TEXT, vendor TEXT, place BIGINT, process BIGINT";
    let mut found = Vec::new();
    for row in tx.read_rows(columns, rows, format!("SELECT number, {level}, {behind} FROM given")).await? {
        let (flow, _) = kinds[row.get::<i64>(0)? as usize];
        let mut front: Vec<(i64, ProcessId)> = [row.json::<Vec<_>>(1)?, row.json(2)?].concat();
        front.sort_unstable();
        found.extend(front.into_iter().take(limit).map(|(place, process)| (flow, Rank { place, process })));
    }
    Ok(found)
}

/// The counts tell which kinds have anything in them.
fn kinds<'a>(shared: &'a Shared, flow: &'a str, state: State) -> impl Iterator<Item = Kind<'a>> {
    let vendors = shared.flow(flow).counts.processes.get(&state).into_iter().flatten();
    vendors.map(move |(vendor, _)| (flow, vendor.as_str()))
}

/// The queued process that has waited longest, of each flow that has one. Scheduled work is not waiting yet.
pub async fn oldest_queued(tx: &mut Tx, shared: &Shared) -> sqlx::Result<Vec<ProcessId>> {
    let queued = shared.flows.keys().flat_map(|flow| kinds(shared, flow, State::Queued));
    let queued = queued.filter(|(_, vendor)| *vendor != SCHEDULED).collect();
    let mut oldest = BTreeMap::<&str, Rank>::new();
    for (flow, rank) in fronts(tx, State::Queued, queued, Rank::default(), 1).await? {
        oldest.entry(flow).and_modify(|first| *first = rank.min(*first)).or_insert(rank);
    }
    Ok(oldest.into_values().map(|rank| rank.process).collect())
}

/// Of each of these flows, the first `limit` processes that are scheduled for `until` or before.
pub async fn scheduled(tx: &mut Tx, flows: &[String], until: Ms, limit: usize) -> sqlx::Result<Vec<ProcessId>> {
    let kinds = flows.iter().map(|flow| (flow.as_str(), SCHEDULED)).collect();
    let ranks = fronts(tx, State::Queued, kinds, Rank::default(), limit).await?.into_iter().map(|(_, at)| at);
    Ok(ranks.filter(|rank| rank.place < first_id_at(until + 1)).map(|rank| rank.process).collect())
}

/// At least the flow's first `limit` in review behind `after`, in no particular order.
pub async fn in_review(tx: &mut Tx, shared: &Shared, flow: &str, after: Rank, limit: usize) -> sqlx::Result<Vec<Rank>> {
    let found = fronts(tx, State::Review, kinds(shared, flow, State::Review).collect(), after, limit).await?;
    Ok(found.into_iter().map(|(_, rank)| rank).collect())
}
