use seawall_api::{Outcome, State};
use seawall_policy::lifecycle::ActionRequest;
use seawall_policy::settings::OrderUntil;

use super::bench::*;

#[test]
fn a_thousand_behind_one_key_cost_another_key_nothing() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let line = bench.submit_many(1_000, Some("A"));
    bench.reply(line[0], Outcome::Retry);
    let done = bench.batch(&[submission(Some("B"))]);
    assert_eq!((done.rows_read, done.sends.len()), (1, 1));
}

#[test]
fn a_stopped_vendors_backlog_is_not_read() {
    let mut bench = Bench::new(SAFE, |flow, a| (flow.vendors, a.gate.breaker.consecutive) = (vec!["a".into()], 1));
    let backlog = bench.submit_many(500, None);
    bench.reply(backlog[0], Outcome::Retry);
    assert_eq!(bench.batch(&[]).rows_read, 0);
    assert_eq!(bench.process(backlog[499]).attempts(), 0);
}

#[test]
fn cancelling_in_the_middle_or_in_flight_lets_nobody_overtake() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let line = bench.submit_many(3, Some("A"));
    bench.intervene(line[1], ActionRequest::Cancel, false).unwrap();
    bench.intervene(line[0], ActionRequest::Cancel, false).unwrap();
    assert_eq!(bench.state(line[2]), State::Queued);
    bench.reply(line[0], Outcome::Succeeded);
    assert_eq!(bench.state(line[2]), State::Calling);
}

#[test]
fn order_until_accepted_passes_the_key_on_once_a_vendor_has_it() {
    for (order_until, second) in [(OrderUntil::Accepted, State::Calling), (OrderUntil::Final, State::Queued)] {
        let mut bench = Bench::new(SAFE, |flow, a| (flow.order_until, a.callback) = (order_until, CALLBACK));
        let line = bench.submit_many(2, Some("A"));
        bench.reply(line[0], Outcome::Pending);
        assert_eq!(bench.state(line[1]), second);
    }
}

#[test]
fn a_full_queue_does_not_count_reviews() {
    let mut bench = Bench::new(UNSAFE, |flow, _| flow.queue = 2);
    let accepted = bench.submit_many(3, None);
    assert_eq!(accepted.len(), 2);
    bench.reply(accepted[0], Outcome::Unknown);
    assert_eq!(bench.submit_many(3, None).len(), 1);
}
