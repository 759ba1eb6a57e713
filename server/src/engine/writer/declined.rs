use seawall_api::Action;
use seawall_api::desk::BulkState;
use seawall_policy::ProcessId;
use seawall_policy::erasure::Unfinished;
use seawall_policy::lifecycle::Refusal;
use seawall_policy::overrides::Conflict;
use seawall_policy::send_again::Obstacle;

use crate::store::access::AccessError;
use crate::store::damage::Damage;

/// Why the engine did not do what was asked. `http::declined` has the words.
pub enum Declined {
    /// The database is failing, or the service is stopping. The request may or may not have been stored.
    Unavailable,
    /// It fails the whole batch, so a caller only ever sees `Unavailable`.
    Database(sqlx::Error),
    NoSuchProcess(ProcessId),
    Damaged(Damage),
    Refused(Action, Refusal),
    /// An application would cancel what is in review.
    NeedsPerson,
    NeedsPersonsForce,
    Conflict(Conflict),
    Access(AccessError),
    TooManyNotes,
    NotInReview,
    Claimed {
        by: String,
    },
    NotHeld,
    NotSentAgain(Obstacle),
    NotErased(Unfinished),
    Stale,
    Erased,
    QueueFull,
    UploadExpired,
    NoSpotCheck,
    CheckedAlready {
        by: String,
    },
    NoResult,
    MarkedAlready {
        by: String,
    },
    NotMarked,
    NoSuchJob,
    ConfirmedAlready {
        by: String,
    },
    NotRunning {
        state: BulkState,
        stopped_by: Option<String>,
    },
}

impl From<sqlx::Error> for Declined {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}
