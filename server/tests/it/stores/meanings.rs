//! Values that are computed, then stored or given to others. Changing one takes an upgrade of the stored rows.

use seawall::ids::{Ids, process_id};
use seawall::store::format::FORMAT;
use seawall::store::rollups::{LIFETIME, SPANS};
use seawall::store::terms;
use seawall_policy::call::{CallName, Poll};
use seawall_policy::histogram::Histogram;
use seawall_policy::lane::lanes;
use seawall_policy::process::{KeyHold, Process, accepted_at, first_id_at};
use seawall_policy::split;
use serde_json::{Value, json};

use super::types::{examples, process_of_1, read};

/// The example with the fewest fields, and these.
fn process_with(fields: Value) -> Process {
    let mut process = examples(1, "Process").remove(0);
    process.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    process_of_1(&process)
}

fn call_with(vendor: &str, field: &str, value: Value) -> Value {
    json!({"vendor": vendor, "first_sent_at": 1, "attempts": 1, field: value})
}

#[test]
fn a_stored_call_that_may_be_done_still_may_be() {
    let may_be_done = |field, value| process_with(json!({"calls": [call_with("a", field, value)]})).may_be_done();
    assert!(may_be_done("doubt", json!(true)));
    assert!(may_be_done("doubled", json!(true)));
    assert!(may_be_done("accepted_at", json!(2)));
    assert!(!may_be_done("ruled_out", json!(true)));
}

#[test]
fn the_flags_of_format_1_mean_what_they_did() {
    let calls = json!([call_with("a", "doubt", json!(true))]);
    let plans = [
        (json!({}), (None, None, false, true)),
        (json!({"moved_on": true}), (None, None, false, false)),
        (json!({"only": "a", "resend_until": 9}), (Some("a"), Some(9), false, true)),
        (json!({"renewed_at": 5, "moved_on": true, "only": "b", "chosen": true}), (Some("b"), None, false, false)),
        (json!({"renewed_at": 5, "moved_on": true, "forced": true}), (None, None, true, false)),
        (json!({"renewed_at": 5, "forced": true, "only": "a", "resend_until": 9}), (Some("a"), Some(9), false, true)),
    ];
    for (mut fields, meaning) in plans {
        (fields["calls"], fields["latest"]) = (calls.clone(), json!(0));
        let process = process_with(fields.clone());
        assert_eq!(
            (process.only_vendor(), process.resend_until(), process.is_forced(), process.is_current(0)),
            meaning
        );
        assert_eq!(json!(process.renewal.as_ref().map(|renewal| renewal.at)), fields["renewed_at"]);
        // Only a person's choice outlasts a resend.
        assert_eq!(process.renewal.is_some_and(|renewal| renewal.vendor.is_some()), fields["chosen"] == true);
    }
    for (fields, hold) in [
        (json!({}), KeyHold::None),
        (json!({"holds_key": true}), KeyHold::First),
        (json!({"holds_key": true, "blocked": true}), KeyHold::Blocked),
    ] {
        assert_eq!(process_with(fields).key_hold, hold);
    }
    let mut call = call_with("a", "poll", json!({"out": {"lease_until": 7}}));
    (call["poll_again"], call["last_poll"], call["permit"]) = (json!(true), json!(true), json!(4));
    let call = process_with(json!({"calls": [call]})).calls.remove(0);
    assert_eq!(call.poll, Poll::Out { lease_until: 7, again: true });
    assert_eq!(json!([call.last_poll, call.permit]), json!([{"failures": 0}, {"id": 4, "probe": null}]));
}

#[test]
fn lane_names() {
    let ruled_out = ["c", "a"].map(|vendor| call_with(vendor, "ruled_out", json!(true)));
    let due = json!({"number": 1, "at": 1, "state": "failed", "version": 2, "attempts": 1, "delivery": "due"});
    let due_poll = |kind| call_with("a", "poll", json!({"due": kind}));
    for (fields, lane) in [
        (json!({}), "submit/sms"),
        (json!({"only": "b", "calls": ruled_out}), "submit/sms/only/b/not/a/not/c"),
        (json!({"state": "waiting", "calls": [call_with("a", "poll", json!("due"))]}), "poll/a"),
        (json!({"calls": [call_with("a", "eligibility", json!("resting"))]}), "submit/sms/last/a"),
        (json!({"state": "waiting", "calls": [due_poll("last")]}), "poll/a/last"),
        (json!({"state": "waiting", "calls": [due_poll("prompted")]}), "poll/a/prompted"),
        (json!({"state": "review", "calls": [due_poll("review")]}), "poll/a/review"),
        (json!({"state": "failed", "publications": [due]}), "publish/sms"),
    ] {
        let lanes = lanes(&process_with(fields));
        assert_eq!(json!(lanes), json!([lane]));
        assert_eq!(lanes, [lane.parse().unwrap()]);
    }
}

#[test]
fn a_shares_lane_and_a_scheduled_position() {
    let process = Process { id: 5, share: Some("b".into()), not_before: Some(1_000), ..process_with(json!({})) };
    assert_eq!(json!(lanes(&process)), json!(["submit/sms/share/b"]));
    assert_eq!(lanes(&process), ["submit/sms/share/b".parse().unwrap()]);
    assert_eq!(process.rank().place, 4_096_000);
}

/// Nodes of two releases must give one order key the same vendor.
#[test]
fn the_draw_of_a_share() {
    let percentiles = (0..100).map(|point| (format!("{point:02}"), 1)).collect();
    for (id, key, point) in [
        (1, Some("order-1"), "47"),
        (1, Some("order-2"), "20"),
        (1, Some("김민준"), "44"),
        (7_364_608_000_000_005, None, "16"),
    ] {
        let process = Process { id, order_key: key.map(str::to_owned), ..Process::default() };
        assert_eq!(split::draw(&percentiles, &process), Some(point));
    }
}

/// Fails for a new time in a process, until it is either moved with the clock or listed here as a record of the past
/// or as a time that a person chose.
#[test]
fn every_timer_of_a_process_follows_the_clock() {
    fn unmoved(name: &str, was: &Value, is: &Value, found: &mut Vec<String>) {
        match was {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, was)| unmoved(&format!("{name}/{key}"), was, &is[key], found))
            }
            Value::Array(items) => items.iter().enumerate().for_each(|(at, was)| unmoved(name, was, &is[at], found)),
            _ if was.as_i64() > Some(1_700_000_000_000) && was == is => found.push(name.to_owned()),
            _ => {}
        }
    }
    let mut example = examples(FORMAT, "Process").remove(1);
    example["not_before"] = json!(1_798_000_003_500_i64);
    example["expires_at"] = json!(1_798_000_009_500_i64);
    let (mut process, mut found) = (read::<Process>(&example), Vec::new());
    process.follow_clock(process.clock_steps - 1);
    unmoved("", &example, &json!(process), &mut found);
    let (past, chosen) = found.split_at(5);
    assert_eq!(past, ["/created_at", "/finished_at", "/calls/flagged/at", "/last_action/at", "/earlier_decision/at"]);
    assert_eq!(chosen, ["/not_before", "/expires_at"]);
}

#[test]
fn search_terms() {
    let computed =
        |terms: Vec<terms::Term>| Value::from_iter(terms.iter().map(|term| json!([term.text, term.country])));
    for (name, term) in [
        (" #Order  A1 ", "tordera1 8HQ3e_kCML1z"),
        ("Straße\u{200b} ５", "tstrasse5 "),
        ("\u{1100}\u{1175}\u{11b7} 민준", "t김민준 "),
        ("01055501234", "t01055501234 "),
        ("Núñez-Ø 12/3", "tnunezo12-3 nkwtyg3h4_gy"),
        (&"é".repeat(300), "t=pdOc6fnZTyMO clC2ZhD4t9vW"),
    ] {
        assert_eq!(terms::of_name(name).unwrap().text, term);
    }
    for (value, terms) in [
        ("123456", json!([["t123456 ", 0]])),
        ("+82 (0)10-5550-1234", json!([["v82-0-10-5550-1234 r5bHbkMQhU0N", 0], ["p01055501234", 82], ["e1234", 0]])),
        ("010-5550-1234", json!([["v010-5550-1234 ", 0], ["p01055501234", 0], ["e1234", 0]])),
        ("14155550100", json!([["v14155550100 ", 0], ["n14155550100", 0], ["n4155550100", 1], ["e0100", 0]])),
    ] {
        assert_eq!(computed(terms::of_search_value(value)), terms, "{value}");
    }
}

#[test]
fn histogram_buckets() {
    for (duration, bucket, middle) in [(0, 0, 0), (1, 1, 1), (100, 61, 101), (60_000, 144, 60_200)] {
        let mut histogram = Histogram::default();
        histogram.record(duration);
        assert_eq!(json!(histogram), json!([bucket, [1]]));
        assert_eq!(histogram.percentile(50), Some(middle));
    }
}

#[test]
fn spans_of_rollups() {
    assert_eq!(SPANS.map(|(span, _)| span), [5_000, 60_000, 900_000, 3_600_000, 86_400_000]);
    assert_eq!(LIFETIME, i64::MAX);
}

#[test]
fn ids_tokens_and_hashes() {
    let (ids, at) = (Ids::new("a secret"), 1_798_000_000_000);
    let name = CallName { process: first_id_at(at) + 5, call: 1 };
    assert_eq!((name.process, accepted_at(name.process)), (7_364_608_000_000_005, at));
    assert_eq!(process_id(name.process), "p_6ha29nw0005");
    assert_eq!(ids.call_id(name), "p_6ha29nw0005-2-aada48ce");
    assert_eq!(ids.webhook_id(name.process, 3), "msg_p_6ha29nw0005_3_aada48ce");
    assert_eq!(ids.token(name), "ABoqEmvAAAUAAYi0d2IV6yLhu_-VbW_J");
    assert_eq!(ids.idempotency_hash("sms", "7731-ready"), -4_804_214_861_410_829_364);
}
