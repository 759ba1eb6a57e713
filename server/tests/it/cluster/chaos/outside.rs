//! The world outside: unreliable vendors, the application's receiver, and a clerk who clears the reviews.
//! It keeps its own record of what was done, which is the truth that Seawall is compared with.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::documents::{RULES, is_forged, is_suspect, photo};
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
    /// The checks whose step was done.
    pub enrolled: BTreeSet<usize>,
    /// The checks whose flagged result the clerk has seen.
    pub reviewed: BTreeSet<usize>,
    /// What arrived, and should not have.
    pub complaints: Vec<String>,
}

impl Record {
    /// One for each webhook id.
    pub fn final_states(&self, id: &str) -> Vec<&str> {
        self.published.get(id).into_iter().flatten().map(|(state, _)| state.as_str()).collect()
    }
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
        let flow = |name: &str, vendors: &str, safe: bool, more: &str| {
            format!(
                "flows.{name} = {{ vendors = {vendors}, safe_to_repeat = {safe}{more}, retry = {{ attempts = 1000, first = '20ms', max = '200ms' }}, \
                 publish = {{ url = '{}', secret = '{HOOK_SECRET}', {gate} }} }}\n",
                self.receiver.url()
            )
        };
        let vendor = |name: &str, more: &str, body: &str| {
            format!(
                "vendors.{name} = {{ base_url = '{}', {gate}{more}, submit = {{ method = 'POST', path = '/{name}', ref = 'body.id'{body}, \
                 headers = {{ N = '{{{{ input.n }}}}', Call = '{{{{ call_id }}}}', Back = '{{{{ callback_url }}}}' }} }} }}\n",
                self.vendors.url()
            )
        };
        let done = "rules = [{ when = 'body.done', then = 'succeeded', label = 'body.verdict' }]";
        let file = ", body = '{{ files.photo }}'";
        let answers_later = format!(
            ", callback = {{ verify = {{ scheme = 'url' }}, {done} }}, \
             poll = {{ after = '1s', every = '1s', method = 'GET', path = '/poll/{{{{ ref }}}}', headers.N = '{{{{ input.n }}}}', {done} }}"
        );
        [
            flow("notice", "['sms', 'spare-sms']", true, ""),
            flow("payment", "['bank', 'spare-bank']", false, ""),
            flow("check", "['checker']", true, &format!(", {RULES}")),
            flow("enrolment", "['registry']", true, ""),
            vendor("sms", "", ""),
            vendor("spare-sms", "", ""),
            vendor("bank", "", ""),
            vendor("spare-bank", ", resend_within = '1h'", ""),
            vendor("checker", &answers_later, file),
            vendor("registry", "", file),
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
                tokio::spawn(call_back(client.clone(), nodes.clone(), token, verdict(&request), random.fork()));
            }
            reply.after(Duration::from_millis(random.u64(..40)))
        });
        let record = self.record.clone();
        self.receiver.answer(move |request| {
            let process = &request.json()["data"];
            let [id, state] = ["id", "state"].map(|field| process[field].as_str().unwrap().to_owned());
            let (mut record, n) = (record.lock().unwrap(), number_of(process));
            let tells_result = state == "succeeded" || !process["label"].is_null() || !process["result"].is_null();
            if process["flow"] == "check"
                && is_suspect(n)
                && !is_bad_input(n)
                && tells_result
                && !record.reviewed.contains(&n)
            {
                record.complaints.push(format!("a flagged result was published without a person: {process}"));
            }
            if state != "review" {
                record.published.entry(id).or_default().insert((state, request.header("webhook-id").to_owned()));
            }
            async { Reply::status(204) }
        });
    }

    /// The clerk asks the bank about each payment in review, and settles it accordingly. It judges flagged results too.
    pub async fn attend(&self, nodes: &[Client]) -> ! {
        let ask = async |request: reqwest::RequestBuilder| {
            request.timeout(Duration::from_secs(2)).send().await.ok()?.json::<Value>().await.ok()
        };
        loop {
            for node in nodes {
                sleep(Duration::from_millis(200)).await;
                [&self.vendors, &self.receiver].into_iter().for_each(Mock::forget_requests);
                let page =
                    ask(node.request(Method::GET, "/processes?state=review&limit=200")).await.unwrap_or_default();
                let settle = |process: &Value| {
                    let (action, body) = decide(&mut self.record.lock().unwrap(), process);
                    ask(node
                        .request(Method::POST, &format!("/processes/{}/{action}", process["id"].as_str().unwrap()))
                        .json(&body))
                };
                futures_util::future::join_all(page["items"].as_array().into_iter().flatten().map(settle)).await;
            }
        }
    }
}

/// The clerk's action, and its body.
fn decide(record: &mut Record, process: &Value) -> (&'static str, Value) {
    let (n, is_flagged) = (number_of(process), process["stuck"]["cause"] == "flagged");
    record.reviewed.extend(is_flagged.then_some(n));
    match (is_flagged, record.done.contains_key(&n)) {
        (true, _) if is_forged(n) => ("resolve", json!({"reason": "it is forged", "state": "failed"})),
        (true, _) => ("confirm", json!({"reason": "it looks fine"})),
        (false, true) => ("resolve", json!({"reason": "the bank has it", "state": "succeeded"})),
        (false, false) => ("cancel", json!({"reason": "the bank does not have it", "force": true})),
    }
}

/// What the checker says in the end of the process that `request` is about.
fn verdict(request: &Received) -> Value {
    json!({"done": true, "verdict": if is_suspect(request.header("n").parse().unwrap()) { "suspect" } else { "clear" }})
}

pub fn number_of(process: &Value) -> usize {
    process["reference"].as_str().unwrap()[1..].parse().unwrap()
}

/// Returns the reply, and whether the work was done.
fn serve(record: &mut Record, request: &Received, random: &mut fastrand::Rng) -> (Reply, bool) {
    if request.method == "GET" {
        return (Reply::json(200, verdict(request)), false);
    }
    let (n, call) = (request.header("n").parse().unwrap(), request.header("call").to_owned());
    if ["/checker", "/registry"].contains(&&*request.path) && request.body != photo(n) {
        record.complaints.push(format!("the photo of {n} reached {} changed", request.path));
    }
    if request.path == "/registry" {
        record.enrolled.insert(n);
        return (if random.u8(..20) == 0 { Reply::disconnect() } else { Reply::json(200, json!({"id": call})) }, true);
    }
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
async fn call_back(client: Client, nodes: Arc<Vec<String>>, token: String, verdict: Value, mut random: fastrand::Rng) {
    for _ in 0..[0, 1, 1, 1, 1, 1, 1, 1, 2, 2][random.usize(..10)] {
        sleep(Duration::from_millis(random.u64(..80))).await;
        let request = client.request(Method::POST, &format!("{}/cb/{token}", nodes[random.usize(..nodes.len())]));
        _ = request.json(&verdict).timeout(Duration::from_secs(3)).send().await;
    }
}
