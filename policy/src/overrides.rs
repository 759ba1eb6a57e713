//! People's choices of priority, pause and pool. They win over the config, and automation never undoes them.

use seawall_api::Split;
use serde::{Deserialize, Serialize};

use crate::settings::PoolSettings;
use crate::{Ms, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overridden {
    pub by: String,
    pub at: Ms,
    pub reason: String,
    pub until: Option<Ms>,
}

impl Overridden {
    /// Whether it is still in force at `end`. None is never.
    pub(crate) fn outlasts(&self, end: Option<Ms>) -> bool {
        end.is_some_and(|end| self.until.is_none_or(|until| until > end))
    }
}

/// A person's order of a flow's vendors, and their split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredPriority", into = "StoredPriority")]
pub struct Priority {
    pub vendors: Vec<String>,
    pub overridden: Overridden,
    pub split: Split,
}

/// A list, as format 1 has it.
#[derive(Serialize, Deserialize)]
struct StoredPriority(Vec<String>, Overridden, #[serde(default, skip_serializing_if = "is_default")] Split);

impl From<StoredPriority> for Priority {
    fn from(StoredPriority(vendors, overridden, split): StoredPriority) -> Self {
        Self { vendors, overridden, split }
    }
}

impl From<Priority> for StoredPriority {
    fn from(Priority { vendors, overridden, split }: Priority) -> Self {
        Self(vendors, overridden, split)
    }
}

/// The latest change to a flow's or a vendor's overrides, so that a conflict can say who acted first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub change: Option<Changed>,
    /// Format 1 kept a sentence in place of `change`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
}

/// What a person asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// No vendors restores the config's order and split.
    Priority {
        flow: String,
        vendors: Option<Vec<String>>,
        split: Split,
    },
    /// Back to the priority that the one in force covers, or else to the config's.
    EndPriority {
        flow: String,
    },
    Pause {
        vendor: String,
    },
    Resume {
        vendor: String,
    },
    /// None restores the config's pool.
    Pool {
        vendor: String,
        pool: Option<PoolSettings>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub change: Change,
    pub actor: String,
    pub reason: String,
    pub until: Option<Ms>,
    pub version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Conflict {
    /// Somebody else changed it first.
    Stale(Box<Revision>),
    /// It is so already, since this change.
    AlreadySo(Box<Revision>),
    UntilHasPassed,
}

/// What a command did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changed {
    pub actor: String,
    /// A flow for a priority, and otherwise a vendor.
    pub target: String,
    pub before: Setting,
    pub after: Setting,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Running,
    Paused {
        until: Option<Ms>,
    },
    Pool(PoolSettings),
    Priority {
        vendors: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        split: Split,
        until: Option<Ms>,
    },
}

/// The actor when an override runs out.
pub const AUTOMATION: &str = "Seawall";

impl Revision {
    pub(crate) fn advance(&mut self, change: &Changed) {
        *self = Self { version: self.version + 1, change: Some(change.clone()), text: String::new() };
    }
}

/// The config's vendors in a person's order. One that the config gained since comes last.
pub fn in_order<'s>(configured: &'s [String], order: &[String]) -> Vec<&'s str> {
    let mut vendors: Vec<&str> = configured.iter().map(String::as_str).collect();
    vendors.sort_by_key(|vendor| order.iter().position(|name| name == vendor).unwrap_or(usize::MAX));
    vendors
}
