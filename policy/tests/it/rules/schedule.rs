//! Work with a `not_before` begins then, as if it had just been submitted.

use seawall_api::{FlowHealth, Outcome, State};
use seawall_policy::lifecycle::{ActionRequest, Submission};
use seawall_policy::schedule::{self, MAX_SCHEDULE, Untimely};
use seawall_policy::tally::Tally;

use super::bench::*;
use crate::support::node::Event;

#[test]
fn until_its_time_it_costs_nothing_and_is_no_backlog() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.deadline = 60_000);
    let id = bench.submit_timed(None, Some(HOUR), None);
    bench.pass(HOUR - 1);
    assert_eq!((bench.batch(&[]).rows_read, bench.attempts().len(), bench.process(id).stuck), (0, 0, None));
    let counts = &bench.store.shared().flow("f").counts;
    assert_eq!((counts.scheduled(), counts.backlog()), (1, 0));
    assert_eq!(bench.store.health(&bench.settings, bench.now).flow("f"), FlowHealth::Ok);
    assert_eq!(bench.wait_for(id, State::Calling), 1);
    assert_eq!(bench.process(id).deadline_at, bench.now + 60_000);
}

#[test]
fn it_holds_up_only_what_comes_after_its_time() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let second = bench.submit_timed(Some("A"), Some(2_000), None);
    let first = bench.submit_timed(Some("A"), Some(1_000), None);
    let meanwhile = bench.submit_timed(Some("A"), None, None);
    bench.pass(2_000);
    let last = bench.submit_timed(Some("A"), None, None);
    for (sent, id) in (1..).zip([meanwhile, first, second, last]) {
        assert_eq!((bench.attempts().len(), bench.state(id)), (sent, State::Calling));
        bench.reply(id, Outcome::Succeeded);
    }
}

#[test]
fn a_mass_begins_over_several_batches_and_keeps_its_places() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    bench.max_timers = 4;
    bench.batch(&vec![bench.timed(None, Some(1_000), None); 20]);
    let scheduled = bench.submit_timed(Some("A"), Some(1_000), None);
    bench.now += 1_000;
    let newcomer = bench.submit_timed(Some("A"), None, None);
    assert_eq!(bench.attempts().len(), 4);
    assert_eq!(bench.wait_for(scheduled, State::Calling), 0);
    assert_eq!((bench.attempts().len(), bench.state(newcomer)), (21, State::Queued));
}

#[test]
fn a_step_of_the_clock_does_not_move_its_time() {
    for step in [-HOUR, HOUR] {
        let mut bench = Bench::new(SAFE, |flow, _| flow.deadline = 60_000);
        let id = bench.submit_timed(None, Some(2 * HOUR), None);
        bench.step_clock(step);
        assert_eq!(bench.wait_for(id, State::Calling), 2 * HOUR - step);
        assert_eq!(bench.process(id).deadline_at, bench.now + 60_000);
    }
}

#[test]
fn once_it_has_begun_a_step_back_lets_nothing_overtake_it() {
    let mut bench = Bench::new(SAFE, |_, _| ());
    let scheduled = bench.submit_timed(Some("A"), Some(1_000), None);
    bench.wait_for(scheduled, State::Calling);
    bench.step_clock(-HOUR);
    let later = bench.submit_timed(Some("A"), None, None);
    assert_eq!(bench.state(later), State::Queued);
}

#[test]
fn downtime_counts_against_it_from_its_time_on() {
    for (late_by, state) in [(9_999, State::Calling), (10_000, State::Review), (20_000, State::Failed)] {
        let mut bench = Bench::new(SAFE, |flow, _| (flow.deadline, flow.expires_after) = (10_000, Some(20_000)));
        let id = bench.submit_timed(None, Some(HOUR), None);
        bench.now += HOUR + late_by;
        bench.batch(&[]);
        assert_eq!((bench.state(id), bench.attempts().len()), (state, usize::from(state == State::Calling)));
    }
}

#[test]
fn cancelled_before_its_time_it_is_in_no_report_and_frees_its_place() {
    let mut bench = Bench::new(SAFE, |flow, _| flow.queue = 1);
    let id = bench.submit_timed(Some("A"), Some(1_000), None);
    assert_eq!(bench.submit_many(1, None), [0; 0]);
    bench.intervene(id, ActionRequest::Cancel, false).unwrap();
    bench.pass(2_000);
    assert_eq!(Tally::sum(bench.store.rollups.flows.values().flat_map(|series| series.values())), Tally::default());
    assert!(bench.process(id).is_settled());
    let next = bench.submit_timed(Some("A"), None, None);
    assert_eq!((bench.state(next), bench.attempts().len()), (State::Calling, 1));
}

#[test]
fn times_that_do_not_fit() {
    for (not_before, expires_at, verdict) in [
        (Some(5), Some(11), Ok(())),
        (Some(10 + MAX_SCHEDULE), None, Ok(())),
        (Some(11 + MAX_SCHEDULE), None, Err(Untimely::TooFarAhead)),
        (Some(20), Some(20), Err(Untimely::ExpiresBeforeItBegins)),
        (None, Some(10), Err(Untimely::HasExpired)),
    ] {
        assert_eq!(schedule::check(not_before, expires_at, 10), verdict);
    }
}

#[test]
fn at_a_vendor_it_waits_behind_what_came_before_its_time() {
    let mut bench =
        Bench::new(SAFE, |flow, a| (flow.vendors, a.gate.pool.core, a.gate.pool.max) = (vec!["a".into()], 1, 1));
    let campaign = [(); 2].map(|()| bench.submit_timed(None, Some(1_000), None));
    let meanwhile = bench.submit_many(3, None);
    bench.pass(1_000);
    let later = bench.submit();
    for id in meanwhile.into_iter().chain(campaign).chain([later]) {
        assert_eq!(bench.attempts().last().unwrap().process, id);
        bench.reply(id, Outcome::Succeeded);
    }
}

#[test]
fn one_flows_mass_keeps_no_other_flow_from_beginning() {
    let mut bench = Bench::new(SAFE, |_, _| ()).with_step(|_| ());
    bench.max_timers = 4;
    bench.batch(&vec![bench.timed(None, Some(1_000), None); 20]);
    let other = Submission { flow: "g".into(), not_before: Some(bench.now + 1_000), ..Submission::default() };
    let id = bench.batch(&[Event::Submit(other)]).accepted[0].0;
    bench.next_timer();
    assert_eq!(bench.state(id), State::Calling);
}
