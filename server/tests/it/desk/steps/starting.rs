use futures_util::future::join_all;

use super::*;
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{call_back, id_of};

const IF_CLEAR: &str = "next = [{ when = \"label == 'clear'\", flow = 'second' }]";

#[tokio::test]
async fn the_first_match_starts_and_each_step_publishes_as_its_own_flow_says() {
    let flow =
        "next = [{ when = \"label == 'clear'\", flow = 'second' }, { when = \"label != 'no'\", flow = 'third' }]";
    let top = "flows.second.next = [{ when = \"result.by == 'b'\", flow = 'third' }]";
    let (world, application) = chain(Setup { flow, top, ..Setup::default() }).await;
    let first = world.app.submit("work", clear()).await;
    let second = id_of(&world.step_after(&first, "succeeded").await);
    let third = world.step_after(&second, "succeeded").await;
    assert_eq!(fields(&third, "flow case previous next publication"), json!(["third", first, second, null, null]));
    let links = async |mock: &Mock| fields(&mock.await_requests(1).await[0].json()["data"], "id case previous next");
    assert_eq!(links(&world.receiver).await, json!([first, first, null, second]));
    assert_eq!(links(&application).await, json!([second, first, first, third["id"]]));

    assert_eq!(world.next_of(json!({"says": "odd"}), "succeeded").await["flow"], "third");
    let unmatched = world.app.submit("work", json!({"says": "no"})).await;
    assert_eq!(world.app.await_state(&unmatched, "succeeded").await["next"], Value::Null);
    world.act(&first, "republish", json!({})).await.expect(200);
    assert_eq!((world.list("").await.len(), world.b.count()), (6, 3));
}

#[tokio::test]
async fn a_persons_success_starts_it_and_no_other_decision_does() {
    let flow = "review_when = 'true'
        verdicts = [
          { label = 'Genuine', state = 'succeeded', result = { name = 'by verdict' } },
          { label = 'Forged', state = 'succeeded' },
        ]
        next = [{ when = \"label | default('') != 'Forged'\", flow = 'second', input = 'result.name' }]";
    let (world, _) = chain(Setup { flow, ..Setup::default() }).await;
    for (action, body, input) in [
        ("verdict", json!({"verdict": "Genuine"}), Some("by verdict")),
        ("resolve", json!({"state": "succeeded", "result": {"name": "by hand"}}), Some("by hand")),
        ("confirm", json!({}), Some("Kim")),
        ("verdict", json!({"verdict": "Forged"}), None),
        ("resolve", json!({"state": "failed"}), None),
        ("cancel", json!({}), None),
    ] {
        let id = world.app.submit("work", clear()).await;
        assert_eq!(world.app.await_state(&id, "review").await["next"], Value::Null);
        let decided = world.act(&id, action, body).await.expect(200).body;
        assert_eq!(decided["next"].is_string(), input.is_some(), "{action}");
        if let Some(input) = input {
            assert_eq!(world.step_after(&id, "succeeded").await["input"], input);
        }
    }
    assert_eq!(world.b.count(), 3);
}

#[tokio::test]
async fn a_step_inherits_the_reference_the_trace_and_the_exact_input_but_no_order_key() {
    const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
    let (world, _) = chain(Setup { flow: IF_CLEAR, ..Setup::default() }).await;
    let input = r#"{"says": "clear",  "n": 12345678901234567890.10}"#;
    let body = format!(r#"{{"flow": "work", "reference": "r1", "order_key": "k", "input": {input}}}"#);
    let app = world.app.app.with_header("traceparent", &format!("00-{TRACE}-00f067aa0ba902b7-01"));
    let step = world.step_after(&id_of(&app.post_raw("/processes", body).await.expect(202).body), "succeeded").await;
    assert_eq!(fields(&step, "reference order_key"), json!(["r1", null]));
    let sent = world.b.requests().remove(0);
    assert!(sent.body == input && sent.header("traceparent").contains(TRACE), "{sent:?}");
}

#[tokio::test]
async fn its_input_is_an_expression_or_a_table() {
    let cases = [
        ("'result'", json!({"name": "Kim"})),
        ("'{{ result.name }}'", json!("Kim")),
        ("\"{'who': result.name, 'as': label}\"", json!({"who": "Kim", "as": "clear"})),
        ("{ who = '{{ result.name }}', n = 5, list = 'eu.csv' }", json!({"who": "Kim", "n": 5, "list": "eu.csv"})),
        ("{ who = 'result.name', all = ['label', true] }", json!({"who": "Kim", "all": ["clear", true]})),
        (
            "{ text = 'Dear {{ result.name }}', deep.found = 'input.found' }",
            json!({"text": "Dear Kim", "deep": {"found": {"name": "Kim"}}}),
        ),
    ];
    let rule = |(n, (input, _)): (usize, &(&str, Value))| {
        format!("{{ when = 'input.n == {n}', flow = 'second', input = {input} }},")
    };
    let flow = format!("next = [{}]", String::from_iter(cases.iter().enumerate().map(rule)));
    let (world, _) = chain(Setup { flow: &flow, ..Setup::default() }).await;
    for (n, (written, expected)) in cases.iter().enumerate() {
        world.next_of(json!({"n": n, "says": "clear", "found": {"name": "Kim"}}), "succeeded").await;
        assert_eq!(world.b.requests()[n].json(), *expected, "{written}");
    }
}

#[tokio::test]
async fn a_full_queue_refuses_a_submission_but_no_step_and_a_restart_repeats_none() {
    let (mut world, _) = chain(Setup { flow: IF_CLEAR, top: "flows.second.queue = 1", ..Setup::default() }).await;
    world.app.operator.post("/vendors/b/pause", json!({"reason": "for now"})).await.expect(200);
    for _ in 0..3 {
        world.next_of(clear(), "queued").await;
    }
    world.app.app.post("/processes", json!({"flow": "second", "input": 1})).await.expect(429);
    world.app.restart().await;
    world.app.operator.post("/vendors/b/resume", json!({"reason": "on"})).await.expect(200);
    world.await_count("succeeded", 6).await;
    assert_eq!((world.list("").await.len(), world.b.count()), (6, 3));
}

#[tokio::test]
async fn sending_again_needs_force_if_any_later_step_is_unsafe_to_repeat() {
    let top = "flows.second.next = [{ when = 'false', flow = 'third' }]\nflows.third.safe_to_repeat = false";
    let (world, _) = chain(Setup { flow: IF_CLEAR, top, ..Setup::default() }).await;
    let id = world.app.submit("work", clear()).await;
    world.step_after(&id, "succeeded").await;
    assert_eq!(world.case(&id).await["send_again"]["needs_force"], true);
    world.act(&id, "send-again", json!({})).await.assert_problem(409, "a step that can follow it");
    let copy = world.act(&id, "send-again", json!({"force": true})).await.expect(202).body;
    assert_eq!(fields(&copy, "case previous"), json!([copy["id"], null]));
    assert_eq!(world.step_after(&id_of(&copy), "succeeded").await["case"], copy["id"]);
}

#[tokio::test]
async fn a_key_for_the_first_flow_starts_the_case_but_reads_only_its_own_flow() {
    let (world, _) = chain(Setup { flow: IF_CLEAR, ..Setup::default() }).await;
    let limited = world.app.key(&["limited", "--role", "app", "--flow", "work"]).await;
    let id = id_of(&limited.post("/processes", json!({"flow": "work", "input": clear()})).await.expect(202).body);
    let step = id_of(&world.step_after(&id, "succeeded").await);
    assert_eq!(limited.get(&format!("/processes/{id}")).await.body["next"], step);
    limited.get(&format!("/processes/{step}")).await.expect(404);
}

#[tokio::test]
async fn a_callback_starts_it_once_and_so_does_a_success_that_stands_after_a_wait() {
    let flow = "next = [{ when = 'true', flow = 'second', input = 'result' }]";
    let a = &CALLS_BACK.replace("then = 'pending'", "then = 'succeeded', after = '50ms', result = 'body.found'");
    let top = "flows.second = { vendors = ['b'], safe_to_repeat = true }";
    let world = Setup { flow, a, top, ..Setup::default() }.start().await;
    for (index, state) in ["done", "working"].into_iter().enumerate() {
        let id = world.submit(1).await;
        let url = address(&world, index).await;
        world.app.await_state(&id, "waiting").await;
        join_all((0..3).map(|_| call_back(&url, json!({"state": state, "found": state})))).await;
        assert_eq!(world.step_after(&id, "succeeded").await["input"], state);
    }
    assert_eq!(world.list("flow=second").await.len(), 2);
}
