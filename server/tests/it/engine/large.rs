use seawall::store::Sql;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use super::{Setup, entries_of, hold};
use crate::harness::{Folder, Reply, eventually};

#[tokio::test]
async fn large_inputs_and_more_large_replies_than_fit_at_once_all_arrive_whole() {
    let a = r#"timeout = '2m'
        submit.json = { first = '{{ input.items[0].price }}', items = '{{ input.items }}' }
        submit.rules = [{ when = "body.status == 'done' and input.items | length == 4000", then = 'succeeded' }]"#;
    let world = Setup { a, ..Setup::default() }.start().await;
    let (items, result) = (
        vec![json!({"name": "a thing of some length", "price": 2.5}); 4000],
        json!({"status": "done", "text": "é".repeat(2_000_000)}),
    );
    let gate = hold(&world.a, Reply::json(200, result.clone()));
    for _ in 0..10 {
        world.app.submit("work", json!({"items": items})).await;
    }
    let requests = world.a.await_requests(10).await;
    gate.open();
    for (request, publication) in requests.iter().zip(world.receiver.await_requests(10).await) {
        assert!(request.json() == json!({"first": 2.5, "items": items}));
        assert_eq!(request.header("content-length"), request.body.len().to_string());
        assert!(publication.json()["data"]["result"] == result);
    }
    assert_eq!((world.a.count(), world.b.count()), (10, 0));
}

#[tokio::test]
async fn a_reply_that_waits_for_memory_keeps_its_lease_and_its_vendor_is_not_called_slow() {
    // These replies stall, and nine fit at a time. So the last waits for eight timeouts, and its lease is six.
    const CALLS: usize = 81;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let a = format!("base_url = 'http://{}'\ntimeout = '1s'\npool.core = {CALLS}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let mut open = Vec::new();
        while let Ok((mut stream, _)) = listener.accept().await {
            _ = stream.read(&mut [0; 4096]).await;
            _ = stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 4000000\r\n\r\n{").await;
            open.push(stream);
        }
    });
    let flow = "vendors = ['a']\nsafe_to_repeat = false";
    let world = Setup { flow, a: &a, ..Setup::default() }.start().await;
    world.app.operator.post("/vendors/a/pause", json!({"reason": "r"})).await.expect(200);
    let ids = world.submit_many(CALLS).await;
    world.app.operator.post("/vendors/a/resume", json!({"reason": "r"})).await.expect(200);
    for id in ids {
        let process = world.app.await_state(&id, "review").await;
        let reply = entries_of(&process, "reply")[0];
        assert_eq!(reply["reason"], "timed out after 1 s", "{reply}");
        assert!(reply["latency_ms"].as_u64().unwrap() < 8000, "{reply}");
    }
}

#[tokio::test]
async fn sqlites_log_shrinks_again_after_a_long_reader() {
    let world = Setup::default().start_in(Folder::on_sqlite).await;
    let (db, log_bytes) = (world.app.db().await, || world.app.path("seawall.db-wal").metadata().unwrap().len());
    let mut reader = db.read().await.unwrap();
    reader.fetch(Sql::new("SELECT 1 FROM shared")).await.unwrap();
    let mut tx = db.write().await.unwrap();
    tx.execute(Sql::new("CREATE TABLE ballast AS SELECT zeroblob(140000000)")).await.unwrap();
    tx.commit().await.unwrap();
    assert!(log_bytes() > 140_000_000);

    drop(reader);
    eventually("a short log", async || {
        world.submit(0).await;
        (log_bytes() <= 128_000_000).then_some(())
    })
    .await;
}
