//! Tables grow behind the planner's back, and the server counts the rows that are then read.

use seawall::store::terms;
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use super::{Server, world_on};
use crate::engine::{Setup, World, hold, id_of};
use crate::files::AS_BODY;
use crate::harness::{Form, Reply, eventually};
use crate::traffic::ahead;

const GROWTH: i64 = 20_000;
const CALLBACK_VENDOR: &str = "secrets.hook = 'a-secret-that-is-long'\nsubmit.ref = 'body.id'\n\
    callback = { verify = { scheme = 'header', header = 'Proof', secret = 'hook' }, ref = 'body.id', \
    rules = [{ when = 'true', then = 'succeeded' }] }";

const CASE_FLOWS: &str = "flows.second = { vendors = ['b'], safe_to_repeat = true }
    flows.brief = { vendors = ['b'], safe_to_repeat = true, retention = '100ms' }
    [flows.check]
    vendors = ['b']\nsafe_to_repeat = true\nsearch = ['input.to']\nspot_check = 100
    next = [{ when = 'true', flow = 'second' }]";

/// Each statement of the batch loop and each kind of list, with processes named by `round`.
async fn exercise(world: &World, round: usize) {
    let (app, name) = (&world.app, format!("round-{round}"));
    app.operator.post("/vendors/a/pause", json!({"reason": "so that work waits in a lane"})).await.expect(200);
    let body = json!({"flow": "work", "input": {"to": "+821055500100"}, "order_key": name, "reference": name});
    let submitter = app.app.with_header("idempotency-key", &name);
    let id = id_of(&submitter.post("/processes", body.clone()).await.expect(202).body);
    submitter.post("/processes", body).await.expect(200);
    world.await_count("queued", 1).await;
    let (reply, sent) = (hold(&world.a, Reply::json(202, json!({"id": name}))), world.a.count());
    app.operator.post("/vendors/a/resume", json!({"reason": "and leaves it"})).await.expect(200);
    world.a.await_requests(sent + 1).await;
    let vendor = app.anonymous().with_header("proof", "a-secret-that-is-long");
    vendor.post(&format!("{}/cb/vendor/a", app.url()), json!({"id": name})).await.expect(200);
    reply.open();
    world.published(&id).await;
    let behind_many = world.submit_on("long", 0).await;
    world.act(&behind_many, "cancel", json!({})).await;
    let filters = ["", "state=cancelled", "open=true", "stuck=true", "late=true", "missed=deadline", "order=oldest"];
    for filter in filters.into_iter().chain([&*format!("q={name}&flow=work"), &format!("order_key={name}")]) {
        world.list(&format!("limit=5&{filter}")).await;
    }
    for text in ["round0", "Crowd", "cro-wd", "0100", "010-5550-0100", "1055500100", &id] {
        world.list(&format!("limit=5&q={text}")).await;
        world.list(&format!("limit=5&q={text}&loose=true&order=oldest")).await;
    }
    app.viewer.get(&format!("/processes/{id}/case")).await.expect(200);
    follow_case(world, &name).await;
    steer_traffic(world, &name).await;
    for filter in ["", "actor=nobody", "action=pause", "target=a"] {
        app.viewer.get(&format!("/audit?limit=5&{filter}")).await.expect(200);
    }
}

/// Files, a step, a spot check, a copy and an erasure.
async fn follow_case(world: &World, name: &str) {
    let (operator, app) = (&world.app.operator, world.app.app.with_header("idempotency-key", name));
    let form = Form::default().process(json!({"flow": "check", "input": {"to": name}})).file("front", "photo");
    let id = id_of(&app.upload(form.clone()).await.expect(202).body);
    app.upload(form).await.expect(200);
    let finish = async |id: &str| {
        let first = world.app.await_state(id, "succeeded").await;
        world.app.await_state(first["next"].as_str().unwrap(), "succeeded").await;
    };
    finish(&id).await;
    for path in ["/reviews".to_owned(), format!("/processes/{id}/case"), format!("/processes/{id}/files/front")] {
        operator.get(&path).await.expect(200);
    }
    world.list(&format!("limit=5&q={name}&to=2999-01-01T00:00:00Z")).await;
    world.act(&id, "spot-check", json!({"agrees": false})).await.expect(200);
    finish(&id_of(&world.act(&id, "send-again", json!({})).await.expect(202).body)).await;
    world.act(&id, "erase", json!({})).await.expect(200);

    let brief = format!("/processes/{}", world.upload("brief", b"photo").await);
    eventually("retention", async || (operator.get(&brief).await.status == 404).then_some(())).await;
}

/// Scheduled work, a waiting caller, the filters on outcomes, and a replay in bulk.
async fn steer_traffic(world: &World, name: &str) {
    world.a.always(Reply::status(400));
    let reference = format!("later-{name}");
    let body = |seconds| json!({"flow": "work", "input": {"to": name}, "reference": reference, "order_key": reference, "not_before": ahead(seconds)});
    let scheduled = world.submit_body(body(3600)).await;
    world.app.app.with_header("prefer", "wait=60").post("/processes", body(1)).await.expect(202);
    world.app.app.get(&format!("/processes?reference={reference}")).await.expect(200);
    world.list("limit=5&scheduled=true").await;
    world.act(&scheduled, "cancel", json!({})).await.expect(200);
    for filter in ["scheduled=false", "cause=expired", "label=clear", "label=common", "label=common&reason=deadline"] {
        world.list(&format!("limit=5&{filter}")).await;
    }
    let filter = json!({"reference": reference, "reason": "the customer rang"});
    let job = world.preview(json!({"action": "send-again", "filter": filter})).await;
    assert_eq!(world.run_job(&job, false).await, json!([1, 0]));
    let copy = world.list(&format!("reference={reference}&scheduled=true")).await.remove(0);
    world.act(&copy, "cancel", json!({})).await.expect(200);
}

fn grow() -> String {
    let rows = format!("FROM generate_series(1, {GROWTH}) n, (SELECT * FROM processes ORDER BY id LIMIT 1) p");
    [
        "inputs (process, input) SELECT p.id - n, '{}'",
        "results SELECT p.id - n, '{}'",
        "timeline SELECT p.id - n, 1, '[]'",
        "idempotency SELECT n, p.id - n",
        "terms SELECT 'filler ' || n, p.id - n, 0",
        // One common name, and one common ending of phone numbers.
        "terms SELECT 'tcrowd ', p.id + n + 1000000000, 0",
        "terms SELECT 'e0100', p.id + n + 1000000000, 0",
        &format!("terms SELECT '{}', p.id + n + 1000000000, 0", terms::of_label("common").text),
        "resends SELECT p.id - n, p.id - n - 1000000000, 0, '', ''",
        "lineage SELECT p.id - n, p.id - n - 1000000000, p.id - n - 1000000000",
        "uploads SELECT n, NULL, '[]'",
        "file_pieces SELECT n, 0, ''",
        "upload_users SELECT p.id - n, n",
        "call_bodies SELECT p.id - n, 0, 'prepared', '{}'",
        "refs SELECT 'a', 'filler ' || n, p.id - n",
        "lanes SELECT 'filler', p.id - n, p.id - n",
        "key_holders SELECT 'long', p.id - n, p.id - n",
        "early_callbacks (at, vendor, vendor_ref, notice) SELECT p.settled_at, 'a', 'filler ' || n, '{}'",
        "rollups SELECT 'flow', 'filler', 1, n, '{}'",
        "marks (at, vendor, kind, text) SELECT p.settled_at - 86400000, 'a', '', ''",
        "audit (at, actor, action, target_kind, target, reason, forced) SELECT n, 'kim', 'note', '', 'x', '', 0",
        "processes (id, flow, state, vendor, data) SELECT p.id + n + 1000000000, flow, state, vendor, data",
        "processes (id, flow, state, vendor, wall_wake_at, data)
         SELECT p.id + n + 2000000000, 'filler', 'queued', '@scheduled', p.settled_at + 86400000, data",
    ]
    .map(|insert| format!("INSERT INTO {insert} {rows};"))
    .concat()
        // The head of the long line is loaded, and would start a recount if it were missing.
        + &format!(
            "INSERT INTO processes (id, flow, state, vendor, data)
             SELECT id - {GROWTH}, flow, state, vendor, data FROM processes ORDER BY id LIMIT 1"
        )
}

#[tokio::test]
async fn no_statement_reads_a_whole_table_however_wrong_the_statistics_are() {
    let server = Server::stopped().await;
    server.configure("autovacuum = off");
    server.start().await;
    let setup = Setup {
        flow: "vendors = ['a']\nsearch = ['input.to']\nshow = ['input.to']",
        a: CALLBACK_VENDOR,
        b: AS_BODY,
        top: CASE_FLOWS,
    };
    let mut world = world_on(server.new_database(), setup).await;
    let url = world.app.database_url();
    let mut admin = PgConnection::connect(&url).await.unwrap();

    exercise(&world, 0).await;
    admin.execute("VACUUM ANALYZE").await.unwrap();
    // Plans are made now, while the tables are known to be nearly empty.
    exercise(&world, 1).await;
    admin.execute(AssertSqlSafe(grow())).await.unwrap();
    exercise(&world, 2).await;
    // And again, when they are known to be large and all alike.
    admin.execute("ANALYZE").await.unwrap();
    exercise(&world, 3).await;

    // A connection reports its counts as it ends.
    world.app.terminate().await;
    eventually("the connections to end", async || {
        let left = "SELECT pid FROM pg_stat_activity WHERE application_name = 'seawall'";
        admin.fetch_all(left).await.unwrap().is_empty().then_some(())
    })
    .await;
    let read = "SELECT relname::text, seq_tup_read FROM pg_stat_user_tables
                UNION ALL SELECT indexrelname::text, idx_tup_read FROM pg_stat_user_indexes";
    let mut read: Vec<(String, i64)> = sqlx::query_as(read).fetch_all(&mut admin).await.unwrap();
    assert!(read.iter().any(|(index, rows)| index == "lanes_by_place_pkey" && *rows > 0), "{read:?}");
    read.retain(|(_, rows)| *rows >= GROWTH / 2);
    assert_eq!(read, []);
}
