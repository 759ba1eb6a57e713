use seawall_api::{Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::effects::{Request, Send};
use seawall_policy::lifecycle::ActionRequest;
use seawall_policy::settings::PollSettings;
use seawall_policy::{Ms, ProcessId};

use super::bench::*;

fn polled_every(every: Ms, deadline: Ms) -> (Bench, ProcessId) {
    let mut bench = Bench::new(UNSAFE, |flow, a| {
        (flow.deadline, a.poll) = (deadline, Some(PollSettings { after: every, every, needs_ref: false }));
    });
    let id = bench.submit();
    bench.reply(id, Outcome::Pending);
    (bench, id)
}

/// Returns how long it took to come.
fn answer_next_poll(bench: &mut Bench, answer: &Answer) -> Ms {
    let (began, polls) = (bench.now, bench.polls().len());
    while bench.polls().len() == polls {
        bench.next_timer();
    }
    bench.answer_polls(answer);
    bench.now - began
}

fn turned_away(status: u16, wait: Ms) -> Answer {
    Answer { inconclusive: true, status: Some(status), retry_after: Some(wait), ..Answer::new(Outcome::Pending) }
}

#[test]
fn review_is_polled_at_doubling_intervals_up_to_an_hour_for_thirty_days() {
    let (mut bench, id) = polled_every(600_000, 60_000);
    answer_next_poll(&mut bench, &Answer::new(Outcome::Pending));
    let (since, entries) = (bench.now, bench.process(id).entries);
    let mut waits = Vec::new();
    while bench.process(id).wake_at.is_some() {
        waits.push(answer_next_poll(&mut bench, &Answer::new(Outcome::Pending)));
    }
    assert_eq!(waits[..5], [600_000, 1_200_000, 2_400_000, HOUR, HOUR]);
    assert_eq!(((bench.now - since) / HOUR, bench.process(id).entries), (30 * 24 - 1, entries));
}

#[test]
fn a_poll_settles_a_review_either_way() {
    for (outcome, state) in [(Outcome::Succeeded, State::Succeeded), (Outcome::Rejected, State::Failed)] {
        let (mut bench, id) = polled_every(600_000, 60_000);
        answer_next_poll(&mut bench, &Answer::new(Outcome::Pending));
        assert_eq!(bench.state(id), State::Review);
        answer_next_poll(&mut bench, &Answer::new(outcome));
        assert_eq!((bench.state(id), bench.process(id).is_settled()), (state, true));
    }
}

#[test]
fn a_persons_decision_ends_the_polling() {
    let (mut bench, id) = polled_every(600_000, 60_000);
    answer_next_poll(&mut bench, &Answer::new(Outcome::Pending));
    bench.intervene(id, ActionRequest::Cancel, true).unwrap();
    assert!(bench.process(id).is_settled());
}

#[test]
fn any_retry_after_puts_the_next_poll_off() {
    for status in [200, 429, 503] {
        let (mut bench, _) = polled_every(2_000, HOUR);
        answer_next_poll(&mut bench, &turned_away(status, 30_000));
        assert_eq!(answer_next_poll(&mut bench, &Answer::new(Outcome::Pending)), 30_000, "{status}");
        assert_eq!(answer_next_poll(&mut bench, &Answer::new(Outcome::Pending)), 2_000, "{status}");
    }
}

#[test]
fn a_429_holds_back_the_polls_of_other_work_too() {
    let (mut bench, _) = polled_every(2_000, HOUR);
    bench.pass(1_000);
    let other = bench.submit();
    bench.reply(other, Outcome::Pending);
    answer_next_poll(&mut bench, &turned_away(429, 30_000));
    bench.pass(29_999);
    assert_eq!(bench.polls().len(), 1);
    bench.pass(1);
    assert_eq!(
        bench
            .sent
            .iter()
            .filter(|(at, send)| *at == bench.now && matches!(send, Send::Vendor(Request::Poll, _)))
            .count(),
        2
    );
}

#[test]
fn the_deadline_waits_out_a_short_retry_after_but_not_a_long_one() {
    for (wait, state) in [(30_000, State::Waiting), (HOUR, State::Review)] {
        let (mut bench, id) = polled_every(600_000, 60_000);
        answer_next_poll(&mut bench, &turned_away(429, wait));
        assert_eq!(bench.state(id), state);
        assert_eq!(answer_next_poll(&mut bench, &Answer::new(Outcome::Succeeded)), wait);
        assert_eq!(bench.state(id), State::Succeeded);
    }
}
