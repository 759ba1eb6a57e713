//! SLA and vendor reports, wrong results, exports and alerts.

mod alerts;
mod attempts;
mod audit;
mod channels;
mod day;
mod exports;
mod failures;
mod former;
mod history;
mod no_vendor;
pub mod stage;
mod wrong;

use std::collections::BTreeMap;

use seawall_api::Time;
use serde_json::Value;

use crate::harness::{Client, Mock};

pub const SECOND: i64 = 1_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

pub fn ms(time: &Value) -> i64 {
    at(time.as_str().unwrap())
}

pub fn at(time: &str) -> i64 {
    time.parse::<Time>().unwrap().0
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub async fn read(client: &Client, path: &str) -> Value {
    client.get(path).await.expect(200).body
}

/// The rows of an export, by column name.
async fn sheet(client: &Client, path: &str) -> Vec<BTreeMap<String, String>> {
    let text = client.get(path).await.expect(200).text;
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The messages of one kind that the alerts' webhook was sent.
pub fn messages(chat: &Mock, kind: &str) -> Vec<Value> {
    chat.requests().iter().map(|request| request.json()).filter(|message| message["kind"] == kind).collect()
}

pub fn resolutions(chat: &Mock, kind: &str) -> Vec<bool> {
    messages(chat, kind).iter().map(|message| message["resolved"].as_bool().unwrap()).collect()
}
