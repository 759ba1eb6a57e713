use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Cause, Process, State, Time};

pub const DEFAULT_PAGE_ITEMS: u32 = 50;
pub const MAX_PAGE_ITEMS: u32 = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `cursor` of the next page.
    pub next: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Newest,
    Oldest,
}

/// The answer of `GET /processes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProcessPage {
    pub items: Vec<Process>,
    /// The `cursor` of the next page.
    pub next: Option<String>,
    /// Only with `q`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Searched>,
}

/// What `q` finds among all processes, whatever the other filters are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Searched {
    pub has_exact: bool,
    /// Some process matches only loosely.
    pub has_loose: bool,
    /// The one process that `q` can mean, if there is no doubt.
    pub opens: Option<String>,
}

/// A loose match may be another customer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Match {
    Exact,
    Loose,
}

/// The query of `GET /processes`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ProcessQuery {
    pub flow: Option<String>,
    pub state: Option<State>,
    /// True for every state that is not final.
    pub open: Option<bool>,
    /// The latest vendor.
    pub vendor: Option<String>,
    pub stuck: Option<bool>,
    /// True for queued processes whose `not_before` has not come.
    pub scheduled: Option<bool>,
    /// Why it is stuck. `expired` finds those that failed for that cause.
    pub cause: Option<Cause>,
    /// True for processes that heard news from a vendor after their final state.
    pub late: Option<bool>,
    /// Why it missed its SLA.
    pub missed: Option<Cause>,
    /// Exactly this order key.
    pub order_key: Option<String>,
    /// Exactly this reference. An `app` key must give it.
    pub reference: Option<String>,
    /// Finished with exactly this label.
    pub label: Option<String>,
    /// Finished with exactly this reason.
    pub reason: Option<String>,
    /// Accepted at or after this time.
    pub from: Option<Time>,
    /// Accepted before this time.
    pub to: Option<Time>,
    /// An id, reference, order key, vendor's ref, `search` value or phone number.
    pub q: Option<String>,
    /// Whether to list the loose matches of `q` too. Unless it is given, they are listed where none is exact.
    pub loose: Option<bool>,
    pub order: Option<Order>,
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}
