//! Steps that wait for a person before they start.

use super::*;
use crate::engine::id_of;

#[track_caller]
fn assert_waits(step: &Value, because: &str) {
    assert_eq!(step["stuck"]["cause"], "not_started");
    assert!(step["stuck"]["explanation"].as_str().unwrap().contains(because), "{step:#}");
}

impl World {
    async fn bulk_retry(&self, id: &str) -> (Value, Value) {
        let job = self.preview(json!({"action": "retry", "ids": [id]})).await;
        (self.run_job(&job, false).await, job)
    }
}

#[tokio::test]
async fn a_rule_that_cannot_be_judged_is_left_to_a_person_and_not_to_a_later_rule_or_a_bulk_job() {
    let flow = "next = [{ when = 'result.score > 5', flow = 'second' }, { when = 'true', flow = 'third' }]";
    let (world, application) = chain(Setup { flow, ..Setup::default() }).await;
    let step = world.next_of(clear(), "review").await;
    assert_waits(&step, "`result.score > 5`, cannot be judged, because result.score has no value");
    let told = application.await_requests(1).await[0].json();
    assert_eq!(fields(&told["data"], "id state previous"), json!([step["id"], "review", step["previous"]]));

    let id = id_of(&step);
    let (counts, job) = world.bulk_retry(&id).await;
    assert!(counts == json!([0, 1]) && world.skip_reason(&job, &id).await.contains("whether it is wanted"));
    assert_eq!((world.list("cause=not_started").await, world.b.count()), (vec![id.clone()], 0));
    world.act(&id, "retry", json!({})).await.expect(200);
    assert_eq!(fields(&world.app.await_state(&id, "succeeded").await, "stuck reason"), json!([null, null]));
    assert_eq!(world.b.requests()[0].json(), clear());
}

#[tokio::test]
async fn a_step_with_no_input_is_never_sent_but_can_be_settled_by_hand() {
    let flow = "next = [{ when = 'true', flow = 'second', input = { born = '{{ result.born }}' } }]";
    let top = "flows.second.next = [{ when = 'result.ok', flow = 'third', input = 'result' }]";
    let (world, _) = chain(Setup { flow, top, ..Setup::default() }).await;
    let step = world.next_of(clear(), "review").await;
    assert_waits(&step, "flows.work.next[0].input.born: result.born is missing");
    let id = id_of(&step);
    world.act(&id, "retry", json!({"force": true})).await.assert_problem(409, "No input could be made");
    assert_eq!(world.bulk_retry(&id).await.0, json!([0, 1]));

    world.act(&id, "resolve", json!({"state": "succeeded", "result": {"ok": true}})).await.expect(200);
    assert_eq!(world.step_after(&id, "succeeded").await["input"], json!({"ok": true}));
    world.act(&id, "send-again", json!({})).await.assert_problem(409, "Send the step before it again");
    assert_eq!(world.b.count(), 1);
}

#[tokio::test]
async fn the_lack_of_an_input_is_not_handed_on_as_if_it_were_one() {
    let flow = "next = [{ when = 'true', flow = 'second', input = 'result.born' }]";
    let top = "flows.second.next = [{ when = 'true', flow = 'third' }]";
    let (world, _) = chain(Setup { flow, top, ..Setup::default() }).await;
    let id = id_of(&world.next_of(clear(), "review").await);
    let resolved = world.act(&id, "resolve", json!({"state": "succeeded"})).await.expect(200).body;
    assert_waits(&world.app.process(resolved["next"].as_str().unwrap()).await, "the step before has no input");
    assert_eq!(world.b.count(), 0);
}

#[tokio::test]
async fn a_step_that_does_not_fit_its_vendor_goes_ahead_once_the_config_is_mended() {
    let flow = "next = [{ when = 'true', flow = 'second' }]";
    let b = "submit.json = { name = '{{ input.fonud.name }}' }";
    let (mut world, _) = chain(Setup { flow, b, ..Setup::default() }).await;
    let step = world.next_of(clear(), "review").await;
    assert_waits(&step, "vendors.b.submit.json.name: input.fonud.name is missing");

    world.app.edit_config("fonud", "found");
    world.app.restart().await;
    assert_eq!(world.bulk_retry(&id_of(&step)).await.0, json!([1, 0]));
    assert_eq!(world.b.await_requests(1).await[0].json(), json!({"name": "Kim"}));
}

#[tokio::test]
async fn a_step_waits_if_its_vendor_needs_a_file_that_the_case_lacks() {
    let (flow, b) = ("next = [{ when = 'true', flow = 'second' }]", crate::files::AS_BODY);
    let (world, _) = chain(Setup { flow, b, ..Setup::default() }).await;
    let step = world.next_of(clear(), "review").await;
    assert_waits(&step, "files.front is missing");
    world.act(&id_of(&step), "retry", json!({})).await.expect(200);
    world.app.await_process(&id_of(&step), "back in review", |step| step["stuck"]["cause"] == "exhausted").await;
    assert_eq!(world.b.count(), 0);
}

#[tokio::test]
async fn a_step_that_has_never_been_sent_needs_no_force_where_repeating_is_unsafe() {
    let (flow, top) = ("next = [{ when = 'result.ok', flow = 'third' }]", "flows.third.safe_to_repeat = false");
    let (world, _) = chain(Setup { flow, top, ..Setup::default() }).await;
    for (action, state) in [("retry", "succeeded"), ("cancel", "cancelled")] {
        let id = id_of(&world.next_of(clear(), "review").await);
        world.act(&id, action, json!({})).await.expect(200);
        world.app.await_state(&id, state).await;
    }
    assert_eq!(world.b.count(), 1);
}
