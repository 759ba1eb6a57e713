use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Claim, Verdict};
use crate::{Process, Time};

/// What the desk knows of a process besides its own life.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Case {
    /// The flow's `show` fields that have a value.
    pub shown: Vec<Shown>,
    /// Into the company's own system. Its `value` is the URL.
    pub link: Option<Shown>,
    /// Oldest first.
    pub notes: Vec<Note>,
    /// Who is reviewing it.
    pub claim: Option<Claim>,
    /// The flow's buttons for a process in review.
    pub verdicts: Vec<Verdict>,
    /// What sending it again would do. Null while it is open, and once it has been sent again.
    pub send_again: Option<SendAgainOffer>,
    /// The process that this one repeats.
    pub sent_again_from: Option<SentAgain>,
    /// The process that repeats this one.
    pub sent_again_as: Option<SentAgain>,
    /// Those that share its reference, order key or a `search` value; the closest first.
    pub related: Vec<Process>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Shown {
    pub label: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Note {
    pub author: String,
    pub at: Time,
    pub text: String,
}

/// The body of `POST /processes/{id}/notes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AddNote {
    #[schema(min_length = 1, pattern = "\\S")]
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SendAgainOffer {
    pub consequence: String,
    pub needs_force: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SentAgain {
    /// The other process of the two.
    pub id: String,
    pub by: String,
    pub at: Time,
    pub reason: String,
}
