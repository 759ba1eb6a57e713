//! `Prefer: wait=N`. One task looks after all of a node's waiting callers, with one read whenever anything is stored.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::{HeaderMap, HeaderValue};
use axum::response::{IntoResponseParts, ResponseParts};
use seawall_policy::ProcessId;
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, sleep, timeout};

use super::{ApiError, AppState, Result};
use crate::store::processes;
use crate::vendor::shortage;

const MAX_SECONDS: u64 = 60;
/// On one node.
const MAX_WAITING: usize = 4096;
/// Between two reads, at least. A slow read is followed by a longer pause, so that waiting never takes over a core.
const PAUSE: Duration = Duration::from_millis(5);
const PAUSE_PER_READ: u32 = 4;

/// How long the caller would wait.
#[derive(Clone, Copy)]
pub struct Wait {
    seconds: u64,
}

impl Wait {
    /// Other preferences are passed over, as RFC 7240 asks.
    pub fn preferred(headers: &HeaderMap) -> Result<Option<Self>> {
        let values = headers.get_all("prefer").into_iter().filter_map(|value| value.to_str().ok());
        let preferences = values.flat_map(|value| value.split(',')).filter_map(|each| each.split(';').next());
        let mut pairs = preferences.map(|each| each.split_once('=').unwrap_or((each, "")));
        let Some((_, value)) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("wait")) else {
            return Ok(None);
        };
        let digits = value.trim().trim_matches('"');
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(ApiError::invalid("`Prefer: wait` takes whole seconds, as in `Prefer: wait=10`."));
        }
        Ok(Some(Self { seconds: digits.parse().unwrap_or(u64::MAX).min(MAX_SECONDS) }))
    }

    /// Returns once the process is final or in review, the time is up, or the node stops. None if it did not wait,
    /// because too many callers do.
    pub async fn for_outcome(self, state: &AppState, id: ProcessId) -> Option<Self> {
        let (_place, settled) = state.waiters.join(id)?;
        state.engine.draining().run_until_cancelled(timeout(Duration::from_secs(self.seconds), settled)).await;
        Some(self)
    }
}

impl IntoResponseParts for Wait {
    type Error = Infallible;

    fn into_response_parts(self, mut parts: ResponseParts) -> Result<ResponseParts, Infallible> {
        let applied = HeaderValue::from_str(&format!("wait={}", self.seconds)).expect("it is plain ASCII");
        parts.headers_mut().insert("preference-applied", applied);
        Ok(parts)
    }
}

/// A process, and a number that tells its callers apart.
type Key = (ProcessId, u64);

pub struct Waiters {
    /// Dropping a sender lets its caller go.
    waiting: Mutex<BTreeMap<Key, oneshot::Sender<()>>>,
    joined: AtomicU64,
    has_newcomer: Notify,
    limit: usize,
}

/// A caller that hangs up drops this.
struct Place<'w>(&'w Waiters, Key);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.waiting().remove(&self.1);
    }
}

impl Default for Waiters {
    /// Each holds a connection, and as many must be left for other callers.
    fn default() -> Self {
        let limit = MAX_WAITING.min(shortage::reserved_files() as usize / 2);
        Self { waiting: Mutex::default(), joined: AtomicU64::new(0), has_newcomer: Notify::new(), limit }
    }
}

impl Waiters {
    fn waiting(&self) -> MutexGuard<'_, BTreeMap<Key, oneshot::Sender<()>>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn join(&self, id: ProcessId) -> Option<(Place<'_>, oneshot::Receiver<()>)> {
        let (mut waiting, key) = (self.waiting(), (id, self.joined.fetch_add(1, Ordering::Relaxed)));
        if waiting.len() >= self.limit {
            return None;
        }
        let (sender, settled) = oneshot::channel();
        waiting.insert(key, sender);
        self.has_newcomer.notify_one();
        Some((Place(self, key), settled))
    }
}

pub async fn release_waiters(state: AppState) {
    let mut revision = state.engine.watch_revision();
    loop {
        let is_anyone_waiting = !state.waiters.waiting().is_empty();
        tokio::select! {
            () = state.waiters.has_newcomer.notified() => {}
            _ = revision.changed(), if is_anyone_waiting => {}
        }
        revision.mark_unchanged();
        let began = Instant::now();
        if let Err(error) = release_settled(&state).await {
            tracing::debug!(%error, "cannot look at the processes that callers wait for");
            revision.mark_changed();
        }
        sleep(PAUSE.max(began.elapsed() * PAUSE_PER_READ)).await;
    }
}

async fn release_settled(state: &AppState) -> sqlx::Result<()> {
    let keys = Vec::from_iter(state.waiters.waiting().keys().copied());
    let running =
        processes::running(&mut state.db.read().await?, Vec::from_iter(keys.iter().map(|(id, _)| *id))).await?;
    let mut waiting = state.waiters.waiting();
    keys.iter().filter(|(id, _)| !running.contains(id)).for_each(|key| drop(waiting.remove(key)));
    Ok(())
}
