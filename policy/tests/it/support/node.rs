//! Hosts `policy`'s batch over tables in memory, as the server does over its database.

use std::convert::Infallible;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use seawall_policy::answer::Answer;
use seawall_policy::batch::{
    self, Addressed, Batch, Callback, Completion, Events, Found, HasBatch, Host, IndexChanges, Matched, Query, Timers,
    WallTimers,
};
use seawall_policy::call::CallName;
use seawall_policy::effects::{OutageEdge, PingTicket, Send, Ticket};
use seawall_policy::erasure::{self, Unfinished};
use seawall_policy::lifecycle::{Intervention, Refusal, Submission};
use seawall_policy::memory::{FilesInFlight, PayloadsInFlight};
use seawall_policy::overrides::{Changed, Command, Conflict};
use seawall_policy::preparation::Preparation;
use seawall_policy::process::Process;
use seawall_policy::settings::Settings;
use seawall_policy::{Ms, ProcessId};

use super::next;
use super::store::{Body, Indexes, Store, Transaction, flagged_result};

#[derive(Clone, Debug)]
pub enum Event {
    Submit(Submission),
    Callback(Target, Answer),
    Intervene(ProcessId, Intervention),
    Command(Command),
    Erase(ProcessId),
    SpotCheck { process: ProcessId, agrees: bool },
    Reply(Ticket, Answer, Ms),
    Prepared(Ticket, Preparation),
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
    /// Submissions and steps.
    pub accepted: Vec<(ProcessId, Submission)>,
    pub erasures: Vec<(ProcessId, Result<(), Unfinished>)>,
    /// Whether each person agreed, where the process had a spot check to answer or correct.
    pub spot_checks: Vec<(ProcessId, bool)>,
    pub interventions: Vec<(ProcessId, Intervention, Result<bool, Refusal>)>,
    pub commands: Vec<(Command, Result<Changed, Conflict>)>,
    pub expired: Vec<Changed>,
    pub sends: Vec<Send>,
    pub bodies: Vec<Body>,
    pub pings: Vec<PingTicket>,
    pub outages: Vec<(String, OutageEdge)>,
    pub rows_read: usize,
    /// The reads that asked for anything.
    pub reads: usize,
    pub damaged: Vec<ProcessId>,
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
    pub lacks_token: &'a [&'a str],
    pub files_in_flight: &'a FilesInFlight,
    pub payloads_in_flight: &'a PayloadsInFlight,
    /// At every vendor.
    pub has_replies_waiting: bool,
}

struct Node<'a> {
    store: &'a Store,
    events: &'a [Event],
    batch: Batch<'a>,
    indexes: Indexes,
    done: Done,
}

pub fn run(store: &Store, conditions: &Conditions, events: &[Event]) -> (Transaction, Done) {
    let Conditions { settings, now, seed, max_timers, clock_step, connections, lacks_token, .. } = *conditions;
    let mut shared = store.shared().clone();
    shared.follow_clock(clock_step);
    shared.global.written_at = now;
    let lacks_token = |vendor: &str| lacks_token.contains(&vendor);
    let mut batch = Batch::begin(now, settings, &mut shared, seed);
    (batch.connections, batch.max_timers) = (connections, max_timers);
    batch.lacks_token = &lacks_token;
    batch.files_in_flight = conditions.files_in_flight.clone();
    batch.payloads_in_flight = conditions.payloads_in_flight.clone();
    batch.has_replies_waiting = if conditions.has_replies_waiting { &|_| true } else { &|_| false };

    let completions = Vec::from_iter(events.iter().filter_map(Event::completion));
    let mut sorted = Events { completions: completions.iter().collect(), ..Events::default() };
    for event in events {
        match event {
            Event::Submit(submission) => sorted.order_keys.extend(submission.order_key.clone()),
            Event::Pinged(ticket, answer) => sorted.pings.push((ticket.clone(), answer.clone())),
            Event::Callback(target, answer) => sorted.callbacks.push(callback(store, target.clone(), answer.clone())),
            _ => {}
        }
    }
    let mut node = Node { store, events, batch, indexes: store.indexes.clone(), done: Done::default() };
    let polled = pin!(batch::run(&mut node, sorted)).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(Ok(report)) = polled else { panic!("tables in memory never wait") };

    let Node { batch, indexes, done, .. } = node;
    let done = Done {
        expired: batch.effects.expired,
        sends: batch.effects.sends,
        bodies: batch.effects.bodies,
        pings: batch.effects.pings,
        outages: batch.effects.outages,
        rows_read: batch.processes.len(),
        wake_at: report.wake_at,
        ..done
    };
    let changed = batch.processes.into_values().map(|loaded| *loaded).filter(|loaded| loaded.changed).collect();
    let (results, confirmed, erased) = (batch.effects.results, batch.effects.confirmed, batch.effects.erased);
    (Transaction { changed, results, bodies: done.bodies.clone(), confirmed, erased, shared, indexes }, done)
}

fn callback(store: &Store, target: Target, notice: Answer) -> Callback<Answer> {
    let (vendor, target) = match target {
        Target::Call(process, call) => {
            (store.processes[&process].calls[call].vendor.clone(), batch::Target::Call(CallName { process, call }))
        }
        Target::Ref { vendor, vendor_ref } => (vendor, batch::Target::Ref(vendor_ref)),
    };
    Callback { vendor, items: vec![Addressed { target, notice }] }
}

impl Event {
    /// Answers are kept while the database is down; whoever sent one of the others is turned away.
    pub fn is_answer(&self) -> bool {
        self.completion().is_some()
    }

    fn completion(&self) -> Option<Completion> {
        match self.clone() {
            Self::Reply(ticket, answer, latency) => Some(Completion::Reply { ticket, answer, latency }),
            Self::Prepared(ticket, preparation) => Some(Completion::Prepared { ticket, preparation }),
            Self::NotSent(ticket) => Some(Completion::NotSent(ticket)),
            Self::Polled(ticket, answer) => Some(Completion::Poll { ticket, answer }),
            Self::Delivered { process, number, lease_until, answer } => {
                Some(Completion::Delivery { process, number, lease_until, answer, latency: 1 })
            }
            Self::Submit(_) | Self::Callback(..) | Self::Pinged(..) => None,
            Self::Intervene(..) | Self::Command(_) | Self::Erase(_) | Self::SpotCheck { .. } => None,
        }
    }

    pub fn process(&self) -> Option<ProcessId> {
        match self {
            Self::Reply(ticket, ..) | Self::Prepared(ticket, _) | Self::NotSent(ticket) | Self::Polled(ticket, _) => {
                Some(ticket.process)
            }
            Self::Callback(Target::Call(id, _), _) | Self::Intervene(id, _) | Self::Erase(id) => Some(*id),
            Self::Delivered { process, .. } | Self::SpotCheck { process, .. } => Some(*process),
            Self::Submit(_) | Self::Command(_) | Self::Pinged(..) | Self::Callback(Target::Ref { .. }, _) => None,
        }
    }
}

impl Node<'_> {
    /// Of a process that has succeeded in this batch.
    fn new_result(&self, id: ProcessId) -> Option<&str> {
        let effects = &self.batch.effects;
        match effects.confirmed.iter().find(|call| call.process == id) {
            Some(call) => flagged_result(&effects.bodies, *call).or(flagged_result(&self.store.bodies, *call)),
            None => effects.results.iter().find(|(other, _)| *other == id).map(|(_, result)| result.as_str()),
        }
    }

    fn erase(&mut self, id: ProcessId) -> Result<(), Unfinished> {
        let case = self.store.processes[&id].case();
        let stored = self.store.processes.values().filter(|process| process.case() == case);
        stored.for_each(|process| self.batch.load(process.clone()));
        let steps = self.batch.processes.values().map(|loaded| &loaded.process).filter(|step| step.case() == case);
        erasure::permits(self.batch.get(id).unwrap(), steps.clone())?;
        for id in Vec::from_iter(steps.filter(|step| step.erased.is_none()).map(|step| step.id)) {
            self.batch.step(id, |step| step.erase("kim", "the customer asked"));
        }
        Ok(())
    }
}

impl<'a> HasBatch<'a> for Node<'a> {
    fn batch(&mut self) -> &mut Batch<'a> {
        &mut self.batch
    }
}

impl Host for Node<'_> {
    type Error = Infallible;
    type Notice = Answer;

    async fn read(&mut self, query: Query) -> Result<Found<Answer>, Infallible> {
        let Query { processes, timers, refs, lanes, lines, early, .. } = &query;
        let sizes = [processes.len(), timers.iter().len(), refs.len(), lanes.len(), lines.len(), early.len()];
        self.done.reads += usize::from(sizes != [0; 6]);
        let (store, Indexes { holders, refs, early }) = (self.store, &mut self.indexes);
        let due = match query.timers {
            Some(Timers::Oldest { until, limit }) => Vec::from_iter(store.due(until).take(limit)),
            Some(Timers::Live { until, limit }) => Vec::from_iter(store.due(until).rev().take(limit)),
            None => Vec::new(),
        };
        let (timers, mut ids) = (due.len(), query.processes);
        ids.extend(due);
        let mut wall_timers = 0;
        match &query.wall_timers {
            Some(WallTimers::Oldest { until, limit }) => ids
                .extend(store.wall_timers(*until).take(*limit).map(|process| process.id).inspect(|_| wall_timers += 1)),
            Some(WallTimers::Scheduled { flows, until, limit }) => ids.extend(flows.iter().flat_map(|flow| {
                let scheduled =
                    store.wall_timers(*until).filter(|process| process.is_scheduled && process.flow == *flow);
                scheduled.take(*limit).map(|process| process.id)
            })),
            None => {}
        }
        let outdated = query.outdated.iter().flat_map(|(flow, outdated, limit)| {
            let is_outdated = |it: &&Process| it.flow == *flow && outdated.covers(it.id) && outdated.concerns(it.state);
            store.processes.values().filter(is_outdated).take(*limit).map(|process| process.id).collect::<Vec<_>>()
        });
        let outdated = Vec::from_iter(outdated);
        ids.extend(&outdated);
        ids.extend(
            refs.iter()
                .filter(|(vendor, name, _)| query.refs.iter().any(|asked| (&asked.0, &asked.1) == (vendor, name)))
                .map(|row| row.2),
        );
        ids.extend(query.lanes.iter().flat_map(|(opening, rows)| store.front_of_lane(opening, *rows)));
        ids.retain(|id| self.batch.get(*id).is_none());
        let line = |key: &String, length| {
            holders.iter().filter(|holder| holder.0 == *key).take(length).map(|holder| holder.1).collect()
        };
        Ok(Found {
            processes: ids.iter().filter_map(|id| store.processes.get(id)).cloned().collect(),
            timers,
            wall_timers,
            outdated,
            lines: query.lines.iter().map(|(key, length)| (key.clone(), line(key, *length))).collect(),
            early: early
                .extract_if(.., |each| query.early.contains(&(each.vendor.clone(), each.vendor_ref.clone())))
                .collect(),
        })
    }

    async fn hold_callbacks(&mut self, _: &[Callback<Answer>]) -> Result<(), Infallible> {
        Ok(())
    }

    fn hold_completion(&mut self, completion: &Completion) -> bool {
        self.done.damaged.contains(&completion.process())
    }

    fn proven_call(&self, _: &Answer) -> Option<CallName> {
        None
    }

    async fn judge(&mut self, matched: &[Matched<Answer>]) -> Result<Vec<Option<Answer>>, Infallible> {
        let ids = matched.iter().map(|each| each.call.process);
        self.done.damaged.extend(ids.filter(|id| self.store.bad_inputs.contains(id)));
        Ok(matched
            .iter()
            .map(|each| (!self.done.damaged.contains(&each.call.process)).then(|| each.notice.clone()))
            .collect())
    }

    async fn act(&mut self) -> Result<(), Infallible> {
        for event in self.events {
            match event {
                Event::Command(command) => self.done.commands.push((command.clone(), self.batch.command(command))),
                Event::Intervene(id, intervention) => {
                    self.batch.load(self.store.processes[id].clone());
                    let outcome = self.batch.step(*id, |step| step.intervene(intervention)).unwrap();
                    self.done.interventions.push((*id, intervention.clone(), outcome));
                }
                Event::Erase(id) => {
                    batch::start_steps(self).await?;
                    let outcome = self.erase(*id);
                    self.done.erasures.push((*id, outcome));
                }
                Event::SpotCheck { process: id, agrees } => {
                    self.batch.load(self.store.processes[id].clone());
                    self.done
                        .spot_checks
                        .extend(self.batch.processes[id].process.spot_check.as_ref().map(|_| (*id, *agrees)));
                    self.batch.step(*id, |step| step.answer_spot_check(*agrees, "lee"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    async fn follow_up(&mut self, succeeded: Vec<ProcessId>) -> Result<(), Infallible> {
        for previous in succeeded {
            let flows = &self.batch.settings.flow(&self.batch.get(previous).unwrap().flow).next;
            if let Some((flow, hindrance)) = next::choose(flows, self.new_result(previous)) {
                let step = self.batch.accept_step(previous, flow, 0, hindrance);
                self.done.accepted.push((step, Submission { flow: flow.to_owned(), ..Submission::default() }));
            }
        }
        Ok(())
    }

    fn admit(&mut self) {
        for event in self.events {
            let Event::Submit(submission) = event else { continue };
            self.done.accepted.extend(self.batch.accept(submission.clone()).map(|id| (id, submission.clone())));
        }
    }

    async fn write(&mut self, changes: IndexChanges<Answer>) -> Result<(), Infallible> {
        let Indexes { holders, refs, early } = &mut self.indexes;
        assert!(
            changes.keys_released.iter().all(|holder| holders.remove(holder)),
            "a key that nobody held was released"
        );
        assert!(changes.keys_taken.into_iter().all(|holder| holders.insert(holder)), "a key was taken twice");
        refs.retain(|row| !changes.refs_spent.contains(row));
        refs.extend(changes.refs_learned);
        early.extend(changes.early);
        Ok(())
    }

    async fn next_timer(&mut self) -> Result<Option<Ms>, Infallible> {
        let unloaded = self.store.processes.values().filter(|process| self.batch.get(process.id).is_none());
        let all = unloaded.chain(self.batch.processes.values().map(|loaded| &loaded.process));
        Ok(all.filter_map(|process| Some(process.steady(process.wake_at?))).min())
    }

    async fn next_wall_timer(&mut self) -> Result<Option<Ms>, Infallible> {
        let unloaded = self.store.processes.values().filter(|process| self.batch.get(process.id).is_none());
        let all = unloaded.chain(self.batch.processes.values().map(|loaded| &loaded.process));
        Ok(all.filter_map(|process| process.wall_timer()).min())
    }
}
