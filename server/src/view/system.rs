//! Configs and nodes, for admins.

use seawall_api::{ConfigVersion, Node, NodeState, System, Time};

use super::{listed, plural};
use crate::config::changes::Change;
use crate::store::configs::{self, Origin, Version};
use crate::store::nodes::Seen;

/// A new config for a large installation may differ in thousands of keys.
const MAX_CHANGES_SHOWN: usize = 30;

/// `text` is that of the config in force.
pub fn system(versions: Vec<Version>, text: &str, nodes: Vec<Seen>) -> System {
    let digest = configs::digest(text);
    let version = |Version { number, at, origin: how, changes: changed }| ConfigVersion {
        number,
        since: Time(at),
        origin: origin(&how),
        changes: changes(&changed),
    };
    System {
        configs: versions.into_iter().map(version).collect(),
        nodes: nodes.into_iter().map(|seen| node(seen, &digest)).collect(),
    }
}

pub fn origin(origin: &Origin) -> String {
    match origin {
        Origin::Start { node } => format!("{node} started with it"),
        Origin::Reload { node } => format!("{node} reloaded its file"),
        Origin::Return => "Every node was started with this earlier config".to_owned(),
    }
}

pub fn changes(changes: &[Change]) -> Vec<String> {
    let more = changes.len().saturating_sub(MAX_CHANGES_SHOWN) as u64;
    let rest = (more > 0).then(|| plural!(more, "1 more key changed", "{} more keys changed"));
    changes.iter().take(MAX_CHANGES_SHOWN).map(change).chain(rest).collect()
}

fn change(change: &Change) -> String {
    match change {
        Change::Added { key, value: Some(value) } => format!("{key} was set to {value}"),
        Change::Added { key, value: None } => format!("{key} was added"),
        Change::Removed { key } => format!("{key} was removed"),
        Change::Changed { key, values: Some((old, new)) } => format!("{key} went from {old} to {new}"),
        Change::Changed { key, values: None } => format!("{key} was changed"),
        Change::NewSecret { key } => format!("{key} has a new value"),
    }
}

fn node(Seen { name, report, is_live }: Seen, digest_in_force: &str) -> Node {
    let state = match () {
        () if !is_live => NodeState::Silent,
        () if report.is_stopping => NodeState::Stopping,
        () if !report.lacks.is_empty() => NodeState::NotSending,
        () => NodeState::Running,
    };
    let mut notes = Vec::from_iter(report.lacks.iter().map(|why| format!("It cannot read a secret: {why}")));
    notes.extend(
        report.refusal.iter().flat_map(|why| why.split("\nerror: ")).map(|why| format!("Its file was refused: {why}")),
    );
    if !report.needs_restart.is_empty() {
        notes.push(format!("Only a restart reads what has changed in its file: {}.", listed(&report.needs_restart)));
    }
    if report.own_digest != digest_in_force && report.refusal.is_none() {
        notes.push("It last read a different file. A reload here would put this node's file in force.".to_owned());
    }
    notes.retain(|_| is_live);
    Node { name, version: report.release, state, started_at: Time(report.started_at), config: report.config, notes }
}
