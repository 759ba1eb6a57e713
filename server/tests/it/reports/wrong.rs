use serde_json::json;

use super::{items, read};
use crate::engine::Setup;
use crate::harness::{Reply, eventually};

const LABELLED: &str = "submit.rules = [{ when = 'status == 200', then = 'succeeded', label = 'body.verdict' }]";

#[tokio::test]
async fn a_wrong_result_counts_once_is_audited_and_can_be_taken_back() {
    let mut world = Setup { a: LABELLED, ..Setup::default() }.start().await;
    world.a.always(Reply::json(200, json!({"verdict": "진짜"})));
    let (id, _) = (world.submit(1).await, world.submit(2).await);
    world.await_count("succeeded", 2).await;
    world.published(&id).await;
    let (path, before) = (format!("/processes/{id}/wrong"), world.app.process(&id).await);
    assert_eq!(read(&world.app.viewer, &path).await, json!({"vendor": "a", "wrong": null}));

    let marks = futures_util::future::join_all((0..4).map(|_| world.act(&id, "wrong", json!({})))).await;
    assert_eq!(marks.iter().filter(|answer| answer.status == 200).count(), 1);
    world.act(&id, "wrong", json!({})).await.assert_problem(409, "operator has marked");
    world.app.restart().await;
    let a = async || read(&world.app.viewer, "/flows/work/vendors").await["vendors"][0].clone();
    let figures = a().await;
    assert_eq!(
        (&figures["wrong"], &figures["results"], &figures["wrong_percent"]),
        (&json!(1), &json!(2), &json!(50.0))
    );
    assert_eq!(figures["verdicts"], json!([{"label": "진짜", "count": 2, "wrong": 1}]));
    assert_eq!(read(&world.app.viewer, &path).await["wrong"]["reason"], "the customer rang");
    assert_eq!(world.app.process(&id).await, before);

    world.app.operator.delete(&path, json!({"reason": " "})).await.assert_problem(422, "reason");
    world.app.operator.delete(&path, json!({"reason": "it was right"})).await.expect(200);
    world.app.operator.delete(&path, json!({"reason": "again"})).await.assert_problem(409, "not marked");
    assert_eq!(a().await["wrong"], 0);
    let audit = read(&world.app.viewer, &format!("/audit?target={id}")).await;
    assert_eq!(
        items(&audit["items"]).iter().map(|entry| &entry["action"]).collect::<Vec<_>>(),
        ["unmark_wrong", "mark_wrong"]
    );
}

#[tokio::test]
async fn what_no_vendor_decided_cannot_be_held_against_one() {
    let world = Setup::default().start().await;
    world.a.always(Reply::status(401));
    world.b.always(Reply::status(401));
    let id = world.submit(1).await;
    world.app.await_state(&id, "review").await;
    world.act(&id, "wrong", json!({})).await.assert_problem(409, "no result to mark");
    world.act(&id, "resolve", json!({"state": "succeeded"})).await.expect(200);
    world.act(&id, "wrong", json!({})).await.assert_problem(409, "no result to mark");
}

#[tokio::test]
async fn a_mark_and_a_change_from_the_command_line_tell_open_pages() {
    let world = Setup::default().start().await;
    let id = world.submit(1).await;
    world.published(&id).await;
    let db = world.app.db().await;
    let global = async || seawall::store::shared::global(&mut db.read().await.unwrap()).await.unwrap();
    // Rolling the tallies up moves the revision too.
    eventually("the server to come to rest", async || global().await.tallies.is_empty().then_some(())).await;

    let before = global().await.revision;
    world.act(&id, "wrong", json!({})).await.expect(200);
    let after_mark = global().await.revision;
    world.app.add_user("kim", "viewer").await;
    assert_eq!([after_mark > before, global().await.revision > after_mark], [true, true]);
}
