//! The whole service on the test's own thread, where the test sets the time. Engine, store and HTTP are the real ones.

use std::time::Duration;

use seawall::config::Config;
use seawall::service::{Service, listen};
use seawall::store::access::{By, keys};
use seawall::store::receipts::Receipt;
use seawall::store::{clock, shared};
use seawall_api::{Role, State};
use seawall_policy::lifecycle::{Intervention, Request};
use serde_json::{Value, json};

use super::SECOND;
use crate::engine::id_of;
use crate::harness::{Client, Folder, within_patience};

pub struct Stage {
    pub app: Client,
    pub operator: Client,
    pub service: Service,
    pub folder: Folder,
}

pub fn now() -> i64 {
    clock::stopped_at().unwrap()
}

impl Stage {
    pub async fn start(config: &str, now: i64) -> Self {
        clock::stop_at(now);
        // Or the service would log past the test runner's capture.
        _ = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_test_writer().try_init();
        let folder = Folder::new(config);
        let config = Config::load(&folder.path("seawall.toml")).unwrap();
        let service = Service::start(config, listen(folder.address()).unwrap(), None).await.unwrap();
        let client = async |name, role| {
            let key = keys::add(&service.state().db, By::COMMAND_LINE, name, role, &[]).await.unwrap();
            Client::new(&folder.url()).with_key(&key)
        };
        Self {
            app: client("app", Role::App).await,
            operator: client("operator", Role::Operator).await,
            service,
            folder,
        }
    }

    pub async fn submit(&self, flow: &str, input: Value) -> String {
        id_of(&self.app.post("/processes", json!({"flow": flow, "input": input})).await.expect(202).body)
    }

    pub async fn act(&self, path: &str, mut body: Value) {
        body["reason"] = json!("the script says so");
        self.operator.post(path, body).await.expect(200);
    }

    /// Moves the clock on, and has the batch loop look at it by asking for a process that does not exist.
    pub async fn pass(&self, time: i64) {
        clock::stop_at(now() + time);
        let (actor, reason) = (String::new(), String::new());
        let nudge = Intervention { request: Request::Cancel, actor, reason, version: None, force: false };
        self.service.state().engine.intervene(0, nudge, Receipt(None)).await.unwrap();
    }

    /// Waits until no call is in flight, and moves the clock through backoffs.
    pub async fn settle(&self) {
        within_patience("the calls to end", async {
            loop {
                let shared = shared::load(&mut self.service.state().db.read().await.unwrap()).await.unwrap();
                let any = |state| shared.flows.values().any(|flow| flow.census.count(state) > 0);
                match (any(State::Calling), any(State::Retrying)) {
                    (true, _) => tokio::time::sleep(Duration::from_millis(2)).await,
                    (false, true) => self.pass(SECOND).await,
                    (false, false) => return,
                }
            }
        })
        .await;
    }
}
