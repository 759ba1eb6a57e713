//! Payloads near their limits: the memory that they take, and what another flow feels of them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use seawall_api::State;
use tokio::sync::Barrier;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::bench::{Bench, on};
use crate::load::Load;
use crate::report;
use crate::rig::Rig;
use crate::server::Seawall;
use crate::uploads::{APART, AT_ONCE, FILE_BYTES, Reader};
use crate::wire::{self, Wire};

/// Submissions a second.
const OTHER_FLOW: f64 = 500.0;
const UPLOAD_ROUNDS: usize = 3;
const INPUTS: usize = 200;
/// The default `pool.max`.
const FULL_POOL: usize = 256;
const CALLBACK_ITEMS: usize = 10_000;
const LONGEST_WAIT: Duration = Duration::from_secs(120);

impl Bench {
    pub async fn uploads(&mut self) -> anyhow::Result<()> {
        let database = if self.options.uploads_on_postgres { on(&self.new_database().await?) } else { String::new() };
        let reader = Reader::start()?;
        let rig = self.rig(&format!("{database}\n{}", reader.config())).await?;
        let rounds = async |seawall: &Seawall| {
            let mut rounds = Vec::new();
            for _ in 0..UPLOAD_ROUNDS {
                rounds.push(reader.round(seawall).await?);
            }
            rounds.sort();
            let (stored, sent) = rounds[UPLOAD_ROUNDS / 2];
            Ok(format!(
                "{AT_ONCE} of {} MB at once, stored in {stored:.1?} and sent in {sent:.1?}",
                FILE_BYTES / 1_000_000
            ))
        };
        beside_another_flow(rig, "uploads", 300.0, rounds).await
    }

    pub async fn inputs(&mut self) -> anyhow::Result<()> {
        let vendor = "timeout = '2m', pool.core = 256, submit.json.items = '{{ input.items }}'";
        let rig = self.rig(&config(start_vendor(INPUTS, "{}".into())?, vendor)).await?;
        let input = document(900_000);
        beside_another_flow(rig, "inputs", 400.0, async |seawall: &Seawall| {
            let began = Instant::now();
            submit(seawall, INPUTS, INPUTS, move |_| input.clone()).await?;
            await_count(seawall, State::Succeeded, INPUTS).await?;
            Ok(format!("{INPUTS} structured inputs of 0.9 MB, all in flight at once, in {:.1?}", began.elapsed()))
        })
        .await
    }

    pub async fn replies(&mut self) -> anyhow::Result<()> {
        let vendor = "pool.core = 256, submit.rules = [{ when = 'body.status == \"done\"', then = 'succeeded' }]";
        let rig = self.rig(&config(start_vendor(FULL_POOL, document(4_000_000))?, vendor)).await?;
        beside_another_flow(rig, "replies", 400.0, async |seawall: &Seawall| {
            let began = Instant::now();
            submit(seawall, FULL_POOL, 16, |_| "{}".to_owned()).await?;
            await_count(seawall, State::Succeeded, FULL_POOL).await?;
            Ok(format!("{FULL_POOL} structured replies of 4 MB at once, stored in {:.1?}", began.elapsed()))
        })
        .await
    }

    pub async fn callback(&mut self) -> anyhow::Result<()> {
        let vendor = "secrets.hook = 'the-benchmark-secret', submit = { json.n = '{{ input.n }}', ref = 'input.n' }, \
            callback = { verify = { scheme = 'secret-url', secret = 'hook' }, each = 'body', ref = 'item.n', \
            rules = [{ when = 'item.ok', then = 'succeeded' }] }";
        let (top, padding) = (config(start_vendor(1, "{}".into())?, vendor), document(50_000));
        let mut rig = self.rig(&top).await?;
        submit(&rig.seawall, CALLBACK_ITEMS, 16, move |n| format!(r#"{{"n":{n},"more":{padding}}}"#)).await?;
        await_count(&rig.seawall, State::Waiting, CALLBACK_ITEMS).await?;
        // Nothing of them is left in memory.
        rig.restart(&top).await?;
        beside_another_flow(rig, "callback", 400.0, async |seawall: &Seawall| {
            let items = Vec::from_iter((0..CALLBACK_ITEMS).map(|n| format!(r#"{{"n":{n},"ok":true}}"#))).join(",");
            let request = format!(
                "POST /cb/vendor/large/the-benchmark-secret HTTP/1.1\r\nhost: bench\r\ncontent-length: {}\r\n\r\n[{items}]",
                items.len() + 2
            );
            let began = Instant::now();
            Wire::connect(seawall.running.address).await?.ask(request.as_bytes()).await?;
            let took = began.elapsed();
            await_count(seawall, State::Succeeded, CALLBACK_ITEMS).await?;
            Ok(format!("one of {CALLBACK_ITEMS} items over inputs of 50 kB, answered in {took:.1?}"))
        })
        .await
    }
}

/// `work` says what it has done.
async fn beside_another_flow(
    mut rig: Rig,
    name: &str,
    megabytes: f64,
    work: impl AsyncFnOnce(&Seawall) -> anyhow::Result<String>,
) -> anyhow::Result<()> {
    let (waits, done) = Load { pace: Some(OTHER_FLOW), ..rig.load.clone() }.beside(work(&rig.seawall)).await?;
    rig.acknowledged += waits.len();
    let memory = rig.finish().await?.context("the system does not tell a program's memory")?;
    report::at_most(&format!("`{name}`: {done}"), memory, megabytes, "MB");
    report::latency(&format!("`{name}`: acknowledgement in another flow meanwhile"), waits, 100.0);
    Ok(())
}

/// Work that fell into doubt would go to review, and so fail the scenario.
fn config(vendor: SocketAddr, keys: &str) -> String {
    format!(
        "flows.large = {{ vendors = ['large'], safe_to_repeat = false }}\n\
         vendors.large = {{ base_url = 'http://{vendor}', {keys} }}"
    )
}

/// Many small objects, which is the costly kind to parse.
fn document(bytes: usize) -> String {
    let item = r#"{"sku":"A-1042","count":3,"price":12.5,"tags":["x","y"]}"#;
    format!(r#"{{"status":"done","items":[{}]}}"#, vec![item; bytes / (item.len() + 1)].join(","))
}

/// It answers once it holds `together` requests.
fn start_vendor(together: usize, body: String) -> anyhow::Result<SocketAddr> {
    let _apart = APART.enter();
    let (listener, all) = (seawall::service::listen(([127, 0, 0, 1], 0).into())?, Arc::new(Barrier::new(together)));
    let reply: Arc<str> = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).into();
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (all, reply) = (all.clone(), reply.clone());
            tokio::spawn(async move {
                let mut wire = Wire::new(stream)?;
                while wire.read().await?.is_some() {
                    all.wait().await;
                    wire.write(reply.as_bytes()).await?;
                }
                anyhow::Ok(())
            });
        }
    });
    Ok(address)
}

async fn submit(
    seawall: &Seawall,
    count: usize,
    connections: usize,
    input: impl Fn(usize) -> String + Send + Sync + 'static,
) -> anyhow::Result<()> {
    let (mut submitters, input) = (JoinSet::new(), Arc::new(input));
    for first in 0..connections {
        let (server, key, input) = (seawall.running.address, seawall.app_key.clone(), input.clone());
        let submitter = async move {
            let mut wire = Wire::connect(server).await?;
            for n in (first..count).step_by(connections) {
                let body = format!(r#"{{"flow":"large","input":{}}}"#, input(n));
                wire.ask(&wire::request("POST", "/processes", &key, "", &body)).await?;
            }
            anyhow::Ok(())
        };
        submitters.spawn_on(submitter, APART.handle());
    }
    submitters.join_all().await.into_iter().collect()
}

async fn await_count(seawall: &Seawall, state: State, count: usize) -> anyhow::Result<()> {
    let began = Instant::now();
    loop {
        let counts = seawall.flow("large").await?.1.counts;
        ensure!(began.elapsed() < LONGEST_WAIT && counts[&State::Review] == 0, "not all got so far: {counts:?}");
        if counts[&state] == count as u64 {
            return Ok(());
        }
        sleep(Duration::from_millis(100)).await;
    }
}
