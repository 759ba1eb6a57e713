use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// An error, as RFC 9457 describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: u16,
    /// The cause and the remedy, fit to show to a person.
    pub detail: String,
    /// A short name for programs, such as `stale_version`, `needs_force` or `not_allowed`.
    pub code: String,
}
