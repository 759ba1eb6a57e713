//! Work seen through by the real binary, against mock vendors and a mock application.

mod breaker;
pub mod callbacks;
mod clock;
mod crowds;
mod deadlines;
mod doubt;
mod interventions;
mod large;
mod lists;
mod live;
mod order;
mod outages;
mod overrides;
mod patience;
pub mod polling;
mod pool;
mod publications;
mod refs;
mod retries;
mod staleness;
mod story;
mod submit;
mod timed_overrides;

use futures_util::stream::{self, StreamExt};
use serde_json::{Value, json};

use crate::harness::{Answer, Client, Folder, Gate, Mock, Reply, TestApp, eventually};

pub const HOOK_SECRET: &str = "whsec_c2Vhd2FsbC10ZXN0LXNlY3JldC0wMTIzNDU2Nzg5";

/// One flow, `work`, over the vendors `a` and `b`, that publishes to `receiver`.
pub struct World {
    pub app: TestApp,
    pub a: Mock,
    pub b: Mock,
    pub receiver: Mock,
}

/// Lines of TOML that add to, or replace keys of, the flow and the vendors.
#[derive(Clone, Copy, Default)]
pub struct Setup<'t> {
    pub flow: &'t str,
    pub a: &'t str,
    pub b: &'t str,
    pub top: &'t str,
}

impl Setup<'_> {
    pub async fn start(self) -> World {
        self.start_in(Folder::new).await
    }

    /// `folder` makes the installation from its config.
    pub async fn start_in(self, folder: impl FnOnce(&str) -> Folder) -> World {
        let (a, b, receiver) = (Mock::new(), Mock::new(), Mock::new());
        a.always(Reply::json(200, json!({"by": "a"})));
        b.always(Reply::json(200, json!({"by": "b"})));
        receiver.always(Reply::status(204));
        World { app: folder(&self.config(&a, &b, &receiver)).serve().await, a, b, receiver }
    }

    pub fn config(self, a: &Mock, b: &Mock, receiver: &Mock) -> String {
        let over = |defaults: String, changes: &str| {
            let mut table: toml::Table = defaults.parse().unwrap();
            merge(&mut table, changes.parse().unwrap());
            table
        };
        let flow = format!(
            "vendors = ['a', 'b']\nsafe_to_repeat = true\nretry = {{ first = '10ms', max = '20ms' }}\n\
             publish = {{ url = '{}/hooks', secret = '{HOOK_SECRET}' }}",
            receiver.url()
        );
        let vendor = |mock: &Mock| {
            format!(
                "base_url = '{}'\nsubmit = {{ method = 'POST', path = '/do', headers = {{ Call = '{{{{ call_id }}}}' }} }}",
                mock.url()
            )
        };
        let (flow, a, b) = (over(flow, self.flow), over(vendor(a), self.a), over(vendor(b), self.b));
        let all = json!({"flows": {"work": flow}, "vendors": {"a": a, "b": b}});
        over(toml::to_string(&all).unwrap(), self.top).to_string()
    }
}

fn merge(table: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(change)) => merge(inner, change),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}

impl World {
    pub fn config(&self, setup: Setup) -> String {
        setup.config(&self.a, &self.b, &self.receiver)
    }

    /// The kinds of the items on the attention list.
    pub async fn attention(&self) -> Vec<Value> {
        self.overview().await["attention"].as_array().unwrap().iter().map(|item| item["kind"].clone()).collect()
    }

    pub async fn submit(&self, n: usize) -> String {
        self.app.submit("work", json!({"n": n})).await
    }

    pub async fn submit_many(&self, count: usize) -> Vec<String> {
        stream::iter(0..count).map(|n| self.submit(n)).buffered(50).collect().await
    }

    pub async fn submit_on(&self, order_key: &str, n: usize) -> String {
        let body = json!({"flow": "work", "input": {"key": order_key, "n": n}, "order_key": order_key});
        id_of(&self.app.app.post("/processes", body).await.expect(202).body)
    }

    pub async fn act(&self, id: &str, action: &str, mut body: Value) -> Answer {
        body["reason"] = json!("the customer rang");
        self.app.operator.post(&format!("/processes/{id}/{action}"), body).await
    }

    pub async fn overview(&self) -> Value {
        self.app.viewer.get("/overview").await.expect(200).body
    }

    pub async fn vendor(&self, name: &str) -> Value {
        self.overview().await["vendors"]
            .as_array()
            .unwrap()
            .iter()
            .find(|vendor| vendor["name"] == name)
            .unwrap()
            .clone()
    }

    pub async fn await_vendor(&self, name: &str, what: &str, reached: impl Fn(&Value) -> bool) -> Value {
        eventually(what, async || Some(self.vendor(name).await).filter(&reached)).await
    }

    pub async fn await_count(&self, state: &str, count: usize) {
        let what = format!("{count} {state}");
        eventually(&what, async || {
            let overview = self.overview().await;
            let flows = overview["flows"].as_array().unwrap();
            (flows.iter().map(|flow| flow["counts"][state].as_u64().unwrap()).sum::<u64>() == count as u64)
                .then_some(())
        })
        .await;
    }

    pub async fn list(&self, query: &str) -> Vec<String> {
        let page = self.app.viewer.get(&format!("/processes?{query}")).await.expect(200).body;
        page["items"].as_array().unwrap().iter().map(id_of).collect()
    }

    /// Waits until the process's publications are all delivered, and gives their types.
    pub async fn published(&self, id: &str) -> Vec<String> {
        self.app.await_process(id, "delivered", |process| process["publication"]["state"] == "delivered").await;
        let bodies = self.receiver.requests().into_iter().map(|request| request.json());
        bodies.filter(|body| body["data"]["id"] == id).map(|body| body["type"].as_str().unwrap().to_owned()).collect()
    }
}

pub fn id_of(process: &Value) -> String {
    process["id"].as_str().unwrap().to_owned()
}

pub fn entries_of<'p>(process: &'p Value, kind: &str) -> Vec<&'p Value> {
    process["timeline"].as_array().unwrap().iter().filter(|entry| entry["kind"] == kind).collect()
}

/// Makes the mock hold every request until the gate is opened, and then give `reply`.
pub fn hold(mock: &Mock, reply: Reply) -> Gate {
    let gate = Gate::default();
    let held = gate.clone();
    mock.answer(move |_| held.then(reply.clone()));
    gate
}

/// The `n` of each input that the mock got, in order of arrival.
pub fn numbers(mock: &Mock) -> Vec<u64> {
    mock.requests().iter().map(|request| request.json()["n"].as_u64().unwrap()).collect()
}

/// Posts to a callback's address as a vendor would, and gives the status.
pub async fn call_back(url: &str, body: Value) -> u16 {
    Answer::to(Client::new("").request(reqwest::Method::POST, url).json(&body)).await.status
}
