use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Claim, Verdict};
use crate::{Process, State, Time};

/// What the desk knows of a process besides its own life.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Case {
    /// The flow's `show` fields that have a value.
    pub shown: Vec<Shown>,
    /// Into the company's own system. Its `value` is the URL.
    pub link: Option<Shown>,
    /// Oldest first.
    pub notes: Vec<Note>,
    /// Null for a process that is its case's only step.
    pub steps: Option<Steps>,
    /// Who is reviewing it.
    pub claim: Option<Claim>,
    /// The flow's buttons for a process in review.
    pub verdicts: Vec<Verdict>,
    /// What sending it again would do. Null while it is open, and once it has been sent again.
    pub send_again: Option<SendAgainOffer>,
    /// What erasing it would do. Null once it is erased, and while a step or a copy is open.
    pub erase: Option<EraseOffer>,
    /// The process that this one repeats.
    pub sent_again_from: Option<SentAgain>,
    /// The process that repeats this one.
    pub sent_again_as: Option<SentAgain>,
    /// Those of other cases that share its reference, order key or a `search` value; the closest first.
    pub related: Vec<Process>,
}

/// A case of several steps, as one story.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Steps {
    /// Where the case is now, in one sentence.
    pub sentence: String,
    /// When its first step was accepted.
    pub began_at: Time,
    /// Null while a step is open.
    pub finished_at: Option<Time>,
    /// From `began_at` to `finished_at`, or to now.
    pub total_ms: i64,
    /// In order, less any that retention has deleted.
    pub items: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Step {
    pub id: String,
    pub flow: String,
    pub state: State,
    pub vendor: Option<String>,
    /// Its verdict, once it is final.
    pub label: Option<String>,
    /// The person who settled it.
    pub decided_by: Option<String>,
    pub created_at: Time,
    pub finished_at: Option<Time>,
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
pub struct EraseOffer {
    pub consequence: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SentAgain {
    /// The other process of the two.
    pub id: String,
    pub by: String,
    pub at: Time,
    pub reason: String,
}
