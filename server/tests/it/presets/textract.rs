use std::future::ready;

use seawall_api::Outcome::*;
use serde_json::{Value, json};

use super::azure::{self, AZURE};
use super::documents::{BACK, FRONT, submit};
use super::mindee::{self, MINDEE};
use super::served::{POLLS_AT_ONCE, SAFE, Served};
use super::{Bench, Codes};
use crate::harness::{Mock, Reply, TestApp};

pub(super) const TEXTRACT: Codes = Codes {
    preset: "textract",
    settings: r#"vars.region = "eu-west-1"
        secrets = { id = "AKIDEXAMPLE", key = "textract-secret-key" }"#,
    input: "{}",
    table: include_str!("textract.csv"),
    unlisted: &["400 NewException,a new refusal,failover,,", "500 NewException,a new fault of Textract's,unknown,,"],
    reply,
    callback: |_| unreachable!("Textract sends no callbacks"),
    poll: |_| unreachable!("Textract is not polled"),
};

fn aws(status: u16, body: Value) -> Reply {
    Reply::json(status, body).header("content-type", "application/x-amz-json-1.1")
}

fn reply(code: &str) -> Reply {
    match code.split_once(' ') {
        Some((status, kind)) => aws(status.parse().unwrap(), json!({"__type": kind, "Message": "Refused"})),
        None => passport(),
    }
}

fn field(name: &str, text: &str, confidence: f64) -> Value {
    json!({"Type": {"Text": name}, "ValueDetection": {"Text": text, "Confidence": confidence}})
}

fn passport() -> Reply {
    let mut born = field("DATE_OF_BIRTH", "17 APR 1990", 97.5);
    born["ValueDetection"]["NormalizedValue"] = json!({"Value": "1990-04-17T00:00:00", "ValueType": "Date"});
    let fields = [
        field("FIRST_NAME", "ANA", 99.0),
        field("LAST_NAME", "SILVA", 90.0),
        field("DOCUMENT_NUMBER", "X123", 98.0),
        born,
        field("EXPIRATION_DATE", "", 10.0),
        field("PLACE_OF_BIRTH", "OHIO", 20.0),
    ];
    let blocks = json!([
        {"BlockType": "PAGE"},
        {"BlockType": "LINE", "Text": "PASSPORT"},
        {"BlockType": "LINE", "Text": "SILVA"},
        {"BlockType": "WORD", "Text": "SILVA"},
    ]);
    aws(200, json!({"IdentityDocuments": [{"IdentityDocumentFields": fields, "Blocks": blocks}]}))
}

#[tokio::test]
async fn every_code_has_its_outcome() {
    TEXTRACT.check().await;
}

#[tokio::test]
async fn a_picture_with_no_fields_has_no_confidence() {
    let blank = json!({"IdentityDocuments": [{"IdentityDocumentFields": [field("FIRST_NAME", "", 99.0)]}]});
    let answer = Bench::new(&TEXTRACT).reply(aws(200, blank)).await;
    let result: Value = serde_json::from_str(&answer.result.unwrap()).unwrap();
    assert_eq!(result.get("confidence"), Some(&Value::Null), "{result}");
}

#[tokio::test]
async fn the_readers_fail_over_to_each_other_with_one_submission_and_one_result() {
    let [first, second, third] = [Mock::new(), Mock::new(), Mock::new()];
    let config = format!(
        "[flows.read]\nvendors = [\"azure\", \"mindee\", \"textract\"]\n{SAFE}\n{}{POLLS_AT_ONCE}{}{POLLS_AT_ONCE}{}",
        AZURE.signed_vendor(&first),
        MINDEE.signed_vendor(&second),
        TEXTRACT.signed_vendor(&third),
    );
    let app = TestApp::start(&config).await;
    let read = async || {
        let id = submit(&app, "read", &json!({}), &[FRONT, BACK]).await;
        app.await_state(&id, "succeeded").await["result"].clone()
    };
    first
        .answer(|request| ready(if request.method == "POST" { azure::reply("notStarted") } else { azure::passport() }));
    second.answer(|request| {
        ready(match request.path.as_str() {
            "/v2/inferences/enqueue" => mindee::reply("Processing"),
            "/v2/jobs/ref-1" => mindee::poll("Processed"),
            _ => mindee::passport(),
        })
    });
    third.always(passport());
    let fields = json!({
        "first_name": "ANA", "last_name": "SILVA", "document_number": "X123",
        "date_of_birth": "1990-04-17", "date_of_expiry": null,
    });
    let expected = json!({"text": "PASSPORT\nSILVA", "fields": fields, "confidence": 0.9});

    let mut by_azure = read().await;
    assert!(by_azure.as_object_mut().unwrap().remove("documents").is_some());
    assert_eq!(by_azure, expected);
    assert_eq!(first.requests()[0].json(), json!({"base64Source": "/9j/4AANCoAtLQ=="}));

    first.always(azure::reply("401 401"));
    assert_eq!(read().await, expected);
    FRONT.assert_sent_as("file", &second.requests()[0]).await;
    assert_eq!(third.count(), 0);

    second.always(mindee::reply("402"));
    assert_eq!(read().await, expected);
    let request = third.requests().remove(0);
    assert_eq!(request.json(), json!({"DocumentPages": [{"Bytes": "/9j/4AANCoAtLQ=="}]}));
    assert_eq!(request.header("x-amz-target"), "Textract.AnalyzeID");
    assert_eq!(request.header("content-type"), "application/x-amz-json-1.1");
}

#[tokio::test]
async fn the_ping_passes_with_a_key_that_may_only_analyse_and_not_with_a_wrong_one() {
    let textract = Served::start(&TEXTRACT, SAFE, "ping.every = \"100ms\"").await;
    let ping = textract.mock.await_requests(1).await.remove(0);
    assert_eq!((ping.method.as_str(), ping.header("x-amz-target")), ("POST", "Textract.ListAdapters"));
    assert!(ping.header("authorization").contains("/eu-west-1/textract/aws4_request"));

    let bench = Bench::new(&TEXTRACT);
    for good in [aws(200, json!({"Adapters": []})), reply("400 AccessDeniedException")] {
        assert_eq!(bench.judged("ping", good).outcome, Succeeded);
    }
    for code in ["400 UnrecognizedClientException", "400 InvalidSignatureException", "503 ServiceUnavailable"] {
        assert_ne!(bench.judged("ping", reply(code)).outcome, Succeeded, "{code}");
    }
}
