//! A simulated member of staff, who settles flagged results and answers spot checks, always by the truth.
//! The oldest of each kind are left for the visitor, as is whatever else is in review.

use std::collections::HashMap;
use std::time::Duration;

use reqwest::Method;
use seawall_api::desk::Review;
use seawall_api::{Page, Process};
use serde_json::{Value, json};

use super::api::Api;
use super::cast::DOCUMENT_FLOW;
use super::specimens::{Condition, Specimen};

const ROUND_GAP: Duration = Duration::from_secs(2);
/// For each condition that a document can be in.
const FLAGGED_LEFT: usize = 1;
const SPOT_CHECKS_LEFT: usize = 2;

pub async fn run(api: Api) {
    loop {
        tokio::time::sleep(ROUND_GAP).await;
        work_through_queue(&api).await;
    }
}

/// Whatever fails now is met again in the next round.
async fn work_through_queue(api: &Api) -> Option<()> {
    let mut seen = HashMap::new();
    let mut queue = read_queue(api).await?;
    queue.sort_by_key(|item| item.process.created_at);
    for Review { process, claim, .. } in queue {
        let is_spot_check = process.awaits_spot_check();
        if claim.is_some() || !(is_spot_check || process.flag.is_some()) {
            continue;
        }
        let Some(Specimen { condition, .. }) = look(api, &process).await else { continue };
        let count = seen.entry((is_spot_check, condition)).and_modify(|count| *count += 1).or_insert(1);
        let (action, body) = match is_spot_check {
            true if *count > SPOT_CHECKS_LEFT => ("spot-check", spot_check(condition)),
            false if *count > FLAGGED_LEFT => ("verdict", verdict(condition)),
            _ => continue,
        };
        api.request(Method::POST, &format!("/processes/{}/{action}", process.id)).json(&body).send().await.ok()?;
    }
    Some(())
}

async fn read_queue(api: &Api) -> Option<Vec<Review>> {
    let (mut queue, mut cursor) = (Vec::new(), String::new());
    loop {
        let page: Page<Review> = api.read(&format!("/reviews?flow={DOCUMENT_FLOW}&limit=500{cursor}")).await?;
        queue.extend(page.items);
        let Some(next) = page.next else { return Some(queue) };
        cursor = format!("&cursor={next}");
    }
}

async fn look(api: &Api, process: &Process) -> Option<Specimen> {
    let reply = api.request(Method::GET, &format!("/processes/{}/files/front", process.id)).send().await.ok()?;
    Specimen::recognise(&reply.bytes().await.ok()?)
}

/// Only a result that was not flagged is drawn for one, so the vendor has called this document clear.
fn spot_check(condition: Condition) -> Value {
    match condition {
        Condition::Forged => json!({ "agrees": false, "reason": "Forged: the name is pasted over another" }),
        Condition::Genuine | Condition::Soft | Condition::Blurry => json!({ "agrees": true }),
    }
}

fn verdict(condition: Condition) -> Value {
    let (verdict, reason) = match condition {
        Condition::Genuine | Condition::Soft => ("Genuine", "Readable, and the names agree"),
        Condition::Forged => ("Forged", "The name is pasted over another"),
        Condition::Blurry => ("Unreadable", "The photo is too blurry"),
    };
    json!({ "verdict": verdict, "reason": reason })
}
