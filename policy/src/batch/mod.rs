//! A batch is all the events that have gathered since the last one, decided together and committed in one transaction.
//!
//! `Batch` holds what the decisions work on: the time, the shared state, and the processes that have been loaded. `run`
//! takes it through its steps in order, and asks a `Host` for the rows that it needs. The server is one host and the
//! simulation is another, so the simulation proves the very sequence that the server runs.

mod callbacks;
mod commands;
mod dispatch;
mod events;
mod gates;
mod host;
mod memory;
mod order;
mod outages;
mod pings;
mod refs;
mod run;
mod steps;
mod urgency;

use std::collections::BTreeMap;

pub use dispatch::{End, Opening};
pub use events::{Addressed, Callback, Completion, Early, Events, Target};
pub use host::{Found, HasBatch, Host, IndexChanges, Matched, Query, Timers, WallTimers};
pub use refs::Weight;
pub use run::{Report, run};
pub use steps::start_steps;
pub use urgency::URGENT_PER_TURN;

use crate::effects::Effects;
use crate::entry::Entry;
use crate::index::IndexEntry;
use crate::lane::Lane;
use crate::lifecycle::{self, Step, Submission};
use crate::memory::{FilesInFlight, PayloadsInFlight, PayloadsToRead};
use crate::process::{Process, Rank, first_id_at};
use crate::settings::Settings;
use crate::shared::Shared;
use crate::step::Follows;
use crate::{Ms, ProcessId};

/// Timers fired in one batch, so that a mass of deadlines does not hold up live traffic.
const MAX_TIMERS: usize = 512;

pub type OfVendor<'a> = &'a (dyn Fn(&str) -> bool + Sync);

pub struct Batch<'a> {
    pub now: Ms,
    pub settings: &'a Settings,
    pub shared: &'a mut Shared,
    pub effects: Effects,
    pub processes: BTreeMap<ProcessId, Box<Loaded>>,
    /// How many more connections this node could open when the batch began.
    pub connections: u32,
    /// This node's, and those that the batch has added.
    pub files_in_flight: FilesInFlight,
    pub payloads_in_flight: PayloadsInFlight,
    payloads_to_read: PayloadsToRead,
    /// Whether this node must get a token before it can submit to the vendor.
    pub lacks_token: OfVendor<'a>,
    /// Whether the vendor's large replies come faster than this node takes them in.
    pub has_replies_waiting: OfVendor<'a>,
    pub max_timers: usize,
    /// False on a node that is stopping, which still records what it is told.
    pub may_send: bool,
    /// Where live work begins, in lanes whose oldest work has turned out to be past its deadline or expiry.
    live_after: BTreeMap<Lane, Rank>,
    random: fastrand::Rng,
}

pub struct Loaded {
    pub process: Process,
    /// None for a process that this batch accepted.
    pub stored: Option<IndexEntry>,
    pub index_entry: IndexEntry,
    pub changed: bool,
    /// Its new timeline entries.
    pub entries: Vec<Entry>,
}

impl<'a> Batch<'a> {
    /// Begins with the timers that belong to no process: breakers and overrides.
    pub fn begin(now: Ms, settings: &'a Settings, shared: &'a mut Shared, seed: u64) -> Self {
        let mut batch = Self {
            now,
            settings,
            shared,
            effects: Effects::default(),
            processes: BTreeMap::new(),
            connections: u32::MAX,
            files_in_flight: FilesInFlight::default(),
            payloads_in_flight: PayloadsInFlight::default(),
            payloads_to_read: PayloadsToRead::default(),
            lacks_token: &|_| false,
            has_replies_waiting: &|_| false,
            max_timers: MAX_TIMERS,
            may_send: true,
            live_after: BTreeMap::new(),
            random: fastrand::Rng::with_seed(seed),
        };
        batch.open();
        batch
    }

    /// Takes in a stored process, unless the batch has it already.
    pub fn load(&mut self, mut process: Process) {
        self.processes.entry(process.id).or_insert_with(|| {
            process.follow_clock(self.shared.global.clock_steps);
            let index_entry = IndexEntry::of(&process);
            Box::new(Loaded {
                process,
                stored: Some(index_entry.clone()),
                index_entry,
                changed: false,
                entries: Vec::new(),
            })
        });
    }

    pub fn get(&self, id: ProcessId) -> Option<&Process> {
        self.processes.get(&id).map(|loaded| &loaded.process)
    }

    /// The processes whose rows must be written.
    pub fn changed(&self) -> Vec<&Loaded> {
        self.processes.values().map(Box::as_ref).filter(|loaded| loaded.changed).collect()
    }

    /// None when the flow's queue is full, or the flow has just left the config.
    pub fn accept(&mut self, submission: Submission) -> Option<ProcessId> {
        let has_room = self.shared.queue_room(self.settings, &submission.flow) > 0;
        (has_room && self.settings.flows.contains_key(&submission.flow)).then(|| self.add(submission, None))
    }

    fn add(&mut self, submission: Submission, follows: Option<Box<Follows>>) -> ProcessId {
        let id = first_id_at(self.now).max(self.shared.global.last_id + 1);
        self.shared.global.last_id = id;
        let process = Process { follows, ..lifecycle::accept(id, submission, self.settings, self.shared, self.now) };
        let index_entry = IndexEntry::of(&process);
        index_entry.add_to(self.shared, &process.flow);
        let loaded = Loaded { process, stored: None, index_entry, changed: true, entries: Vec::new() };
        self.processes.insert(id, Box::new(loaded));
        id
    }

    /// Applies one event to a loaded process, then its timers that are due. None if it is not loaded.
    pub fn step<R>(&mut self, id: ProcessId, event: impl FnOnce(&mut Step<'_>) -> R) -> Option<R> {
        let loaded = self.processes.get_mut(&id)?;
        let (results, bodies) = (self.effects.results.len(), self.effects.bodies.len());
        let mut step = Step {
            now: self.now,
            settings: self.settings,
            flow: self.settings.flow(&loaded.process.flow),
            lacks_token: self.lacks_token,
            shared: self.shared,
            effects: &mut self.effects,
            random: &mut self.random,
            process: &mut loaded.process,
            entries: &mut loaded.entries,
        };
        let answer = step.run(event);
        let kept = self.effects.results.iter().skip(results).map(|(_, result)| result);
        let kept = kept.chain(self.effects.bodies.iter().skip(bodies).map(|(.., body)| body));
        kept.for_each(|text| loaded.process.sizes.note_reply(text.len()));
        let index_entry = IndexEntry::of(&loaded.process);
        if index_entry != loaded.index_entry {
            loaded.index_entry.take_from(self.shared, &loaded.process.flow);
            index_entry.add_to(self.shared, &loaded.process.flow);
            loaded.index_entry = index_entry;
        }
        loaded.changed = true;
        Some(answer)
    }

    /// For a node's first batch. Calls that died with it will get no reply, and their vendors are not to blame.
    pub fn forget_unanswered_calls(&mut self) {
        self.shared.vendors.values_mut().for_each(|vendor| vendor.evidence.reply_wait.forget());
    }

    /// Counts a callback that could not be verified or read.
    fn refuse_callback(&mut self, vendor: &str) {
        self.shared.global.tallies.vendor(vendor, self.now).refused_callbacks += 1;
        let evidence = &mut self.shared.vendor_mut(vendor).evidence;
        evidence.refused_callbacks = Some((evidence.refused_callbacks(self.now) + 1, self.now));
    }

    /// Fires the timers of every loaded process that has one due.
    fn fire_timers(&mut self) {
        let is_due = |Loaded { process, .. }: &Loaded| {
            process.wake_at.into_iter().chain(process.wall_timer()).any(|at| at <= self.now)
        };
        let due: Vec<ProcessId> =
            self.processes.iter().filter(|(_, loaded)| is_due(loaded)).map(|(id, _)| *id).collect();
        for id in due {
            self.step(id, |_| ());
        }
    }
}
