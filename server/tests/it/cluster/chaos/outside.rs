//! The world outside: unreliable vendors, the application's receiver, and a clerk who clears the reviews.
//! It keeps its own record of what was done, which is the truth that Seawall is compared with.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::engine::HOOK_SECRET;
use crate::harness::{Client, Mock, Received, Reply};

/// Every vendor rejects these inputs.
pub fn is_bad_input(n: usize) -> bool {
    n.is_multiple_of(97)
}

#[derive(Default)]
pub struct Record {
    /// Every submit that reached a vendor, in order.
    pub arrivals: Vec<(usize, Timestamp)>,
    /// The call id of each time that a process's work was done.
    pub done: HashMap<usize, Vec<String>>,
    /// The final states published for each id, with their webhook ids.
    pub published: HashMap<String, BTreeSet<(String, String)>>,
}

pub struct Outside {
    seed: u64,
    vendors: Mock,
    pub receiver: Mock,
    pub record: Arc<Mutex<Record>>,
}

impl Outside {
    pub fn new(seed: u64) -> Self {
        Self { seed, vendors: Mock::new(), receiver: Mock::new(), record: Arc::default() }
    }

    pub fn config(&self) -> String {
        let gate = "timeout = '2s', pool = { core = 256, max = 512 }, breaker = { open_for = '300ms' }";
        let flow = |name: &str, vendors: &str, safe: bool| {
            format!(
                "flows.{name} = {{ vendors = {vendors}, safe_to_repeat = {safe}, retry = {{ attempts = 1000, first = '20ms', max = '200ms' }}, \
                 publish = {{ url = '{}', secret = '{HOOK_SECRET}', {gate} }} }}\n",
                self.receiver.url()
            )
        };
        let vendor = |name: &str, more: &str| {
            format!(
                "vendors.{name} = {{ base_url = '{}', {gate}{more}, submit = {{ method = 'POST', path = '/{name}', ref = 'body.id', \
                 headers = {{ Call = '{{{{ call_id }}}}', Back = '{{{{ callback_url }}}}' }} }} }}\n",
                self.vendors.url()
            )
        };
        let done = "rules = [{ when = 'body.done', then = 'succeeded' }]";
        let answers_later = format!(
            ", callback = {{ verify = {{ scheme = 'url' }}, {done} }}, \
             poll = {{ after = '1s', every = '1s', method = 'GET', path = '/poll/{{{{ ref }}}}', {done} }}"
        );
        [
            flow("notice", "['sms', 'spare-sms']", true),
            flow("payment", "['bank', 'spare-bank']", false),
            flow("check", "['checker']", true),
            vendor("sms", ""),
            vendor("spare-sms", ""),
            vendor("bank", ""),
            vendor("spare-bank", ", resend_within = '1h'"),
            vendor("checker", &answers_later),
        ]
        .concat()
    }

    /// Callbacks go to any of `nodes`.
    pub fn open(&self, nodes: Vec<String>) {
        let (record, random) = (self.record.clone(), Mutex::new(fastrand::Rng::with_seed(self.seed)));
        let (nodes, client) = (Arc::new(nodes), Client::new(""));
        self.vendors.answer(move |request| {
            let mut random = random.lock().unwrap().fork();
            let (reply, was_done) = serve(&mut record.lock().unwrap(), &request, &mut random);
            if was_done && request.path == "/checker" {
                let token = request.header("back").rsplit('/').next().unwrap().to_owned();
                tokio::spawn(call_back(client.clone(), nodes.clone(), token, random.fork()));
            }
            reply.after(Duration::from_millis(random.u64(..40)))
        });
        let record = self.record.clone();
        self.receiver.answer(move |request| {
            let process = &request.json()["data"];
            let [id, state] = ["id", "state"].map(|field| process[field].as_str().unwrap().to_owned());
            if state != "review" {
                record
                    .lock()
                    .unwrap()
                    .published
                    .entry(id)
                    .or_default()
                    .insert((state, request.header("webhook-id").to_owned()));
            }
            async { Reply::status(204) }
        });
    }

    /// The clerk asks the bank about each payment in review, and settles it accordingly.
    pub async fn attend(&self, nodes: &[Client]) -> ! {
        let ask = async |request: reqwest::RequestBuilder| {
            request.timeout(Duration::from_secs(2)).send().await.ok()?.json::<Value>().await.ok()
        };
        loop {
            for node in nodes {
                sleep(Duration::from_millis(200)).await;
                [&self.vendors, &self.receiver].into_iter().for_each(Mock::forget_requests);
                let page = ask(node.request(Method::GET, "/processes?flow=payment&state=review&limit=200"))
                    .await
                    .unwrap_or_default();
                let settle = |process: &Value| {
                    let was_paid = self.record.lock().unwrap().done.contains_key(&number_of(process));
                    let (action, body) = match was_paid {
                        true => ("resolve", json!({"reason": "the bank has it", "state": "succeeded"})),
                        false => ("cancel", json!({"reason": "the bank does not have it", "force": true})),
                    };
                    ask(node
                        .request(Method::POST, &format!("/processes/{}/{action}", process["id"].as_str().unwrap()))
                        .json(&body))
                };
                futures_util::future::join_all(page["items"].as_array().into_iter().flatten().map(settle)).await;
            }
        }
    }
}

pub fn number_of(process: &Value) -> usize {
    process["reference"].as_str().unwrap()[1..].parse().unwrap()
}

/// Returns the reply, and whether the work was done.
fn serve(record: &mut Record, request: &Received, random: &mut fastrand::Rng) -> (Reply, bool) {
    if request.method == "GET" {
        return (Reply::json(200, json!({"done": true})), false);
    }
    let (n, call) = (request.json()["n"].as_u64().unwrap() as usize, request.header("call").to_owned());
    record.arrivals.push((n, Timestamp::now()));
    let reply = match random.u8(..100) {
        _ if is_bad_input(n) => return (Reply::status(400), false),
        0 => return (Reply::status(503), false),
        1..=8 if ["/sms", "/bank"].contains(&&*request.path) => return (Reply::status(401), false),
        9 => Reply::disconnect(),
        10 => Reply::status(500),
        _ => Reply::json(200, json!({"id": call})),
    };
    let done = record.done.entry(n).or_default();
    if !(request.path == "/spare-bank" && done.contains(&call)) {
        done.push(call);
    }
    (reply, true)
}

/// A callback is lost, sent once or sent twice, before or after the reply, and never tried again.
async fn call_back(client: Client, nodes: Arc<Vec<String>>, token: String, mut random: fastrand::Rng) {
    for _ in 0..[0, 1, 1, 1, 1, 1, 1, 1, 2, 2][random.usize(..10)] {
        sleep(Duration::from_millis(random.u64(..80))).await;
        let request = client.request(Method::POST, &format!("{}/cb/{token}", nodes[random.usize(..nodes.len())]));
        _ = request.json(&json!({"done": true})).timeout(Duration::from_secs(3)).send().await;
    }
}
