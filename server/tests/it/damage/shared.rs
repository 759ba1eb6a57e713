//! The rows that hold vendors' and flows' state, the global state, and the installation's secret.

use serde_json::json;

use super::{cut, garbled, number};
use crate::engine::{Setup, World, id_of, numbers};
use crate::harness::eventually;

#[tokio::test]
async fn lost_shared_rows_are_rebuilt_and_named_and_a_persons_pause_stands() {
    let changes = [cut("data"), garbled("data")].map(|data| format!("UPDATE shared SET data = {data}"));
    for loss in changes.into_iter().chain(["DELETE FROM shared".to_owned()]) {
        let mut world = Setup::default().start().await;
        world.published(&world.submit(0).await).await;
        world.switch("a", "pause").await;
        world.switch("b", "pause").await;
        let queued = world.submit(1).await;
        eventually("a rollup", async || world.sql("SELECT name FROM rollups").await).await;
        world.app.kill();
        world.sql(&format!("{loss} WHERE kind IN ('ledger', 'flow', 'vendor')")).await;

        world.app.restart().await;
        for name in ["shared/ledger", "shared/flow/work", "shared/vendor/a", "shared/vendor/b"] {
            world.await_named(name).await;
        }
        world.await_count("queued", 1).await;
        assert_eq!(world.vendor("a").await["pause"]["reason"], "a dispute");
        world.switch("b", "resume").await;
        world.app.await_state(&queued, "succeeded").await;
        world.await_count("succeeded", 2).await;
        assert_eq!((numbers(&world.a), numbers(&world.b)), (vec![0], vec![1]));
        world.app.cli(&["dismiss", "--all"]).await.ok();
        world.await_no_damage().await;
    }
}

#[tokio::test]
async fn a_ledger_lost_under_a_running_server_gives_out_no_id_again() {
    let world = Setup::default().start().await;
    let first = world.submit(0).await;
    world.published(&first).await;
    // As if it had been accepted while the clock was a day ahead.
    let ahead = number(&first) + (86_400_000 << 12);
    let moves =
        [("processes", "id"), ("inputs", "process")].map(|(table, id)| format!("UPDATE {table} SET {id} = {ahead}"));
    world.sql(&format!("{}; UPDATE shared SET data = '' WHERE kind = 'ledger'", moves.join(";"))).await;
    let next = world.assert_runs_new_work().await;
    assert_eq!(number(next["id"].as_str().unwrap()), ahead + 1);
    world.await_named("shared/ledger").await;
}

#[tokio::test]
async fn either_copy_of_the_secret_mends_the_other_and_losing_both_pauses_every_vendor() {
    let mut world = Setup::default().start().await;
    let repeat = async |world: &World| {
        world
            .app
            .app
            .with_header("idempotency-key", "once")
            .post("/processes", json!({"flow": "work", "input": 1}))
            .await
    };
    world.published(&id_of(&repeat(&world).await.expect(202).body)).await;
    for name in ["", "copy"] {
        let changes = [cut("data"), garbled("data"), "replace(replace(data, 'a', 'b'), '1', '2')".to_owned()];
        let changes = changes.map(|data| format!("UPDATE shared SET data = {data}"));
        for loss in changes.into_iter().chain(["DELETE FROM shared".to_owned()]) {
            world.app.kill();
            world.sql(&format!("{loss} WHERE kind = 'secret' AND name = '{name}'")).await;
            world.app.restart().await;
            assert_eq!(repeat(&world).await.status, 200, "{loss} of '{name}'");
        }
    }
    world.await_named("shared/secret").await;
    assert_eq!(world.vendor("a").await["pause"], json!(null));

    world.app.kill();
    world.sql("DELETE FROM shared WHERE kind = 'secret'").await;
    world.app.restart().await;
    for vendor in ["a", "b"] {
        assert!(world.vendor(vendor).await["pause"]["reason"].as_str().unwrap().contains("secret was lost"));
    }
    assert_eq!(world.a.count(), 1);
}
