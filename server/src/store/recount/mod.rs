//! Rebuilds from the rows all that is derived from them, beside running servers.
//!
//! A round surveys one snapshot, with no lock, and then mends what it found in short writes. Work moves in between,
//! and a count that is too low stops at zero, so rounds repeat until one finds nothing.

pub mod dismiss;
mod mend;
mod spot_check;
mod survey;

use std::collections::BTreeSet;

use seawall_policy::recount::{Corrections, Count, Peer};

pub use spot_check::counts_agree;

use super::damage::{Damage, WANT_RECOUNT};
use super::{Db, Sql, Tx, shared};

/// Two are usual: one to mend, and one to confirm.
const MAX_ROUNDS: usize = 8;

/// What to do with a process that is set aside and can be read again.
#[derive(Clone, Copy, PartialEq)]
pub enum Repaired {
    /// A person may be halfway through the repair.
    Leave,
    TakeBack,
}

#[derive(Default)]
pub struct Report {
    pub set_aside: Vec<Damage>,
    /// One sentence for each other thing done to a row.
    pub rows: BTreeSet<String>,
    pub counts: Corrections,
    /// Whether the last round found nothing.
    pub is_confirmed: bool,
}

impl Report {
    pub fn corrections(&self) -> impl Iterator<Item = String> {
        let counts = self.counts.iter().filter(|(_, by)| **by != 0);
        let counts = counts.map(|(count, by)| format!("Corrected the count of {} by {by:+}", what(count)));
        self.rows.iter().cloned().chain(counts)
    }
}

fn what(count: &Count) -> String {
    let name = |peer: &Peer| match peer {
        Peer::Vendor(name) => name.clone(),
        Peer::ReceiverOf(flow) => format!("the receiver of {flow}"),
    };
    match count {
        Count::Processes { flow, state, vendor } if vendor.is_empty() => {
            format!("`{}` processes in {flow}", state.as_str())
        }
        Count::Processes { flow, state, vendor } => format!("`{}` processes in {flow} at {vendor}", state.as_str()),
        Count::Stuck { flow, cause } => format!("processes stuck as `{}` in {flow}", cause.as_str()),
        Count::Blocked { flow } => format!("blocked processes in {flow}"),
        Count::SpotChecks { flow } => format!("open spot checks in {flow}"),
        Count::Undelivered { flow } => format!("undelivered outcomes in {flow}"),
        Count::Lane(lane) => format!("processes in the lane {lane}"),
        Count::InFlight(peer) => format!("requests in flight to {}", name(peer)),
        Count::Probes(peer, _) => format!("probes out to {}", name(peer)),
        Count::Polls { vendor } => format!("polls out to {vendor}"),
        Count::EarlyCallbacks { vendor } => format!("unmatched callbacks of {vendor}"),
    }
}

pub async fn run(db: &Db, repaired: Repaired) -> sqlx::Result<Report> {
    let mut report = Report::default();
    for _ in 0..MAX_ROUNDS {
        mend::global(db, &mut report).await?;
        // This round sees whatever was the cause.
        WANT_RECOUNT.lower();
        let survey = survey::take(&mut db.read().await?, repaired).await?;
        if survey.is_clean() {
            report.is_confirmed = true;
            break;
        }
        mend::all(db, survey, repaired, &mut report).await?;
    }
    Ok(report)
}

/// Changes whenever counts are corrected, so that two recounts at once do not both correct the same error.
async fn stamp(tx: &mut Tx) -> sqlx::Result<Option<String>> {
    let row = tx.fetch_optional(Sql::new("SELECT data FROM shared WHERE kind = 'recount'")).await?;
    Ok(row.map(|row| row.lossy_text(0)))
}

async fn change_stamp(tx: &mut Tx) -> sqlx::Result<()> {
    tx.execute(Sql::new(shared::PUT).bind(("recount", fastrand::u64(..).to_string()))).await.map(drop)
}
