use seawall_api::{Outcome, State};
use seawall_policy::ProcessId;
use seawall_policy::answer::Answer;
use seawall_policy::lifecycle::{ActionRequest, MAX_ROUTINE_ENTRIES};
use seawall_policy::settings::RateSettings;

use super::bench::*;
use crate::support::node::{Event, Target};

fn cancelled_after(outcome: Outcome) -> (Bench, ProcessId) {
    let mut bench = Bench::new(SAFE, |_, a| (a.callback, a.poll) = (CALLBACK, POLL));
    let id = bench.submit();
    bench.reply(id, outcome);
    bench.intervene(id, ActionRequest::Cancel, false).unwrap();
    (bench, id)
}

fn thin_callback(id: ProcessId) -> Event {
    Event::Callback(Target::Call(id, 0), Answer { asks_for_poll: true, ..Answer::new(Outcome::Pending) })
}

#[test]
fn a_callback_that_beats_the_reply_is_published_once_and_is_not_late() {
    let mut bench = Bench::new(UNSAFE, |flow, a| (flow.receiver, a.callback) = (Some(Default::default()), CALLBACK));
    let id = bench.submit();
    bench.call_back(id, Outcome::Succeeded);
    bench.reply(id, Outcome::Pending);
    let process = bench.process(id);
    assert_eq!((process.state, process.published, process.late_answer), (State::Succeeded, 1, false));
}

#[test]
fn success_after_a_cancel_is_flagged_and_changes_nothing() {
    let (mut bench, id) = cancelled_after(Outcome::Pending);
    bench.call_back(id, Outcome::Succeeded);
    assert_eq!((bench.state(id), bench.process(id).late_answer), (State::Cancelled, true));
}

#[test]
fn a_call_that_was_left_behind_can_contribute_only_success() {
    let mut bench = Bench::new(SAFE, |flow, a| (flow.retry.attempts, a.callback) = (Some(1), CALLBACK));
    let id = bench.submit();
    bench.reply(id, Outcome::Unknown);
    let states = [Outcome::Pending, Outcome::Rejected, Outcome::Succeeded].map(|outcome| {
        bench.batch(&[Event::Callback(Target::Call(id, 0), Answer::new(outcome))]);
        bench.state(id)
    });
    assert_eq!((states, bench.process(id).vendor()), ([State::Calling, State::Calling, State::Succeeded], Some("a")));
}

#[test]
fn late_failures_that_alternate_cannot_grow_a_timeline_without_end() {
    let (mut bench, id) = cancelled_after(Outcome::Pending);
    let callback = |outcome| Event::Callback(Target::Call(id, 0), Answer::new(outcome));
    let outcomes = [Outcome::Rejected, Outcome::Retry].into_iter().cycle();
    bench.batch(&outcomes.take(600).map(callback).collect::<Vec<_>>());
    assert_eq!(bench.process(id).entries, MAX_ROUTINE_ENTRIES + 1);
}

#[test]
fn a_late_verdict_ends_the_polling() {
    let (mut bench, id) = cancelled_after(Outcome::Pending);
    bench.batch(&[thin_callback(id)]);
    bench.batch(&[Event::Polled(bench.polls()[0], Answer::new(Outcome::Succeeded))]);
    assert!(bench.process(id).late_answer && bench.process(id).is_settled());
}

#[test]
fn retention_may_not_take_a_process_that_waits_to_poll() {
    let mut bench = Bench::new(SAFE, |flow, a| {
        (flow.deadline, a.callback, a.poll) = (60_000, CALLBACK, POLL);
        a.gate.rate = Some(RateSettings { calls: 1, per: 60_000 });
    });
    let id = bench.submit();
    bench.reply(id, Outcome::Pending);
    bench.intervene(id, ActionRequest::Cancel, false).unwrap();
    assert!(bench.process(id).is_settled());
    bench.batch(&[thin_callback(id)]);
    assert!(bench.polls().is_empty() && !bench.process(id).is_settled());
}

#[test]
fn a_reply_does_not_overtake_a_callback_that_its_own_batch_had_to_hold() {
    let mut bench = Bench::new(SAFE, |_, a| a.callback = CALLBACK);
    let id = bench.submit();
    bench.store.bad_inputs.insert(id);
    let reply = Event::Reply(bench.latest_attempt(id), Answer::new(Outcome::Rejected), 1);
    bench.batch(&[reply, Event::Callback(Target::Call(id, 0), Answer::new(Outcome::Succeeded))]);
    assert_eq!(bench.state(id), State::Calling);
}
