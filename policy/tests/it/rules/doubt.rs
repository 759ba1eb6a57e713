use seawall_api::{Cause, Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::lifecycle::{ActionRequest, Refusal};
use seawall_policy::settings::Fallback;

use super::bench::*;
use crate::support::node::Event;

const RETRY: ActionRequest = ActionRequest::Retry { vendor: None };

#[test]
fn an_unknown_outcome_goes_to_review_and_takes_force_to_undo() {
    let mut bench = Bench::new(UNSAFE, |flow, _| flow.on_exhausted = Fallback::Fail);
    let id = bench.submit();
    bench.reply(id, Outcome::Unknown);
    assert_eq!((bench.route(id).as_str(), bench.process(id).ended_by), ("a", Some(Cause::UnknownOutcome)));
    let resolve = |succeeded| ActionRequest::Resolve { succeeded, result: None, label: None };
    for request in [ActionRequest::Cancel, RETRY, resolve(false)] {
        assert_eq!(bench.intervene(id, request, false), Err(Refusal::NeedsForce { vendor: Some("a".into()) }));
    }
    assert_eq!(bench.intervene(id, resolve(true), false), Ok(false));
}

#[test]
fn a_refusal_of_a_resend_says_nothing_about_the_first_send() {
    let mut bench = Bench::new(UNSAFE, |_, a| a.resend_within = Some(3_600_000));
    let id = bench.submit();
    for outcome in [Outcome::Unknown, Outcome::Throttled, Outcome::Rejected] {
        bench.wait_for(id, State::Calling);
        bench.reply(id, outcome);
    }
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aaa", State::Review));
}

#[test]
fn work_in_doubt_waits_for_a_callback_and_is_not_failed_at_its_deadline() {
    let mut bench = Bench::new(UNSAFE, |flow, a| (flow.on_deadline, a.callback) = (Fallback::Fail, CALLBACK));
    let id = bench.submit();
    bench.reply(id, Outcome::Unknown);
    assert_eq!((bench.state(id), bench.wait_for(id, State::Review)), (State::Waiting, 30 * 60_000));
    bench.call_back(id, Outcome::Succeeded);
    assert_eq!(bench.state(id), State::Succeeded);
}

#[test]
fn one_failure_does_not_fail_work_that_a_forced_retry_gave_the_vendor_twice() {
    let mut bench = Bench::new(UNSAFE, |_, a| a.callback = CALLBACK);
    let id = bench.submit();
    bench.reply(id, Outcome::Pending);
    bench.wait_for(id, State::Review);
    bench.intervene(id, RETRY, true).unwrap();
    bench.reply(id, Outcome::Pending);
    bench.call_back(id, Outcome::Rejected);
    assert_eq!(bench.state(id), State::Review);
    bench.call_back(id, Outcome::Succeeded);
    assert_eq!(bench.state(id), State::Succeeded);
}

#[test]
fn work_in_doubt_is_not_sent_again_once_the_config_calls_its_flow_unsafe() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let id = bench.submit();
    bench.reply(id, Outcome::Unknown);
    bench.settings.flows.get_mut("f").unwrap().safe_to_repeat = false;
    bench.pass(5_000);
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("a", State::Review));
}

#[test]
fn a_callback_that_cannot_tell_stops_the_retries() {
    let mut bench = Bench::new(UNSAFE, |_, a| a.callback = CALLBACK);
    let id = bench.submit();
    bench.reply(id, Outcome::Retry);
    bench.call_back(id, Outcome::Unknown);
    bench.pass(5_000);
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("a", State::Waiting));
}

#[test]
fn a_rejection_that_comes_after_its_lease_still_settles_a_review() {
    let mut bench = Bench::new(UNSAFE, |_, _| ());
    let id = bench.submit();
    assert_eq!(bench.wait_for(id, State::Review), LEASE);
    bench.reply(id, Outcome::Rejected);
    assert_eq!(bench.state(id), State::Failed);
}

#[test]
fn a_refusal_that_comes_after_its_lease_ends_the_wait_for_a_callback() {
    let mut bench = Bench::new(UNSAFE, |_, a| a.callback = CALLBACK);
    let id = bench.submit();
    bench.wait_for(id, State::Waiting);
    bench.reply(id, Outcome::Failover);
    assert_eq!(bench.route(id), "ab");
}

#[test]
fn a_late_refusal_of_one_attempt_leaves_the_doubt_about_another() {
    let mut bench = Bench::new(UNSAFE, |flow, a| (flow.retry.attempts, a.resend_within) = (Some(2), Some(3_600_000)));
    let id = bench.submit();
    let first = bench.latest_attempt(id);
    bench.wait_for(id, State::Review);
    bench.batch(&[Event::Reply(first, Answer::new(Outcome::Rejected), 10)]);
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aa", State::Review));
}
