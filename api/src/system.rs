//! The config in force, and the nodes that run it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

/// The answer of `GET /system`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct System {
    /// The latest 20. The first is in force.
    pub configs: Vec<ConfigVersion>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ConfigVersion {
    pub number: i64,
    pub since: Time,
    /// How it came into force, and on which node.
    pub origin: String,
    /// A line for each key that differs from the config before. They hold no secrets.
    pub changes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Node {
    /// Its host and port.
    pub name: String,
    /// The release of Seawall.
    pub version: String,
    pub state: NodeState,
    pub started_at: Time,
    /// The number of the config that it runs.
    pub config: i64,
    /// What an engineer should know or mend.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NodeState {
    Running,
    /// It takes submissions and callbacks, but cannot read a secret.
    NotSending,
    /// It waits for its calls in flight.
    Stopping,
    /// It has not been heard from, and did not stop in order.
    Silent,
}
