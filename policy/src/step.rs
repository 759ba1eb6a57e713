//! A case is a chain of processes, its steps, in which each success starts the next.

use serde::{Deserialize, Serialize};

use crate::ProcessId;
use crate::flag::Finding;

/// Where a step that is not the first comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Follows {
    /// The case's first step.
    pub case: ProcessId,
    pub previous: ProcessId,
    /// Why it began in review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hindrance: Option<Hindrance>,
}

/// What kept a step from starting by itself. At least one of the two is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hindrance {
    /// Its `when`, and why that could not be judged.
    pub unjudged: Option<(String, Finding)>,
    pub fault: Option<InputFault>,
}

/// Each holds a diagnosis that names the config's key and quotes no value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputFault {
    /// The step has no input, so it can never be sent.
    NotMade(String),
    /// One of its flow's vendors cannot take the input or the files.
    DoesNotFit(String),
}
