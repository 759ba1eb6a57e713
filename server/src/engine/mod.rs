//! The batch loop, through which everything that changes a process or that a person changes must pass.
//!
//! Handlers put messages in the `inbox`. The loop in `run` takes all that have gathered and opens one transaction. The
//! `writer` then runs `policy`'s batch in it, reading and writing the rows that the batch asks for. Only after the
//! commit are the callers acknowledged, and does the `sender` make the requests that the batch decided on. Their
//! answers come back through the inbox.

mod attachments;
mod cache;
mod context;
mod housekeeping;
mod inbox;
mod other_nodes;
mod outgoing;
mod purge;
mod run;
mod sender;
mod start;
mod submission;
mod sweep;
mod tokens;
mod upload;
mod waiting_room;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

pub use attachments::stand_ins;
use context::Context;
use futures_util::future::BoxFuture;
use seawall_policy::batch::Callback;
use submission::Submitter;
pub use submission::{NewWork, Submitted};
use tokio::sync::{Mutex, Notify, Semaphore, mpsc, oneshot, watch};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
pub use upload::{PIECE_TIMEOUT, Uploader};
use writer::Message;
pub use writer::{CallbackOutcome, Declined, Writer};

use crate::ids::Ids;
use crate::node::Node;
use crate::store::Db;
use crate::vendor::Notice;

/// The way in to the batch loop.
#[derive(Clone)]
pub struct Engine {
    context: Arc<Context>,
    messages: mpsc::Sender<Message>,
}

impl Engine {
    /// The task ends after `stop`, once the calls in flight are answered and recorded, or else with the reason why
    /// this release cannot go on.
    pub async fn start(db: Db, node: Arc<Node>) -> anyhow::Result<(Self, JoinHandle<anyhow::Result<()>>)> {
        let ids = start::prepare(&db, &node.config().settings).await?;
        let context = Arc::new(Context {
            db,
            node,
            ids,
            revision: watch::Sender::new(0),
            others_have_written: Notify::new(),
            bulk_due_at: AtomicI64::new(0),
            is_committing: AtomicBool::new(true),
            purging: Mutex::default(),
            piece_turns: Semaphore::new(upload::PIECES_PER_BATCH),
            draining: CancellationToken::new(),
            drained: CancellationToken::new(),
            stopping: CancellationToken::new(),
        });
        let (messages, returned, inbox) = inbox::channels(!context.db.has_other_nodes());
        let sender = sender::Sender::new(context.clone(), returned, messages.clone())?;
        let task = tokio::spawn(run::Loop::new(context.clone(), inbox, sender).run_on_own_thread());
        Ok((Self { context, messages }, task))
    }

    pub fn ids(&self) -> &Ids {
        &self.context.ids
    }

    /// The revision of the latest batch that this node has committed.
    pub fn revision(&self) -> i64 {
        *self.context.revision.borrow()
    }

    /// It moves with other nodes' batches too, as soon as this node's next batch has seen them.
    pub fn watch_revision(&self) -> watch::Receiver<i64> {
        self.context.revision.subscribe()
    }

    /// Whether the latest batch was committed.
    pub fn is_committing(&self) -> bool {
        self.context.is_committing.load(Ordering::Acquire)
    }

    /// Sends nothing new from now on, but goes on storing what it is given.
    pub fn drain(&self) {
        self.context.draining.cancel();
    }

    pub fn draining(&self) -> &CancellationToken {
        &self.context.draining
    }

    /// Returns after `drain`, once every call in flight is answered and recorded.
    pub async fn drained(&self) {
        self.context.drained.cancelled().await
    }

    pub fn stop(&self) {
        self.drain();
        self.context.stopping.cancel();
    }

    pub async fn submit(&self, work: NewWork) -> Result<Submitted, Declined> {
        self.ask(|ack| Message::Submit(Submitter { work: Box::new(work), ack, held_until: None })).await
    }

    pub async fn callback(&self, callback: Callback<Notice>) -> Result<CallbackOutcome, Declined> {
        self.ask(|ack| Message::Callback(callback, ack)).await
    }

    /// Has a batch run now.
    pub async fn wake(&self) {
        _ = self.write(|_| Box::pin(async { Ok(()) })).await;
    }

    /// Anyone can cause one, so it is counted only if the inbox has room.
    pub fn refused_callback(&self, vendor: &str) {
        let _ = self.messages.try_send(Message::RefusedCallback { vendor: vendor.to_owned() });
    }

    /// The one way in which a person changes anything. `work` runs inside a batch, so it is ordered with all else,
    /// commits with its audit entry, and moves the revision that open pages watch. It must write nothing if it declines.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl for<'w> FnOnce(&'w mut Writer<'_>) -> BoxFuture<'w, Result<T, Declined>> + Send + 'static,
    ) -> Result<T, Declined> {
        self.ask(|ack| {
            Message::Write(Box::new(move |writer| {
                Box::pin(async move {
                    match work(writer).await {
                        Err(Declined::Database(error)) => return Err(error),
                        outcome => writer.acknowledge(ack, outcome),
                    }
                    Ok(())
                })
            }))
        })
        .await?
    }

    /// A batch that fails drops its acknowledgements unsent.
    async fn ask<T>(&self, message: impl FnOnce(oneshot::Sender<T>) -> Message) -> Result<T, Declined> {
        let (ack, acknowledged) = oneshot::channel();
        self.messages.send(message(ack)).await.map_err(|_| Declined::Unavailable)?;
        acknowledged.await.map_err(|_| Declined::Unavailable)
    }
}
