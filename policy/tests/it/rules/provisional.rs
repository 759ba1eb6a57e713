use seawall_api::{Breaker, Outcome, State};
use seawall_policy::ProcessId;
use seawall_policy::answer::Answer;

use super::bench::*;

fn sent() -> Answer {
    Answer { settles_after: Some(120_000), label: Some("sent".into()), ..Answer::new(Outcome::Succeeded) }
}

fn part(id: &str, outcome: Outcome) -> Answer {
    Answer { vendor_ref: Some(id.into()), ..Answer::new(outcome) }
}

fn three_parts() -> Answer {
    Answer { parts: vec!["1".into(), "2".into(), "3".into()], ..part("1", Outcome::Pending) }
}

fn in_parts() -> (Bench, ProcessId) {
    let mut bench = Bench::new(SAFE, |_, a| (a.callback, a.poll, a.has_parts) = (CALLBACK, POLL, true));
    let id = bench.submit();
    (bench, id)
}

#[test]
fn a_provisional_success_stands_after_its_wait_or_when_time_is_up() {
    for (deadline, answer_within, wait) in
        [(600_000, None, 120_000), (30_000, None, 30_000), (600_000, Some(9_000), 9_000)]
    {
        let mut bench = Bench::new(SAFE, |flow, a| {
            (flow.deadline, a.callback, a.answer_within, a.gate.breaker.consecutive) =
                (deadline, CALLBACK, answer_within, 1);
        });
        let id = bench.submit();
        bench.reply(id, Outcome::Pending);
        bench.call_back_with(id, sent());
        bench.pass(5_000);
        bench.call_back_with(id, sent());
        assert_eq!(bench.wait_for(id, State::Succeeded), wait - 5_000);
        assert_eq!((bench.route(id).as_str(), bench.process(id).label.as_deref()), ("a", Some("sent")));
        assert_eq!(bench.gate().breaker.status(), Breaker::Closed);
    }
}

#[test]
fn a_failure_outweighs_it_in_either_order() {
    for failure_first in [false, true] {
        let mut bench = Bench::new(SAFE, |flow, a| (flow.vendors, a.callback) = (vec!["a".into()], CALLBACK));
        let id = bench.submit();
        bench.reply(id, Outcome::Pending);
        let mut news = [sent(), Answer::new(Outcome::Failover)];
        news.rotate_left(failure_first.into());
        news.into_iter().for_each(|answer| bench.call_back_with(id, answer));
        bench.pass(600_000);
        assert_eq!(bench.state(id), State::Review);
    }
}

#[test]
fn a_last_poll_can_still_find_the_failure_whose_callback_was_lost() {
    let mut bench = Bench::new(SAFE, |_, a| (a.callback, a.poll) = (CALLBACK, POLL));
    let id = bench.submit();
    bench.call_back_with(id, sent());
    bench.reply(id, Outcome::Pending);
    bench.pass(120_000);
    bench.answer_polls(&Answer::new(Outcome::Rejected));
    assert_eq!(bench.state(id), State::Failed);
}

#[test]
fn work_in_parts_succeeds_once_all_have_whether_or_not_they_beat_the_reply() {
    for early in 0..=3 {
        let (mut bench, id) = in_parts();
        let mut news = ["3", "3", "1", "2"].into_iter().map(|id| part(id, Outcome::Succeeded));
        news.by_ref().take(early + 1).for_each(|answer| bench.call_back_with(id, answer));
        assert_eq!(bench.state(id), State::Calling);
        bench.reply_with(id, three_parts());
        for answer in news {
            bench.pass(150_000);
            assert_eq!(bench.state(id), State::Waiting);
            bench.call_back_with(id, answer);
        }
        assert_eq!(bench.state(id), State::Succeeded);
    }
}

#[test]
fn one_failed_part_fails_the_call_whatever_the_others_do() {
    let (mut bench, id) = in_parts();
    bench.reply_with(id, three_parts());
    for (name, outcome) in [("1", Outcome::Succeeded), ("2", Outcome::Rejected), ("3", Outcome::Succeeded)] {
        bench.call_back_with(id, part(name, outcome));
    }
    assert_eq!((bench.state(id), bench.process(id).late_answer), (State::Failed, false));
}

#[test]
fn polls_go_through_the_parts_without_waiting() {
    let (mut bench, id) = in_parts();
    bench.reply_with(id, three_parts());
    bench.call_back_with(id, part("2", Outcome::Succeeded));
    bench.pass(600_000);
    for name in ["1", "3"] {
        assert_eq!(bench.process(id).calls[0].ref_to_poll().unwrap(), name);
        bench.answer_polls(&part(name, Outcome::Succeeded));
    }
    assert_eq!((bench.state(id), bench.polls().len()), (State::Succeeded, 2));
}

#[test]
fn polls_ask_once_a_round_about_each_part_that_has_no_receipt() {
    let (mut bench, id) = in_parts();
    bench.reply_with(id, three_parts());
    bench.call_back_with(id, part("2", Outcome::Succeeded));
    for round in 1..=2 {
        while bench.polls().len() < 2 * round - 1 {
            bench.next_timer();
        }
        for name in ["1", "3"] {
            assert_eq!(bench.process(id).calls[0].ref_to_poll().unwrap(), name);
            bench.answer_polls(&Answer { vendor_ref: Some(name.into()), ..sent() });
        }
        assert_eq!(bench.polls().len(), 2 * round);
    }
}

#[test]
fn parts_that_a_refusing_reply_took_bring_no_success_whether_or_not_they_beat_it() {
    for is_early in [false, true] {
        let (mut bench, id) = in_parts();
        if is_early {
            bench.call_back_with(id, part("1", Outcome::Succeeded));
        }
        bench.reply_with(id, Answer { parts: vec!["1".into()], ..part("1", Outcome::Throttled) });
        bench.call_back_with(id, part("1", Outcome::Succeeded));
        bench.wait_for(id, State::Calling);
        assert_eq!((bench.route(id).as_str(), bench.process(id).calls.len()), ("aa", 2));
    }
}
