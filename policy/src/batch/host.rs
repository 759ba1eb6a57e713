//! What a batch asks of the program that runs it.

use std::collections::{BTreeMap, BTreeSet};

use super::Batch;
use super::dispatch::Opening;
use super::events::{Callback, Completion, Early};
use super::refs::Weight;
use crate::answer::Answer;
use crate::call::CallName;
use crate::process::{Process, Rank};
use crate::shared::outdated::Outdated;
use crate::{Ms, ProcessId};

/// It holds the batch and its transaction. Reads see the store as it was when the batch began, since only `write`
/// changes what they read.
#[allow(async_fn_in_trait, reason = "every host is a concrete type, so a caller sees whether its futures are Send")]
pub trait Host {
    type Error;
    /// A callback's content, which only its vendor's rules can turn into an answer.
    type Notice: Clone;

    /// It may leave out a process that the batch has already, and must leave out one that is damaged.
    async fn read(&mut self, query: Query) -> Result<Found<Self::Notice>, Self::Error>;

    /// Keeps a copy of each that may be about a damaged process, which the batch does not have.
    async fn hold_callbacks(&mut self, callbacks: &[Callback<Self::Notice>]) -> Result<(), Self::Error>;

    /// Returns whether its process is damaged. The host then keeps it for later, and the batch must not apply it.
    fn hold_completion(&mut self, completion: &Completion) -> bool;

    /// The call whose token is the notice's only proof, if that is so.
    fn proven_call(&self, notice: &Self::Notice) -> Option<CallName>;

    /// Gives each notice's answer, or None where it cannot be judged.
    async fn judge(&mut self, matched: &[Matched<Self::Notice>]) -> Result<Vec<Option<Answer>>, Self::Error>;

    /// Carries out what people have asked for.
    async fn act(&mut self) -> Result<(), Self::Error>;

    /// For each of these, which have just succeeded, has the batch accept the step that its flow's `next` calls for.
    async fn follow_up(&mut self, succeeded: Vec<ProcessId>) -> Result<(), Self::Error>;

    /// Has the batch accept the submissions that are no repeats.
    fn admit(&mut self);

    /// Writes the batch's changed processes, its effects and these.
    async fn write(&mut self, indexes: IndexChanges<Self::Notice>) -> Result<(), Self::Error>;

    /// The earliest timer of any process after `write`, in steady time.
    async fn next_timer(&mut self) -> Result<Option<Ms>, Self::Error>;

    /// The earliest time at which any process begins or expires, after `write`.
    async fn next_wall_timer(&mut self) -> Result<Option<Ms>, Self::Error>;
}

/// This stands apart because the compiler cannot prove a future to be Send if its trait has a lifetime.
pub trait HasBatch<'a>: Host {
    fn batch(&mut self) -> &mut Batch<'a>;
}

/// Reads, and gives the batch the processes that were found.
pub(super) async fn load<'a, H: HasBatch<'a>>(host: &mut H, query: Query) -> Result<Found<H::Notice>, H::Error> {
    let mut found = host.read(query).await?;
    found.processes.drain(..).for_each(|process| host.batch().load(process));
    Ok(found)
}

/// Everything that a batch can ask for. It asks for as much at a time as it can know of.
#[derive(Default)]
pub struct Query {
    pub processes: BTreeSet<ProcessId>,
    /// Processes with a timer that is due.
    pub timers: Option<Timers>,
    /// Processes whose time to begin or to expire has come.
    pub wall_timers: Option<WallTimers>,
    /// Up to this many of the flow's outdated processes, oldest first.
    pub outdated: Option<(String, Outdated, usize)>,
    /// The processes that have these refs, by vendor and ref.
    pub refs: BTreeSet<(String, String)>,
    /// The processes that came with these idempotency keys.
    pub idempotency_hashes: Vec<i64>,
    /// This many processes from each opening's end of its lane.
    pub lanes: Vec<(Opening, u64)>,
    /// This many of the first holders of each order key.
    pub lines: BTreeMap<String, usize>,
    /// The callbacks that are kept under these vendors and refs. They are kept no longer.
    pub early: BTreeSet<(String, String)>,
}

/// `until` is in steady time.
#[derive(Clone, Copy)]
pub enum Timers {
    Oldest {
        until: Ms,
        limit: usize,
    },
    /// Those that a mass of older ones would keep waiting: the latest to fall due, and those of the newest processes.
    Live {
        until: Ms,
        limit: usize,
    },
}

pub enum WallTimers {
    Oldest {
        until: Ms,
        limit: usize,
    },
    /// The first scheduled work of each of these flows, so that one flow's mass keeps no other's waiting.
    Scheduled {
        flows: Vec<String>,
        until: Ms,
        limit: usize,
    },
}

pub struct Found<N> {
    pub processes: Vec<Process>,
    /// How many of the oldest timers were found.
    pub timers: usize,
    pub wall_timers: usize,
    /// In order, with those that the batch has already.
    pub outdated: Vec<ProcessId>,
    /// In order. A key that nobody holds may be left out.
    pub lines: BTreeMap<String, Vec<Rank>>,
    /// In the order in which they came.
    pub early: Vec<Early<N>>,
}

/// A callback's item, with the call that it is about.
pub struct Matched<N> {
    pub call: CallName,
    pub weight: Weight,
    pub notice: N,
}

pub struct IndexChanges<N> {
    pub keys_taken: Vec<(String, Rank)>,
    pub keys_released: Vec<(String, Rank)>,
    /// By vendor and ref. These are deleted before `refs_learned` are added.
    pub refs_spent: Vec<(String, String, ProcessId)>,
    pub refs_learned: Vec<(String, String, ProcessId)>,
    pub early: Vec<Early<N>>,
}
