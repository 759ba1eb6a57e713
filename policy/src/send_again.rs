//! Whether a finished process may be repeated as a new one. Each is sent again once at most.

use serde::{Deserialize, Serialize};

use crate::lifecycle::Submission;
use crate::process::Process;
use crate::settings::Settings;
use crate::{Ms, ProcessId};

/// For a program that sends no `Idempotency-Key`: the same request again within this time has lost its answer.
const SAME_REQUEST_WITHIN: Ms = 30_000;

/// The link between a finished process and the one that repeats it.
#[derive(Clone, Debug)]
pub struct SentAgain {
    pub process: ProcessId,
    pub again: ProcessId,
    pub at: Ms,
    pub actor: String,
    pub reason: String,
}

pub struct SendAgain {
    pub actor: String,
    pub reason: String,
    /// The version that the person saw.
    pub version: Option<u32>,
    pub force: bool,
    /// Its receipt shows that this very request was done before.
    pub is_repeat: bool,
}

#[derive(Debug)]
pub enum Obstacle {
    Barred(Barred),
    Stale,
    NeedsForce,
    AlreadySent(SentAgain),
}

/// What no force overcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Barred {
    NotFinished,
    Erased,
    NoInput,
    Expired,
}

pub fn permits(process: &Process, settings: &Settings, now: Ms) -> Result<(), Barred> {
    match process {
        _ if process.is_open() => Err(Barred::NotFinished),
        Process { erased: Some(_), .. } => Err(Barred::Erased),
        _ if process.lacks_input() => Err(Barred::NoInput),
        _ if process.is_expired_at(settings.flow(&process.flow), now) => Err(Barred::Expired),
        _ => Ok(()),
    }
}

/// A copy goes stale when its original would have, and is not sent before its original might have been.
pub fn copy(process: &Process, settings: &Settings) -> Submission {
    Submission {
        flow: process.flow.clone(),
        reference: process.reference.clone(),
        order_key: process.order_key.clone(),
        not_before: process.not_before,
        expires_at: process.expiry(settings.flow(&process.flow)),
        upload: process.upload,
        input_bytes: process.sizes.input as usize,
        ..Submission::default()
    }
}

/// The copy's success would start the later steps again too.
pub fn needs_force(process: &Process, settings: &Settings) -> bool {
    !settings.is_case_safe_to_repeat(&process.flow)
}

impl SendAgain {
    /// None if a new process is to be made. Otherwise the one that the same request has made already.
    pub fn check(
        &self,
        process: &Process,
        settings: &Settings,
        earlier: Option<SentAgain>,
        now: Ms,
    ) -> Result<Option<ProcessId>, Obstacle> {
        let is_same = |earlier: &SentAgain| {
            (&earlier.actor, &earlier.reason) == (&self.actor, &self.reason) && now - earlier.at < SAME_REQUEST_WITHIN
        };
        // A request that has been carried out is answered as such, even if the work has expired since.
        if !earlier.as_ref().is_some_and(|earlier| self.is_repeat || is_same(earlier)) {
            permits(process, settings, now).map_err(Obstacle::Barred)?;
        }
        match earlier {
            _ if !self.is_repeat && self.version.is_some_and(|seen| seen != process.version) => Err(Obstacle::Stale),
            _ if needs_force(process, settings) && !self.force => Err(Obstacle::NeedsForce),
            Some(earlier) if self.is_repeat || is_same(&earlier) => Ok(Some(earlier.again)),
            Some(earlier) => Err(Obstacle::AlreadySent(earlier)),
            None => Ok(None),
        }
    }
}
