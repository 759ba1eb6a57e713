//! One batch inside its transaction.
//!
//! `policy::batch::run` has the sequence and makes the decisions. The `Writer` is its host: `host` reads and writes
//! the rows that it asks for, `admit` and `steps` give it new work, and `damage` keeps damaged processes from it. The
//! other files hold what callers can do, each as a method that a handler passes to `Engine::write`.

mod admit;
mod bulk;
mod damage;
mod declined;
mod desk;
mod erase;
mod host;
mod interventions;
mod results;
mod send_again;
mod sends;
mod steps;
mod uploads;

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use admit::Admitted;
use damage::Damaged;
pub use declined::Declined;
use futures_util::future::BoxFuture;
use seawall_policy::answer::Answer;
use seawall_policy::batch::{self, Batch, Callback, Events};
use seawall_policy::effects::{Marked, PingTicket, Ticket};
use seawall_policy::{Ms, ProcessId};
use tokio::sync::oneshot;

use super::cache::Cache;
use super::context::Context;
use super::outgoing::{Outgoing, Returned};
use super::submission::{NewWork, Submitter};
use super::waiting_room::WaitingRoom;
use crate::config::Config;
use crate::store::Tx;
use crate::store::audit::Audited;
use crate::store::payloads::Earlier;
use crate::store::uploads::{StoredFile, UploadId};
use crate::vendor::Notice;

type Acknowledgement = Box<dyn FnOnce() + Send>;
type Write = Box<dyn for<'w> FnOnce(&'w mut Writer<'_>) -> BoxFuture<'w, sqlx::Result<()>> + Send>;

/// These are dropped when their batch fails, so that whoever waits for one hears of it.
pub(super) enum Message {
    Submit(Submitter),
    Callback(Callback<Notice>, oneshot::Sender<CallbackOutcome>),
    RefusedCallback { vendor: String },
    Pinged(PingTicket, Box<Answer>),
    RenewLease(Ticket),
    Write(Write),
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallbackOutcome {
    Stored,
    TooManyUnmatched,
}

pub struct Writer<'a> {
    context: &'a Context,
    config: &'a Config,
    tx: &'a mut Tx,
    batch: Batch<'a>,
    cache: &'a mut Cache,
    waiting_room: &'a mut WaitingRoom,
    writes: Vec<Write>,
    submitters: Vec<Submitter>,
    /// The stored processes that may have come with the submitters' idempotency keys.
    earlier: Vec<Earlier>,
    /// Their files.
    earlier_files: BTreeMap<UploadId, Vec<StoredFile>>,
    accepted: BTreeMap<ProcessId, Box<NewWork>>,
    admitted: Vec<Admitted>,
    damaged: Damaged,
    audited: Vec<Audited>,
    /// The terms of the reasons that processes had before this batch erased them.
    erased_reasons: Vec<(String, ProcessId)>,
    acknowledgements: Vec<Acknowledgement>,
    /// Whether anything was written that a page shows, besides processes and shared state.
    has_changes: bool,
}

/// What is left to do once the batch is committed.
pub(super) struct Done {
    pub outgoing: Vec<Outgoing>,
    pub pings: Vec<PingTicket>,
    pub acknowledgements: Vec<Acknowledgement>,
    pub marks: Vec<(String, Marked)>,
    pub accepted: usize,
    pub has_changes: bool,
    pub is_stalled: bool,
    pub wake_at: Option<Ms>,
}

impl Message {
    /// Roughly what it adds to a batch's transaction.
    pub fn bytes(&self) -> usize {
        /// A notice's size is not known without writing it out.
        const NOTICE_BYTES: usize = 4096;
        const TERM_BYTES: usize = 64;
        match self {
            Self::Submit(Submitter { work, .. }) => work.input.json().len() + work.terms.len() * TERM_BYTES,
            Self::Callback(callback, _) => callback.items.len() * NOTICE_BYTES,
            Self::RefusedCallback { .. } | Self::Pinged(..) | Self::RenewLease(_) | Self::Write(_) => 0,
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        context: &'a Context,
        config: &'a Config,
        tx: &'a mut Tx,
        batch: Batch<'a>,
        cache: &'a mut Cache,
        waiting_room: &'a mut WaitingRoom,
    ) -> Self {
        Self {
            submitters: waiting_room.call_next(batch.shared, batch.settings),
            context,
            config,
            tx,
            batch,
            cache,
            waiting_room,
            writes: Vec::new(),
            earlier: Vec::new(),
            earlier_files: BTreeMap::new(),
            accepted: BTreeMap::new(),
            admitted: Vec::new(),
            damaged: Damaged::default(),
            audited: Vec::new(),
            erased_reasons: Vec::new(),
            acknowledgements: Vec::new(),
            has_changes: false,
        }
    }

    pub(super) async fn run(mut self, messages: Vec<Message>, returned: &[Returned]) -> sqlx::Result<Done> {
        self.damaged.learn_from(returned);
        let (mut events, mut callers) = (Events::default(), Vec::new());
        let released = self.take_released(&mut events).await?;
        events.completions.extend(released.iter().chain(returned.iter().filter_map(Returned::completion)));
        for message in messages {
            match message {
                Message::Submit(submitter) => self.submitters.push(submitter),
                Message::Callback(callback, ack) => {
                    callers.push((events.callbacks.len(), ack));
                    events.callbacks.push(callback);
                }
                Message::RefusedCallback { vendor } => events.refused_callbacks.push(vendor),
                Message::Pinged(ticket, answer) => events.pings.push((ticket, *answer)),
                Message::RenewLease(ticket) => events.renewals.push(ticket),
                Message::Write(write) => self.writes.push(write),
            }
        }
        for Submitter { work, .. } in &self.submitters {
            events.order_keys.extend(work.submission.order_key.clone());
            events.idempotency_hashes.extend(work.idempotency.as_ref().map(|(_, hash)| *hash));
        }

        let report = batch::run(&mut self, events).await?;

        for (place, ack) in callers {
            let is_lost = report.overflowed.contains(&place);
            self.acknowledge(ack, if is_lost { CallbackOutcome::TooManyUnmatched } else { CallbackOutcome::Stored });
        }
        self.tell_submitters(&report.heads).await?;
        let outgoing = self.prepare_sends().await?;
        self.cache.keep(std::mem::take(&mut self.batch.processes));
        self.write_damage().await?;
        Ok(Done {
            outgoing,
            pings: self.batch.effects.pings,
            acknowledgements: self.acknowledgements,
            marks: self.batch.effects.marks,
            accepted: self.accepted.len(),
            has_changes: self.has_changes,
            is_stalled: report.is_stalled,
            wake_at: report.wake_at.into_iter().chain([self.context.bulk_due_at.load(Ordering::Relaxed)]).min(),
        })
    }

    /// Tells the caller once the batch is committed. It may have hung up by then, and what it asked for stands.
    pub(super) fn acknowledge<T: Send + 'static>(&mut self, ack: oneshot::Sender<T>, outcome: T) {
        self.acknowledgements.push(Box::new(move || drop(ack.send(outcome))));
    }
}
