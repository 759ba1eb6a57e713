//! Nothing is sent from a process's expiry on, and what a vendor may have is still seen through.

use seawall_api::{Cause, Outcome, State};
use seawall_policy::ProcessId;
use seawall_policy::answer::Answer;
use seawall_policy::effects::Request;
use seawall_policy::lifecycle::{ActionRequest, Refusal};
use seawall_policy::preparation::{Preparation, Readiness};
use seawall_policy::send_again::{self, Barred};

use super::bench::*;
use crate::support::next;
use crate::support::node::Event;

const RETRY: ActionRequest = ActionRequest::Retry { vendor: None };
const EXPIRED: (State, Option<Cause>) = (State::Failed, Some(Cause::Expired));
const IN_DOUBT: (State, Option<Cause>) = (State::Review, Some(Cause::UnknownOutcome));

fn end(bench: &Bench, id: ProcessId) -> (State, Option<Cause>) {
    (bench.state(id), bench.process(id).ended_by)
}

#[test]
fn unsent_work_fails_at_the_earlier_of_its_two_limits_and_frees_its_key() {
    for (expires_at, lasts) in [(3_000, 3_000), (9_000, 5_000)] {
        let mut bench = Bench::new(UNSAFE, |flow, _| (flow.expires_after, flow.retry.first) = (Some(5_000), 60_000));
        let id = bench.submit_timed(Some("A"), None, Some(expires_at));
        bench.reply(id, Outcome::Retry);
        bench.pass(1_000);
        let next = bench.submit_timed(Some("A"), None, None);
        assert_eq!(bench.wait_for(next, State::Calling), lasts - 1_000);
        assert_eq!((end(&bench, id), bench.route(id).as_str()), (EXPIRED, "a"));
    }
}

#[test]
fn what_a_vendor_has_is_seen_through_and_goes_to_no_other() {
    for (word, ending) in [(Outcome::Succeeded, (State::Succeeded, None)), (Outcome::Failover, EXPIRED)] {
        let mut bench = Bench::new(SAFE, |_, a| (a.callback, a.answer_within) = (CALLBACK, Some(2_000)));
        let id = bench.submit_timed(None, None, Some(1_000));
        bench.reply(id, Outcome::Pending);
        bench.pass(5_000);
        assert_eq!(bench.state(id), State::Waiting);
        bench.call_back(id, word);
        assert_eq!((end(&bench, id), bench.route(id).as_str()), (ending, "a"));
    }
}

#[test]
fn a_preparation_that_outlasts_it_is_followed_by_no_submit() {
    let mut bench = Bench::new(UNSAFE, |_, a| a.prepares = 1);
    let id = bench.submit_timed(None, None, Some(1_000));
    bench.pass(1_000);
    let readiness = Readiness::Ready { prepared: Some("{}".into()), vendor_ref: None, skipped: 0 };
    bench.batch(&[Event::Prepared(bench.tickets(Request::Prepare)[0], Preparation { exchanges: vec![], readiness })]);
    assert_eq!((end(&bench, id), bench.attempts().len()), (EXPIRED, 0));
}

#[test]
fn work_in_doubt_is_not_resent_and_not_called_failed() {
    for (callback, ending) in [(None, IN_DOUBT), (CALLBACK, (State::Waiting, None))] {
        let mut bench = Bench::new(UNSAFE, |_, a| (a.resend_within, a.callback) = (Some(HOUR), callback));
        let id = bench.submit_timed(None, None, Some(5_000));
        bench.pause("a", 6_000);
        bench.reply(id, Outcome::Unknown);
        bench.pass(10_000);
        assert_eq!((end(&bench, id), bench.route(id).as_str()), (ending, "a"));
    }
}

#[test]
fn no_force_sends_it_later_whenever_that_was_given() {
    let mut bench = Bench::new(UNSAFE, |flow, _| flow.vendors.truncate(1));
    let id = bench.submit_timed(None, None, Some(5_000));
    bench.reply(id, Outcome::Unknown);
    bench.pause("a", 6_000);
    assert_eq!(bench.intervene(id, RETRY, true), Ok(true));
    bench.pass(10_000);
    assert_eq!(bench.intervene(id, RETRY, true), Err(Refusal::Expired));
    assert_eq!((end(&bench, id), bench.route(id).as_str()), (IN_DOUBT, "a"));
}

#[test]
fn a_late_refusal_that_ends_the_doubt_lets_it_fail() {
    let mut bench = Bench::new(UNSAFE, |_, _| ());
    let id = bench.submit_timed(None, None, Some(5_000));
    bench.pass(LEASE);
    assert_eq!(end(&bench, id), IN_DOUBT);
    bench.reply(id, Outcome::Retry);
    assert_eq!((end(&bench, id), bench.route(id).as_str()), (EXPIRED, "a"));
}

#[test]
fn it_leaves_review_unless_it_has_a_result_to_judge() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.vendors.truncate(1));
    let [exhausted, flagged] = [(); 2].map(|()| bench.submit_timed(None, None, Some(5_000)));
    bench.reply_with(exhausted, Answer::new(Outcome::Failover));
    bench.reply_with(flagged, suspect("{}"));
    assert_eq!(bench.state(exhausted), State::Review);
    bench.pass(5_000);
    assert_eq!(end(&bench, exhausted), EXPIRED);
    assert_eq!(bench.intervene(flagged, ActionRequest::Confirm, false), Ok(false));
}

#[test]
fn a_step_has_only_its_own_flows_limit() {
    let mut bench = Bench::new(SAFE, |_, _| ()).with_step(|step| step.expires_after = Some(8_000));
    let id = bench.submit_timed(None, None, Some(1_000));
    bench.pass(2_000);
    bench.reply_with(id, success(next::UNJUDGED));
    let step = bench.process(id).next.unwrap();
    assert_eq!((bench.wait_for(step, State::Failed), end(&bench, step)), (8_000, EXPIRED));
}

#[test]
fn no_step_of_the_clock_gives_it_longer() {
    for step in [-HOUR, HOUR] {
        let mut bench = Bench::new(SAFE, |flow, _| (flow.expires_after, flow.retry.first) = (Some(5_000), 20_000));
        let id = bench.submit();
        bench.reply(id, Outcome::Retry);
        bench.step_clock(step);
        bench.pass(5_000);
        assert_eq!((end(&bench, id), bench.route(id).as_str()), (EXPIRED, "a"));
    }
}

#[test]
fn a_step_forward_past_it_frees_the_key_at_once() {
    let mut bench = Bench::new(SAFE, |flow, _| (flow.deadline, flow.stuck_after, flow.sla.within) = (HOUR, HOUR, HOUR));
    bench.pause("a", 2 * HOUR);
    bench.pause("b", 2 * HOUR);
    let [stale, next] = [Some(600_000), None].map(|expires_at| bench.submit_timed(Some("A"), None, expires_at));
    bench.step_clock(HOUR / 2);
    assert_eq!((end(&bench, stale), bench.process(next).is_blocked()), (EXPIRED, false));
}

#[test]
fn a_copy_expires_when_its_original_would_have() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.expires_after = Some(5_000));
    let (id, expiry) = (bench.submit(), bench.now + 5_000);
    bench.reply(id, Outcome::Rejected);
    let (process, settings) = (bench.process(id), &bench.settings);
    assert_eq!(send_again::copy(process, settings).expires_at, Some(expiry));
    assert_eq!(send_again::permits(process, settings, expiry - 1), Ok(()));
    assert_eq!(send_again::permits(process, settings, expiry), Err(Barred::Expired));
}
