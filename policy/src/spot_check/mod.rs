//! A random share of a flow's results gets a second look after the fact. That measures how often each vendor is wrong.

mod findings;
mod sample;

pub use findings::Findings;
pub use sample::{Sample, Worsening};
use serde::{Deserialize, Serialize};

use crate::Ms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpotCheck {
    Open,
    Answered { agrees: bool, by: String, at: Ms },
}
