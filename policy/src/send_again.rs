//! Whether a finished process may be repeated as a new one. Each is sent again once at most.

use crate::process::Process;
use crate::settings::FlowSettings;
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
    Stale,
    NeedsForce,
    AlreadySent(SentAgain),
}

pub fn is_possible(process: &Process, earlier: Option<&SentAgain>) -> bool {
    !process.is_open() && earlier.is_none()
}

pub fn needs_force(flow: &FlowSettings) -> bool {
    !flow.safe_to_repeat
}

impl SendAgain {
    /// None if a new process is to be made. Otherwise the one that the same request has made already.
    pub fn check(
        &self,
        process: &Process,
        flow: &FlowSettings,
        earlier: Option<SentAgain>,
        now: Ms,
    ) -> Result<Option<ProcessId>, Obstacle> {
        let is_same = |earlier: &SentAgain| {
            (&earlier.actor, &earlier.reason) == (&self.actor, &self.reason) && now - earlier.at < SAME_REQUEST_WITHIN
        };
        match earlier {
            _ if process.is_open() => Err(Obstacle::NotFinished),
            _ if !self.is_repeat && self.version.is_some_and(|seen| seen != process.version) => Err(Obstacle::Stale),
            _ if needs_force(flow) && !self.force => Err(Obstacle::NeedsForce),
            Some(earlier) if self.is_repeat || is_same(&earlier) => Ok(Some(earlier.again)),
            Some(earlier) => Err(Obstacle::AlreadySent(earlier)),
            None => Ok(None),
        }
    }
}
