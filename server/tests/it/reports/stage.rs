//! The whole service on the test's own thread, where the test sets the time. Engine, store and HTTP are the real ones.

use std::time::Duration;

use seawall::config::Config;
use seawall::service::{Service, listen};
use seawall::store::access::keys;
use seawall::store::{clock, shared};
use seawall_api::{Role, State};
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
            let (key, add) = keys::generate(role, Vec::new());
            add.by_command(&service.state().db, name).await.unwrap();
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

    /// Moves the clock on, and has the batch loop look at it by writing nothing.
    pub async fn pass(&self, time: i64) {
        clock::stop_at(now() + time);
        assert!(self.service.state().engine.write(|_| Box::pin(async { Ok(()) })).await.is_ok());
    }

    /// Waits until no call is in flight, and moves the clock through backoffs.
    pub async fn settle(&self) {
        within_patience("the calls to end", async {
            loop {
                let shared = shared::load(&mut self.service.state().db.read().await.unwrap()).await.unwrap();
                let any = |state| shared.flows.values().any(|flow| flow.counts.count(state) > 0);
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
