use super::ConfigFile;
use crate::config::Config;
use crate::store::{Db, backup, copy};

pub async fn run(file: &ConfigFile) -> anyhow::Result<()> {
    let db = Db::open(&Config::database_of(&file.path)?).await?;
    let mut tx = db.write().await?;
    let now = tx.now().await?;
    backup::mark_restored(&mut tx, now).await?;
    copy::take_mark(&mut tx).await?;
    tx.commit().await?;
    db.close().await;
    println!("The next server that starts on this database pauses its vendors first.");
    Ok(())
}
