//! The batch loop. Submissions, answers, timers and buttons are all events: a batch of them is decided in `policy`,
//! committed in one transaction, and only then acknowledged and acted on.

mod admit;
mod bulk;
mod bulk_item;
mod buttons;
mod callbacks;
mod damage;
mod desk;
mod errand;
mod events;
mod housekeeping;
mod inbox;
mod order;
mod recent;
mod run;
mod send;
mod start;
mod turn;
mod waiting_room;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use seawall_policy::lifecycle::Intervention;
use seawall_policy::overrides::{Command, Conflict};
use seawall_policy::process::ProcessId;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

pub use bulk::BulkChange;
pub use damage::Held;
pub use desk::{Declined, Repeat};
use events::{Ack, Request};
pub use events::{Addressed, Answered, CallbackOutcome, Intervened, NewWork, Submitted, Target};

use crate::config::Config;
use crate::ids::Ids;
use crate::store::Db;
use crate::store::receipts::Receipt;

/// The database is failing, or the service is stopping. The request may or may not have been stored.
#[derive(Clone, Copy, Debug)]
pub struct Unavailable;

/// The way in to the batch loop.
#[derive(Clone)]
pub struct Engine {
    context: Arc<Context>,
    requests: mpsc::Sender<Request>,
}

struct Context {
    db: Db,
    config: Arc<Config>,
    ids: Ids,
    revision: AtomicI64,
    /// When this node next looks at the bulk jobs.
    bulk_due_at: AtomicI64,
    is_committing: AtomicBool,
    draining: CancellationToken,
    stopping: CancellationToken,
}

impl Engine {
    /// The task ends after `stop`, once the calls in flight are answered and recorded.
    pub async fn start(db: Db, config: Arc<Config>) -> anyhow::Result<(Self, JoinHandle<()>)> {
        let ids = start::prepare(&db, &config.settings).await?;
        let context = Arc::new(Context {
            db,
            config,
            ids,
            revision: AtomicI64::new(0),
            bulk_due_at: AtomicI64::new(0),
            is_committing: AtomicBool::new(true),
            draining: CancellationToken::new(),
            stopping: CancellationToken::new(),
        });
        let (requests, answers, inbox) = inbox::channels();
        let sender = send::Sender::new(context.clone(), answers, requests.clone())?;
        let task = tokio::spawn(run::Loop::new(context.clone(), inbox, sender).run_on_own_thread());
        Ok((Self { context, requests }, task))
    }

    pub fn ids(&self) -> &Ids {
        &self.context.ids
    }

    /// The revision of the latest batch that this node has committed.
    pub fn revision(&self) -> i64 {
        self.context.revision.load(Ordering::Acquire)
    }

    /// Whether the latest batch was committed.
    pub fn is_committing(&self) -> bool {
        self.context.is_committing.load(Ordering::Acquire)
    }

    /// Sends nothing new from now on, but goes on storing what it is given.
    pub fn drain(&self) {
        self.context.draining.cancel();
    }

    pub fn stop(&self) {
        self.drain();
        self.context.stopping.cancel();
    }

    pub async fn submit(&self, work: NewWork) -> Result<Submitted, Unavailable> {
        self.ask(|ack| Request::Submit(Box::new(work), ack)).await
    }

    pub async fn callback(&self, vendor: String, notices: Vec<Addressed>) -> Result<CallbackOutcome, Unavailable> {
        self.ask(|ack| Request::Callback { vendor, notices, ack }).await
    }

    /// Anyone can cause one, so it is counted only if the inbox has room.
    pub fn refused_callback(&self, vendor: &str) {
        let _ = self.requests.try_send(Request::RefusedCallback { vendor: vendor.to_owned() });
    }

    pub async fn intervene(
        &self,
        id: ProcessId,
        intervention: Intervention,
        receipt: Receipt,
    ) -> Result<Intervened, Unavailable> {
        self.ask(|ack| Request::Intervene(id, intervention, receipt, ack)).await
    }

    pub async fn command(&self, command: Command, receipt: Receipt) -> Result<Result<(), Conflict>, Unavailable> {
        self.ask(|ack| Request::Command(command, receipt, ack)).await
    }

    /// A batch that fails drops its acknowledgements unsent.
    async fn ask<T>(&self, request: impl FnOnce(Ack<T>) -> Request) -> Result<T, Unavailable> {
        let (ack, answer) = oneshot::channel();
        self.requests.send(request(ack)).await.map_err(|_| Unavailable)?;
        answer.await.map_err(|_| Unavailable)
    }
}
