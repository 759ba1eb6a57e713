//! `alerts` and `heartbeat`.

use seawall_policy::Ms;
use strum::{IntoStaticStr, VariantArray};
use url::Url;

use super::node::{Node, suggest};
use super::source::Mistake;

/// Each has a task of its own, and a test waits for them all.
const MAX_CHANNELS: usize = 16;
const PAGERDUTY_URL: &str = "https://events.pagerduty.com/v2/enqueue";
const DEFAULT_HEARTBEAT: Ms = 60_000;

#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    Slack,
    Discord,
    Teams,
    GoogleChat,
    Pagerduty,
}

#[derive(Clone)]
pub struct Channel {
    /// "slack", and "slack 2" for the second of a format. Unsent messages are kept under it, so they outlast a new URL.
    pub name: String,
    /// A webhook's URL is its password, so it is never shown. None if this node lacks it or the key.
    pub url: Option<Url>,
    pub format: Format,
    /// None for all.
    pub flows: Option<Vec<String>>,
    /// PagerDuty's routing key.
    pub key: Option<String>,
}

pub struct Heartbeat {
    /// None if this node lacks it.
    pub url: Option<Url>,
    pub every: Ms,
}

/// One table, or a list of them.
pub fn read(node: &Node, known_flows: &[&str]) -> Result<Vec<Channel>, Mistake> {
    let items = if node.value.is_array() { node.items()? } else { vec![node.clone()] };
    if items.len() > MAX_CHANNELS {
        return Err(node.mistake(format_args!("list at most {MAX_CHANNELS} webhooks")));
    }
    let mut channels: Vec<Channel> = Vec::new();
    for item in &items {
        let mut channel = channel(item, known_flows)?;
        let alike = channels.iter().filter(|earlier| earlier.format == channel.format).count();
        channel.name.extend((alike > 0).then(|| format!(" {}", alike + 1)));
        channels.push(channel);
    }
    Ok(channels)
}

fn channel(node: &Node, known_flows: &[&str]) -> Result<Channel, Mistake> {
    let table = node.table(&["url", "format", "flows", "key"])?;
    let format = table.read("format", |node| node.variant(Format::VARIANTS))?.unwrap_or(Format::Slack);
    let is_pagerduty = format == Format::Pagerduty;
    let key = match table.get("key") {
        _ if is_pagerduty => {
            table.require("key", "key = { env = \"PAGERDUTY_KEY\" }, the integration key")?.secret()?
        }
        Some(key) => return Err(key.mistake("only the format \"pagerduty\" takes a key; set that, or remove this")),
        None => None,
    };
    let url = match table.get("url") {
        None if is_pagerduty => Some(node.parse_url(PAGERDUTY_URL)?),
        _ => secret_url(&table.require("url", "url = { env = \"ALERT_URL\" }")?)?,
    };
    let flows = table.read("flows", |node| flows(node, known_flows))?;
    let url = url.filter(|_| key.is_some() == is_pagerduty);
    Ok(Channel { name: <&str>::from(format).to_owned(), url, format, flows, key })
}

fn flows(node: &Node, known: &[&str]) -> Result<Vec<String>, Mistake> {
    let flow = |item: &Node| match item.text()? {
        name if known.contains(&name) => Ok(name.to_owned()),
        name => Err(item.mistake(format_args!("there is no [flows.{name}]; {}", suggest(name, known)))),
    };
    node.items()?.iter().map(flow).collect()
}

pub fn heartbeat(node: &Node) -> Result<Heartbeat, Mistake> {
    let table = node.table(&["url", "every"])?;
    let url = secret_url(&table.require("url", "url = { env = \"HEARTBEAT_URL\" }")?)?;
    Ok(Heartbeat { url, every: table.read("every", Node::duration)?.unwrap_or(DEFAULT_HEARTBEAT) })
}

fn secret_url(node: &Node) -> Result<Option<Url>, Mistake> {
    node.secret()?.map(|text| node.parse_url(&text)).transpose()
}
