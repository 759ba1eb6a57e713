//! Costs that must not grow with the number of flows, or of processes that are stored.

use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};

use crate::bench::Bench;
use crate::load::{Load, Until};
use crate::rig::{Contender, Rig, compare};
use crate::{report, wire};

const STREAMED_FLOWS: usize = 200;
const EXPORTED_AMONG: usize = 300_000;

impl Bench {
    pub async fn stream(&mut self) -> anyhow::Result<()> {
        let (mut rig, duration) = (self.rig(&idle_flows(STREAMED_FLOWS)).await?, self.options.duration());
        let watch = async {
            let mut stream = BufReader::new(TcpStream::connect(rig.load.server).await?);
            stream.write_all(&wire::request("GET", "/live", &rig.seawall.operator_key, "", "")).await?;
            let (mut line, mut bytes, mut events) = (String::new(), 0, 0);
            while !line.starts_with("data: ") {
                line.clear();
                ensure!(stream.read_line(&mut line).await? > 0, "the stream ended");
            }
            let count = async {
                while let Ok(length @ 1..) = stream.read_line(&mut line).await {
                    (bytes, events) = (bytes + length, events + usize::from(line.starts_with("data: ")));
                    line.clear();
                }
            };
            ensure!(timeout(duration, count).await.is_err(), "the stream ended");
            ensure!(events as u64 >= duration.as_secs(), "the stream sent only {events} events");
            Ok(bytes as f64 / 1000.0 / duration.as_secs_f64())
        };
        let (waits, rate) = Load { pace: Some(500.0), ..rig.load.clone() }.beside(watch).await?;
        rig.acknowledged += waits.len();
        let measure = format!("`stream`: after its first event, with {STREAMED_FLOWS} flows and traffic in one");
        report::at_most(&measure, rate, 20.0, "kB/s");
        self.finish(rig).await
    }

    pub async fn flows(&mut self) -> anyhow::Result<()> {
        let mut many = OneByOne(self.rig(&idle_flows(1_000)).await?);
        let mut few = OneByOne(self.rig(&idle_flows(10)).await?);
        let found = compare(&self.options, &mut many, &mut few).await?;
        let measure = format!(
            "`flows`: CPU for a submit with 1,000 flows and vendors, {:.0} µs, against 10, {:.0} µs",
            found.figure, found.yardstick
        );
        report::at_most(&measure, found.ratio, 1.3, "times");
        few.0.finish().await?;
        self.finish(many.0).await
    }

    pub async fn export(&mut self) -> anyhow::Result<()> {
        let mut rig = self.rig("").await?;
        let stored = rig.run(None, Until::Processes(EXPORTED_AMONG)).await?.len();
        rig.drain().await?;
        let (url, began) = (format!("http://{}/api/v1/vendors/stopped/attempts.csv", rig.load.server), Instant::now());
        // This sets up TLS for every client.
        seawall::vendor::Client::new()?;
        let request = reqwest::Client::builder().no_proxy().build()?.get(url).bearer_auth(&rig.seawall.operator_key);
        let file = request.send().await?.error_for_status()?.text().await?;
        ensure!(file.lines().count() == 1, "the export is not empty");
        let measure = format!("`export`: of a vendor with no attempts, among {stored} processes");
        report::at_most(&measure, began.elapsed().as_secs_f64(), 1.0, "s");
        self.finish(rig).await
    }
}

/// Microseconds of CPU for each process, where each has batches of its own.
struct OneByOne(Rig);

impl Contender for OneByOne {
    async fn turn(&mut self, duration: Duration) -> anyhow::Result<f64> {
        let used = |rig: &Rig| rig.seawall.running.cpu_time().context("the system does not tell a program's CPU time");
        let before = used(&self.0)?;
        let count = Load { connections: 1, ..self.0.load.clone() }.run(Until::Time(duration)).await?.len();
        self.0.acknowledged += count;
        Ok((used(&self.0)? - before).as_secs_f64() * 1e6 / count as f64)
    }
}

/// Each has a vendor of its own.
fn idle_flows(count: usize) -> String {
    let flow = |n| {
        format!(
            "flows.flow-{n} = {{ vendors = ['vendor-{n}'], safe_to_repeat = true }}\n\
             vendors.vendor-{n} = {{ base_url = 'http://127.0.0.1:9', submit = {{}} }}\n"
        )
    };
    (0..count).map(flow).collect()
}
