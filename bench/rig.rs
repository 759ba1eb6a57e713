//! A server with its load and its vendor. The machine's speed drifts, so two that are compared take turns.

use std::time::Duration;

use anyhow::ensure;
use tokio::process::Command;
use tokio::time::{Instant, sleep};

use crate::Options;
use crate::config::config;
use crate::load::{CONNECTIONS, Load, Until};
use crate::server::{Running, Seawall};
use crate::vendor::{Behaviour, INSTANT, Vendor};

/// Not counted: connections open, and the pool grows.
const WARM_UP: Duration = Duration::from_secs(1);
const LONGEST_DRAIN: Duration = Duration::from_secs(60);
pub const REASON: &str = r#"{"reason": "benchmark"}"#;

pub trait Contender {
    /// Its figure over one turn. It is at rest again when this returns.
    async fn turn(&mut self, duration: Duration) -> anyhow::Result<f64>;
}

/// Each is the median of the turns.
pub struct Comparison {
    pub figure: f64,
    pub yardstick: f64,
    pub ratio: f64,
}

pub async fn compare(
    options: &Options,
    measured: &mut impl Contender,
    yardstick: &mut impl Contender,
) -> anyhow::Result<Comparison> {
    let mut turns = Vec::new();
    for _ in 0..options.turns {
        turns.push((yardstick.turn(options.turn()).await?, measured.turn(options.turn()).await?));
    }
    Ok(Comparison {
        figure: median(turns.iter().map(|turn| turn.1)),
        yardstick: median(turns.iter().map(|turn| turn.0)),
        ratio: median(turns.iter().map(|(yardstick, figure)| figure / yardstick)),
    })
}

pub fn median(all: impl IntoIterator<Item = f64>) -> f64 {
    let mut all = Vec::from_iter(all);
    all.sort_by(f64::total_cmp);
    (all[all.len() / 2] + all[(all.len() - 1) / 2]) / 2.0
}

pub struct Rig {
    pub seawall: Seawall,
    pub load: Load,
    pub acknowledged: usize,
    /// It takes half of the connections.
    pub second_node: Option<Running>,
    behaviour: Behaviour,
}

impl Rig {
    pub async fn start(options: &Options, top: &str, behaviour: Behaviour) -> anyhow::Result<Self> {
        let vendor = Vendor::start(behaviour)?;
        let seawall = Seawall::start(&options.binary, &options.folder, &config(top, &vendor, behaviour)).await?;
        let load = Load::new(seawall.running.address, &seawall.app_key, vendor);
        Ok(Self { seawall, load, acknowledged: 0, second_node: None, behaviour })
    }

    pub async fn restart(&mut self, top: &str) -> anyhow::Result<()> {
        self.drain().await?;
        self.seawall.restart(&config(top, &self.load.vendor, self.behaviour)).await?;
        self.load.server = self.seawall.running.address;
        Ok(())
    }

    /// Runs work that is meant to reach the vendor, and gives how long each acknowledgement took.
    pub async fn run(&mut self, pace: Option<f64>, until: Until) -> anyhow::Result<Vec<Duration>> {
        let waits = Load { pace, ..self.load.clone() }.run(until).await?;
        self.acknowledged += waits.len();
        Ok(waits)
    }

    pub async fn drain(&self) -> anyhow::Result<()> {
        let began = Instant::now();
        while self.seawall.progress().await?.unfinished > 0 {
            ensure!(began.elapsed() < LONGEST_DRAIN, "work that was acknowledged did not finish");
            sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// Checks at the vendor that nothing was lost, doubled or out of order, and gives the most memory that it had.
    pub async fn finish(self) -> anyhow::Result<Option<f64>> {
        self.drain().await?;
        self.load.vendor.verify(self.acknowledged)?;
        Ok(self.seawall.running.peak_memory_mb())
    }
}

/// Processes finished a second, under full load.
impl Contender for Rig {
    async fn turn(&mut self, duration: Duration) -> anyhow::Result<f64> {
        let count = async {
            sleep(WARM_UP).await;
            let before = self.seawall.progress().await?;
            sleep(duration).await;
            let after = self.seawall.progress().await?;
            anyhow::Ok((after.finished - before.finished) as f64 * 1000.0 / (after.at_ms - before.at_ms) as f64)
        };
        let servers = Vec::from_iter(self.second_node.iter().map(|node| node.address).chain([self.load.server]));
        let loads = servers.iter().map(async |&server| {
            let load = Load { server, connections: CONNECTIONS / servers.len(), ..self.load.clone() };
            load.run(Until::Time(WARM_UP + duration)).await
        });
        let (waits, rate) = tokio::try_join!(futures_util::future::try_join_all(loads), count)?;
        self.acknowledged += waits.concat().len();
        self.drain().await.map(|()| rate)
    }
}

/// A program other than Seawall. Its work counts as finished when the vendor has it.
pub struct Other {
    _running: Running,
    load: Load,
    acknowledged: usize,
}

impl Other {
    /// The command's last argument is the vendor's address.
    pub async fn start(command: &mut Command) -> anyhow::Result<Self> {
        let vendor = Vendor::start(INSTANT)?;
        let running = Running::start(command.arg(vendor.address.to_string())).await?;
        Ok(Self { load: Load::new(running.address, "", vendor), _running: running, acknowledged: 0 })
    }

    pub async fn relay() -> anyhow::Result<Self> {
        Self::start(Command::new(std::env::current_exe()?).arg("--relay-to")).await
    }
}

impl Contender for Other {
    async fn turn(&mut self, duration: Duration) -> anyhow::Result<f64> {
        let (vendor, started) = (&self.load.vendor, Instant::now());
        let count = async {
            sleep(WARM_UP).await;
            let (began, before) = (Instant::now(), vendor.notices());
            sleep(duration).await;
            (vendor.notices() - before) as f64 / began.elapsed().as_secs_f64()
        };
        let (waits, rate) = tokio::join!(self.load.run(Until::Time(WARM_UP + duration)), count);
        self.acknowledged += waits?.len();
        while vendor.notices() < self.acknowledged {
            ensure!(
                started.elapsed() < duration + LONGEST_DRAIN,
                "work that was acknowledged did not reach the vendor"
            );
            sleep(Duration::from_millis(100)).await;
        }
        Ok(rate)
    }
}
