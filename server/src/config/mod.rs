//! The TOML file, turned into checked settings. Every mistake is reported with its file, line and key.
//!
//! Each section has a file here, which lists its keys and reads them from a `Table`. A new key goes in that list, and
//! is read with one of the readers in `values`.

mod access;
pub mod alerts;
mod auth;
mod callback;
pub mod changes;
mod desk;
mod expression;
mod flow;
mod gate;
mod headers;
mod in_force;
pub(crate) mod next;
mod node;
mod ping;
mod poll;
mod prepare;
pub(crate) mod preset;
mod reach;
mod reference;
mod request;
mod rules;
mod secret;
mod show;
mod source;
mod stored;
mod template;
mod tls;
mod token;
mod values;
mod vendor;
mod verify;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ipnet::IpNet;
use seawall_policy::Ms;
use seawall_policy::settings::Settings;

use crate::store::Database;
use crate::vendor::blank::Blanker;
use crate::vendor::review::ReviewRule;
use crate::vendor::{Files, Input, RenderError, Vendor};
pub use access::Oidc;
use alerts::{Channel, Heartbeat};
pub use flow::Flow;
pub(crate) use node::suggest;
use node::{Node, Table};
pub use reach::CALLBACK_TOKEN_CHARS;
pub(crate) use show::show_vendor;
pub use source::Warning;
use source::{Lookup, Mistake, Secrets, Source};

const KEYS: [&str; 10] = [
    "listen",
    "public_url",
    "database",
    "retention",
    "alerts",
    "heartbeat",
    "oidc",
    "trusted_proxies",
    "flows",
    "vendors",
];
const DEFAULT_RETENTION: Ms = 7 * values::DAY;

pub struct Config {
    /// Among those that have been in force. 0 for one that is only in a file.
    pub number: i64,
    pub path: PathBuf,
    /// What the database holds of it.
    pub stored_text: String,
    pub listen: SocketAddr,
    /// As vendors and browsers reach this service, with no slash at the end.
    pub public_url: String,
    pub database: Database,
    pub retention: Ms,
    pub alerts: Vec<Channel>,
    pub heartbeat: Option<Heartbeat>,
    pub oidc: Option<Oidc>,
    pub trusted_proxies: Vec<IpNet>,
    pub settings: Settings,
    pub flows: BTreeMap<String, Flow>,
    pub vendors: BTreeMap<String, Arc<Vendor>>,
    /// What looks wrong, but does not keep the service from starting.
    pub warnings: Vec<Warning>,
    /// A line for each secret that this node cannot read. With any, it must send nothing.
    pub lacks: Vec<String>,
    secrets: Secrets,
    blanker: Arc<Blanker>,
}

impl Config {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        Self::parse(&source::read(path)?, path)
    }

    /// Looks up no secret, key or certificate, so what it gives can check and judge, but must send nothing.
    pub fn load_without_secrets(path: &Path) -> anyhow::Result<Self> {
        Self::read(&Source::new(&source::read(path)?, path, Lookup::None))
    }

    /// `path` is named in messages, and files are found relative to it.
    pub fn parse(text: &str, path: &Path) -> anyhow::Result<Self> {
        Self::read(&Source::new(text, path, Lookup::All))
    }

    fn read<'a>(source: &'a Source<'a>) -> anyhow::Result<Self> {
        let document = source.parse()?;
        let root = Node::root(source, &document).table(&KEYS)?;
        let listen = root.read("listen", Node::socket_address)?.unwrap_or((Ipv4Addr::LOCALHOST, 8080).into());
        let database = database(&root)?;
        Self::read_shared(&root, listen, database)
    }

    /// All but what is each node's own.
    fn read_shared(root: &Table, listen: SocketAddr, database: Database) -> anyhow::Result<Self> {
        let (source, flows) = (root.node.source, root.read("flows", Node::entries)?.unwrap_or_default());
        let flow_names: Vec<&str> = flows.iter().map(|(name, _)| *name).collect();
        let mut config = Self {
            number: 0,
            path: source.path.to_owned(),
            stored_text: String::new(),
            listen,
            public_url: root.read("public_url", public_url)?.unwrap_or_else(|| url_of(listen)),
            database,
            retention: root.read("retention", Node::duration)?.unwrap_or(DEFAULT_RETENTION),
            alerts: root.read("alerts", |node| alerts::read(node, &flow_names))?.unwrap_or_default(),
            heartbeat: root.read("heartbeat", alerts::heartbeat)?,
            oidc: root.read("oidc", access::oidc)?,
            trusted_proxies: root.read("trusted_proxies", access::trusted_proxies)?.unwrap_or_default(),
            settings: Settings::default(),
            flows: BTreeMap::new(),
            vendors: BTreeMap::new(),
            warnings: Vec::new(),
            lacks: Vec::new(),
            secrets: Secrets::new(),
            blanker: Arc::default(),
        };
        config.read_flows_and_vendors(root, &flows, &flow_names)?;
        config.stored_text = stored::text(&root.node);
        (config.warnings, config.secrets) = (source.warnings.take(), source.found.take());
        config.secrets.remove("database");
        config.lacks = source.lacking.take().into_values().collect();
        source.secrets.borrow_mut().extend(password_of(&config.database));
        config.blanker = Arc::new(Blanker::new(&source.secrets.borrow()));
        config.vendors.values_mut().filter_map(Arc::get_mut).for_each(|vendor| vendor.blanker = config.blanker.clone());
        Ok(config)
    }

    /// The database alone, for commands that must work without the vendors' secrets.
    pub fn database_of(path: &Path) -> anyhow::Result<Database> {
        let text = source::read(path)?;
        let source = Source::new(&text, path, Lookup::All);
        let document = source.parse()?;
        database(&Node::root(&source, &document).table(&KEYS)?).map_err(Into::into)
    }

    /// What follows the host in `public_url`: nothing, or such as `/seawall`.
    pub fn base_path(&self) -> &str {
        self.public_url.match_indices('/').nth(2).map_or("", |(at, _)| &self.public_url[at..])
    }

    /// As a browser writes it in `Origin`.
    pub fn public_origin(&self) -> &str {
        &self.public_url[..self.public_url.len() - self.base_path().len()]
    }

    pub fn is_https(&self) -> bool {
        self.public_url.starts_with("https:")
    }

    pub fn takes_passwords(&self) -> bool {
        self.oidc.as_ref().is_none_or(|oidc| oidc.passwords)
    }

    pub fn review_rule(&self, flow: &str) -> Option<&Arc<ReviewRule>> {
        self.flows.get(flow)?.review_when.as_ref()
    }

    pub fn retention_of(&self, flow: &str) -> Ms {
        self.flows.get(flow).and_then(|flow| flow.retention).unwrap_or(self.retention)
    }

    /// Checks every vendor of the flow, so that bad input is refused now and not found during an outage.
    pub fn check_input(&self, flow: &str, input: &Input, files: &Files) -> Result<(), RenderError> {
        self.settings.flow(flow).vendors.iter().try_for_each(|vendor| self.vendors[vendor].check_input(input, files))
    }

    /// Whether taking in a callback from this vendor can mean reading its process's input.
    pub fn callbacks_may_need_input(&self, vendor: &str) -> bool {
        let mut flows = self.settings.flows.iter().filter(|(_, flow)| flow.vendors.iter().any(|own| own == vendor));
        self.vendors.get(vendor).is_some_and(|vendor| vendor.judges_callbacks_by_input())
            || flows.any(|(name, flow)| !flow.next.is_empty() || self.reviews_by_input(name))
    }

    pub fn reviews_by_input(&self, flow: &str) -> bool {
        self.review_rule(flow).is_some_and(|rule| rule.0.reads("input"))
    }

    /// The text with every configured secret hidden.
    pub fn blank(&self, text: &str) -> String {
        self.blanker.text(text).into_owned()
    }

    /// Reads on past a mistake, so that one run reports the first of each flow and vendor.
    fn read_flows_and_vendors(
        &mut self,
        root: &Table,
        flows: &[(&str, Node)],
        flow_names: &[&str],
    ) -> Result<(), Mistake> {
        let vendors = root.read("vendors", Node::entries)?.unwrap_or_default();
        let names: Vec<&str> = vendors.iter().map(|(name, _)| *name).collect();
        let mut mistakes = Vec::new();
        for (name, node) in flows {
            mistakes.extend(self.read_flow(name, node, &names, flow_names).err());
        }
        for (name, node) in &vendors {
            mistakes.extend(self.read_vendor(name, node).err());
        }
        Mistake::all(mistakes)
    }

    fn read_flow(&mut self, name: &str, node: &Node, vendors: &[&str], flows: &[&str]) -> Result<(), Mistake> {
        node.check_name(name)?;
        let (flow, settings) = flow::read(node, vendors, flows)?;
        self.flows.insert(name.to_owned(), flow);
        self.settings.flows.insert(name.to_owned(), settings);
        // A loop closes with the last of its flows, so it is reported once.
        match next::loop_through(&self.settings, name).zip(node.child("next")) {
            Some((way, next)) => {
                Err(next.mistake(format_args!("the steps go round in a loop, {}; remove one", way.join(" → "))))
            }
            None => Ok(()),
        }
    }

    fn read_vendor(&mut self, name: &str, written: &Node) -> Result<(), Mistake> {
        written.check_name(name)?;
        let merged = preset::apply(written)?;
        let node = Node { value: &merged, ..written.clone() };
        let mut mistakes = preset::unfilled(&node);
        match vendor::read(&node) {
            Ok((vendor, settings)) => {
                let warnings = [preset::warn_of_copy(&vendor, &node), reach::check(&vendor, &node, &self.public_url)];
                node.source.warnings.borrow_mut().extend(warnings.into_iter().flatten());
                self.vendors.insert(name.to_owned(), Arc::new(vendor));
                self.settings.vendors.insert(name.to_owned(), settings);
            }
            Err(mistake) => mistakes.push(mistake),
        }
        Mistake::all(mistakes)
    }
}

fn url_of(mut listen: SocketAddr) -> String {
    if listen.ip().is_unspecified() {
        listen.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{listen}").trim_end_matches(":80").to_owned()
}

fn public_url(node: &Node) -> Result<String, Mistake> {
    let url = node.base_url()?;
    // It stands in pages and cookies as it is.
    match url.splitn(4, '/').nth(3).unwrap_or_default().contains(['&', '\'', ';']) {
        true => Err(node.mistake("its path may not hold & ' or ;")),
        false => Ok(url),
    }
}

/// With its neighbours, because a password such as "postgres" is a word that other texts use too.
fn password_of(database: &Database) -> Option<String> {
    let Database::Postgres(url) = database else { return None };
    url.rsplit_once('@').and_then(|(start, _)| start.splitn(3, ':').nth(2)).map(|password| format!(":{password}@"))
}

fn database(root: &Table) -> Result<Database, Mistake> {
    let given = root.get("database").zip(root.read("database", Node::private_text)?.flatten());
    let Some((node, text)) = given else { return Ok(Database::Sqlite(root.node.source.beside("seawall.db"))) };
    match text.split_once(':') {
        Some(("postgres" | "postgresql", _)) => Ok(Database::Postgres(text)),
        Some(("sqlite", file)) => match file.strip_prefix("//").unwrap_or(file) {
            "" | ":memory:" => Err(node.mistake("work must be kept in a file; write \"sqlite://seawall.db\"")),
            file if file.contains('?') => Err(node.mistake("a SQLite address takes no options; remove the `?…`")),
            file => Ok(Database::Sqlite(node.source.beside(file))),
        },
        _ => Err(node.mistake("expected \"sqlite://FILE\" or \"postgres://USER@HOST/DATABASE\"")),
    }
}
