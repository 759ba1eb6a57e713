//! Passwords are checked one at a time: a flood of sign-ins takes at most one core and one hash's memory, and
//! guesses sent together cannot slip past the throttle.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use super::throttle::{SignInSource, Throttle};
use crate::http::{ApiError, Result};
use crate::store::access::password;
use crate::store::fold;

/// A few seconds of hashing.
const MAX_WAITING: usize = 64;

pub struct PasswordGate {
    places: Semaphore,
    turn: Arc<Semaphore>,
    throttle: Arc<Mutex<Throttle>>,
}

impl PasswordGate {
    pub fn new() -> Self {
        Self { places: Semaphore::new(MAX_WAITING), turn: Arc::new(Semaphore::new(1)), throttle: Arc::default() }
    }

    /// `hash` is `None` when nobody may sign in under this name.
    pub async fn matches(
        &self,
        name: &str,
        source: SignInSource,
        password: String,
        hash: Option<String>,
    ) -> Result<bool> {
        let name = fold(name);
        self.refuse_if_slowed(&name, source)?;
        // Strangers who fill the queue do not shut out a browser that is known.
        let place = self.places.try_acquire();
        if place.is_err() && !matches!(source, SignInSource::KnownBrowser) {
            return Err(slow_down("Too many people are signing in at once.", 1));
        }
        let turn = self.turn.clone().acquire_owned().await.expect("the semaphore is never closed");
        self.refuse_if_slowed(&name, source)?;
        let throttle = self.throttle.clone();
        // The task holds the turn and counts the failure, so that hanging up escapes neither.
        let check = tokio::task::spawn_blocking(move || {
            let passed = password::matches(&password, hash.as_deref());
            throttle.lock().unwrap_or_else(PoisonError::into_inner).record(&name, source, passed, Instant::now());
            drop(turn);
            passed
        });
        Ok(check.await.unwrap_or(false))
    }

    fn refuse_if_slowed(&self, name: &str, source: SignInSource) -> Result<()> {
        let wait = self.throttle.lock().unwrap_or_else(PoisonError::into_inner).wait(name, source, Instant::now());
        wait.map_or(Ok(()), |wait| Err(slow_down("Too many failed sign-ins.", wait.as_secs() + 1)))
    }
}

fn slow_down(why: &str, seconds: u64) -> ApiError {
    let detail = format!("{why} Try again in {seconds} s.");
    ApiError::new(StatusCode::TOO_MANY_REQUESTS, "slow_down", detail).retry_after(seconds)
}
