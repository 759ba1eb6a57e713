use anyhow::ensure;

use super::ConfigFile;
use crate::store::damage::register;
use crate::store::format;
use crate::store::recount::{self, Repaired};

pub async fn run(file: &ConfigFile) -> anyhow::Result<()> {
    let db = file.open_db().await?;
    format::ensure_current(&db).await?;
    let report = recount::run(&db, Repaired::TakeBack).await?;
    let forgotten = register::forget_passed_over(&db).await?;
    let (_, damaged) = register::open(&mut db.read().await?, i64::MAX).await?;
    db.close().await;

    report.set_aside.iter().for_each(|damage| println!("Set aside {}.", damage.name));
    report.corrections().for_each(|line| println!("{line}."));
    ensure!(report.is_confirmed, "every round found more to correct. Run it again once nothing else changes the rows");
    if report.set_aside.is_empty() && report.corrections().next().is_none() {
        println!("Nothing needed correcting.");
    }
    for damage in forgotten {
        println!("Cleared {}. If it is still damaged, it is named again when it is next read.", damage.name);
    }
    damaged.iter().for_each(|damage| println!("Damaged: {damage}."));
    if !damaged.is_empty() {
        println!("Repair a process's row and recount again, or give it up with `seawall dismiss NAME`.");
    }
    Ok(())
}
