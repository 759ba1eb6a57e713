use std::collections::BTreeSet;

use anyhow::bail;

use crate::store::audit::By;
use crate::store::damage::register;
use crate::store::format;
use crate::store::recount::dismiss;
use crate::view::counted;

#[derive(clap::Args)]
pub struct Args {
    /// A process's id or a row's name, as the overview and `seawall recount` give them
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    names: Vec<String>,
    /// Every row that is named as damaged
    #[arg(long)]
    all: bool,
    /// For the audit log
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
    #[command(flatten)]
    config: super::ConfigFile,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let db = args.config.open_db().await?;
    format::ensure_current(&db).await?;
    let (_, mut entries) = register::open(&mut db.read().await?, i64::MAX).await?;
    let mut unknown: BTreeSet<&str> = args.names.iter().map(String::as_str).collect();
    entries.retain(|entry| args.all || unknown.remove(entry.name.as_str()));
    if let Some(name) = unknown.first() {
        bail!("{name} is not named as damaged, so nothing was dismissed. `seawall recount` lists what is");
    }
    let keys = dismiss::all(&db, &By { reason: args.reason.clone(), ..By::command_line() }, &entries).await?;
    db.close().await;
    println!("Dismissed {}.", counted(entries.len() as u64, "row", "rows"));
    if keys > 0 {
        println!("Later work on {} goes on.", counted(keys as u64, "order key", "order keys"));
    }
    Ok(())
}
