//! Whether a finished process may be repeated as a new one. Each is sent again once at most.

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
    NotFinished,
    Erased,
    NoInput,
    Stale,
    NeedsForce,
    AlreadySent(SentAgain),
}

/// What no force overcomes.
pub fn permits(process: &Process) -> Result<(), Obstacle> {
    match process {
        _ if process.is_open() => Err(Obstacle::NotFinished),
        Process { erased: Some(_), .. } => Err(Obstacle::Erased),
        _ if process.lacks_input() => Err(Obstacle::NoInput),
        _ => Ok(()),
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
        permits(process)?;
        match earlier {
            _ if !self.is_repeat && self.version.is_some_and(|seen| seen != process.version) => Err(Obstacle::Stale),
            _ if needs_force(process, settings) && !self.force => Err(Obstacle::NeedsForce),
            Some(earlier) if self.is_repeat || is_same(&earlier) => Ok(Some(earlier.again)),
            Some(earlier) => Err(Obstacle::AlreadySent(earlier)),
            None => Ok(None),
        }
    }
}
