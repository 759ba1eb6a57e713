//! What the application is sent. It is a type of its own, so that a field added for the dashboard does not reach it.

use serde::Serialize;

use crate::{AllowedAction, Cause, RawJson, State, Stuck, Time};

/// The Standard Webhooks payload.
#[derive(Serialize)]
pub struct Published {
    /// `process.` and the state.
    #[serde(rename = "type")]
    pub kind: String,
    pub timestamp: Time,
    pub data: PublishedProcess,
}

/// The process as it was when it entered review or a final state. The fields mean what those of a `Process` do.
#[derive(Serialize)]
pub struct PublishedProcess {
    pub id: String,
    pub flow: String,
    pub state: State,
    pub version: u32,
    pub reference: Option<String>,
    pub order_key: Option<String>,
    pub case: String,
    pub previous: Option<String>,
    pub next: Option<String>,
    pub vendor: Option<String>,
    pub attempts: u32,
    pub stuck: Option<Stuck>,
    pub actions: Vec<AllowedAction>,
    pub created_at: Time,
    pub not_before: Option<Time>,
    pub expires_at: Option<Time>,
    pub expired: bool,
    pub finished_at: Option<Time>,
    pub cause: Option<Cause>,
    pub reason: Option<String>,
    pub label: Option<String>,
    pub late_answer: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<RawJson>,
    #[serde(flatten)]
    pub never_set: NeverSet,
}

/// These are always null or false. They are sent so that a receiver can read `data` as it reads any process.
#[derive(Default, Serialize)]
pub struct NeverSet {
    blocked_by: (),
    scheduled: bool,
    deadline_at: (),
    next_retry_at: (),
    waiting: (),
    publication: (),
}
