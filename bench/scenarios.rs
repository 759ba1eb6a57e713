//! What is measured. Every scenario ends by checking at the vendor that nothing was lost, doubled or out of order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::ensure;
use clap::ValueEnum;
use futures_util::FutureExt;
use seawall_api::Time;
use seawall_api::desk::Bulk;
use tokio::process::Command;
use tokio::time::{Instant, sleep};

use crate::config::config;
use crate::load::{Load, Until};
use crate::server::{Running, Seawall};
use crate::uploads::{AT_ONCE, FILE_BYTES, Reader};
use crate::urgent::{CODES, LimitedVendor, RATE};
use crate::vendor::{Behaviour, Vendor};
use crate::{Options, readers, report};

/// Not counted: connections open, and the pool grows.
const WARM_UP: Duration = Duration::from_secs(3);
const LONGEST_DRAIN: Duration = Duration::from_secs(60);
const BULK_ITEMS: usize = 100_000;
const UPLOAD_ROUNDS: usize = 3;
/// Submissions a second.
const BESIDE_UPLOADS: f64 = 500.0;
const REASON: &str = r#"{"reason": "benchmark"}"#;
const INSTANT: Behaviour =
    Behaviour { latency: Duration::ZERO, publishes: false, window: 2048, pool: "pool.max = 1024" };

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Scenario {
    Plain,
    Publishing,
    DefaultPool,
    Slow,
    Paced,
    Bulk,
    Stopped,
    Blocked,
    Scheduled,
    Urgent,
    Stored,
    Uploads,
    /// Last, because the server goes on vacuuming and writing long afterwards.
    Postgres,
}

pub struct Bench {
    options: Options,
    relay: f64,
    plain: f64,
    peak_memory: Option<(f64, Scenario)>,
}

struct Rig {
    seawall: Seawall,
    load: Load,
    acknowledged: usize,
}

impl Bench {
    pub fn new(options: Options) -> Self {
        Self { options, relay: f64::NAN, plain: f64::NAN, peak_memory: None }
    }

    pub async fn run(mut self) -> anyhow::Result<()> {
        report::header();
        self.relay = self.relay().await?;
        report::note("The relay, which stores nothing", &format!("{:.0} a second", self.relay));
        let chosen = self.options.scenarios.clone();
        for scenario in
            Scenario::value_variants().iter().filter(|scenario| chosen.is_empty() || chosen.contains(scenario))
        {
            let Some(rig) = self.measure(*scenario).await? else { continue };
            rig.drain().await?;
            rig.load.vendor.verify(rig.acknowledged)?;
            // Uploads have a target of their own.
            let memory = rig.seawall.running.peak_memory_mb().filter(|_| *scenario != Scenario::Uploads);
            let memory = memory.map(|megabytes| (megabytes, *scenario));
            self.peak_memory = self.peak_memory.into_iter().chain(memory).max_by(|a, b| a.0.total_cmp(&b.0));
        }
        if let Some((megabytes, scenario)) = self.peak_memory {
            report::memory(megabytes, &format!("{scenario:?}").to_lowercase(), 250.0);
        }
        Ok(())
    }

    async fn relay(&self) -> anyhow::Result<f64> {
        let vendor = Vendor::start(INSTANT)?;
        let relay =
            Running::start(Command::new(std::env::current_exe()?).arg(format!("--relay-to={}", vendor.address)))
                .await?;
        let (load, duration) = (new_load(&relay, "", &vendor), self.options.duration() / 2);
        let count = async {
            sleep(WARM_UP).await;
            let (began, before) = (Instant::now(), vendor.notices());
            sleep(duration).await;
            (vendor.notices() - before) as f64 / began.elapsed().as_secs_f64()
        };
        let (waits, rate) = tokio::join!(load.run(Until::Time(WARM_UP + duration)), count);
        vendor.verify(waits?.len())?;
        Ok(rate)
    }

    async fn measure(&mut self, scenario: Scenario) -> anyhow::Result<Option<Rig>> {
        let (duration, relay, plain) =
            (self.options.duration(), (self.relay, "the relay"), (self.plain, "the plain rate"));
        let behaviour = match scenario {
            Scenario::Publishing => Behaviour { publishes: true, ..INSTANT },
            Scenario::Slow => Behaviour {
                latency: Duration::from_millis(200),
                window: 6144,
                pool: "pool = { core = 2048, max = 2560 }",
                ..INSTANT
            },
            Scenario::DefaultPool => Behaviour { pool: "", ..INSTANT },
            _ => INSTANT,
        };
        let top = match (scenario, &self.options.postgres) {
            (Scenario::Postgres, Some(url)) => format!("database = '{url}'"),
            (Scenario::Postgres, None) => return Ok(None),
            (Scenario::Uploads, Some(url)) if self.options.uploads_on_postgres => format!("database = '{url}'"),
            _ => String::new(),
        };
        let vendor = Vendor::start(behaviour)?;
        let seawall =
            Seawall::start(&self.options.binary, &self.options.folder, &config(&top, &vendor, behaviour)).await?;
        let mut rig = Rig { load: new_load(&seawall.running, &seawall.app_key, &vendor), seawall, acknowledged: 0 };
        match scenario {
            Scenario::Plain => {
                self.plain = rig.rate(duration).await?;
                report::rate("`plain`: finished, on SQLite", self.plain, relay, 0.27);
            }
            Scenario::Publishing => {
                report::rate("`publishing`: with a publication for each", rig.rate(duration).await?, relay, 0.17)
            }
            Scenario::DefaultPool => report::rate(
                "`default-pool`: `plain` with the default pool of 256",
                rig.rate(duration).await?,
                relay,
                0.27,
            ),
            Scenario::Slow => {
                report::rate("`slow`: with a vendor that takes 200 ms", rig.rate(duration).await?, plain, 0.9)
            }
            Scenario::Postgres => report::rate("`postgres`: on PostgreSQL", rig.rate(duration).await?, relay, 0.15),
            Scenario::Paced => {
                let waits = self.at_half_rate(&rig)?.run(Until::Time(duration)).await?;
                rig.acknowledged += waits.len();
                report::latency("`paced`: acknowledgement at half the plain rate", waits, 25.0);
            }
            Scenario::Bulk => self.bulk(&mut rig).await?,
            Scenario::Stopped | Scenario::Blocked => {
                let (flow, one_key, behind) = if scenario == Scenario::Stopped {
                    ("held", None, "`stopped`: a stopped vendor")
                } else {
                    ("line", Some("blocked"), "`blocked`: a blocked key")
                };
                rig.seawall.ask("POST", "/vendors/stopped/pause", REASON).await?;
                Load { flow: "held", one_key, ..rig.load.clone() }.run(Until::Processes(2)).await?;
                let queued =
                    Load { flow, one_key, ..rig.load.clone() }.run(Until::Processes(self.options.backlog)).await?.len();
                report::rate(
                    &format!("{behind} with {queued} queued behind it"),
                    rig.rate(duration).await?,
                    plain,
                    0.9,
                );
            }
            Scenario::Scheduled => {
                let not_before = Some(Time(rig.seawall.progress().await?.at_ms + 86_400_000));
                let later = Load { flow: "line", not_before, ..rig.load.clone() };
                let scheduled = later.run(Until::Processes(self.options.backlog)).await?.len();
                let measure = format!("`scheduled`: with {scheduled} scheduled for tomorrow");
                report::rate(&measure, rig.rate(duration).await?, plain, 0.9);
            }
            Scenario::Urgent => self.urgent(&mut rig).await?,
            Scenario::Stored => self.stored(&mut rig).await?,
            Scenario::Uploads => self.uploads(&mut rig, &top).await?,
        }
        Ok(Some(rig))
    }

    fn at_half_rate(&self, rig: &Rig) -> anyhow::Result<Load> {
        ensure!(self.plain.is_finite(), "this scenario runs at half the rate of `plain`, so run that too");
        Ok(Load { pace: Some(self.plain / 2.0), ..rig.load.clone() })
    }

    async fn bulk(&self, rig: &mut Rig) -> anyhow::Result<()> {
        rig.seawall.ask("POST", "/vendors/stopped/pause", REASON).await?;
        Load { flow: "held", ..rig.load.clone() }.run(Until::Processes(BULK_ITEMS)).await?;
        let cancel_all = async {
            let ask = async |method: &str, path: &str, body: &str| {
                anyhow::Ok(serde_json::from_slice::<Bulk>(&rig.seawall.ask(method, path, body).await?)?)
            };
            let began = Instant::now();
            let preview = ask("POST", "/bulk", r#"{"action": "cancel", "filter": {"flow": "held"}}"#).await?;
            let mut job = ask("POST", &format!("/bulk/{}/confirm", preview.id), REASON).await?;
            while !job.finished {
                sleep(Duration::from_millis(250)).await;
                job = ask("GET", &format!("/bulk/{}", job.id), "").await?;
            }
            anyhow::Ok(format!("`bulk`: the same while {} are cancelled in {:.0?}", job.done, began.elapsed()))
        };
        let live = self.at_half_rate(rig)?;
        let (waits, measure) = tokio::try_join!(live.run(Until::Time(self.options.duration() / 3)), cancel_all)?;
        rig.acknowledged += waits.len();
        report::latency(&measure, waits, 100.0);
        Ok(())
    }

    async fn urgent(&self, rig: &mut Rig) -> anyhow::Result<()> {
        let limited = LimitedVendor::start()?;
        rig.seawall.restart(&config(&limited.config(), &rig.load.vendor, INSTANT)).await?;
        rig.load.server = rig.seawall.running.address;
        let promotions = Load { flow: "promotion", ..rig.load.clone() };
        let queued = promotions.run(Until::Processes(self.options.backlog)).await?.len();
        let (waits, pace) = limited.send_codes(&rig.seawall, self.options.duration()).await?;
        ensure!(pace > 0.0, "the promotions did not move");
        report::latency(&format!("`urgent`: until a code is at the vendor, behind {queued} promotions"), waits, 100.0);
        let measure = format!("`urgent`: promotions sent meanwhile, beside {CODES} codes of a rate of {RATE}");
        report::note(&measure, &format!("{pace:.0} a second"));
        Ok(())
    }

    async fn uploads(&self, rig: &mut Rig, top: &str) -> anyhow::Result<()> {
        let reader = Reader::start()?;
        rig.seawall.restart(&config(&format!("{top}\n{}", reader.config()), &rig.load.vendor, INSTANT)).await?;
        rig.load.server = rig.seawall.running.address;
        let (live, mut waits, mut rounds) =
            (Load { pace: Some(BESIDE_UPLOADS), ..rig.load.clone() }, Vec::new(), Vec::new());
        for _ in 0..UPLOAD_ROUNDS {
            let is_over = Arc::new(AtomicBool::new(false));
            let round = reader.round(&rig.seawall).inspect(|_| is_over.store(true, Ordering::Relaxed));
            let (more, took) = tokio::try_join!(live.run(Until::Told(is_over.clone())), round)?;
            waits.extend(more);
            rounds.push(took);
        }
        rig.acknowledged += waits.len();
        rounds.sort();
        let (stored, sent) = rounds[UPLOAD_ROUNDS / 2];
        let measure = format!("`uploads`: {AT_ONCE} of {} MB at once", FILE_BYTES / 1_000_000);
        report::note(&measure, &format!("all stored in {stored:.1?}, and at the vendor in {sent:.1?}"));
        report::latency(
            &format!("`uploads`: acknowledgement in another flow, at {BESIDE_UPLOADS} a second"),
            waits,
            100.0,
        );
        rig.seawall
            .running
            .peak_memory_mb()
            .into_iter()
            .for_each(|megabytes| report::memory(megabytes, "uploads", 300.0));
        Ok(())
    }

    async fn stored(&self, rig: &mut Rig) -> anyhow::Result<()> {
        let (began, duration) = (Instant::now(), self.options.duration());
        rig.acknowledged += rig.load.run(Until::Processes(self.options.stored)).await?.len();
        let (stored, orders) = (rig.acknowledged, 0..rig.load.next_order.load(Ordering::Relaxed));
        report::note(
            "Disk for each finished process",
            &format!("{} bytes", rig.seawall.database_bytes()? / stored as u64),
        );

        let (waits, reads) = tokio::try_join!(
            rig.load.run(Until::Time(duration / 2)),
            readers::read(&rig.seawall, orders, duration / 2)
        )?;
        rig.acknowledged += waits.len();
        for (name, waits) in reads {
            report::latency(
                &format!("`stored`: {name}, under full load with {} live streams", readers::LIVE_STREAMS),
                waits,
                100.0,
            );
        }

        // The oldest are just expiring, so from here on retention deletes as fast as the work once came.
        rig.drain().await?;
        rig.seawall
            .restart(&config(&format!("retention = '{}s'", began.elapsed().as_secs()), &rig.load.vendor, INSTANT))
            .await?;
        rig.load.server = rig.seawall.running.address;
        let rate = rig.rate(duration).await?;
        let left = rig.seawall.progress().await?.stored;
        let measure = format!(
            "`stored`: with {left} finished ones kept, while retention deleted {}",
            rig.acknowledged as u64 - left
        );
        report::rate(&measure, rate, (self.plain, "the plain rate"), 0.8);
        Ok(())
    }
}

impl Rig {
    /// Processes finished a second, under full load.
    async fn rate(&mut self, duration: Duration) -> anyhow::Result<f64> {
        let count = async {
            sleep(WARM_UP).await;
            let before = self.seawall.progress().await?;
            sleep(duration).await;
            let after = self.seawall.progress().await?;
            anyhow::Ok((after.finished - before.finished) as f64 * 1000.0 / (after.at_ms - before.at_ms) as f64)
        };
        let (waits, rate) = tokio::try_join!(self.load.run(Until::Time(WARM_UP + duration)), count)?;
        self.acknowledged += waits.len();
        Ok(rate)
    }

    async fn drain(&self) -> anyhow::Result<()> {
        let began = Instant::now();
        while self.seawall.progress().await?.unfinished > 0 {
            ensure!(began.elapsed() < LONGEST_DRAIN, "work that was acknowledged did not finish");
            sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }
}

fn new_load(server: &Running, key: &str, vendor: &Arc<Vendor>) -> Load {
    Load {
        server: server.address,
        key: key.to_owned(),
        vendor: vendor.clone(),
        next_order: Arc::default(),
        flow: "notice",
        one_key: None,
        not_before: None,
        pace: None,
    }
}
