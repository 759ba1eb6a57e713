//! Who stands in which line: the lanes of work that can run, and the holders of order keys.
//! Heads come back as one JSON list, because each row of an answer would wake the batch loop's thread once.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use seawall_policy::ProcessId;
use seawall_policy::batch::{End, Loaded, Opening};
use seawall_policy::lane::Lane;
use seawall_policy::process::Rank;

use super::{Given, Rows, Sql, Tx, from_json};

/// Each with the name of its lane, or its order key.
pub type Places = Vec<(String, Rank)>;

/// The places that these have left, and those that they have joined.
pub fn lane_changes(changed: &[&Loaded]) -> (Places, Places) {
    let (mut left, mut joined) = (Vec::new(), Vec::new());
    for loaded in changed {
        let (was, is) = (loaded.stored.as_ref().map_or(&[][..], |stored| &stored.lanes), &loaded.index_entry.lanes);
        let entry = |lane: &Lane| (lane.to_string(), lane.rank_of(&loaded.process));
        left.extend(was.iter().filter(|lane| !is.contains(lane)).map(entry));
        joined.extend(is.iter().filter(|lane| !was.contains(lane)).map(entry));
    }
    (left, joined)
}

pub async fn move_in_lanes(tx: &mut Tx, left: &[(String, Rank)], joined: &[(String, Rank)]) -> sqlx::Result<()> {
    replace(tx, "lanes", "lane", left, joined).await
}

pub async fn move_on_keys(tx: &mut Tx, released: &[(String, Rank)], taken: &[(String, Rank)]) -> sqlx::Result<()> {
    replace(tx, "key_holders", "order_key", released, taken).await
}

async fn replace(
    tx: &mut Tx,
    table: &'static str,
    line: &str,
    old: &[(String, Rank)],
    new: &[(String, Rank)],
) -> sqlx::Result<()> {
    fn rows<'p>(places: impl Iterator<Item = &'p (String, Rank)>) -> Rows {
        places.map(|(line, rank)| (line, rank.place, rank.process)).collect()
    }
    let (columns, stays) = (format!("{line} TEXT, place BIGINT, process BIGINT"), HashSet::<_>::from_iter(new));
    let delete =
        Given::new(&columns, rows(old.iter().filter(|old| !stays.contains(old))), tx.deletion(table, &columns));
    let insert =
        format!("INSERT INTO {table} ({line}, place, process) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING");
    tx.change(table, [delete, Given::new(&columns, rows(new.iter()), insert)]).await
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

/// The first holders of each of these keys that has any: `length` of them or more, unless that is all.
pub struct Fronts<'k> {
    pub keys: Vec<&'k str>,
    pub length: usize,
}

impl Fronts<'_> {
    pub(super) fn question(&self) -> Given {
        // Each limit is a prepared statement of its own.
        let select = format!(
            "SELECT '[' || coalesce(string_agg('[' || number || ',[' || (
                 SELECT string_agg('[' || place || ',' || process || ']', ',') FROM (
                     SELECT place, process FROM key_holders h WHERE h.order_key = given.order_key
                     ORDER BY place, process LIMIT {}) front
             ) || ']]', ','), '') || ']' FROM given",
            self.length.next_power_of_two()
        );
        Given::new("number BIGINT, order_key TEXT", self.keys.iter().enumerate().collect(), select)
    }

    pub(super) fn read(&self, texts: Vec<String>) -> sqlx::Result<BTreeMap<String, Vec<Rank>>> {
        let mut fronts = BTreeMap::new();
        for text in texts {
            for (number, front) in from_json::<Vec<(usize, BTreeSet<(i64, ProcessId)>)>>(&text)? {
                let holders = front.into_iter().map(|(place, process)| Rank { place, process });
                fronts.insert(self.keys[number].to_owned(), holders.collect());
            }
        }
        Ok(fronts)
    }
}

/// The first holder of each of these keys that has one.
pub async fn heads(tx: &mut Tx, keys: Vec<&str>) -> sqlx::Result<BTreeMap<String, ProcessId>> {
    let fronts = Fronts { keys, length: 1 };
    let [texts] = tx.read_texts([fronts.question()]).await?;
    Ok(fronts.read(texts)?.into_iter().map(|(key, front)| (key, front[0].process)).collect())
}
