use seawall_api::{Cause, Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::lifecycle::ActionRequest;
use seawall_policy::process::Sla;
use seawall_policy::settings::Fallback;

use super::bench::*;

fn throttled_for(wait: i64) -> Answer {
    Answer { retry_after: Some(wait), ..Answer::new(Outcome::Throttled) }
}

#[test]
fn each_vendor_gets_its_attempts_and_then_on_exhausted_decides() {
    for (fallback, state) in [(Fallback::Review, State::Review), (Fallback::Fail, State::Failed)] {
        let mut bench = Bench::new(SAFE, |flow, _| flow.on_exhausted = fallback);
        let id = bench.submit();
        for _ in 0..6 {
            bench.wait_for(id, State::Calling);
            bench.reply(id, Outcome::Unknown);
        }
        assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aaabbb", state));
        assert_eq!(bench.process(id).sla == Sla::Missed(Cause::Exhausted), state == State::Failed);
    }
}

#[test]
fn a_rejection_fails_at_once_and_meets_the_sla() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let id = bench.submit();
    bench.reply(id, Outcome::Rejected);
    assert_eq!((bench.route(id).as_str(), bench.state(id), bench.process(id).sla), ("a", State::Failed, Sla::Met));
}

#[test]
fn retry_after_is_honoured() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let id = bench.submit();
    bench.reply_with(id, throttled_for(90_000));
    assert_eq!((bench.wait_for(id, State::Calling), bench.route(id).as_str()), (90_000, "aa"));
}

#[test]
fn retry_after_beyond_the_deadline_goes_to_the_next_vendor() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.deadline = 60_000);
    let id = bench.submit();
    bench.reply_with(id, throttled_for(60_001));
    assert_eq!(bench.route(id), "ab");
}

#[test]
fn throttling_spends_no_attempt() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.retry.attempts = Some(1));
    let id = bench.submit();
    for _ in 0..4 {
        bench.reply(id, Outcome::Throttled);
        bench.wait_for(id, State::Calling);
    }
    assert_eq!(bench.route(id), "aaaaa");
}

#[test]
fn throttling_by_callback_backs_off_and_cannot_add_calls_without_end() {
    let mut bench = Bench::new(SAFE, |flow, a| (flow.deadline, a.callback) = (86_400_000, CALLBACK));
    let id = bench.submit();
    let waits = [(); 100].map(|()| {
        bench.reply(id, Outcome::Pending);
        bench.call_back(id, Outcome::Throttled);
        bench.wait_for(id, State::Calling)
    });
    assert!(waits[10] >= 30_000, "{waits:?}");
    assert_eq!(bench.process(id).vendor(), Some("b"));
}

#[test]
fn a_persons_retry_grants_a_fresh_deadline_and_attempts() {
    let mut bench = Bench::new(SAFE, |flow, _| (flow.retry.attempts, flow.deadline) = (Some(1), 60_000));
    let id = bench.submit();
    bench.reply(id, Outcome::Retry);
    bench.reply(id, Outcome::Retry);
    bench.pass(100_000);
    assert_eq!(bench.intervene(id, ActionRequest::Retry { vendor: None }, false), Ok(false));
    bench.reply(id, Outcome::Retry);
    assert_eq!((bench.route(id).as_str(), bench.process(id).deadline_at), ("abab", bench.now + 60_000));
}

#[test]
fn the_vendor_that_a_person_chose_outlasts_a_resend() {
    let mut bench = Bench::new(UNSAFE, |_, a| (a.callback, a.resend_within) = (CALLBACK, Some(3_600_000)));
    let id = bench.submit();
    bench.reply(id, Outcome::Retry);
    bench.intervene(id, ActionRequest::Retry { vendor: Some("a".into()) }, false).unwrap();
    bench.reply(id, Outcome::Unknown);
    bench.call_back(id, Outcome::Failover);
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aa", State::Review));
}
