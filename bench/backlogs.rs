//! What a mass of waiting or finished work costs the work that goes on beside it.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::ensure;
use rustix::process::Signal;
use seawall_api::Time;
use seawall_api::desk::Bulk;
use tokio::time::{Instant, sleep};

use crate::bench::Bench;
use crate::load::{Load, Until};
use crate::rig::{Contender, REASON, Rig, compare};
use crate::urgent::{CODES, LimitedVendor, RATE};
use crate::{readers, report};

const BULK_ITEMS: usize = 100_000;

impl Bench {
    pub async fn held_up(&mut self, flow: &'static str, one_key: Option<&'static str>, by: &str) -> anyhow::Result<()> {
        let rig = self.rig("").await?;
        rig.seawall.ask("POST", "/vendors/stopped/pause", REASON).await?;
        Load { flow: "held", one_key, ..rig.load.clone() }.run(Until::Processes(2)).await?;
        let queued =
            Load { flow, one_key, ..rig.load.clone() }.run(Until::Processes(self.options.backlog)).await?.len();
        self.beside_plain(rig, &format!("{by} with {queued} queued behind it"), 0.9).await
    }

    pub async fn scheduled(&mut self) -> anyhow::Result<()> {
        let rig = self.rig("").await?;
        let not_before = Some(Time(rig.seawall.progress().await?.at_ms + 86_400_000));
        let later = Load { flow: "line", not_before, ..rig.load.clone() };
        let scheduled = later.run(Until::Processes(self.options.backlog)).await?.len();
        self.beside_plain(rig, &format!("`scheduled`: with {scheduled} scheduled for tomorrow"), 0.9).await
    }

    pub async fn bulk(&mut self) -> anyhow::Result<()> {
        let mut rig = self.rig("").await?;
        let live = Load { pace: Some(rig.turn(self.options.turn()).await? / 2.0), ..rig.load.clone() };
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
        let (waits, measure) = live.beside(cancel_all).await?;
        rig.acknowledged += waits.len();
        report::latency(&measure, waits, 100.0);
        self.finish(rig).await
    }

    pub async fn urgent(&mut self) -> anyhow::Result<()> {
        let limited = LimitedVendor::start()?;
        let rig = self.rig(&limited.config()).await?;
        let promotions = Load { flow: "promotion", ..rig.load.clone() };
        let queued = promotions.run(Until::Processes(self.options.backlog)).await?.len();
        let (waits, pace) = limited.send_codes(&rig.seawall, self.options.duration()).await?;
        ensure!(pace > 0.0, "the promotions did not move");
        report::latency(&format!("`urgent`: until a code is at the vendor, behind {queued} promotions"), waits, 100.0);
        let measure = format!("`urgent`: promotions sent meanwhile, beside {CODES} codes of a rate of {RATE}");
        report::note(&measure, &format!("{pace:.0} a second"));
        self.finish(rig).await
    }

    pub async fn stored(&mut self) -> anyhow::Result<()> {
        let (mut rig, began, duration) = (self.rig("").await?, Instant::now(), self.options.duration());
        let stored = rig.run(None, Until::Processes(self.options.stored)).await?.len();
        let bytes = rig.seawall.database_bytes()? / stored as u64;
        report::note("`stored`: disk for each finished process", &format!("{bytes} bytes"));

        let reading = readers::read(&rig.seawall, 0..rig.load.next_order.load(Ordering::Relaxed), duration);
        let (waits, reads) = rig.load.beside(reading).await?;
        rig.acknowledged += waits.len();
        for (name, waits) in reads {
            let measure = format!("`stored`: {name}, under full load with {} live streams", readers::LIVE_STREAMS);
            report::latency(&measure, waits, 100.0);
        }

        // The oldest are just expiring, so from here on retention deletes as fast as the work once came.
        let mut plain = self.rig("").await?;
        rig.restart(&format!("retention = '{}s'", began.elapsed().as_secs())).await?;
        rig.seawall.running.signal(Signal::STOP)?;
        let found = compare(&self.options, &mut OnlyInItsTurn(&mut rig), &mut plain).await?;
        rig.seawall.running.signal(Signal::CONT)?;
        let left = rig.seawall.progress().await?.stored;
        let deleted = rig.acknowledged as u64 - left;
        let measure = format!("`stored`: with {left} finished ones kept, while retention deleted {deleted}");
        report::rate(&measure, &found, "`plain`", 0.8);
        self.finish(rig).await
    }
}

/// Retention would otherwise go on deleting in the yardstick's turns, and slow that down.
struct OnlyInItsTurn<'r>(&'r mut Rig);

impl Contender for OnlyInItsTurn<'_> {
    async fn turn(&mut self, duration: Duration) -> anyhow::Result<f64> {
        self.0.seawall.running.signal(Signal::CONT)?;
        let rate = self.0.turn(duration).await?;
        self.0.seawall.running.signal(Signal::STOP).map(|()| rate)
    }
}
