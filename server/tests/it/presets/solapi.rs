use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use super::Codes;
use super::texting::{POLL_AT_ONCE, Texting, assert_leaves_time_to_fail_over};
use crate::harness::Reply;

pub static SOLAPI: Codes = Codes {
    preset: "solapi",
    settings: r#"vars = { key = "api-key", sender = "025550100" }
        secrets = { secret = "solapi-api-secret", hook = "solapi-webhook-secret" }"#,
    input: r#"{"to": "+82 010-5550-1234", "text": "주문이 준비되었습니다"}"#,
    table: include_str!("solapi.csv"),
    unlisted: &[
        "1999,a new refusal,rejected,rejected,rejected",
        "4001,a new status,rejected,rejected,rejected",
        "400 NewError,a new error,rejected,,pending",
        "402 NewError,a new error of payment,failover,,pending",
        "429 NewError,a new limit,throttled,,pending",
        "500 NewError,a new error of the server,unknown,,pending",
    ],
    reply,
    callback: |code| json!([message(code)]).to_string(),
    poll,
};

fn message(code: &str) -> Value {
    json!({"messageId": "ref-1", "statusCode": code})
}

fn wrapped(message: Value) -> Value {
    json!([{"eventDataId": "event-1", "retryCount": 0, "data": message}])
}

fn error(code: &str) -> Option<Reply> {
    let (status, name) = code.split_once(' ')?;
    Some(Reply::json(status.parse().unwrap(), json!({"errorCode": name, "errorMessage": "오류"})))
}

fn reply(code: &str) -> Reply {
    let (taken, failed) = [message(code)].into_iter().partition::<Vec<_>, _>(|_| code.ends_with("000"));
    error(code).unwrap_or(Reply::json(200, json!({"messageList": taken, "failedMessageList": failed})))
}

fn poll(code: &str) -> Reply {
    error(code).unwrap_or(Reply::json(200, json!({"messageList": {"ref-1": message(code)}})))
}

#[tokio::test]
async fn every_code_has_its_outcome_in_both_shapes_of_webhook() {
    SOLAPI.check().await;
    Codes { callback: |code| wrapped(message(code)).to_string(), ..SOLAPI }.check().await;
}

/// Solapi takes every message, and a poll finds it with this status.
async fn accepting(safe_to_repeat: bool, settings: &str, polled: &str) -> Texting {
    let sms = Texting::signed(&SOLAPI, safe_to_repeat, settings).await;
    sms.answer(reply("2000"), poll(polled));
    sms
}

async fn report(sms: &Texting, body: Value) {
    let solapi =
        sms.app.anonymous().with_header("x-solapi-secret", &hex::encode(Sha1::digest("solapi-webhook-secret")));
    solapi.post(&format!("{}/cb/vendor/solapi", sms.app.url()), body).await.expect(200);
}

/// A flat report on the latest message, which names it by its custom fields.
async fn report_latest(sms: &Texting, code: &str) {
    let fields = sms.submits().pop().unwrap().json()["messages"][0]["customFields"].clone();
    report(sms, json!([{"customFields": fields, "statusCode": code}])).await;
}

#[tokio::test]
async fn the_webhook_of_solapis_own_sdk_finds_its_message_by_id_or_by_custom_fields() {
    let sms = accepting(false, "", "2000").await;
    let id = sms.run("waiting").await;
    report(&sms, wrapped(message("4000"))).await;
    assert_eq!(sms.app.await_state(&id, "succeeded").await["result"], json!({"id": "ref-1"}));

    sms.answer(Reply::disconnect(), poll("2000"));
    let id = sms.run("waiting").await;
    let fields = sms.submits()[1].json()["messages"][0]["customFields"].clone();
    report(&sms, wrapped(json!({"messageId": "ref-2", "customFields": fields, "statusCode": "4000"}))).await;
    assert_eq!(sms.app.await_state(&id, "succeeded").await["result"], json!({"id": "ref-2"}));
}

#[tokio::test]
async fn someone_who_opted_out_or_may_have_is_texted_by_no_other_vendor() {
    let sms = Texting::signed(&SOLAPI, true, POLL_AT_ONCE).await;
    for (in_reply, later) in [("1061", "2061"), ("1999", "3999")] {
        sms.answer(reply(in_reply), poll("2000"));
        sms.run("failed").await;
        sms.answer(reply("2000"), poll("2000"));
        let id = sms.run("waiting").await;
        report_latest(&sms, later).await;
        let reason = sms.app.await_state(&id, "failed").await["reason"].clone();
        assert!(reason.as_str().unwrap().ends_with(&format!("Solapi status {later}")));
        sms.answer(reply("2000"), poll(later));
        sms.run("failed").await;
    }
    assert_eq!((sms.submits().len(), sms.next.count()), (6, 0));
}

#[tokio::test]
async fn a_message_that_may_have_arrived_is_not_sent_again_where_that_is_unsafe() {
    let sms = accepting(false, "", "2000").await;
    let id = sms.run("waiting").await;
    report_latest(&sms, "3014").await;
    assert_eq!(sms.app.process(&id).await["state"], "waiting");
    report_latest(&sms, "4000").await;
    sms.assert_ends_at(&id, "solapi").await;
    assert_eq!((sms.submits().len(), sms.next.count()), (1, 0));
}

#[tokio::test]
async fn messages_with_no_receipt_succeed_as_sent_and_stop_no_vendor() {
    accepting(true, "answer_within = \"50ms\"", "3000").await.assert_each_ends("succeeded", json!("sent")).await;
}

#[tokio::test]
async fn a_message_that_reaches_no_carrier_goes_to_the_next_vendor() {
    assert_leaves_time_to_fail_over(&SOLAPI);
    let sms = accepting(true, "answer_within = \"50ms\"", "2000").await;
    sms.assert_ends_at(&sms.submit().await, "next").await;
}

#[tokio::test]
async fn a_passing_fault_is_tried_again_and_the_accounts_goes_to_the_next_vendor() {
    let sms = Texting::signed(&SOLAPI, false, "").await;
    sms.vendor.answer(|request| std::future::ready(reply(if request.index == 0 { "1024" } else { "1030" })));
    sms.assert_ends_at(&sms.submit().await, "next").await;
    assert_eq!(sms.submits().len(), 2);
}

#[tokio::test]
async fn bad_input_fails_alone_and_stops_no_vendor() {
    let sms = Texting::signed(&SOLAPI, true, "").await;
    for code in ["1031", "400 ValidationError"] {
        sms.answer(reply(code), poll("2000"));
        sms.assert_each_ends("failed", Value::Null).await;
        sms.vendor.forget_requests();
    }
}

#[tokio::test]
async fn a_number_is_sent_beside_its_countrys_code() {
    let sms = accepting(true, "", "2000").await;
    let submission = |to: &str| json!({"flow": "sms", "input": {"to": to, "text": "Ready"}});
    let numbers = [
        ("+82 010-5550-1234", ["82", "01055501234"]),
        ("+15551234567", ["1", "5551234567"]),
        ("+20 10 5550 1234", ["20", "1055501234"]),
    ];
    for (index, (to, expected)) in numbers.into_iter().enumerate() {
        sms.app.app.post("/processes", submission(to)).await.expect(202);
        sms.await_submits(index + 1).await;
        let message = &sms.submits()[index].json()["messages"][0];
        assert_eq!([&message["country"], &message["to"]], expected);
    }
    sms.app.app.post("/processes", submission("010-5550")).await.assert_problem(422, "input.to");
}
