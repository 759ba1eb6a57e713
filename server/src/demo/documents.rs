//! The simulated document checkers: they take a check at once, and give their verdict later by callback or poll.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use bytes::Bytes;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::REQUEST_TIMEOUT;
use super::cast::Mode;
use super::simulator::refusal;
use super::specimens::{Condition, Specimen};
use super::stage::Stage;

const REPLY_MS: Range<u64> = 40..120;
const VERDICT_MS: Range<u64> = 2_000..5_000;
/// Past the flow's `stuck_after`, and short of the vendor's `answer_within`.
const LATE_VERDICT_MS: Range<u64> = 25_000..35_000;
/// About 25 minutes of traffic: far longer than a check stays open.
const MAX_REMEMBERED_CHECKS: usize = 1_000;

pub struct Documents {
    stage: Arc<Stage>,
    client: reqwest::Client,
    callback_base: String,
    callback_token: String,
    checks: Mutex<BTreeMap<u64, Check>>,
}

#[derive(Clone, Copy)]
struct Check {
    due: Instant,
    /// None for a picture of the visitor's own.
    specimen: Option<Specimen>,
    passes_forgeries: bool,
}

impl Documents {
    pub fn new(stage: Arc<Stage>, client: reqwest::Client, seawall_url: &str, callback_token: String) -> Self {
        let callback_base = format!("{seawall_url}/cb/vendor");
        Self { stage, client, callback_base, callback_token, checks: Mutex::default() }
    }

    fn checks(&self) -> MutexGuard<'_, BTreeMap<u64, Check>> {
        self.checks.lock().expect("nothing panics under this lock")
    }

    fn remember(&self, check: Check) -> u64 {
        let mut checks = self.checks();
        let number = checks.last_key_value().map_or(1, |(last, _)| last + 1);
        checks.insert(number, check);
        if checks.len() > MAX_REMEMBERED_CHECKS {
            checks.pop_first();
        }
        number
    }

    async fn call_back(self: Arc<Self>, vendor: String, number: u64, check: Check) {
        sleep_until(check.due).await;
        if matches!(self.stage.mode(&vendor), Some(Mode::Down | Mode::Hangs | Mode::Silent | Mode::LosesCallbacks)) {
            return;
        }
        let request = self.client.post(format!("{}/{vendor}", self.callback_base)).timeout(REQUEST_TIMEOUT);
        // Sent once, as by many a real vendor: polling finds what does not arrive.
        let _ = request.header("x-callback-token", &self.callback_token).json(&complete(number, check)).send().await;
    }
}

pub async fn start(
    State(documents): State<Arc<Documents>>,
    Path(vendor): Path<String>,
    request: Request,
) -> (StatusCode, Json<Value>) {
    let Some(picture) = first_part(request).await else {
        return refusal(StatusCode::BAD_REQUEST, "There is no picture");
    };
    sleep(Duration::from_millis(fastrand::u64(REPLY_MS))).await;
    let mode = documents.stage.mode(&vendor);
    if mode == Some(Mode::Unclear) {
        return refusal(StatusCode::GATEWAY_TIMEOUT, "The checking service did not reply in time");
    }
    let delay_ms = fastrand::u64(if mode == Some(Mode::Late) { LATE_VERDICT_MS } else { VERDICT_MS });
    let check = Check {
        due: Instant::now() + Duration::from_millis(delay_ms),
        specimen: Specimen::recognise(&picture),
        passes_forgeries: mode == Some(Mode::PassesBad),
    };
    let number = documents.remember(check);
    tokio::spawn(documents.call_back(vendor, number, check));
    (StatusCode::ACCEPTED, Json(processing(number)))
}

async fn first_part(request: Request) -> Option<Bytes> {
    let boundary = multer::parse_boundary(request.headers().get(header::CONTENT_TYPE)?.to_str().ok()?).ok()?;
    let mut parts = multer::Multipart::new(request.into_body().into_data_stream(), boundary);
    parts.next_field().await.ok()??.bytes().await.ok()
}

pub async fn read(
    State(documents): State<Arc<Documents>>,
    Path((vendor, id)): Path<(String, String)>,
) -> Result<Json<Value>, StatusCode> {
    let number = id.trim_start_matches("check-").parse().map_err(|_| StatusCode::NOT_FOUND)?;
    let check = *documents.checks().get(&number).ok_or(StatusCode::NOT_FOUND)?;
    let answered = check.due <= Instant::now() && documents.stage.mode(&vendor) != Some(Mode::Silent);
    Ok(Json(if answered { complete(number, check) } else { processing(number) }))
}

fn processing(number: u64) -> Value {
    json!({ "id": format!("check-{number:06}"), "status": "processing" })
}

fn complete(number: u64, check: Check) -> Value {
    let mut answer = processing(number);
    answer["status"] = "complete".into();
    answer["report"] = report(number, check);
    answer
}

/// A checker reads the code lines at the foot of the card, which a forger has left as they were.
fn report(number: u64, Check { specimen, passes_forgeries, .. }: Check) -> Value {
    let (verdict, percent, finding) = match specimen.map(|specimen| specimen.condition) {
        Some(Condition::Forged) if !passes_forgeries => ("suspect", 91, "The printed name differs from the code lines"),
        Some(Condition::Genuine | Condition::Forged) => ("clear", 94, "No sign of tampering"),
        Some(Condition::Soft) => ("clear", 68, "The photo is out of focus"),
        Some(Condition::Blurry) => ("unreadable", 12, "The photo is too blurry to read"),
        None => ("unreadable", 0, "This simulated vendor reads only the demo's specimens"),
    };
    let mut report =
        json!({ "verdict": verdict, "confidence": (percent + number % 6) as f64 / 100.0, "finding": finding });
    if let Some(holder) = specimen.filter(|specimen| specimen.condition != Condition::Blurry).map(Specimen::holder) {
        report["name"] = holder.name.into();
        report["date_of_birth"] = holder.born.into();
        report["card_number"] = holder.number.into();
    }
    report
}
