//! The state that all nodes share besides the processes: gates, overrides and counts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use seawall_api::State;
use serde::{Deserialize, Serialize};

use crate::census::Census;
use crate::downtime::Downtime;
use crate::evidence::{FlowEvidence, VendorEvidence};
use crate::gate::Gate;
use crate::outage::Outage;
use crate::overrides::{Overridden, Revision};
use crate::ping::Pings;
use crate::priority::in_order;
use crate::process::ProcessId;
use crate::routing::Lane;
use crate::settings::{GateSettings, PoolSettings, Settings};
use crate::shortage::Shortage;
use crate::tally::Tallies;
use crate::{Ms, is_default, named};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shared {
    pub ledger: Ledger,
    pub vendors: BTreeMap<String, VendorState>,
    pub flows: BTreeMap<String, FlowState>,
}

/// What nearly every batch changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Counts the batches that changed anything.
    pub revision: i64,
    pub last_id: ProcessId,
    /// No process has a timer before this, so until then a batch need not look for any.
    pub wake_at: Option<Ms>,
    /// Events that were held for a damaged process may be ready, so the next batch must look.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_released_events: bool,
    /// How many processes wait in each lane that is not empty.
    pub lanes: BTreeMap<Lane, u64>,
    /// The last process to leave each lane that is served in a circle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cursors: BTreeMap<Lane, ProcessId>,
    /// Tallies not yet added to the rollups. Keeping them here costs a batch one row instead of dozens.
    pub tallies: Tallies,
    pub rolled_up_at: Ms,
    /// When the latest of the processes finished that retention has deleted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted_until: Option<Ms>,
    /// The sum of all the steps that the wall clock has made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock_steps: Ms,
    /// When a batch last changed anything.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written_at: Ms,
    /// When a node last held a request back for want of something of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shortage: Option<(Ms, Shortage)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VendorState {
    pub gate: Gate,
    #[serde(default, skip_serializing_if = "is_default")]
    pub polls_out: u32,
    /// It has throttled a poll, so none goes out before then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub polls_held_until: Option<Ms>,
    /// Counted while polls wait for the rate that they share with submits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submits_since_poll: u32,
    /// Callbacks that are stored because they match no call yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early_callbacks: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: VendorEvidence,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pings: Pings,
    /// The latest, which may be over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outage: Option<Outage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pause: Option<Overridden>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pool: Option<(PoolSettings, Overridden)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: Revision,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlowState {
    pub census: Census,
    #[serde(default, skip_serializing_if = "is_default")]
    pub receiver: Gate,
    #[serde(default, skip_serializing_if = "is_default")]
    pub downtime: Downtime,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evidence: FlowEvidence,
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: Option<(Vec<String>, Overridden)>,
    /// Those that outlast `priority`. The last returns first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub covered_priorities: Vec<(Vec<String>, Overridden)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: Revision,
}

impl VendorState {
    /// The count is too low for a moment after the vendor's row was lost.
    pub fn forget_early_callback(&mut self) {
        self.early_callbacks = self.early_callbacks.saturating_sub(1);
    }
}

static UNUSED_VENDOR: LazyLock<VendorState> = LazyLock::new(VendorState::default);
static UNUSED_FLOW: LazyLock<FlowState> = LazyLock::new(FlowState::default);

impl Shared {
    pub fn vendor(&self, name: &str) -> &VendorState {
        self.vendors.get(name).unwrap_or(&UNUSED_VENDOR)
    }

    pub fn flow(&self, name: &str) -> &FlowState {
        self.flows.get(name).unwrap_or(&UNUSED_FLOW)
    }

    pub fn vendor_mut(&mut self, name: &str) -> &mut VendorState {
        named(&mut self.vendors, name)
    }

    pub fn flow_mut(&mut self, name: &str) -> &mut FlowState {
        named(&mut self.flows, name)
    }

    /// The vendor's limits from the config, with a person's pool in place of the config's.
    pub fn limits(&self, settings: &Settings, vendor: &str) -> GateSettings {
        let configured = settings.vendor(vendor).gate;
        GateSettings {
            pool: self.vendor(vendor).pool.as_ref().map_or(configured.pool, |(pool, _)| *pool),
            ..configured
        }
    }

    /// The flow's vendors in today's priority.
    pub fn priority<'s>(&self, settings: &'s Settings, flow: &str) -> Vec<&'s str> {
        let order = self.flow(flow).priority.as_ref().map_or(&[][..], |(order, _)| order);
        in_order(&settings.flow(flow).vendors, order)
    }

    /// How many processes, of all flows, are in this state and went to this vendor last.
    pub fn count_at(&self, state: State, vendor: &str) -> u64 {
        self.flows.values().map(|flow| flow.census.count_at(state, vendor)).sum()
    }

    /// How many more processes the flow's `queue` takes.
    pub fn queue_room(&self, settings: &Settings, flow: &str) -> u64 {
        settings.flow(flow).queue.saturating_sub(self.flow(flow).census.running())
    }
}
