use reqwest::Method;
use seawall::store::audit::{self, Audited, By, Target};
use seawall_api::AuditAction;
use serde_json::json;

use super::stage::{Stage, now};
use super::{HOUR, at, read, sheet};
use crate::engine::{Setup, id_of};
use crate::harness::{Mock, Reply};

#[tokio::test]
async fn attempts_that_failed_over_are_exported_as_text_without_personal_data() {
    let echo = "submit.rules = [{ when = 'status == 503', then = 'retry', reason = 'body.error' }]";
    let world = Setup { a: echo, ..Setup::default() }.start().await;
    world.a.always(Reply::json(503, json!({"error": "cannot reach 010-9999-0000"})));
    let body = json!({"flow": "work", "input": {"to": "010-9999-0000"}, "reference": "=HYPERLINK(\"주문\",1)"});
    let id = id_of(&world.app.app.post("/processes", body).await.expect(202).body);
    world.app.await_state(&id, "succeeded").await;

    let path = "/vendors/a/attempts.csv?tz=Asia/Seoul";
    let response = world.app.viewer.request(Method::GET, path).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "text/csv; charset=utf-8");
    let text = String::from_utf8(response.bytes().await.unwrap().to_vec()).unwrap();
    assert!(text.starts_with("\u{feff}sent_at,") && !text.contains("9999"), "{text}");
    assert_eq!((text.matches("\r\n").count(), text.matches('\n').count()), (4, 4));

    let (rows, sent) = (sheet(&world.app.viewer, path).await, world.a.requests());
    for (number, row) in rows.iter().enumerate() {
        let cells = ["attempt", "outcome", "http_status", "failed_over_to", "process_state"].map(|name| &row[name]);
        assert_eq!(cells, [&(number + 1).to_string(), "retry", "503", "b", "succeeded"]);
        assert_eq!(row["reference"], "'=HYPERLINK(\"주문\",1)");
        assert_eq!(row["call_id"], sent[number].header("call"));
        assert!(row["sent_at"].ends_with("+09:00"));
    }
    let at_b = sheet(&world.app.viewer, "/vendors/b/attempts.csv").await;
    assert_eq!((at_b.len(), at_b[0]["call_id"].as_str()), (1, world.b.requests()[0].header("call")));

    let (report, rows) = (read(&world.app.viewer, "/sla").await, sheet(&world.app.viewer, "/sla.csv").await);
    assert_eq!(["row", "flow", "met", "percent"].map(|name| &rows[0][name]), ["total", "work", "1", "100"]);
    assert_eq!(rows[0]["p50_ms"], report["flows"][0]["total"]["p50_ms"].to_string());
    assert_eq!(rows[1..].iter().map(|row| row["met"].parse::<u64>().unwrap()).sum::<u64>(), 1);
}

#[tokio::test]
async fn an_attempt_belongs_to_the_range_in_which_it_was_sent() {
    let (vendor, receiver) = (Mock::new(), Mock::new());
    let config =
        Setup { flow: "deadline = '1d'\nvendors = ['a']", ..Setup::default() }.config(&vendor, &vendor, &receiver);
    let stage = Stage::start(&config, at("2026-12-24T00:00:00Z")).await;
    stage.submit("work", json!({})).await;
    stage.settle().await;
    stage.act("/vendors/a/pause", json!({})).await;
    let held = stage.submit("work", json!({})).await;
    stage.pass(3 * HOUR).await;
    stage.act("/vendors/a/resume", json!({})).await;
    stage.settle().await;
    let rows = sheet(&stage.operator, "/vendors/a/attempts.csv?period=1h").await;
    assert_eq!(rows.iter().map(|row| (&row["process"], at(&row["sent_at"]))).collect::<Vec<_>>(), [(&held, now())]);
}

#[tokio::test]
async fn the_audit_log_is_exported_whole_and_filtered() {
    let world = Setup::default().start().await;
    let by = |n: usize| By { actor: "김".into(), reason: format!("+{n}, \"환불\"\n끝") };
    let entry = |n| Audited::new(&by(n), AuditAction::Cancel, Target::Row(String::new()));
    let db = world.app.db().await;
    let mut tx = db.write().await.unwrap();
    audit::record(&mut tx, 0, &(0..1500).map(entry).collect::<Vec<_>>()).await.unwrap();
    tx.commit().await.unwrap();

    let rows = sheet(&world.app.viewer, "/audit.csv?action=cancel&tz=Asia/Seoul").await;
    let reasons: Vec<String> = (0..1500).rev().map(|n| format!("'+{n}, \"환불\"\n끝")).collect();
    assert!(rows.iter().map(|row| &row["reason"]).eq(&reasons));
    assert_eq!([&rows[0]["at"], &rows[0]["actor"]], ["1970-01-01T09:00:00.000+09:00", "김"]);
    assert!(sheet(&world.app.viewer, "/audit.csv").await.len() > 1500);
}
