//! One batch, in the same sequence as the server's `Turn`.

use std::collections::{BTreeMap, BTreeSet};

use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::batch::Batch;
use seawall_policy::effects::{OutageEdge, PingTicket, Send, Ticket};
use seawall_policy::lifecycle::{Intervention, Refusal, Submission};
use seawall_policy::overrides::{Change, Command, Conflict};
use seawall_policy::process::ProcessId;
use seawall_policy::refs::{ByRef, Holders, Keep, Match};
use seawall_policy::settings::Settings;

use super::store::{Early, Store, Tables, Transaction};

const MAX_DISPATCH_ROUNDS: usize = 3;

#[derive(Clone, Debug)]
pub enum Event {
    Submit(Submission),
    Callback(Target, Answer),
    Intervene(ProcessId, Intervention),
    Command(Command),
    Reply(Ticket, Answer, Ms),
    NotSent(Ticket),
    Polled(Ticket, Answer),
    Pinged(PingTicket, Answer),
    Delivered { process: ProcessId, number: u32, lease_until: Ms, answer: Answer },
}

#[derive(Clone, Debug)]
pub enum Target {
    Call(ProcessId, usize),
    Ref { vendor: String, vendor_ref: String },
}

/// What a batch tells and sends once it is committed.
#[derive(Default)]
pub struct Done {
    pub accepted: Vec<(ProcessId, Submission)>,
    pub interventions: Vec<(ProcessId, Intervention, Result<bool, Refusal>)>,
    pub commands: Vec<(Command, Result<Change, Conflict>)>,
    pub expired: Vec<Change>,
    pub sends: Vec<Send>,
    pub pings: Vec<PingTicket>,
    pub outages: Vec<(String, OutageEdge)>,
    pub rows_read: usize,
    pub wake_at: Option<Ms>,
}

pub struct Conditions<'a> {
    pub settings: &'a Settings,
    pub now: Ms,
    pub seed: u64,
    pub max_timers: usize,
    /// What the node has noticed of the wall clock since its last batch.
    pub clock_step: Ms,
    pub connections: u32,
}

struct Turn<'a> {
    store: &'a Store,
    batch: Batch<'a>,
    holders: &'a mut BTreeSet<(String, ProcessId)>,
    early: &'a mut Vec<Early>,
    done: Done,
}

pub fn take(store: &Store, conditions: &Conditions, events: &[Event]) -> (Transaction, Done) {
    let Conditions { settings, now, seed, max_timers, clock_step, connections } = *conditions;
    let mut tables = store.tables.clone();
    let Tables { shared, holders, early } = &mut tables;
    shared.follow_clock(clock_step);
    shared.ledger.written_at = now;
    let clock_steps = shared.ledger.clock_steps;
    let mut turn =
        Turn { store, batch: Batch::begin(now, settings, shared, seed), holders, early, done: Done::default() };
    turn.batch.connections = connections;
    turn.take_events(events);
    let fires_timers = turn.batch.shared.ledger.wake_at.is_some_and(|at| at <= now);
    if fires_timers {
        turn.load(store.due(now - clock_steps, max_timers));
        turn.batch.fire_timers();
    }
    for event in events {
        let Event::Submit(submission) = event else { continue };
        turn.done.accepted.extend(turn.batch.accept(submission.clone()).map(|id| (id, submission.clone())));
    }
    turn.pass_on_keys();
    let has_work_left = turn.dispatch();
    turn.batch.start_pings();
    let gate_timer = turn.batch.close();

    let Turn { batch, done, .. } = turn;
    let loaded_timers = batch.processes.values().filter_map(|loaded| loaded.process.wake_at);
    let other_timer = match fires_timers {
        true => store.timers().filter(|(_, id)| batch.get(*id).is_none()).map(|(at, _)| at + clock_steps).min(),
        false => batch.shared.ledger.wake_at,
    };
    let process_timer = loaded_timers.chain(other_timer).min();
    batch.shared.ledger.wake_at = process_timer;
    let done = Done {
        expired: batch.effects.expired,
        sends: batch.effects.sends,
        pings: batch.effects.pings,
        outages: batch.effects.outages,
        rows_read: batch.processes.len(),
        wake_at: [has_work_left.then_some(now), gate_timer, process_timer].into_iter().flatten().min(),
        ..done
    };
    let changed = batch.processes.into_values().map(|loaded| *loaded).filter(|loaded| loaded.changed).collect();
    let results = batch.effects.results;
    (Transaction { changed, results, tables }, done)
}

impl Event {
    /// Answers are kept while the database is down; whoever sent one of the others is turned away.
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Reply(..) | Self::NotSent(_) | Self::Polled(..) | Self::Delivered { .. })
    }

    pub fn process(&self) -> Option<ProcessId> {
        match self {
            Self::Reply(ticket, ..) | Self::NotSent(ticket) | Self::Polled(ticket, _) => Some(ticket.process),
            Self::Callback(Target::Call(id, _), _) | Self::Intervene(id, _) => Some(*id),
            Self::Delivered { process, .. } => Some(*process),
            Self::Submit(_) | Self::Command(_) | Self::Pinged(..) | Self::Callback(Target::Ref { .. }, _) => None,
        }
    }
}

impl Turn<'_> {
    fn load(&mut self, ids: impl IntoIterator<Item = ProcessId>) {
        for process in ids.into_iter().filter_map(|id| self.store.processes.get(&id)) {
            self.batch.load(process.clone());
        }
    }

    fn take_events(&mut self, events: &[Event]) {
        for event in events {
            match event {
                Event::Command(command) => self.done.commands.push((command.clone(), self.batch.command(command))),
                Event::Pinged(ticket, answer) => self.batch.pinged(ticket, answer),
                _ => {}
            }
        }
        self.load(events.iter().filter_map(Event::process));
        for event in events {
            let Event::Callback(target, answer) = event else { continue };
            self.take_callback(target, answer);
        }
        for (id, event) in events.iter().filter(|event| event.is_answer()).filter_map(|e| Some((e.process()?, e))) {
            self.batch.step(id, |step| match event {
                Event::Reply(ticket, answer, latency) => step.reply(*ticket, answer, *latency),
                Event::NotSent(ticket) => step.not_sent(*ticket, None),
                Event::Polled(ticket, answer) => step.polled(*ticket, answer),
                Event::Delivered { number, lease_until, answer, .. } => {
                    step.delivered(*number, *lease_until, answer, 1)
                }
                Event::Submit(_)
                | Event::Callback(..)
                | Event::Intervene(..)
                | Event::Command(_)
                | Event::Pinged(..) => {}
            });
        }
        let learned = &self.batch.effects.refs;
        let is_learned =
            |early: &mut Early| learned.iter().any(|l| l.vendor == early.vendor && l.vendor_ref == early.vendor_ref);
        for early in Vec::from_iter(self.early.extract_if(.., is_learned)) {
            self.take_by_ref(early, |batch, holders, callback| batch.match_kept_callback(holders, callback));
        }
        for event in events {
            let Event::Intervene(id, intervention) = event else { continue };
            let outcome = self.batch.step(*id, |step| step.intervene(intervention)).unwrap();
            self.done.interventions.push((*id, intervention.clone(), outcome));
        }
    }

    fn take_callback(&mut self, target: &Target, answer: &Answer) {
        match target.clone() {
            Target::Call(id, call) => drop(self.batch.step(id, |step| step.callback(call, answer))),
            Target::Ref { vendor, vendor_ref } => {
                let early = Early { vendor, vendor_ref, at: self.batch.now, answer: answer.clone() };
                self.take_by_ref(early, |batch, holders, callback| batch.match_callback(holders, callback));
            }
        }
    }

    fn take_by_ref(&mut self, early: Early, find: fn(&Batch, &Holders, &ByRef) -> Match) {
        let Early { vendor, vendor_ref, at, answer } = &early;
        self.load(self.store.with_ref(vendor, vendor_ref));
        let found =
            find(&self.batch, &self.batch.holders(), &ByRef { vendor, vendor_ref, came_at: *at, proven_for: None });
        for ((id, call), weight) in found.calls {
            self.batch.step(id, |step| step.callback(call, &weight.apply(answer.clone())));
        }
        self.early.extend((found.keep != Keep::No).then_some(early));
    }

    fn pass_on_keys(&mut self) {
        loop {
            let mut keys = BTreeMap::new();
            for process in self.batch.processes.values().map(|loaded| &loaded.process) {
                let Some(key) = &process.order_key else { continue };
                let holder = (key.clone(), process.id);
                if if process.holds_key { self.holders.insert(holder) } else { self.holders.remove(&holder) } {
                    *keys.entry(key.clone()).or_insert(false) |= !process.holds_key;
                }
            }
            if keys.is_empty() {
                return;
            }
            let head = |key: &String| self.holders.range((key.clone(), 0)..=(key.clone(), ProcessId::MAX)).next();
            let heads: BTreeMap<String, ProcessId> = keys.keys().filter_map(head).cloned().collect();
            self.load(heads.iter().filter(|(key, _)| keys[*key]).map(|(_, id)| *id));
            self.batch.line_up(&heads);
        }
    }

    /// Answers whether work is left for the next batch.
    fn dispatch(&mut self) -> bool {
        for _ in 0..MAX_DISPATCH_ROUNDS {
            let openings = self.batch.openings();
            if openings.is_empty() {
                return false;
            }
            for opening in &openings {
                self.load(self.store.front_of_lane(opening, self.batch.rows_needed(opening)));
            }
            self.batch.dispatch(&openings);
            self.pass_on_keys();
        }
        !self.batch.openings().is_empty()
    }
}
