use std::future::ready;

use seawall_api::Outcome::*;
use serde_json::json;

use super::documents::{BACK, FRONT, SELFIE, submit};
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
async fn images_are_uploaded_to_a_new_applicant_unless_the_input_names_one() {
    let onfido = Served::start(&ONFIDO, SAFE, "").await;
    onfido.mock.answer(|request| {
        ready(match request.path.as_str() {
            "/v3.6/checks" => reply("complete clear"),
            _ => Reply::json(201, json!({"id": format!("made-{}", request.index)})),
        })
    });
    let mut input = json!({
        "first_name": "Ana", "last_name": "Silva", "country_of_residence": "PRT",
        "document_type": "driving_licence", "country": "GBR",
    });
    let id = submit(&onfido.app, "work", &input, &[FRONT, BACK, SELFIE]).await;
    assert_eq!(onfido.app.await_state(&id, "succeeded").await["result"], json!({"id": "ref-1", "passed": true}));
    let requests = onfido.submits();
    let applicant = json!({"first_name": "Ana", "last_name": "Silva", "location": {"country_of_residence": "PRT"}});
    assert_eq!(requests[0].json(), applicant);
    for (file, upload) in [(FRONT, &requests[1]), (BACK, &requests[2])] {
        let fields =
            json!({"applicant_id": "made-0", "type": "driving_licence", "issuing_country": "GBR", "side": file.name});
        assert_eq!(file.assert_sent_as("file", upload).await, fields);
    }
    assert_eq!(requests[3].path, "/v3.6/live_photos");
    assert_eq!(SELFIE.assert_sent_as("file", &requests[3]).await, json!({"applicant_id": "made-0"}));
    assert_eq!(requests[4].json()["applicant_id"], "made-0");
    assert_eq!(requests[4].json()["document_ids"], json!(["made-1", "made-2"]));
    assert_eq!(requests[4].json()["report_names"], json!(["document", "facial_similarity_photo"]));

    onfido.mock.forget_requests();
    input["onfido_applicant_id"] = json!("a1");
    let id = submit(&onfido.app, "work", &input, &[FRONT, BACK, SELFIE]).await;
    onfido.app.await_state(&id, "succeeded").await;
    let requests = onfido.submits();
    assert_eq!((requests.len(), &requests[0].json()["applicant_id"]), (1, &json!("a1")));
    assert_eq!(requests[0].json()["report_names"], json!(["document"]));
}

#[tokio::test]
async fn an_input_with_no_applicant_and_no_image_is_refused() {
    let onfido = Served::start(&ONFIDO, SAFE, "").await;
    let answer = onfido.app.app.post("/processes", json!({"flow": "work", "input": {"document_ids": ["d1"]}})).await;
    answer.assert_problem(422, "input.onfido_applicant_id");
}

#[tokio::test]
async fn a_refused_applicant_or_upload_is_judged_by_whose_fault_it_is() {
    let bench = Bench::new(&ONFIDO);
    for (code, outcome) in [
        ("422 validation_error", Rejected),
        ("422 missing_billing_info", Failover),
        ("429 rate_limit", Throttled),
        ("500 internal_server_error", Retry),
    ] {
        for name in ["applicant", "front", "back", "selfie"] {
            assert_eq!(bench.judged(name, reply(code)).outcome, outcome, "{code} for {name}");
        }
    }
}

#[tokio::test]
async fn silence_counts_after_an_hour() {
    assert_eq!(Bench::new(&ONFIDO).config.settings.vendors["onfido"].answer_within, Some(3_600_000));
}
