use std::collections::BTreeSet;

use base64::prelude::*;
use seawall_api::Outcome::*;
use serde_json::{Value, json};

use super::served::{POLLS_AT_ONCE, Served, UNSAFE};
use super::{Bench, Codes};
use crate::harness::Reply;

pub const TOSS: Codes = Codes {
    preset: "toss",
    settings: r#"secrets = { key = "test_sk_seawall", hook = "toss-webhook-secret-of-some-length" }"#,
    input: r#"{"payment_key": "payment-1", "order_id": "order-1", "amount": 15000}"#,
    table: include_str!("toss.csv"),
    unlisted: &[
        "ON_HOLD,a new status,pending,poll,pending",
        "400 NEW_ERROR,a new error,pending,,rejected",
        "403 NEW_ERROR,a new refusal,pending,,rejected",
        "401 NEW_ERROR,a new fault of the key,failover,,",
        "429 NEW_ERROR,a new limit,throttled,,",
        "500 REJECT_CARD_PAYMENT,a decline under a status that puts it in doubt,unknown,,",
    ],
    reply,
    callback: |code| event(code).to_string(),
    poll,
};

const POLLS_ONLY_IF_PROMPTED: &str = "poll.after = \"1h\"\npoll.every = \"1h\"\n";

fn payment(code: &str) -> Value {
    let failure = code.split_once(' ').map(|(_, code)| json!({"code": code, "message": "오류"}));
    let status = if failure.is_some() { "ABORTED" } else { code };
    let approved_at = (code == "DONE" || code.ends_with("CANCELED")).then_some("2026-01-02T14:46:58+09:00");
    json!({
        "paymentKey": "payment-1", "orderId": "order-1", "totalAmount": 15000, "currency": "KRW", "status": status,
        "approvedAt": approved_at.filter(|_| failure.is_none()), "failure": failure,
    })
}

fn reply(code: &str) -> Reply {
    let Some((status, _)) = code.split_once(' ') else { return poll(code) };
    Reply::json(status.parse().unwrap(), payment(code)["failure"].clone())
}

fn poll(code: &str) -> Reply {
    Reply::json(200, payment(code))
}

fn event(code: &str) -> Value {
    json!({"eventType": "PAYMENT_STATUS_CHANGED", "data": payment(code)})
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    TOSS.check().await;
}

#[tokio::test]
async fn a_poll_succeeds_only_for_this_order_and_fails_only_what_was_never_paid() {
    let bench = Bench::new(&TOSS);
    for (code, field, value, outcome) in [
        ("DONE", "orderId", json!("order-2"), Unknown),
        ("DONE", "totalAmount", json!(100), Unknown),
        ("ABORTED", "approvedAt", json!("2026-01-02T14:46:58+09:00"), Unknown),
        ("CANCELED", "approvedAt", Value::Null, Rejected),
    ] {
        let mut found = payment(code);
        found[field] = value;
        assert_eq!(bench.poll(Reply::json(200, found)).await.outcome, outcome, "{code} with another {field}");
    }
    assert!(bench.poll(reply("404 NOT_FOUND_PAYMENT")).await.inconclusive);
}

#[tokio::test]
async fn a_lost_reply_is_sent_again_under_one_key_and_then_settled_by_a_poll() {
    let toss = Served::start(&TOSS, UNSAFE, POLLS_AT_ONCE).await;
    toss.answer(&[Reply::disconnect()], &[reply("404 NOT_FOUND_PAYMENT"), poll("IN_PROGRESS"), poll("DONE")]);
    assert_eq!(toss.run("succeeded").await["result"], json!({"id": "payment-1", "amount": 15000, "currency": "KRW"}));

    let submits = toss.submits();
    let keys: BTreeSet<&str> = submits.iter().map(|submit| submit.header("idempotency-key")).collect();
    assert!(submits.len() == 3 && keys.len() == 1 && !keys.contains(""), "{keys:?}");
    assert_eq!(submits[0].json(), json!({"paymentKey": "payment-1", "orderId": "order-1", "amount": 15000}));
    assert_eq!(submits[0].header("authorization"), format!("Basic {}", BASE64_STANDARD.encode("test_sk_seawall:")));
    assert_eq!(toss.mock.requests().pop().unwrap().path, "/v1/payments/payment-1");
}

#[tokio::test]
async fn a_refused_resend_does_not_fail_a_payment_that_was_made() {
    let toss = Served::start(&TOSS, UNSAFE, POLLS_AT_ONCE).await;
    toss.answer(&[Reply::disconnect(), reply("404 NOT_FOUND_PAYMENT_SESSION")], &[poll("DONE")]);
    toss.run("succeeded").await;
    assert_eq!(toss.submits().len(), 2);
}

#[tokio::test]
async fn declines_and_a_card_companys_faults_do_not_stop_toss() {
    let toss = Served::start(&TOSS, UNSAFE, POLLS_AT_ONCE).await;
    for code in ["403 REJECT_CARD_PAYMENT", "400 PROVIDER_ERROR"] {
        toss.answer(&[reply(code)], &[poll(code)]);
        for _ in 0..12 {
            assert_eq!(toss.run("failed").await["reason"], &code[4..]);
        }
        assert_eq!(toss.submits().len(), 12);
    }
    assert_eq!(toss.app.viewer.get("/overview").await.expect(200).body["vendors"][0]["breaker"], "closed");
}

#[tokio::test]
async fn a_webhook_of_either_shape_only_prompts_the_poll_that_decides() {
    let deposit = json!({"orderId": "order-1", "status": "DONE", "transactionKey": "transaction-1"});
    for (webhook, polled, state) in [(event("ABORTED"), "DONE", "succeeded"), (deposit, "EXPIRED", "failed")] {
        let toss = Served::start(&TOSS, UNSAFE, POLLS_ONLY_IF_PROMPTED).await;
        toss.answer(&[reply("WAITING_FOR_DEPOSIT")], &[poll(polled)]);
        let process = toss.run("waiting").await;
        let address = |secret: &str| format!("{}/cb/vendor/toss/{secret}", toss.app.url());
        toss.app.anonymous().post(&address("a-guess"), webhook.clone()).await.expect(404);
        toss.app.anonymous().post(&address("toss-webhook-secret-of-some-length"), webhook).await.expect(200);
        toss.app.await_state(process["id"].as_str().unwrap(), state).await;
    }
}

#[tokio::test]
async fn the_ping_passes_when_toss_finds_no_such_payment() {
    let toss = Served::start(&TOSS, UNSAFE, "ping.every = \"100ms\"").await;
    let ping = toss.mock.await_requests(1).await.remove(0);
    assert_eq!((ping.method.as_str(), ping.path.as_str()), ("GET", "/v1/payments/seawall-ping"));
    assert!(ping.header("authorization").starts_with("Basic "));

    let bench = Bench::new(&TOSS);
    assert_eq!(bench.judged("ping", reply("404 NOT_FOUND_PAYMENT")).outcome, Succeeded);
    for refusal in [reply("401 UNAUTHORIZED_KEY"), reply("404 NOT_FOUND_MERCHANT"), Reply::status(404)] {
        assert_ne!(bench.judged("ping", refusal).outcome, Succeeded);
    }
}
