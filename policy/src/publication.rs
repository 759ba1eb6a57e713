//! One webhook that the application is owed.

use seawall_api::State;
use serde::{Deserialize, Serialize};

use crate::breaker::LastFailure;
use crate::entry::Reason;
use crate::gate::Lease;
use crate::{Ms, is_default};

pub const FIRST_BACKOFF: Ms = 1_000;
/// The receiver's breaker holds back the traffic, so a long wait here would only delay recovery.
pub const MAX_BACKOFF: Ms = 5 * 60_000;
pub const GIVE_UP_AFTER: Ms = 72 * 3_600_000;

/// It keeps what a process may change after it, so that every delivery tells of the same moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Publication {
    /// Counts the process's publications; the `webhook-id` is made from it.
    pub number: u32,
    pub at: Ms,
    pub state: State,
    pub version: u32,
    pub attempts: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vendor: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<Reason>,
    pub delivery: Delivery,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failures: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "blame")]
    pub last_failure: LastFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    Due,
    At(Ms),
    Out(Lease),
    /// It stays, and keeps its process stuck, until a later publication is delivered.
    GivenUp,
}

impl Publication {
    pub fn wake_at(&self) -> Option<Ms> {
        match self.delivery {
            Delivery::Due => Some(self.at + GIVE_UP_AFTER),
            Delivery::At(at) => Some(at.min(self.at + GIVE_UP_AFTER)),
            Delivery::Out(lease) => Some(lease.until),
            Delivery::GivenUp => None,
        }
    }
}
