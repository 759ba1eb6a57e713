//! Who stands in which line: the lanes of work that can run, and the holders of order keys.
//! Heads come back as one JSON list, because each row of an answer would wake the batch loop's thread once.

use std::collections::{BTreeMap, BTreeSet};

use seawall_policy::ProcessId;
use seawall_policy::batch::{End, Loaded, Opening};
use seawall_policy::lane::Lane;
use seawall_policy::process::Rank;

use super::{Rows, Sql, Tx};

const LANE: &str = "lane TEXT, place BIGINT, process BIGINT";
const HOLDER: &str = "order_key TEXT, place BIGINT, process BIGINT";

pub async fn save_lanes(tx: &mut Tx, changed: &[&Loaded]) -> sqlx::Result<()> {
    let (mut left, mut joined) = (Vec::new(), Vec::new());
    for loaded in changed {
        let (was, is) = (loaded.stored.as_ref().map_or(&[][..], |stored| &stored.lanes), &loaded.index_entry.lanes);
        let entry = |lane: &Lane| (lane.to_string(), lane.rank_of(&loaded.process));
        left.extend(was.iter().filter(|lane| !is.contains(lane)).map(entry));
        joined.extend(is.iter().filter(|lane| !was.contains(lane)).map(entry));
    }
    move_in_lanes(tx, &left, &joined).await
}

pub async fn move_in_lanes(tx: &mut Tx, left: &[(String, Rank)], joined: &[(String, Rank)]) -> sqlx::Result<()> {
    tx.delete_rows("lanes", LANE, rows(left)).await?;
    let insert = "INSERT INTO lanes (lane, place, process) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING";
    tx.write_rows(LANE, rows(joined), insert).await
}

pub async fn front_of_lane(tx: &mut Tx, opening: &Opening, limit: u64) -> sqlx::Result<BTreeSet<ProcessId>> {
    let (after, direction) = match opening.from {
        End::After(after) => (after, "ASC"),
        End::Newest => (Rank::default(), "DESC"),
    };
    // The sum keeps SQLite from compiling this again for every limit.
    let select = format!(
        "SELECT '[' || coalesce(string_agg(CAST(process AS TEXT), ','), '') || ']' FROM (
             SELECT process FROM lanes WHERE lane = $1 AND (place, process) > ($2, $3)
             ORDER BY place {direction}, process {direction} LIMIT $4 + 0) front"
    );
    let row =
        tx.fetch_one(Sql::new(select).bind((opening.lane.to_string(), after.place, after.process, limit))).await?;
    row.json(0)
}

/// How many processes in these lanes are ahead of `own`. It counts no further than `limit` in each.
pub async fn count_ahead(tx: &mut Tx, lanes: Vec<&Lane>, own: Rank, limit: u64) -> sqlx::Result<u64> {
    let select =
        "SELECT count(*) FROM (SELECT 1 FROM lanes WHERE lane = $1 AND (place, process) < ($2, $3) LIMIT $4) ahead";
    let mut ahead = 0;
    for lane in lanes {
        let row = tx.fetch_one(Sql::new(select).bind((lane.to_string(), own.place, own.process, limit))).await?;
        ahead += row.get::<i64>(0)? as u64;
    }
    Ok(ahead)
}

fn rows(entries: &[(String, Rank)]) -> Rows {
    entries.iter().map(|(line, rank)| (line, rank.place, rank.process)).collect()
}

pub async fn hold_keys(tx: &mut Tx, holders: &[(String, Rank)]) -> sqlx::Result<()> {
    let insert =
        "INSERT INTO key_holders (order_key, place, process) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING";
    tx.write_rows(HOLDER, rows(holders), insert).await
}

pub async fn release_keys(tx: &mut Tx, holders: &[(String, Rank)]) -> sqlx::Result<()> {
    tx.delete_rows("key_holders", HOLDER, rows(holders)).await
}

/// The first holders of each of these keys that has any: `length` of them or more, unless that is all.
pub async fn fronts(tx: &mut Tx, keys: Vec<&str>, length: usize) -> sqlx::Result<BTreeMap<String, Vec<Rank>>> {
    // Each limit is a prepared statement of its own.
    let select = format!(
        "SELECT '[' || coalesce(string_agg('[' || number || ',[' || (
             SELECT string_agg('[' || place || ',' || process || ']', ',') FROM (
                 SELECT place, process FROM key_holders h WHERE h.order_key = given.order_key
                 ORDER BY place, process LIMIT {}) front
         ) || ']]', ','), '') || ']' FROM given",
        length.next_power_of_two()
    );
    let mut fronts = BTreeMap::new();
    for row in tx.read_rows("number BIGINT, order_key TEXT", keys.iter().enumerate().collect(), select).await? {
        for (number, front) in row.json::<Vec<(usize, BTreeSet<(i64, ProcessId)>)>>(0)? {
            let holders = front.into_iter().map(|(place, process)| Rank { place, process });
            fronts.insert(keys[number].to_owned(), holders.collect());
        }
    }
    Ok(fronts)
}

/// The first holder of each of these keys that has one.
pub async fn heads(tx: &mut Tx, keys: Vec<&str>) -> sqlx::Result<BTreeMap<String, ProcessId>> {
    Ok(fronts(tx, keys, 1).await?.into_iter().map(|(key, front)| (key, front[0].process)).collect())
}
