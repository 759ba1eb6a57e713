//! Opens a connection to whichever of the URL's hosts will do.
//!
//! The host that last worked is tried first, so a dead one costs one wait, and a former primary that comes back
//! does not draw the node away from its successor.

use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::{Connection, Executor, PgConnection, Row};
use tokio::net::lookup_host;
use tokio::time::timeout;

use super::address::{Address, Host};
use super::connections::promptly;
use super::tls::Mode;
use super::{pooler, tunnel};
use crate::store::has_code;

/// No line of `pg_hba.conf` admits the connection. A wrong password has another code.
const NOT_ADMITTED: &str = "28000";

pub(super) struct Hosts {
    address: Address,
    current: AtomicUsize,
    keeps_sessions: Vec<AtomicBool>,
    /// Connections from an earlier generation may lead to a former primary, whose rows are stale.
    generation: AtomicU64,
}

impl Hosts {
    pub fn new(address: Address) -> Self {
        let keeps_sessions = address.hosts.iter().map(|_| AtomicBool::new(false)).collect();
        Self { address, current: AtomicUsize::new(0), keeps_sessions, generation: AtomicU64::new(0) }
    }

    pub fn must_take_writes(&self) -> bool {
        self.address.must_take_writes
    }

    pub fn generation(&self) -> u64 {
        self.generation.load(Relaxed)
    }

    pub fn retire_connections(&self) {
        self.generation.fetch_add(1, Relaxed);
    }

    /// The error gives each host's cause.
    pub async fn connect(&self) -> anyhow::Result<PgConnection> {
        let (hosts, first, mut causes) = (&self.address.hosts, self.current.load(Relaxed), Vec::new());
        for index in (first..hosts.len()).chain(0..first) {
            match self.connect_to(index).await {
                Ok(connection) => {
                    if self.current.swap(index, Relaxed) != index {
                        tracing::info!(host = %hosts[index], "using another of the database's hosts");
                        self.retire_connections();
                    }
                    return Ok(connection);
                }
                Err(cause) => causes.push(format!("{}: {}", hosts[index], describe(&cause))),
            }
        }
        bail!(causes.join("; "))
    }

    async fn connect_to(&self, index: usize) -> anyhow::Result<PgConnection> {
        let host = &self.address.hosts[index];
        let places: Vec<SocketAddr> = match host.ip {
            _ if host.is_socket() => return self.open(index, None).await,
            Some(ip) => vec![(ip, host.port).into()],
            None => self.in_time(async { Ok(lookup_host((&*host.name, host.port)).await?.collect()) }).await?,
        };
        let mut causes = Vec::new();
        for place in places {
            match self.open(index, Some(place)).await {
                Ok(connection) => return Ok(connection),
                Err(cause) => causes.push(describe(&cause)),
            }
        }
        causes.dedup();
        bail!(causes.join(", and at its next address: "))
    }

    /// `place` is `None` for a Unix socket.
    async fn open(&self, index: usize, place: Option<SocketAddr>) -> anyhow::Result<PgConnection> {
        let host = &self.address.hosts[index];
        let mut connection = self.in_time(self.sign_in(host, place)).await?;
        if !self.keeps_sessions[index].load(Relaxed) {
            let mut second = self.in_time(self.sign_in(host, place)).await?;
            let shares = promptly(pooler::shares_sessions(&mut connection, &mut second)).await;
            ensure!(!shares.context("cannot hold two sessions at once")?, pooler::TRANSACTION_MODE);
            _ = promptly(second.close()).await;
            self.keeps_sessions[index].store(true, Relaxed);
        }
        for (name, value) in &self.address.settings {
            let set = sqlx::query("SELECT set_config($1, $2, false)").bind(name).bind(value);
            promptly(set.execute(&mut connection)).await.context("the server refuses `options`")?;
        }
        if self.address.must_take_writes {
            let read_only = promptly(connection.fetch_one("SHOW transaction_read_only")).await?;
            ensure!(read_only.try_get::<&str, _>(0)? == "off", "it is read-only");
        }
        Ok(connection)
    }

    async fn sign_in(&self, host: &Host, place: Option<SocketAddr>) -> anyhow::Result<PgConnection> {
        let Some(place) = place else { return Ok(PgConnection::connect_with(&host.options).await?) };
        let plain = async || anyhow::Ok(PgConnection::connect_with(&host.options.clone().hostaddr(place.ip())).await?);
        let encrypted = async || match self.address.tls.connect(&host.name, place).await? {
            Some(stream) => anyhow::Ok(Some(tunnel::connect(&host.options, stream).await?)),
            None => Ok(None),
        };
        match self.address.tls.mode {
            Mode::Disable => plain().await,
            Mode::Allow => match plain().await {
                Err(refusal) if is_not_admitted(&refusal) => encrypted().await?.ok_or(refusal),
                outcome => outcome,
            },
            Mode::Prefer => match encrypted().await {
                Ok(Some(connection)) => Ok(connection),
                Ok(None) => plain().await,
                Err(refusal) if is_not_admitted(&refusal) => {
                    plain().await.map_err(|cause| anyhow!("{refusal}, and without TLS: {cause}"))
                }
                Err(error) => Err(error),
            },
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => {
                encrypted().await?.context("the server does not support TLS")
            }
        }
    }

    async fn in_time<T>(&self, step: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
        let limit = self.address.connect_timeout;
        timeout(limit, step).await.map_err(|_| anyhow!("no answer within {limit:?} (`connect_timeout`)"))?
    }
}

fn is_not_admitted(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error| has_code(error, NOT_ADMITTED))
}

/// The driver's errors repeat their sources, so the chain stops at the first of them.
fn describe(error: &anyhow::Error) -> String {
    let length = error.chain().position(|cause| cause.is::<sqlx::Error>()).map_or(usize::MAX, |last| last + 1);
    error.chain().take(length).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
