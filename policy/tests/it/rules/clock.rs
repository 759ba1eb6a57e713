use seawall_api::{Outcome, State};
use seawall_policy::answer::Answer;
use seawall_policy::clock::{Reading, step_since};
use seawall_policy::shared::GlobalState;

use super::bench::*;

#[test]
fn a_backoff_a_lease_and_an_open_breaker_last_their_length() {
    for step in [-HOUR, HOUR] {
        let mut bench =
            Bench::new(UNSAFE, |flow, a| (flow.vendors, a.gate.breaker.consecutive) = (vec!["a".into()], 1));
        let work = bench.submit_many(3, None);
        bench.reply_with(work[0], Answer { retry_after: Some(20_000), ..Answer::new(Outcome::Throttled) });
        bench.reply(work[1], Outcome::Retry);
        bench.pass(10_000);
        bench.step_clock(step);
        assert_eq!(bench.wait_for(work[1], State::Calling), 5_000, "the breaker, after {step}");
        assert_eq!(bench.state(work[2]), State::Review, "the lease, after {step}");
        assert_eq!(bench.wait_for(work[0], State::Calling), 5_000, "the backoff, after {step}");
    }
}

#[test]
fn a_step_forward_closes_the_window_for_a_resend_since_that_time_may_have_passed() {
    for (step, route) in [(-HOUR, "aa"), (HOUR, "a")] {
        let mut bench = Bench::new(UNSAFE, |_, a| a.resend_within = Some(600_000));
        let id = bench.submit();
        bench.reply(id, Outcome::Unknown);
        bench.step_clock(step);
        bench.pass(1_000);
        assert_eq!(bench.route(id), route);
    }
}

#[test]
fn a_step_is_counted_once_and_only_on_evidence() {
    let last = Reading { wall: 10 * HOUR, steady: 0..=10, clock_steps: 0 };
    let global = |written_at, clock_steps| GlobalState { written_at, clock_steps, ..GlobalState::default() };
    let (quiet, later) = (global(9 * HOUR, 0), 1_000..=1_000);
    assert_eq!(step_since(Some(&last), 11 * HOUR + 1_000, &later, &quiet), HOUR);
    assert_eq!(step_since(Some(&last), 9 * HOUR + 990, &later, &quiet), -HOUR);
    assert_eq!(step_since(Some(&last), 10 * HOUR + 1_300, &later, &quiet), 0, "noise");
    assert_eq!(step_since(Some(&last), 10 * HOUR + 6_000, &(1_000..=8_000), &quiet), 0, "a slow database");
    assert_eq!(step_since(Some(&last), 11 * HOUR + 1_000, &later, &global(11 * HOUR, HOUR)), 0, "counted elsewhere");
    assert_eq!(step_since(Some(&last), 11 * HOUR, &later, &global(11 * HOUR - 100, 0)), 0, "this node was frozen");
    assert_eq!(step_since(None, 11 * HOUR, &later, &quiet), 0, "downtime");
    assert_eq!(step_since(None, 8 * HOUR, &later, &quiet), -HOUR, "set back while down");
}
