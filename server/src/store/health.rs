//! Reads what the judgement of health needs. Tallies are read only for the few flows and vendors that may be in trouble.

use seawall_policy::Ms;
use seawall_policy::health::{BURN_WINDOWS, Facts, Nodes, SIZING_WINDOW};
use seawall_policy::shared::Shared;
use seawall_policy::tally::{STEP, span_start};

use super::damage::{Damage, register};
use super::reports::history;
use super::rollups::{self, Of};
use super::{Tx, nodes, processes, shared, waiting};

/// As many as are read at a glance. The log and `seawall recount` name them all.
const MAX_NAMED_DAMAGE: i64 = 10;

/// How things stand, all read at one moment.
pub struct Situation {
    pub shared: Shared,
    pub facts: Facts,
    pub first_damaged: Vec<Damage>,
}

pub async fn read(tx: &mut Tx) -> sqlx::Result<Situation> {
    let (shared, now) = (shared::load(tx).await?, tx.now().await?);
    let (damaged_rows, first_damaged) = register::open(tx, MAX_NAMED_DAMAGE).await?;
    let mut facts = Facts { now, damaged_rows, nodes: troubled_nodes(tx, now).await?, ..Facts::default() };

    let (pending, minute) = (&shared.global.tallies, span_start(now - SIZING_WINDOW, STEP)..i64::MAX);
    let oldest = waiting::oldest_queued(tx, &shared).await?;
    for process in processes::get_many(tx, oldest).await? {
        let series = rollups::read(tx, pending, Of::Flow(&process.flow), STEP, minute.clone()).await?;
        facts.lately.flows.insert(process.flow.clone(), series);
        facts.oldest_queued.insert(process.flow.clone(), process.begins_at());
    }
    for (name, _) in shared.vendors.iter().filter(|(_, vendor)| vendor.gate.waiting_since.is_some()) {
        let series = rollups::read(tx, pending, Of::Vendor(name), STEP, minute.clone()).await?;
        facts.lately.vendors.insert(name.clone(), series);
    }
    let ranges = BURN_WINDOWS.map(|window| history::covering(now - window..now + 1, now));
    for (name, _) in shared.flows.iter().filter(|(_, flow)| flow.evidence.missed_at >= Some(ranges[0].start)) {
        let sums = history::sums(tx, pending, Of::Flow(name), &ranges).await?;
        facts.verdicts.insert(name.clone(), sums.try_into().expect("one sum for each range"));
    }
    Ok(Situation { shared, facts, first_damaged })
}

async fn troubled_nodes(tx: &mut Tx, now: Ms) -> sqlx::Result<Nodes> {
    let serving = Vec::from_iter(nodes::all(tx, now).await?.into_iter().filter(nodes::Seen::is_serving));
    let named = |is_so: fn(&nodes::Report) -> bool| {
        Vec::from_iter(serving.iter().filter(|node| is_so(&node.report)).map(|node| node.name.clone()))
    };
    let lack_secrets = named(|report| !report.lacks.is_empty());
    let is_none_sending = !serving.is_empty() && lack_secrets.len() == serving.len();
    Ok(Nodes { lack_secrets, is_none_sending, refused_config: named(|report| report.refusal.is_some()) })
}
