//! The config in force and the nodes, for admins.

use leptos::prelude::*;
use seawall_api::{ConfigVersion, Node, NodeState, System};

use super::reports::parts::{self, Cell, Row, column};
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::states::loading_or_failure;
use crate::components::status::{Status, Tone};
use crate::components::table::Column;
use crate::data::polled::{Polled, polled_every};
use crate::format;
use crate::reactive::{Live, when_some};

/// A node that falls silent changes nothing that is stored, so no new revision announces it.
const REFRESH_MS: i64 = 1000;

const NODES: &[Column<Row>] = &[
    column::<0>("Node", "w-ml wrap name strong"),
    column::<1>("State", "w-ml bare"),
    column::<2>("Version", "w-s"),
    column::<3>("Config", "w-s"),
    column::<4>("Started", "w-m wrap"),
    column::<5>("Notes", "rest wrap bare lines"),
];

const CONFIGS: &[Column<Row>] = &[
    column::<0>("Config", "w-s name strong"),
    column::<1>("State", "w-ml bare"),
    column::<2>("From", "w-m wrap"),
    column::<3>("How", "w-xl wrap bare"),
    column::<4>("What changed", "rest wrap bare lines"),
];

pub fn page() -> AnyView {
    let Polled { data, problem } = polled_every::<System>("/system".into(), REFRESH_MS);
    let about = data.pick(|system| match system.as_ref().and_then(|system| system.configs.first()) {
        Some(config) => {
            format!("Config {} has been in force since {}.", config.number, format::full_time(config.since))
        }
        None => String::new(),
    });
    view! {
        <PageHead title="System" about=about />
        {loading_or_failure("This page could not be read", data.pick(Option::is_some), problem)}
        {when_some(data, found)}
    }
    .into_any()
}

fn found(system: Live<System>) -> AnyView {
    let nodes = system.pick(|system| system.nodes.iter().map(node).collect());
    let configs = system.pick(|system| system.configs.iter().enumerate().map(config).collect());
    let how = "To change the config, edit the file on one node and send that node SIGHUP.";
    vec![
        parts::listing(
            "Nodes",
            "All of them decide by the config in force.".into(),
            "No node has reported.",
            nodes,
            NODES,
        ),
        parts::listing("Configs", how.into(), "None is on record.", configs, CONFIGS),
    ]
    .into_any()
}

fn node(node: &Node) -> Row {
    let status = match node.state {
        NodeState::Running => Status::new(Tone::Calm, Icon::CHECK, "Running"),
        NodeState::NotSending => Status::new(Tone::Bad, Icon::STOP, "Not sending"),
        NodeState::Stopping => Status::new(Tone::Progress, Icon::HOURGLASS, "Stopping"),
        NodeState::Silent => Status::new(Tone::Warn, Icon::QUESTION, "Silent"),
    };
    let cells = vec![
        Cell::Text(node.name.clone()),
        Cell::Badge(status),
        Cell::Text(node.version.clone()),
        Cell::Text(node.config.to_string()),
        Cell::Text(format::moment(node.started_at)),
        Cell::Text(lines(&node.notes, format::NONE)),
    ];
    // A badge is drawn once.
    Row { key: format!("{} {}", node.name, status.word), cells }
}

fn config((place, config): (usize, &ConfigVersion)) -> Row {
    let status = match place {
        0 => Status::new(Tone::Progress, Icon::CHECK, "In force"),
        _ => Status::new(Tone::Calm, Icon::CLOCK, "Superseded"),
    };
    let cells = vec![
        Cell::Text(config.number.to_string()),
        Cell::Badge(status),
        Cell::Text(format::moment(config.since)),
        Cell::Text(config.origin.clone()),
        Cell::Text(lines(
            &config.changes,
            if config.number == 1 { "The first on record" } else { "Only the order of keys" },
        )),
    ];
    Row { key: format!("{} {}", config.number, status.word), cells }
}

fn lines(lines: &[String], none: &str) -> String {
    if lines.is_empty() { none.to_owned() } else { lines.join("\n") }
}
