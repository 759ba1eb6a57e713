//! The state that all nodes share besides the processes: gates, overrides and counts.

mod downtime;
pub mod outage;
pub mod outdated;
pub mod ping;
mod tracked;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use downtime::Downtime;
use outage::Outage;
use outdated::Outdated;
use ping::Pings;
use seawall_api::{Split, State, Urgency};
use serde::{Deserialize, Serialize};
pub use tracked::Tracked;

use crate::counts::Counts;
use crate::evidence::{FlowEvidence, VendorEvidence};
use crate::gate::Gate;
use crate::lane::Lane;
use crate::overrides::{Overridden, Priority, Revision, in_order};
use crate::settings::{GateSettings, PoolSettings, Settings};
use crate::shortage::Shortage;
use crate::spot_check::Findings;
use crate::tally::Tallies;
use crate::{Ms, ProcessId, is_default};

/// A shortage is reported for this long after it last held a request back.
const REPORT_SHORTAGE_FOR: Ms = 30_000;

#[derive(Clone, Debug, Default)]
pub struct Shared {
    pub global: GlobalState,
    pub vendors: Tracked<VendorState>,
    pub flows: Tracked<FlowState>,
    /// When a batch next looks at every vendor and flow. It is not stored, so the first batch after a read does.
    pub(crate) round_at: Ms,
}

/// What belongs to no one vendor or flow. Nearly every batch changes it. Its row has the kind `ledger`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GlobalState {
    /// Counts the batches that changed anything.
    pub revision: i64,
    /// The number of the config in force. A node decides nothing until it has that one.
    #[serde(default)]
    pub config: i64,
    /// By flow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outdated: BTreeMap<String, Outdated>,
    pub last_id: ProcessId,
    /// No process has a timer before this, so until then a batch need not look for any.
    pub wake_at: Option<Ms>,
    /// No process begins or expires before this. A step of the clock does not move it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wall_wake_at: Option<Ms>,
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

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VendorState {
    #[serde_with(skip_apply)]
    pub gate: Gate,
    pub polls_out: u32,
    /// It has throttled a poll, so none goes out before then.
    pub polls_held_until: Option<Ms>,
    /// Counted while polls wait for the rate that they share with submits.
    pub submits_since_poll: u32,
    /// For each urgency, how many submits of each higher one have gone ahead of its waiting work since its last turn.
    pub passed_over: BTreeMap<Urgency, BTreeMap<Urgency, u32>>,
    /// Callbacks that are stored because they match no call yet.
    pub early_callbacks: u64,
    /// Work waits because a node has as many of its files, inputs or replies as fit in memory.
    pub is_full_of_files: bool,
    pub evidence: VendorEvidence,
    pub findings: Findings,
    pub pings: Pings,
    /// The latest, which may be over.
    pub outage: Option<Outage>,
    pub pause: Option<Overridden>,
    pub pool: Option<(PoolSettings, Overridden)>,
    pub revision: Revision,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlowState {
    #[serde(rename = "census")]
    #[serde_with(skip_apply)]
    pub counts: Counts,
    pub receiver: Gate,
    pub downtime: Downtime,
    pub evidence: FlowEvidence,
    pub priority: Option<Priority>,
    /// Those that outlast `priority`. The last returns first.
    pub covered_priorities: Vec<Priority>,
    pub revision: Revision,
}

impl GlobalState {
    pub(crate) fn note_shortage(&mut self, shortage: Shortage, now: Ms) {
        // Noting it more often would make every idle batch a write.
        if self.shortage.is_none_or(|(at, noted)| noted != shortage || now - at >= 1_000) {
            self.shortage = Some((now, shortage));
        }
    }

    pub fn recent_shortage(&self, now: Ms) -> Option<Shortage> {
        self.shortage.filter(|(at, _)| now - at < REPORT_SHORTAGE_FOR).map(|(_, shortage)| shortage)
    }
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
        self.vendors.touch(name)
    }

    pub fn flow_mut(&mut self, name: &str) -> &mut FlowState {
        self.flows.touch(name)
    }

    /// Comes once their rows are written.
    pub fn mark_stored(&mut self) {
        self.vendors.mark_stored();
        self.flows.mark_stored();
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
        let order = self.flow(flow).priority.as_ref().map_or(&[][..], |priority| &priority.vendors);
        in_order(&settings.flow(flow).vendors, order)
    }

    /// A person's priority replaces the config's split, even with none.
    pub fn split<'s>(&'s self, settings: &'s Settings, flow: &str) -> &'s Split {
        self.flow(flow).priority.as_ref().map_or(&settings.flow(flow).split, |priority| &priority.split)
    }

    /// How many processes, of all flows, are in this state and went to this vendor last.
    pub fn count_at(&self, state: State, vendor: &str) -> u64 {
        self.flows.values().map(|flow| flow.counts.count_at(state, vendor)).sum()
    }

    /// How many more processes the flow's `queue` takes.
    pub fn queue_room(&self, settings: &Settings, flow: &str) -> u64 {
        settings.flow(flow).queue.saturating_sub(self.flow(flow).counts.running())
    }
}
