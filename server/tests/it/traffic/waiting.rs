//! `Prefer: wait`. A caller that asks for 60 s and is not let go outlasts the tests' patience.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use rustix::process::Signal;
use serde_json::json;

use super::{AS_TOLD, work};
use crate::desk::fields;
use crate::engine::{Setup, World, hold, id_of};
use crate::harness::{Answer, Client, Folder, Form, Reply, eventually};

const APPLIED: &str = "preference-applied";
const OPEN_FILES: u32 = 256;
const PLACES: usize = OPEN_FILES as usize / 8;

fn patient(client: &Client) -> Client {
    client.with_header("prefer", "wait=60")
}

#[tokio::test]
async fn a_submit_its_repeat_an_upload_and_a_read_each_get_the_result() {
    let world = Setup { a: "timeout = '5m'", ..Setup::default() }.start().await;
    let gate = hold(&world.a, Reply::json(200, json!({"paid": true})));
    let (app, keyed) = (patient(&world.app.app), patient(&world.app.app).with_header("idempotency-key", "7731"));
    let submit = || keyed.post("/processes", work(1, json!({"reference": "r"})));
    let upload = app.upload(Form::default().process(work(2, json!({}))).file("front", "photo"));
    let once_sent = async {
        world.a.await_requests(2).await;
        let path = format!("/processes/{}", world.list("reference=r").await[0]);
        let time_out = async {
            let early = world.app.app.with_header("prefer", "wait=1").get(&path).await.expect(200);
            assert_eq!((early.header(APPLIED), &early.body["state"]), ("wait=1", &json!("calling")));
            gate.open();
        };
        tokio::join!(submit(), app.get(&path), time_out)
    };
    let (first, uploaded, (repeat, read, ())) = tokio::join!(submit(), upload, once_sent);
    assert_eq!(uploaded.body["files"][0]["name"], "front");
    for (answer, status) in [(first, 202), (uploaded, 202), (repeat, 200), (read, 200), (submit().await, 200)] {
        assert_eq!((answer.status, answer.header(APPLIED)), (status, "wait=60"), "{}", answer.text);
        assert_eq!(fields(&answer.body, "state result"), json!(["succeeded", {"paid": true}]));
        assert!(answer.body["input"]["n"].is_u64());
    }
}

#[tokio::test]
async fn the_header_is_read_as_its_standard_has_it_and_a_bad_one_stores_nothing() {
    let world = Setup::default().start().await;
    for bad in ["wait", "wait=", "wait=-1", "wait=1.5", "wait=10s"] {
        let answer = world.app.app.with_header("prefer", bad).post("/processes", work(0, json!({}))).await;
        answer.assert_problem(422, "whole seconds");
    }
    assert!(world.list("").await.is_empty());
    for (preferred, applied) in [
        ("wait=61", "wait=60"),
        ("wait=99999999999999999999999", "wait=60"),
        ("respond-async, WAIT = \"5\"; x=y", "wait=5"),
        ("wait=0", "wait=0"),
        ("return=minimal", ""),
    ] {
        let answer = world.app.app.with_header("prefer", preferred).post("/processes", work(0, json!({}))).await;
        assert_eq!(answer.expect(202).header(APPLIED), applied, "{preferred}");
    }
}

#[tokio::test]
async fn review_ends_the_wait_and_tells_nothing_of_a_flagged_result_or_another_flow() {
    let (flow, top) =
        ("review_when = \"label == 'suspect'\"", "flows.other = { vendors = ['b'], safe_to_repeat = true }");
    let world = Setup { flow, a: AS_TOLD, top, ..Setup::default() }.start().await;
    world.a.always(Reply::json(200, json!({"end": "suspect"})));
    let shop = patient(&world.app.key(&["shop", "--role", "app", "--flow", "work"]).await);
    let answer = shop.post("/processes", work(0, json!({}))).await.expect(202);
    assert_eq!(fields(&answer.body, "state cause"), json!(["review", "flagged"]));
    assert!(!answer.text.contains("suspect"), "{}", answer.text);

    world.switch("b", "pause").await;
    shop.get(&format!("/processes/{}", world.app.submit("other", json!({})).await)).await.expect(404);
}

async fn with_few_places() -> (World, String) {
    let setup = Setup { flow: "vendors = ['a']", ..Setup::default() };
    let world = setup.start_in(|config| Folder::new(config).open_files(OPEN_FILES)).await;
    world.switch("a", "pause").await;
    let path = format!("/processes/{}", world.submit(0).await);
    (world, path)
}

/// One caller too many is answered at once, which shows that all the others are waiting.
async fn fill_places(client: &Client, path: &str) -> FuturesUnordered<impl Future<Output = Answer> + use<>> {
    let call = |_| Answer::to(patient(client).request(reqwest::Method::GET, path));
    let mut callers = FuturesUnordered::from_iter((0..=PLACES).map(call));
    let turned_away = callers.next().await.unwrap().expect(200);
    assert_eq!((turned_away.header(APPLIED), &turned_away.body["state"]), ("", &json!("queued")));
    callers
}

#[tokio::test]
async fn waiting_callers_are_bounded_and_those_that_hang_up_free_their_places() {
    let (world, path) = with_few_places().await;
    let callers = fill_places(&world.app.app, &path).await;
    let submitted = patient(&world.app.app).post("/processes", work(1, json!({}))).await.expect(202);
    assert_eq!((submitted.header(APPLIED), &submitted.body["input"]), ("", &json!({"n": 1})));
    drop(callers);
    let brief = world.app.app.with_header("prefer", "wait=0");
    eventually("a place", async || (brief.get(&path).await.header(APPLIED) == "wait=0").then_some(())).await;
    world.switch("a", "resume").await;
    world.app.await_state(&id_of(&submitted.body), "succeeded").await;
}

#[tokio::test]
async fn a_node_that_stops_answers_all_who_wait() {
    let (mut world, path) = with_few_places().await;
    let callers = fill_places(&world.app.app, &path).await;
    world.app.signal(Signal::TERM);
    let states: Vec<_> = callers.map(|answer| answer.expect(200).body["state"].clone()).collect().await;
    assert_eq!(states, vec!["queued"; PLACES]);
    assert!(world.app.exit_status().await.success());
}

#[tokio::test]
async fn a_key_that_is_revoked_during_the_wait_gets_no_result() {
    let (world, path) = with_few_places().await;
    let shop = patient(&world.app.key(&["shop", "--role", "app"]).await);
    let submit = shop.post("/processes", work(1, json!({})));
    let revoke = async {
        world.await_count("queued", 2).await;
        let call = |_| shop.get(&path);
        let mut readers = FuturesUnordered::from_iter((0..PLACES).map(call));
        readers.next().await.unwrap().expect(200);
        world.app.cli(&["key", "revoke", "shop"]).await.ok();
        world.switch("a", "resume").await;
        readers.map(|answer| answer.status).collect::<Vec<_>>().await
    };
    let (submitted, statuses) = tokio::join!(submit, revoke);
    assert_eq!(statuses, [401; PLACES - 1]);
    assert_eq!(fields(&submitted.expect(202).body, "state result"), json!(["queued", null]));
}
