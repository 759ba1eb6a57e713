use seawall_api::{Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::lifecycle::{ActionRequest, Intervention};
use seawall_policy::settings::OrderUntil;

use super::bench::*;
use crate::support::node::{Event, Target};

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

#[test]
fn all_that_the_events_name_is_read_at_once() {
    let mut bench = Bench::new(SAFE, |_, a| a.callback = CALLBACK);
    let sent = bench.submit_many(3, None);
    bench.reply_with(sent[0], Answer { vendor_ref: Some("r".into()), ..Answer::new(Outcome::Pending) });
    let done = bench.batch(&[
        submission(Some("A")),
        Event::Callback(Target::Ref { vendor: "a".into(), vendor_ref: "r".into() }, Answer::new(Outcome::Succeeded)),
        Event::Callback(Target::Call(sent[1], 0), Answer::new(Outcome::Succeeded)),
        Event::Reply(bench.latest_attempt(sent[2]), Answer::new(Outcome::Succeeded), 1),
    ]);
    assert_eq!((done.reads, done.sends.len()), (1, 1));
    assert!(sent.iter().all(|id| bench.state(*id) == State::Succeeded));
}

#[test]
fn a_key_passes_over_any_number_that_one_batch_ends() {
    for cancelled in [1, 2, 3, 7, 8] {
        let mut bench = Bench::new(UNSAFE, |_, _| ());
        let line = bench.submit_many(9, Some("A"));
        bench.reply(line[0], Outcome::Unknown);
        let cancel = Intervention {
            request: ActionRequest::Cancel,
            actor: "kim".into(),
            reason: "asked".into(),
            version: None,
            force: true,
        };
        let cancels = line[..cancelled].iter().map(|id| Event::Intervene(*id, cancel.clone()));
        let done = bench.batch(&Vec::from_iter(cancels.chain([submission(Some("A"))])));
        assert_eq!((bench.state(line[cancelled]), done.sends.len()), (State::Calling, 1));
    }
}
