//! Scheduled work is old by its id, and young by when it began. Every queue and list goes by the second.

use serde_json::json;

use super::{CLEAN, HOUR, ahead, with_own_clock, work};
use crate::engine::{Setup, numbers};
use crate::harness::eventually;
use crate::reports::read;

#[tokio::test]
async fn it_hides_no_older_backlog_and_overtakes_none() {
    let world =
        with_own_clock(Setup { flow: "vendors = ['a']", a: "pool = { core = 1, max = 1 }", ..Setup::default() }).await;
    world.switch("a", "pause").await;
    let campaign = world.submit_body(work(2, json!({"not_before": ahead(HOUR)}))).await;
    world.submit_body(work(0, json!({}))).await;
    world.submit_body(work(1, json!({}))).await;
    world.app.set_clock_ahead(HOUR + 1);
    world.app.await_process(&campaign, "its time", |process| process["scheduled"] == false).await;
    let later = world.submit_body(work(3, json!({}))).await;
    eventually("the oldest wait", async || {
        let backlog = world.overview().await["flows"][0]["backlog"].clone();
        (backlog["queued"] == 4 && backlog["oldest_wait_ms"].as_i64()? >= 3_600_000).then_some(())
    })
    .await;
    assert_eq!(world.recount().await, CLEAN);
    world.switch("a", "resume").await;
    world.app.await_state(&later, "succeeded").await;
    assert_eq!(numbers(&world.a), [0, 1, 2, 3]);
}

#[tokio::test]
async fn a_line_is_listed_in_the_order_in_which_it_runs() {
    let world = with_own_clock(Setup { flow: "vendors = ['a']", ..Setup::default() }).await;
    world.switch("a", "pause").await;
    let (sooner, later, mut ids) = (ahead(HOUR), ahead(2 * HOUR), Vec::new());
    for not_before in [Some(&later), Some(&sooner), Some(&sooner), None] {
        ids.push(world.submit_body(work(0, json!({"order_key": "kim", "not_before": not_before}))).await);
    }
    let (mut listed, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(from) = cursor {
        let page =
            read(&world.app.viewer, &format!("/processes?order_key=kim&open=true&order=oldest&limit=2{from}")).await;
        listed.extend(page["items"].as_array().unwrap().iter().map(|item| item["id"].clone()));
        cursor = page["next"].as_str().map(|next| format!("&cursor={next}"));
    }
    assert_eq!(listed, [3, 1, 2, 0].map(|place| ids[place].as_str()));
}

#[tokio::test]
async fn the_review_queue_and_the_list_of_misses_go_by_when_it_began() {
    let flow = "vendors = ['a']\ndeadline = '50ms'\nsla.within = '10ms'\non_deadline = 'review'";
    let world = with_own_clock(Setup { flow, ..Setup::default() }).await;
    world.switch("a", "pause").await;
    let (not_before, half_way) = (ahead(HOUR), ahead(HOUR / 2));
    let mut ids = Vec::new();
    for more in [json!({"not_before": not_before}), json!({"not_before": not_before}), json!({})] {
        ids.push(world.submit_body(work(0, more)).await);
    }
    world.app.await_state(&ids[2], "review").await;
    world.app.set_clock_ahead(HOUR + 1);
    world.await_count("review", 3).await;

    let (mut queue, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(from) = cursor {
        let page = read(&world.app.viewer, &format!("/reviews?limit=1{from}")).await;
        queue.extend(page["items"].as_array().unwrap().iter().map(|item| item["process"]["id"].clone()));
        cursor = page["next"].as_str().map(|next| format!("&cursor={next}"));
    }
    assert_eq!(queue, [2, 0, 1].map(|place| ids[place].as_str()));

    let report = read(&world.app.viewer, "/sla").await;
    let cause = report["flows"][0]["misses"][0]["cause"].as_str().unwrap();
    assert_eq!(world.list(&format!("missed={cause}&to={half_way}")).await, [ids[2].as_str()]);
    assert_eq!(world.list(&format!("missed={cause}&from={half_way}")).await, [ids[1].as_str(), &ids[0]]);
}
