use serde_json::{Value, json};

use super::Demo;
use crate::harness::{Form, eventually};

impl Demo {
    /// With the script ended, so that only the test breaks anything.
    async fn at_rest() -> Self {
        let demo = Self::start().await;
        demo.set_mode("inkproof-id", "healthy").await;
        demo
    }

    async fn await_review(&self, what: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(what, async || {
            let queue = self.get("/reviews").await;
            queue["items"].as_array().unwrap().iter().map(|item| &item["process"]).find(|it| is_wanted(it)).cloned()
        })
        .await
    }

    async fn by_colleague(&self, action: &str) -> usize {
        let entries = self.get(&format!("/audit?action={action}&limit=100")).await["items"].take();
        entries.as_array().unwrap().iter().filter(|entry| entry.to_string().contains("simulated-colleague")).count()
    }
}

fn path(process: &Value, rest: &str) -> String {
    format!("/processes/{}{rest}", process["id"].as_str().unwrap())
}

fn is_misnamed(process: &Value) -> bool {
    process["shown"][0]["value"] != process["shown"][1]["value"]
}

#[tokio::test]
async fn the_colleague_leaves_documents_for_the_visitor_whose_verdict_starts_the_next_step() {
    let demo = Demo::at_rest().await;
    eventually("the colleague's verdicts", async || (demo.by_colleague("resolve").await >= 6).then_some(())).await;
    let flagged = |label| move |process: &Value| process["flag"].is_object() && process["label"] == label;
    assert!(is_misnamed(&demo.await_review("a forgery", flagged("suspect")).await));
    demo.await_review("a blurry photo", flagged("unreadable")).await;

    let soft = demo.await_review("a photo that only a person can read", flagged("clear")).await;
    assert!(!is_misnamed(&soft));
    assert_eq!(demo.admin.get(&path(&soft, "/files/front")).await.expect(200).header("content-type"), "image/png");
    let verdict = json!({"verdict": "Genuine", "reason": "I can read it"});
    let decided = demo.admin.post(&path(&soft, "/verdict"), verdict).await.expect(200).body;
    let next = format!("/processes/{}", decided["next"].as_str().unwrap());
    let step = eventually("the next step", async || Some(demo.get(&next).await).filter(|it| it["label"].is_string()));
    let step = step.await;
    assert_eq!([&step["flow"], &step["label"]], ["sanctions-check", "not listed"]);
}

#[tokio::test]
async fn spot_checks_catch_a_checker_that_starts_passing_forgeries() {
    let demo = Demo::at_rest().await;
    let is_caught = async || {
        let attention = demo.get("/overview").await["attention"].take();
        attention.as_array().unwrap().iter().any(|item| item["kind"] == "wrong_results")
    };
    eventually("a record", async || (demo.by_colleague("spot_check").await >= 20).then_some(())).await;
    assert!(!is_caught().await);

    demo.set_mode("inkproof-id", "passes_bad").await;
    let passed = |process: &Value| process["spot_check"].is_object() && is_misnamed(process);
    assert_eq!(demo.await_review("a forgery that passed", passed).await["label"], "clear");
    // Results are drawn by chance, so one wait for the whole catch could run out of patience.
    for _ in 0..40 {
        if is_caught().await {
            return;
        }
        let answered = demo.by_colleague("spot_check").await;
        eventually("a spot check", async || (demo.by_colleague("spot_check").await > answered).then_some(())).await;
    }
    panic!("40 spot checks did not catch it");
}

#[tokio::test]
async fn a_picture_of_the_visitors_own_goes_to_review() {
    let demo = Demo::at_rest().await;
    let process = json!({"flow": "document-check", "reference": "mine", "input": {"name": "Jane Doe"}});
    let form = Form::default().process(process).file("front", b"\xff\xd8\xff\xe0");
    demo.anonymous().with_key(&demo.printed("API key")).upload(form).await.expect(202);
    let mine = demo.await_review("my picture", |process| process["reference"] == "mine").await;
    assert_eq!(mine["label"], "unreadable");
}
