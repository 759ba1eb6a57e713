//! The audit log. An entry is written in the transaction of the change that it records.

use std::collections::BTreeMap;

use seawall_api::desk::BulkAction;
use seawall_api::{AuditAction, AuditEntry, AuditQuery, Role, Time};
use seawall_policy::bulk::JobId;
use seawall_policy::lifecycle::Position;
use seawall_policy::overrides::{Changed, Setting};
use seawall_policy::{Ms, ProcessId};
use serde::{Deserialize, Serialize};

use super::{Row, Rows, Sql, Tx, fold, to_json};
use crate::config::changes::Change;
use crate::ids::{bulk_id, process_id};

/// Who makes a change, and why.
#[derive(Clone, Debug)]
pub struct By {
    pub actor: String,
    pub reason: String,
}

/// It holds no inputs, results or bodies.
#[derive(Clone, Debug)]
pub struct Audited {
    by: By,
    action: AuditAction,
    target: Target,
    forced: bool,
    facts: Facts,
}

#[derive(Clone, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Target {
    Process(ProcessId),
    Bulk(JobId),
    Flow(String),
    Vendor(String),
    User(String),
    Key(String),
    Row(String),
    Alerts,
    /// By its number.
    Config(i64),
}

/// How the target stood before, and after.
pub type Facts = (Option<Fact>, Option<Fact>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Process(Position),
    SentAgainAs(ProcessId),
    Result { vendor: String, is_wrong: bool },
    SpotCheck { vendor: String, agrees: bool },
    Erased,
    Setting(Setting),
    Preview,
    Running { action: BulkAction, count: u64 },
    Ended { done: u64, skipped: u64, count: u64 },
    Account { role: Role, is_disabled: bool },
    AppFor(Vec<String>),
    Revoked,
    Damaged(String),
    Dismissed,
    Test { was_delivered: bool },
    Config(Vec<Change>),
    RescuedUntil(Ms),
}

impl By {
    /// No user or key can be mistaken for it, since their names hold no spaces.
    pub fn command_line() -> Self {
        Self { actor: "command line".to_owned(), reason: String::new() }
    }
}

impl Audited {
    pub fn new(by: &By, action: AuditAction, target: Target) -> Self {
        Self { by: by.clone(), action, target, forced: false, facts: (None, None) }
    }

    pub fn change(self, before: impl Into<Option<Fact>>, after: Fact) -> Self {
        Self { facts: (before.into(), Some(after)), ..self }
    }

    pub fn forced(self, forced: bool) -> Self {
        Self { forced, ..self }
    }

    pub fn of_override(Changed { actor, target, before, after }: Changed, reason: &str) -> Self {
        let (action, target) = match after {
            Setting::Priority { .. } => (AuditAction::Priority, Target::Flow(target)),
            Setting::Paused { .. } => (AuditAction::Pause, Target::Vendor(target)),
            Setting::Running => (AuditAction::Resume, Target::Vendor(target)),
            Setting::Pool(_) => (AuditAction::Pool, Target::Vendor(target)),
        };
        Self::new(&By { actor, reason: reason.to_owned() }, action, target)
            .change(Fact::Setting(before), Fact::Setting(after))
    }

    pub fn of_expiry(changed: Changed) -> Self {
        Self::of_override(changed, "The time that was set has passed")
    }

    pub fn is_look_by(&self, actor: &str, process: ProcessId) -> bool {
        self.action == AuditAction::Reveal && self.by.actor == actor && self.process() == Some(process)
    }

    fn process(&self) -> Option<ProcessId> {
        if let Target::Process(id) = self.target { Some(id) } else { None }
    }
}

/// A process that an entry is about must be stored already, since the entry takes its reference.
pub async fn record(tx: &mut Tx, at: Ms, entries: &[Audited]) -> sqlx::Result<()> {
    let references = references(tx, Vec::from_iter(entries.iter().filter_map(Audited::process))).await?;
    let mut rows = Rows::default();
    for entry @ Audited { by: By { actor, reason }, action, target, forced, facts } in entries {
        let name = match target {
            Target::Process(id) => process_id(*id),
            Target::Bulk(id) => bulk_id(*id),
            Target::Flow(name) | Target::Vendor(name) | Target::User(name) | Target::Key(name) | Target::Row(name) => {
                name.clone()
            }
            Target::Alerts => "webhook".to_owned(),
            Target::Config(number) => number.to_string(),
        };
        let (action, kind, reference) =
            (<&str>::from(action), <&str>::from(target), entry.process().and_then(|id| references.get(&id)));
        let (facts, folded_actor, folded_name) = (to_json(facts), fold(actor), fold(reference.unwrap_or(&name)));
        rows.push((at, actor, action, kind, name, reason, forced, facts, reference, folded_actor, folded_name));
    }
    let columns = "at BIGINT, actor TEXT, action TEXT, target_kind TEXT, target TEXT, reason TEXT, forced BIGINT, \
                   facts TEXT, reference TEXT, folded_actor TEXT, folded_name TEXT";
    let insert = "INSERT INTO audit (at, actor, action, target_kind, target, reason, forced, facts, reference,
                                     folded_actor, folded_name) SELECT * FROM given";
    tx.write_rows(columns, rows, insert).await
}

/// Whether the log has this person's look at the process, since then.
pub async fn has_look(tx: &mut Tx, actor: &str, process: ProcessId, since: Ms) -> sqlx::Result<bool> {
    // Only the target is asked for, so that its index is the one in use.
    let select = Sql::new("SELECT actor, action, at FROM audit WHERE target = $1 ORDER BY id DESC LIMIT 100");
    let is_look = |row: &Row| {
        row.lossy_text(0) == actor
            && row.lossy_text(1) == <&str>::from(AuditAction::Reveal)
            && row.get(2).is_ok_and(|at: Ms| at >= since)
    };
    Ok(tx.fetch(select.bind(process_id(process))).await?.iter().any(is_look))
}

/// A row that cannot be read has none.
pub(super) async fn references(tx: &mut Tx, ids: Vec<ProcessId>) -> sqlx::Result<BTreeMap<ProcessId, String>> {
    #[derive(Deserialize)]
    struct Referenced {
        reference: String,
    }
    let rows = tx.by_id("SELECT id, data FROM processes WHERE id", ids).await?;
    let read = |row: &Row| Some((row.get(0).ok()?, row.json::<Referenced>(1).ok()?.reference));
    // PostgreSQL would fail the whole change over a NUL.
    Ok(rows.iter().filter_map(read).filter(|(_, reference)| !reference.contains('\0')).collect())
}

/// Newest first, below the entry `before`. An entry has either facts, or from format 1 its `before` and `after`.
pub async fn list(
    tx: &mut Tx,
    query: &AuditQuery,
    before: Option<i64>,
    limit: u32,
) -> sqlx::Result<Vec<(AuditEntry, Facts)>> {
    let mut found = BTreeMap::<i64, _>::new();
    // A process is found by its id and by its reference. Each has an index that is in order already.
    for by_target in ["AND folded_name = ?"].into_iter().chain(query.target.is_some().then_some("AND target = ?")) {
        let mut sql = Sql::new(
            "SELECT id, at, actor, action, target_kind, target, reason, forced, was, became, reference, facts
             FROM audit WHERE id < $1",
        )
        .bind(before.unwrap_or(i64::MAX));
        for (clause, value) in
            [("AND folded_actor = ?", &query.actor), ("AND action = ?", &query.action), (by_target, &query.target)]
        {
            if let Some(value) = value {
                sql.push(clause, fold(value));
            }
        }
        for (clause, time) in [("AND at >= ?", query.from), ("AND at < ?", query.to)] {
            if let Some(Time(at)) = time {
                sql.push(clause, at);
            }
        }
        sql.push("ORDER BY id DESC LIMIT ?", limit);
        for row in tx.fetch(sql).await? {
            found.insert(row.get(0)?, (entry(&row)?, row.json(11).unwrap_or_default()));
        }
    }
    Ok(found.into_values().rev().take(limit as usize).collect())
}

fn entry(row: &Row) -> sqlx::Result<AuditEntry> {
    Ok(AuditEntry {
        id: row.get::<i64>(0)?.to_string(),
        at: Time(row.get(1)?),
        actor: row.lossy_text(2),
        action: row.lossy_text(3),
        target_kind: row.lossy_text(4),
        target: row.lossy_text(5),
        reference: row.lossy_text_or_null(10),
        reason: row.lossy_text(6),
        forced: row.get::<i64>(7)? != 0,
        before: row.lossy_text_or_null(8),
        after: row.lossy_text_or_null(9),
    })
}
