//! Compares what was acknowledged and stored with what the vendors and the receiver saw.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use seawall::store::{Db, Sql};
use serde_json::Value;

use super::documents::{await_only_accepted_uploads, check_step, is_forged, is_suspect};
use super::load::{LINE, flow_of};
use super::outside::{Outside, Record, is_bad_input, number_of};
use crate::engine::entries_of;
use crate::harness::Client;

struct Stored {
    id: String,
    state: String,
    finished_at: Timestamp,
    /// As it was listed, if it is a check.
    check: Option<Value>,
}

/// Until this node works and says that every process is final, every publication delivered and no call in flight.
pub async fn await_calm(node: &Client) {
    let is_idle = |flow: &Value| {
        let open = ["queued", "calling", "retrying", "waiting", "review"];
        open.iter().all(|state| flow["counts"][state] == 0) && flow["receiver"]["undelivered"] == 0
    };
    loop {
        // Longer than a snapshot is kept, so that it shows what other nodes accepted last.
        tokio::time::sleep(Duration::from_millis(1100)).await;
        let overview = node.get("/overview").await.body;
        if let (Some(flows), Some(vendors)) = (overview["flows"].as_array(), overview["vendors"].as_array())
            && overview["level"] != "down"
            && flows.iter().all(is_idle)
            && vendors.iter().all(|vendor| vendor["in_flight"] == 0)
        {
            return;
        }
    }
}

pub async fn judge(acknowledged: &[String], outside: &Outside, node: &Client, db: &Db) {
    let (stored, steps) = list_all(node).await;
    let record = std::mem::take(&mut *outside.record.lock().unwrap());
    assert_eq!(record.complaints, [""; 0]);
    assert_eq!((stored.len(), record.published.len()), (acknowledged.len(), acknowledged.len() + steps.len()));
    let mut outcomes: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for (n, id) in acknowledged.iter().enumerate() {
        let process = &stored[&n];
        let its_step = process.check.as_ref().map_or(Ok(()), |check| check_step(n, check, &steps, &record));
        if let Err(broken) = check(n, id, process, &record).and(its_step) {
            panic!("{broken}: {:#}", node.get(&format!("/processes/{id}")).await.body);
        }
        *outcomes.entry((flow_of(n), &process.state)).or_default() += 1;
    }
    let late = check_order(&stored, &record, node).await;
    check_counts(node, db).await;
    let checks = Vec::from_iter((0..acknowledged.len()).filter(|n| flow_of(*n) == "check"));
    let left_over = await_only_accepted_uploads(db, &checks).await;
    println!("flagged: {}, steps: {}, uploads left to expire: {left_over}", record.reviewed.len(), steps.len());
    let repeated = record.done.values().filter(|times| times.len() > 1).count();
    println!("outcomes: {outcomes:?}\nrequests at vendors: {}", record.arrivals.len());
    println!(
        "repeated where that is safe: {repeated}\nlanded after their lease or timeout, behind a successor: {late}"
    );
}

/// The submissions and the steps, by number.
async fn list_all(node: &Client) -> (HashMap<usize, Stored>, HashMap<usize, Value>) {
    let (mut stored, mut steps, mut cursor) = (HashMap::new(), HashMap::new(), String::new());
    loop {
        let page = node.get(&format!("/processes?limit=500{cursor}")).await.expect(200).body;
        for process in page["items"].as_array().unwrap() {
            if process["flow"] == "enrolment" {
                assert!(steps.insert(number_of(process), process.clone()).is_none(), "a step started twice: {process}");
                continue;
            }
            let check = (process["flow"] == "check").then(|| process.clone());
            let [id, state, at] =
                ["id", "state", "finished_at"].map(|field| process[field].as_str().unwrap().to_owned());
            let twin = stored.insert(number_of(process), Stored { id, state, finished_at: at.parse().unwrap(), check });
            assert!(twin.is_none(), "one idempotency key made two processes: {process}");
        }
        match page["next"].as_str() {
            Some(next) => cursor = format!("&cursor={next}"),
            None => return (stored, steps),
        }
    }
}

fn check(n: usize, id: &str, process: &Stored, record: &Record) -> Result<(), String> {
    let (times_done, is_payment) = (record.done.get(&n).map_or(0, Vec::len), flow_of(n) == "payment");
    let (published, is_flagged) = (record.final_states(id), flow_of(n) == "check" && is_suspect(n) && !is_bad_input(n));
    let is_true = match &*process.state {
        state if is_flagged => {
            record.reviewed.contains(&n) && state == if is_forged(n) { "failed" } else { "succeeded" }
        }
        "succeeded" => times_done > 0,
        "failed" => is_bad_input(n),
        // By the clerk, with force.
        _ => is_payment,
    };
    match () {
        () if process.id != id => Err(format!("it was acknowledged as {id} and is stored as {}", process.id)),
        () if is_payment && times_done > 1 => Err(format!("it was paid {times_done} times")),
        () if !is_true => Err(format!("it is {}, and was done {times_done} times", process.state)),
        () if published != [&*process.state] => Err(format!("its final publications were {published:?}")),
        () => Ok(()),
    }
}

/// No sender can stop a request that it has given up on from landing later. Only such a one may follow a successor's,
/// and only if the successor waited for the process to finish. Returns how many did.
async fn check_order(stored: &HashMap<usize, Stored>, record: &Record, node: &Client) -> usize {
    let (mut furthest, mut late) = (HashMap::new(), 0);
    for &(n, at) in &record.arrivals {
        for earlier in n - n % LINE..n {
            assert!(stored[&earlier].finished_at <= at, "{n} was sent before {earlier} had finished");
        }
        let furthest = furthest.entry(n / LINE).or_insert(n);
        if n < *furthest {
            let process = node.get(&format!("/processes/{}", stored[&n].id)).await;
            let was_given_up = entries_of(&process.body, "reply").iter().any(|reply| {
                reply["latency_ms"].is_null() || reply["reason"].as_str().is_some_and(|why| why.contains("timed out"))
            });
            assert!(was_given_up, "{n} arrived after {furthest}: {:#}", process.body);
            late += 1;
        }
        *furthest = n.max(*furthest);
    }
    late
}

async fn check_counts(node: &Client, db: &Db) {
    let overview = node.get("/overview").await.expect(200).body;
    let mut tx = db.read().await.unwrap();
    let mut count = async |sql: Sql| tx.fetch(sql).await.unwrap()[0].get::<i64>(0).unwrap();
    for flow in overview["flows"].as_array().unwrap() {
        for (state, shown) in flow["counts"].as_object().unwrap() {
            let rows = Sql::new("SELECT count(*) FROM processes WHERE flow = $1 AND state = $2");
            assert_eq!(
                *shown,
                count(rows.bind(flow["name"].as_str()).bind(&**state)).await,
                "{} {state}",
                flow["name"]
            );
        }
        assert_eq!([&flow["stuck"], &flow["backlog"]["queued"], &flow["backlog"]["blocked"]], [0, 0, 0]);
    }
    for leftovers in ["lanes", "key_holders"] {
        assert_eq!(count(Sql::new(format!("SELECT count(*) FROM {leftovers}"))).await, 0, "{leftovers}");
    }
}
