//! One batch inside its transaction: read what the events name, let `policy` decide, write each changed row once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;

use seawall_policy::Ms;
use seawall_policy::batch::{Batch, Loaded};
use seawall_policy::effects::{Mark, PingTicket};
use seawall_policy::process::ProcessId;

use super::Context;
use super::admit::Admitted;
use super::damage::{Damaged, Released};
use super::events::{Ack, Answered, NewWork, Request};
use super::order::Keys;
use super::recent::Recent;
use super::send::Outgoing;
use super::waiting_room::{Applicant, WaitingRoom};
use crate::store::audit::{self, Audited};
use crate::store::reports::outages;
use crate::store::{Tx, lines, marks, payloads, processes, terms};

/// Timers fired in one batch, so that a mass of deadlines does not hold up live traffic.
const MAX_TIMERS: i64 = 512;
/// Each round can open further lanes, as when probes use up a half-open breaker. The next batch takes what is left.
const MAX_DISPATCH_ROUNDS: usize = 3;

pub(super) type Acknowledgement = Box<dyn FnOnce() + Send>;

pub(super) struct Turn<'a> {
    pub context: &'a Context,
    pub tx: &'a mut Tx,
    pub batch: Batch<'a>,
    pub recent: &'a mut Recent,
    pub accepted: BTreeMap<ProcessId, Box<NewWork>>,
    pub admitted: Vec<Admitted>,
    pub keys: Keys,
    pub damaged: Damaged,
    pub audited: Vec<Audited>,
    /// Whether a note, a claim or a bulk job changed.
    pub changed_desk: bool,
    acknowledgements: Vec<Acknowledgement>,
    fired_timers: bool,
    has_work_left: bool,
}

/// What is left to do once the batch is committed.
pub(super) struct Done {
    pub outgoing: Vec<Outgoing>,
    pub pings: Vec<PingTicket>,
    pub acknowledgements: Vec<Acknowledgement>,
    pub marks: Vec<Mark>,
    pub accepted: usize,
    pub changed_processes: bool,
    /// Work is counted as ready, and none was found.
    pub is_stalled: bool,
    pub wake_at: Option<Ms>,
}

impl<'a> Turn<'a> {
    pub fn new(context: &'a Context, tx: &'a mut Tx, batch: Batch<'a>, recent: &'a mut Recent) -> Self {
        Self {
            context,
            tx,
            batch,
            recent,
            accepted: BTreeMap::new(),
            admitted: Vec::new(),
            keys: Keys::default(),
            damaged: Damaged::default(),
            audited: Vec::new(),
            changed_desk: false,
            acknowledgements: Vec::new(),
            fired_timers: false,
            has_work_left: false,
        }
    }

    pub async fn decide(
        &mut self,
        requests: Vec<Request>,
        answers: &[Answered],
        waiting_room: &mut WaitingRoom,
    ) -> sqlx::Result<()> {
        self.damaged.learn_from(answers);
        let Released { answers: released, mut callbacks, order_keys } = self.take_released().await?;
        let answers = || released.iter().chain(answers);
        let (mut newcomers, mut interventions) = (Vec::new(), Vec::new());
        for request in requests {
            match request {
                Request::Submit(work, ack) => newcomers.push(Applicant { work, ack, held_until: None }),
                Request::Callback { vendor, notices, ack } => callbacks.push((vendor, notices, ack)),
                Request::RefusedCallback { vendor } => self.batch.refuse_callback(&vendor),
                Request::Pinged(ticket, answer) => self.batch.pinged(&ticket, &answer),
                Request::Intervene(id, intervention, receipt, ack) => {
                    interventions.push((id, intervention, receipt, ack))
                }
                Request::Errand(errand) => errand(self).await?,
                Request::Command(command, receipt, ack) => {
                    let outcome = self.command_once(&command, &receipt).await?;
                    self.acknowledge(ack, outcome);
                }
            }
        }
        self.load(answers().map(Answered::process).chain(interventions.iter().map(|(id, ..)| *id)).collect()).await?;

        // Callbacks go first: one that names a ref which a reply in this batch brings is stored, and matched below.
        self.take_callbacks(callbacks).await?;
        answers().for_each(|answered| self.take_answer(answered));
        self.match_early_callbacks().await?;
        for (id, intervention, receipt, ack) in interventions {
            let intervened = self.intervene_once(id, &intervention, &receipt).await?;
            self.acknowledge(ack, intervened);
        }
        self.line_up(&order_keys).await?;
        self.advance_bulk().await?;
        self.fire_timers().await?;
        self.admit(newcomers, waiting_room).await?;
        self.pass_on_keys().await?;
        if !self.context.draining.is_cancelled() {
            self.dispatch().await?;
            self.batch.start_pings();
        }
        Ok(())
    }

    /// Loads those of `ids` that the batch does not have yet, and that are not damaged.
    pub async fn load(&mut self, mut ids: BTreeSet<ProcessId>) -> sqlx::Result<()> {
        ids.retain(|id| !self.damaged.processes.contains_key(id));
        ids.retain(|id| {
            self.batch.get(*id).is_none() && self.recent.take(*id).map(|process| self.batch.load(process)).is_none()
        });
        for process in processes::get_many(self.tx, ids.iter().copied()).await? {
            ids.remove(&process.id);
            self.batch.load(process);
        }
        self.examine(ids).await
    }

    pub fn acknowledge<T: Send + 'static>(&mut self, ack: Ack<T>, answer: T) {
        // The caller may have hung up; what it asked for stands.
        self.acknowledgements.push(Box::new(move || drop(ack.send(answer))));
    }

    fn take_answer(&mut self, answered: &Answered) {
        if self.hold_if_damaged(answered) {
            return;
        }
        self.batch.step(answered.process(), |step| match answered {
            Answered::Reply { ticket, answer, latency } => step.reply(*ticket, answer, *latency),
            Answered::NotSent(ticket) => step.not_sent(*ticket, None),
            Answered::Poll { ticket, answer } => step.polled(*ticket, answer),
            Answered::Delivery { number, lease_until, answer, latency, .. } => {
                step.delivered(*number, *lease_until, answer, *latency)
            }
            Answered::BadInput { .. } | Answered::BadResult { .. } => {}
        });
    }

    async fn fire_timers(&mut self) -> sqlx::Result<()> {
        self.fired_timers = self.batch.shared.ledger.wake_at.is_some_and(|at| at <= self.batch.now);
        if self.fired_timers {
            let now = self.batch.now - self.batch.shared.ledger.clock_steps;
            let oldest = processes::due(self.tx, now, MAX_TIMERS).await?;
            let are_behind = oldest.len() as i64 == MAX_TIMERS;
            oldest.into_iter().for_each(|process| self.batch.load(process));
            if are_behind {
                let live = processes::due_in_live_work(self.tx, now, MAX_TIMERS / 4).await?;
                self.load(live).await?;
            }
            self.batch.fire_timers();
        }
        Ok(())
    }

    async fn dispatch(&mut self) -> sqlx::Result<()> {
        for _ in 0..MAX_DISPATCH_ROUNDS {
            let openings = self.batch.openings();
            if openings.is_empty() {
                return Ok(());
            }
            for opening in &openings {
                let rows = self.batch.rows_needed(opening);
                if rows > 0 {
                    let heads = lines::front_of_lane(self.tx, opening, rows).await?;
                    self.load(heads).await?;
                }
            }
            self.batch.dispatch(&openings);
            // A process can end as it is about to start, and then its successor may run.
            self.pass_on_keys().await?;
        }
        self.has_work_left = !self.batch.openings().is_empty();
        Ok(())
    }

    pub async fn write(mut self) -> sqlx::Result<Done> {
        let now = self.batch.now;
        let gate_timer = self.batch.close();
        self.audited.extend(self.batch.effects.expired.drain(..).map(Audited::expiry));
        self.write_accepted().await?;
        self.index_refs().await?;
        self.answer_submitters().await?;

        let (tx, effects) = (&mut *self.tx, &self.batch.effects);
        let changed: Vec<&Loaded> =
            self.batch.processes.values().map(Box::as_ref).filter(|loaded| loaded.changed).collect();
        processes::save(tx, &changed).await?;
        lines::save_lanes(tx, &changed).await?;
        payloads::save_entries(tx, &changed).await?;
        payloads::save_results(tx, &effects.results).await?;
        let ref_terms: Vec<_> =
            effects.refs.iter().map(|learned| (learned.process, terms::of_name(&learned.vendor_ref))).collect();
        let new_terms = self.accepted.iter().map(|(id, work)| (*id, &work.terms[..]));
        let all_terms: Vec<_> = new_terms.chain(ref_terms.iter().map(|(id, terms)| (*id, terms.as_slice()))).collect();
        terms::save(tx, &all_terms).await?;
        marks::save(tx, now, &effects.marks).await?;
        outages::follow(tx, &effects.outages).await?;
        audit::record(tx, now, &self.audited).await?;

        let ledger = &mut self.batch.shared.ledger;
        ledger.wake_at = match self.fired_timers {
            true => processes::next_timer(tx).await?.map(|at| at + ledger.clock_steps),
            false => changed.iter().filter_map(|loaded| loaded.process.wake_at).chain(ledger.wake_at).min(),
        };
        let has_timers_left = self.fired_timers && ledger.wake_at.is_some_and(|at| at <= now);
        let is_stalled = changed.is_empty() && (self.has_work_left || has_timers_left);
        let changed_processes = !changed.is_empty() || self.changed_desk;
        let bulk_timer = self.context.bulk_due_at.load(Ordering::Relaxed);
        let outgoing = self.prepare_sends().await?;
        self.recent.keep(std::mem::take(&mut self.batch.processes));
        let met_damage = self.write_damage().await?;
        Ok(Done {
            outgoing,
            pings: self.batch.effects.pings,
            acknowledgements: self.acknowledgements,
            marks: self.batch.effects.marks,
            accepted: self.accepted.len(),
            changed_processes: changed_processes || met_damage,
            is_stalled,
            wake_at: if self.has_work_left { Some(now) } else { gate_timer.into_iter().chain([bulk_timer]).min() },
        })
    }
}
