use serde_json::{Value, json};

use super::Codes;
use super::texting::{POLL_AT_ONCE, Texting, assert_leaves_time_to_fail_over};
use crate::harness::Reply;

pub(super) static VONAGE: Codes = Codes {
    preset: "vonage",
    settings: "vars.key = \"key1\"\nvars.sender = \"Cinema\"\nsecrets.secret = \"vonage-api-secret\"",
    input: r#"{"to": "+821012345678", "text": "Ready"}"#,
    table: include_str!("vonage.csv"),
    unlisted: &[
        "77,a new status of a reply,rejected,,",
        "0 77,the same for one part,rejected,,",
        "failed 77,a new error code,,rejected,rejected",
        "failed X7,an error code that is no number,,rejected,rejected",
        "accepted 77,a new error code ahead of its status,,rejected,rejected",
        "held 0,a new status,,pending,pending",
    ],
    reply: |statuses| parts("A", statuses),
    callback: |code| receipt("A0", code),
    poll: |code| record("A0", code),
};

/// A reply with a part for each status. Their ids are the prefix and 0, 1 and so on.
fn parts(prefix: &str, statuses: &str) -> Reply {
    let messages: Vec<Value> = (statuses.split(' ').enumerate())
        .map(|(index, status)| match status {
            "0" => json!({"status": status, "message-id": format!("{prefix}{index}")}),
            _ => json!({"status": status, "error-text": format!("Error {status}")}),
        })
        .collect();
    Reply::json(200, json!({"message-count": messages.len().to_string(), "messages": messages}))
}

fn receipt(id: &str, code: &str) -> String {
    format!("messageId={id}&status={}", code.replace(' ', "&err-code="))
}

fn record(id: &str, code: &str) -> Reply {
    let (status, code) = code.split_once(' ').map_or((code, None), |(status, code)| (status, Some(code)));
    Reply::json(200, json!({"records": [{"message_id": id, "status": status, "error_code": code}]}))
}

/// Vonage answers every submit with these statuses, and a poll finds this.
async fn answering(settings: &str, statuses: &str, polled: &str) -> Texting {
    let sms = Texting::start(&VONAGE, "retry.first = \"10ms\"", settings).await;
    sms.answer(parts("A", statuses), record("A0", polled));
    sms
}

async fn report(sms: &Texting, submit: usize, part: &str, code: &str) {
    sms.call_back(&sms.sent(submit, "callback"), receipt(part, code)).await;
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    VONAGE.check().await;
}

#[tokio::test]
async fn someone_who_opted_out_or_may_have_is_texted_by_no_other_vendor() {
    let sms = Texting::start(&VONAGE, "", POLL_AT_ONCE).await;
    for codes in [["7", "failed 9"], ["0 7", "rejected 4"], ["77", "failed 77"]] {
        sms.assert_opt_out("callback", parts("A", "0"), codes).await;
    }
}

#[tokio::test]
async fn a_long_text_succeeds_only_when_every_part_has() {
    let sms = answering("", "0 0 0", "submitted").await;
    for (index, (last, vendor)) in [("delivered 0", "vonage"), ("failed 99", "next")].into_iter().enumerate() {
        let id = sms.run("waiting").await;
        for part in ["A2", "A0", "A0"] {
            report(&sms, index, part, "delivered 0").await;
        }
        assert_eq!(sms.app.process(&id).await["state"], "waiting");
        report(&sms, index, "A1", last).await;
        sms.assert_ends_at(&id, vendor).await;
    }
}

#[tokio::test]
async fn polls_find_the_one_part_that_failed() {
    // Where an earlier part has no receipt, the failure must be found all the same.
    for first in ["delivered 0", "accepted 0"] {
        let sms = Texting::start(&VONAGE, "", POLL_AT_ONCE).await;
        sms.vendor.answer(move |request| {
            std::future::ready(match request.query.split('&').find_map(|pair| pair.strip_prefix("id=")) {
                None => parts("A", "0 0 0"),
                Some("A2") => record("A2", "failed 99"),
                Some(id) => record(id, first),
            })
        });
        sms.assert_ends_at(&sms.submit().await, "next").await;
    }
}

#[tokio::test]
async fn receipts_for_a_text_that_was_only_partly_taken_bring_no_success() {
    let sms = answering("", "0 9", "submitted").await;
    sms.next.always(Reply::status(401));
    let id = sms.run("review").await;
    for code in ["accepted 0", "delivered 0"] {
        report(&sms, 0, "A0", code).await;
        assert_eq!(sms.app.process(&id).await["state"], "review");
    }
}

#[tokio::test]
async fn a_text_that_was_partly_throttled_is_sent_again_whole() {
    let sms = answering("", "0 1", "submitted").await;
    sms.vendor
        .answer(|request| std::future::ready(if request.index == 0 { parts("A", "0 1") } else { parts("B", "0 0") }));
    let id = sms.run("waiting").await;
    report(&sms, 0, "A0", "failed 99").await;
    report(&sms, 1, "B0", "delivered 0").await;
    assert_eq!(sms.app.process(&id).await["state"], "waiting");
    report(&sms, 1, "B1", "delivered 0").await;
    sms.assert_ends_at(&id, "vonage").await;
}

#[tokio::test]
async fn messages_with_no_final_receipt_succeed_as_sent_and_stop_no_vendor() {
    for polled in ["submitted", "accepted 0", "unknown 0"] {
        answering("answer_within = \"50ms\"", "0", polled).await.assert_each_ends("succeeded", json!("sent")).await;
    }
}

#[tokio::test]
async fn a_message_that_vonage_has_no_word_of_goes_to_the_next_vendor() {
    assert_leaves_time_to_fail_over(&VONAGE);
    let sms = Texting::start(&VONAGE, "", "answer_within = \"50ms\"").await;
    sms.answer(parts("A", "0"), Reply::json(200, json!({"records": [], "ids_not_found": "A0"})));
    sms.assert_ends_at(&sms.submit().await, "next").await;
}

#[tokio::test]
async fn a_passing_fault_is_tried_again() {
    let sms = answering("", "0", "submitted").await;
    let id = sms.run("waiting").await;
    sms.vendor.always(parts("B", "0"));
    report(&sms, 0, "A0", "failed 8").await;
    sms.await_submits(2).await;
    report(&sms, 1, "B0", "delivered 0").await;
    sms.assert_ends_at(&id, "vonage").await;
}

#[tokio::test]
async fn bad_numbers_fail_and_stop_no_vendor() {
    answering("", "33", "submitted").await.assert_each_ends("failed", Value::Null).await;
    answering(POLL_AT_ONCE, "0", "failed 3").await.assert_each_ends("failed", Value::Null).await;
}

#[tokio::test]
async fn numbers_are_sent_in_e164_without_the_plus_or_refused() {
    let numbers = [
        ("+82 010-5550-1234", Some("821055501234")),
        ("+15551234567", Some("15551234567")),
        // Vonage would take this American number for a Swiss one.
        ("4155550123", None),
    ];
    answering("", "0", "submitted").await.assert_numbers("to", &numbers).await;
    let at_home = answering("vars.region = \"US\"", "0", "submitted").await;
    at_home.assert_numbers("to", &[("(415) 555-0123", Some("14155550123"))]).await;
}
