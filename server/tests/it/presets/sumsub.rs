use std::future::ready;
use std::sync::Mutex;

use hmac::{Hmac, KeyInit, Mac};
use seawall_api::Outcome::*;
use serde_json::{Value, json};

use super::documents::{BACK, FRONT, SELFIE};
use super::served::{POLLS_AT_ONCE, SAFE, Served, UNSAFE};
use super::{Bench, Codes};
use crate::harness::{Received, Reply};

pub(super) const SUMSUB: Codes = Codes {
    preset: "sumsub",
    settings: r#"vars.level = "id only"
        secrets = { token = "sumsub-app-token", key = "sumsub-secret-key", hook = "sumsub-webhook-secret" }"#,
    input: r#"{"document_type": "driving_licence", "country": "GBR"}"#,
    table: include_str!("sumsub.csv"),
    unlisted: &["escalated GREEN,a new status,,pending,pending", "400 9999,a new refusal,failover,,pending"],
    reply: |code| error(code).unwrap_or_else(|| Reply::json(200, json!({"ok": 1}))),
    callback: |code| {
        let mut event = review(code);
        event["applicantId"] = json!("ref-1");
        event["type"] = json!(if code.starts_with("completed") { "applicantReviewed" } else { "applicantPending" });
        event.to_string()
    },
    poll,
};

/// The reply, if the code is an HTTP status and any error code.
fn error(code: &str) -> Option<Reply> {
    let mut numbers = code.split(' ').map(str::parse::<u16>);
    let status = numbers.next()?.ok()?;
    let mut body = json!({"code": status, "description": "Refused"});
    if let Some(number) = numbers.next() {
        body["errorCode"] = json!(number.unwrap());
    }
    Some(Reply::json(status, body))
}

fn review(code: &str) -> Value {
    match code.split_once(' ') {
        Some((status, answer)) => {
            json!({"reviewStatus": status, "attemptCnt": 1, "reviewResult": {"reviewAnswer": answer}})
        }
        None => json!({"reviewStatus": code, "attemptCnt": 0}),
    }
}

fn poll(code: &str) -> Reply {
    error(code).unwrap_or_else(|| Reply::json(200, review(code)))
}

/// Gives these replies in turn, and repeats the last.
fn script(sumsub: &Served, replies: Vec<Reply>) {
    let replies = Mutex::new(replies);
    sumsub.mock.answer(move |_| {
        let mut replies = replies.lock().unwrap();
        ready(if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() })
    });
}

fn applicant(id: &str) -> Reply {
    Reply::json(201, json!({"id": id}))
}

fn ok() -> Reply {
    Reply::status(200)
}

fn assert_signed(request: &Received) {
    let query = if request.query.is_empty() { String::new() } else { format!("?{}", request.query) };
    let head = format!("{}{}{}{query}", request.header("x-app-access-ts"), request.method, request.path);
    let mac = Hmac::<sha2::Sha256>::new_from_slice(b"sumsub-secret-key").unwrap();
    let signature = hex::encode(mac.chain_update(&head).chain_update(&request.body).finalize().into_bytes());
    assert_eq!(request.header("x-app-access-sig"), signature, "{head}");
    assert_eq!(request.header("x-app-token"), "sumsub-app-token");
}

/// What follows `/resources/applicants` in each request so far, all of which must be signed.
fn signed_paths(sumsub: &Served) -> Vec<String> {
    let requests = sumsub.mock.requests();
    requests.iter().for_each(assert_signed);
    requests.iter().map(|request| request.path.replace("/resources/applicants", "")).collect()
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    SUMSUB.check().await;
}

#[tokio::test]
async fn every_code_of_an_upload_has_its_outcome() {
    let bench = Bench::new(&SUMSUB);
    for (code, meaning, outcome) in [
        ("409 1000", "an earlier attempt uploaded it", Succeeded),
        ("409 1006", "the check has begun", Succeeded),
        ("400 1002", "too large", Rejected),
        ("400 1003", "empty", Rejected),
        ("400 1004", "corrupt", Rejected),
        ("400 1005", "of a wrong format", Rejected),
        ("409 1008", "the applicant is deleted", Rejected),
        ("409 1009", "the applicant is declined for good", Rejected),
        ("400 1011", "encrypted", Rejected),
        ("400 1001", "over the account's number of documents", Failover),
        ("409 1007", "outside the account's sizes", Failover),
        ("409 1010", "the level takes no such document", Failover),
        ("401 4003", "the signature is wrong", Failover),
        ("400 9999", "a new refusal", Failover),
        ("429", "too many requests", Throttled),
        ("500", "Sumsub's own fault", Retry),
    ] {
        for side in ["front", "back", "selfie"] {
            assert_eq!(bench.judged(side, error(code).unwrap()).outcome, outcome, "{code} ({meaning}), {side}");
        }
    }
}

#[tokio::test]
async fn a_level_that_wants_more_than_the_document_fails_no_check() {
    let wants_more = json!({"code": 409, "description": "Not all required documents or data are submitted."});
    assert_eq!(Bench::new(&SUMSUB).reply(Reply::json(409, wants_more)).await.outcome, Failover);
}

#[tokio::test]
async fn every_request_is_signed_over_its_bytes() {
    let sumsub = Served::start(&SUMSUB, SAFE, POLLS_AT_ONCE).await.with_files(&[FRONT, BACK, SELFIE]);
    script(&sumsub, vec![applicant("a1"), ok(), ok(), ok(), ok(), poll("completed GREEN")]);
    assert_eq!(sumsub.run("succeeded").await["result"], json!({"id": "a1", "passed": true}));
    let upload = "/a1/info/idDoc";
    assert_eq!(signed_paths(&sumsub), ["", upload, upload, upload, "/a1/status/pending", "/a1/status"]);

    let requests = sumsub.mock.requests();
    let side = |side| json!({"idDocType": "DRIVERS", "idDocSubType": side, "country": "GBR"});
    let selfie = json!({"idDocType": "SELFIE", "country": "GBR"});
    let uploads = [(FRONT, side("FRONT_SIDE")), (BACK, side("BACK_SIDE")), (SELFIE, selfie)];
    for ((file, metadata), upload) in uploads.into_iter().zip(&requests[1..]) {
        let fields = file.assert_sent_as("content", upload).await;
        assert_eq!(serde_json::from_str::<Value>(fields["metadata"].as_str().unwrap()).unwrap(), metadata);
    }
    assert!(requests[4].body.is_empty());
}

#[tokio::test]
async fn a_repeat_finds_its_applicant_and_passes_over_what_is_uploaded() {
    let sumsub = Served::start(&SUMSUB, UNSAFE, POLLS_AT_ONCE).await.with_files(&[FRONT, BACK]);
    let first = [applicant("a1"), ok(), Reply::disconnect()];
    let found = Reply::json(200, json!({"id": "a1"}));
    let second = [poll("409"), found, poll("409 1000"), ok(), ok(), poll("completed RED")];
    script(&sumsub, first.into_iter().chain(second).collect());
    assert_eq!(sumsub.run("succeeded").await["result"], json!({"id": "a1", "passed": false}));

    let requests = sumsub.mock.requests();
    assert_eq!(requests[0].body, requests[3].body);
    let lookup = format!("/-;externalUserId={}/one", requests[0].json()["externalUserId"].as_str().unwrap());
    let expected = [lookup.as_str(), "/a1/info/idDoc", "/a1/info/idDoc", "/a1/status/pending", "/a1/status"];
    assert_eq!(signed_paths(&sumsub)[4..], expected);
}

#[tokio::test]
async fn a_poll_settles_a_lost_submit_whether_or_not_it_arrived() {
    let lost = || vec![applicant("a1"), ok(), ok(), Reply::disconnect()];
    let never_arrived = vec![poll("init"), applicant("a2"), ok(), ok(), ok()];
    for (sequel, checked, submits) in [(vec![poll("queued")], "a1", 1), (never_arrived, "a2", 2)] {
        let sumsub = Served::start(&SUMSUB, UNSAFE, POLLS_AT_ONCE).await.with_files(&[FRONT, BACK]);
        script(&sumsub, [lost(), sequel, vec![poll("completed GREEN")]].concat());
        assert_eq!(sumsub.run("succeeded").await["result"]["id"], checked);
        assert_eq!(signed_paths(&sumsub).iter().filter(|path| path.ends_with("/pending")).count(), submits);
    }
}

#[tokio::test]
async fn the_ping_is_a_signed_get() {
    let sumsub = Served::start(&SUMSUB, SAFE, "ping.every = \"100ms\"").await;
    let ping = sumsub.mock.await_requests(1).await.remove(0);
    assert_eq!((ping.method.as_str(), ping.path.as_str()), ("GET", "/resources/status/api"));
    assert_signed(&ping);
    let bench = Bench::new(&SUMSUB);
    assert_eq!(bench.judged("ping", Reply::bytes(200, "")).outcome, Succeeded);
    assert_ne!(bench.judged("ping", poll("401 4003")).outcome, Succeeded);
}
