//! Large bodies. They wait for memory, and take turns at a core, so that they slow each other and nothing else.

use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use seawall_policy::Ms;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{Mutex, watch};
use tokio::task::block_in_place;
use tokio::time::Instant;

/// Working through this many bytes takes about a millisecond.
pub const LARGE: usize = 128 << 10;
/// A body that states its length takes no more of a budget than that, so even quite small ones can be counted.
const COUNTED_FROM: u64 = 16 << 10;

static TURN: Mutex<()> = Mutex::const_new(());

tokio::task_local! {
    static HELD_UP: Cell<Duration>;
}

/// Also gives how long a request took, less the time for which its large reply was held up here. A vendor is judged by it.
pub fn timed<T>(request: impl Future<Output = T>) -> impl Future<Output = (T, Ms)> {
    let began = Instant::now();
    let took = move || began.elapsed().saturating_sub(HELD_UP.with(Cell::get)).as_millis() as Ms;
    HELD_UP.scope(Cell::default(), request.map(move |done| (done, took())))
}

fn note_held_up(since: Instant) -> Duration {
    let wait = since.elapsed();
    _ = HELD_UP.try_with(|sum| sum.set(sum.get() + wait));
    wait
}

/// Does work on so many bytes. If they are many, it waits for its turn, and this thread's other tasks move elsewhere.
pub async fn work_on<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    // Tests that stop the clock keep everything on their one thread.
    if bytes < LARGE || Handle::current().runtime_flavor() == RuntimeFlavor::CurrentThread {
        return work();
    }
    let (began, _turn) = (Instant::now(), TURN.lock().await);
    note_held_up(began);
    block_in_place(work)
}

/// The same for a task's first stretch, up to where it first waits.
pub async fn begin_on<T>(bytes: usize, task: impl Future<Output = T>) -> T {
    let mut task = pin!(task);
    match work_on(bytes, || task.as_mut().now_or_never()).await {
        Some(done) => done,
        None => task.await,
    }
}

/// The bytes that bodies of one kind may hold in memory together.
pub struct Budget {
    limit: usize,
    own: AtomicUsize,
    /// With that of its siblings.
    used: watch::Sender<usize>,
    queue: Mutex<()>,
}

/// It goes back to its budget when dropped.
pub struct Share(Arc<Budget>, usize);

/// One body's claim on a budget, while it is being read.
pub struct Claim<'b> {
    budget: &'b Arc<Budget>,
    stated: Option<u64>,
    max: usize,
    pub share: Option<Share>,
}

impl Budget {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, own: AtomicUsize::new(0), used: watch::Sender::new(0), queue: Mutex::default() })
    }

    /// Siblings hold less than twice the limit together, as each gets half of what the others leave of that. One that
    /// holds nothing always has room, so one that hangs holds up no other.
    pub fn sibling(&self) -> Arc<Self> {
        let (limit, used) = (self.limit, self.used.clone());
        Arc::new(Self { limit, own: AtomicUsize::new(0), used, queue: Mutex::default() })
    }

    pub fn is_spent(&self) -> bool {
        !self.has_room(*self.used.borrow())
    }

    fn has_room(&self, used: usize) -> bool {
        let own = self.own.load(Ordering::Relaxed);
        own == 0 || own + used < 2 * self.limit
    }

    /// For bytes that are in memory already.
    pub fn charge(self: &Arc<Self>, bytes: usize) -> Share {
        self.own.fetch_add(bytes, Ordering::Relaxed);
        self.used.send_modify(|used| *used += bytes);
        Share(self.clone(), bytes)
    }

    /// For a body of the `stated` length, or else of up to `max`.
    pub fn claim(self: &Arc<Self>, stated: Option<u64>, max: usize) -> Claim<'_> {
        Claim { budget: self, stated, max, share: None }
    }
}

impl Claim<'_> {
    /// Comes before each read. Returns how long it has waited, which is no fault of the other side's.
    pub async fn make_room(&mut self, read: usize) -> Duration {
        if self.share.is_some() || !self.stated.map_or(read >= LARGE, |length| length >= COUNTED_FROM) {
            return Duration::ZERO;
        }
        let (budget, began) = (self.budget, Instant::now());
        let wait = async {
            let _first = budget.queue.lock().await;
            _ = budget.used.subscribe().wait_for(|used| budget.has_room(*used)).await;
            budget.charge(self.stated.map_or(self.max, |length| length as usize))
        };
        // Boxed, so that every small body's task does not carry its size.
        self.share = Some(Box::pin(wait).await);
        note_held_up(began)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.own.fetch_sub(self.1, Ordering::Relaxed);
        self.0.used.send_modify(|used| *used -= self.1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_large_body_waits_until_the_budget_has_room_and_a_small_one_never() {
        let budget = Budget::new(LARGE);
        let held = budget.charge(LARGE);
        let is_let_in = |stated, read| budget.claim(stated, LARGE).make_room(read).now_or_never().is_some();
        assert!(is_let_in(Some(COUNTED_FROM - 1), 0) && is_let_in(None, LARGE - 1));
        assert!(!is_let_in(Some(COUNTED_FROM), 0) && !is_let_in(None, LARGE));

        let mut claim = budget.claim(None, LARGE);
        tokio::join!(claim.make_room(LARGE), async { drop(held) });
        assert!(budget.is_spent());
        drop(claim);
        assert!(!budget.is_spent());
    }

    #[test]
    fn siblings_share_twice_the_limit_and_each_has_room_for_one_body() {
        let first = Budget::new(32);
        let fill =
            |budget: Arc<Budget>| Vec::from_iter((0..).map_while(|_| (!budget.is_spent()).then(|| budget.charge(4))));
        let held = Vec::from_iter((0..6).map(|_| fill(first.sibling())));
        assert_eq!(Vec::from_iter(held.iter().map(Vec::len)), [8, 4, 2, 1, 1, 1]);
        drop(held);
        assert_eq!(fill(first).len(), 8);
    }
}
