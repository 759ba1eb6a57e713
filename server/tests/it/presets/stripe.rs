use std::collections::BTreeSet;

use hmac::{Hmac, KeyInit, Mac};
use reqwest::Method;
use seawall_api::Outcome::*;
use serde_json::{Value, json};

use super::served::{POLLS_AT_ONCE, Served, UNSAFE};
use super::{Bench, Codes};
use crate::harness::{Answer, Reply};

pub(super) const STRIPE: Codes = Codes {
    preset: "stripe",
    settings: r#"secrets = { key = "sk_test_seawall", hook = "whsec_stripeSigningSecret" }"#,
    input: r#"{"amount": 1200, "currency": "usd", "payment_method": "pm_1"}"#,
    table: include_str!("stripe.csv"),
    unlisted: &[
        "under_review,a new status,pending,pending,pending",
        "400 invalid_request_error new_code,a new error,failover,poll,failover",
        "402 new_error,a new type,failover,poll,failover",
        "402 card_error card_declined new_code,a new decline,rejected,poll,rejected",
        "500 api_error new_code,a new fault of Stripe's,unknown,poll,unknown",
    ],
    reply,
    callback: event,
    poll,
};

/// The HTTP status and the error, if the code is one.
fn error(code: &str) -> Option<(u16, Value)> {
    let (status, words) = code.split_once(' ')?;
    Some((status.parse().unwrap(), ["type", "code", "decline_code"].into_iter().zip(words.split(' ')).collect()))
}

fn intent(code: &str) -> Value {
    let error = error(code).map(|(_, error)| error);
    let status = if error.is_some() { "requires_payment_method" } else { code };
    json!({"id": "pi_1", "object": "payment_intent", "amount": 1200, "currency": "usd", "status": status, "last_payment_error": error})
}

fn reply(code: &str) -> Reply {
    let Some((status, mut error)) = error(code) else { return poll(code) };
    if status == 402 {
        error["payment_intent"] = intent(code);
    }
    Reply::json(status, json!({"error": error}))
}

fn poll(code: &str) -> Reply {
    Reply::json(200, intent(code))
}

fn event(code: &str) -> String {
    let name = match code {
        "requires_payment_method" | "requires_confirmation" => "created",
        "requires_capture" => "amount_capturable_updated",
        _ if error(code).is_some() => "payment_failed",
        _ => code,
    };
    json!({"type": format!("payment_intent.{name}"), "data": {"object": intent(code)}}).to_string()
}

async fn send_event(stripe: &Served, code: &str) {
    let (body, time) = (event(code), jiff::Timestamp::now().as_second());
    let mac = Hmac::<sha2::Sha256>::new_from_slice(b"whsec_stripeSigningSecret").unwrap();
    let signature = hex::encode(mac.chain_update(format!("{time}.{body}")).finalize().into_bytes());
    let request = stripe.app.anonymous().request(Method::POST, &format!("{}/cb/vendor/stripe", stripe.app.url()));
    Answer::to(request.header("stripe-signature", format!("t={time},v1={signature}")).body(body)).await.expect(200);
}

fn keys(stripe: &Served) -> BTreeSet<String> {
    stripe.submits().iter().map(|submit| submit.header("idempotency-key").to_owned()).collect()
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    STRIPE.check().await;
}

#[tokio::test]
async fn what_comes_beside_the_code_counts_too() {
    let bench = Bench::new(&STRIPE);
    let refusal = |status, error: Value| Reply::json(status, json!({"error": error}));
    let worded = |status, message| refusal(status, json!({"type": "invalid_request_error", "message": message}));
    let passing = || refusal(402, json!({"type": "card_error", "code": "processing_error"}));
    let advised = json!({"code": "processing_error", "advice_code": "do_not_try_again"});
    for (index, (reply, outcome)) in [
        (worded(400, "Your account cannot currently make live charges."), Failover),
        (worded(400, "Invalid Stripe API version: 2099-01-01"), Failover),
        (worded(404, "Unrecognized request URL (POST: /v1/v1/payment_intents)."), Failover),
        (worded(400, "Invalid currency: usx."), Rejected),
        (refusal(400, json!({"code": "new_code", "param": "currency"})), Rejected),
        (refusal(402, advised.clone()), Rejected),
        (refusal(400, json!({"code": "resource_missing", "payment_intent": intent("succeeded")})), Pending),
        (worded(400, "Try again.").header("stripe-should-retry", "true"), Unknown),
        (passing(), Retry),
        (passing().header("idempotent-replayed", "true"), Failover),
        (Reply::bytes(400, "<html>Bad request</html>"), Failover),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(bench.reply(reply).await.outcome, outcome, "case {index}");
    }
    let failed = json!({"status": "requires_payment_method", "last_payment_error": advised});
    assert_eq!(bench.poll(Reply::json(200, failed)).await.outcome, Rejected);
    assert!(bench.poll(reply("404 invalid_request_error resource_missing")).await.inconclusive);
}

#[tokio::test]
async fn a_rate_limit_in_a_400_is_waited_out_under_one_key() {
    let stripe = Served::start(&STRIPE, UNSAFE, "").await;
    let limited = reply("400 invalid_request_error rate_limit");
    stripe.answer(&[vec![limited; 4], vec![reply("succeeded")]].concat(), &[]);
    stripe.run("succeeded").await;
    assert_eq!((stripe.submits().len(), keys(&stripe).len()), (5, 1));
}

#[tokio::test]
async fn a_passing_decline_is_tried_again_under_a_new_key_and_not_without_end() {
    let stripe = Served::start(&STRIPE, UNSAFE, POLLS_AT_ONCE).await;
    let declined = "402 card_error card_declined issuer_not_available";
    stripe.answer(&[reply(declined), reply("succeeded")], &[poll(declined)]);
    stripe.run("succeeded").await;
    assert_eq!((stripe.submits().len(), keys(&stripe).len()), (2, 2));

    stripe.answer(&[reply(declined)], &[poll(declined)]);
    stripe.run("review").await;
    assert_eq!((stripe.submits().len(), keys(&stripe).len()), (3, 3));
}

#[tokio::test]
async fn an_account_fault_fails_no_payment_and_declines_do_not_stop_stripe() {
    let stripe = Served::start(&STRIPE, UNSAFE, "").await;
    stripe.answer(&[reply("400 invalid_request_error testmode_charges_only")], &[]);
    stripe.run("review").await;
    stripe.answer(&[reply("402 card_error card_declined insufficient_funds")], &[]);
    for _ in 0..12 {
        assert_eq!(stripe.run("failed").await["reason"], "insufficient_funds");
    }
    assert_eq!(stripe.app.viewer.get("/overview").await.expect(200).body["vendors"][0]["breaker"], "closed");
}

#[tokio::test]
async fn a_payment_that_was_perhaps_made_is_not_failed_and_not_made_again() {
    let stripe = Served::start(&STRIPE, UNSAFE, "").await;
    stripe.answer(&[reply("400 invalid_request_error payment_intent_unexpected_state")], &[]);
    stripe.run("waiting").await;
    assert_eq!(keys(&stripe).len(), 1);
}

#[tokio::test]
async fn an_old_failure_that_comes_late_does_not_fail_a_payment() {
    let stripe = Served::start(&STRIPE, UNSAFE, "").await;
    stripe.answer(&[reply("processing")], &[poll("succeeded")]);
    let process = stripe.run("waiting").await;
    send_event(&stripe, "requires_payment_method").await;
    send_event(&stripe, "402 card_error card_declined generic_decline").await;
    let id = process["id"].as_str().unwrap();
    stripe.app.await_state(id, "succeeded").await;
    for late in ["processing", "402 card_error card_declined generic_decline", "succeeded"] {
        send_event(&stripe, late).await;
    }
    assert_eq!(stripe.app.process(id).await["late_answer"], false);
}

#[tokio::test]
async fn a_bank_debit_that_outlasts_the_deadline_is_settled_by_a_poll() {
    let stripe = Served::start(&STRIPE, &format!("{UNSAFE}\ndeadline = \"1s\""), POLLS_AT_ONCE).await;
    stripe.answer(&[reply("processing")], &[poll("processing")]);
    let debit = stripe.run("review").await;
    stripe.answer(&[reply("succeeded")], &[poll("succeeded")]);
    stripe.app.await_state(debit["id"].as_str().unwrap(), "succeeded").await;
    assert!(stripe.submits().is_empty());
}
