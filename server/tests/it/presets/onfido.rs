use serde_json::json;

use super::served::{POLLS_AT_ONCE, SAFE, Served};
use super::{Bench, Codes};
use crate::harness::Reply;

pub(super) const ONFIDO: Codes = Codes {
    preset: "onfido",
    settings: r#"secrets = { api = "onfido-api-token", hook = "onfido-webhook-token" }"#,
    input: r#"{"onfido_applicant_id": "a1"}"#,
    table: include_str!("onfido.csv"),
    unlisted: &[
        "on_hold,a new status,pending,pending,pending",
        "422 new_error,a new refusal,failover,,pending",
        "500 new_error,a new fault of Onfido's,unknown,,pending",
    ],
    reply,
    callback: |code| {
        let action = match code {
            "in_progress" => "check.started".to_owned(),
            _ if code.starts_with("complete") => "check.completed".to_owned(),
            _ => format!("check.{code}"),
        };
        json!({"payload": {"resource_type": "check", "action": action, "object": {"id": "ref-1"}}}).to_string()
    },
    poll,
};

fn reply(code: &str) -> Reply {
    answer(201, code)
}

fn poll(code: &str) -> Reply {
    answer(200, code)
}

/// A code is an HTTP status and an error's type, or a check's status and any result.
fn answer(status: u16, code: &str) -> Reply {
    let mut words = code.split(' ');
    let (first, second) = (words.next().unwrap(), words.next());
    match first.parse() {
        Ok(status) => Reply::json(status, json!({"error": {"type": second, "fields": {}}})),
        Err(_) => Reply::json(status, json!({"id": "ref-1", "status": first, "result": second})),
    }
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    ONFIDO.check().await;
}

#[tokio::test]
async fn a_resend_that_meets_its_own_running_check_is_no_rejection() {
    let onfido = Served::start(&ONFIDO, SAFE, POLLS_AT_ONCE).await;
    let submits = [Reply::disconnect(), reply("422 incomplete_checks"), reply("in_progress")];
    onfido.answer(&submits, &[poll("complete clear")]);
    assert_eq!(onfido.run("succeeded").await["result"], json!({"id": "ref-1", "passed": true}));
}

#[tokio::test]
async fn an_account_fault_fails_no_check_and_unknown_applicants_do_not_stop_onfido() {
    let onfido = Served::start(&ONFIDO, SAFE, "").await;
    let disabled = json!({"error": {"type": "validation_error", "fields": {"report_names": ["not enabled"]}}});
    for fault in [reply("422 missing_billing_info"), Reply::json(422, disabled)] {
        onfido.answer(&[fault], &[]);
        onfido.run("review").await;
    }
    onfido.answer(&[reply("404 resource_not_found")], &[]);
    for _ in 0..12 {
        onfido.run("failed").await;
    }
}

#[tokio::test]
async fn silence_counts_after_an_hour() {
    assert_eq!(Bench::new(&ONFIDO).config.settings.vendors["onfido"].answer_within, Some(3_600_000));
}
