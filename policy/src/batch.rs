//! The decisions of one batch. The caller loads processes, steps them, and stores what changed.

use std::collections::{BTreeMap, BTreeSet};

use crate::Ms;
use crate::census::Footprint;
use crate::effects::Effects;
use crate::entry::Entry;
use crate::lifecycle::{self, Step, Submission};
use crate::process::{Process, ProcessId, first_id_at};
use crate::routing::Lane;
use crate::settings::Settings;
use crate::shared::Shared;

pub struct Batch<'a> {
    pub now: Ms,
    pub settings: &'a Settings,
    pub shared: &'a mut Shared,
    pub effects: Effects,
    pub processes: BTreeMap<ProcessId, Box<Loaded>>,
    /// How many more connections this node could open when the batch began.
    pub connections: u32,
    /// Where live work begins, in lanes whose oldest work has turned out to be past its deadline.
    pub(crate) live_after: BTreeMap<Lane, ProcessId>,
    pub(crate) random: fastrand::Rng,
}

pub struct Loaded {
    pub process: Process,
    /// None for a process that this batch accepted.
    pub stored: Option<Footprint>,
    pub footprint: Footprint,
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
            live_after: BTreeMap::new(),
            random: fastrand::Rng::with_seed(seed),
        };
        for name in settings.vendors.keys() {
            let limits = batch.shared.limits(settings, name);
            let state = batch.shared.vendor_mut(name);
            state.polls_held_until.take_if(|until| *until <= now);
            if state.gate.tick(&limits, now) {
                state.breaker_moved(name, &mut batch.effects, settings, now);
            }
        }
        for (name, flow) in &settings.flows {
            batch.shared.flow_mut(name).receiver.tick(&flow.receiver.unwrap_or_default(), now);
        }
        batch.expire_overrides();
        batch
    }

    /// Takes in a stored process, unless the batch has it already.
    pub fn load(&mut self, mut process: Process) {
        self.processes.entry(process.id).or_insert_with(|| {
            process.follow_clock(self.shared.ledger.clock_steps);
            let footprint = Footprint::of(&process);
            Box::new(Loaded {
                process,
                stored: Some(footprint.clone()),
                footprint,
                changed: false,
                entries: Vec::new(),
            })
        });
    }

    pub fn get(&self, id: ProcessId) -> Option<&Process> {
        self.processes.get(&id).map(|loaded| &loaded.process)
    }

    /// None when the flow's queue is full.
    pub fn accept(&mut self, submission: Submission) -> Option<ProcessId> {
        if self.shared.queue_room(self.settings, &submission.flow) == 0 {
            return None;
        }
        let id = first_id_at(self.now).max(self.shared.ledger.last_id + 1);
        self.shared.ledger.last_id = id;
        self.shared.ledger.tallies.flow(&submission.flow, self.now).arrived += 1;
        let flow = self.settings.flow(&submission.flow);
        let mut process = lifecycle::accept(id, flow, submission, self.now, self.shared.ledger.clock_steps);
        process.downtime_before = self.shared.downtime(&process.flow, self.now);
        let footprint = Footprint::of(&process);
        footprint.add_to(self.shared, &process.flow);
        let loaded = Loaded { process, stored: None, footprint, changed: true, entries: Vec::new() };
        self.processes.insert(id, Box::new(loaded));
        Some(id)
    }

    /// Applies one event to a loaded process, then its timers that are due. None if it is not loaded.
    pub fn step<R>(&mut self, id: ProcessId, event: impl FnOnce(&mut Step<'_>) -> R) -> Option<R> {
        let loaded = self.processes.get_mut(&id)?;
        let mut step = Step {
            now: self.now,
            settings: self.settings,
            flow: self.settings.flow(&loaded.process.flow),
            shared: self.shared,
            effects: &mut self.effects,
            random: &mut self.random,
            process: &mut loaded.process,
            entries: &mut loaded.entries,
        };
        let answer = step.run(event);
        let footprint = Footprint::of(&loaded.process);
        if footprint != loaded.footprint {
            loaded.footprint.take_from(self.shared, &loaded.process.flow);
            footprint.add_to(self.shared, &loaded.process.flow);
            loaded.footprint = footprint;
        }
        loaded.changed = true;
        Some(answer)
    }

    /// For a node's first batch. Calls that died with it will get no reply, and their vendors are not to blame.
    pub fn forget_unanswered_calls(&mut self) {
        self.shared.vendors.values_mut().for_each(|vendor| vendor.evidence.reply_wait.forget());
    }

    /// Counts a callback that could not be verified or read.
    pub fn refuse_callback(&mut self, vendor: &str) {
        self.shared.ledger.tallies.vendor(vendor, self.now).refused_callbacks += 1;
        let evidence = &mut self.shared.vendor_mut(vendor).evidence;
        evidence.refused_callbacks = Some((evidence.refused_callbacks(self.now) + 1, self.now));
    }

    /// Fires the timers of every loaded process that has one due.
    pub fn fire_timers(&mut self) {
        let is_due = |loaded: &Loaded| loaded.process.wake_at.is_some_and(|at| at <= self.now);
        let due: Vec<ProcessId> =
            self.processes.iter().filter(|(_, loaded)| is_due(loaded)).map(|(id, _)| *id).collect();
        for id in due {
            self.step(id, |_| ());
        }
    }

    /// Tells the processes of these order keys who is now the oldest holder. Each head must be loaded.
    pub fn line_up(&mut self, heads: &BTreeMap<String, ProcessId>) {
        let heads_now: BTreeSet<ProcessId> = heads.values().copied().collect();
        let mut newcomers = Vec::new();
        for (id, loaded) in self
            .processes
            .iter()
            .filter(|(id, loaded)| loaded.process.blocked && loaded.process.entries == 0 && !heads_now.contains(id))
        {
            newcomers.extend(loaded.process.order_key.as_ref().and_then(|key| heads.get(key)).map(|head| (*id, *head)));
        }
        for (id, head) in newcomers {
            self.step(id, |step| step.wait_behind(head));
        }
        for head in heads_now {
            if self.get(head).is_some_and(|process| process.blocked) {
                self.step(head, |step| step.unblock());
            }
        }
    }
}
