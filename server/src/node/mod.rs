//! This node among the others, and the one config by which all of them decide.
//!
//! The database holds the config in force, and the global state has its number. A node puts a new one in force under the
//! write lock, as `change` does. Every batch on every node compares the number with its own, and has the node `adopt` the
//! new one before it decides anything. `presence` tells the others how this node stands.

mod change;
mod presence;
mod reload;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use arc_swap::ArcSwap;
use seawall_policy::Ms;
use tokio::sync::Notify;

use crate::config::Config;
use crate::store::configs::{self, InForce, Origin};
use crate::store::nodes::{self, Report};
use crate::store::{self, Db};

pub struct Node {
    pub name: String,
    db: Db,
    bound: SocketAddr,
    config: ArcSwap<Config>,
    /// The file that it last started or reloaded with.
    own: ArcSwap<Config>,
    report: Mutex<Report>,
    has_news: Notify,
    /// Of any config that it has run, since a call may be older than today's.
    longest_lease: AtomicI64,
    adopting: tokio::sync::Mutex<()>,
}

impl Node {
    /// Puts `own` in force, unless it has been superseded and some other live node was not started with it.
    pub async fn join(db: Db, own: Config, bound: SocketAddr) -> anyhow::Result<Arc<Self>> {
        store::format::upgrade(&db).await?;
        let (name, mut tx) = (name_of(bound), db.write().await?);
        let (now, digest) = (tx.now().await?, configs::digest(&own.stored_text));
        let release = env!("CARGO_PKG_VERSION").to_owned();
        let report = Report { release, started_at: now, own_digest: digest.clone(), ..Report::default() };
        nodes::report(&mut tx, &name, &report, now).await?;
        if configs::in_force(&mut tx).await?.is_none_or(|in_force| in_force.text != own.stored_text) {
            let origin = match configs::has_been_in_force(&mut tx, &own.stored_text).await? {
                false => Some(Origin::Start { node: name.clone() }),
                true => {
                    let mut serving = nodes::all(&mut tx, now).await?.into_iter().filter(nodes::Seen::is_serving);
                    serving.all(|node| node.report.own_digest == digest).then_some(Origin::Return)
                }
            };
            match origin {
                Some(origin) => change::put_in_force(&mut tx, &own, origin, Vec::new()).await?,
                None => tracing::warn!(
                    "this node's file has been superseded, so it runs the config in force. \
                     To bring the file back, send SIGHUP or start every node with it"
                ),
            }
        }
        let in_force = configs::in_force(&mut tx).await?.context("no config is in force")?;
        tx.commit().await?;
        let config = read(&own, &in_force, bound)?;
        let node = Self {
            report: Mutex::new(Report { config: config.number, lacks: config.lacks.clone(), ..report }),
            longest_lease: config.settings.longest_lease().into(),
            config: ArcSwap::from_pointee(config),
            own: ArcSwap::from_pointee(own),
            has_news: Notify::new(),
            adopting: tokio::sync::Mutex::default(),
            name,
            db,
            bound,
        };
        log_lacks(&node.config(), &[]);
        node.send_report().await?;
        Ok(Arc::new(node))
    }

    /// The config in force, or for a moment the one before.
    pub fn config(&self) -> Arc<Config> {
        self.config.load_full()
    }

    /// The file that it last started or reloaded with.
    pub fn own_config(&self) -> Arc<Config> {
        self.own.load_full()
    }

    pub fn longest_lease(&self) -> Ms {
        self.longest_lease.load(Ordering::Relaxed)
    }

    /// Adopts the config in force if this node has not yet. Returns whether it now runs a later one than `seen`.
    pub async fn catch_up(&self, seen: i64) -> anyhow::Result<bool> {
        let in_force = configs::number_in_force(&mut self.db.read().await?).await?;
        if in_force.is_some_and(|number| number != self.config().number) {
            self.adopt(Reread::IfNew).await?;
        }
        Ok(self.config().number != seen)
    }

    /// An error that is not the database's means that this release cannot read the config in force.
    async fn adopt(&self, reread: Reread) -> anyhow::Result<()> {
        let _turn = self.adopting.lock().await;
        let (earlier, in_force) = (self.config(), configs::in_force(&mut self.db.read().await?).await?);
        let Some(in_force) = in_force.filter(|new| reread == Reread::Always || new.number != earlier.number) else {
            return Ok(());
        };
        let (own, bound) = (self.own_config(), self.bound);
        let mut config = tokio::task::spawn_blocking(move || read(&own, &in_force, bound)).await??;
        config.keep_vendors_of(&earlier);
        if config.number != earlier.number {
            tracing::info!(config = config.number, "running a new config");
        }
        log_lacks(&config, &earlier.lacks);
        self.longest_lease.fetch_max(config.settings.longest_lease(), Ordering::Relaxed);
        self.tell(|report| (report.config, report.lacks) = (config.number, config.lacks.clone()));
        self.config.store(Arc::new(config));
        Ok(())
    }

    pub fn begin_to_stop(&self) {
        self.tell(|report| report.is_stopping = true);
    }

    fn report(&self) -> MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(&self, change: impl FnOnce(&mut Report)) {
        let mut report = self.report();
        let before = report.clone();
        change(&mut report);
        if *report != before {
            self.has_news.notify_one();
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reread {
    IfNew,
    /// Its secrets may have changed.
    Always,
}

fn read(own: &Config, InForce { number, text, .. }: &InForce, bound: SocketAddr) -> anyhow::Result<Config> {
    own.in_force(*number, text, bound).with_context(|| {
        let release = env!("CARGO_PKG_VERSION");
        format!("release {release} cannot read config {number}, which is in force. Start the release that the other nodes run")
    })
}

fn log_lacks(config: &Config, earlier: &[String]) {
    for why in config.lacks.iter().filter(|why| !earlier.contains(why)) {
        tracing::error!("this node sends nothing until it can read a secret: {why}");
    }
    if config.lacks.is_empty() && !earlier.is_empty() {
        tracing::info!("this node has all its secrets, and sends again");
    }
}

/// No two nodes that run at once have the same, and a node that is started again takes its own place.
fn name_of(bound: SocketAddr) -> String {
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    match bound.ip() {
        ip if ip.is_unspecified() || ip == Ipv4Addr::LOCALHOST => format!("{host}:{}", bound.port()),
        _ => format!("{host}/{bound}"),
    }
}
