//! Outages, kept up as they begin and end, so that a report need not read every transition.

use std::ops::Range;

use seawall_policy::Ms;
use seawall_policy::effects::OutageEdge;

use crate::store::{Row, Sql, Tx};

/// A vendor that is out again this soon had not recovered. Any longer, and it would be
/// charged with time in which it worked.
const SAME_OUTAGE_WITHIN: Ms = 30_000;

pub struct Stored {
    pub began_at: Ms,
    pub ended_at: Option<Ms>,
    pub trips: u64,
}

pub async fn follow(tx: &mut Tx, edges: &[(String, OutageEdge)]) -> sqlx::Result<()> {
    const LATEST: &str = "vendor = $1 AND began_at = (SELECT max(began_at) FROM outages WHERE vendor = $1)";
    for (vendor, edge) in edges {
        let statement = |text: String, time: Ms| Sql::new(text).bind((vendor, time));
        match *edge {
            OutageEdge::Ended(at) => {
                let end = format!(
                    "UPDATE outages SET ended_at = CASE WHEN began_at > $2 THEN began_at ELSE $2 END
                     WHERE {LATEST} AND ended_at IS NULL"
                );
                tx.execute(statement(end, at)).await?;
            }
            OutageEdge::Began(at) => {
                let go_on = format!(
                    "UPDATE outages SET trips = trips + CASE WHEN ended_at IS NULL THEN 0 ELSE 1 END, ended_at = NULL
                     WHERE {LATEST} AND (ended_at IS NULL OR ended_at > $2)"
                );
                if tx.execute(statement(go_on, at - SAME_OUTAGE_WITHIN)).await? == 0 {
                    let begin =
                        "INSERT INTO outages (vendor, began_at, trips) VALUES ($1, $2, 1) ON CONFLICT DO NOTHING";
                    tx.execute(statement(begin.to_owned(), at)).await?;
                }
            }
        }
    }
    Ok(())
}

const TOUCHING: &str = "FROM outages WHERE vendor = $1 AND began_at < $3 AND (ended_at IS NULL OR ended_at > $2)";

/// The latest `limit` that touch `range`, newest first.
pub async fn latest(tx: &mut Tx, vendor: &str, range: Range<Ms>, limit: i64) -> sqlx::Result<Vec<Stored>> {
    let select = Sql::new(format!("SELECT began_at, ended_at, trips {TOUCHING} ORDER BY began_at DESC LIMIT $4"));
    let outage =
        |row: &Row| Ok(Stored { began_at: row.get(0)?, ended_at: row.get(1)?, trips: row.get::<i64>(2)? as u64 });
    tx.fetch_as(select.bind((vendor, range.start, range.end, limit)), outage).await
}

/// How many touch `range`, and how much of it they take up.
pub async fn total(tx: &mut Tx, vendor: &str, range: Range<Ms>) -> sqlx::Result<(u64, Ms)> {
    let select = format!(
        "SELECT count(*), CAST(coalesce(sum(
             CASE WHEN ended_at < $3 THEN ended_at ELSE $3 END - CASE WHEN began_at > $2 THEN began_at ELSE $2 END
         ), 0) AS BIGINT) {TOUCHING}"
    );
    let row = tx.fetch_one(Sql::new(select).bind((vendor, range.start, range.end))).await?;
    Ok((row.get::<i64>(0)? as u64, row.get(1)?))
}
