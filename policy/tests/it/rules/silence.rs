use seawall_api::{Breaker, Outcome, State};
use seawall_policy::ProcessId;
use seawall_policy::answer::Answer;
use seawall_policy::overrides::{Change, Command};

use super::bench::*;
use crate::support::node::{Event, Target};

/// Work that `a` has held to the end of its `answer_within`, paused, and whose last poll is out.
fn overdue(safe_to_repeat: bool) -> (Bench, ProcessId) {
    let mut bench = Bench::new(safe_to_repeat, |_, a| {
        (a.poll, a.answer_within, a.gate.breaker.consecutive) = (POLL, Some(5_000), 1);
    });
    let id = bench.submit();
    bench.reply(id, Outcome::Pending);
    let change = Change::Pause { vendor: "a".into() };
    bench.batch(&[Event::Command(Command {
        change,
        actor: "kim".into(),
        reason: "".into(),
        until: None,
        version: None,
    })]);
    bench.pass(5_000);
    (bench, id)
}

#[test]
fn the_last_poll_goes_out_while_paused_and_can_settle_it() {
    let (mut bench, id) = overdue(SAFE);
    bench.batch(&[Event::Polled(bench.polls()[0], Answer::new(Outcome::Succeeded))]);
    assert_eq!((bench.state(id), bench.gate().breaker.status()), (State::Succeeded, Breaker::Closed));
}

#[test]
fn silence_counts_against_the_breaker_and_moves_only_safe_work_on() {
    for (safe_to_repeat, route, state) in [(SAFE, "ab", State::Calling), (UNSAFE, "a", State::Waiting)] {
        let (mut bench, id) = overdue(safe_to_repeat);
        bench.batch(&[Event::Polled(bench.polls()[0], Answer::new(Outcome::Pending))]);
        assert_eq!((bench.route(id).as_str(), bench.state(id)), (route, state));
        assert_eq!((bench.gate().breaker.status(), bench.gate().breaker.by_silence), (Breaker::Open, true));
    }
}

#[test]
fn a_last_poll_that_fails_is_tried_three_times_and_one_that_is_lost_here_ten() {
    let failed = Answer { inconclusive: true, status: Some(503), ..Answer::new(Outcome::Pending) };
    for (answer, polls, silent) in [(Some(failed), 3, Breaker::Open), (None, 10, Breaker::Closed)] {
        let mut bench =
            Bench::new(SAFE, |flow, a| (flow.deadline, a.poll, a.gate.breaker.consecutive) = (60_000, POLL, 1));
        let id = bench.submit();
        bench.reply(id, Outcome::Pending);
        while bench.state(id) == State::Waiting {
            bench.next_timer();
            answer.iter().for_each(|answer| bench.answer_polls(answer));
        }
        assert_eq!(
            (bench.state(id), bench.polls().len(), bench.gate().breaker.status()),
            (State::Review, polls, silent)
        );
    }
}

#[test]
fn silence_that_passed_while_seawall_was_away_is_not_held_against_the_vendor() {
    for (away, breaker) in [(0, Breaker::Open), (60_000, Breaker::Closed)] {
        let mut bench = Bench::new(SAFE, |_, a| {
            (a.callback, a.answer_within, a.gate.breaker.consecutive) = (CALLBACK, Some(5_000), 1);
        });
        let id = bench.submit();
        bench.reply(id, Outcome::Pending);
        bench.now += 5_000 + away;
        bench.batch(&[]);
        assert_eq!((bench.route(id).as_str(), bench.gate().breaker.status()), ("ab", breaker));
    }
}

/// Ten pieces of work that `a` alone can do, has accepted, and will not answer within its minute.
fn ten_slow() -> Bench {
    let mut bench = Bench::new(UNSAFE, |flow, a| {
        (flow.vendors, a.callback, a.answer_within) = (vec!["a".into()], CALLBACK, Some(60_000));
    });
    bench.submit_many(10, None).into_iter().for_each(|id| bench.reply(id, Outcome::Pending));
    bench
}

#[test]
fn slow_work_opens_the_breaker_only_if_little_else_was_answered_meanwhile() {
    for (answered, breaker) in [(10, Breaker::Open), (11, Breaker::Closed)] {
        let mut bench = ten_slow();
        bench.submit_many(answered, None).into_iter().for_each(|id| bench.reply(id, Outcome::Succeeded));
        bench.pass(60_000);
        assert_eq!(bench.gate().breaker.status(), breaker, "{answered} answered");
    }
}

#[test]
fn one_slow_probe_does_not_keep_quick_ones_from_closing_the_breaker() {
    let mut bench = ten_slow();
    bench.pass(75_000);
    let work = bench.submit_many(6, None);
    bench.reply(work[0], Outcome::Pending);
    work[1..4].iter().for_each(|id| bench.reply(*id, Outcome::Succeeded));
    assert_eq!((bench.gate().breaker.status(), bench.state(work[5])), (Breaker::Closed, State::Calling));
}

#[test]
fn slow_probes_give_up_their_places_ever_later_and_their_answers_still_count() {
    let mut bench = ten_slow();
    bench.settings.vendors.get_mut("a").unwrap().answer_within = None;
    bench.pass(75_000);
    let work = bench.submit_many(12, None);
    let waits = [0, 3, 6].map(|first| {
        work[first..first + 3].iter().for_each(|id| bench.reply(*id, Outcome::Pending));
        bench.wait_for(work[first + 3], State::Calling)
    });
    assert_eq!(waits, [15_000, 30_000, 60_000]);
    work[..3].iter().for_each(|id| bench.call_back(*id, Outcome::Succeeded));
    assert_eq!(bench.gate().breaker.status(), Breaker::Closed);
}

#[test]
fn a_rejection_after_silence_stops_work_that_no_other_vendor_has_yet() {
    for (next_is_paused, route, state) in [(true, "a", State::Failed), (false, "ab", State::Calling)] {
        let (mut bench, id) = overdue(SAFE);
        if next_is_paused {
            bench.pause("b", 10_000);
        }
        bench.batch(&[Event::Polled(bench.polls()[0], Answer::new(Outcome::Pending))]);
        bench.batch(&[Event::Callback(Target::Call(id, 0), Answer::new(Outcome::Rejected))]);
        if next_is_paused {
            bench.pass(20_000);
        }
        assert_eq!((bench.route(id).as_str(), bench.state(id)), (route, state));
    }
}
