//! Sending again in bulk.

use serde_json::json;

use super::{AS_TOLD, CLEAN, echo};
use crate::desk::fields;
use crate::engine::{Setup, id_of, numbers};
use crate::files::AS_BODY;
use crate::harness::Reply;

#[tokio::test]
async fn what_a_wrong_rule_failed_is_copied_once_in_order_and_the_rest_is_skipped_with_a_reason() {
    let world = Setup { a: AS_TOLD, ..Setup::default() }.start().await;
    echo(&world);
    let mut ids = Vec::new();
    for n in 0..6 {
        let input = json!({"n": n, "end": "refused", "why": if n == 5 { "Opted out" } else { "Unknown code 3058" }});
        ids.push(world.submit_body(json!({"flow": "work", "input": input, "order_key": "kim"})).await);
    }
    world.await_count("failed", 6).await;
    world.a.always(Reply::json(200, json!({"end": "clear"})));
    world.a.forget_requests();
    let replay = json!({"action": "send-again", "filter": {"flow": "work", "reason": "Unknown code 3058"}});
    let job = world.preview(replay.clone()).await;
    assert_eq!(fields(&job, "count would_skip needs_force"), json!([5, 0, 0]));
    world.act(&ids[1], "send-again", json!({})).await.expect(202);
    world.act(&ids[3], "erase", json!({})).await.expect(200);

    assert_eq!(world.run_job(&job, false).await, json!([3, 2]));
    assert!(world.skip_reason(&job, &ids[1]).await.contains("sent again already"));
    assert!(world.skip_reason(&job, &ids[3]).await.contains("erased"));
    world.await_count("succeeded", 4).await;
    assert_eq!((numbers(&world.a), world.a.peak()), (vec![1, 0, 2, 4], 1));
    let copy = world.case(&ids[4]).await["sent_again_as"].clone();
    assert_eq!(world.app.process(&id_of(&copy)).await["order_key"], "kim");
    assert_eq!(world.audit_of("action=send_again").await.len(), 4);
    assert_eq!(world.audit_of("action=confirm_bulk").await[0]["after"], "send 5 processes again");
    assert_eq!(fields(&world.preview(replay).await, "count would_skip"), json!([4, 4]));
}

#[tokio::test]
async fn a_copy_has_its_files_and_needs_force_for_a_later_step_that_is_unsafe() {
    let flow = "vendors = ['a']\nnext = [{ when = 'false', flow = 'pay' }]";
    let setup = Setup { flow, a: AS_BODY, top: "flows.pay = { vendors = ['b'], safe_to_repeat = false }", b: "" };
    let world = setup.start().await;
    let id = world.upload("work", b"photo").await;
    world.app.await_state(&id, "succeeded").await;
    let replay = json!({"action": "send-again", "ids": [id]});
    let unforced = world.preview(replay.clone()).await;
    assert_eq!(unforced["needs_force"], 1);
    assert_eq!(world.run_job(&unforced, false).await, json!([0, 1]));
    assert!(world.skip_reason(&unforced, &id).await.contains("a step that can follow it"));

    assert_eq!(world.run_job(&world.preview(replay).await, true).await, json!([1, 0]));
    assert_eq!(world.a.await_requests(2).await[1].body, "photo");
    assert_eq!(world.audit_of("action=send_again").await[0]["forced"], true);
    assert_eq!(world.app.count_rows("upload_users").await, 2);
}

#[tokio::test]
async fn work_that_no_longer_fits_the_config_is_skipped() {
    let top = "flows.gone = { vendors = ['a'], safe_to_repeat = true }";
    let mut world = Setup { top, ..Setup::default() }.start().await;
    let ids = [world.app.submit("gone", json!({})).await, world.submit(1).await];
    world.await_count("succeeded", 2).await;
    let stricter = Setup { a: "submit.json = { to = '{{ input.to }}' }", ..Setup::default() };
    world.app.restart_with(&stricter.config(&world.a, &world.b, &world.receiver)).await;
    let job = world.preview(json!({"action": "send-again", "ids": ids})).await;
    assert_eq!(world.run_job(&job, true).await, json!([0, 2]));
    for id in ids {
        assert!(world.skip_reason(&job, &id).await.contains("Today's config"));
    }
}

#[tokio::test]
async fn a_job_leaves_room_for_live_work_and_carries_on_after_a_kill() {
    let mut world = Setup { flow: "vendors = ['a']\nqueue = 20", ..Setup::default() }.start().await;
    for n in 0..30 {
        world.app.await_state(&world.submit(n).await, "succeeded").await;
    }
    world.switch("a", "pause").await;
    let job = world.preview(json!({"action": "send-again", "filter": {}})).await;
    world.tell_job(&job, "confirm", json!({})).await.expect(200);
    world.await_job(&job, |job| job["done"] == 18).await;
    world.submit(100).await;
    world.app.restart().await;
    world.submit(101).await;
    assert_eq!(fields(&world.await_job(&job, |_| true).await, "state done"), json!(["running", 18]));

    world.switch("a", "resume").await;
    assert_eq!(fields(&world.await_job(&job, |job| job["finished"] == true).await, "done skipped"), json!([30, 0]));
    world.await_count("succeeded", 62).await;
    let mut sent = numbers(&world.a).split_off(30);
    sent.sort_unstable();
    assert_eq!(sent, Vec::from_iter((0..30).chain([100, 101])));
    assert_eq!(world.recount().await, CLEAN);
}
