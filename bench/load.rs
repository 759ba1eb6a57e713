//! The submitters. Each sends an order's two notices, one after the other, on one order key.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use seawall_api::Time;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::vendor::Vendor;
use crate::wire::{self, Wire};

pub const CONNECTIONS: usize = 256;

#[derive(Clone)]
pub struct Load {
    pub server: SocketAddr,
    pub key: String,
    pub vendor: Arc<Vendor>,
    /// Shared by all loads on one vendor.
    pub next_order: Arc<AtomicUsize>,
    pub connections: usize,
    pub flow: &'static str,
    /// All orders share this key.
    pub one_key: Option<&'static str>,
    pub not_before: Option<Time>,
    /// Requests a second. Without it, each connection sends as soon as it is answered.
    pub pace: Option<f64>,
}

#[derive(Clone)]
pub enum Until {
    Time(Duration),
    Processes(usize),
    Told(Arc<AtomicBool>),
}

impl Load {
    pub fn new(server: SocketAddr, key: &str, vendor: Arc<Vendor>) -> Self {
        let (key, next_order, connections) = (key.to_owned(), Arc::default(), CONNECTIONS);
        Self {
            server,
            key,
            vendor,
            next_order,
            connections,
            flow: "notice",
            one_key: None,
            not_before: None,
            pace: None,
        }
    }

    /// Runs for as long as `work` does.
    pub async fn beside<T>(&self, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<(Vec<Duration>, T)> {
        let is_over = Arc::new(AtomicBool::new(false));
        let work = work.inspect(|_| is_over.store(true, Ordering::Relaxed));
        tokio::try_join!(self.run(Until::Told(is_over.clone())), work)
    }

    pub fn new_order(&self) -> usize {
        self.next_order.fetch_add(1, Ordering::Relaxed)
    }

    /// Gives how long each acknowledgement took. A paced request is timed from when it was due, not from when it left.
    pub async fn run(&self, until: Until) -> anyhow::Result<Vec<Duration>> {
        let (began, first_order) = (Instant::now(), self.next_order.load(Ordering::Relaxed));
        let mut submitters = JoinSet::new();
        for connection in 0..self.connections {
            submitters.spawn(self.clone().submit(connection, began, first_order, until.clone()));
        }
        let waits: anyhow::Result<Vec<Vec<Duration>>> = submitters.join_all().await.into_iter().collect();
        Ok(waits?.concat())
    }

    async fn submit(
        self,
        connection: usize,
        began: Instant,
        first_order: usize,
        until: Until,
    ) -> anyhow::Result<Vec<Duration>> {
        let (mut wire, mut waits) = (Wire::connect(self.server).await?, Vec::new());
        loop {
            let is_over = match &until {
                Until::Time(duration) => began.elapsed() >= *duration,
                Until::Processes(count) => (self.next_order.load(Ordering::Relaxed) - first_order) * 2 >= *count,
                Until::Told(is_over) => is_over.load(Ordering::Relaxed),
            };
            if is_over {
                return Ok(waits);
            }
            let order = self.new_order();
            // Work that is meant to pile up never reaches the vendor, which is what frees the window.
            if self.flow == "notice" {
                self.vendor.window.acquire_many(2).await?.forget();
            }
            for step in 0..2 {
                let mut due = Instant::now();
                if let Some(pace) = self.pace {
                    due = began + Duration::from_secs_f64((waits.len() * self.connections + connection) as f64 / pace);
                    sleep_until(due).await;
                }
                wire.ask(&self.request(order, step)).await?;
                waits.push(due.elapsed());
            }
        }
    }

    pub fn request(&self, order: usize, step: u8) -> Vec<u8> {
        let text = ["has been received and is being prepared", "is ready at counter 3"][usize::from(step)];
        let (flow, key) = (self.flow, self.one_key.map_or_else(|| order_key(order), str::to_owned));
        let later = self.not_before.map(|at| format!(r#""not_before":"{at}","#)).unwrap_or_default();
        let body = format!(
            r#"{{"flow":"{flow}",{later}"order_key":"{key}","input":{{"to":"+8210{:08}","text":"Your order {order} {text}.","order":{order},"step":{step}}}}}"#,
            fastrand::u32(..100_000_000)
        );
        // Random, as UUIDs are, which is the costly kind for an index.
        let idempotency = format!("idempotency-key: {:032x}\r\n", fastrand::u128(..));
        wire::request("POST", "/processes", &self.key, &idempotency, &body)
    }
}

pub fn order_key(order: usize) -> String {
    format!("order-{}", 10_000_000 + order)
}
