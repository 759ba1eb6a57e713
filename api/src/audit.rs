use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Time;

/// Everything that the audit log records, in the order in which its filter offers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum AuditAction {
    Cancel,
    Republish,
    Retry,
    Resolve,
    Confirm,
    SendAgain,
    Reveal,
    Erase,
    SpotCheck,
    ConfirmBulk,
    StopBulk,
    MarkWrong,
    UnmarkWrong,
    TestAlert,
    Dismiss,
    Priority,
    Pause,
    Resume,
    Pool,
    Config,
    AddUser,
    ChangePassword,
    ChangeRole,
    DisableUser,
    EnableUser,
    Rescue,
    AddKey,
    RevokeKey,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    pub id: String,
    pub at: Time,
    /// A user's name, or a key's.
    pub actor: String,
    /// Such as `cancel`, `republish`, `retry`, `resolve`, `priority`, `pause`, `resume` or `pool`.
    pub action: String,
    /// `process`, `flow`, `vendor`, `user`, `key`, `bulk` or `config`.
    pub target_kind: String,
    /// A process's id, or the name of what was changed.
    pub target: String,
    /// That process's reference, which the entry keeps after the process is deleted.
    pub reference: Option<String>,
    pub reason: String,
    pub forced: bool,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The query of `GET /audit`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct AuditQuery {
    /// A whole name, in any case.
    pub actor: Option<String>,
    pub action: Option<String>,
    /// A whole name, or a process's id or reference, in any case.
    pub target: Option<String>,
    pub from: Option<Time>,
    pub to: Option<Time>,
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}
