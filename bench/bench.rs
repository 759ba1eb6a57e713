//! The list of scenarios, and what they share.

use anyhow::Context;
use clap::ValueEnum;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use crate::rig::Rig;
use crate::vendor::{Behaviour, INSTANT};
use crate::{Options, report};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, ValueEnum)]
pub enum Scenario {
    Plain,
    LargePool,
    Publishing,
    Slow,
    Paced,
    Bulk,
    Stopped,
    Blocked,
    Scheduled,
    Urgent,
    Stored,
    Uploads,
    Inputs,
    Replies,
    Callback,
    Stream,
    Flows,
    Export,
    /// From here on they need PostgreSQL. They come last, because it goes on vacuuming and writing long afterwards.
    Postgres,
    Graphile,
    TwoNodes,
    Distant,
    RoundTrips,
}

pub struct Bench {
    pub options: Options,
    /// Of the scenarios with small payloads.
    peak_memory: Option<(f64, Scenario)>,
    scenario: Scenario,
}

impl Bench {
    pub fn new(options: Options) -> Self {
        Self { options, peak_memory: None, scenario: Scenario::Plain }
    }

    pub async fn run(mut self) -> anyhow::Result<()> {
        report::header();
        for &scenario in Scenario::value_variants() {
            let is_chosen = self.options.scenarios.is_empty() || self.options.scenarios.contains(&scenario);
            if is_chosen && (scenario < Scenario::Postgres || self.options.postgres.is_some()) {
                self.scenario = scenario;
                self.measure().await.with_context(|| format!("in {scenario:?}"))?;
            }
        }
        if let Some((megabytes, scenario)) = self.peak_memory {
            let measure = format!("memory resident with small payloads, at its most in `{scenario:?}`").to_lowercase();
            report::at_most(&measure, megabytes, 250.0, "MB");
        }
        Ok(())
    }

    async fn measure(&mut self) -> anyhow::Result<()> {
        match self.scenario {
            Scenario::Plain => self.plain().await,
            Scenario::LargePool => self.large_pool().await,
            Scenario::Publishing => self.publishing().await,
            Scenario::Slow => self.slow().await,
            Scenario::Paced => self.paced().await,
            Scenario::Bulk => self.bulk().await,
            Scenario::Stopped => self.held_up("held", None, "`stopped`: a stopped vendor").await,
            Scenario::Blocked => self.held_up("line", Some("blocked"), "`blocked`: a blocked key").await,
            Scenario::Scheduled => self.scheduled().await,
            Scenario::Urgent => self.urgent().await,
            Scenario::Stored => self.stored().await,
            Scenario::Uploads => self.uploads().await,
            Scenario::Inputs => self.inputs().await,
            Scenario::Replies => self.replies().await,
            Scenario::Callback => self.callback().await,
            Scenario::Stream => self.stream().await,
            Scenario::Flows => self.flows().await,
            Scenario::Export => self.export().await,
            Scenario::Postgres => self.postgres().await,
            Scenario::Graphile => self.graphile().await,
            Scenario::TwoNodes => self.two_nodes().await,
            Scenario::Distant => self.distant().await,
            Scenario::RoundTrips => self.round_trips().await,
        }
    }

    /// `top` goes at the top of its config.
    pub async fn rig(&self, top: &str) -> anyhow::Result<Rig> {
        self.rig_with(top, INSTANT).await
    }

    pub async fn rig_with(&self, top: &str, behaviour: Behaviour) -> anyhow::Result<Rig> {
        Rig::start(&self.options, top, behaviour).await
    }

    /// For a rig with small payloads, whose memory counts.
    pub async fn finish(&mut self, rig: Rig) -> anyhow::Result<()> {
        let memory = rig.finish().await?.map(|megabytes| (megabytes, self.scenario));
        self.peak_memory = self.peak_memory.into_iter().chain(memory).max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(())
    }

    pub async fn new_database(&self) -> anyhow::Result<url::Url> {
        let server = self.options.postgres.as_deref().context("this needs --postgres")?;
        let (name, mut url) = (format!("bench_{}", fastrand::u64(..)), url::Url::parse(server)?);
        PgConnection::connect(server).await?.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await?;
        url.set_path(&name);
        Ok(url)
    }
}

pub fn on(database: &url::Url) -> String {
    format!("database = '{database}'")
}
