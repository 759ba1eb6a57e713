use super::ConfigFile;
use crate::store::backup;

pub async fn run(file: &ConfigFile) -> anyhow::Result<()> {
    let db = file.open_db().await?;
    let mut tx = db.write().await?;
    let now = tx.now().await?;
    backup::mark_restored(&mut tx, now).await?;
    tx.commit().await?;
    db.close().await;
    println!("The next server that starts on this database pauses its vendors first.");
    Ok(())
}
