//! The application. It asks again under the same idempotency key until it is acknowledged, and not always politely.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::documents::with_photo;
use crate::harness::Client;

/// Processes are numbered from 0. This many in a row share an order key, and one submitter sends them in turn.
pub const LINE: usize = 4;
const SUBMITTERS: std::ops::RangeInclusive<usize> = 8..=128;
/// A frozen node is given up on after this.
const WAIT_FOR_ANSWER: Duration = Duration::from_secs(3);

pub fn flow_of(n: usize) -> &'static str {
    ["notice", "payment", "notice", "check", "notice"][n % 5]
}

pub struct Load {
    pub total: usize,
    seed: u64,
    nodes: Vec<Client>,
    addresses: Vec<SocketAddr>,
    next_line: AtomicUsize,
    allowed: watch::Sender<usize>,
    acknowledged: watch::Sender<usize>,
    ids: Mutex<Vec<String>>,
}

impl Load {
    pub fn new(seed: u64, total: usize, nodes: Vec<Client>, addresses: Vec<SocketAddr>) -> Self {
        let (allowed, acknowledged, ids) =
            (watch::Sender::new(0), watch::Sender::new(0), vec![String::new(); total].into());
        Self { total, seed, nodes, addresses, next_line: AtomicUsize::new(0), allowed, acknowledged, ids }
    }

    /// Lets the processes below this number be submitted.
    pub fn allow(&self, count: usize) {
        self.allowed.send_replace(count);
    }

    pub async fn reached(&self, count: usize) {
        self.acknowledged.subscribe().wait_for(|acknowledged| *acknowledged >= count).await.unwrap();
    }

    pub fn acknowledged(&self) -> usize {
        *self.acknowledged.borrow()
    }

    /// The id that each number was acknowledged with.
    pub fn ids(&self) -> Vec<String> {
        self.ids.lock().unwrap().clone()
    }

    pub async fn run(self: Arc<Self>) {
        let submitters = (self.total / 1000).clamp(*SUBMITTERS.start(), *SUBMITTERS.end());
        JoinSet::from_iter((0..submitters).map(|node| self.clone().submit_lines(node))).join_all().await;
    }

    async fn submit_lines(self: Arc<Self>, mut node: usize) {
        loop {
            let first = self.next_line.fetch_add(LINE, Ordering::Relaxed);
            if first >= self.total {
                return;
            }
            let mut random = fastrand::Rng::with_seed(self.seed + first as u64);
            node += usize::from(random.u8(..50) == 0);
            for n in first..self.total.min(first + LINE) {
                self.allowed.subscribe().wait_for(|allowed| n < *allowed).await.unwrap();
                if random.u8(..if flow_of(n) == "check" { 10 } else { 50 }) == 0 {
                    tokio::spawn(misbehave(self.addresses[node % self.nodes.len()], self.raw(n), random.fork()));
                }
                let id = loop {
                    match submit(&self.nodes[node % self.nodes.len()], n).await {
                        Some(id) => break id,
                        None => node += 1,
                    }
                    sleep(Duration::from_millis(50)).await;
                };
                self.ids.lock().unwrap()[n] = id;
                self.acknowledged.send_modify(|count| *count += 1);
            }
        }
    }

    fn raw(&self, n: usize) -> Vec<u8> {
        let (key, (content_type, body)) = (self.nodes[0].headers()["authorization"].to_str().unwrap(), submission(n));
        let headers =
            format!("Host: seawall\r\nAuthorization: {key}\r\nIdempotency-Key: {n}\r\nContent-Length: {}", body.len());
        let head = format!("POST /api/v1/processes HTTP/1.1\r\n{headers}\r\nContent-Type: {content_type}\r\n\r\n");
        [head.into_bytes(), body].concat()
    }
}

/// Its content type and body.
fn submission(n: usize) -> (&'static str, Vec<u8>) {
    let order_key = format!("line-{}", n / LINE);
    let process = json!({"flow": flow_of(n), "input": {"n": n}, "reference": format!("n{n}"), "order_key": order_key});
    if flow_of(n) == "check" { with_photo(n, &process) } else { ("application/json", process.to_string().into_bytes()) }
}

async fn submit(node: &Client, n: usize) -> Option<String> {
    let (content_type, body) = submission(n);
    let request = node.request(Method::POST, "/processes").header("idempotency-key", n);
    let response =
        request.header("content-type", content_type).body(body).timeout(WAIT_FOR_ANSWER).send().await.ok()?;
    assert!([200, 202, 503].contains(&response.status().as_u16()), "{n}: {:?}", response.text().await);
    Some(response.error_for_status().ok()?.json::<Value>().await.ok()?["id"].as_str().unwrap().to_owned())
}

/// Sends the same submission too: cut short, or whole without waiting for the answer, or a little at a time.
async fn misbehave(node: SocketAddr, request: Vec<u8>, mut random: fastrand::Rng) -> std::io::Result<()> {
    let mut connection = TcpStream::connect(node).await?;
    match random.u8(..3) {
        0 => connection.write_all(&request[..random.usize(..request.len())]).await,
        1 => connection.write_all(&request).await,
        _ => {
            for bytes in request.chunks(request.len() / 30) {
                connection.write_all(bytes).await?;
                sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        }
    }
}
