//! Default retries.

use seawall_api::{Cause, Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::overrides::{Change, Command};
use seawall_policy::settings::Fallback;
use seawall_policy::{Ms, ProcessId};

use super::bench::*;
use crate::support::node::Event;

fn status(status: u16) -> Answer {
    Answer { status: Some(status), ..Answer::new(Outcome::Unknown) }
}

/// Gives the same reply that many times, and returns the wait before each attempt.
fn fail(bench: &mut Bench, id: ProcessId, answer: &Answer, times: usize) -> Vec<Ms> {
    let once = |_| {
        let waited = bench.wait_for(id, State::Calling);
        bench.reply_with(id, answer.clone());
        waited
    };
    (0..times).map(once).collect()
}

#[test]
fn an_outage_sends_work_round_its_vendors_with_a_growing_wait_between_rounds() {
    for answer in [Answer::new(Outcome::Retry), status(502), status(503)] {
        let mut bench = Bench::new(SAFE, |_, _| ());
        let id = bench.submit();
        let waits = fail(&mut bench, id, &answer, 12);
        assert_eq!(bench.route(id), "aaabbbababab");
        assert_eq!([waits[3], waits[7], waits[9]], [0; 3]);
        assert!((2_000..=4_000).contains(&waits[6]) && (8_000..=16_000).contains(&waits[10]), "{waits:?}");
    }
}

#[test]
fn going_round_ends_at_the_deadline_by_on_exhausted() {
    let mut bench = Bench::new(SAFE, |flow, _| (flow.deadline, flow.on_exhausted) = (120_000, Fallback::Fail));
    let (id, began) = (bench.submit(), bench.now);
    while bench.process(id).is_open() {
        match bench.state(id) {
            State::Calling => bench.reply(id, Outcome::Retry),
            _ => bench.next_timer(),
        }
    }
    assert_eq!((bench.state(id), bench.process(id).ended_by), (State::Failed, Some(Cause::Exhausted)));
    assert_eq!(bench.now - began, 120_000);
}

#[test]
fn a_stated_number_of_attempts_is_all_that_there_are() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.retry.attempts = Some(3));
    let id = bench.submit();
    let waits = fail(&mut bench, id, &status(503), 6);
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aaabbb", State::Review));
    assert!(waits[5] <= 2_000, "{waits:?}");
}

#[test]
fn a_paused_vendor_does_not_keep_work_from_going_back_to_the_first() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let change = Change::Pause { vendor: "b".into() };
    bench.batch(&[Event::Command(Command {
        change,
        actor: "kim".into(),
        reason: "".into(),
        until: None,
        version: None,
    })]);
    let id = bench.submit();
    fail(&mut bench, id, &status(503), 5);
    assert_eq!(bench.route(id), "aaaaa");
}

#[test]
fn a_vendor_that_said_failover_is_left_out_of_later_rounds() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let id = bench.submit();
    bench.reply(id, Outcome::Failover);
    fail(&mut bench, id, &status(503), 5);
    assert_eq!(bench.route(id), "abbbbb");
}

#[test]
fn a_retry_after_still_holds_when_the_work_comes_round_again() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let id = bench.submit();
    fail(&mut bench, id, &status(503), 2);
    fail(&mut bench, id, &Answer { retry_after: Some(100_000), ..status(503) }, 1);
    let waits = fail(&mut bench, id, &status(503), 4);
    assert_eq!((&bench.route(id)[..7], waits.iter().sum::<Ms>()), ("aaabbba", 100_000));
}

#[test]
fn other_failures_get_three_tries_a_vendor_and_the_very_last_waits_as_long_as_the_deadline_allows() {
    for (deadline, last_wait) in [(1_800_000, 60_000..=60_000), (20_000, 7_000..=9_000)] {
        let mut bench = Bench::new(SAFE, |flow, _| flow.deadline = deadline);
        let id = bench.submit();
        let waits = fail(&mut bench, id, &status(500), 6);
        assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aaabbb", State::Review));
        assert!(waits[2] <= 2_000 && last_wait.contains(&waits[5]), "{waits:?}");
    }
}

#[test]
fn refusals_do_not_use_up_the_tries_that_may_leave_a_duplicate() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.vendors.truncate(1));
    let id = bench.submit();
    fail(&mut bench, id, &status(503), 5);
    fail(&mut bench, id, &status(504), 3);
    assert_eq!((bench.process(id).attempts(), bench.state(id)), (8, State::Review));
}

#[test]
fn a_failure_after_acceptance_is_no_refusal() {
    let mut bench = Bench::new(SAFE, |flow, a| (flow.vendors, a.callback) = (vec!["a".into()], CALLBACK));
    let id = bench.submit();
    for _ in 0..3 {
        bench.wait_for(id, State::Calling);
        bench.reply(id, Outcome::Pending);
        bench.call_back(id, Outcome::Retry);
    }
    assert_eq!(bench.state(id), State::Review);
}

#[test]
fn where_repeats_are_unsafe_a_503_is_doubt_and_resends_outlast_an_outage() {
    let mut bench = Bench::new(UNSAFE, |_, _| ());
    let id = bench.submit();
    bench.reply_with(id, status(503));
    assert_eq!(bench.state(id), State::Review);

    let mut bench = Bench::new(UNSAFE, |_, a| a.resend_within = Some(3_600_000));
    let id = bench.submit();
    bench.reply_with(id, status(503));
    fail(&mut bench, id, &Answer::new(Outcome::Retry), 6);
    assert_eq!((bench.route(id).as_str(), bench.state(id)), ("aaaaaaa", State::Retrying));
}

#[test]
fn a_2xx_that_is_not_understood_is_neither_sent_again_nor_failed() {
    for (callback, state) in [(None, State::Review), (CALLBACK, State::Waiting)] {
        let mut bench = Bench::new(SAFE, |flow, a| {
            (flow.on_deadline, flow.on_exhausted) = (Fallback::Fail, Fallback::Fail);
            (a.callback, a.answer_within, a.resend_within) = (callback, Some(1_000), Some(3_600_000));
        });
        let id = bench.submit();
        bench.reply_with(id, Answer { looks_accepted: true, ..status(200) });
        assert_eq!((bench.state(id), bench.gate().breaker.failures_in_a_row()), (state, 1));
        bench.pass(3_600_000);
        assert_eq!((bench.route(id).as_str(), bench.process(id).ended_by), ("a", Some(Cause::UnknownOutcome)));
        assert_eq!(bench.state(id), State::Review);
    }
}
