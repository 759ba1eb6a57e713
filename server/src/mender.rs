//! A server's part in dealing with damaged rows: it records and logs what was noticed, and recounts when the counts are
//! in doubt. Both run beside the batch loop.

use std::time::Duration;

use seawall_policy::ProcessId;
use tokio::time::{Instant, sleep, timeout};

use crate::store::damage::shared::load_or_replace;
use crate::store::damage::{self, Damage, WANT_RECORD, WANT_RECOUNT, examine, register, set_aside};
use crate::store::recount::{self, Repaired};
use crate::store::{self, Db};

/// A row that is passed over is noticed at every read, and this bounds what that costs.
const REST: Duration = Duration::from_millis(250);
const SPOT_CHECK_EVERY: Duration = Duration::from_secs(60);
const RETRY_RECOUNT_AFTER: Duration = Duration::from_secs(10);
/// A recount that changed nothing is followed by a rest this many times as long as it took.
const REST_AFTER_RECOUNT: u32 = 4;

pub async fn run(db: Db) {
    tokio::join!(keep_records(&db), keep_counts(&db));
}

async fn keep_records(db: &Db) {
    loop {
        WANT_RECORD.take().await;
        let noticed = damage::take_noticed();
        // The batch loop tells the log of a failing database.
        let Ok(news) = record(db, noticed.clone()).await else {
            noticed.into_iter().for_each(damage::notice);
            WANT_RECORD.raise();
            sleep(REST).await;
            continue;
        };
        for Damage { name, why, process, .. } in &news {
            let fate = if process.is_some() { "is set aside" } else { "is damaged" };
            tracing::error!(row = name, "{name} {fate}: {why}. `seawall recount` says what to do");
        }
        let is_counted = |name: &str| name.starts_with("shared/") || name.starts_with("early_callbacks/");
        if news.iter().any(|damage| damage.process.is_some() || is_counted(&damage.name)) {
            WANT_RECOUNT.raise();
        }
        sleep(REST).await;
    }
}

/// Returns the entries that no node has logged yet.
async fn record(db: &Db, mut noticed: Vec<Damage>) -> sqlx::Result<Vec<Damage>> {
    let mut tx = db.write().await?;
    let stored = load_or_replace(&mut tx, &[], &[]).await?;
    // A batch may have written a good copy over one since it was read.
    let ids: Vec<ProcessId> = noticed.iter().filter_map(|damage| damage.process).collect();
    let unusable = examine::unusable(&mut tx, &ids).await?;
    if !unusable.is_empty() {
        set_aside::all(&mut tx, &stored, unusable.into_values().collect()).await?;
        store::shared::advance_revision(&mut tx).await?;
    }
    noticed.retain(|damage| damage.process.is_none());
    register::add(&mut tx, &noticed).await?;
    let news = register::take_unlogged(&mut tx).await?;
    tx.commit().await.map(|()| news)
}

async fn keep_counts(db: &Db) {
    // The recount that followed a row's being set aside may have ended with its server.
    let mut is_wanted = look(db).await.is_ok_and(|(has_damage, counts_agree)| has_damage || !counts_agree);
    loop {
        if is_wanted {
            recount(db).await;
        }
        is_wanted = timeout(SPOT_CHECK_EVERY, WANT_RECOUNT.take()).await.is_ok()
            || look(db).await.is_ok_and(|(_, counts_agree)| !counts_agree);
    }
}

async fn look(db: &Db) -> sqlx::Result<(bool, bool)> {
    let tx = &mut db.read().await?;
    let has_damage = register::open(tx, 1).await?.0 > 0;
    // A command may have found it, and then no server has logged it.
    if has_damage {
        WANT_RECORD.raise();
    }
    Ok((has_damage, recount::counts_agree(tx).await?))
}

async fn recount(db: &Db) {
    let began = Instant::now();
    match recount::run(db, Repaired::Leave).await {
        Ok(report) if report.is_confirmed && report.corrections().next().is_some() => {
            return report.corrections().for_each(|line| tracing::warn!("{line}"));
        }
        Ok(report) if report.is_confirmed => {}
        Ok(_) => WANT_RECOUNT.raise(),
        Err(error) => {
            tracing::warn!(%error, "a recount failed, and will be tried again");
            WANT_RECOUNT.raise();
            return sleep(RETRY_RECOUNT_AFTER).await;
        }
    }
    sleep(REST + began.elapsed() * REST_AFTER_RECOUNT).await;
}
