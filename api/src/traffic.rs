use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Who goes first for a shared vendor's pool and rate. The most urgent sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Urgency {
    High,
    #[default]
    Normal,
    Low,
}

/// By vendor, the percentage of new work that tries it first. The rest begins at the first vendor that has no share.
pub type Split = BTreeMap<String, u32>;

/// One vendor's part of a flow's new work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Share {
    pub vendor: String,
    /// What the order and the split give it while every vendor is well.
    pub planned_percent: u32,
    /// What goes to it now, with paused and stopped vendors passed over.
    pub routed_percent: u32,
    /// How many of the flow's latest processes were sent to it first: about 1,000 in all, within 15 minutes, and none
    /// from before the priority in force.
    pub sent: u64,
}

/// The vendor that work tries first, unless its share names another.
pub fn first_without_share<'v>(order: impl IntoIterator<Item = &'v str> + Clone, split: &Split) -> Option<&'v str> {
    order.clone().into_iter().find(|vendor| !split.contains_key(*vendor)).or(order.into_iter().next())
}
