//! The review queue, and who has which item. The most urgent is the one whose SLA runs out first.
//! Spot checks come after all of those, newest first: a vendor that has just gone bad must not hide behind a backlog.

use std::collections::BTreeMap;

use seawall_api::Time;
use seawall_api::desk::Claim;
use seawall_policy::process::{Rank, first_id_at};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, ProcessId};

use crate::store::{Sql, Tx, waiting};

/// Where an item stands in the queue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The process's place, which is a time, moved on by its flow's SLA. For a spot check it counts down from the end.
    pub due: i64,
    pub process: ProcessId,
}

pub struct Queue<'a> {
    pub settings: &'a Settings,
    pub shared: &'a Shared,
    pub flow: Option<&'a str>,
}

impl Queue<'_> {
    /// Within a flow the queue is in the order of places, so this merges a few index ranges.
    pub async fn read(&self, tx: &mut Tx, after: Option<Place>, limit: usize) -> sqlx::Result<Vec<Place>> {
        let mut places = Vec::new();
        for (name, state) in self.shared.flows.iter().filter(|(name, _)| self.flow.is_none_or(|flow| flow == *name)) {
            let shift = first_id_at(self.settings.flow(name).sla.within);
            let own_after = after.map(|last| Rank { place: last.due.saturating_sub(shift), process: last.process });
            let found = waiting::in_review(tx, self.shared, name, own_after.unwrap_or_default(), limit).await?;
            places.extend(found.into_iter().map(|Rank { place, process }| Place { due: place + shift, process }));
            if state.counts.spot_checks > 0 {
                let select = "SELECT id FROM processes WHERE flow = $1 AND spot_check IS NOT NULL AND id < $2
                              AND state <> 'set_aside' ORDER BY id DESC LIMIT $3";
                let before = after.map_or(i64::MAX, |last| i64::MAX.saturating_sub(last.due));
                let ids =
                    tx.fetch_as(Sql::new(select).bind((name, before, limit)), |row| row.get::<ProcessId>(0)).await?;
                places.extend(ids.into_iter().map(|process| Place { due: i64::MAX - process, process }));
            }
        }
        places.retain(|place| Some(*place) > after);
        places.sort_unstable();
        places.truncate(limit);
        Ok(places)
    }
}

/// Every claim that holds now.
pub async fn claims(tx: &mut Tx, now: Ms) -> sqlx::Result<BTreeMap<ProcessId, Claim>> {
    let rows = tx.fetch(Sql::new("SELECT process, actor, ends_at FROM claims WHERE ends_at > $1").bind(now)).await?;
    rows.iter().map(|row| Ok((row.get(0)?, Claim { by: row.lossy_text(1), until: Time(row.get(2)?) }))).collect()
}

/// Whether the person's latest claim is on this process, and nobody has claimed it since. It may have run out.
pub async fn was_last_with(tx: &mut Tx, process: ProcessId, actor: &str) -> sqlx::Result<bool> {
    let held = Sql::new("SELECT 1 FROM claims WHERE process = $1 AND actor = $2");
    Ok(tx.fetch_optional(held.bind((process, actor))).await?.is_some())
}

/// Replaces any claim on the process, and any other that the person holds.
pub async fn claim(tx: &mut Tx, process: ProcessId, Claim { by, until }: &Claim) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM claims WHERE process = $1 OR actor = $2").bind((process, by))).await?;
    let insert = Sql::new("INSERT INTO claims (process, actor, ends_at) VALUES ($1, $2, $3)");
    tx.execute(insert.bind((process, by, until.0))).await.map(drop)
}

/// Ends the person's claim: whichever it is, or only if it is on `process`.
pub async fn release(tx: &mut Tx, actor: &str, process: Option<ProcessId>) -> sqlx::Result<()> {
    let delete = Sql::new("DELETE FROM claims WHERE actor = $1 AND process = coalesce($2, process)");
    tx.execute(delete.bind((actor, process))).await.map(drop)
}
