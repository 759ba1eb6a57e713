use seawall_api::{Cause, Outcome};
use seawall_policy::ProcessId;
use seawall_policy::answer::Answer;
use seawall_policy::effects::Send;
use seawall_policy::lifecycle::ActionRequest;
use seawall_policy::publication::Delivery;

use super::bench::*;
use crate::support::node::Event;

fn succeeded() -> (Bench, ProcessId) {
    let mut bench = Bench::new(SAFE, |flow, _| flow.receiver = Some(Default::default()));
    let id = bench.submit();
    bench.reply(id, Outcome::Succeeded);
    (bench, id)
}

/// Answers the delivery that was sent last, and returns its number.
fn receive(bench: &mut Bench, outcome: Outcome) -> Option<u32> {
    let (_, Send::Publication { process, publication, lease_until }) = bench.sent.pop()? else { return None };
    let number = publication.number;
    bench.batch(&[Event::Delivered { process, number, lease_until, answer: Answer::new(outcome) }]);
    Some(number)
}

#[test]
fn the_first_backoff_is_a_second_and_a_retry_keeps_its_id() {
    let (mut bench, id) = succeeded();
    assert_eq!(receive(&mut bench, Outcome::Retry), Some(1));
    let start = bench.now;
    bench.next_timer();
    assert!((500..=1_000).contains(&(bench.now - start)));
    assert_eq!(receive(&mut bench, Outcome::Succeeded), Some(1));
    assert!(bench.process(id).is_settled());
}

#[test]
fn each_republish_is_a_new_delivery() {
    let (mut bench, id) = succeeded();
    for number in [1, 2, 3] {
        assert_eq!(receive(&mut bench, Outcome::Succeeded), Some(number));
        bench.intervene(id, ActionRequest::Republish, false).unwrap();
    }
}

#[test]
fn it_gives_up_after_72_hours_and_stays_stuck_until_republished() {
    let (mut bench, id) = succeeded();
    let start = bench.now;
    while bench.process(id).publications[0].delivery != Delivery::GivenUp {
        if receive(&mut bench, Outcome::Retry).is_none() {
            bench.next_timer();
        }
    }
    assert_eq!(bench.now - start, 72 * HOUR);
    assert_eq!(bench.process(id).stuck.map(|(cause, _)| cause), Some(Cause::Undelivered));
    bench.pass(HOUR);
    bench.intervene(id, ActionRequest::Republish, false).unwrap();
    assert_eq!(receive(&mut bench, Outcome::Succeeded), Some(2));
    assert!(bench.process(id).stuck.is_none() && bench.process(id).is_settled());
}

#[test]
fn giving_up_on_a_publication_that_a_later_one_overtook_needs_no_person() {
    let (mut bench, id) = succeeded();
    assert_eq!(receive(&mut bench, Outcome::Retry), Some(1));
    bench.intervene(id, ActionRequest::Republish, false).unwrap();
    assert_eq!(receive(&mut bench, Outcome::Succeeded), Some(2));
    let start = bench.now;
    while !bench.process(id).is_settled() {
        assert_eq!(bench.process(id).stuck, None);
        if receive(&mut bench, Outcome::Retry).is_none() {
            bench.next_timer();
        }
    }
    assert_eq!(bench.now - start, 72 * HOUR);
}
