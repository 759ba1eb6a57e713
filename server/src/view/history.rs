//! What has been done to vendors, flows and accounts: marks on charts, and the audit log's before and after.

use seawall_api::desk::BulkAction;
use seawall_api::{AuditEntry, Mark, Split, Time};
use seawall_policy::effects::Marked;
use seawall_policy::lifecycle::Position;
use seawall_policy::overrides::{Changed, Revision, Setting};

use super::{counted, system};
use crate::ids::process_id;
use crate::store::audit::{Fact, Facts};
use crate::store::marks::Stored;

pub fn marks(stored: Vec<Stored>) -> Vec<Mark> {
    stored.into_iter().map(|(mark, facts)| Mark { text: facts.as_ref().map_or(mark.text, marked), ..mark }).collect()
}

pub fn marked(marked: &Marked) -> String {
    match marked {
        Marked::Opened { by_silence: true } => "Breaker opened: work went unanswered".to_owned(),
        Marked::Opened { by_silence: false } => "Breaker opened: calls were failing".to_owned(),
        Marked::HalfOpened => "Breaker half-open: testing".to_owned(),
        Marked::Closed => "Breaker closed: the tests passed".to_owned(),
        Marked::Changed(change) => changed(change),
    }
}

pub fn revision(revision: &Revision) -> String {
    match &revision.change {
        Some(change) => changed(change),
        None if revision.version == 0 => "nobody has changed it".to_owned(),
        None => revision.text.clone(),
    }
}

fn changed(Changed { actor, target, after, .. }: &Changed) -> String {
    match after {
        Setting::Paused { .. } => format!("{actor} paused {target}"),
        Setting::Running => format!("{actor} resumed {target}"),
        Setting::Pool(pool) => format!("{actor} set the pool of {target} to core {}, max {}", pool.core, pool.max),
        Setting::Priority { vendors, split, .. } => {
            format!("{actor} set the priority of {target} to {}", priority(vendors, split))
        }
    }
}

/// "a, b (10% first)".
fn priority(vendors: &[String], split: &Split) -> String {
    let with_share =
        |vendor: &String| split.get(vendor).map_or(vendor.clone(), |share| format!("{vendor} ({share}% first)"));
    Vec::from_iter(vendors.iter().map(with_share)).join(", ")
}

pub fn audit_entry((entry, (before, after)): (AuditEntry, Facts)) -> AuditEntry {
    AuditEntry { before: before.map(fact).or(entry.before), after: after.map(fact).or(entry.after), ..entry }
}

fn fact(fact: Fact) -> String {
    let processes = |count| counted(count, "process", "processes");
    match fact {
        Fact::Process(Position::State(state)) => state.as_str().to_owned(),
        Fact::Process(Position::Verdict(verdict)) => format!("verdict “{verdict}”"),
        Fact::SentAgainAs(again) => format!("sent again as {}", process_id(again)),
        Fact::Result { vendor, is_wrong: true } => format!("wrong result of {vendor}"),
        Fact::Result { vendor, is_wrong: false } => format!("unmarked result of {vendor}"),
        Fact::SpotCheck { vendor, agrees: true } => format!("right result of {vendor}"),
        Fact::SpotCheck { vendor, agrees: false } => format!("wrong result of {vendor}"),
        Fact::Erased => "erased".to_owned(),
        Fact::Setting(Setting::Running) => "running".to_owned(),
        Fact::Setting(Setting::Paused { until: None }) => "paused".to_owned(),
        Fact::Setting(Setting::Paused { until: Some(at) }) => format!("paused, until {}", Time(at)),
        Fact::Setting(Setting::Pool(pool)) => format!("core {}, max {}", pool.core, pool.max),
        Fact::Setting(Setting::Priority { vendors, split, until: None }) => priority(&vendors, &split),
        Fact::Setting(Setting::Priority { vendors, split, until: Some(at) }) => {
            format!("{}, until {}", priority(&vendors, &split), Time(at))
        }
        Fact::Preview => "preview".to_owned(),
        Fact::Running { action: BulkAction::Cancel, count } => format!("cancel {}", processes(count)),
        Fact::Running { action: BulkAction::Republish, count } => format!("republish {}", processes(count)),
        Fact::Running { action: BulkAction::Retry, count } => format!("retry {}", processes(count)),
        Fact::Running { action: BulkAction::SendAgain, count } => format!("send {} again", processes(count)),
        Fact::Running { action: BulkAction::Erase, count } => format!("erase {}", processes(count)),
        Fact::Ended { done, skipped, count } => format!("{done} done and {skipped} skipped of {}", processes(count)),
        Fact::Account { role, is_disabled: false } => role.as_str().to_owned(),
        Fact::Account { role, is_disabled: true } => format!("{}, disabled", role.as_str()),
        Fact::AppFor(flows) => format!("app for {}", flows.join(", ")),
        Fact::Revoked => "revoked".to_owned(),
        Fact::Damaged(why) => format!("damaged: {why}"),
        Fact::Config(changes) => system::changes(&changes).join("; "),
        Fact::RescuedUntil(at) => format!("may use their password until {}", Time(at)),
        Fact::Dismissed => "dismissed".to_owned(),
        Fact::Test { was_delivered: true } => "delivered".to_owned(),
        Fact::Test { was_delivered: false } => "failed".to_owned(),
    }
}
