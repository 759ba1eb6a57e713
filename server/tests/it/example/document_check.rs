//! `examples/document-check.toml` against mock vendors, driven by the commands of its guide.

use std::fs;
use std::future::ready;

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::{SECRET, with_named_variables};
use crate::harness::{Guide, Mock, Reply, TestApp, eventually};

const EXAMPLE: &str = include_str!("../../../../examples/document-check.toml");
const GUIDE: Guide = Guide(include_str!("../../../../docs/learn/document-check.md"));

struct Company {
    app: TestApp,
    onfido: Mock,
    sumsub: Mock,
    lists: Mock,
    receiver: Mock,
    /// Larger than an input may be.
    photo: Vec<u8>,
}

impl Company {
    async fn start() -> Self {
        let [onfido, sumsub, lists, receiver] = [(); 4].map(|()| Mock::new());
        lists.always(Reply::json(200, json!({"matches": []})));
        let config = EXAMPLE
            .replace("preset = \"onfido\"", &format!("preset = \"onfido\"\nbase_url = \"{}\"", onfido.url()))
            .replace("preset = \"sumsub\"", &format!("preset = \"sumsub\"\nbase_url = \"{}\"", sumsub.url()))
            .replace("YOUR_LEVEL_NAME\" }", "basic\" }\npoll.after = \"10ms\"")
            .replace("https://api.lists.example", &lists.url())
            .replace("https://app.example.com", &receiver.url())
            .replace("spot_check = 2", "spot_check = 100");
        let photo: Vec<u8> = b"\xff\xd8\xff\xe0".iter().copied().chain((0..=250).cycle().take(3 << 20)).collect();
        let folder = with_named_variables(&config);
        let company =
            Self { app: folder.file("passport.jpg", &photo).serve().await, onfido, sumsub, lists, receiver, photo };
        company.follow("key add", &[]).await;
        company
    }

    async fn follow(&self, words: &str, ids: &[(&str, &str)]) -> Vec<Value> {
        GUIDE.follow(&self.app, words, ids).await
    }

    async fn submit(&self) -> String {
        self.follow("front=@", &[]).await[0]["id"].as_str().unwrap().to_owned()
    }

    /// Onfido finds fault with a document, and says so by webhook.
    async fn flagged(&self) -> String {
        self.onfido.answer(|request| {
            ready(match request.method.as_str() {
                "GET" => Reply::json(200, json!({"id": "c1", "status": "complete", "result": "consider"})),
                _ => Reply::json(201, json!({"id": "c1"})),
            })
        });
        let id = self.submit().await;
        self.app.await_state(&id, "waiting").await;
        let event = json!({"payload": {"action": "check.completed", "object": {"id": "c1"}}});
        let mac = Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(event.to_string());
        let onfido = self.app.anonymous().with_header("x-sha2-signature", &hex::encode(mac.finalize().into_bytes()));
        onfido.post(&format!("{}/cb/vendor/onfido", self.app.url()), event).await.expect(200);
        self.app.await_state(&id, "review").await;
        id
    }

    async fn told(&self, flow: &str, state: &str) -> Value {
        let is_meant = |data: &Value| data["flow"] == flow && data["state"] == state;
        let told = async || self.receiver.requests().iter().map(|request| request.json()["data"].take()).find(is_meant);
        eventually(&format!("news that {flow} is {state}"), told).await
    }

    fn has_photo(&self, vendor: &Mock) -> bool {
        vendor.requests().iter().any(|request| request.body.windows(self.photo.len()).any(|bytes| bytes == self.photo))
    }
}

#[test]
fn the_guide_quotes_the_example() {
    GUIDE.blocks("toml").for_each(|block| assert!(EXAMPLE.contains(block), "{block}"));
}

#[tokio::test]
async fn a_flagged_document_is_judged_screened_and_erased() {
    let company = Company::start().await;
    let id = company.flagged().await;
    assert!(company.has_photo(&company.onfido));
    assert_eq!(company.told("identity-check", "review").await.get("result"), None);

    let printed = company.follow("/verdict", &[("ID", &id)]).await;
    assert_eq!(printed[0]["items"][0]["process"]["label"], "consider");
    assert!(fs::read(company.app.path("seen.jpg")).unwrap() == company.photo);
    let step = company.told("sanctions-check", "succeeded").await;
    assert_eq!(
        [&step["case"], &step["reference"], &step["result"]["passed"]],
        [&json!(id), &json!("customer-1042"), &json!(true)]
    );
    assert_eq!(company.told("identity-check", "succeeded").await["next"], step["id"]);
    assert_eq!(company.lists.requests()[0].json(), json!({"name": "Jane Doe", "country": "GBR"}));
    assert!(!company.has_photo(&company.sumsub));

    assert_eq!(company.follow("/erase", &[("ID", &id)]).await[0]["erased"]["by"], "staff");
    for id in [&id, step["id"].as_str().unwrap()] {
        let process = company.app.operator.get(&format!("/processes/{id}")).await.expect(200);
        assert!(!process.text.contains("Doe"), "{}", process.text);
        company.app.operator.get(&format!("/processes/{id}/files/front")).await.assert_problem(404, "erased");
    }
}

#[tokio::test]
async fn no_step_follows_a_forgery() {
    let company = Company::start().await;
    let verdict = format!("/processes/{}/verdict", company.flagged().await);
    company.app.operator.post(&verdict, json!({"verdict": "Forged", "reason": "Pasted"})).await.expect(200);
    let told = company.told("identity-check", "succeeded").await;
    assert_eq!([&told["result"]["passed"], &told["next"]], [&json!(false), &Value::Null]);
}

#[tokio::test]
async fn the_standby_takes_over_and_its_polled_result_gets_a_spot_check() {
    let company = Company::start().await;
    company.onfido.always(Reply::json(422, json!({"error": {"type": "missing_billing_info"}})));
    let review = json!({"id": "s1", "reviewStatus": "completed", "reviewResult": {"reviewAnswer": "GREEN"}});
    company.sumsub.always(Reply::json(200, review));
    let id = company.submit().await;
    assert_eq!(company.told("sanctions-check", "succeeded").await["case"], id);
    assert!(company.has_photo(&company.sumsub));

    let printed = company.follow("/spot-check", &[("CHECKED", &id)]).await;
    assert_eq!(printed[0]["spot_check"]["agrees"], false);
    assert_eq!(printed[1]["vendors"][1]["name"], "sumsub");
    let rate = eventually("Sumsub's rate", async || {
        let compared = company.app.operator.get("/flows/identity-check/vendors").await.body;
        Some(compared["vendors"][1]["spot_checks"].clone()).filter(Value::is_object)
    });
    let rate = rate.await;
    assert_eq!([&rate["checked"], &rate["wrong"]], [1, 1]);
}
