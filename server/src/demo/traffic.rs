//! The simulated application's customers: cinema-goers and applicants. It stops adding to work that piles up.

use std::sync::Arc;
use std::time::Duration;

use seawall_api::Flow;
use serde_json::json;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::application::Application;
use super::cast::{CODE_FLOW, DOCUMENT_FLOW, ORDER_FLOW, PROMOTION_FLOW};
use super::cinema;
use super::specimens::{Condition, Specimen};
use super::stage::Stage;

/// With two messages to an order, and the codes and promotions, a pool of one is busy about 60% of the time.
const ORDER_GAP: Duration = Duration::from_millis(850);
/// About three times what a pool of one can send.
const RUSH_ORDER_GAP: Duration = Duration::from_millis(150);
const CODE_GAP: Duration = Duration::from_secs(4);
/// A flow is judged by its latest work, so a trickle lets it recover from a mishap.
const PROMOTION_GAP: Duration = Duration::from_secs(6);
/// A few times the turns that low urgency gets at a full pool of one.
const RUSH_PROMOTION_GAP: Duration = Duration::from_millis(500);
const DOCUMENT_GAP: Duration = Duration::from_millis(1_500);
/// They come at once, so that the first checker has a record before anyone can make it go bad.
const EARLY_APPLICANTS: u64 = 60;
const EARLY_GAP: Duration = Duration::from_millis(50);
const FIRST_NUMBER: u64 = 1_001;

/// Customers of one flow who are being served at once. Only a full queue holds this many; the rest walk away.
const MAX_CUSTOMERS: usize = 100;
/// Open processes and undelivered outcomes of one flow. Retention deletes neither, so this is what bounds the disk.
const MAX_UNSETTLED: u64 = 3_000;
const UNSETTLED_CHECK_GAP: Duration = Duration::from_secs(5);

pub async fn run(application: Arc<Application>, stage: Arc<Stage>) {
    let order_gap = |_| if stage.is_rush() { RUSH_ORDER_GAP } else { ORDER_GAP };
    let promotion_gap = |_| if stage.is_rush() { RUSH_PROMOTION_GAP } else { PROMOTION_GAP };
    let document_gap = |number| if number < FIRST_NUMBER + EARLY_APPLICANTS { EARLY_GAP } else { DOCUMENT_GAP };
    let apply = |application, number| check_document(application, number, condition(number, &stage));
    tokio::join!(
        arrive(&application, &stage, ORDER_FLOW, order_gap, cinema::order),
        arrive(&application, &stage, CODE_FLOW, |_| CODE_GAP, cinema::sign_in),
        arrive(&application, &stage, PROMOTION_FLOW, promotion_gap, cinema::promote),
        arrive(&application, &stage, DOCUMENT_FLOW, document_gap, apply),
    );
}

async fn arrive<Visit: Future<Output = ()> + Send + 'static>(
    application: &Arc<Application>,
    stage: &Stage,
    flow: &str,
    gap: impl Fn(u64) -> Duration,
    visit: impl Fn(Arc<Application>, u64) -> Visit,
) {
    let mut customers = JoinSet::new();
    let mut next_check = Instant::now() + UNSETTLED_CHECK_GAP;
    let mut held_back = false;
    for number in FIRST_NUMBER.. {
        if Instant::now() >= next_check {
            held_back = application.flow(flow).await.is_none_or(|flow| is_piling_up(&flow, stage));
            next_check = Instant::now() + UNSETTLED_CHECK_GAP;
        }
        while customers.try_join_next().is_some() {}
        if !held_back && customers.len() < MAX_CUSTOMERS {
            customers.spawn(visit(application.clone(), number));
        }
        sleep(gap(number)).await;
    }
}

/// Once all is well again the pile stops growing, so traffic resumes without waiting for someone to clear it.
fn is_piling_up(flow: &Flow, stage: &Stage) -> bool {
    let open: u64 = flow.counts.iter().filter(|(state, _)| !state.is_final()).map(|(_, count)| count).sum();
    let undelivered = flow.receiver.as_ref().map_or(0, |receiver| receiver.undelivered);
    open + undelivered >= MAX_UNSETTLED && (flow.serving.is_none() || !stage.is_calm())
}

fn condition(number: u64, stage: &Stage) -> Condition {
    match number % 18 {
        // Word gets round. At the usual share of forgeries, spot checks would need far longer than a visit.
        turn if stage.passes_forgeries() && turn % 3 != 0 => Condition::Forged,
        0 => Condition::Forged,
        6 => Condition::Soft,
        12 => Condition::Blurry,
        _ => Condition::Genuine,
    }
}

async fn check_document(application: Arc<Application>, number: u64, condition: Condition) {
    let (reference, specimen) = (format!("applicant-{number}"), Specimen::new(number, condition));
    let submission =
        json!({ "flow": DOCUMENT_FLOW, "reference": reference, "input": { "name": specimen.applicant() } });
    application.submit_with_front(&reference, &submission, specimen.picture().await).await;
}
