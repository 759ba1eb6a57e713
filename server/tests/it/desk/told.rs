//! An application is told once it has the latest publication, whatever became of earlier ones.

use serde_json::{Value, json};

use super::{doubtful, fields};
use crate::engine::{Setup, entries_of};
use crate::harness::Reply;

#[tokio::test]
async fn an_undelivered_review_neither_hides_the_delivered_outcome_nor_makes_it_stuck() {
    let world = doubtful(Setup { flow: "stuck_after = '1s'", ..Setup::default() }).await;
    world.receiver.answer(|request| async move {
        Reply::status(if request.json()["type"] == "process.review" { 500 } else { 200 })
    });
    let id = world.in_review(1).await.remove(0);
    world.act(&id, "resolve", json!({"state": "succeeded"})).await.expect(200);

    // The third failure comes after `stuck_after`.
    let is_late = |process: &Value| process["publication"]["failures"].as_u64() >= Some(3);
    let process = world.app.await_process(&id, "three failures", is_late).await;
    assert_eq!(fields(&process["story"], "next next_at"), json!(["Your application has been told.", null]));
    assert_eq!(fields(&process["publication"], "state told"), json!(["pending", true]));
    assert_eq!(process["stuck"], json!(null));
    let last_failure = entries_of(&process, "publication_failed").pop().unwrap();
    assert!(last_failure["text"].as_str().unwrap().starts_with("An earlier update"), "{last_failure}");

    world.receiver.always(Reply::status(500));
    let republished = world.act(&id, "republish", json!({})).await.expect(200).body;
    assert_eq!(republished["publication"]["told"], false);
    assert!(republished["story"]["next"].as_str().unwrap().starts_with("The republished outcome has not reached"));
    world.app.await_process(&id, "stuck", |process| process["stuck"]["cause"] == "undelivered").await;
}

#[tokio::test]
async fn an_application_is_not_called_told_once_its_flow_has_stopped_publishing() {
    let mut world = doubtful(Setup::default()).await;
    let ids = world.in_review(3).await;
    let [told, dropped, decided_later] = [&ids[0], &ids[1], &ids[2]];
    let resolve = json!({"state": "succeeded"});
    world.act(told, "resolve", resolve.clone()).await.expect(200);
    for id in &ids {
        world.published(id).await;
    }
    world.receiver.always(Reply::status(500));
    world.act(dropped, "resolve", resolve.clone()).await.expect(200);
    world.app.await_process(dropped, "a failure", |process| process["publication"]["failures"] != 0).await;

    let mut config: toml::Table = Setup::default().config(&world.a, &world.b, &world.receiver).parse().unwrap();
    config["flows"]["work"].as_table_mut().unwrap().remove("publish");
    world.app.restart_with(&config.to_string()).await;
    world.act(decided_later, "resolve", resolve).await.expect(200);

    for id in [dropped, decided_later] {
        let process =
            world.app.await_process(id, "settled", |process| process["publication"]["state"] != "pending").await;
        assert_eq!(process["publication"], json!(null));
        assert_eq!(process["story"]["next"], "Nothing more will happen.");
    }
    assert_eq!(world.app.process(told).await["publication"]["told"], true);
}
