//! The part of the config that decisions depend on, already checked.

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use seawall_api::MAX_POOL_CALLS;
use seawall_api::{Split, Urgency};
use serde::{Deserialize, Serialize};

use crate::Ms;
use crate::upload::{MAX_UPLOAD_BYTES, time_to_load};

/// A lease outlasts its request's timeout by this much, for the commits before and after it.
pub const LEASE_MARGIN: Ms = 5_000;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub flows: BTreeMap<String, FlowSettings>,
    pub vendors: BTreeMap<String, VendorSettings>,
}

#[derive(Clone, Debug)]
pub struct FlowSettings {
    pub vendors: Vec<String>,
    pub split: Split,
    pub urgency: Urgency,
    pub safe_to_repeat: bool,
    pub deadline: Ms,
    pub expires_after: Option<Ms>,
    pub stuck_after: Ms,
    pub on_deadline: Fallback,
    pub on_exhausted: Fallback,
    pub retry: RetrySettings,
    pub order_until: OrderUntil,
    pub queue: u64,
    pub sla: SlaSettings,
    /// The source of its `review_when`.
    pub review_when: Option<String>,
    /// The percentage of its results that get a spot check.
    pub spot_check: f64,
    /// The flows that its `next` names.
    pub next: Vec<String>,
    /// The limits of the application's webhook, if the flow publishes.
    pub receiver: Option<GateSettings>,
    /// The scheme, host and port of that webhook. Flows that share them fail together.
    pub receiver_origin: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fallback {
    Review,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderUntil {
    Final,
    Accepted,
}

#[derive(Clone, Copy, Debug)]
pub struct RetrySettings {
    /// Per vendor, the first included. With none stated, work outlasts an outage by going round its vendors.
    pub attempts: Option<u32>,
    pub first: Ms,
    pub max: Ms,
}

impl Default for RetrySettings {
    fn default() -> Self {
        Self { attempts: None, first: 1_000, max: 60_000 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SlaSettings {
    pub within: Ms,
    pub percent: f64,
}

#[derive(Clone, Debug, Default)]
pub struct VendorSettings {
    pub gate: GateSettings,
    pub resend_within: Option<Ms>,
    pub answer_within: Option<Ms>,
    /// It splits work into parts, and reports on each by itself.
    pub has_parts: bool,
    pub has_token: bool,
    /// Its requests carry the content of files, and not only their addresses.
    pub takes_files: bool,
    /// How many `prepare` requests go before a submit.
    pub prepares: u32,
    pub callback: Option<CallbackSettings>,
    pub poll: Option<PollSettings>,
    pub fetch: Option<FetchSettings>,
    pub ping_every: Option<Ms>,
}

impl VendorSettings {
    /// For that many harmless requests in a row. A token may add three: itself, its renewal, and one request again.
    pub fn lease_for(&self, requests: u32) -> Ms {
        self.gate.timeout * Ms::from(requests + if self.has_token { 3 } else { 0 }) + LEASE_MARGIN
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FetchSettings {
    /// The fetch's request uses `ref`.
    pub needs_ref: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct CallbackSettings {
    /// Callbacks find their call by the vendor's ref alone, so none can settle a submit whose reply was lost.
    pub needs_ref: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PollSettings {
    pub after: Ms,
    pub every: Ms,
    /// The poll's request uses `ref`.
    pub needs_ref: bool,
}

/// What limits the requests to one vendor or receiver.
#[derive(Clone, Copy, Debug)]
pub struct GateSettings {
    pub timeout: Ms,
    pub pool: PoolSettings,
    pub breaker: BreakerSettings,
    pub rate: Option<RateSettings>,
}

impl Default for GateSettings {
    fn default() -> Self {
        Self { timeout: 10_000, pool: PoolSettings::default(), breaker: BreakerSettings::default(), rate: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PoolSettings {
    pub core: u32,
    pub max: u32,
}

impl Default for PoolSettings {
    fn default() -> Self {
        Self { core: 32, max: 256 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BreakerSettings {
    pub window: Ms,
    pub min_calls: u32,
    pub failure_percent: u32,
    pub consecutive: u32,
    pub open_for: Ms,
    pub probes: u32,
    pub slow: Option<Ms>,
}

impl Default for BreakerSettings {
    fn default() -> Self {
        Self {
            window: 30_000,
            min_calls: 20,
            failure_percent: 50,
            consecutive: 10,
            open_for: 15_000,
            probes: 3,
            slow: None,
        }
    }
}

/// `calls` in every `per`.
#[derive(Clone, Copy, Debug)]
pub struct RateSettings {
    pub calls: u32,
    pub per: Ms,
}

impl RateSettings {
    pub fn per_second(self) -> f64 {
        f64::from(self.calls) * 1000.0 / self.per as f64
    }
}

// Finished processes outlive the config that made them, and may still hear from a vendor.
static DROPPED_FLOW: LazyLock<FlowSettings> = LazyLock::new(|| FlowSettings::new(Vec::new(), false));
static DROPPED_VENDOR: LazyLock<VendorSettings> = LazyLock::new(VendorSettings::default);

impl Settings {
    pub fn flow(&self, name: &str) -> &FlowSettings {
        self.flows.get(name).unwrap_or(&DROPPED_FLOW)
    }

    /// A vendor that no flow lists is retired.
    pub fn lists(&self, vendor: &str) -> bool {
        self.flows.values().any(|flow| flow.vendors.iter().any(|listed| listed == vendor))
    }

    /// Whether this flow is safe to repeat, and so is every flow that its `next` can reach. There are no loops.
    pub fn is_case_safe_to_repeat(&self, flow: &str) -> bool {
        let flow = self.flow(flow);
        flow.safe_to_repeat && flow.next.iter().all(|next| self.is_case_safe_to_repeat(next))
    }

    pub fn longest_lease(&self) -> Ms {
        let loading = |vendor: &VendorSettings| if vendor.takes_files { time_to_load(MAX_UPLOAD_BYTES) } else { 0 };
        let of_vendors = self.vendors.values().map(|vendor| vendor.lease_for(vendor.prepares.max(1)) + loading(vendor));
        let of_receivers = self.flows.values().filter_map(|flow| Some(flow.receiver?.timeout + LEASE_MARGIN));
        of_vendors.chain(of_receivers).max().unwrap_or(LEASE_MARGIN)
    }

    pub fn vendor(&self, name: &str) -> &VendorSettings {
        self.vendors.get(name).unwrap_or(&DROPPED_VENDOR)
    }
}

impl FlowSettings {
    /// A flow with every optional key at its default.
    pub fn new(vendors: Vec<String>, safe_to_repeat: bool) -> Self {
        let deadline = 30 * 60_000;
        Self {
            vendors,
            split: Split::new(),
            urgency: Urgency::Normal,
            safe_to_repeat,
            deadline,
            expires_after: None,
            stuck_after: deadline / 6,
            on_deadline: Fallback::Review,
            on_exhausted: Fallback::Review,
            retry: RetrySettings::default(),
            order_until: OrderUntil::Final,
            queue: 1_000_000,
            sla: SlaSettings { within: deadline, percent: 99.0 },
            review_when: None,
            spot_check: 0.0,
            next: Vec::new(),
            receiver: None,
            receiver_origin: String::new(),
        }
    }
}
