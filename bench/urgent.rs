//! Sign-in codes and a mass of promotions, at one vendor with a rate.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::ensure;
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, sleep_until};

use crate::server::Seawall;
use crate::vendor::REPLY;
use crate::wire::{self, Wire};

/// Requests a second.
pub const RATE: u32 = 200;
pub const CODES: u32 = 50;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct LimitedVendor {
    address: SocketAddr,
    began: Instant,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// For each code, from when it was due to be submitted until it arrived.
    waits: Vec<Duration>,
    promotions: usize,
}

#[derive(Deserialize)]
struct Message {
    /// Since `began`. Only a code has it.
    due_micros: Option<u64>,
}

impl LimitedVendor {
    pub fn start() -> anyhow::Result<Arc<Self>> {
        let listener = seawall::service::listen(([127, 0, 0, 1], 0).into())?;
        let vendor = Arc::new(Self { address: listener.local_addr()?, began: Instant::now(), seen: Mutex::default() });
        let serving = vendor.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serving.clone().serve(stream));
            }
        });
        Ok(vendor)
    }

    pub fn config(&self) -> String {
        format!(
            "flows.code = {{ vendors = ['limited'], safe_to_repeat = true, urgency = 'high' }}\n\
             flows.promotion = {{ vendors = ['limited'], safe_to_repeat = true, urgency = 'low', deadline = '12h' }}\n\
             vendors.limited = {{ base_url = 'http://{}', rate = '{RATE}/s', submit = {{ method = 'POST' }} }}\n",
            self.address
        )
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("nothing panics while counting")
    }

    async fn serve(self: Arc<Self>, stream: TcpStream) -> anyhow::Result<()> {
        let mut wire = Wire::new(stream)?;
        while let Some(request) = wire.read().await? {
            match serde_json::from_slice::<Message>(request.body)?.due_micros {
                Some(due) => self.seen().waits.push(self.began.elapsed() - Duration::from_micros(due)),
                None => self.seen().promotions += 1,
            }
            wire.write(REPLY).await?;
        }
        Ok(())
    }

    /// Codes come at random, as people ask for them. Returns their waits, and the promotions sent a second meanwhile.
    pub async fn send_codes(&self, seawall: &Seawall, duration: Duration) -> anyhow::Result<(Vec<Duration>, f64)> {
        let (mut wire, promotions) = (Wire::connect(seawall.running.address).await?, self.seen().promotions);
        let (start, mut due, mut sent) = (Instant::now(), Instant::now(), 0);
        while due < start + duration {
            sleep_until(due).await;
            let body = format!(r#"{{"flow":"code","input":{{"due_micros":{}}}}}"#, (due - self.began).as_micros());
            wire.ask(&wire::request("POST", "/processes", &seawall.app_key, "", &body)).await?;
            due += Duration::from_secs_f64(-(1.0 - fastrand::f64()).ln() / f64::from(CODES));
            sent += 1;
        }
        let pace = (self.seen().promotions - promotions) as f64 / start.elapsed().as_secs_f64();
        while self.seen().waits.len() < sent {
            ensure!(due.elapsed() < LONGEST_WAIT, "some codes did not reach the vendor");
            sleep(Duration::from_millis(20)).await;
        }
        Ok((std::mem::take(&mut self.seen().waits), pace))
    }
}
