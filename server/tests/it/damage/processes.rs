use serde_json::json;

use super::{cut, garbled, number};
use crate::engine::{Setup, World, id_of, numbers};
use crate::harness::{Reply, eventually};

const ONE_AT_A_TIME: Setup = Setup { flow: "vendors = ['a']", a: "pool = { core = 1, max = 1 }", b: "", top: "" };

#[tokio::test]
async fn a_queued_process_that_cannot_be_read_is_set_aside_and_named_once_while_all_else_runs() {
    let mut world = Setup { flow: "vendors = ['a']\nqueue = 9", ..ONE_AT_A_TIME }.start().await;
    world.switch("a", "pause").await;
    let submit = async |world: &World, n: usize| {
        let body = json!({"flow": "work", "input": {"n": n}});
        world.app.app.with_header("idempotency-key", &format!("key-{n}")).post("/processes", body).await
    };
    let data = |to: &str| format!("UPDATE processes SET data = {to} WHERE id = ID");
    let damages = [
        data(&cut("data")),
        data(&garbled("data")),
        data(r#"replace(data, '"version"', '"latest":3,"version"')"#),
        data(r#"replace(data, '"queued"', '"+821055501234"')"#),
        "DELETE FROM processes WHERE id = ID".to_owned(),
        "DELETE FROM processes WHERE id = ID; DELETE FROM inputs WHERE process = ID".to_owned(),
        "DELETE FROM inputs WHERE process = ID".to_owned(),
        format!("UPDATE inputs SET input = {} WHERE process = ID", garbled("input")),
    ];
    let mut ids = Vec::new();
    for n in 0..=damages.len() {
        ids.push(id_of(&submit(&world, n).await.expect(202).body));
    }
    let sound = ids.pop().unwrap();
    world.app.kill();
    for (id, damage) in ids.iter().zip(&damages) {
        world.sql(&damage.replace("ID", &number(id).to_string())).await;
    }
    let all_data = "SELECT string_agg(CAST(length(data) AS TEXT), ',' ORDER BY id) FROM processes";
    let all_data = format!("{all_data} WHERE id < {}", number(&sound));
    let before = world.sql(&all_data).await;

    world.app.restart().await;
    world.switch("a", "resume").await;
    world.app.await_state(&sound, "succeeded").await;
    for id in &ids {
        world.await_named(id).await;
    }
    world.await_count("queued", 0).await;
    world.await_vendor("a", "its slot to be free", |vendor| vendor["in_flight"] == 0).await;

    world.app.restart().await;
    world.app.anonymous().get(&format!("{}/readyz", world.app.url())).await.expect(200);
    for (n, id) in ids.iter().enumerate() {
        world.assert_set_aside(id).await;
        submit(&world, n).await.assert_problem(409, id);
        world.act(id, "cancel", json!({})).await.assert_problem(409, "set aside");
        world.app.operator.post(&format!("/processes/{id}/notes"), json!({"text": "x"})).await.assert_problem(409, id);
    }
    world.assert_runs_new_work().await;
    assert_eq!(numbers(&world.a), [8, 99]);
    assert_eq!(world.sql(&all_data).await, before, "nothing is written over");
    let (logs, metrics) = (world.app.logs(), world.app.viewer.get(&format!("{}/metrics", world.app.url())).await.text);
    assert!(ids.iter().all(|id| logs.lines().filter(|line| line.contains(id)).count() == 1), "{logs}");
    assert!(!logs.contains("5550") && !logs.contains("database is failing"), "{logs}");
    assert!(metrics.contains("seawall_damaged_rows 8"), "{metrics}");
}

#[tokio::test]
async fn a_process_is_set_aside_when_its_timer_finds_it_damaged() {
    let mut world = Setup { flow: "vendors = ['a']\ndeadline = '2s'", ..Setup::default() }.start().await;
    world.switch("a", "pause").await;
    let (damaged, sound) = (world.submit(0).await, world.submit(1).await);
    world.app.kill();
    world.cut_data(&damaged).await;
    world.app.restart().await;
    world.app.await_process(&sound, "its deadline", |process| process["state"] != "queued").await;
    world.await_named(&damaged).await;
    world.await_count("queued", 0).await;
}

#[tokio::test]
async fn lists_exports_reviews_and_bulk_jobs_pass_over_a_damaged_process() {
    let mut world = ONE_AT_A_TIME.start().await;
    world.a.always(Reply::status(401));
    let mut ids = Vec::new();
    for n in 0..5 {
        let body = json!({"flow": "work", "input": {"n": n}, "reference": "same"});
        ids.push(id_of(&world.app.app.post("/processes", body).await.expect(202).body));
        world.app.await_state(&ids[n], "review").await;
        world.published(&ids[n]).await;
    }
    let preview = world.app.operator.post("/bulk", json!({"action": "cancel", "ids": ids[2..]})).await.expect(200).body;
    world.app.restart().await;

    // Each is met first by another reader.
    world.cut_data(&ids[0]).await;
    assert_eq!(world.app.operator.post("/reviews/next", json!({})).await.expect(200).body["id"], ids[1]);
    world.cut_data(&ids[1]).await;
    let page = world.app.viewer.get("/processes?order=oldest&limit=1").await.expect(200).body;
    assert!(page["items"] == json!([]) && page["next"].is_string(), "{page}");
    world.cut_data(&ids[2]).await;
    let export = world.app.viewer.get("/vendors/a/attempts.csv").await.expect(200).text;
    let among = |gaps: bool| {
        let lines: String = export.lines().filter(|line| line.contains("is damaged") == gaps).collect();
        Vec::from_iter(ids.iter().filter(|id| lines.contains(*id)).cloned())
    };
    assert_eq!([among(true), among(false)], [&ids[..3], &ids[3..]]);
    for query in ["order=oldest", "order=oldest&q=same", "order=oldest&state=review", "order=oldest&stuck=true"] {
        assert_eq!(world.list(query).await, ids[3..]);
    }
    assert_eq!(world.app.viewer.get("/reviews").await.expect(200).body["items"].as_array().unwrap().len(), 2);

    let job = format!("/bulk/{}", id_of(&preview));
    world.app.operator.post(&format!("{job}/confirm"), json!({"reason": "tidying"})).await.expect(200);
    world.await_count("cancelled", 2).await;
    world.await_count("review", 0).await;
    let skips = world.app.operator.get(&format!("{job}/skips")).await.expect(200).body;
    assert!(skips["items"][0]["reason"].as_str().unwrap().contains("set aside"), "{skips}");
}

#[tokio::test]
async fn retention_goes_round_damaged_work_until_it_is_dismissed() {
    let setup = Setup { flow: "vendors = ['a']\nsearch = ['input.n']", ..Setup::default() };
    let mut world = setup.start().await;
    let mut ids = Vec::new();
    for n in 0..6 {
        ids.push(world.submit(n).await);
        world.published(&ids[n]).await;
    }
    world.app.kill();
    world.sql(&format!("DELETE FROM processes WHERE id = {}", number(&ids[1]))).await;
    assert!(world.recount().await.contains(&format!("Set aside {}", ids[1])));
    world.cut_data(&ids[3]).await;
    world.sql(&format!("UPDATE inputs SET search_values = '[' WHERE process = {}", number(&ids[4]))).await;

    world
        .app
        .restart_with(&Setup { top: "retention = '1s'", ..setup }.config(&world.a, &world.b, &world.receiver))
        .await;
    world.await_count("succeeded", 0).await;
    let left = async |world: &World, table: &str| {
        world.sql(&format!("SELECT CAST(count(DISTINCT process) AS TEXT) FROM {table}")).await.unwrap()
    };
    for damaged in [1, 3, 4] {
        world.await_named(&ids[damaged]).await;
    }
    assert_eq!([left(&world, "inputs").await, left(&world, "results").await], ["3", "3"]);

    world.app.cli(&["dismiss", "--all"]).await.ok();
    world.await_no_damage().await;
    // The server looks for these when it starts, and then once a minute.
    eventually("retention", async || {
        world.app.restart().await;
        world.switch("b", "pause").await;
        world.switch("b", "resume").await;
        (left(&world, "inputs").await == "0").then_some(())
    })
    .await;
    for table in ["results", "timeline", "terms", "damaged"] {
        assert_eq!(left(&world, table).await, "0", "{table}");
    }
}

#[tokio::test]
async fn an_outcome_is_never_published_or_shown_without_its_damaged_result() {
    let mut world = ONE_AT_A_TIME.start().await;
    let (read, published) = (world.submit(0).await, world.submit(1).await);
    world.published(&read).await;
    world.published(&published).await;
    world.sql(&format!("UPDATE results SET result = {}", cut("result"))).await;
    world.app.restart().await;
    world.act(&published, "republish", json!({})).await.assert_problem(409, "its result");
    world.assert_set_aside(&read).await;
    world.await_named(&read).await;
    world.await_named(&published).await;
    assert_eq!(world.receiver.count(), 2);

    world.sql("UPDATE results SET result = result || '}'").await;
    world.recount().await;
    assert_eq!(world.receiver.await_requests(3).await[2].json()["data"]["result"], json!({"by": "a"}));
}
