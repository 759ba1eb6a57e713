//! The format's number, and the upgrade to today's.

use seawall::store::format::{self, FORMAT};
use seawall::store::{Db, Sql};
use serde_json::Value;

use super::Released;
use crate::harness::{Folder, TestApp, TestDatabase, eventually};

async fn execute(db: &Db, statement: String) {
    let mut tx = db.write().await.unwrap();
    assert!(tx.execute(Sql::new(statement)).await.unwrap() > 0);
    tx.commit().await.unwrap();
}

async fn format_of(db: &Db) -> u32 {
    format::stored(&mut db.read().await.unwrap()).await.unwrap()
}

/// Adds 2,500 copies of a process in review, which takes the upgrade over several pages.
async fn crowd(db: &Db) {
    let insert = "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 2500)
                  INSERT INTO processes (id, flow, state, vendor, data)
                  SELECT id + n, flow, state, vendor, data FROM processes, copies WHERE flow = 'quick-check'";
    execute(db, insert.to_owned()).await;
}

#[tokio::test]
async fn every_command_refuses_a_newer_format() {
    let mut app = TestApp::start("").await;
    app.terminate().await;
    let db = app.db().await;
    assert_eq!(format_of(&db).await, FORMAT);
    execute(&db, format!("UPDATE shared SET data = '{}' WHERE kind = 'format'", FORMAT + 1)).await;

    let mut commands = vec![&["serve"][..], &["user", "list"], &["key", "add", "late", "--role", "app"], &["restored"]];
    if !TestDatabase::is_postgres_run() {
        commands.push(&["backup", "copy.db"]);
    }
    for command in commands {
        app.cli(command).await.assert_refused(&format!("a newer release of Seawall: it has format {}", FORMAT + 1));
    }
}

#[tokio::test]
async fn a_command_beside_an_old_server_leaves_the_format_alone() {
    let (_, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    assert!(folder.cli(&["user", "list"]).await.ok().contains("Mina"));
    assert_eq!(format_of(&folder.db().await).await, 1);
}

#[tokio::test]
async fn the_upgrade_wakes_all_work_in_review_once_and_passes_over_a_damaged_row() {
    let (_, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    let db = folder.db().await;
    crowd(&db).await;
    execute(&db, "UPDATE processes SET data = substr(data, 2) WHERE flow = 'letter'".to_owned()).await;
    let timers = async || {
        let select = "SELECT wake_at, data FROM processes WHERE state = 'review' AND flow <> 'letter' ORDER BY id";
        let rows = db.read().await.unwrap().fetch(Sql::new(select)).await.unwrap();
        Vec::from_iter(rows.iter().map(|row| (row.get::<Option<i64>>(0).unwrap(), row.json::<Value>(1).unwrap())))
    };
    let before = timers().await;

    format::upgrade(&db).await.unwrap();
    let mut tx = db.read().await.unwrap();
    let (now, global) = (tx.now().await.unwrap(), seawall::store::shared::global(&mut tx).await.unwrap());
    drop(tx);
    assert!(global.wake_at.unwrap() <= now);
    let after = timers().await;
    assert_eq!(after.len(), 2502);
    for ((_, mut was), (wake_at, is)) in before.into_iter().zip(&after) {
        assert!(wake_at.unwrap() <= now);
        was["wake_at"] = (*wake_at).into();
        assert_eq!(&was, is);
    }

    execute(&db, "UPDATE processes SET wake_at = NULL".to_owned()).await;
    format::upgrade(&db).await.unwrap();
    assert!(timers().await.iter().all(|(wake_at, _)| wake_at.is_none()));
}

#[tokio::test]
async fn nodes_that_start_together_wait_for_one_upgrade_however_long_it_takes() {
    if !TestDatabase::is_postgres_run() {
        return;
    }
    let (released, folder) = Released::restore(1, TestDatabase::of_this_run()).await;
    let db = folder.db().await;
    // This stands for a node in the middle of a long upgrade, which dies before it commits.
    let mut upgrading = db.write().await.unwrap();
    let folder = folder.with_own_clock();
    folder.set_clock_to(released.stopped_at());
    let (other, log) = (folder.sibling(), folder.path("serve.log"));
    let keys = ["app", "viewer", "operator"].map(|name| released.text("keys", name));
    let start = async |folder: Folder| folder.serve_with_keys(keys).await;
    let hold = async {
        eventually("a node to outwait the lock", async || {
            upgrading.now().await.unwrap();
            std::fs::read_to_string(&log).ok().filter(|log| log.contains("waiting for another node to upgrade"))
        })
        .await;
        drop(upgrading);
    };
    let (one, two, ()) = tokio::join!(start(folder), start(other), hold);
    assert_eq!((one.logs() + &two.logs()).matches("upgrading the database").count(), 1);
    released.read(&two).await;
}
