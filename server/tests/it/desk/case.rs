use serde_json::json;

use super::{doubtful, fields};
use crate::engine::{Setup, id_of};

const DESK: &str = r#"
search = ["input.to", "input.name"]
show = { Customer = "input.name", Seat = "input.seat", "Sent by" = "result.by" }
link = { label = "Open the order", url = "https://shop.example/orders/{{ input.order }}?ref={{ reference }}" }
"#;

#[tokio::test]
async fn a_process_is_found_by_whatever_the_caller_knows() {
    let world = Setup { flow: DESK, a: "submit.ref = '\"SM-77\"'", ..Setup::default() }.start().await;
    let input = json!({"to": "+821012345678", "name": "김 Ünal"});
    let id = world.submit_body(json!({"flow": "work", "input": input, "reference": "A/17", "order_key": "k9"})).await;
    let call_id = world.app.await_state(&id, "succeeded").await["calls"][0]["call_id"].as_str().unwrap().to_owned();
    for asked in [&id.to_uppercase(), &call_id, " a/17 ", "K9", "sm-77", "010-1234-5678", "김  ÜNAL"] {
        let query = serde_urlencoded::to_string([("q", asked)]).unwrap();
        assert_eq!(world.list(&query).await, [id.as_str()], "{asked}");
    }
    assert!(world.list("q=010-1234-5679").await.is_empty());
}

#[tokio::test]
async fn a_viewer_sees_the_shown_fields_and_the_link_and_no_other_input() {
    let world = Setup { flow: DESK, ..Setup::default() }.start().await;
    let input = json!({"to": "+821012345678", "name": "김철수", "order": "../a b?c#김", "card": "4242-hidden"});
    let id = world.submit_body(json!({"flow": "work", "input": input, "reference": "r&1"})).await;
    world.app.await_state(&id, "succeeded").await;

    let case = world.case(&id).await;
    assert_eq!(case["shown"], json!([{"label": "Customer", "value": "김철수"}, {"label": "Sent by", "value": "a"}]));
    let url = "https://shop.example/orders/..%2Fa%20b%3Fc%23%EA%B9%80?ref=r%261";
    assert_eq!(case["link"], json!({"label": "Open the order", "value": url}));
    assert!(!case.to_string().contains("4242-hidden") && !case.to_string().contains("12345678"));
    assert_eq!(world.case(&world.submit(1).await).await["link"], json!(null), "its values are missing");
}

#[tokio::test]
async fn a_person_gets_the_input_only_by_an_audited_reveal() {
    let world = Setup::default().start().await;
    let (id, kim) = (world.submit(7).await, world.app.user("kim", "operator").await);
    world.app.await_state(&id, "succeeded").await;
    let hidden = kim.get(&format!("/processes/{id}")).await.expect(200).body;
    assert_eq!(fields(&hidden, "input result"), json!([null, null]));

    let revealed = kim.post(&format!("/processes/{id}/reveal"), json!({})).await.expect(200).body;
    assert_eq!(fields(&revealed, "input result"), json!([{"n": 7}, {"by": "a"}]));
    assert_eq!(fields(&world.audit_of("action=reveal").await[0], "actor target"), json!(["kim", id]));
}

#[tokio::test]
async fn related_processes_share_a_value_and_the_closest_comes_first() {
    let world = Setup { flow: DESK, ..Setup::default() }.start().await;
    let submit = async |to: &str, name: &str, key: &str| {
        world.submit_body(json!({"flow": "work", "input": {"to": to, "name": name}, "order_key": key})).await
    };
    let same_phone_and_name = submit("010-1234-5678", "Kim", "one").await;
    let same_key = submit("+14158675309", "Lee", "two").await;
    submit("+14158675309", "Lee", "three").await;
    let id = submit("+821012345678", "KIM", "two").await;

    let related: Vec<String> = world.case(&id).await["related"].as_array().unwrap().iter().map(id_of).collect();
    assert_eq!(related, [same_phone_and_name, same_key]);
}

#[tokio::test]
async fn a_note_keeps_its_author_and_tells_open_pages() {
    let world = doubtful(Setup::default()).await;
    let id = world.in_review(1).await.remove(0);
    world.published(&id).await;
    let (kim, path) = (world.app.user("kim", "operator").await, format!("/processes/{id}/notes"));
    for text in ["<b>Rang</b> twice,\n고객", "Second"] {
        let before = world.overview().await["revision"].as_i64();
        kim.post(&path, json!({"text": text})).await.expect(201);
        assert!(world.overview().await["revision"].as_i64() > before);
    }
    for (text, cause) in [(" ".to_owned(), "empty"), ("a\0".to_owned(), "NUL"), ("x".repeat(4001), "limit is 4000")] {
        kim.post(&path, json!({"text": text})).await.assert_problem(422, cause);
    }
    kim.post("/processes/p_00000000000/notes", json!({"text": "x"})).await.assert_problem(404, "no process");
    let notes = world.case(&id).await["notes"].as_array().unwrap().clone();
    let notes: Vec<_> = notes.iter().map(|note| fields(note, "author text")).collect();
    assert_eq!(notes, [json!(["kim", "<b>Rang</b> twice,\n고객"]), json!(["kim", "Second"])]);

    for _ in 2..200 {
        world.app.operator.post(&path, json!({"text": "more"})).await.expect(201);
    }
    kim.post(&path, json!({"text": "too many"})).await.assert_problem(409, "200 notes");
}

#[tokio::test]
async fn notes_claims_and_links_go_with_their_process_and_no_sooner() {
    let mut world = doubtful(Setup::default()).await;
    let ids = world.in_review(3).await;
    for id in &ids {
        world.app.operator.post(&format!("/processes/{id}/notes"), json!({"text": "seen"})).await.expect(201);
    }
    world.app.operator.put(&format!("/processes/{}/claim", ids[0]), json!({})).await.expect(200);
    for id in [&ids[0], &ids[2]] {
        world.act(id, "cancel", json!({"force": true})).await.expect(200);
    }
    world.act(&ids[2], "send-again", json!({"force": true})).await.expect(202);

    let brief = Setup { flow: "safe_to_repeat = false", top: "retention = '1ms'", ..Setup::default() };
    world.app.restart_with(&brief.config(&world.a, &world.b, &world.receiver)).await;
    world.app.await_rows("claims", 0).await;
    world.app.await_rows("resends", 0).await;
    assert_eq!(world.case(&ids[1]).await["notes"][0]["text"], "seen");
    world.act(&ids[1], "cancel", json!({"force": true})).await;
    world.app.await_rows("notes", 0).await;
}
