use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use seawall_api::Outcome::*;
use serde_json::{Value, json};

use super::served::{SAFE, Served};
use super::texting::{POLL_AT_ONCE, Texting, assert_leaves_time_to_fail_over};
use super::{Bench, Codes};
use crate::harness::{Received, Reply};

pub static SENS: Codes = Codes {
    preset: "sens",
    settings: r#"vars = { access_key = "access-key", service_id = "ncp:sms:kr:1:shop", sender = "025550100" }
        secrets = { secret = "sens-secret-key" }"#,
    input: r#"{"to": "+82 010-5550-1234", "text": "주문이 준비되었습니다"}"#,
    table: include_str!("sens.csv"),
    unlisted: &["3999,a new result,,,rejected", "X001,a result of a new form,,,rejected", "HELD,a new state,,,pending"],
    reply,
    callback: |_| unreachable!("SENS sends no callbacks"),
    poll,
};

fn reply(code: &str) -> Reply {
    let (status, body) = match code.split_once(' ') {
        Some((status, code)) => (status, json!({"error": {"errorCode": code, "message": "Refused"}})),
        None if code == "202" => (code, json!({"requestId": "request-1", "statusCode": code, "statusName": "success"})),
        None => (code, json!({"status": code.parse::<u16>().unwrap(), "message": "Refused"})),
    };
    Reply::json(status.parse().unwrap(), body)
}

fn listed(messages: &[Value]) -> Reply {
    Reply::json(200, json!({"statusCode": "202", "statusName": "success", "messages": messages}))
}

fn poll(code: &str) -> Reply {
    if code.len() == 3 || code.contains(' ') {
        return reply(code);
    }
    let mut message = json!({"messageId": "message-1", "countryCode": "82", "status": code});
    if code.contains(|c: char| c.is_ascii_digit()) {
        message["status"] = json!("COMPLETED");
        message["statusCode"] = json!(code);
        message["statusName"] = json!(if code == "0" { "success" } else { "fail" });
    }
    listed(&[message])
}

fn assert_signed(request: &Received) {
    let Received { method, path, query, .. } = request;
    let (mark, time) = (if query.is_empty() { "" } else { "?" }, request.header("x-ncp-apigw-timestamp"));
    let mac = Hmac::<sha2::Sha256>::new_from_slice(b"sens-secret-key").unwrap();
    let digest = mac.chain_update(format!("{method} {path}{mark}{query}\n{time}\naccess-key")).finalize().into_bytes();
    assert_eq!(request.header("x-ncp-apigw-signature-v2"), BASE64_STANDARD.encode(digest));
    assert_eq!((request.header("x-ncp-iam-access-key"), time.len()), ("access-key", 13));
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    SENS.check().await;
    assert_leaves_time_to_fail_over(&SENS);
}

#[tokio::test]
async fn success_abroad_is_only_sent_and_the_lists_own_success_says_nothing() {
    let bench = Bench::new(&SENS);
    let abroad = json!({"messageId": "message-1", "countryCode": "1", "status": "COMPLETED", "statusCode": "0"});
    let answer = bench.poll(listed(&[abroad])).await;
    assert_eq!((answer.outcome, answer.label.as_deref()), (Succeeded, Some("sent")));
    assert_eq!(bench.poll(listed(&[])).await.outcome, Pending);
    assert_eq!(bench.poll(listed(&[json!({"status": "COMPLETED", "statusName": "fail"})])).await.outcome, Rejected);
}

#[tokio::test]
async fn a_message_is_sent_and_polled_with_signed_requests() {
    let sens = Served::start(&SENS, SAFE, POLL_AT_ONCE).await;
    sens.answer(&[reply("202")], &[poll("PROCESSING"), poll("0")]);
    assert_eq!(sens.run("succeeded").await["result"], json!({"id": "message-1"}));
    let requests = sens.mock.requests();
    requests.iter().for_each(assert_signed);
    let queries: Vec<&str> = requests.iter().map(|request| request.query.as_str()).collect();
    assert_eq!(queries, ["", "requestId=request-1", "requestId=request-1"]);
    let message = json!({
        "type": "SMS", "countryCode": "82", "from": "025550100", "content": "주문이 준비되었습니다",
        "messages": [{"to": "01055501234"}],
    });
    assert_eq!(requests[0].json(), message);
}

#[tokio::test]
async fn over_90_bytes_of_euc_kr_is_an_lms_and_what_no_lms_holds_is_refused() {
    let sms = Texting::start(&SENS, "", "").await;
    sms.answer(reply("202"), poll("READY"));
    let submission = |text: &str| json!({"flow": "sms", "input": {"to": "01055501234", "text": text}});
    let texts =
        [("가".repeat(45), "SMS"), ("가".repeat(45) + "!", "LMS"), ("a".repeat(90), "SMS"), ("가".repeat(1000), "LMS")];
    for (index, (text, kind)) in texts.into_iter().enumerate() {
        sms.app.app.post("/processes", submission(&text)).await.expect(202);
        sms.await_submits(index + 1).await;
        assert_eq!(sms.submits()[index].json()["type"], kind);
    }
    for text in ["Ready 🎉".to_owned(), "가".repeat(1000) + "!"] {
        sms.app.app.post("/processes", submission(&text)).await.assert_problem(422, "input.text");
    }
}

#[tokio::test]
async fn a_blocked_number_reaches_no_other_vendor_and_an_unregistered_sender_does() {
    let sms = Texting::start(&SENS, "", POLL_AT_ONCE).await;
    for code in ["E917", "3999"] {
        sms.answer(reply("202"), poll(code));
        sms.run("failed").await;
    }
    assert_eq!((sms.submits().len(), sms.next.count()), (2, 0));
    sms.answer(reply("202"), poll("3023"));
    sms.assert_ends_at(&sms.submit().await, "next").await;
}

#[tokio::test]
async fn the_ping_lists_the_last_minutes_messages() {
    let sens = Served::start(&SENS, SAFE, "ping.every = \"100ms\"").await;
    let ping = sens.mock.await_requests(1).await.remove(0);
    assert_signed(&ping);
    let query: Value = serde_urlencoded::from_str(&ping.query).unwrap();
    let time = |name: &str| query[name].as_str().unwrap().parse::<jiff::civil::DateTime>().unwrap();
    let span = time("requestEndTime").duration_since(time("requestStartTime"));
    assert_eq!((ping.method.as_str(), span.as_secs()), ("GET", 60));

    let bench = Bench::new(&SENS);
    assert_eq!(bench.judged("ping", listed(&[])).outcome, Succeeded);
    assert_ne!(bench.judged("ping", reply("401 200")).outcome, Succeeded);
}
