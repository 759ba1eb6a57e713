//! The loop itself: wait, run a batch, and on failure keep the answers and try again.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use seawall_api::spoken_duration;
use seawall_policy::Ms;
use seawall_policy::batch::Batch;
use seawall_policy::clock::{self, Reading};
use seawall_policy::shared::{GlobalState, Shared};
use tokio::runtime::{Builder, Handle, RuntimeFlavor};
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until};

use super::cache::Cache;
use super::context::Context;
use super::housekeeping::Housekeeping;
use super::inbox::{Gathered, Inbox};
use super::sender::{InFlight, Sender};
use super::waiting_room::WaitingRoom;
use super::writer::Writer;
use crate::config::Config;
use crate::store::damage::WANT_RECOUNT;
use crate::store::format::Outgrown;
use crate::store::reports::outbox;
use crate::store::{self, Db};
use crate::vendor::shortage;
use crate::view;

const RETRY_DATABASE_AFTER: Duration = Duration::from_millis(250);
/// Between batches that find none of the work which the counts promise.
const WAIT_FOR_RECOUNT: Duration = Duration::from_millis(100);
/// An idle node should still notice a step of the clock, and a failed database.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);
/// After a longer wait for the lock, the time that came with it is too vague to tell a step of the clock by.
const PROMPT_LOCK: Duration = Duration::from_millis(100);

pub(super) struct Loop {
    context: Arc<Context>,
    db: Db,
    /// The runtime that serves requests.
    outside: Handle,
    inbox: Inbox,
    sender: Arc<Sender>,
    gathered: Gathered,
    waiting_room: WaitingRoom,
    housekeeping: Housekeeping,
    /// As this node last committed it. None after a failure, when only the database knows.
    remembered: Option<(Shared, Cache)>,
    /// Requests sent whose answers are not committed yet.
    unanswered: usize,
    connection_limit: u32,
    /// The clocks as the latest committed batch found them.
    reading: Option<Reading>,
}

impl Loop {
    pub fn new(context: Arc<Context>, inbox: Inbox, sender: Arc<Sender>) -> Self {
        Self {
            db: context.db.with_own_writer(),
            outside: Handle::current(),
            context,
            inbox,
            sender,
            gathered: Gathered::default(),
            waiting_room: WaitingRoom::default(),
            housekeeping: Housekeeping::default(),
            remembered: None,
            unanswered: 0,
            connection_limit: shortage::connection_limit(),
            reading: None,
        }
    }

    /// On the runtime that serves requests, it would queue behind every busy connection after each statement.
    /// Dropping this ends the thread.
    pub async fn run_on_own_thread(self) -> anyhow::Result<()> {
        // Tests that stop the clock keep everything on their one thread.
        if self.outside.runtime_flavor() == RuntimeFlavor::CurrentThread {
            return self.run().await;
        }
        let (_wanted, abandoned) = oneshot::channel::<()>();
        let batches = async {
            tokio::select! {
                biased;
                _ = abandoned => Ok(()),
                ended = self.run() => ended,
            }
        };
        let run = || Builder::new_current_thread().enable_all().build()?.block_on(batches);
        spawn_blocking(run).await.expect("the batch loop does not panic")
    }

    async fn run(mut self) -> anyhow::Result<()> {
        loop {
            let is_draining = self.context.draining.is_cancelled();
            let outcome = self.batch_by_config_in_force().await?;
            let was_committing = self.context.is_committing.swap(outcome.is_ok(), Ordering::AcqRel);
            match &outcome {
                Ok(_) if !was_committing => tracing::info!("the database is working again"),
                Err(error) if was_committing => {
                    tracing::error!(%error, "the database is failing; nothing is accepted or sent until it is back")
                }
                Ok(_) | Err(_) => {}
            }
            let is_stopping = self.context.stopping.is_cancelled();
            if is_draining && self.unanswered == 0 {
                self.context.drained.cancel();
            }
            if is_stopping && self.unanswered == 0 {
                return Ok(());
            }
            match outcome {
                Ok(wake_at) => tokio::select! {
                    biased;
                    () = self.inbox.receive(&mut self.gathered) => {}
                    () = wait_until(wake_at) => {}
                    () = self.context.others_have_written.notified() => {}
                    () = self.context.draining.cancelled(), if !is_draining => {}
                    () = self.context.stopping.cancelled(), if !is_stopping => {}
                },
                Err(_) => {
                    self.gathered.messages.clear();
                    self.waiting_room = WaitingRoom::default();
                    self.inbox.turn_away();
                    sleep(RETRY_DATABASE_AFTER).await;
                }
            }
        }
    }

    /// The outer error is one that waiting cannot mend.
    async fn batch_by_config_in_force(&mut self) -> anyhow::Result<sqlx::Result<Instant>> {
        loop {
            let config = self.context.node.config();
            match self.batch(&config).await {
                Ok(Some(wake_at)) => return Ok(Ok(wake_at)),
                Ok(None) => {
                    let node = self.context.node.clone();
                    if let Err(error) = self.outside.spawn(async move { node.catch_up(config.number).await }).await? {
                        return error.downcast().map(Err);
                    }
                }
                Err(sqlx::Error::Decode(cause)) if cause.is::<Outgrown>() => anyhow::bail!(cause),
                Err(error) => return Ok(Err(error)),
            }
        }
    }

    /// Runs one batch, and returns when the next is due if no event comes. None if another config is in force.
    async fn batch(&mut self, config: &Arc<Config>) -> sqlx::Result<Option<Instant>> {
        let context = &*self.context;
        let remembered = self.remembered.take();
        // Taken before the clock is read, so that a lease never looks longer here than it is.
        let (mut began, mut before) = (Instant::now(), store::clock::steady());
        let mut tx = self.db.write().await?;
        let (mut now, revision) = tx.found().await?;
        if began.elapsed() > PROMPT_LOCK {
            (began, before) = (Instant::now(), store::clock::steady());
            now = tx.now().await?;
        }
        let steady = before..=store::clock::steady();
        // Another node or a recount may have written since.
        let (mut shared, mut cache) = match remembered {
            Some((shared, cache)) if revision == Some(shared.global.revision) => (shared, cache),
            Some(_) | None => (store::damage::shared::load_for(&mut tx, &config.settings).await?, Cache::default()),
        };
        let is_outdated = shared.global.config != config.number
            && store::configs::number_in_force(&mut tx).await?.is_some_and(|number| number != config.number);
        if is_outdated {
            return Ok(None);
        }
        let (stored, settings) = (shared.global.clone(), &config.settings);
        shared.global.config = config.number;
        self.inbox.top_up(&mut self.gathered);

        let step = clock::step_since(self.reading.as_ref(), now, &steady, &shared.global);
        if step != 0 {
            shared.follow_clock(step);
            outbox::follow_clock(&mut tx, step).await?;
            store::early::follow_clock(&mut tx, step).await?;
        }
        if self.reading.as_ref().is_some_and(|last| step != 0 || last.clock_steps != shared.global.clock_steps) {
            self.housekeeping = Housekeeping::default();
        }

        let lacks_token = |name: &str| config.vendors.get(name).is_some_and(|vendor| vendor.lacks_token());
        let has_replies_waiting = |name: &str| config.vendors.get(name).is_some_and(|vendor| vendor.replies.is_spent());
        let mut batch = Batch::begin(now, settings, &mut shared, fastrand::u64(..));
        batch.connections =
            self.connection_limit.saturating_sub((self.unanswered - self.gathered.returned.len()) as u32);
        if self.reading.is_none() {
            batch.forget_unanswered_calls();
        }
        (batch.lacks_token, batch.has_replies_waiting) = (&lacks_token, &has_replies_waiting);
        InFlight { files: batch.files_in_flight, payloads: batch.payloads_in_flight } = self.sender.in_flight().clone();
        batch.may_send = !context.draining.is_cancelled() && config.lacks.is_empty();
        let writer = Writer::new(context, config, &mut tx, batch, &mut cache, &mut self.waiting_room);
        let done = writer.run(std::mem::take(&mut self.gathered.messages), &self.gathered.returned).await?;
        let chore_at = self.housekeeping.run(config, &mut tx, &mut shared, now, done.accepted).await?;
        let has_changes = done.has_changes
            || shared.global != stored
            || shared.vendors.changed().next().is_some()
            || shared.flows.changed().next().is_some();
        // Only a write shows that a database which refused them takes them again.
        if has_changes || !context.is_committing.load(Ordering::Acquire) {
            shared.global.revision += 1;
            shared.global.written_at = now;
            store::shared::save(&mut tx, &mut shared).await?;
        }
        shared.mark_stored();
        tx.commit().await?;

        context.revision.send_if_modified(|seen| std::mem::replace(seen, shared.global.revision) != *seen);
        self.sender.count(&done.outgoing);
        self.unanswered = self.unanswered + done.outgoing.len() - self.gathered.returned.drain(..).len();
        self.reading = Some(Reading { wall: now, steady, clock_steps: shared.global.clock_steps });
        log_news(&stored, &shared.global, now);
        done.marks.iter().for_each(|(vendor, marked)| tracing::info!(vendor, "{}", view::marked(marked)));

        let timers = [done.wake_at, Some(chore_at)].into_iter().flatten();
        let wait = timers.map(|at| Duration::from_millis((at - now).max(0) as u64)).fold(LONGEST_SLEEP, Duration::min);
        let wait = if done.is_stalled { wait.max(WAIT_FOR_RECOUNT) } else { wait };
        if done.is_stalled {
            WANT_RECOUNT.raise();
        }
        let wake_at = self.waiting_room.wake_at(&shared, settings).into_iter().fold(began + wait, Instant::min);
        self.remembered = Some((shared, cache));
        if !(done.outgoing.is_empty() && done.acknowledgements.is_empty() && done.pings.is_empty()) {
            // The next batch need not wait while hundreds of tasks are woken.
            let (sender, config) = (self.sender.clone(), config.clone());
            self.outside.spawn(async move {
                done.acknowledgements.into_iter().for_each(|acknowledge| acknowledge());
                done.outgoing.into_iter().for_each(|outgoing| sender.send(outgoing, config.clone(), began));
                done.pings.into_iter().for_each(|ticket| sender.clone().ping(ticket, config.clone()));
            });
        }
        Ok(Some(wake_at))
    }
}

fn log_news(stored: &GlobalState, global: &GlobalState, now: Ms) {
    let step = global.clock_steps - stored.clock_steps;
    if step != 0 {
        let (way, by) = (if step > 0 { "forward" } else { "back" }, spoken_duration(step.abs()));
        tracing::warn!("the clock has stepped {way} by {by}; waits and deadlines keep their length");
    }
    if let Some(lack) = global.recent_shortage(now).filter(|lack| stored.recent_shortage(now) != Some(*lack)) {
        tracing::warn!("work waits because Seawall is short of {}. {}", shortage::name(lack), shortage::remedy(lack));
    }
}

/// The runtime's timers round up to the next millisecond, which a backlog should not pay for every batch.
async fn wait_until(wake_at: Instant) {
    if wake_at > Instant::now() {
        sleep_until(wake_at).await;
    }
}
