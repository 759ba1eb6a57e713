use serde_json::{Value, json};

use super::Codes;
use super::texting::{POLL_AT_ONCE, Texting, assert_leaves_time_to_fail_over};
use crate::harness::Reply;

pub(super) static TWILIO: Codes = Codes {
    preset: "twilio",
    settings: "vars.sid = \"AC1\"\nvars.sender = \"+15005550006\"\nsecrets.token = \"twilio-auth-token\"",
    input: r#"{"to": "+821012345678", "text": "Ready"}"#,
    table: include_str!("twilio.csv"),
    unlisted: &[
        "30999,a new code,rejected,rejected,rejected",
        "403 30999,a new code with another status,rejected,,pending",
        "502 30999,a new code from a gateway,unknown,,pending",
        "held,a new status,pending,pending,pending",
    ],
    reply: |code| match parse(code) {
        (status, Some(code)) => error(status.map_or(400, |status| status.parse().unwrap()), code),
        (status, None) => Reply::json(201, json!({"sid": "SM1", "status": status})),
    },
    callback: |code| {
        let (status, code) = parse(code);
        let error = code.map(|code| format!("&ErrorCode={code}")).unwrap_or_default();
        format!("MessageSid=SM1&MessageStatus={}{error}", status.unwrap_or("failed"))
    },
    poll: |code| match parse(code) {
        (Some(status), Some(code)) if status.starts_with(['4', '5']) => error(status.parse().unwrap(), code),
        (status, code) => {
            Reply::json(200, json!({"sid": "SM1", "status": status.unwrap_or("failed"), "error_code": code}))
        }
    },
};

/// A row's status, of HTTP or of the message, and its error code.
fn parse(row: &str) -> (Option<&str>, Option<u32>) {
    match (row.split_once(' '), row.parse()) {
        (Some((status, code)), _) => (Some(status), code.parse().ok()),
        (None, Ok(code)) => (None, Some(code)),
        (None, Err(_)) => (Some(row), None),
    }
}

fn error(status: u16, code: u32) -> Reply {
    Reply::json(status, json!({"code": code, "message": "About +821012345678", "status": status}))
}

/// Twilio takes every message, and a poll finds it in this state.
async fn accepting(flow: &str, settings: &str, polled: &str) -> Texting {
    let sms = Texting::start(&TWILIO, flow, settings).await;
    sms.answer((TWILIO.reply)("queued"), (TWILIO.poll)(polled));
    sms
}

async fn report(sms: &Texting, submit: usize, code: &str) {
    sms.call_back(&sms.sent(submit, "StatusCallback"), (TWILIO.callback)(code)).await;
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    TWILIO.check().await;
}

#[tokio::test]
async fn someone_who_opted_out_or_may_have_is_texted_by_no_other_vendor() {
    let sms = Texting::start(&TWILIO, "", POLL_AT_ONCE).await;
    for code in ["21610", "30004", "30999"] {
        sms.assert_opt_out("StatusCallback", (TWILIO.reply)("queued"), [code, code]).await;
    }
}

#[tokio::test]
async fn messages_that_stay_sent_succeed_as_sent_and_stop_no_vendor() {
    accepting("", "answer_within = \"50ms\"", "sent").await.assert_each_ends("succeeded", json!("sent")).await;
}

#[tokio::test]
async fn a_message_that_is_still_sent_at_the_deadline_succeeds() {
    let sms = accepting("deadline = \"3s\"", "", "sent").await;
    let id = sms.run("succeeded").await;
    assert_eq!(sms.app.process(&id).await["label"], "sent");
    assert_eq!((sms.submits().len(), sms.next.count()), (1, 0));
}

#[tokio::test]
async fn a_receipt_that_follows_sent_decides() {
    let sms = accepting("", "", "sent").await;
    for (index, (code, vendor)) in [("delivered", "twilio"), ("undelivered 30003", "next")].into_iter().enumerate() {
        let id = sms.run("waiting").await;
        report(&sms, index, "sent").await;
        assert_eq!(sms.app.process(&id).await["state"], "waiting");
        report(&sms, index, code).await;
        sms.assert_ends_at(&id, vendor).await;
        assert_eq!(sms.app.process(&id).await["label"], Value::Null);
    }
}

#[tokio::test]
async fn a_message_that_never_leaves_the_queue_goes_to_the_next_vendor() {
    assert_leaves_time_to_fail_over(&TWILIO);
    let sms = accepting("", "answer_within = \"50ms\"", "queued").await;
    sms.assert_ends_at(&sms.submit().await, "next").await;
}

#[tokio::test]
async fn a_fault_of_the_sender_or_account_goes_to_the_next_vendor() {
    let sms = Texting::start(&TWILIO, "", "").await;
    for code in ["21661", "429 63038"] {
        sms.vendor.always((TWILIO.reply)(code));
        sms.assert_ends_at(&sms.submit().await, "next").await;
    }
    assert_eq!(sms.submits().len(), 2);
}

#[tokio::test]
async fn a_passing_fault_is_tried_again() {
    let sms = accepting("retry.first = \"10ms\"", "", "queued").await;
    let id = sms.run("waiting").await;
    report(&sms, 0, "30017").await;
    sms.await_submits(2).await;
    report(&sms, 1, "delivered").await;
    sms.assert_ends_at(&id, "twilio").await;
}

#[tokio::test]
async fn bad_numbers_fail_and_stop_no_vendor() {
    let sms = accepting("", POLL_AT_ONCE, "undelivered 30006").await;
    sms.assert_each_ends("failed", Value::Null).await;
    sms.vendor.forget_requests();
    sms.vendor.always((TWILIO.reply)("21211"));
    sms.assert_each_ends("failed", Value::Null).await;
}

#[tokio::test]
async fn numbers_are_sent_in_e164_or_refused() {
    let numbers = [
        ("+82 010-5550-1234", Some("+821055501234")),
        ("+15005550006", Some("+15005550006")),
        ("+15551234567", Some("+15551234567")),
        ("010-5550-1234", None),
        ("+82 10", None),
    ];
    accepting("", "", "queued").await.assert_numbers("To", &numbers).await;
    let at_home = accepting("", "vars.region = \"KR\"", "queued").await;
    at_home.assert_numbers("To", &[("010-5550-1234", Some("+821055501234"))]).await;
}

#[tokio::test]
async fn an_address_on_a_channel_is_sent_as_it_came() {
    static WHATSAPP: Codes = Codes {
        settings: "vars.sid = \"AC1\"\nvars.sender = \"whatsapp:+15005550006\"\nsecrets.token = \"twilio-auth-token\"",
        ..TWILIO
    };
    let sms = Texting::start(&WHATSAPP, "", "").await;
    sms.vendor.always((TWILIO.reply)("queued"));
    sms.assert_numbers("To", &[("whatsapp:+821012345678", Some("whatsapp:+821012345678"))]).await;
}
