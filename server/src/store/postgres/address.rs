//! What the URL's parameters ask for. What Seawall cannot do as asked is refused, never passed over.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, ensure};
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use super::connections::ANSWER_WITHIN;
use super::parameters::Parameters;
use super::pooler::TRANSACTION_MODE;
use super::tls::Tls;

/// Every filter of a list is a statement of its own, and so is every set of tables that a batch changes.
const PREPARED_STATEMENTS: usize = 512;
const DEFAULT_PORT: u16 = 5432;
/// Parameters of which only some values can be honoured, each with the reason.
const LIMITED: [(&str, &[&str], &str); 6] = [
    (
        "channel_binding",
        &["prefer", "disable"],
        "Seawall's driver has no channel binding. Use sslmode=verify-full in its place, which also proves who the \
         server is",
    ),
    ("gssencmode", &["prefer", "disable"], "Seawall's driver has no GSSAPI. Use sslmode=verify-full in its place"),
    ("sslnegotiation", &["postgres"], "Seawall does not start TLS directly, and PostgreSQL does not need it to"),
    ("target_session_attrs", &["any", "read-write", "primary"], "Seawall needs a server that takes writes"),
    ("client_encoding", &["UTF8", "utf8", "UTF-8", "utf-8", "auto"], "Seawall's text is UTF-8"),
    ("pgbouncer", &["false"], TRANSACTION_MODE),
];

pub(super) struct Address {
    pub hosts: Vec<Host>,
    pub tls: Tls,
    pub connect_timeout: Duration,
    /// A lone host is used even while it refuses writes, unless the URL says otherwise, so that reads go on.
    pub must_take_writes: bool,
    /// From `options`. They are set after signing in, because PgBouncer refuses or drops them before.
    pub settings: Vec<(String, String)>,
}

pub(super) struct Host {
    /// A name, an address or a socket's folder.
    pub name: String,
    pub port: u16,
    /// It spares looking the name up.
    pub ip: Option<IpAddr>,
    pub options: PgConnectOptions,
}

impl Address {
    pub fn parse(url: &str) -> anyhow::Result<Self> {
        let given = Parameters::read(url)?;
        for (name, allowed, reason) in LIMITED {
            let is_allowed = given.get(name).is_none_or(|value| allowed.contains(&value));
            ensure!(is_allowed, "{} can only be {}: {reason}", given.source(name), allowed.join(" or "));
        }
        let seconds = given.get("connect_timeout").map_or(Ok(0), str::parse::<i32>).ok();
        let seconds = seconds.with_context(|| format!("{} must be whole seconds", given.source("connect_timeout")))?;
        let settings = given.get("options").and_then(settings);
        let hosts = hosts(&given, given.get("options").filter(|_| settings.is_none()))?;
        Ok(Self {
            tls: Tls::new(&given)?,
            connect_timeout: if seconds > 0 { Duration::from_secs(seconds as u64) } else { ANSWER_WITHIN },
            must_take_writes: hosts.len() > 1 || given.get("target_session_attrs").is_some_and(|kind| kind != "any"),
            settings: settings.unwrap_or_default(),
            hosts,
        })
    }
}

fn hosts(given: &Parameters, startup_options: Option<&str>) -> anyhow::Result<Vec<Host>> {
    let list = |name| given.get(name).map_or_else(Vec::new, |list| list.split(',').collect());
    let (names, ips, ports) = (list("host"), list("hostaddr"), list("port"));
    let count = names.len().max(ips.len()).max(1);
    ensure!(ports.len() <= 1 || ports.len() == count, "give one `port`, or one for each host");
    ensure!(ips.is_empty() || names.is_empty() || ips.len() == names.len(), "give one `hostaddr` for each host");
    let host = |index: usize| {
        let [name, ip, port] = [names.get(index), ips.get(index), ports.get(index).or(ports.first())]
            .map(|item| item.copied().filter(|item| !item.is_empty()));
        let name = name.or(ip).map_or_else(|| PgConnectOptions::new_without_pgpass().get_host().into(), str::to_owned);
        let ip = ip.map(str::parse).transpose().ok();
        let ip = ip.with_context(|| format!("{} must be an IP address", given.source("hostaddr")))?;
        let port = port.map_or(Ok(DEFAULT_PORT), str::parse).ok();
        let port = port.with_context(|| format!("{} must be a port's number", given.source("port")))?;
        Ok(Host { options: driver_options(given, &name, port, startup_options)?, name, port, ip })
    };
    (0..count).map(host).collect()
}

/// By way of a URL, since only then does the driver look in `.pgpass` for this host.
fn driver_options(given: &Parameters, host: &str, port: u16, options: Option<&str>) -> sqlx::Result<PgConnectOptions> {
    let mut url = Url::parse("postgres://").expect("it is a URL");
    url.query_pairs_mut()
        .extend_pairs([("host", host), ("port", &port.to_string())])
        .extend_pairs(["user", "password", "dbname"].into_iter().filter_map(|name| Some((name, given.get(name)?))))
        .extend_pairs(options.map(|options| ("options", options)));
    Ok(PgConnectOptions::from_url(&url)?
        .application_name(given.get("application_name").unwrap_or("seawall"))
        // `tls` does that part.
        .ssl_mode(PgSslMode::Disable)
        // PgBouncer refuses it, and since PostgreSQL 12 floats are exact without it.
        .extra_float_digits(None)
        .statement_cache_capacity(PREPARED_STATEMENTS)
        .disable_statement_logging())
}

/// `None` unless all of `options` is `-c name=value` or `--name=value`. Some services put a route there instead,
/// such as `endpoint=…`, which they must get before the sign-in.
fn settings(options: &str) -> Option<Vec<(String, String)>> {
    let (mut words, mut letters) = (vec![String::new()], options.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => words.last_mut()?.extend(letters.next()),
            space if space.is_ascii_whitespace() => words.push(String::new()),
            letter => words.last_mut()?.push(letter),
        }
    }
    let mut words = words.iter().map(String::as_str).filter(|word| !word.is_empty());
    let mut settings = Vec::new();
    while let Some(word) = words.next() {
        let setting = if word == "-c" { words.next() } else { word.strip_prefix("-c").or(word.strip_prefix("--")) };
        let (name, value) = setting?.split_once('=')?;
        settings.push((name.replace('-', "_"), value.to_owned()));
    }
    Some(settings)
}

impl Host {
    pub fn is_socket(&self) -> bool {
        self.name.starts_with('/')
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} port {}", self.name, self.port)
    }
}
