//! Many large uploads at once, which go on to a vendor as multipart and as base64.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::ensure;
use base64::prelude::*;
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::server::Seawall;
use crate::vendor::REPLY;
use crate::wire::Wire;

pub const AT_ONCE: usize = 100;
pub const FILE_BYTES: usize = 5_000_000;
const FLOWS: [&str; 2] = ["multipart", "base64"];
/// Long enough that a vendor's pool would fill with files, if nothing else held them back.
const READING_TAKES: Duration = Duration::from_millis(200);
const LONGEST_ROUND: Duration = Duration::from_secs(120);

/// Moving this much on the thread that times the other flow would count as Seawall's delay.
pub static APART: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a thread can start"));

/// A vendor that reads documents. It counts those that arrive unchanged.
pub struct Reader {
    address: SocketAddr,
    file: Vec<u8>,
    in_base64: String,
    received: AtomicUsize,
}

impl Reader {
    pub fn start() -> anyhow::Result<Arc<Self>> {
        let _apart = APART.enter();
        let listener = seawall::service::listen(([127, 0, 0, 1], 0).into())?;
        let mut file = vec![0; FILE_BYTES];
        fastrand::fill(&mut file);
        let in_base64 = BASE64_STANDARD.encode(&file);
        let reader = Arc::new(Self { address: listener.local_addr()?, file, in_base64, received: AtomicUsize::new(0) });
        let serving = reader.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(serving.clone().serve(stream));
            }
        });
        Ok(reader)
    }

    pub fn config(&self) -> String {
        let bodies = ["multipart = { front = '{{ files.front }}' }", "json = { front = '{{ files.front | base64 }}' }"];
        let flow = |(name, body)| {
            format!(
                "flows.{name} = {{ vendors = ['{name}'], safe_to_repeat = true }}\n\
                 vendors.{name} = {{ base_url = 'http://{}', submit = {{ {body} }} }}\n",
                self.address
            )
        };
        FLOWS.into_iter().zip(bodies).map(flow).collect()
    }

    async fn serve(self: Arc<Self>, stream: TcpStream) -> anyhow::Result<()> {
        let mut wire = Wire::new(stream)?;
        while let Some(request) = wire.read().await? {
            let has =
                |content: &[u8]| (0..request.body.len().min(512)).any(|at| request.body[at..].starts_with(content));
            self.received.fetch_add(usize::from(has(&self.file) || has(self.in_base64.as_bytes())), Ordering::Relaxed);
            sleep(READING_TAKES).await;
            wire.write(REPLY).await?;
        }
        Ok(())
    }

    /// Returns how long it took until all were acknowledged, and until all had arrived here.
    pub async fn round(self: &Arc<Self>, seawall: &Seawall) -> anyhow::Result<(Duration, Duration)> {
        let (began, expected) = (Instant::now(), self.received.load(Ordering::Relaxed) + AT_ONCE);
        let mut uploads = JoinSet::new();
        for flow in FLOWS.into_iter().cycle().take(AT_ONCE) {
            uploads
                .spawn_on(self.clone().upload(seawall.running.address, seawall.app_key.clone(), flow), APART.handle());
        }
        uploads.join_all().await.into_iter().collect::<anyhow::Result<()>>()?;
        let stored_after = began.elapsed();
        while self.received.load(Ordering::Relaxed) < expected {
            ensure!(began.elapsed() < LONGEST_ROUND, "some files did not reach the vendor unchanged");
            sleep(Duration::from_millis(20)).await;
        }
        Ok((stored_after, began.elapsed()))
    }

    async fn upload(self: Arc<Self>, server: SocketAddr, key: String, flow: &str) -> anyhow::Result<()> {
        let boundary = format!("{:032x}", fastrand::u128(..));
        let start = format!(
            "--{boundary}\r\ncontent-disposition: form-data; name=\"process\"\r\n\r\n{{\"flow\":\"{flow}\",\"input\":{{}}}}\r\n\
             --{boundary}\r\ncontent-disposition: form-data; name=\"front\"; filename=\"id.jpg\"\r\n\r\n"
        );
        let end = format!("\r\n--{boundary}--\r\n");
        let head = format!(
            "POST /api/v1/processes HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {key}\r\n\
             content-type: multipart/form-data; boundary={boundary}\r\ncontent-length: {}\r\n\r\n{start}",
            start.len() + FILE_BYTES + end.len()
        );
        let mut wire = Wire::connect(server).await?;
        wire.write(head.as_bytes()).await?;
        wire.write(&self.file).await?;
        wire.ask(end.as_bytes()).await.map(drop)
    }
}
