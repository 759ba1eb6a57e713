//! A bulk job and its items, as they are stored.

use seawall_api::desk::{BulkAction, BulkState};
use serde::{Deserialize, Serialize};

use crate::erasure::Unfinished;
use crate::lifecycle::Refusal;
use crate::send_again::Barred;
use crate::{Ms, ProcessId};

/// After this the counts that the person saw are too old to confirm.
pub const KEEP_PREVIEW: Ms = 30 * 60_000;
/// Long enough to go through the skips after a weekend. The audit log keeps what was done.
pub const KEEP_FINISHED: Ms = 7 * 86_400_000;

/// Like a process's id, it holds the time, so that none is given out twice.
pub type JobId = i64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    #[serde(skip)]
    pub id: JobId,
    pub action: BulkAction,
    pub state: BulkState,
    pub query: Option<String>,
    pub author: String,
    /// When the set was frozen.
    pub created_at: Ms,
    pub count: u64,
    pub would_skip: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub would_skip_reasons: SkipCounts,
    /// Those of `would_skip` that a colleague was reviewing.
    #[serde(default)]
    pub claimed: u64,
    pub needs_force: u64,
    pub confirmed: Option<Confirmation>,
    /// The place of the last item that was done or skipped.
    pub reached: Option<i64>,
    pub done: u64,
    pub skipped: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip_reasons: SkipCounts,
    pub stopped_by: Option<String>,
    /// When it last changed.
    pub changed_at: Ms,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confirmation {
    pub actor: String,
    pub reason: String,
    pub force: bool,
}

/// A process as the preview found it.
#[derive(Default)]
pub struct Item {
    pub place: i64,
    pub needs_force: bool,
    pub version: Option<u32>,
    /// The preview promised to leave it to this colleague.
    pub claimed_by: Option<String>,
}

impl Item {
    pub fn process(&self) -> ProcessId {
        self.place.abs()
    }
}

/// Why a job passes over an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    Gone,
    Damaged {
        name: String,
        why: String,
    },
    Refused(Refusal),
    DecidedSince {
        by: String,
    },
    UnderReview {
        by: String,
    },
    Flagged,
    /// It is a step whose `when` could not be judged.
    Unjudged,
    Unfinished(Unfinished),
    Barred(Barred),
    SentAgainAlready,
    /// Today's config cannot take its input or files.
    DoesNotFit,
    NeedsForce {
        vendor: Option<String>,
        since_preview: bool,
    },
}

/// The job keeps the counts, so that following it reads one row.
pub type SkipCounts = Vec<(Skip, u64)>;

impl Job {
    pub fn preview(action: BulkAction, query: Option<String>, author: String, now: Ms) -> Self {
        Self {
            id: 0,
            action,
            state: BulkState::Preview,
            query,
            author,
            created_at: now,
            count: 0,
            would_skip: 0,
            would_skip_reasons: Vec::new(),
            claimed: 0,
            needs_force: 0,
            confirmed: None,
            reached: None,
            done: 0,
            skipped: 0,
            skip_reasons: Vec::new(),
            stopped_by: None,
            changed_at: now,
        }
    }

    /// Cancelling takes the newest first: cancelling the head of an order key would let the next one go out.
    pub fn place_of(&self, process: ProcessId) -> i64 {
        if self.action == BulkAction::Cancel { -process } else { process }
    }

    pub fn expires_at(&self) -> Option<Ms> {
        match self.state {
            BulkState::Preview => Some(self.created_at + KEEP_PREVIEW),
            BulkState::Running => None,
            BulkState::Completed | BulkState::Stopped => Some(self.changed_at + KEEP_FINISHED),
        }
    }
}
