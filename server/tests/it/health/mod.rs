//! The one judgement and its alerts, on a clock that the test moves, with a second watcher standing for another node.

mod alerts;
mod flows;
mod outages;
mod pings;
mod vendors;
mod wrong_results;

use std::time::Duration;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::engine::Setup;
use crate::harness::{Mock, eventually};
use crate::reports::stage::Stage;
use crate::reports::{SECOND, at, items, messages, read, resolutions};

const ONLY_A: &str = "vendors = ['a']";
const TRIPS_AT_ONCE: &str = "breaker = { consecutive = 1, open_for = '10s', probes = 1 }";

struct Watched {
    stage: Stage,
    a: Mock,
    b: Mock,
    receiver: Mock,
    chat: Mock,
}

impl Watched {
    async fn start(flow: &str, a: &str, b: &str) -> Self {
        Self::start_with(Setup { flow, a, b, top: "" }).await
    }

    async fn start_with(setup: Setup<'_>) -> Self {
        let (a, b, receiver, chat) = (Mock::new(), Mock::new(), Mock::new(), Mock::new());
        let top = format!("alerts = {{ url = '{}' }}\n{}", chat.url(), setup.top);
        let flow = format!("deadline = '30d'\n{}", setup.flow);
        let config = Setup { flow: &flow, top: &top, ..setup }.config(&a, &b, &receiver);
        let stage = Stage::start(&config, at("2026-12-24T00:00:00Z")).await;
        let node = stage.service.state().node.clone();
        seawall::alerts::start(stage.folder.db().await, node, CancellationToken::new()).await.unwrap();
        Self { stage, a, b, receiver, chat }
    }

    async fn submit(&self, count: usize) -> Vec<String> {
        let mut ids = Vec::new();
        for _ in 0..count {
            ids.push(self.stage.submit("work", json!({})).await);
        }
        ids
    }

    async fn run(&self, count: usize) {
        self.submit(count).await;
        self.stage.settle().await;
    }

    /// The overview, once it is of the present moment and `is_so`.
    async fn see(&self, what: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        let now = json!(seawall_api::Time(crate::reports::stage::now()));
        let overview = async || read(&self.stage.operator, "/overview").await;
        eventually(what, async || Some(overview().await).filter(|overview| overview["at"] == now && is_so(overview)))
            .await
    }

    /// The overview, once the flow `work` and the vendors `a` and `b` have these healths.
    async fn healths(&self, wanted: [&str; 3]) -> Value {
        let healths = |all: &Value| {
            [named(all, "flows", "work"), named(all, "vendors", "a"), named(all, "vendors", "b")]
                .map(|each| each["health"].clone())
        };
        self.see(&format!("{wanted:?}"), |overview| healths(overview) == wanted).await
    }

    /// Lets the watchers read how things stand, and send what they have to.
    async fn look(&self) {
        tokio::time::sleep(Duration::from_millis(1_100)).await;
        eventually("an empty outbox", async || {
            (read(&self.stage.operator, "/alerts").await["undelivered"] == 0).then_some(())
        })
        .await;
    }

    /// Moves the clock by `pace` at a time until `kind` has had `count` messages. Gives the last one's text.
    async fn hear(&self, kind: &str, count: usize, pace: i64) -> String {
        eventually(&format!("message {count} of {kind}"), async || {
            self.look().await;
            let is_heard = messages(&self.chat, kind).len() >= count;
            self.stage.pass(if is_heard { 0 } else { pace }).await;
            is_heard.then_some(())
        })
        .await;
        text(&messages(&self.chat, kind)[count - 1]["text"]).to_owned()
    }

    /// The kind of each alert that has begun, in order.
    fn told(&self) -> Vec<String> {
        let messages = self.chat.requests().into_iter().map(|request| request.json());
        messages
            .filter(|message| message["resolved"] == false)
            .map(|message| text(&message["kind"]).to_owned())
            .collect()
    }

    fn assert_told_once(&self, kind: &str, page: &str) {
        assert_eq!(resolutions(&self.chat, kind), [false, true], "{kind}");
        assert_eq!(messages(&self.chat, kind)[0]["link"], self.stage.folder.url() + page);
    }

    /// Moves the clock a second at a time, so that timers fire when they would.
    async fn wait(&self, seconds: i64) {
        for _ in 0..seconds {
            self.stage.pass(SECOND).await;
        }
    }
}

fn named<'o>(overview: &'o Value, list: &str, name: &str) -> &'o Value {
    items(&overview[list]).iter().find(|each| each["name"] == name).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The attention items that stand for themselves.
fn leads(overview: &Value) -> Vec<&Value> {
    items(&overview["attention"]).iter().filter(|item| item["follows"] == false).collect()
}

fn kinds(overview: &Value) -> Vec<&str> {
    leads(overview).into_iter().map(|item| text(&item["kind"])).collect()
}

fn remedies(item: &Value) -> Vec<String> {
    items(&item["remedies"])
        .iter()
        .map(|remedy| format!("{} {}", text(&remedy["action"]), text(&remedy["target"])))
        .collect()
}

#[track_caller]
fn assert_says(said: &str, words: &[&str]) {
    assert!(words.iter().all(|words| said.contains(words)), "{said:?} lacks one of {words:?}");
}
