//! A vendor's result that a person must see before it counts.

use serde::{Deserialize, Serialize};

use crate::{Ms, is_default};

/// What a flow's `review_when` holds against a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    /// Its source, since the config may have changed by the time a person looks.
    pub rule: String,
    pub finding: Finding,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Matched,
    /// The rule reads this, which is missing or null.
    Lacks(String),
    /// The rule could not be worked out, as when it orders a text and a number.
    Failed,
}

/// A call's flagged success. The result itself is stored with the call's bodies, where no publication looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flagged {
    pub at: Ms,
    pub flag: Flag,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// It came as a provisional success before the flow had this rule, which therefore never saw it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub predates_rule: bool,
}
