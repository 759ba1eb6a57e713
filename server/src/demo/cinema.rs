//! The messages that the simulated cinema sends. All three kinds share the SMS vendors.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use tokio::time::sleep;

use super::application::Application;
use super::cast::{CODE_FLOW, ORDER_FLOW, PROMOTION_FLOW};

const KITCHEN_TIME: Duration = Duration::from_secs(4);
const SCHEDULED_ONE_IN: u64 = 4;
/// Short enough for a visitor to see one begin.
const SCHEDULED_AHEAD: Duration = Duration::from_secs(120);
/// Added to a member's number, so that a search for an early order's phone finds only that order.
const MEMBERS_PHONES: u64 = 5_000;

/// The stand-in names that forms and textbooks use.
const NAMES: [&str; 11] = [
    "홍길동",
    "Jane Doe",
    "김철수",
    "Erika Mustermann",
    "이영희",
    "John Doe",
    "성춘향",
    "Zoë Exemple",
    "이몽룡",
    "Fulano de Tal",
    "Joe Bloggs",
];
const SNACKS: [&str; 4] = ["popcorn", "nachos", "hot dog", "lemonade"];

fn pick<'a>(choices: &[&'a str], number: u64) -> &'a str {
    choices[number as usize % choices.len()]
}

fn phone(number: u64) -> String {
    // No Korean mobile number starts with 010-0000.
    format!("+82100000{:04}", number % 10_000)
}

pub async fn order(application: Arc<Application>, number: u64) {
    let order = format!("order-{number}");
    let (name, snack) = (pick(&NAMES, number), pick(&SNACKS, number));
    let to = phone(number);
    let notify = async |step: &str, text: String| {
        let reference = format!("{order}-{step}");
        let input = json!({ "order": number.to_string(), "to": to, "name": name, "text": text });
        let submission = json!({ "flow": ORDER_FLOW, "reference": reference, "order_key": order, "input": input });
        application.submit(&reference, &submission).await;
    };
    notify("received", format!("{name}, we have received order {number}: {snack}.")).await;
    sleep(KITCHEN_TIME).await;
    notify("ready", format!("{name}, order {number} is ready at the counter.")).await;
}

pub async fn sign_in(application: Arc<Application>, number: u64) {
    let reference = format!("sign-in-{number}");
    let text = format!("Your code is {:06}.", fastrand::u32(..1_000_000));
    let input = json!({ "to": phone(MEMBERS_PHONES + number), "name": pick(&NAMES, number), "text": text });
    application.submit(&reference, &json!({ "flow": CODE_FLOW, "reference": reference, "input": input })).await;
}

pub async fn promote(application: Arc<Application>, number: u64) {
    let (reference, name) = (format!("offer-{number}"), pick(&NAMES, number));
    let text = format!("{name}, your next ticket comes with free {}.", pick(&SNACKS, number / SCHEDULED_ONE_IN));
    let input = json!({ "to": phone(MEMBERS_PHONES + number), "name": name, "text": text });
    let mut submission = json!({ "flow": PROMOTION_FLOW, "reference": reference, "input": input });
    if number % SCHEDULED_ONE_IN == 1 {
        submission["not_before"] = (Timestamp::now() + SCHEDULED_AHEAD).to_string().into();
    }
    application.submit(&reference, &submission).await;
}
