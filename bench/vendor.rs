//! The mock vendor and receiver. It checks that each order's two notices arrive once each, and in order.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::ensure;
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use crate::wire::Wire;

pub const REPLY: &[u8] =
    b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: 17\r\n\r\n{\"accepted\":true}";

#[derive(Clone, Copy, Default)]
pub struct Behaviour {
    pub latency: Duration,
    /// Whether a process's last request is its publication.
    pub publishes: bool,
    /// The most processes that may be submitted and not yet finished, so that intake cannot run ahead of finishing.
    pub window: usize,
    /// A line of config, for the vendor and the receiver.
    pub pool: &'static str,
}

pub const INSTANT: Behaviour = Behaviour { latency: Duration::ZERO, publishes: false, window: 2048, pool: "" };

pub struct Vendor {
    pub address: SocketAddr,
    pub window: Semaphore,
    behaviour: Behaviour,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// For each order, how many of its notices have come.
    orders: Vec<u8>,
    notices: usize,
    publications: usize,
    doubled: usize,
    out_of_order: usize,
}

#[derive(Deserialize)]
struct Notice {
    order: usize,
    step: u8,
}

impl Vendor {
    pub fn start(behaviour: Behaviour) -> anyhow::Result<Arc<Self>> {
        let listener = seawall::service::listen(([127, 0, 0, 1], 0).into())?;
        let (address, window) = (listener.local_addr()?, Semaphore::new(behaviour.window));
        let vendor = Arc::new(Self { address, window, behaviour, seen: Mutex::default() });
        let serving = vendor.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serving.clone().serve(stream));
            }
        });
        Ok(vendor)
    }

    async fn serve(self: Arc<Self>, stream: TcpStream) -> anyhow::Result<()> {
        let mut wire = Wire::new(stream)?;
        while let Some(request) = wire.read().await? {
            let is_publication = request.first_line.starts_with(b"POST /hooks");
            if is_publication {
                self.seen().publications += 1;
            } else {
                self.seen().note(serde_json::from_slice(request.body)?);
                if !self.behaviour.latency.is_zero() {
                    tokio::time::sleep(self.behaviour.latency).await;
                }
            }
            wire.write(REPLY).await?;
            self.window.add_permits(usize::from(is_publication == self.behaviour.publishes));
        }
        Ok(())
    }

    fn seen(&self) -> std::sync::MutexGuard<'_, Seen> {
        self.seen.lock().expect("nothing panics while counting")
    }

    pub fn notices(&self) -> usize {
        self.seen().notices
    }

    pub fn verify(&self, acknowledged: usize) -> anyhow::Result<()> {
        let Seen { notices, publications, doubled, out_of_order, .. } = *self.seen();
        let expected_publications = if self.behaviour.publishes { acknowledged } else { 0 };
        ensure!(
            (notices, publications, doubled, out_of_order) == (acknowledged, expected_publications, 0, 0),
            "of {acknowledged} acknowledged, the vendor saw {notices}, {doubled} of them twice and {out_of_order} out of order, \
             and the receiver saw {publications}"
        );
        Ok(())
    }
}

impl Seen {
    fn note(&mut self, Notice { order, step }: Notice) {
        self.orders.resize(self.orders.len().max(order + 1), 0);
        self.doubled += usize::from(step < self.orders[order]);
        self.out_of_order += usize::from(step > self.orders[order]);
        self.orders[order] += 1;
        self.notices += 1;
    }
}
