//! How much work is finished a second, and how soon it is acknowledged.

use std::time::Duration;

use tokio::process::Command;

use crate::bench::{Bench, on};
use crate::load::Until;
use crate::report;
use crate::rig::{Contender, Other, Rig, compare};
use crate::vendor::{Behaviour, INSTANT};

impl Bench {
    pub async fn plain(&mut self) -> anyhow::Result<()> {
        self.beside_relay(self.rig("").await?, "`plain`: finished, on SQLite", 0.42).await
    }

    pub async fn large_pool(&mut self) -> anyhow::Result<()> {
        let rig = self.rig_with("", Behaviour { pool: "pool.max = 1024", ..INSTANT }).await?;
        self.beside_relay(rig, "`large-pool`: the same with a `pool.max` of 1,024", 0.27).await
    }

    pub async fn publishing(&mut self) -> anyhow::Result<()> {
        let rig = self.rig_with("", Behaviour { publishes: true, ..INSTANT }).await?;
        self.beside_relay(rig, "`publishing`: with a publication for each", 0.17).await
    }

    pub async fn slow(&mut self) -> anyhow::Result<()> {
        let (latency, pool) = (Duration::from_millis(200), "pool = { core = 3072, max = 3072 }");
        let rig = self.rig_with("", Behaviour { latency, window: 6144, pool, ..INSTANT }).await?;
        self.beside_plain(rig, "`slow`: with a vendor that takes 200 ms", 0.9).await
    }

    pub async fn paced(&mut self) -> anyhow::Result<()> {
        let mut rig = self.rig("").await?;
        let pace = rig.turn(self.options.turn()).await? / 2.0;
        let waits = rig.run(Some(pace), Until::Time(self.options.duration())).await?;
        report::latency(&format!("`paced`: acknowledgement at half the plain rate, {pace:.0} a second"), waits, 25.0);
        self.finish(rig).await
    }

    pub async fn postgres(&mut self) -> anyhow::Result<()> {
        let rig = self.rig(&on(&self.new_database().await?)).await?;
        self.beside_relay(rig, "`postgres`: finished, on PostgreSQL", 0.28).await
    }

    pub async fn graphile(&mut self) -> anyhow::Result<()> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../bench/graphile/peer.mjs");
        let mut peer =
            Other::start(Command::new(&self.options.node).args([script, self.new_database().await?.as_str()])).await?;
        for (name, top, target) in
            [("SQLite", String::new(), 2.0), ("PostgreSQL", on(&self.new_database().await?), 1.3)]
        {
            let mut rig = self.rig(&top).await?;
            let found = compare(&self.options, &mut rig, &mut peer).await?;
            report::rate(&format!("`graphile`: on {name}"), &found, "batched graphile-worker", target);
            self.finish(rig).await?;
        }
        Ok(())
    }

    pub async fn two_nodes(&mut self) -> anyhow::Result<()> {
        let mut two = self.rig(&on(&self.new_database().await?)).await?;
        two.second_node = Some(two.seawall.another_node().await?);
        self.beside_postgres(two, "`two-nodes`: two nodes that share the load", 0.85).await
    }

    async fn beside_relay(&mut self, mut rig: Rig, measure: &str, target: f64) -> anyhow::Result<()> {
        let found = compare(&self.options, &mut rig, &mut Other::relay().await?).await?;
        report::rate(measure, &found, "the relay", target);
        self.finish(rig).await
    }

    pub async fn beside_plain(&mut self, rig: Rig, measure: &str, target: f64) -> anyhow::Result<()> {
        self.beside(rig, ("", "`plain`"), measure, target).await
    }

    pub async fn beside_postgres(&mut self, rig: Rig, measure: &str, target: f64) -> anyhow::Result<()> {
        self.beside(rig, (&on(&self.new_database().await?), "`postgres`"), measure, target).await
    }

    async fn beside(
        &mut self,
        mut rig: Rig,
        (top, name): (&str, &str),
        measure: &str,
        target: f64,
    ) -> anyhow::Result<()> {
        let mut yardstick = self.rig(top).await?;
        report::rate(measure, &compare(&self.options, &mut rig, &mut yardstick).await?, name, target);
        yardstick.finish().await?;
        self.finish(rig).await
    }
}
