//! What the batch loop shares with the sender and with the handlers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64};

use tokio::sync::{Mutex, Notify, Semaphore, watch};
use tokio_util::sync::CancellationToken;

use crate::ids::Ids;
use crate::node::Node;
use crate::store::Db;

pub(super) struct Context {
    pub db: Db,
    pub node: Arc<Node>,
    pub ids: Ids,
    pub revision: watch::Sender<i64>,
    pub others_have_written: Notify,
    /// When this node next looks at the bulk jobs.
    pub bulk_due_at: AtomicI64,
    pub is_committing: AtomicBool,
    pub purging: Mutex<()>,
    pub piece_turns: Semaphore,
    pub draining: CancellationToken,
    /// After `draining`, once no request is in flight.
    pub drained: CancellationToken,
    pub stopping: CancellationToken,
}
