//! A flow `f` with vendors `a` and `b`, driven one event at a time.

use seawall_api::{Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::effects::{Request, Send, Ticket};
use seawall_policy::erasure::Unfinished;
use seawall_policy::flag::{Finding, Flag};
use seawall_policy::gate::Gate;
use seawall_policy::lifecycle::{ActionRequest, Intervention, Refusal, Submission};
use seawall_policy::memory::{FilesInFlight, PayloadsInFlight};
use seawall_policy::overrides::{Change, Command, Conflict};
use seawall_policy::process::Process;
use seawall_policy::settings::*;
use seawall_policy::{Ms, ProcessId};

use crate::support::node::{self, Conditions, Done, Event, Target};
use crate::support::store::Store;

pub const SAFE: bool = true;
pub const UNSAFE: bool = false;
pub const CALLBACK: Option<CallbackSettings> = Some(CallbackSettings { needs_ref: false });
pub const POLL: Option<PollSettings> = Some(PollSettings { after: 600_000, every: 600_000, needs_ref: false });
/// The default timeout and its margin.
pub const LEASE: Ms = 15_000;
pub const HOUR: Ms = 3_600_000;

pub struct Bench {
    pub settings: Settings,
    pub store: Store,
    pub now: Ms,
    /// All that was sent, and when.
    pub sent: Vec<(Ms, Send)>,
    pub connections: u32,
    pub lacks_token: Vec<&'static str>,
    pub files_in_flight: FilesInFlight,
    pub payloads_in_flight: PayloadsInFlight,
    pub has_replies_waiting: bool,
    pub max_timers: usize,
    wake_at: Option<Ms>,
    clock_step: Ms,
    answered: usize,
}

impl Bench {
    pub fn new(safe_to_repeat: bool, adjust: impl FnOnce(&mut FlowSettings, &mut VendorSettings)) -> Self {
        let (mut flow, mut a) = (FlowSettings::new(vec!["a".into(), "b".into()], safe_to_repeat), Default::default());
        adjust(&mut flow, &mut a);
        let vendors = [("a".into(), a), ("b".into(), VendorSettings::default())].into();
        let settings = Settings { flows: [("f".into(), flow)].into(), vendors };
        Self {
            settings,
            store: Store::default(),
            now: 1_000_000_000,
            sent: Vec::new(),
            connections: u32::MAX,
            lacks_token: Vec::new(),
            files_in_flight: FilesInFlight::default(),
            payloads_in_flight: PayloadsInFlight::default(),
            has_replies_waiting: false,
            max_timers: 512,
            wake_at: None,
            clock_step: 0,
            answered: 0,
        }
    }

    /// Lets a flow `g`, with the vendor `b`, follow a success of `f`.
    pub fn with_step(mut self, adjust: impl FnOnce(&mut FlowSettings)) -> Self {
        let mut step = FlowSettings::new(vec!["b".into()], SAFE);
        adjust(&mut step);
        self.settings.flows.insert("g".into(), step);
        self.settings.flows.get_mut("f").unwrap().next = vec!["g".into()];
        self
    }

    pub fn batch(&mut self, events: &[Event]) -> Done {
        let conditions = Conditions {
            settings: &self.settings,
            now: self.now,
            seed: self.now as u64 + self.sent.len() as u64,
            max_timers: self.max_timers,
            clock_step: std::mem::take(&mut self.clock_step),
            connections: self.connections,
            lacks_token: &self.lacks_token,
            files_in_flight: &self.files_in_flight,
            payloads_in_flight: &self.payloads_in_flight,
            has_replies_waiting: self.has_replies_waiting,
        };
        let (transaction, done) = node::run(&self.store, &conditions, events);
        self.store.commit(transaction);
        self.sent.extend(done.sends.iter().map(|send| (self.now, send.clone())));
        self.wake_at = done.wake_at;
        done
    }

    /// Changes the flow and the vendor `a`.
    pub fn reload(&mut self, change: impl FnOnce(&mut FlowSettings, &mut VendorSettings)) -> Done {
        let old = self.settings.clone();
        change(self.settings.flows.get_mut("f").unwrap(), self.settings.vendors.get_mut("a").unwrap());
        self.store.follow_settings(&old, &self.settings);
        self.batch(&[])
    }

    pub fn pass(&mut self, time: Ms) {
        let end = self.now + time;
        while self.wake_at.is_some_and(|at| at <= end) {
            self.next_timer();
        }
        self.now = end;
    }

    pub fn step_clock(&mut self, step: Ms) {
        (self.now, self.clock_step) = (self.now + step, step);
        self.batch(&[]);
    }

    /// Returns how long it took.
    pub fn wait_for(&mut self, id: ProcessId, state: State) -> Ms {
        let start = self.now;
        while self.state(id) != state {
            self.next_timer();
        }
        self.now - start
    }

    pub fn next_timer(&mut self) {
        self.now = self.now.max(self.wake_at.expect("nothing more will happen"));
        self.batch(&[]);
    }

    pub fn submit(&mut self) -> ProcessId {
        self.submit_many(1, None)[0]
    }

    pub fn submit_many(&mut self, count: usize, key: Option<&str>) -> Vec<ProcessId> {
        self.batch(&vec![submission(key); count]).accepted.into_iter().map(|(id, _)| id).collect()
    }

    /// `not_before` and `expires_at` count from now.
    pub fn submit_timed(&mut self, key: Option<&str>, not_before: Option<Ms>, expires_at: Option<Ms>) -> ProcessId {
        self.batch(&[self.timed(key, not_before, expires_at)]).accepted[0].0
    }

    pub fn timed(&self, key: Option<&str>, not_before: Option<Ms>, expires_at: Option<Ms>) -> Event {
        let [not_before, expires_at] = [not_before, expires_at].map(|wait| wait.map(|wait| self.now + wait));
        let order_key = key.map(str::to_owned);
        Event::Submit(Submission { flow: "f".into(), order_key, not_before, expires_at, ..Submission::default() })
    }

    pub fn command(&mut self, change: Change, until: Option<Ms>, version: Option<u32>) -> Option<Conflict> {
        let command = Command { change, actor: "kim".into(), reason: "asked".into(), until, version };
        self.batch(&[Event::Command(command)]).commands.remove(0).1.err()
    }

    pub fn pause(&mut self, vendor: &str, time: Ms) {
        assert_eq!(self.command(Change::Pause { vendor: vendor.into() }, Some(self.now + time), None), None);
    }

    pub fn tickets(&self, wanted: Request) -> Vec<Ticket> {
        let ticket = |(_, send): &(Ms, Send)| match send {
            Send::Vendor(request, ticket) if *request == wanted => Some(*ticket),
            _ => None,
        };
        self.sent.iter().filter_map(ticket).collect()
    }

    pub fn attempts(&self) -> Vec<Ticket> {
        self.tickets(Request::Submit)
    }

    pub fn polls(&self) -> Vec<Ticket> {
        self.tickets(Request::Poll)
    }

    /// The vendor of each attempt of a process, such as "aab".
    pub fn route(&self, id: ProcessId) -> String {
        let own = self.attempts().into_iter().filter(|ticket| ticket.process == id);
        own.map(|ticket| self.process(id).calls[ticket.call].vendor.as_str()).collect()
    }

    pub fn latest_attempt(&self, id: ProcessId) -> Ticket {
        self.attempts().into_iter().rfind(|ticket| ticket.process == id).unwrap()
    }

    pub fn reply(&mut self, id: ProcessId, outcome: Outcome) {
        self.reply_with(id, Answer::new(outcome));
    }

    pub fn reply_with(&mut self, id: ProcessId, answer: Answer) {
        self.batch(&[Event::Reply(self.latest_attempt(id), answer, 10)]);
    }

    /// What was sent since this was last called.
    pub fn take_unanswered(&mut self) -> Vec<(Ms, Send)> {
        self.sent[std::mem::replace(&mut self.answered, self.sent.len())..].to_vec()
    }

    /// Gives this answer to every poll that has had none.
    pub fn answer_polls(&mut self, answer: &Answer) {
        let polled = |(_, send)| {
            if let Send::Vendor(Request::Poll | Request::Fetch, ticket) = send {
                Some(Event::Polled(ticket, answer.clone()))
            } else {
                None
            }
        };
        let answers: Vec<Event> = self.take_unanswered().into_iter().filter_map(polled).collect();
        self.batch(&answers);
    }

    pub fn call_back(&mut self, id: ProcessId, outcome: Outcome) {
        self.call_back_with(id, Answer::new(outcome));
    }

    pub fn call_back_with(&mut self, id: ProcessId, answer: Answer) {
        self.batch(&[Event::Callback(Target::Call(id, self.latest_attempt(id).call), answer)]);
    }

    pub fn intervene(&mut self, id: ProcessId, request: ActionRequest, force: bool) -> Result<bool, Refusal> {
        let intervention = Intervention { request, actor: "kim".into(), reason: "asked".into(), version: None, force };
        self.batch(&[Event::Intervene(id, intervention)]).interventions.remove(0).2
    }

    pub fn erase(&mut self, id: ProcessId) -> Result<(), Unfinished> {
        self.batch(&[Event::Erase(id)]).erasures.remove(0).1
    }

    pub fn process(&self, id: ProcessId) -> &Process {
        &self.store.processes[&id]
    }

    pub fn state(&self, id: ProcessId) -> State {
        self.process(id).state
    }

    pub fn gate(&self) -> &Gate {
        &self.store.shared().vendor("a").gate
    }
}

pub fn submission(key: Option<&str>) -> Event {
    Event::Submit(Submission { flow: "f".into(), order_key: key.map(str::to_owned), ..Submission::default() })
}

pub fn success(result: &str) -> Answer {
    Answer { result: Some(result.into()), ..Answer::new(Outcome::Succeeded) }
}

/// A success that the flow's `review_when` has matched.
pub fn suspect(result: &str) -> Answer {
    Answer { flag: Some(Box::new(Flag { rule: "true".into(), finding: Finding::Matched })), ..success(result) }
}
