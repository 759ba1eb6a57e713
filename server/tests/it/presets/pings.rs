//! Each preset's ping: where it goes, and what it makes of the vendor's replies.

use seawall_api::Outcome;
use serde_json::json;

use super::*;

impl Bench {
    async fn ping_passes(&self, reply: Reply) -> bool {
        let answer = self.answered(reply, async { self.vendor().ping(&self.client).await.unwrap() }).await;
        assert_eq!((&answer.result, &answer.body), (&None, &None), "a ping keeps nothing of the reply");
        answer.outcome == Outcome::Succeeded
    }
}

#[tokio::test]
async fn every_preset_pings_with_a_get_that_carries_its_credentials() {
    let ok = |body| Reply::json(200, body);
    let presets = [
        (&twilio::TWILIO, "/Messages.json", "authorization", ok(json!({"messages": []}))),
        (&vonage::VONAGE, "/account/get-balance", "authorization", ok(json!({"value": 0, "autoReload": false}))),
        (&solapi::SOLAPI, "/messages/v4/list", "authorization", ok(json!({"messageList": {}}))),
        (&nhn::NHN, "/senders", "x-secret-key", ok(json!({"header": {"isSuccessful": true, "resultCode": 0}}))),
        (
            &azure::AZURE,
            "/documentintelligence/info",
            "ocp-apim-subscription-key",
            ok(json!({"customDocumentModels": {}})),
        ),
        (&onfido::ONFIDO, "/v3.6/ping", "authorization", Reply::bytes(200, "OK").header("content-type", "text/plain")),
        (&stripe::STRIPE, "/v1/balance", "authorization", ok(json!({"object": "balance"}))),
    ];
    for (codes, path, credential, good) in presets {
        let bench = Bench::new(codes);
        assert!(bench.ping_passes(good).await, "{}", codes.preset);
        let request = bench.mock.requests().remove(0);
        assert!(request.method == "GET" && request.path.ends_with(path) && request.body.is_empty(), "{}", request.path);
        assert!(!request.header(credential).is_empty());
        for status in [401, 503] {
            assert!(!bench.ping_passes(Reply::json(status, json!({}))).await, "{} on {status}", codes.preset);
        }
    }
}

#[tokio::test]
async fn a_key_that_may_only_send_passes_and_a_refusal_inside_a_200_does_not() {
    let restricted = Reply::json(403, json!({"error": {"type": "invalid_request_error"}}));
    assert!(Bench::new(&stripe::STRIPE).ping_passes(restricted).await);
    assert!(Bench::new(&twilio::TWILIO).ping_passes(Reply::json(403, json!({"code": 20008}))).await);
    let wrong_key = Reply::json(200, json!({"header": {"isSuccessful": false, "resultCode": -1001}}));
    assert!(!Bench::new(&nhn::NHN).ping_passes(wrong_key).await);
}

#[tokio::test]
async fn ping_false_removes_it() {
    let every = |more: &str| {
        let config = Config::parse(&(stripe::STRIPE.vendor(&Mock::new()) + more), Path::new("seawall.toml")).unwrap();
        config.settings.vendor("stripe").ping_every
    };
    assert_eq!([every(""), every("ping.every = '1h'"), every("ping = false")], [Some(900_000), Some(3_600_000), None]);
}
