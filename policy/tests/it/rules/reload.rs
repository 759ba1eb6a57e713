//! Open work follows a new config.

use seawall_api::{Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::settings::PollSettings;

use super::bench::*;

#[test]
fn a_new_poll_rescues_all_that_waits_a_few_at_a_time() {
    let mut bench = Bench::new(SAFE, |_, a| a.callback = CALLBACK);
    bench.max_timers = 2;
    bench.submit_many(5, None).into_iter().for_each(|id| bench.reply(id, Outcome::Pending));
    bench.pass(700_000);
    bench.reload(|_, a| a.poll = POLL);
    assert_eq!(bench.polls().len(), 2);
    bench.pass(0);
    assert_eq!(bench.polls().len(), 5);
}

#[test]
fn a_shorter_interval_brings_the_next_poll_forward() {
    let mut bench = Bench::new(SAFE, |_, a| a.poll = POLL);
    let id = bench.submit();
    bench.reply(id, Outcome::Pending);
    bench.reload(|_, a| a.poll = Some(PollSettings { after: 1_000, every: 1_000, needs_ref: false }));
    bench.pass(1_000);
    assert_eq!(bench.polls().len(), 1);
}

#[test]
fn a_new_deadline_counts_from_when_the_work_began() {
    for deadline in [30_000, 90_000] {
        let mut bench = Bench::new(SAFE, |flow, _| (flow.deadline, flow.vendors) = (60_000, vec!["a".into()]));
        bench.pause("a", HOUR);
        let id = bench.submit();
        bench.pass(10_000);
        bench.reload(|flow, _| flow.deadline = deadline);
        assert_eq!(bench.wait_for(id, State::Review), deadline - 10_000);
    }
}

#[test]
fn a_limit_that_is_raised_during_the_last_poll_keeps_the_work_at_its_vendor() {
    for (deadline, answer_within) in [(5_000, None), (HOUR, Some(5_000))] {
        let mut bench =
            Bench::new(SAFE, |flow, a| (flow.deadline, a.poll, a.answer_within) = (deadline, POLL, answer_within));
        let id = bench.submit();
        bench.reply(id, Outcome::Pending);
        bench.pass(5_000);
        assert_eq!(bench.polls().len(), 1);
        bench.reload(|flow, a| (flow.deadline, a.answer_within) = (HOUR, Some(60_000)));
        bench.answer_polls(&Answer::new(Outcome::Pending));
        assert_eq!((bench.state(id), bench.process(id).calls[0].silent), (State::Waiting, false));
    }
}

#[test]
fn a_change_that_moves_none_of_its_timers_leaves_a_backlog_unread() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.vendors = vec!["a".into()]);
    bench.pause("a", HOUR);
    bench.submit_many(20, None);
    assert_eq!(bench.reload(|flow, a| (flow.queue, a.gate.pool.max, a.poll) = (50, 512, POLL)).rows_read, 0);
}
