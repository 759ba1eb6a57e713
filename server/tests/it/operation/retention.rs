use futures_util::future::join_all;
use seawall::store::Sql;
use serde_json::json;

use crate::engine::{Setup, id_of};
use crate::harness::{Folder, Reply, eventually};

#[tokio::test]
async fn finished_work_goes_with_all_its_rows_while_open_and_undelivered_work_stays() {
    let (top, flow) = ("retention = '1s'", "search = ['input.to']\nvendors = ['a']");
    let a = "submit = { ref = 'body.id', rules = [{ when = 'status == 200', then = 'succeeded' }] }\n\
             callback = { verify = { scheme = 'url' }, rules = [{ when = 'true', then = 'succeeded' }] }";
    let world = Setup { top, flow, a, ..Setup::default() }.start().await;
    world.a.answer(|request| async move {
        Reply::json(if request.json()["n"] == 0 { 401 } else { 200 }, json!({"id": format!("r{}", request.index)}))
    });
    world.receiver.answer(|request| async move {
        Reply::status(if request.json()["data"]["reference"] == "undelivered" { 500 } else { 200 })
    });
    let submit = async |key: &str, n: usize| {
        let body =
            json!({"flow": "work", "reference": key, "order_key": key, "input": {"n": n, "to": "+821012345678"}});
        id_of(&world.app.app.with_header("idempotency-key", key).post("/processes", body).await.expect(202).body)
    };
    let mut kept = Vec::new();
    for hundred in 0..6 {
        // In the thick of the rest, so that one sweep meets work on both sides of them.
        let key = |n: usize| match (hundred, n) {
            (1, 50) => ("review".to_owned(), 0),
            (3, 50) => ("undelivered".to_owned(), 1),
            _ => (format!("done-{hundred}-{n}"), 1),
        };
        kept.push(join_all((0..100).map(key).map(async |(key, n)| submit(&key, n).await)).await.swap_remove(50));
    }
    let (in_review, undelivered) = (kept[1].clone(), kept[3].clone());
    eventually("retention", async || (world.list("").await == [undelivered.as_str(), &in_review]).then_some(())).await;
    world.await_count("succeeded", 1).await;

    let db = world.app.db().await;
    for table in ["inputs", "results", "timeline", "idempotency", "terms", "refs", "lanes", "key_holders"] {
        let orphans = format!("SELECT count(*) FROM {table} WHERE process NOT IN (SELECT id FROM processes)");
        let row = db.read().await.unwrap().fetch_optional(Sql::new(orphans)).await.unwrap().unwrap();
        assert_eq!(row.get::<i64>(0).unwrap(), 0, "{table}");
    }
    let finished: u64 = world.overview().await["flows"][0]["chart"]
        .as_array()
        .unwrap()
        .iter()
        .map(|point| point["finished"].as_u64().unwrap())
        .sum();
    assert_eq!(finished, 599, "history outlives the processes");
    submit("done-0-0", 2).await;
    let reused = world.app.app.with_header("idempotency-key", "review");
    reused.post("/processes", json!({"flow": "work", "input": {}})).await.assert_problem(422, "different request");
}

#[tokio::test]
async fn a_flows_own_retention_may_be_shorter_or_longer_than_the_installations() {
    let top = "retention = '10h'
        flows.short = { vendors = ['a'], safe_to_repeat = true, retention = '1h', spot_check = 100 }
        flows.long = { vendors = ['a'], safe_to_repeat = true, retention = '100h' }";
    let world = Setup { top, ..Setup::default() }.start_in(|config| Folder::new(config).with_own_clock()).await;
    let submit = async |flow: &str, n: usize| {
        let app = world.app.app.with_header("idempotency-key", &n.to_string());
        app.post("/processes", json!({"flow": flow, "reference": flow, "input": n})).await.status
    };
    for (n, flow) in ["short", "work", "long"].repeat(3).into_iter().enumerate() {
        submit(flow, n).await;
    }
    world.await_count("succeeded", 9).await;
    eventually("the publications", async || (world.app.count_rows("lanes").await == 0).then_some(())).await;
    world.receiver.await_requests(3).await;

    for (hours, kept) in [(2, &["work", "long"][..]), (20, &["long"]), (200, &[])] {
        world.app.set_clock_ahead(hours * 3600);
        world.await_count("succeeded", 3 * kept.len()).await;
        for flow in kept {
            assert_eq!(world.list(&format!("q={flow}")).await.len(), 3, "{flow} after {hours} h");
        }
        assert_eq!(world.app.count_rows("inputs").await as usize, 3 * kept.len());
        assert!(kept.is_empty() || submit("long", 2).await == 200);
    }
    assert!(world.app.cli(&["recount"]).await.ok().contains("Nothing needed correcting"));
}
