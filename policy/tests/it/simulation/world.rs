//! The clock, the agenda of what happens next, and a node that can crash. A run is a storm, then calm.
//!
//! A batch runs only for an event or for the timer that the last batch asked for, so a lost wake-up shows.

use std::collections::{BTreeMap, BTreeSet};

use seawall_api::State;
use seawall_policy::clock::{self, Reading};
use seawall_policy::lifecycle::Submission;
use seawall_policy::overrides::Change;
use seawall_policy::process::Process;
use seawall_policy::settings::Settings;
use seawall_policy::{Ms, ProcessId};

use super::check::{self, Experience, Overrides, Record, Traffic, Turns};
use super::dice::Dice;
use super::files::Files;
use super::network::InTransit;
use super::scenario::LONG_DEADLINE;
use super::trace::Trace;
use super::vendor::{MOODS, Mood, OUTAGES, REFUSALS};
use super::{people, scenario};
use crate::support::node::{self, Conditions, Event};
use crate::support::store::Store;

pub const START: Ms = 1_000_000_000;
/// Work in review is polled for a month. A run ends once those polls are further apart than the slowest job takes.
const SLOWEST_JOB: Ms = 250_000;
/// Far more than any run needs. Reaching it means that something never comes to rest.
const MAX_BATCHES: u32 = 50_000;

pub enum Happening {
    Arrives(Event),
    Lands(InTransit),
    /// An answer comes back to the node, if that has not crashed since.
    Returns(u32, Event),
    Submission,
    Intervention,
    Erasure,
    Withdrawal,
    SpotCheck,
    Command,
    ChangeOfMood,
    Reload,
    Outage,
    LongOutage,
    Calm,
    /// The config loses its pings, which would otherwise keep the run from coming to rest.
    NoMorePings,
}

pub struct World {
    /// The true time, which the node reads from its steady clock.
    pub now: Ms,
    /// What the wall clock adds to that.
    pub skew: Ms,
    pub dice: Dice,
    pub settings: Settings,
    pub store: Store,
    pub trace: Trace,
    pub calm_since: Option<Ms>,
    /// How often, in percent, a sender freezes.
    pub unreliability: u32,
    pub moods: BTreeMap<String, Mood>,
    possible_moods: &'static [Mood],
    pub receiver_failure_percent: u32,
    pub life: u32,
    /// The vendors for which the node has a token that it believes in.
    pub tokens: BTreeSet<String>,
    pub files: Files,
    /// What the checks know, apart from anything that the policy keeps.
    pub records: BTreeMap<ProcessId, Record>,
    pub overrides: Overrides,
    pub experience: Experience,
    pub requests_sent: BTreeMap<String, Vec<Ms>>,
    pub turns: BTreeMap<String, Turns>,
    pub traffic: Traffic,
    reading: Option<Reading>,
    /// How often, per thousand batches, the wall clock steps.
    clock_steps: u32,
    agenda: BTreeMap<(Ms, u64), Happening>,
    scheduled: u64,
    pub inbox: Vec<Event>,
    wake_at: Option<Ms>,
    down_until: Ms,
    max_timers: usize,
    batches: u32,
}

impl World {
    pub fn new(seed: u64, is_traced: bool) -> Self {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let mut settings = scenario::settings(&mut dice);
        let possible_moods =
            dice.pick(&[&MOODS[..], &MOODS, &MOODS, &OUTAGES, &[Mood::Slow], &[Mood::Silent], &REFUSALS]);
        if possible_moods == OUTAGES {
            settings.flows.values_mut().for_each(|flow| (flow.deadline, flow.retry.attempts) = (LONG_DEADLINE, None));
        }
        let mut trace = Trace::default();
        trace.is_on = is_traced;
        settings.flows.iter().for_each(|flow| trace.note(START, None, || format!("{flow:?}")));
        settings.vendors.iter().for_each(|vendor| trace.note(START, None, || format!("{vendor:?}")));
        Self {
            now: START,
            skew: 0,
            moods: settings.vendors.keys().map(|name| (name.clone(), dice.pick(possible_moods))).collect(),
            possible_moods,
            clock_steps: dice.pick(&[0, 20]),
            reading: None,
            turns: BTreeMap::new(),
            traffic: Traffic::default(),
            unreliability: dice.pick(&[0, 4, 15]),
            max_timers: dice.pick(&[1, 512]),
            receiver_failure_percent: dice.pick(&[0, 30, 100]),
            dice,
            settings,
            trace,
            store: Store::default(),
            calm_since: None,
            life: 0,
            tokens: BTreeSet::new(),
            files: Files::default(),
            records: BTreeMap::new(),
            overrides: Overrides::default(),
            experience: Experience::default(),
            requests_sent: BTreeMap::new(),
            agenda: BTreeMap::new(),
            scheduled: 0,
            inbox: Vec::new(),
            wake_at: None,
            down_until: 0,
            batches: 0,
        }
    }

    pub fn run(&mut self) {
        self.plan_storm();
        self.run_until_at_rest();
        // Breakers, pools and rates must let new work through again.
        for flow in self.settings.flows.keys().cloned().collect::<Vec<_>>() {
            let submission = Submission { flow, order_key: None, ..Submission::default() };
            self.schedule(self.now + 2_000, Happening::Arrives(Event::Submit(submission)));
            self.run_until_at_rest();
            check::progress::newest_has_succeeded(self);
        }
        check::at_rest(self);
        if self.dice.chance(25) {
            self.recover();
        }
    }

    /// People clear the reviews, and then every flow has a run of ordinary work.
    fn recover(&mut self) {
        let in_review = |world: &Self| {
            world.store.processes.values().find(|process| process.state == State::Review).map(|process| process.id)
        };
        while let Some(id) = in_review(self) {
            self.schedule(self.now + 1, Happening::Arrives(people::cancellation(id)));
            self.run_until_at_rest();
        }
        let began_at = self.now;
        for round in 1..=check::health::GOOD_RESULTS {
            for (place, flow) in (0..).zip(self.settings.flows.keys().cloned().collect::<Vec<_>>()) {
                let submission = Submission { flow, order_key: None, ..Submission::default() };
                self.schedule(
                    began_at + round * 30_000 + place * 10_000,
                    Happening::Arrives(Event::Submit(submission)),
                );
            }
        }
        self.run_until_at_rest();
        check::health::is_ok_again(self, began_at);
    }

    pub fn is_up(&self) -> bool {
        self.now >= self.down_until
    }

    pub fn wall(&self) -> Ms {
        self.now + self.skew
    }

    pub fn schedule(&mut self, at: Ms, happening: Happening) {
        self.scheduled += 1;
        self.agenda.insert((at, self.scheduled), happening);
    }

    fn plan_storm(&mut self) {
        let length = self.dice.pick(&[20_000, 60_000]);
        let rush = self.dice.pick(&[1_000, length / 2]);
        for _ in 0..self.dice.0.u32(5..30) {
            let at = START + self.dice.up_to(rush);
            self.schedule(at, Happening::Submission);
        }
        let troubles: [(fn() -> Happening, u32); 8] = [
            (|| Happening::Intervention, 50),
            (|| Happening::Erasure, 10),
            (|| Happening::Withdrawal, 10),
            (|| Happening::SpotCheck, 20),
            (|| Happening::Command, 8),
            (|| Happening::ChangeOfMood, 12),
            (|| Happening::Outage, 3),
            (|| Happening::Reload, 8),
        ];
        for (happening, most) in troubles {
            for _ in 0..self.dice.0.u32(..most) {
                let at = START + self.dice.up_to(length);
                self.schedule(at, happening());
            }
        }
        // A rush, and then a node that is away while all of its deadlines pass.
        if self.dice.chance(20) {
            for _ in 0..30 {
                self.schedule(START + 1_000, Happening::Submission);
            }
            self.schedule(START + 3_000, Happening::LongOutage);
        }
        self.schedule(START + length + 1, Happening::Calm);
        let pings_end_at = START + length + self.dice.up_to(40_000);
        self.schedule(pings_end_at, Happening::NoMorePings);
    }

    fn run_until_at_rest(&mut self) {
        while let Some(next) = self.agenda.keys().next().map(|(at, _)| *at).into_iter().chain(self.wake_at).min() {
            if self.agenda.is_empty()
                && self.inbox.is_empty()
                && next > self.now + SLOWEST_JOB
                && self.only_reviews_are_left()
            {
                return;
            }
            if next > self.now && self.down_until <= self.now {
                check::progress::nothing_could_run(self, next - 1);
                check::health::tells_the_truth(self, next - 1);
            }
            self.now = self.now.max(next);
            while let Some(entry) = self.agenda.first_entry().filter(|entry| entry.key().0 <= self.now) {
                let happening = entry.remove();
                self.happen(happening);
            }
            if self.now < self.down_until {
                self.turn_requests_away();
                self.wake_at = Some(self.down_until);
            } else if !self.inbox.is_empty() || self.wake_at.is_some_and(|at| at <= self.now) {
                self.run_batch();
            }
        }
    }

    fn only_reviews_are_left(&self) -> bool {
        let is_idle = |process: &Process| process.state == State::Review && process.publications.is_empty();
        self.store.processes.values().all(|process| process.is_settled() || is_idle(process))
    }

    fn happen(&mut self, happening: Happening) {
        let event = match happening {
            Happening::Arrives(event) => Some(event),
            Happening::Returns(life, event) => (life == self.life).then_some(event).inspect(|event| {
                self.follow_token(event);
                self.files.let_go(event);
            }),
            Happening::Submission => Some(self.submission()),
            Happening::Erasure => self.erasure(),
            Happening::Withdrawal => self.withdrawal(),
            Happening::SpotCheck => self.spot_check(),
            Happening::Intervention => self.intervention(),
            Happening::Command => Some(self.command()),
            Happening::Lands(request) => return self.land(request),
            Happening::ChangeOfMood => {
                let vendor = self.any_vendor();
                self.moods.insert(vendor, self.dice.pick(self.possible_moods));
                return self.receiver_failure_percent = self.dice.pick(&[0, 30, 100]);
            }
            Happening::Reload => {
                self.reload();
                return self.wake_at = Some(self.now);
            }
            Happening::Outage => return self.go_down("database outages", 15_000),
            Happening::LongOutage => {
                self.down_until = self.down_until.max(self.now + 16_000);
                return self.go_down("outages across deadlines", 0);
            }
            Happening::Calm => return self.calm_down(),
            Happening::NoMorePings => {
                self.settings.vendors.values_mut().for_each(|vendor| vendor.ping_every = None);
                return self.wake_at = Some(self.now);
            }
        };
        self.inbox.extend(event);
    }

    fn calm_down(&mut self) {
        (self.calm_since, self.receiver_failure_percent) = (Some(self.now), 0);
        self.moods.values_mut().for_each(|mood| *mood = Mood::Healthy);
        for vendor in self.moods.keys().cloned().collect::<Vec<_>>() {
            let resume = people::command(Change::Resume { vendor }, None);
            self.schedule(self.now.max(self.down_until), Happening::Arrives(resume));
        }
    }

    fn go_down(&mut self, why: &'static str, longest: Ms) {
        self.down_until = self.down_until.max(self.now + 1 + self.dice.up_to(longest));
        self.wake_at = Some(self.down_until);
        self.trace.count(why);
        self.trace.note(self.now, None, || format!("DOWN for {} ms: {why}", self.down_until - self.now));
    }

    fn crash(&mut self, when: &'static str) {
        self.go_down(when, 3_000);
        self.turn_requests_away();
        self.inbox.clear();
        self.life += 1;
        self.tokens.clear();
        self.files = Files::default();
        self.reading = None;
    }

    /// Some vendors send a refused callback again.
    fn turn_requests_away(&mut self) {
        for request in self.inbox.extract_if(.., |event| !event.is_answer()).collect::<Vec<_>>() {
            if matches!(request, Event::Callback(..)) && self.dice.chance(50) {
                let at = self.down_until + self.dice.up_to(2_000);
                self.schedule(at, Happening::Arrives(request));
            }
        }
    }

    fn run_batch(&mut self) {
        self.batches += 1;
        self.trace.count("batches");
        assert!(self.batches < MAX_BATCHES, "promise 1: still busy after {} batches", self.batches);
        let is_stormy = self.calm_since.is_none();
        let mishap = if is_stormy && self.unreliability > 0 { self.dice.0.u32(..300) } else { u32::MAX };
        // A step forward cannot be told from downtime, unless a node is there to see it.
        let is_watched = mishap != 0 && self.reading.as_ref().is_some_and(|last| last.clock_steps == self.skew);
        if is_stormy && is_watched && self.dice.0.u32(..1000) < self.clock_steps {
            let step = self.dice.pick(&[-3_600_000, -20_000, 20_000, 3_600_000]);
            self.skew += step;
            self.trace.count(if step > 0 { "clock steps forward" } else { "clock steps back" });
            self.trace.note(self.now, None, || format!("CLOCK steps by {step} ms"));
        }
        let (wall, steady) = (self.wall(), self.now..=self.now);
        let lacking =
            self.settings.vendors.iter().filter(|(name, vendor)| vendor.has_token && !self.tokens.contains(*name));
        let lacks_token = Vec::from_iter(lacking.map(|(name, _)| name.as_str()));
        let conditions = Conditions {
            lacks_token: &lacks_token,
            files_in_flight: &self.files.in_flight(),
            payloads_in_flight: &Default::default(),
            has_replies_waiting: false,
            settings: &self.settings,
            now: wall,
            seed: self.dice.0.u64(..),
            max_timers: self.max_timers,
            clock_step: clock::step_since(self.reading.as_ref(), wall, &steady, &self.store.shared().global),
            connections: u32::MAX,
        };
        let (transaction, mut done) = node::run(&self.store, &conditions, &self.inbox);
        done.wake_at = done.wake_at.map(|at| at - self.skew);
        if mishap == 0 {
            return self.crash("crashes before commit");
        }
        for event in &self.inbox {
            self.trace.note(self.now, event.process(), || format!("<- {}", super::trace::brief(event)));
        }
        for loaded in &transaction.changed {
            let describe = || format!("   {:?} {}", loaded.process.state, serde_json::json!(loaded.entries));
            self.trace.note(self.now, Some(loaded.process.id), describe);
        }
        let changed: Vec<ProcessId> = transaction.changed.iter().map(|loaded| loaded.process.id).collect();
        let before = check::Before::of(self, &changed);
        self.store.commit(transaction);
        self.wake_at = done.wake_at;
        check::after_batch(self, &before, &done, &changed);
        match mishap {
            1 => self.crash("crashes after commit"),
            // The node sends nothing, and commits the same answers again.
            2 => {
                self.go_down("commits that seemed to fail", 250);
                self.turn_requests_away();
            }
            _ => {
                self.reading = Some(Reading { wall, steady, clock_steps: self.store.shared().global.clock_steps });
                self.inbox.clear();
                done.sends.into_iter().for_each(|send| self.send(send));
                done.pings.into_iter().for_each(|ticket| self.ping(ticket));
            }
        }
    }
}
