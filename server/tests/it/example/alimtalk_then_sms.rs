//! The flow that `init` writes for NHN and an SMS preset, with the input that its comment shows.

use serde_json::Value;

use super::{at_mocks, sent, with_named_variables};
use crate::harness::{Folder, Mock, TestApp};
use crate::presets::{NHN, SENS, SOLAPI};

struct Written {
    app: TestApp,
    nhn: Mock,
    sms: Mock,
    input: Value,
}

impl Written {
    /// `settings` are more lines for NHN's table.
    async fn start(names: [&str; 2], settings: &str) -> Self {
        let (folder, nhn, sms) = (Folder::new(""), Mock::new(), Mock::new());
        folder.cli(&["init", "--vendor", names[0], "--vendor", names[1], "--config", "new.toml"]).await.ok();
        let text = std::fs::read_to_string(folder.path("new.toml")).unwrap();
        let input = text.lines().find_map(|line| line.strip_prefix("# Input: ")).unwrap().parse().unwrap();
        let config =
            text[text.find("[flows.").unwrap()..].replace("[vendors.nhn]", &format!("[vendors.nhn]\n{settings}"));
        let config = at_mocks(&config, &names.map(|name| (name, if name == "nhn" { &nhn } else { &sms })));
        Self { app: with_named_variables(&config).serve().await, nhn, sms, input }
    }

    /// NHN replies with one code, and a poll finds another. Returns the last vendor that the message went to.
    async fn run(&self, submitted: &str, polled: &str, state: &str) -> Value {
        NHN.play(&self.nhn, submitted, polled);
        let id = self.app.submit("alimtalk", self.input.clone()).await;
        self.app.await_state(&id, state).await["vendor"].take()
    }
}

#[tokio::test]
async fn an_sms_follows_a_failure_but_not_a_delivery_or_an_opt_out() {
    let written = Written::start(["nhn", "solapi"], "").await;
    SOLAPI.play(&written.sms, "2000", "4000");
    assert_eq!(written.run("0", "1000", "succeeded").await, "nhn");
    assert_eq!(written.run("-3301", "READY", "failed").await, "nhn");
    assert_eq!(written.run("0", "3020", "failed").await, "nhn");
    assert_eq!(sent(&written.sms, "").len(), 0);

    assert_eq!(written.run("-1001", "READY", "succeeded").await, "solapi");
    assert_eq!(written.run("0", "3019", "succeeded").await, "solapi");
    assert_eq!(sent(&written.nhn, "/templateCode"), ["ORDER_READY"; 5]);
    assert_eq!(sent(&written.sms, "/messages/0/text"), ["Your order is ready"; 2]);
}

#[tokio::test]
async fn an_sms_follows_silence_even_if_its_vendor_was_named_first() {
    let written = Written::start(["sens", "nhn"], "answer_within = \"50ms\"").await;
    SENS.play(&written.sms, "202", "0");
    assert_eq!(written.run("0", "COMPLETED", "succeeded").await, "sens");
    assert_eq!(sent(&written.nhn, "/templateCode"), ["ORDER_READY"]);
    assert_eq!(sent(&written.sms, "/content"), ["Your order is ready"]);
}
