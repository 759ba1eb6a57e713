use serde_json::{Value, json};

use super::Codes;
use super::texting::{POLL_AT_ONCE, Texting, assert_leaves_time_to_fail_over};
use crate::harness::Reply;

pub static NHN: Codes = Codes {
    preset: "nhn",
    settings: r#"vars = { appkey = "app", sender_key = "sender" }
        secrets = { key = "nhn-secret-key", hook = "nhn-webhook-signature" }"#,
    input: r#"{"to": "+82 010-5550-1234", "template": "READY"}"#,
    table: include_str!("nhn.csv"),
    unlisted: &[
        "-3999,a new error,rejected,,pending",
        "3999,a new result,rejected,rejected,rejected",
        "MRC03,a result of a new form,,rejected,rejected",
        "HELD,a new state,,,pending",
    ],
    reply,
    callback: |code| hook(&json!({"requestId": "ref-1", "resultCode": result_code(code)})).to_string(),
    poll,
};

fn envelope(code: i64, message: Value) -> Reply {
    let header = json!({"resultCode": code, "resultMessage": format!("Code {code}"), "isSuccessful": code == 0});
    Reply::json(200, json!({"header": header, "message": message}))
}

fn reply(code: &str) -> Reply {
    if code == "0" { for_recipient(code) } else { envelope(code.parse().unwrap(), Value::Null) }
}

fn for_recipient(code: &str) -> Reply {
    let code: i64 = code.parse().unwrap();
    let result = json!({"recipientSeq": 1, "resultCode": code, "resultMessage": format!("Code {code}")});
    envelope(if code == 0 { 0 } else { -1031 }, json!({"requestId": "ref-1", "sendResults": [result]}))
}

/// A row that names a state has no result code.
fn result_code(code: &str) -> Option<&str> {
    code.contains(|c: char| c.is_ascii_digit()).then_some(code)
}

fn hook(item: &Value) -> Value {
    json!({"event": "MESSAGE_RESULT_UPDATE", "hooks": [item]})
}

fn poll(code: &str) -> Reply {
    if let Ok(error @ ..1000) = code.parse() {
        return envelope(error, Value::Null);
    }
    let state = result_code(code).map_or(code, |_| "COMPLETED");
    envelope(0, json!({"requestId": "ref-1", "messageStatus": state, "resultCode": result_code(code)}))
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    NHN.check().await;
    Codes { reply: for_recipient, ..NHN }.check().await;
}

/// NHN takes every message, and a poll finds it in this state.
async fn accepting(safe_to_repeat: bool, settings: &str, polled: &str) -> Texting {
    let talk = Texting::signed(&NHN, safe_to_repeat, settings).await;
    talk.answer(reply("0"), poll(polled));
    talk
}

/// Sends a message, and then its result to the account's webhook.
async fn reported(talk: &Texting, code: &str) -> String {
    let id = talk.run("waiting").await;
    let call = talk.submits().pop().unwrap().json()["senderGroupingKey"].clone();
    let nhn = talk.app.anonymous().with_header("x-toast-webhook-signature", "nhn-webhook-signature");
    nhn.post(
        &format!("{}/cb/vendor/nhn", talk.app.url()),
        hook(&json!({"senderGroupingKey": call, "resultCode": code})),
    )
    .await
    .expect(200);
    id
}

#[tokio::test]
async fn someone_who_opted_out_or_may_have_reaches_no_other_vendor() {
    let talk = Texting::signed(&NHN, true, POLL_AT_ONCE).await;
    for (in_reply, later) in [("-3301", "3020"), ("-3999", "3999")] {
        talk.answer(reply(in_reply), poll("READY"));
        talk.run("failed").await;
        talk.answer(reply("0"), poll("READY"));
        let called_back = talk.app.await_state(&reported(&talk, later).await, "failed").await;
        assert!(called_back["reason"].as_str().unwrap().ends_with(&format!("NHN result {later}")));
        talk.answer(reply("0"), poll(later));
        talk.run("failed").await;
    }
    assert_eq!((talk.submits().len(), talk.next.count()), (6, 0));
}

#[tokio::test]
async fn someone_without_kakaotalk_goes_to_the_next_vendor() {
    let talk = accepting(false, "", "COMPLETED").await;
    talk.assert_ends_at(&reported(&talk, "3019").await, "next").await;
}

#[tokio::test]
async fn a_passing_fault_is_tried_again_at_nhn() {
    let talk = accepting(false, "", "COMPLETED").await;
    reported(&talk, "3006").await;
    talk.await_submits(2).await;
    assert_eq!(talk.next.count(), 0);
}

#[tokio::test]
async fn a_message_with_no_result_or_an_unconfirmed_one_is_waited_for() {
    for polled in ["COMPLETED", "3005"] {
        let talk = accepting(false, POLL_AT_ONCE, polled).await;
        let id = talk.submit().await;
        talk.vendor.await_requests(4).await;
        assert_eq!(talk.app.process(&id).await["state"], "waiting");
        talk.answer(reply("0"), poll("1000"));
        talk.assert_ends_at(&id, "nhn").await;
        assert_eq!((talk.submits().len(), talk.next.count()), (1, 0));
    }
}

#[tokio::test]
async fn a_silent_nhn_is_left() {
    assert_leaves_time_to_fail_over(&NHN);
    let talk = accepting(true, "answer_within = \"50ms\"", "COMPLETED").await;
    talk.assert_ends_at(&talk.submit().await, "next").await;
}

#[tokio::test]
async fn bad_input_fails_alone_and_stops_no_vendor() {
    let talk = Texting::signed(&NHN, true, "").await;
    for code in ["4", "-4019", "-3324"] {
        talk.answer(reply(code), poll("READY"));
        talk.assert_each_ends("failed", Value::Null).await;
        talk.vendor.forget_requests();
    }
}

#[tokio::test]
async fn a_korean_number_is_sent_in_national_form_and_a_foreign_one_with_its_code() {
    let talk = accepting(true, "", "READY").await;
    let submission = |to: &str| json!({"flow": "sms", "input": {"to": to, "template": "READY"}});
    for (index, (to, sent)) in
        [("+82 010-5550-1234", "01055501234"), ("+1 650-555-0123", "+16505550123")].iter().enumerate()
    {
        talk.app.app.post("/processes", submission(to)).await.expect(202);
        talk.await_submits(index + 1).await;
        assert_eq!(talk.submits()[index].json()["recipientList"][0]["recipientNo"], *sent);
    }
    talk.app.app.post("/processes", submission("010-5550")).await.assert_problem(422, "input.to");
}
