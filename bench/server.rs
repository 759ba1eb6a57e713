//! The program under test, in a folder of its own.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, ensure};
use rustix::process::{Pid, Signal, kill_process};
use seawall_api::{Flow, Overview, State, Time};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::wire::{self, Wire};

pub struct Running {
    pub address: SocketAddr,
    child: Child,
}

impl Running {
    pub async fn start(command: &mut Command) -> anyhow::Result<Self> {
        let mut child = command.env("RUST_LOG", "error").stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let line = BufReader::new(child.stdout.take().context("no output")?).lines().next_line().await?;
        let address = line.context("the server did not start")?.trim_start_matches("listening on http://").parse()?;
        Ok(Self { address, child })
    }

    pub fn signal(&self, signal: Signal) -> anyhow::Result<()> {
        let id = self.child.id().and_then(|id| Pid::from_raw(id as i32));
        Ok(kill_process(id.context("the server has ended")?, signal)?)
    }

    /// In the program and in the kernel, where the system tells.
    pub fn cpu_time(&self) -> Option<Duration> {
        /// Linux gives these times in hundredths of a second.
        const TICK: Duration = Duration::from_millis(10);
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id()?)).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2).map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }

    /// The most that it has had resident, where the system tells.
    pub fn peak_memory_mb(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()?)).ok()?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().trim_end_matches(" kB");
        Some(kilobytes.parse::<f64>().ok()? * 1024.0 / 1e6)
    }
}

pub struct Seawall {
    pub running: Running,
    pub app_key: String,
    pub operator_key: String,
    binary: PathBuf,
    folder: tempfile::TempDir,
}

impl Seawall {
    pub async fn start(binary: &Path, parent: &Path, config: &str) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir_in(parent)?;
        std::fs::write(folder.path().join("seawall.toml"), config)?;
        let key = async |role: &str| {
            let output =
                Command::new(binary).current_dir(&folder).args(["key", "add", role, "--role", role]).output().await?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(String::from_utf8(output.stdout)?.trim().to_owned())
        };
        let (app_key, operator_key) = (key("app").await?, key("operator").await?);
        let running = Running::start(Command::new(binary).current_dir(&folder).arg("serve")).await?;
        Ok(Self { running, app_key, operator_key, binary: binary.to_owned(), folder })
    }

    pub async fn restart(&mut self, config: &str) -> anyhow::Result<()> {
        self.running.child.kill().await?;
        std::fs::write(self.folder.path().join("seawall.toml"), config)?;
        self.running = self.another_node().await?;
        Ok(())
    }

    pub async fn another_node(&self) -> anyhow::Result<Running> {
        Running::start(Command::new(&self.binary).current_dir(&self.folder).arg("serve")).await
    }

    pub async fn flow(&self, name: &str) -> anyhow::Result<(Time, Flow)> {
        let Overview { at, flows, .. } = serde_json::from_slice(&self.ask("GET", "/overview", "").await?)?;
        Ok((at, flows.into_iter().find(|flow| flow.name == name).context("no such flow")?))
    }

    pub async fn ask(&self, method: &str, path: &str, body: &str) -> anyhow::Result<Vec<u8>> {
        let request = wire::request(method, path, &self.operator_key, "", body);
        Ok(Wire::connect(self.running.address).await?.ask(&request).await?.to_vec())
    }

    pub async fn progress(&self) -> anyhow::Result<Progress> {
        let (at, flow) = self.flow("notice").await?;
        let undelivered = flow.receiver.as_ref().map_or(0, |receiver| receiver.undelivered);
        Ok(Progress {
            at_ms: at.0,
            finished: flow.chart.iter().map(|point| point.finished).sum::<u64>() - undelivered,
            unfinished: flow.counts.iter().filter(|(state, _)| !state.is_final()).map(|(_, count)| count).sum::<u64>()
                + undelivered,
            stored: flow.counts[&State::Succeeded],
        })
    }

    pub fn database_bytes(&self) -> anyhow::Result<u64> {
        Ok(std::fs::metadata(self.folder.path().join("seawall.db"))?.len())
    }
}

/// By Seawall's own committed counts.
pub struct Progress {
    pub at_ms: i64,
    /// In the last 15 minutes; where the flow publishes, only those that are delivered.
    pub finished: u64,
    pub unfinished: u64,
    pub stored: u64,
}
