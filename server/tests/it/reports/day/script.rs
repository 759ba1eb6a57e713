//! What happens during the day, a quarter of an hour at a time.

use std::ops::Range;

use seawall::store::clock;
use seawall_api::Time;
use serde_json::{Value, json};

use crate::engine::id_of;
use crate::harness::{Mock, Reply};
use crate::reports::stage::{Stage, now};
use crate::reports::{MINUTE, SECOND, at, items, read};

/// Midnight in Kathmandu, which is 5:45 ahead of UTC.
pub const MIDNIGHT: &str = "2026-12-23T18:15:00Z";
pub const QUARTER: i64 = 15 * MINUTE;
pub const A_DOWN: Range<i64> = 8..16;
/// Inside `A_DOWN`.
pub const B_DOWN: Range<i64> = 12..14;
const SLOW_HOUR: Range<i64> = 40..44;
const A_PAUSED: Range<i64> = 60..62;
const REVIEWS_AT: [i64; 2] = [20, 80];

const CONFIG: &str = r#"
[flows.notices]
vendors = ["a", "b"]
safe_to_repeat = true
deadline = "10m"
on_exhausted = "fail"
retry = { attempts = 2 }
sla = { within = "30s", percent = 99 }

[flows.checks]
vendors = ["c"]
safe_to_repeat = false
deadline = "1h"
on_exhausted = "fail"
sla = { within = "10m", percent = 50 }

[vendors.a]
base_url = "$A"
timeout = "5m"
breaker = { consecutive = 3, open_for = "14m", probes = 1 }
submit = { method = "POST", path = "/" }

[vendors.b]
base_url = "$B"
breaker = { consecutive = 100 }
submit = { method = "POST", path = "/" }

[vendors.c]
base_url = "$C"
# In the slow hour, `a` moves the clock while a call to `c` may be in flight.
timeout = "5m"
submit = { method = "POST", path = "/", json = { n = "{{ input.n }}", notify = "{{ callback_url }}" } }
callback = { verify = { scheme = "url" }, rules = [
  { when = "body.verdict == 'unreadable'", then = "rejected", label = "body.verdict" },
  { when = "true", then = "succeeded", label = "body.verdict" },
] }
"#;

fn quarter() -> i64 {
    (now() - at(MIDNIGHT)) / QUARTER
}

pub struct Day {
    pub stage: Stage,
    pub ids: Vec<String>,
    pub marked_wrong: Vec<String>,
    pub vendors: [Mock; 3],
}

impl Day {
    pub async fn play() -> Self {
        let [a, b, c] = [Mock::new(), Mock::new(), Mock::new()];
        a.answer(|request| {
            let n = request.json()["n"].as_i64().unwrap();
            if SLOW_HOUR.contains(&quarter()) {
                clock::stop_at(now() + n % 5 * 9 * SECOND);
            }
            let status = match () {
                () if A_DOWN.contains(&quarter()) => 503,
                () if quarter() > A_DOWN.end && n % 17 == 0 => 400,
                () if quarter() > A_DOWN.end && request.index % 11 == 0 => 500,
                () => 200,
            };
            Reply::status(status).after(std::time::Duration::from_millis(n as u64 % 7 * 3))
        });
        b.answer(|_| std::future::ready(Reply::status(if B_DOWN.contains(&quarter()) { 502 } else { 200 })));
        c.answer(|request| {
            std::future::ready(Reply::status([401, 504].get(request.index % 31).copied().unwrap_or(202)))
        });
        let config = CONFIG.replace("$A", &a.url()).replace("$B", &b.url()).replace("$C", &c.url());
        let stage = Stage::start(&config, at(MIDNIGHT)).await;
        let mut day = Self { stage, ids: Vec::new(), marked_wrong: Vec::new(), vendors: [a, b, c] };
        for quarter in 0..96 {
            day.stage.pass(at(MIDNIGHT) + quarter * QUARTER - now()).await;
            day.stage.settle().await;
            day.operate(quarter).await;
            for n in quarter * 3..quarter * 3 + 3 {
                day.ids.push(day.stage.submit("notices", json!({"n": n})).await);
            }
            day.check_a_document(quarter).await;
        }
        day
    }

    async fn operate(&self, quarter: i64) {
        let stage = &self.stage;
        if quarter == A_PAUSED.start {
            stage.act("/vendors/a/pause", json!({"until": Time(at(MIDNIGHT) + A_PAUSED.end * QUARTER)})).await;
        }
        if REVIEWS_AT.contains(&quarter) {
            let page = read(&stage.operator, "/processes?state=review").await;
            for (place, process) in items(&page["items"]).iter().enumerate() {
                let (action, body) = match (place % 3, process["flow"] == "notices") {
                    (0, true) => ("retry", json!({})),
                    (1, _) => ("cancel", json!({"force": true})),
                    _ => ("resolve", json!({"state": "succeeded"})),
                };
                stage.act(&format!("/processes/{}/{action}", id_of(process)), body).await;
            }
        }
    }

    async fn check_a_document(&mut self, quarter: i64) {
        let stage = &self.stage;
        let id = stage.submit("checks", json!({"n": quarter})).await;
        self.ids.push(id.clone());
        stage.settle().await;
        // Some answers take longer than the SLA's ten minutes, and one comes at the very moment.
        stage.pass((quarter * 5 % 11 + 1) * MINUTE).await;
        stage.settle().await;
        let path = format!("/processes/{id}");
        if read(&stage.app, &path).await["state"] != "waiting" || quarter % 13 == 5 {
            return;
        }
        if quarter % 9 == 4 {
            return stage.act(&format!("{path}/cancel"), json!({"force": true})).await;
        }
        let verdict = ["genuine", "genuine", "forged", "genuine", "unreadable"][quarter as usize % 5];
        let submitted: Value = self.vendors[2].requests().pop().unwrap().json();
        let answer = stage.app.post(submitted["notify"].as_str().unwrap(), json!({"verdict": verdict})).await;
        assert!(answer.status < 300, "{answer:?}");
        if quarter % 8 == 3 {
            stage.act(&format!("{path}/wrong"), json!({})).await;
            self.marked_wrong.push(id);
        }
    }
}
